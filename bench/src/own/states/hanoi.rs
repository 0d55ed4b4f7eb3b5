//! The towers of Hanoi with four pegs. Two bits give the peg of each disc.

use backtrail::States;
use pathfinding::prelude::*;

use crate::Result;

const DISCS: u32 = 11;

fn successors(&pegs: &u32) -> impl Iterator<Item = u32> + use<> {
    let mut tops = [DISCS; 4];
    (0..DISCS).rev().for_each(|disc| tops[(pegs >> (2 * disc) & 3) as usize] = disc);
    let moves = (0..16).map(|it| (it / 4, it % 4)).filter(move |&(from, to)| tops[from] < tops[to]);
    moves.map(move |(from, to)| pegs ^ ((from ^ to) as u32) << (2 * tops[from]))
}

pub(super) mod theirs {
    use super::*;

    pub(crate) fn run() -> Option<usize> {
        bfs(&0, successors, |&pegs| pegs == (1 << (2 * DISCS)) - 1).map(|route| route.len() - 1)
    }
}

pub(super) mod ours {
    use super::*;

    pub(crate) fn run(threads: usize) -> Result<Option<u64>> {
        Ok(States::new(0, successors, |&pegs| pegs == (1 << (2 * DISCS)) - 1)
            .threads(threads)
            .best()?
            .map(|best| best.cost))
    }
}
