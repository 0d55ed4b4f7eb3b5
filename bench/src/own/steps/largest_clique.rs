//! The largest clique of a random graph, by Carraghan and Pardalos's bound.

use backtrail::{Objective, Problem, Search};

use super::{Bits, graph};
use crate::Result;

const DENSITY: f64 = 0.78;

pub(super) mod theirs {
    use super::*;

    fn grow(mut open: u128, size: i32, best: &mut i32, neighbours: &[u128]) {
        *best = size.max(*best);
        while size + open.count_ones() as i32 > *best {
            let vertex = open.trailing_zeros() as usize;
            open &= open - 1;
            grow(open & neighbours[vertex], size + 1, best, neighbours);
        }
    }

    pub(crate) fn run() -> i32 {
        let mut best = 0;
        grow(u128::MAX, 0, &mut best, &graph(DENSITY));
        best
    }
}

pub(super) mod ours {
    use super::*;

    #[derive(Clone)]
    struct Clique {
        neighbours: Vec<u128>,
        open: u128,
        earlier: Vec<u128>,
        to_beat: i32,
    }

    impl Problem for Clique {
        type Move = usize;
        type Moves = std::iter::Take<Bits>;
        type Solution = ();

        fn moves(&mut self) -> Self::Moves {
            let spare = self.open.count_ones() as i32 - self.cost() + self.to_beat;
            Bits(self.open).take(spare.max(0) as usize)
        }
        fn make(&mut self, vertex: usize) -> bool {
            self.earlier.push(self.open);
            self.open &= self.neighbours[vertex] & (u128::MAX << vertex);
            true
        }
        fn undo(&mut self, _: usize) {
            self.open = self.earlier.pop().unwrap_or_default();
        }
        fn is_solution(&self) -> bool {
            true
        }
        fn solution(&self) {}
    }

    impl Objective for Clique {
        type Cost = i32;

        fn cost(&self) -> i32 {
            -(self.earlier.len() as i32)
        }
        fn to_beat(&mut self) -> Option<&mut i32> {
            Some(&mut self.to_beat)
        }
    }

    pub(crate) fn run(threads: usize) -> Result<i32> {
        let clique =
            Clique { neighbours: graph(DENSITY), open: u128::MAX, earlier: Vec::new(), to_beat: 1 };
        Ok(Search::new(clique).threads(threads).best()?.map_or(0, |best| -best.cost))
    }
}
