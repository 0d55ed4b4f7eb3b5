//! Exact decimal numbers: weights, their totals, and probabilities.

use std::fmt;
use std::str::FromStr;

use backtrail::InputError;
use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Pow, Zero};

use crate::read::quoted;

/// The most digits, and the largest exponent, of a number that is read.
const LONGEST: usize = 1000;

/// An exact decimal number of any length. It is written without an exponent or trailing zeros.
///
/// ```
/// use backtrail_formats::Decimal;
///
/// assert_eq!("1.250e1".parse::<Decimal>()?.to_string(), "12.5");
/// assert_eq!("7.0".parse::<Decimal>()?, Decimal::from(7));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// No multiple of ten, unless there are no places.
    units: BigInt,
    places: u32,
}

impl Decimal {
    /// `units` divided by ten to the power of `places`.
    #[doc(hidden)]
    pub fn new(units: impl Into<BigInt>, mut places: u32) -> Self {
        let mut units = units.into();
        for digits in [18, 1] {
            let power = 10u64.pow(digits);
            while places >= digits && (&units % power).is_zero() {
                (units, places) = (units / power, places - digits);
            }
        }
        Self { units, places }
    }

    /// Its digits as a whole number, and how many of them follow the point.
    #[doc(hidden)]
    pub fn parts(&self) -> (&BigInt, u32) {
        (&self.units, self.places)
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        (&self.units).try_into().ok().filter(|_| self.places == 0)
    }

    /// The nearest `i64` above it if `upwards`, and else below it.
    #[doc(hidden)]
    pub fn rounded(&self, upwards: bool) -> i64 {
        let one = BigInt::from(10).pow(self.places);
        let whole = if upwards { self.units.div_ceil(&one) } else { self.units.div_floor(&one) };
        (&whole).try_into().unwrap_or(if whole.sign() == Sign::Minus { i64::MIN } else { i64::MAX })
    }
}

impl From<i64> for Decimal {
    fn from(whole: i64) -> Self {
        Self::new(whole, 0)
    }
}

impl FromStr for Decimal {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let parse = || {
            let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
            let exponent = exponent.parse::<i16>().ok().filter(|_| number.len() <= LONGEST)?;
            let unsigned = number.strip_prefix(['-', '+']).unwrap_or(number);
            let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
            let digits = [whole, fraction].concat();
            let is_plain = digits.bytes().all(|digit| digit.is_ascii_digit());
            (is_plain && usize::from(exponent.unsigned_abs()) <= LONGEST).then_some(())?;
            let units: BigInt = digits.parse().ok()?;
            let units = if number.starts_with('-') { -units } else { units };
            Some(match fraction.len() as i32 - i32::from(exponent) {
                places @ 0.. => Self::new(units, places as u32),
                zeros => Self::new(units * BigInt::from(10).pow(zeros.unsigned_abs()), 0),
            })
        };
        parse().ok_or_else(|| InputError::new(format!("{} is not a decimal number", quoted(text))))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut digits, places) = (self.units.magnitude().to_string(), self.places as usize);
        if places > 0 {
            digits.insert_str(0, &"0".repeat((places + 1).saturating_sub(digits.len())));
            digits.insert(digits.len() - places, '.');
        }
        f.pad_integral(self.units.sign() != Sign::Minus, "", &digits)
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn numbers_are_read_and_written_exactly() {
        for (text, written, floor) in [
            ("-0.050", "-0.05", -1),
            ("+.5", "0.5", 0),
            ("3.", "3", 3),
            ("-0.0", "0", 0),
            ("12e2", "1200", 1200),
            ("1E-3", "0.001", 0),
            ("0.30000000000000004", "0.30000000000000004", 0),
            ("1e20", "100000000000000000000", i64::MAX),
        ] {
            let number: Decimal = text.parse().unwrap();
            assert_eq!((&number.to_string()[..], number.rounded(false)), (written, floor));
        }
        for text in ["", ".", "-", "1_0", "--1", "1.2.3", "1e", "e1", "inf", "NaN", "1e9999", "1,5"]
        {
            assert!(text.parse::<Decimal>().is_err(), "{text}");
        }
    }
}
