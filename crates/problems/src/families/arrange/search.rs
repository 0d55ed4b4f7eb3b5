//! The plain search: choose the next item, and for a combination never an earlier kind.
//!
//! Without pruning, a permutation is generated and tested: its items are checked once all are chosen.

use std::ops::Range;

use backtrail::{Decision, Explain, Problem};
use backtrail_formats::read::counted;
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;
use backtrail_view::{Depict, Mark, Prospect, Scene, Tone};

use super::{Arrangements, Shape};

/// With more, a checkpoint holds child numbers: to name every move along a path would take minutes.
const MOST_KINDS_DECIDED: usize = 1024;
/// The most uses of one item that a trace marks when a whole permutation is refused.
const MOST_MARKED: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Choosing<'a> {
    of: &'a Arrangements,
    /// Whether to refuse at once an item that is used up, or leaves too few to complete a combination.
    prune: bool,
    chosen: Vec<i64>,
    /// For each kind, its copies still to be had, and the items of all later kinds. Only a
    /// permutation without pruning has fewer than none.
    left: Vec<isize>,
    later: Vec<usize>,
}

impl<'a> Choosing<'a> {
    pub(super) fn new(of: &'a Arrangements, prune: bool) -> Self {
        let left = of.items.copies().iter().map(|&copies| copies as isize).collect();
        let later = of.items.copies().iter().scan(of.items.len(), |rest, copies| {
            *rest -= copies;
            Some(*rest)
        });
        Self { of, prune, chosen: Vec::new(), later: later.collect(), left }
    }

    fn tests_last(&self) -> bool {
        !self.prune && matches!(self.of.shape, Shape::Permutations(_))
    }

    /// The first kind that would be used too often with one more of `next`, and how often.
    fn overused(&self, next: usize) -> Option<(usize, usize)> {
        self.chosen.iter().map(|&kind| kind as usize).chain([next]).find_map(|kind| {
            let excess = isize::from(kind == next) - self.left[kind];
            (excess > 0).then(|| (kind, self.of.items.copies()[kind] + excess as usize))
        })
    }

    fn fits(&self, kind: usize) -> bool {
        match self.of.shape {
            Shape::Permutations(k) if !self.prune => {
                self.chosen.len() + 1 < k || self.overused(kind).is_none()
            }
            _ if self.left[kind] == 0 => false,
            Shape::Combinations(k) if self.prune => {
                self.chosen.len() + self.left[kind] as usize + self.later[kind] >= k
            }
            _ => true,
        }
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
        if !self.fits(kind) {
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
        if let Some((kind, times)) = self.tests_last().then(|| self.overused(kind)).flatten() {
            let times = if times == 2 { "twice".into() } else { format!("{times} times") };
            let copies = counted(self.of.items.copies()[kind], "copy", "copies");
            return format!("{} is used {times}, but has only {copies}", self.of.items.name(kind));
        }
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
        let places =
            |kind| (0..self.chosen.len()).filter(move |&at| self.chosen[at] == kind as i64);
        if self.tests_last() {
            let overused = self.overused(kind).into_iter();
            return overused.flat_map(|(it, _)| places(it).take(MOST_MARKED)).collect();
        }
        let in_the_way = if self.left[kind] == 0 { self.of.items.copies()[kind] } else { 0 };
        places(kind).rev().take(in_the_way).collect()
    }

    fn check(&self) -> String {
        if self.tests_last() { "check only a full list" } else { "check the item" }.into()
    }

    fn prospects(&self, kind: Option<usize>, is_made: bool) -> Vec<Vec<Prospect>> {
        if self.left.len() > Prospect::MOST_ITEMS || !is_made {
            return Vec::new();
        }
        let copies = |item: usize| Prospect::Copies { item, left: self.left[item].max(0) as u32 };
        let Some(kind) = kind else {
            let names = (0..self.left.len()).map(|kind| self.of.items.name(kind).into());
            let items = names.map(|name| Prospect::Item { name, squares: Vec::new(), fill: None });
            return vec![items.chain((0..self.left.len()).map(copies)).collect()];
        };
        // A combination never goes back to a kind that it has passed.
        let passed = match self.of.shape {
            Shape::Permutations(_) => 0..0,
            _ => self.chosen.iter().nth_back(1).map_or(0, |&before| before as usize)..kind,
        };
        vec![passed.map(|item| Prospect::Copies { item, left: 0 }).chain([copies(kind)]).collect()]
    }
}
