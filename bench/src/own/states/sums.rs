//! The ways to add up the primes under 100 to a number.

use backtrail::{Count, States};
use pathfinding::prelude::*;

use crate::Result;

const PRIMES: [u32; 25] = [
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97,
];

/// What is left, and the least prime that may come next.
fn successors(&(left, least): &(u32, u32)) -> impl Iterator<Item = (u32, u32)> + use<> {
    PRIMES.into_iter().filter(move |it| (least..=left).contains(it)).map(move |it| (left - it, it))
}

pub(super) mod theirs {
    use super::*;

    pub(crate) fn run() -> usize {
        count_paths((1200, 0), successors, |it| it.0 == 0)
    }
}

pub(super) mod ours {
    use super::*;

    pub(crate) fn run(threads: usize) -> Result<Count> {
        Ok(States::new((1200, 0), successors, |it| it.0 == 0).threads(threads).count()?)
    }
}
