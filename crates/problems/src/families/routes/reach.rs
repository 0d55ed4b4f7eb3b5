//! Counting under a bound in a dense graph. Neither the search by [reach](Bounded) nor the sweep can be
//! predicted there, so they take turns.

use std::time::Duration;

use backtrail::{Checkpoint, Count, Outcome};
use backtrail_routes::paths::bounded::Bounded;
use backtrail_routes::paths::sweep::SweepInTurns;
use backtrail_solver::{Budget, Estimate, Resources, nanoseconds};

use super::methods::Routes;
use crate::Job;
use crate::family::Counting;
use crate::family::methods::TURNS;

pub(super) const REACH: &str = "reach";

/// The work of the first round and of the last. After that one of the two goes on alone.
const BUDGETS: (u64, u64) = if cfg!(test) { (1 << 11, 1 << 21) } else { (1 << 23, 1 << 33) };
/// Past this budget, the search gets only a part of it beside a sweep that may be done before long.
const EVEN_ROUND: u64 = BUDGETS.1 >> 5;
const PARTS: u64 = 4;

pub(super) struct WithinReach<'a> {
    pub(super) routes: &'a Routes,
    pub(super) bounded: Bounded,
    /// Whether the sweep is left out.
    pub(super) is_alone: bool,
}

impl WithinReach<'_> {
    /// The sweep, if it is predicted to beat the plain search.
    fn sweep(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        self.routes.sweep_or_search(&job.aside())
    }

    fn count_by_turns(&self, job: &Job) -> Outcome<Count, Count> {
        let (problem, resources, run) = (&self.routes.problem, job.resources(), &job.run);
        let memo = Bounded::memo(run);
        if self.is_alone {
            return self.bounded.count(problem, &memo, resources);
        }
        let (mut sweep, mut budget) = (SweepInTurns::new(run), Budget::new(run));
        let budgets = std::iter::successors(Some(BUDGETS.0), |work| Some(2 * work));
        for work in budgets.take_while(|&work| work <= BUDGETS.1) {
            let own = if work > EVEN_ROUND && sweep.is_promising() { work / PARTS } else { work };
            let trial = run
                .trial(Duration::MAX)
                .max_nodes(nanoseconds(own) as u64 / self.bounded.node_time());
            let counted =
                self.bounded.count(problem, &memo, Resources { run: &trial, ..resources });
            match (counted, run.charge(&trial)) {
                (Ok(count), Ok(())) => {
                    job.note("counted by", REACH);
                    return Ok(count);
                }
                (Err(_), Ok(())) => {}
                (counted, Err(reason)) => {
                    let partial = counted.unwrap_or_else(|stopped| stopped.partial);
                    return Err(backtrail::Stopped::<()>::from(reason).with(partial));
                }
            }
            if let Some(count) = sweep.turn(problem, work, resources, &mut budget)? {
                job.note("counted by", "sweep");
                return Ok(count);
            }
        }
        // A sweep that goes on alone is worth a better order, and all the memory.
        if std::mem::replace(&mut sweep, SweepInTurns::new(run)).is_promising()
            && let Some(sweep) = self.sweep(job).map_err(|stopped| stopped.with(Count::ZERO))?
        {
            drop(memo);
            job.note("counted by", "sweep");
            return sweep.count(job, None);
        }
        job.note("counted by", REACH);
        self.bounded.count(problem, &memo, resources)
    }
}

/// Like a formula, it saves only its answer.
impl Counting for WithinReach<'_> {
    fn method(&self) -> (&'static str, u32) {
        (if self.is_alone { REACH } else { TURNS }, 1)
    }

    fn count(self: Box<Self>, job: &Job, _: Option<&Checkpoint>) -> Outcome<Count, Count> {
        job.run.check()?;
        self.count_by_turns(job)
    }

    /// A trial; and if that is too short, what the sweep or the plain search would take.
    fn estimate(self: Box<Self>, job: &Job, seed: u64) -> Outcome<Estimate> {
        let trial = Estimate::by_trial(&job.run, |run| {
            let mut own = job.aside();
            own.run = run.clone();
            self.count_by_turns(&own).map_err(|stopped| stopped.with(()))
        })?;
        if trial.exact.is_some() || self.is_alone {
            return Ok(trial);
        }
        match self.sweep(job)? {
            Some(sweep) => sweep.estimate(job, seed),
            None => crate::family::Solver::plain(self.routes, job)?.estimate(job, seed),
        }
    }
}
