//! Counting routes by a frontier sweep, without walking them.
//!
//! The query is reduced to cycles in a few small multigraphs (`reduce`), each is given an order
//! (`order`), and their edges are decided in that order, merging all the choices that leave the same
//! situation on the frontier (`frontier`).

mod choice;
mod estimate;
mod forecast;
mod frontier;
mod order;
mod plan;
mod recorded;
mod reduce;
mod residues;
mod saved;
mod sweeper;
#[cfg(test)]
mod tests;
mod turns;

use std::time::Duration;

use backtrail::{Checkpoint, Count, Outcome, Problem, Reason, Run, Stopped};
use backtrail_graph::Graph;
use backtrail_solver::{Estimate, Resources};
use web_time::Instant;

pub(crate) use self::choice::EFFORT_TIME;
use self::choice::PlannedSweep;
use self::frontier::Level;
pub use self::recorded::{APEX, Recorded};
pub use self::reduce::Counted;
use self::residues::Residues;
pub use self::saved::REVISION;
use self::sweeper::Sweeper;
pub use self::sweeper::out_of_memory;
pub(crate) use self::turns::SweepInTurns;

const REPORT_EVERY: Duration = Duration::from_millis(100);
/// A sweep gives up early if, judging by a level of at least so many bytes, its widest will need so
/// many times the limit.
const TELLING_BYTES: usize = 64 << 20;
const HOPELESS_EXCESS: f64 = 1000.0;
/// At so many times the limit, it turns to residues without waiting to run out.
const RESIDUES_EXCESS: f64 = 2.0;

/// A sweep of an undirected graph.
pub struct Sweep<'a> {
    graph: &'a Graph,
    query: Counted<'a>,
    /// Absent until it is needed, since a checkpoint brings its own plan.
    prepared: Option<PlannedSweep>,
}

impl<'a> Sweep<'a> {
    pub fn new(graph: &'a Graph, query: impl Into<Counted<'a>>) -> Self {
        Self { graph, query: query.into(), prepared: None }
    }

    /// The sweep, unless `search`, the pruned search for the same routes, is predicted to be faster.
    pub fn if_faster<P: Problem>(
        graph: &'a Graph,
        query: impl Into<Counted<'a>>,
        search: impl FnOnce() -> P,
        run: &Run,
    ) -> Outcome<Option<Self>> {
        let query = query.into();
        let prepared = choice::choose(graph, query, search, run)?;
        Ok(prepared.is_some().then_some(Self { graph, query, prepared }))
    }

    /// Whether it beats a method that takes `time`, by its prediction or by a short trial.
    pub fn beats(
        graph: &Graph,
        query: impl Into<Counted<'a>>,
        time: f64,
        run: &Run,
    ) -> Result<bool, Reason> {
        let mut sweep = PlannedSweep::new(graph, query, run)?;
        if sweep.time() < time || sweep.cost.is_too_wide {
            return Ok(!sweep.cost.is_too_wide);
        }
        // The trial is not the count, so its nodes are kept out of the statistics.
        let trial = run.trial(Duration::MAX);
        let attempt = sweep.attempt(time / 4.0, &trial);
        run.check().map(|()| matches!(attempt, Ok(None)))
    }

    fn prepare(self, run: &Run) -> Result<PlannedSweep, Reason> {
        self.prepared.map_or_else(|| choice::insist(self.graph, self.query, run), Ok)
    }

