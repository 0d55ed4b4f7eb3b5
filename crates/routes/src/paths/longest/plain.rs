//! The length of the longest route, by branch and bound over the whole problem.

use std::cmp::Reverse;
use std::ops::Range;

use backtrail::{Objective, Outcome, Problem, Stop};
use backtrail_solver::{Resources, Solution};

use super::Progress;
use crate::paths::problem::PathProblem;
use crate::paths::search::Walking;

pub fn by_search(
    problem: &PathProblem,
    resources: Resources,
    progress: Progress,
) -> Outcome<Option<u32>> {
    let search =
        Walking::new(problem, true).with_upper_bound().within(resources.run, resources.threads)?;
    let best = resources
        .search(Reporting { search, progress })
        .best()
        .map_err(|stopped| stopped.with(()))?;
    Ok(best.map(|best| best.cost).map(|Reverse(length)| length))
}

/// The engine asks for a solution only when it is the best so far.
#[derive(Clone)]
struct Reporting<'a> {
    search: Walking<'a>,
    progress: Progress<'a>,
}

impl Problem for Reporting<'_> {
    type Move = u32;
    type Moves = Range<u32>;
    type Solution = Solution;

    fn moves(&mut self) -> Range<u32> {
        self.search.moves()
    }

    fn make(&mut self, m: u32) -> bool {
        self.search.make(m)
    }

    fn undo(&mut self, m: u32) {
        self.search.undo(m);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        let route = self.search.solution();
        (self.progress.route)(&route);
        route
    }

    fn attach(&mut self, stop: Stop) {
        self.search.attach(stop);
    }
}

impl Objective for Reporting<'_> {
    type Cost = Reverse<u32>;

    fn cost(&self) -> Reverse<u32> {
        self.search.cost()
    }

    fn bound(&self) -> Option<Reverse<u32>> {
        self.search.bound()
    }
}
