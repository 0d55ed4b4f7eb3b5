//! The cheapest way across a grid whose totals are nearly all different.

use backtrail::States;
use pathfinding::prelude::*;

use super::terrain::{SIDE, successors};
use crate::Result;

fn toll(&(x, y): &(u16, u16)) -> u32 {
    fastrand::Rng::with_seed(u64::from(x) << 16 | u64::from(y)).u32(1..1_000_000)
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
