//! The search on sparse sets as a tree with keys, whose labels are options.

use std::ops::Range;

use backtrail::{Outcome, Problem, Run};

use super::choice;
use super::matrix::Matrix;
use super::sparse::Sparse;
use crate::solvers::Resources;
use crate::solvers::survey::dag::Dag;
use crate::solvers::survey::tree::{self, Recorded};

/// `None` if it does not fit in memory.
pub(crate) fn record(matrix: &Matrix, run: &Run) -> Outcome<Option<Dag>> {
    let mut root = choice::best_root(matrix, Resources { run, threads: 1 })?.sparse;
    let mut dag = tree::record(&mut root, run)?;
    // The root has taken the options that were forced.
    dag.iter_mut().for_each(|dag| dag.add_to_all(root.taken.iter().copied()));
    Ok(dag)
}

impl Problem for Sparse {
    type Move = u32;
    type Moves = Range<u32>;
    type Solution = ();

    fn moves(&mut self) -> Range<u32> {
        0..self.children()
    }

    fn make(&mut self, child: u32) -> bool {
        Sparse::make(self, child)
    }

    fn undo(&mut self, _: u32) {
        Sparse::undo(self);
    }

    fn is_solution(&self) -> bool {
        Sparse::is_solution(self)
    }

    fn solution(&self) {}
}

impl Recorded for Sparse {
    fn key(&self, key: &mut Vec<u64>) {
        if self.children() > 1 && self.has_key() {
            Sparse::key(self, key);
        }
    }

    fn label(&mut self, _: u32, child: u32) -> Option<u32> {
        self.option_of(child).filter(|&(_, takes)| takes).map(|(option, _)| option)
    }
}
