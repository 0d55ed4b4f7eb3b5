//! The shortest ruler whose marks all lie different distances apart.

use std::hint::black_box;

use backtrail::{Objective, Problem, Search};

use crate::Result;

const MARKS: usize = 11;
const TOO_LONG: usize = 127;

/// The distances from the marks to a new one, unless one of them is `used`.
fn distances(marks: &[usize], new: usize, used: u128) -> Option<u128> {
    marks
        .iter()
        .rev()
        .try_fold(0, |all, mark| (used >> (new - mark) & 1 == 0).then_some(all | 1 << (new - mark)))
}

pub(super) mod theirs {
    use super::*;

    fn extend(marks: &mut Vec<usize>, used: u128, left: usize, best: &mut usize) {
        let mut next = marks[marks.len() - 1];
        if left == 0 {
            *best = next;
            return;
        }
        while next + 1 + left * (left - 1) / 2 < *best {
            next += 1;
            if let Some(new) = distances(marks, next, used) {
                marks.push(next);
                extend(marks, used | new, left - 1, best);
                marks.pop();
            }
        }
    }

    pub(crate) fn run() -> usize {
        let mut best = TOO_LONG;
        extend(&mut vec![0], 0, black_box(MARKS - 1), &mut best);
        best
    }
}

pub(super) mod ours {
    use super::*;

    #[derive(Clone)]
    struct Ruler {
        marks: Vec<usize>,
        used: Vec<u128>,
        left: usize,
        to_beat: usize,
    }

    impl Problem for Ruler {
        type Move = usize;
        type Moves = std::ops::Range<usize>;
        type Solution = ();

        fn moves(&mut self) -> Self::Moves {
            if self.left == 0 {
                0..0
            } else {
                self.cost() + 1..self.to_beat - self.left * (self.left - 1) / 2
            }
        }
        fn make(&mut self, next: usize) -> bool {
            let used = self.used[self.used.len() - 1];
            let Some(new) = distances(&self.marks, next, used) else { return false };
            self.marks.push(next);
            self.used.push(used | new);
            self.left -= 1;
            true
        }
        fn undo(&mut self, _: usize) {
            self.marks.pop();
            self.used.pop();
            self.left += 1;
        }
        fn is_solution(&self) -> bool {
            self.left == 0
        }
        fn solution(&self) {}
    }

    impl Objective for Ruler {
        type Cost = usize;

        fn cost(&self) -> usize {
            self.marks[self.marks.len() - 1]
        }
        fn to_beat(&mut self) -> Option<&mut usize> {
            Some(&mut self.to_beat)
        }
    }

    pub(crate) fn run(threads: usize) -> Result<usize> {
        let ruler =
            Ruler { marks: vec![0], used: vec![0], left: black_box(MARKS - 1), to_beat: TOO_LONG };
        Ok(Search::new(ruler).threads(threads).best()?.map_or(0, |best| best.cost))
    }
}
