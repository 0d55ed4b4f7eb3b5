//! The plain search: choose the next item, and for a combination never an earlier kind.

use std::ops::Range;

use backtrail::{Decision, Explain, Problem};
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;
use backtrail_view::{Depict, Mark, Scene, Tone};

use super::{Arrangements, Shape};

/// With more, a checkpoint holds child numbers: to name every move along a path would take minutes.
const MOST_KINDS_DECIDED: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct Choosing<'a> {
    of: &'a Arrangements,
    /// Whether to refuse an item that leaves too few to complete a combination.
    prune: bool,
    chosen: Vec<i64>,
    /// For each kind, its copies still to be had, and the items of all later kinds.
    left: Vec<usize>,
    later: Vec<usize>,
}

impl<'a> Choosing<'a> {
    pub(super) fn new(of: &'a Arrangements, prune: bool) -> Self {
        let left = of.items.copies().to_vec();
        let later = left.iter().scan(of.items.len(), |rest, copies| {
            *rest -= copies;
            Some(*rest)
        });
        Self { of, prune, chosen: Vec::new(), later: later.collect(), left }
    }
}

impl Problem for Choosing<'_> {
    type Move = usize;
    type Moves = Range<usize>;
    type Solution = Solution;

    fn moves(&mut self) -> Range<usize> {
        match self.of.shape {
            shape if shape.length() == Some(self.chosen.len()) => 0..0,
            Shape::Permutations(_) => 0..self.left.len(),
            _ => self.chosen.last().map_or(0, |&kind| kind as usize)..self.left.len(),
        }
    }

    fn make(&mut self, kind: usize) -> bool {
        let within_reach = self.chosen.len() + self.left[kind] + self.later[kind];
        let too_late = matches!(self.of.shape, Shape::Combinations(k) if within_reach < k);
        if self.left[kind] == 0 || (self.prune && too_late) {
            return false;
        }
        self.left[kind] -= 1;
        self.chosen.push(kind as i64);
        true
    }

    fn undo(&mut self, kind: usize) {
        self.left[kind] += 1;
        self.chosen.pop();
    }

    fn is_solution(&self) -> bool {
        self.of.shape.length().is_none_or(|k| k == self.chosen.len())
    }

    fn solution(&self) -> Solution {
        self.chosen.clone()
    }

    fn decision_of(&mut self, kind: usize) -> Option<Decision> {
        let decision = Variable::Entry(self.chosen.len()).is(kind as i64);
        (self.left.len() <= MOST_KINDS_DECIDED).then_some(decision)
    }
}

impl Explain for Choosing<'_> {
    fn describe(&self, kind: usize) -> String {
        format!("{} in position {}", self.of.items.name(kind), self.chosen.len() + 1)
    }

    fn refusal(&self, kind: usize) -> String {
        match (self.left[kind], self.of.items.copies()[kind]) {
            (0, 1) => "already used".into(),
            (0, copies) => format!("all {copies} copies are used"),
            _ => "too few items come after it".into(),
        }
    }
}

impl Depict for Choosing<'_> {
    fn scene(&self) -> Scene {
        self.of.slots(&[])
    }

    fn targets(&self, _: usize) -> Vec<usize> {
        vec![self.chosen.len()]
    }

    fn changes(&self, kind: usize) -> Vec<(usize, Mark)> {
        vec![(self.chosen.len() - 1, Mark::new(self.of.items.name(kind), Tone::Chosen))]
    }

    fn conflicts(&self, kind: usize) -> Vec<usize> {
        let in_the_way = if self.left[kind] == 0 { self.of.items.copies()[kind] } else { 0 };
        let places = (0..self.chosen.len()).rev().filter(|&at| self.chosen[at] == kind as i64);
        places.take(in_the_way).collect()
    }
}
