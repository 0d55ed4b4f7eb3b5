//! Python's exact numbers as costs: `int`, `Fraction` and `Decimal`, of any size.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Sub};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedSub, One, ToPrimitive, Zero};
use pyo3::prelude::*;

#[derive(Clone, Debug)]
pub(super) enum Exact {
    /// A numerator and a denominator, perhaps with a common factor.
    Small(i64, u32),
    Big(Box<Ratio<BigInt>>),
}

impl Exact {
    /// From the two integers of `as_integer_ratio`.
    pub(super) fn of_ratio(parts: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok((above, below)) = parts.extract() {
            return Ok(Self::Small(above, below));
        }
        let whole = |at| {
            let digits: String =
                parts.get_item(at)?.call_method1("__format__", ("x",))?.extract()?;
            Ok::<_, PyErr>(BigInt::parse_bytes(digits.as_bytes(), 16).unwrap_or_default())
        };
        Ok(Ratio::new(whole(0)?, whole(1)?).into())
    }

    /// A number that is no more than this one, and near it.
    pub(super) fn below(number: f64) -> Self {
        let below = if number.fract() == 0.0 || number.abs() > 1e12 { 1 } else { 1 << 10 };
        // The float may be a rounding error too high.
        let number = if below == 1 { number } else { number.next_down() };
        Self::Small((number * f64::from(below)).floor() as i64, below)
    }

    pub(super) fn ratio(&self) -> Ratio<BigInt> {
        match self {
            &Self::Small(above, below) => Ratio::new(above.into(), below.into()),
            Self::Big(big) => (**big).clone(),
        }
    }

    /// An `int` if it is whole, and else a `Decimal` unless it `is_fraction`.
    pub(super) fn to_python<'py>(
        &self,
        py: Python<'py>,
        is_fraction: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        if let &Self::Small(whole, 1) = self {
            return Ok(whole.into_pyobject(py)?.into_any());
        }
        let (above, below) = self.ratio().into_raw();
        let parts = (format!("{above:x}"), format!("{below:x}"), is_fraction);
        py.import("backtrail._states")?.call_method1("exact", parts)
    }

    #[inline]
    fn small_sum(&self, other: &Self) -> Option<Self> {
        let (&Self::Small(a, over_a), &Self::Small(b, over_b)) = (self, other) else { return None };
        if over_a == over_b {
            return Some(Self::Small(a.checked_add(b)?, over_a));
        }
        let common = (over_a / over_a.gcd(&over_b)).checked_mul(over_b)?;
        let scaled = |above: i64, below: u32| above.checked_mul((common / below).into());
        Some(Self::Small(scaled(a, over_a)?.checked_add(scaled(b, over_b)?)?, common))
    }
}

impl From<Ratio<BigInt>> for Exact {
    fn from(ratio: Ratio<BigInt>) -> Self {
        let small = ratio.numer().to_i64().zip(ratio.denom().to_u32());
        small.map_or_else(|| Self::Big(ratio.into()), |(above, below)| Self::Small(above, below))
    }
}

impl Default for Exact {
    fn default() -> Self {
        Self::Small(0, 1)
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ratio().fmt(f)
    }
}

impl Ord for Exact {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (&Self::Small(a, over_a), &Self::Small(b, over_b)) => {
                (i128::from(a) * i128::from(over_b)).cmp(&(i128::from(b) * i128::from(over_a)))
            }
            _ => self.ratio().cmp(&other.ratio()),
        }
    }
}

impl PartialOrd for Exact {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Exact {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Exact {}

impl CheckedAdd for Exact {
    #[inline]
    fn checked_add(&self, other: &Self) -> Option<Self> {
        self.small_sum(other).or_else(|| Some((self.ratio() + other.ratio()).into()))
    }
}

impl CheckedSub for Exact {
    fn checked_sub(&self, other: &Self) -> Option<Self> {
        Some(self.clone() - other.clone())
    }
}

macro_rules! by_ratios {
    ($($Operation:ident $method:ident),*) => {$(
        impl $Operation for Exact {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.ratio().$method(other.ratio()).into()
            }
        }
    )*};
}

by_ratios!(Add add, Sub sub, Mul mul);

impl Zero for Exact {
    fn zero() -> Self {
        Self::default()
    }

    fn is_zero(&self) -> bool {
        matches!(self, Self::Small(0, _))
    }
}

impl One for Exact {
    fn one() -> Self {
        Self::Small(1, 1)
    }
}
