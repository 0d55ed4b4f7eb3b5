//! Walks on the square lattice that never cross themselves.

use std::hint::black_box;
use std::iter::Copied;
use std::slice::Iter;

use backtrail::{Count, Problem, Search};

use crate::Result;

const STEPS: usize = 17;
const SIDE: usize = 2 * STEPS + 1;

fn grid() -> Vec<bool> {
    (0..SIDE * SIDE).map(|it| it == SIDE * SIDE / 2).collect()
}

pub(super) mod theirs {
    use super::*;

    fn count(at: usize, left: usize, used: &mut [bool]) -> u64 {
        if left == 0 {
            return 1;
        }
        let mut total = 0;
        for next in [at + 1, at - 1, at + SIDE, at - SIDE] {
            if !used[next] {
                used[next] = true;
                total += count(next, left - 1, used);
                used[next] = false;
            }
        }
        total
    }

    pub(crate) fn run() -> u64 {
        count(SIDE * SIDE / 2, black_box(STEPS), &mut grid())
    }
}

pub(super) mod ours {
    use super::*;

    #[derive(Clone)]
    struct Walk {
        at: usize,
        left: usize,
        used: Vec<bool>,
    }

    impl Problem for Walk {
        type Move = isize;
        type Moves = Copied<Iter<'static, isize>>;
        type Solution = ();

        fn moves(&mut self) -> Self::Moves {
            if self.left == 0 { &[][..] } else { &[1, -1, SIDE as isize, -(SIDE as isize)] }
                .iter()
                .copied()
        }
        fn make(&mut self, step: isize) -> bool {
            let next = self.at.wrapping_add_signed(step);
            if self.used[next] {
                return false;
            }
            (self.used[next], self.at, self.left) = (true, next, self.left - 1);
            true
        }
        fn undo(&mut self, step: isize) {
            self.used[self.at] = false;
            (self.at, self.left) = (self.at.wrapping_add_signed(-step), self.left + 1);
        }
        fn is_solution(&self) -> bool {
            self.left == 0
        }
        fn solution(&self) {}
    }

    pub(crate) fn run(threads: usize) -> Result<Count> {
        Ok(Search::new(Walk { at: SIDE * SIDE / 2, left: black_box(STEPS), used: grid() })
            .threads(threads)
            .count()?)
    }
}
