//! All the solutions at once, with their shared parts merged, and what one pass over them tells:
//! marginals, a histogram, uniform samples.
//!
//! A search with a memo leaves a [`Dag`](dag::Dag), and a sweep a [`trellis`]. Both speak of *labels*:
//! numbers for what a solution may contain, which only their maker interprets.

pub(crate) mod dag;
pub(crate) mod descent;
mod draws;
mod histogram;
pub(crate) mod tree;
pub(crate) mod trellis;

use backtrail::Count;
use num_bigint::BigUint;

pub(crate) use self::draws::{Draws, gathered};
pub(crate) use self::histogram::Histogram;

pub(crate) fn big(count: &Count) -> BigUint {
    whole(&count.to_words())
}

/// The number that has these words, lowest first.
pub(crate) fn whole(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

pub(crate) fn counted(number: &BigUint) -> Count {
    Count::from_words(&number.to_u64_digits())
}

/// `part` is at most `all`.
pub(crate) fn minus(all: &Count, part: &Count) -> Count {
    counted(&(big(all) - big(part)))
}
