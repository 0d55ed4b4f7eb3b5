//! Every clique of a random graph.

use backtrail::{Count, Problem, Search};

use super::{Bits, graph};
use crate::Result;

const DENSITY: f64 = 0.68;

pub(super) mod theirs {
    use super::*;

    fn count(open: u128, neighbours: &[u128]) -> u64 {
        1 + Bits(open)
            .map(|it| count(open & neighbours[it] & (u128::MAX << it), neighbours))
            .sum::<u64>()
    }

    pub(crate) fn run() -> u64 {
        count(u128::MAX, &graph(DENSITY))
    }
}

pub(super) mod ours {
    use super::*;

    #[derive(Clone)]
    struct Cliques {
        neighbours: Vec<u128>,
        open: u128,
        earlier: Vec<u128>,
    }

    impl Problem for Cliques {
        type Move = usize;
        type Moves = Bits;
        type Solution = ();

        fn moves(&mut self) -> Self::Moves {
            Bits(self.open)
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

    pub(crate) fn run(threads: usize) -> Result<Count> {
        Ok(Search::new(Cliques {
            neighbours: graph(DENSITY),
            open: u128::MAX,
            earlier: Vec::new(),
        })
        .threads(threads)
        .count()?)
    }
}
