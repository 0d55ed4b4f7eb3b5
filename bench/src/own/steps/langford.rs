//! Rows in which the two copies of each number k have k others between them.

use std::hint::black_box;

use backtrail::{Count, Problem, Search};

use crate::Result;

const PAIRS: u32 = 12;

pub(super) mod theirs {
    use super::*;

    fn count(k: u32, used: u32) -> u64 {
        if k == 0 {
            return 1;
        }
        let pairs = (0..2 * PAIRS - k - 1).map(|at| (1 | 2 << k) << at);
        pairs.filter(|pair| used & pair == 0).map(|pair| count(k - 1, used | pair)).sum()
    }

    pub(crate) fn run() -> u64 {
        count(black_box(PAIRS), 0)
    }
}

pub(super) mod ours {
    use super::*;

    #[derive(Clone)]
    struct Row {
        k: u32,
        used: u32,
    }

    impl Problem for Row {
        type Move = u32;
        type Moves = std::ops::Range<u32>;
        type Solution = ();

        fn moves(&mut self) -> Self::Moves {
            if self.k == 0 { 0..0 } else { 0..2 * PAIRS - self.k - 1 }
        }
        fn make(&mut self, at: u32) -> bool {
            let pair = (1 | 2 << self.k) << at;
            if self.used & pair != 0 {
                return false;
            }
            (self.k, self.used) = (self.k - 1, self.used | pair);
            true
        }
        fn undo(&mut self, at: u32) {
            self.k += 1;
            self.used ^= (1 | 2 << self.k) << at;
        }
        fn is_solution(&self) -> bool {
            self.k == 0
        }
        fn solution(&self) {}
    }

    pub(crate) fn run(threads: usize) -> Result<Count> {
        Ok(Search::new(Row { k: black_box(PAIRS), used: 0 }).threads(threads).count()?)
    }
}
