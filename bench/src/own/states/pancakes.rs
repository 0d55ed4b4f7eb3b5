//! Sorting pancakes by flips, with each stack in a vector.

use backtrail::States;
use pathfinding::prelude::*;

use crate::Result;

#[allow(clippy::ptr_arg)]
fn successors(stack: &Vec<u8>) -> Vec<Vec<u8>> {
    let flipped = |top: usize| {
        let mut next = stack.clone();
        next[..top].reverse();
        next
    };
    (2..=stack.len()).map(flipped).collect()
}

pub(super) mod theirs {
    use super::*;

    pub(crate) fn run() -> Option<usize> {
        bfs(&vec![1, 3, 5, 7, 9, 2, 4, 8, 6], successors, |it: &Vec<u8>| it.is_sorted())
            .map(|route| route.len() - 1)
    }
}

pub(super) mod ours {
    use super::*;

    pub(crate) fn run(threads: usize) -> Result<Option<u64>> {
        Ok(States::new(vec![1, 3, 5, 7, 9, 2, 4, 8, 6], successors, |it: &Vec<u8>| it.is_sorted())
            .threads(threads)
            .best()?
            .map(|best| best.cost))
    }
}
