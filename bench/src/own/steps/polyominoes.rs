//! Fixed polyominoes, by Redelmeier's method.

use std::hint::black_box;

use backtrail::{Count, Problem, Search};

use crate::Result;

const CELLS: usize = 14;
const WIDTH: usize = 2 * CELLS + 2;
const ORIGIN: usize = WIDTH + CELLS;

/// The cells that have been offered, and the list of them.
fn start() -> (Vec<bool>, Vec<usize>) {
    ((0..WIDTH * (CELLS + 3)).map(|it| it <= ORIGIN).collect(), vec![ORIGIN])
}

fn offer(cell: usize, seen: &mut [bool], offered: &mut Vec<usize>) {
    for next in [cell + 1, cell - 1, cell + WIDTH, cell - WIDTH] {
        if !seen[next] {
            seen[next] = true;
            offered.push(next);
        }
    }
}

fn withdraw(kept: usize, seen: &mut [bool], offered: &mut Vec<usize>) {
    offered.drain(kept..).for_each(|cell| seen[cell] = false);
}

pub(super) mod theirs {
    use super::*;

    fn count(first: usize, left: usize, seen: &mut [bool], offered: &mut Vec<usize>) -> u64 {
        if left == 0 {
            return 1;
        }
        let (mut total, end) = (0, offered.len());
        for at in first..end {
            if left > 1 {
                offer(offered[at], seen, offered);
            }
            total += count(at + 1, left - 1, seen, offered);
            withdraw(end, seen, offered);
        }
        total
    }

    pub(crate) fn run() -> u64 {
        let (mut seen, mut offered) = start();
        count(0, black_box(CELLS), &mut seen, &mut offered)
    }
}

pub(super) mod ours {
    use super::*;

    #[derive(Clone)]
    struct Growth {
        left: usize,
        seen: Vec<bool>,
        offered: Vec<usize>,
        made: Vec<(usize, usize)>,
    }

    impl Problem for Growth {
        type Move = usize;
        type Moves = std::ops::Range<usize>;
        type Solution = ();

        fn moves(&mut self) -> Self::Moves {
            if self.left == 0 {
                0..0
            } else {
                self.made.last().map_or(0, |it| it.0 + 1)..self.offered.len()
            }
        }
        fn make(&mut self, at: usize) -> bool {
            self.made.push((at, self.offered.len()));
            self.left -= 1;
            if self.left > 0 {
                offer(self.offered[at], &mut self.seen, &mut self.offered);
            }
            true
        }
        fn undo(&mut self, _: usize) {
            let (_, end) = self.made.pop().unwrap_or_default();
            withdraw(end, &mut self.seen, &mut self.offered);
            self.left += 1;
        }
        fn is_solution(&self) -> bool {
            self.left == 0
        }
        fn solution(&self) {}
    }

    pub(crate) fn run(threads: usize) -> Result<Count> {
        let (seen, offered) = start();
        Ok(Search::new(Growth { left: black_box(CELLS), seen, offered, made: Vec::new() })
            .threads(threads)
            .count()?)
    }
}
