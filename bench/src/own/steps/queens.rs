//! Queens on bit masks.

use std::hint::black_box;

use backtrail::{Count, Problem, Search};

use crate::Result;

const N: u32 = 14;

/// The set bits, each as a mask.
struct Squares(u32);

impl Iterator for Squares {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let lowest = self.0 & self.0.wrapping_neg();
        self.0 ^= lowest;
        (lowest != 0).then_some(lowest)
    }
}

pub(super) mod theirs {
    use super::*;

    fn count(free: u32, left: u32, right: u32) -> u64 {
        if free == 0 {
            return 1;
        }
        Squares(free & !(left | right))
            .map(|it| count(free ^ it, (left | it) << 1, (right | it) >> 1))
            .sum()
    }

    pub(crate) fn run() -> u64 {
        count(black_box((1 << N) - 1), 0, 0)
    }
}

pub(super) mod ours {
    use super::*;

    #[derive(Clone)]
    struct Board {
        row: [u32; 3],
        earlier: Vec<[u32; 3]>,
    }

    impl Problem for Board {
        type Move = u32;
        type Moves = Squares;
        type Solution = ();

        fn moves(&mut self) -> Self::Moves {
            Squares(self.row[0] & !(self.row[1] | self.row[2]))
        }
        fn make(&mut self, it: u32) -> bool {
            let [free, left, right] = self.row;
            self.earlier.push([free, left, right]);
            self.row = [free ^ it, (left | it) << 1, (right | it) >> 1];
            true
        }
        fn undo(&mut self, _: u32) {
            self.row = self.earlier.pop().unwrap_or_default();
        }
        fn is_solution(&self) -> bool {
            self.row[0] == 0
        }
        fn solution(&self) {}
    }

    pub(crate) fn run(threads: usize) -> Result<Count> {
        Ok(Search::new(Board { row: [black_box((1 << N) - 1), 0, 0], earlier: Vec::new() })
            .threads(threads)
            .count()?)
    }
}
