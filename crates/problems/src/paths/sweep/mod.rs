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
use self::frontier::SLOTS;
use self::sweeper::{Sweeper, out_of_memory};
use super::graph::Graph;
use super::query::Query;
use crate::family::Counting;
use crate::{Forecast, Job};

const NAME: &str = "sweep";
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// A sweep gives up once a level has this many bytes, and as many again as were predicted for it
/// would still mean this many times the limit at the widest.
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
    fn prepare(self, checkpoint: Option<&Checkpoint>, run: &Run) -> Result<Prepared, Reason> {
        let saved = checkpoint.map(|checkpoint| Sweeper::load(checkpoint, run)).transpose()?;
        match (saved.flatten(), self.prepared) {
            (Some(sweeper), _) => Prepared::of(sweeper, run),
            (None, Some(prepared)) => Ok(prepared),
            (None, None) => Prepared::new(self.graph, self.query, run)?.reorder(f64::INFINITY, run),
        }
    }
}

impl Counting for Sweep<'_> {
    fn method(&self) -> (&'static str, u32) {
        (NAME, saved::REVISION)
    }

    fn count(self: Box<Self>, job: &Job, checkpoint: Option<&Checkpoint>) -> Outcome<Count, Count> {
        let run = &job.run;
        let Prepared { mut sweeper, outlook } = self.prepare(checkpoint, run)?;
        if outlook.is_too_wide && !sweeper.plan.parts.is_empty() {
            job.note("frontier", format!("over {SLOTS}"));
            return Err(Stopped::<()>::from(out_of_memory(run)).with(sweeper.found()));
        }
        job.note("frontier", outlook.width);

        let (total, is_bounded) = (outlook.total(), sweeper.plan.slack > 0);
        let mut predicted = outlook.steps.iter();
        // A resumed sweep is asked about its last step again.
        let skipped = sweeper.front.as_ref().map_or(0, |front| front.steps_done.saturating_sub(1));
        let mut done: f64 = predicted.by_ref().take(skipped).map(|step| step.nanoseconds).sum();
        let (mut reported, mut has_failed_to_save) = (Instant::now(), false);
        let swept = sweeper.sweep(job.threads, run, |sweeper, level| {
            let step = predicted.next().copied().unwrap_or(total);
            done += step.nanoseconds;
            if reported.elapsed() >= REPORT_EVERY {
                run.report_progress(done / total.nanoseconds, sweeper.found());
                reported = Instant::now();
            }
            let widest = total.bytes * (level.bytes() as f64 / step.bytes).min(1.0);
            if !is_bounded
                && level.bytes() > TELLING_BYTES
                && widest > HOPELESS_EXCESS * run.memory_limit() as f64
            {
                return Err(out_of_memory(run));
            }
            if let Some(checkpoint) = checkpoint.filter(|checkpoint| checkpoint.is_due()) {
                sweeper.save(checkpoint).inspect_err(|_| has_failed_to_save = true)?;
            }
            Ok(true)
        });
        let Err(reason) = swept else { return Ok(sweeper.found()) };
        let saved = checkpoint.filter(|_| !has_failed_to_save).map(|to| sweeper.save(to));
        let reason = saved.and_then(Result::err).unwrap_or(reason);
        Err(Stopped::<()>::from(reason).with(sweeper.found()))
    }

    fn estimate(self: Box<Self>, job: &Job, _: u64) -> Outcome<Forecast> {
        Ok(self.prepare(None, &job.run)?.estimate(job)?)
    }
}
