//! One solution of each class under some symmetries, by listing and folding.
//!
//! A class is represented by the solution with the least hash. Any stretch of a listing then has its
//! share of them, where the least in lexicographic order might all come late.

use std::sync::Arc;

use backtrail_solver::Solution;
use backtrail_solver::word::mix;

use super::{Instance, Solver, Symmetries};

pub(crate) struct Classes {
    pub(crate) symmetries: Symmetries,
    /// A representative has the least member of the anchor that any of its class has. So only the
    /// `confined` solver need list.
    anchor: Vec<u32>,
    pub(super) confined: Arc<dyn Solver>,
}

impl Classes {
    pub(crate) fn new(all: &Instance, symmetries: Symmetries) -> Self {
        let confined = all.symmetric().and_then(|it| it.confined(&symmetries.group));
        let (anchor, confined) = confined.unwrap_or_else(|| (Vec::new(), all.solver.clone()));
        Self { symmetries, anchor, confined }
    }

    fn rank<'a>(&self, solution: &'a [i64]) -> (Option<i64>, u64, &'a [i64]) {
        let is_anchor = |&member: &i64| self.anchor.binary_search(&(member as u32)).is_ok();
        let hash = solution.iter().fold(0, |hash, &number| mix(hash, number as u64));
        (solution.iter().copied().find(is_anchor), hash, solution)
    }

    /// The solution that stands for the class of this one, and how many symmetries fix it.
    pub(crate) fn representative(&self, solution: &[i64]) -> (Solution, u64) {
        let (mut least, mut image, mut fixing) = (solution.to_vec(), Vec::new(), 1);
        for element in self.symmetries.group.elements() {
            self.symmetries.image(element, solution, &mut image);
            fixing += u64::from(image == solution);
            if self.rank(&image) < self.rank(&least) {
                std::mem::swap(&mut least, &mut image);
            }
        }
        (least, fixing)
    }

    pub(super) fn is_representative(&self, solution: &[i64]) -> bool {
        let (own, mut image) = (self.rank(solution), Vec::with_capacity(solution.len()));
        self.symmetries.group.elements().iter().all(|element| {
            self.symmetries.image(element, solution, &mut image);
            own <= self.rank(&image)
        })
    }
}
