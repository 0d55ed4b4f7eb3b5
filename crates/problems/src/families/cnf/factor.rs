//! The factor that a preprocessor notes in a comment, when it has removed variables that doubled the count.

use backtrail::Count;

use super::MOST_VARIABLES;

const MOST_DIGITS: usize = 100_000;

/// Reads what follows `c MUST MULTIPLY BY`, or `c MUST SHIFT BY` if it `is_shift`. `None` if that is no
/// whole number, or too large.
pub(super) fn factor<'a>(words: impl Iterator<Item = &'a str>, is_shift: bool) -> Option<Count> {
    let ([number] | [number, "0"]) = words.take(3).collect::<Vec<_>>()[..] else { return None };
    let exponent = number.strip_prefix("2**").or(number.strip_prefix("2^"));
    if let Some(exponent) = if is_shift { Some(number) } else { exponent } {
        let exponent = exponent.parse::<usize>().ok().filter(|&it| it <= MOST_VARIABLES)?;
        let mut words = vec![0; exponent / 64];
        words.push(1 << (exponent % 64));
        return Some(Count::from_words(&words));
    }
    let digits = number.strip_suffix("/1").unwrap_or(number);
    let is_whole = digits.len() <= MOST_DIGITS && digits.bytes().all(|it| it.is_ascii_digit());
    is_whole.then(|| digits.parse().ok())?
}
