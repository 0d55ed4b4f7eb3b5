//! The 15-puzzle, by A* with the Manhattan distance.

use backtrail::States;
use pathfinding::prelude::*;

use crate::Result;

type Tiles = [u8; 16];

fn successors(&tiles: &Tiles) -> impl Iterator<Item = Tiles> + use<> {
    let gap = tiles.iter().position(|&it| it == 0).unwrap_or(0);
    let near = [gap.wrapping_sub(4), gap + 4, gap.wrapping_sub(1), gap + 1].into_iter();
    near.filter(move |&at| at < 16 && (at / 4 == gap / 4 || at % 4 == gap % 4)).map(move |at| {
        let mut next = tiles;
        next.swap(at, gap);
        next
    })
}

fn distance(tiles: &Tiles) -> u32 {
    let own = (0u8..).zip(tiles).filter(|it| *it.1 > 0);
    own.map(|(at, it)| u32::from((at / 4).abs_diff(it / 4) + (at % 4).abs_diff(it % 4))).sum()
}

fn shuffled() -> Tiles {
    let mut rng = fastrand::Rng::with_seed(1);
    let slide = |tiles, _| rng.choice(Vec::from_iter(successors(&tiles))).unwrap_or(tiles);
    (0..2000).fold(std::array::from_fn(|it| it as u8), slide)
}

pub(super) mod theirs {
    use super::*;

    pub(crate) fn run() -> Option<u32> {
        astar(&shuffled(), |it| successors(it).map(|next| (next, 1)), distance, |it| it.is_sorted())
            .map(|it| it.1)
    }
}

pub(super) mod ours {
    use super::*;

    pub(crate) fn run(threads: usize) -> Result<Option<u32>> {
        let puzzle = States::new(shuffled(), successors, |it| it.is_sorted()).heuristic(distance);
        Ok(puzzle.threads(threads).best()?.map(|best| best.cost))
    }
}
