//! A sweep that takes turns with other methods, and goes on each time from its last level.

use std::time::Duration;

use backtrail::{Count, Reason, Run};
use backtrail_solver::{Budget, Resources, nanoseconds, work_in};

use super::choice::{BEYOND_ANY_ORDER, FIRST_ORDER, PlannedSweep, SECOND_ORDER};
use super::forecast::time_of;
use crate::paths::problem::PathProblem;

/// The least nanoseconds that planning takes, and those for each vertex and arc.
const PLANNING: (f64, f64) = (1e6, 200.0);
/// It takes a small share until it has been offered its predicted time divided by this. Tours are often
/// far quicker than predicted.
const MOST_OVERESTIMATE: f64 = 256.0;
const SMALL_SHARE: f64 = 0.2;

pub(crate) struct SweepInTurns {
    planned: Option<PlannedSweep>,
    /// Running out of memory here must leave the other methods their chance.
    trial: Run,
    offered: f64,
    spent: f64,
    is_reordered: bool,
}

impl SweepInTurns {
    pub(crate) fn new(run: &Run) -> Self {
        let trial = run.trial(Duration::MAX).memory(run.memory_limit() / 2);
        Self { planned: None, trial, offered: 0.0, spent: 0.0, is_reordered: false }
    }

    /// Whether it is under way, and may be done before long.
    pub(crate) fn is_promising(&self) -> bool {
        self.planned.as_ref().is_some_and(|sweep| sweep.time() <= MOST_OVERESTIMATE * self.offered)
    }

    /// The count, if this turn completes it.
    pub(crate) fn turn(
        &mut self,
        problem: &PathProblem,
        work: u64,
        resources: Resources,
        budget: &mut Budget,
    ) -> Result<Option<Count>, Reason> {
        let share = if self.planned.is_none() || self.is_promising() { 1.0 } else { SMALL_SHARE };
        self.offered += share * nanoseconds(work);
        let before = self.spent;
        let swept = self.trial.check().and_then(|()| self.sweep(problem, resources.threads));
        budget.work += work_in(self.spent - before);
        match swept {
            Ok(Some(count)) => return resources.run.charge(&self.trial).map(|()| Some(count)),
            Ok(None) => {}
            Err(_) => self.planned = None,
        }
        resources.run.check().map(|()| None)
    }

    fn sweep(&mut self, problem: &PathProblem, threads: usize) -> Result<Option<Count>, Reason> {
        let planning = PLANNING.0 + PLANNING.1 * problem.graph.size() as f64;
        let sweep = match &mut self.planned {
            Some(sweep) => sweep,
            None if self.offered < planning => return Ok(None),
            None => {
                let sweep = PlannedSweep::new(&problem.graph, &problem.query, &self.trial)?;
                self.spent += planning + FIRST_ORDER.min(sweep.time() / 4.0);
                self.planned.insert(sweep)
            }
        };
        // A sweep that turns out to be long starts again, in the order that a count would have.
        if !self.is_reordered && self.offered > SECOND_ORDER {
            self.is_reordered = true;
            if sweep.time() > 8.0 * SECOND_ORDER && !sweep.cost.is_too_wide {
                (sweep.sweeper.position, sweep.sweeper.residues) = (None, None);
                sweep.reorder(SECOND_ORDER, &self.trial)?;
                self.spent += SECOND_ORDER;
            }
        }
        let may_fit =
            sweep.cost.total().bytes <= BEYOND_ANY_ORDER * self.trial.memory_limit() as f64;
        if !may_fit || self.spent >= self.offered && !sweep.sweeper.plan.parts.is_empty() {
            return Ok(None);
        }
        // A resumed sweep reports its last step again.
        let (mut is_repeat, is_bounded) = (sweep.sweeper.position.is_some(), sweep.is_bounded());
        sweep.sweeper.sweep(threads, &self.trial, |_, level| {
            if !std::mem::take(&mut is_repeat) {
                self.spent += time_of(level, is_bounded);
            }
            Ok(self.spent < self.offered)
        })?;
        Ok(sweep.sweeper.plan.parts.is_empty().then(|| sweep.sweeper.found()))
    }
}