    /// Counts, resuming from the checkpoint and saving to it. `planned` hears the frontier's width.
    pub fn count(
        self,
        resources: Resources,
        checkpoint: Option<&Checkpoint>,
        planned: impl FnOnce(usize),
    ) -> Outcome<Count, Count> {
        let run = resources.run;
        let saved =
            checkpoint.map(|checkpoint| Sweeper::load(checkpoint, run)).transpose()?.flatten();
        let is_fresh = saved.is_none();
        let mut sweep =
            saved.map_or_else(|| self.prepare(run), |saved| PlannedSweep::of(saved, run))?;
        let refined = if is_fresh { sweep.refine(run) } else { Ok(()) };
        planned(sweep.cost.width);
        // A plan that can never run is not worth saving.
        let checkpoint = checkpoint.filter(|_| !sweep.cost.is_too_wide);
        sweep.sweeper.is_saved = checkpoint.is_some();
        let Err(reason) = refined.and_then(|()| finish(&mut sweep, resources, checkpoint)) else {
            return Ok(sweep.sweeper.found());
        };
        let saved = match (checkpoint, &reason) {
            (None, _) | (_, Reason::Failed(_)) => Ok(()),
            // The file keeps the last level that was saved.
            _ if !sweep.sweeper.is_whole() => Ok(()),
            (Some(checkpoint), _) => sweep.sweeper.save(checkpoint),
        };
        Err(Stopped::<()>::from(saved.err().unwrap_or(reason)).with(sweep.sweeper.found()))
    }

    pub fn estimate(self, resources: Resources) -> Outcome<Estimate> {
        Ok(self.prepare(resources.run)?.estimate(resources)?)
    }
}

/// Sweeps to the end, reporting progress and saving when that is due.
fn finish(
    sweep: &mut PlannedSweep,
    resources: Resources,
    checkpoint: Option<&Checkpoint>,
) -> Result<(), Reason> {
    let (run, is_bounded) = (resources.run, sweep.is_bounded());
    let PlannedSweep { sweeper, cost } = sweep;
    if cost.is_too_wide {
        return Err(out_of_memory(run));
    }
    // The predicted time up to the end of each step, and the first step of the current part.
    let (total, mut reported) = (cost.total(), Instant::now());
    let times = cost.steps.iter().scan(0.0, |time, step| {
        *time += step.nanoseconds;
        Some(*time)
    });
    let times: Vec<_> = times.collect();
    let (mut parts, mut first, mut at, mut was_kept) = (sweeper.plan.parts.len(), 0, 0, true);
    let mut go_on = |sweeper: &Sweeper, level: &Level| {
        if std::mem::replace(&mut parts, sweeper.plan.parts.len()) != sweeper.plan.parts.len() {
            first = at + 1;
        }
        at = first
            + sweeper.position.as_ref().map_or(0, |position| position.steps_done.saturating_sub(1));
        let step = cost.steps.get(at).unwrap_or(&total);
        if reported.elapsed() >= REPORT_EVERY {
            let share = times.get(at).map_or(1.0, |time| time / total.nanoseconds);
            let of_passes = |it: &Residues| (it.passes_done as f64 + share) / it.passes() as f64;
            run.report_progress(
                sweeper.residues.as_ref().map_or(share, of_passes),
                sweeper.found(),
            );
            reported = Instant::now();
        }
        let bytes = level.bytes();
        let widest = total.bytes * (bytes as f64 / step.bytes).min(1.0);
        let is_telling = !is_bounded && bytes > TELLING_BYTES;
        let excess = if is_telling { widest / run.memory_limit() as f64 } else { 0.0 };
        let may_narrow = parts == 1
            && sweeper.residues.is_none()
            && total.bytes >= RESIDUES_EXCESS * total.narrow_bytes;
        if excess > HOPELESS_EXCESS {
            return Err(out_of_memory(run));
        } else if excess > RESIDUES_EXCESS
            && may_narrow
            && sweeper.position.as_ref().is_some_and(|it| it.steps_done <= cost.steps.len() / 2)
        {
            return Ok(false);
        }
        // From here on a stop would find no level to save.
        let is_kept = sweeper.keeps(bytes, run);
        let is_last_chance = std::mem::replace(&mut was_kept, is_kept) && !is_kept;
        checkpoint
            .filter(|checkpoint| checkpoint.is_due() || is_last_chance)
            .map_or(Ok(()), |to| sweeper.save(to))?;
        Ok(true)
    };
    sweeper.sweep(resources.threads, run, &mut go_on)?;
    if let Some(part) = sweeper.plan.parts.last() {
        (sweeper.position, sweeper.residues) = (None, Some(Residues::new(part)));
        sweeper.sweep(resources.threads, run, &mut go_on)?;
    }
    Ok(())
}
