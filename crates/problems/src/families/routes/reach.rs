//! Counting under a bound in a dense graph. Neither the search by [reach](Bounded) nor the sweep can be
//! predicted there, so they take turns.

use backtrail::{Checkpoint, Count, Outcome};
use backtrail_routes::paths::bounded::{Bounded, Finish};
use backtrail_solver::Estimate;

use super::methods::Routes;
use crate::Job;
use crate::family::Counting;
use crate::family::methods::TURNS;

pub(super) const REACH: &str = "reach";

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
        match self.bounded.beside_sweep(problem, &memo, resources)? {
            Finish::Counted { count, is_swept } => {
                job.note("counted by", if is_swept { "sweep" } else { REACH });
                return Ok(count);
            }
            // A sweep that goes on alone is worth a better order, and all the memory.
            Finish::SweepIsNear => {
                if let Some(sweep) = self.sweep(job).map_err(|stopped| stopped.with(Count::ZERO))? {
                    drop(memo);
                    job.note("counted by", "sweep");
                    return sweep.count(job, None);
                }
            }
            Finish::SweepIsFar => {}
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
