//! The sweep as it takes turns with the plain search.
//!
//! Turns are measured in counted work, so an answer is the same on every run. The sweep is planned only
//! once the search has failed its first turn, and drops out if it is too wide or runs out of memory.

use std::sync::Arc;
use std::time::Duration;

use backtrail::{Reason, Run};

use super::wanted::Wanted;
use crate::frontier::Plan;

/// The most nanoseconds for an order.
const ORDER_TIME: f64 = 3e8;
/// The sweep gets this many times the search's work if it is expected to end within the first time, and
/// as many times less if it is expected to take more than the second.
const FAVOUR: f64 = 8.0;
const PROMISING: f64 = 1e10;
const UNPROMISING: f64 = 1e13;

/// The nanoseconds that the search may have spent by the end of each round.
pub fn budgets(wanted: &Wanted) -> impl Iterator<Item = f64> + use<> {
    // Tests take such short turns that small problems need many.
    let first =
        if backtrail_solver::is_small() { 100.0 } else { 1e5 + 400.0 * wanted.fixed.len() as f64 };
    std::iter::successors(Some(first), |budget| Some(1.5 * budget))
}

enum Stage<T> {
    Unplanned,
    Planned(Arc<Plan>),
    Running(T),
    Dropped,
}

pub struct Rival<'a, T> {
    wanted: &'a Wanted,
    stage: Stage<T>,
    time: f64,
    run: &'a Run,
    /// Its own run, so that its memory limit leaves the search going.
    trial: Run,
}

impl<'a, T> Rival<'a, T> {
    pub fn new(wanted: &'a Wanted, run: &'a Run) -> Self {
        let trial = run.trial(Duration::MAX);
        Self { wanted, stage: Stage::Unplanned, time: f64::INFINITY, run, trial }
    }

    /// The nanoseconds that it is expected to take in all.
    pub fn time(&mut self) -> Result<f64, Reason> {
        if matches!(self.stage, Stage::Unplanned) {
            let improve = |plan: Plan| plan.improved(self.wanted, ORDER_TIME, &self.trial).ok();
            let plan = Plan::new(self.wanted, &self.trial).ok().flatten().and_then(improve);
            self.time = plan.as_ref().map_or(f64::INFINITY, Plan::time);
            self.stage = plan.map_or(Stage::Dropped, |plan| Stage::Planned(Arc::new(plan)));
        }
        self.run.check().map(|()| self.time)
    }

    /// Its turn after the search has had `budget`. `start` makes it, and `resume` lets it go on within
    /// a budget of its own. Once that gives a result, it is over.
    pub fn turn<R>(
        &mut self,
        budget: f64,
        start: impl FnOnce(Arc<Plan>, &Run) -> Result<T, Reason>,
        resume: impl FnOnce(&mut T, f64) -> Result<Option<R>, Reason>,
    ) -> Result<Option<R>, Reason> {
        let share = match self.time()? {
            ..PROMISING => FAVOUR,
            ..UNPROMISING => 1.0,
            _ => 1.0 / FAVOUR,
        };
        if let Stage::Planned(plan) = &self.stage {
            self.stage = start(plan.clone(), &self.trial).map_or(Stage::Dropped, Stage::Running);
        }
        let Stage::Running(method) = &mut self.stage else {
            return self.run.check().map(|()| None);
        };
        match resume(method, share * budget) {
            Ok(None) => Ok(None),
            ended => {
                (self.stage, self.time) = (Stage::Dropped, f64::INFINITY);
                self.run.charge(&self.trial).map(|()| ended.ok().flatten())
            }
        }
    }
}
