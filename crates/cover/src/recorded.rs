//! The search on sparse sets as a tree with keys, whose labels are options.

use std::ops::Range;

use backtrail::{Decision, Outcome, Problem, Run, Stop};
use backtrail_circuit::nodes::Nodes;
use backtrail_circuit::tree;
use backtrail_circuit::tree::Recorded;
use backtrail_solver::{Resources, StopCheck};

use super::matrix::Matrix;
use super::priced::Priced;
use super::sparse::Sparse;
use super::{choice, decisions};

/// `None` if it does not fit in memory.
pub fn record(matrix: &Matrix, run: &Run) -> Outcome<Option<Nodes>> {
    let mut root = choice::best_root(matrix, Resources { run, threads: 1 })?.sparse;
    Ok(with_forced(tree::record(&mut root, run)?, &root))
}

/// The same for the covers within a ceiling.
pub fn record_priced(mut root: Priced<Sparse>, run: &Run) -> Outcome<Option<Nodes>> {
    Ok(with_forced(tree::record(&mut root, run)?, &root.search))
}

/// The root has taken the options that were forced.
fn with_forced(mut nodes: Option<Nodes>, root: &Sparse) -> Option<Nodes> {
    nodes.iter_mut().for_each(|nodes| nodes.add_to_all(root.taken.iter().copied()));
    nodes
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

    fn attach(&mut self, stop: Stop) {
        self.stop = StopCheck::of(&stop);
    }

    fn assume(&mut self, assumed: &[Decision]) -> bool {
        let options = decisions::options(assumed, self.layout.options.len());
        options.map(|options| Sparse::assume(self, &options)).is_some()
    }
}

impl Recorded for Sparse {
    fn key(&self, key: &mut Vec<u64>) {
        if self.children() > 1 && self.has_key() {
            Sparse::key(self, key);
        }
    }

    fn label(&mut self, child: u32) -> Option<u32> {
        self.option_of(child).filter(|&(_, takes)| takes).map(|(option, _)| option)
    }
}
