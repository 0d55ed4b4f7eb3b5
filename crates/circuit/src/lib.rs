//! All the solutions at once, with their shared parts merged, and what one pass over them tells:
//! marginals, a histogram, uniform samples.
//!
//! A search with a memo leaves a [`Dag`](dag::Dag), and a sweep a [`trellis`]. Both speak of *labels*:
//! numbers for what a solution may contain, which only their maker interprets.
#![allow(missing_docs, clippy::len_without_is_empty, clippy::new_without_default)]

pub mod dag;
pub mod descent;
mod draws;
mod histogram;
pub mod tree;
pub mod trellis;

use backtrail::Count;
use num_bigint::BigUint;

pub use self::draws::{Draws, gathered};
pub use self::histogram::Histogram;

pub fn big(count: &Count) -> BigUint {
    whole(&count.to_words())
}

/// The number that has these words, lowest first.
pub fn whole(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

pub fn counted(number: &BigUint) -> Count {
    Count::from_words(&number.to_u64_digits())
}

/// `part` is at most `all`.
pub fn minus(all: &Count, part: &Count) -> Count {
    counted(&(big(all) - big(part)))
}
