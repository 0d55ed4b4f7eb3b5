//! Counting routes by a frontier sweep, without walking them.
//!
//! The query is reduced to cycles in a few small networks (`reduce`), each is given an order
//! (`order`), and their edges are decided in that order, merging all the choices that leave the same
//! situation on the frontier (`frontier`).

mod choice;
mod estimate;
mod forecast;
mod frontier;
mod order;
mod plan;
mod pulse;
mod reduce;
mod ripple;
mod saved;
mod sweeper;
#[cfg(test)]
mod tests;
mod wire;

use std::time::{Duration, Instant};

use backtrail::{Checkpoint, Count, Outcome, Problem, Reason, Run, Stopped};

use self::choice::Prepared;
use self::sweeper::{Sweeper, out_of_memory};
use super::graph::Graph;
use super::query::Query;
use crate::family::Counting;
use crate::{Estimate, Job};

const NAME: &str = "sweep";
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// A sweep gives up early if, judging by a level of at least so many bytes, its widest will need so
/// many times the limit.
const TELLING_BYTES: usize = 64 << 20;
const HOPELESS_EXCESS: f64 = 1000.0;

/// The sweep for an undirected graph, unless `search`, the pruned search for the same routes, is
/// predicted to be faster. `wanted` is the method of a checkpoint that is being resumed.
pub(super) fn counting<'a, P: Problem + Clone + Send>(
    graph: &'a Graph,
    query: &'a Query,
    search: impl FnOnce() -> P,
    job: &Job,
    wanted: Option<&str>,
) -> Outcome<Option<Box<dyn Counting + 'a>>> {
    let prepared = match wanted {
        Some(NAME) => None,
        Some(_) => return Ok(None),
        None => match choice::choose(graph, query, search, &job.run)? {
            None => return Ok(None),
            prepared => prepared,
        },
    };
    Ok(Some(Box::new(Sweep { graph, query, prepared })))
}

struct Sweep<'a> {
    graph: &'a Graph,
    query: &'a Query,
    /// Absent when a checkpoint is expected to bring its own plan.
    prepared: Option<Prepared>,
}

impl Sweep<'_> {
    fn prepare(self, run: &Run) -> Result<Prepared, Reason> {
        self.prepared.map_or_else(|| choice::insist(self.graph, self.query, run), Ok)
    }
}

impl Counting for Sweep<'_> {
    fn method(&self) -> (&'static str, u32) {
        (NAME, saved::REVISION)
    }

    fn count(self: Box<Self>, job: &Job, checkpoint: Option<&Checkpoint>) -> Outcome<Count, Count> {
        let run = &job.run;
        let saved =
            checkpoint.map(|checkpoint| Sweeper::load(checkpoint, run)).transpose()?.flatten();
        let is_fresh = saved.is_none();
        let mut sweep =
            saved.map_or_else(|| self.prepare(run), |saved| Prepared::of(saved, run))?;
        let refined = if is_fresh { sweep.refine(run) } else { Ok(()) };
        job.note("frontier", sweep.outlook.width);
        // A plan that can never run is not worth saving.
        let checkpoint = checkpoint.filter(|_| !sweep.outlook.is_too_wide);
        let Err(reason) = refined.and_then(|()| finish(&mut sweep, job, checkpoint)) else {
            return Ok(sweep.sweeper.found());
        };
        let saved = match (checkpoint, &reason) {
            (None, _) | (_, Reason::Failed(_)) => Ok(()),
            (Some(checkpoint), _) => sweep.sweeper.save(checkpoint),
        };
        Err(Stopped::<()>::from(saved.err().unwrap_or(reason)).with(sweep.sweeper.found()))
    }

    fn estimate(self: Box<Self>, job: &Job, _: u64) -> Outcome<Estimate> {
        Ok(self.prepare(&job.run)?.estimate(job)?)
    }
}

/// Sweeps to the end, reporting progress and saving when that is due.
fn finish(sweep: &mut Prepared, job: &Job, checkpoint: Option<&Checkpoint>) -> Result<(), Reason> {
    let (run, is_bounded) = (&job.run, sweep.is_bounded());
    let Prepared { sweeper, outlook } = sweep;
    if outlook.is_too_wide {
        return Err(out_of_memory(run));
    }
    // A resumed sweep reports its last step again.
    let skipped = sweeper.front.as_ref().map_or(0, |front| front.steps_done.saturating_sub(1));
    let (total, mut done) = (outlook.total(), outlook.of_first(skipped).nanoseconds);
    let (mut predicted, mut reported) = (outlook.steps.iter().skip(skipped), Instant::now());
    sweeper.sweep(job.threads, run, |sweeper, level| {
        let step = predicted.next().unwrap_or(&total);
        done += step.nanoseconds;
        if reported.elapsed() >= REPORT_EVERY {
            run.report_progress(done / total.nanoseconds, sweeper.found());
            reported = Instant::now();
        }
        let bytes = level.bytes();
        let widest = total.bytes * (bytes as f64 / step.bytes).min(1.0);
        if !is_bounded
            && bytes > TELLING_BYTES
            && widest > HOPELESS_EXCESS * run.memory_limit() as f64
        {
            return Err(out_of_memory(run));
        }
        checkpoint
            .filter(|checkpoint| checkpoint.is_due())
            .map_or(Ok(()), |to| sweeper.save(to))?;
        Ok(true)
    })
}
