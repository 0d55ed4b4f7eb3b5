//! A knight's way across an endless board.

use backtrail::States;
use pathfinding::prelude::*;

use crate::Result;

fn successors(&(x, y): &(i32, i32)) -> [(i32, i32); 8] {
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
        .map(|(a, b)| (x + a, y + b))
}

pub(super) mod theirs {
    use super::*;

    pub(crate) fn run() -> Option<usize> {
        bfs(&(0, 0), successors, |&at| at == (700, 300)).map(|route| route.len() - 1)
    }
}

pub(super) mod ours {
    use super::*;

    pub(crate) fn run(threads: usize) -> Result<Option<u64>> {
        Ok(States::new((0, 0), successors, |&at| at == (700, 300))
            .threads(threads)
            .best()?
            .map(|best| best.cost))
    }
}
