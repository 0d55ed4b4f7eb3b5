//! Weights as whole numbers of one small unit, so that totals and ties are exact.

use backtrail::InputError;
use num_traits::ToPrimitive;

use super::file::File;
use crate::Decimal;
use crate::read::quoted;

/// The sizes of all weights, in units, add up to less than ten to this power.
const MOST_DIGITS: u32 = 34;

/// A weight for each edge: its `units`, divided by ten to the power of `places`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExactWeights {
    pub units: Vec<i128>,
    pub places: u32,
    /// Whether the user asked for them. They then tell one problem from another in every checkpoint,
    /// and otherwise only in those of an optimum.
    pub is_asked: bool,
}

/// A weight's digits, and how many of them follow the point.
type Parts = (i128, u32);

fn parts(weight: &Decimal) -> Option<Parts> {
    let (units, places) = weight.parts();
    Some((units.to_i128()?, places)).filter(|_| places <= MOST_DIGITS)
}

fn too_long() -> String {
    format!(
        "with this weight, an exact total could need over {MOST_DIGITS} digits; round the weights"
    )
}

impl ExactWeights {
    /// `fault` puts the place of an edge to a message.
    fn scaled(
        weights: &[Parts],
        fault: impl Fn(usize, String) -> InputError,
    ) -> Result<Self, InputError> {
        let (mut places, mut total) = (0, 0u128);
        for (edge, &(digits, own)) in weights.iter().enumerate() {
            let most = places.max(own);
            let size = digits.unsigned_abs().saturating_mul(10u128.pow(most - own));
            total = total.saturating_mul(10u128.pow(most - places)).saturating_add(size);
            places = most;
            if total >= 10u128.pow(MOST_DIGITS) {
                return Err(fault(edge, too_long()));
            }
        }
        let units = weights.iter().map(|&(digits, own)| digits * 10i128.pow(places - own));
        Ok(Self { units: units.collect(), places, is_asked: false })
    }

    pub fn of_numbers(
        weights: &[Decimal],
        fault: impl Fn(usize, String) -> InputError,
    ) -> Result<Self, InputError> {
        let all = (0..).zip(weights).map(|(at, it)| parts(it).ok_or_else(|| fault(at, too_long())));
        Self::scaled(&all.collect::<Result<Vec<_>, _>>()?, fault)
    }

    /// The weight of each of a file's edges. That of a loop is not read, since nothing uses it.
    pub fn of_file(file: &File) -> Result<Self, InputError> {
        if let Some(error) = &file.weight_fault {
            return Err(error.clone());
        }
        let doubtful = doubtful_marks(file);
        let (mut written, mut weights) = (file.weights.iter().peekable(), Vec::new());
        for (edge, &(from, to)) in file.edges.iter().enumerate() {
            let text = written.next_if(|weight| weight.edge == edge).map(|weight| weight.text);
            let weight = match text {
                _ if from == to => Ok((0, 0)),
                Some(text) => read(text, doubtful),
                None if file.has_default_weight => Ok((1, 0)),
                None => Err("this edge has no weight".into()),
            };
            weights.push(weight.map_err(|cause| InputError::at(file.line_of(edge), cause))?);
        }
        Self::scaled(&weights, |edge, cause| InputError::at(file.line_of(edge), cause))
    }

    /// A weight, or a total of weights.
    pub fn decimal(&self, units: i128) -> Decimal {
        Decimal::new(units, self.places)
    }

    /// Numbers that tell these weights from all others, for the identity of a family or, if it
    /// `is_objective`, of its objective. Just one of the two has them.
    pub fn identity(&self, is_objective: bool) -> impl Iterator<Item = i64> {
        let halves = self.units.iter().flat_map(|&units| [units as i64, (units >> 64) as i64]);
        halves.chain([self.places.into()]).take_while(move |_| self.is_asked != is_objective)
    }
}

/// The marks that may separate thousands in this file, as well as start decimals.
fn doubtful_marks(file: &File) -> &'static [char] {
    let texts = || file.weights.iter().map(|weight| weight.text);
    let is_decimal = |mark| texts().any(|text| text.contains(mark) && !is_grouped(text));
    // A program that writes 1.2 as `1.200` does not write 900 as `900`.
    let is_uneven = || {
        texts().any(|text| is_grouped(text) && text.ends_with('0'))
            && texts().any(|text| !text.contains('.'))
    };
    // Spreadsheets write semicolons where the decimal mark is a comma, and tabs anywhere.
    let may_be_continental = file.separator == ';' || file.separator == '\t' && is_uneven();
    if is_decimal(',') {
        &['.']
    } else if may_be_continental && !is_decimal('.') {
        &['.', ',']
    } else {
        &[',']
    }
}

/// Whether its one mark may as well part the thousands, as in `1,500`.
fn is_grouped(text: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '+']).split_once([',', '.']).is_some_and(|(high, low)| {
        (1..=3).contains(&high.len())
            && !high.starts_with('0')
            && low.len() == 3
            && is_digits(high)
            && is_digits(low)
    })
}

fn read(text: &str, doubtful: &[char]) -> Result<Parts, String> {
    if let Ok(whole) = text.parse::<i64>() {
        return Ok((whole.into(), 0));
    }
    if text.contains(doubtful) && is_grouped(text) {
        return Err(format!(
            "the mark in the weight {} may separate thousands or start decimals; write no mark \
             between thousands, and decimals with more or fewer digits than three",
            quoted(text)
        ));
    }
    if let Some(parts) = short_decimal(text) {
        return Ok(parts);
    }
    let weight = text.replace(',', ".").replace('−', "-").parse();
    let weight = weight.map_err(|_| format!("the weight {} is not a number", quoted(text)))?;
    parts(&weight).ok_or_else(too_long)
}

/// The usual decimal, such as `12.50`, without the cost of a number of any length.
fn short_decimal(text: &str) -> Option<Parts> {
    let (whole, fraction) = text.split_once('.').filter(|_| (2..=18).contains(&text.len()))?;
    let fraction = fraction.trim_end_matches('0');
    let digit =
        |units: i64, byte: u8| byte.is_ascii_digit().then(|| 10 * units + i64::from(byte - b'0'));
    let units = whole.bytes().chain(fraction.bytes()).try_fold(0, digit)?;
    Some((units.into(), fraction.len() as u32))
}

#[cfg(test)]
#[test]
fn short_decimals_are_read_as_any_is() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..21))
            .filter_map(|_| rng.choice("0000159.".chars().collect::<Vec<_>>()))
            .collect();
        let general = text.parse().ok().and_then(|it| parts(&it));
        assert!(short_decimal(&text).is_none_or(|short| Some(short) == general), "{text}");
    }
    assert_eq!(short_decimal("12.50"), Some((125, 1)));
}
