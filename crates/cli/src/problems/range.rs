//! Ranges as they are typed: `A..B`, with both ends included.

use std::ops::RangeInclusive;
use std::str::FromStr;

/// A value parser. An option that takes negative ranges also needs `allow_hyphen_values`.
pub(super) fn range<T: FromStr + PartialOrd>(
    text: &str,
) -> Result<RangeInclusive<T>, &'static str> {
    let ends = text.split_once("..").and_then(|(first, last)| {
        Some(first.trim().parse().ok()?..=last.trim_start_matches('=').trim().parse().ok()?)
    });
    match ends {
        Some(range) if range.is_empty() => Err("the range ends before it starts"),
        Some(range) => Ok(range),
        None => Err("expected a range of whole numbers, such as 1..9"),
    }
}
