//! From 1 to a number by adding one, doubling or tripling. The states have no end.

use backtrail::States;
use pathfinding::prelude::*;

use crate::Result;

fn successors(&n: &u64) -> [u64; 3] {
    [n + 1, 2 * n, 3 * n]
}

pub(super) mod theirs {
    use super::*;

    pub(crate) fn run() -> Option<usize> {
        bfs(&1, successors, |&n| n == 962_345).map(|route| route.len() - 1)
    }
}

pub(super) mod ours {
    use super::*;

    pub(crate) fn run(threads: usize) -> Result<Option<u64>> {
        Ok(States::new(1, successors, |&n| n == 962_345)
            .threads(threads)
            .best()?
            .map(|best| best.cost))
    }
}
