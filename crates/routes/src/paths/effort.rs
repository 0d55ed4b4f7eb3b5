//! Counted work, which methods that take turns are given in growing budgets.
//!
//! The unit is about a nanosecond of a typical core. No clock is read for it, so the same method
//! finishes first on every run.

use backtrail::{Meter, Reason, Run};
use backtrail_solver::StopCheck;

use super::problem::PathProblem;

/// The work done so far, within the limits of a run.
pub struct Effort {
    pub spent: u64,
    pub stop: StopCheck,
    meter: Meter,
}

impl Effort {
    pub fn new(run: &Run) -> Self {
        Self { spent: 0, stop: StopCheck::new(run), meter: Meter::new(run) }
    }

    pub fn run(&self) -> &Run {
        &self.stop.run
    }

    /// What will have been spent when `budget` is used up.
    pub fn after(&self, budget: u64) -> u64 {
        self.spent.saturating_add(budget)
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Reason> {
        self.spent += work;
        self.stop.tick(work as usize / 8)
    }

    /// Books work that is also a node, for the statistics and the node limit.
    #[inline]
    pub fn node(&mut self, work: u64) -> Result<(), Reason> {
        if !self.meter.tick(1) {
            self.run().check()?;
        }
        self.spend(work)
    }
}

/// How budgets are dealt. Tests make them tiny, and hold the plain search back.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The first budget, and what it gains for each vertex and arc.
    pub first: (u64, u64),
    /// The plain search gets its budget divided by this.
    pub handicap: u64,
}

impl Pace {
    pub const USUAL: Self = Self { first: (50_000, 50), handicap: 1 };

    pub fn first_budget(self, problem: &PathProblem) -> u64 {
        self.first.0 + self.first.1 * problem.graph.size() as u64
    }

    /// The budget of each round, without end.
    pub fn budgets(self, problem: &PathProblem) -> impl Iterator<Item = u64> + use<> {
        let doubled = |budget: &u64| Some((2 * budget).min(1 << 56));
        std::iter::successors(Some(self.first_budget(problem)), doubled)
    }
}
