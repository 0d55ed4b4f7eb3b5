//! The cheapest way across a grid of random costs, by Dijkstra's method.

use backtrail::States;
use pathfinding::prelude::*;

use crate::Result;

pub(super) const SIDE: u16 = 1500;

pub(super) fn successors(&(x, y): &(u16, u16)) -> impl Iterator<Item = (u16, u16)> + use<> {
    [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))]
        .into_iter()
        .filter(|it| it.0 < SIDE && it.1 < SIDE)
}

fn toll(&(x, y): &(u16, u16)) -> u32 {
    fastrand::Rng::with_seed(u64::from(x) << 16 | u64::from(y)).u32(1..10)
}

pub(super) mod theirs {
    use super::*;

    pub(crate) fn run() -> Option<u32> {
        dijkstra(
            &(0, 0),
            |it| successors(it).map(|next| (next, toll(&next))),
            |&it| it == (SIDE - 1, SIDE - 1),
        )
        .map(|it| it.1)
    }
}

pub(super) mod ours {
    use super::*;

    pub(crate) fn run(threads: usize) -> Result<Option<u32>> {
        let grid = States::new((0, 0), successors, |&it| it == (SIDE - 1, SIDE - 1))
            .cost(|_, next| toll(next));
        Ok(grid.threads(threads).best()?.map(|best| best.cost))
    }
}
