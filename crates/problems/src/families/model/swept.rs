//! A count by the sweep or the CNF counter: whole, saved, or as an estimate.

use std::borrow::Cow;
use std::time::Duration;

use backtrail::{Checkpoint, Count, Figure, Outcome};
use backtrail_cp::clauses::{CLAUSES, Clauses};
use backtrail_cp::count::portfolio::{Portfolio, Way};
use backtrail_cp::sweep::{Plan, REVISION, SWEEP, Sweep};
use backtrail_cp::terms::System;
use backtrail_solver::portfolio::rounds;
use backtrail_solver::{Estimate, Resources, Tuning};
use web_time::Instant;

use super::Modelled;
use super::counting::PARTS;
use super::terms::{OPENING, Shown, total};
use crate::Job;
use crate::families::cnf::counting::ByTurns;
use crate::family::Counting;
use crate::family::methods::Formula;

/// The work after which the method of a count that is saved is chosen for good.
const SAVED_OPENING: Tuning<u64> = Tuning::new(1 << 27).in_tests(1 << 12);
/// That is so many times longer if the sweep may not fit in memory.
const DOUBT: u64 = 16;
/// How long an estimate tries the count.
const TRIAL: Duration = Duration::from_millis(700);
/// The error that an estimate states, as a share of the figure. It reflects the forecast, not a sample.
const ERROR: f64 = 0.9;

fn name(way: Way) -> &'static str {
    match way {
        Way::Sweep => SWEEP,
        Way::Clauses => CLAUSES,
        Way::Parts => PARTS,
    }
}

/// The CNF counter alone, which can be saved.
fn as_formula(system: &System) -> Option<Box<dyn Counting>> {
    let formula = Cow::Owned(Clauses::new(system, usize::MAX)?.formula);
    Some(Box::new(ByTurns { method: (CLAUSES, REVISION), formula }))
}

impl Modelled {
    /// A whole count by its terms, unless the search by components is to have it.
    pub(super) fn count_by_terms(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        let known =
            |way, count| Ok(Some(Formula::revised((name(way), REVISION), move |_| Ok(count)) as _));
        if job.names(SWEEP) {
            let Some(system) = self.system(Shown::Nothing, &job.run)? else { return Ok(None) };
            return match system.is_refuted() {
                true => known(Way::Sweep, Count::ZERO),
                false => Ok(Plan::new(&system, true, &job.run)?
                    .map(|plan| Box::new(Swept(system, plan)) as _)),
            };
        } else if job.names(CLAUSES) {
            let Some(system) = self.system(Shown::Nothing, &job.run)? else { return Ok(None) };
            return if system.is_refuted() {
                known(Way::Clauses, Count::ZERO)
            } else {
                Ok(as_formula(&system))
            };
        } else if job.method_id.is_some() {
            return Ok(None);
        }
        // A count that is saved must get on at each sitting, so the choice takes none of its nodes.
        let is_saved = job.checkpoint.is_some();
        let run = if is_saved { job.run.trial(Duration::MAX) } else { job.run.clone() };
        let resources = Resources { run: &run, threads: job.threads };
        let Some(mut portfolio) = self.portfolio(Shown::Nothing, true, resources)? else {
            return Ok(None);
        };
        let mut lead = portfolio.resume(if is_saved { SAVED_OPENING } else { OPENING }.get())?;
        let is_doubtful =
            |it: &Sweep| it.forecast().bytes > run.memory_limit() as f64 && !it.plan.is_narrow();
        if is_saved && lead.1.is_none() && portfolio.sweep().is_some_and(is_doubtful) {
            lead = portfolio.resume_sweep(DOUBT * SAVED_OPENING.get())?;
            lead.0 = if lead.1.is_none() && portfolio.sweep().is_some_and(is_doubtful) {
                Way::Parts
            } else {
                lead.0
            };
        }
        let (way, answer) = lead;
        match (way, answer) {
            (Way::Sweep, _) if is_saved && !portfolio.system.is_refuted() => {
                let plan = Plan::new(&portfolio.system, true, &job.run)?;
                Ok(plan.map(|plan| Box::new(Swept(portfolio.system, plan)) as _))
            }
            (Way::Clauses, None) if is_saved => Ok(as_formula(&portfolio.system)),
            (Way::Parts, answer) if is_saved || answer.is_none() => Ok(None),
            (_, Some(answer)) => known(way, total(answer)),
            (_, None) => Ok(Some(Box::new(Led { family: self, portfolio, way }))),
        }
    }
}

/// The sweep alone, which can be saved.
struct Swept(System, Plan);

impl Counting for Swept {
    fn method(&self) -> (&'static str, u32) {
        (SWEEP, REVISION)
    }

    fn count(self: Box<Self>, job: &Job, checkpoint: Option<&Checkpoint>) -> Outcome<Count, Count> {
        let count = || {
            let saved =
                checkpoint.map(|it| Sweep::load(it, &self.0, &job.run)).transpose()?.flatten();
            let mut sweep = saved.map_or_else(|| Sweep::new(self.1, &job.run), Ok)?;
            sweep.finish(job.threads, checkpoint)?;
            sweep.histogram().map(total)
        };
        Ok(count()?)
    }

    fn estimate(self: Box<Self>, job: &Job, _: u64) -> Outcome<Estimate> {
        let (mut sweep, started) = (Sweep::new(self.1, &job.run)?, Instant::now());
        while !sweep.is_finished() && started.elapsed() < TRIAL {
            sweep.advance(job.threads)?;
        }
        estimate(&sweep, started.elapsed().as_secs_f64() / sweep.work().max(1) as f64)
    }
}

/// What a sweep would take in all, at so many seconds for each unit of work.
fn estimate(sweep: &Sweep, pace: f64) -> Outcome<Estimate> {
    if sweep.is_finished() {
        return Ok(Estimate::finished(total(sweep.histogram()?), pace * sweep.work() as f64));
    }
    let (rest, mut estimate) = (sweep.forecast(), Estimate::default());
    let figure = |value: f64| Some(Figure::new(value, value * ERROR));
    estimate.seconds = figure(pace * (sweep.work() as f64 + rest.work));
    (estimate.nodes, estimate.memory) = (figure(rest.states), figure(rest.bytes));
    Ok(estimate)
}

/// The rest of the portfolio, whose leader may yet change.
struct Led<'a> {
    family: &'a Modelled,
    portfolio: Portfolio<'a>,
    way: Way,
}

impl Counting for Led<'_> {
    fn method(&self) -> (&'static str, u32) {
        (name(self.way), REVISION)
    }

    fn count(self: Box<Self>, job: &Job, _: Option<&Checkpoint>) -> Outcome<Count, Count> {
        let (Self { family, mut portfolio, .. }, stopped) =
            (*self, |it: backtrail::Stopped| it.with(Count::ZERO));
        let (way, answer) = portfolio.resume(u64::MAX).map_err(stopped)?;
        drop(portfolio);
        job.note("method", name(way));
        answer.map_or_else(
            || family.count_by_parts(job).map_err(stopped)?.count(job, None),
            |it| Ok(total(it)),
        )
    }

    fn estimate(mut self: Box<Self>, job: &Job, seed: u64) -> Outcome<Estimate> {
        let (started, before) = (Instant::now(), self.portfolio.sweep().map_or(0, Sweep::work));
        let mut lead = (self.way, None);
        for until in rounds(2 * OPENING.get(), 1.25) {
            if lead.0 == Way::Parts || lead.1.is_some() || started.elapsed() > TRIAL {
                break;
            }
            lead = self.portfolio.resume(until)?;
        }
        let seconds = started.elapsed().as_secs_f64();
        match (lead, self.portfolio.sweep()) {
            ((_, Some(answer)), _) => Ok(Estimate::finished(total(answer), seconds)),
            (_, Some(sweep)) => estimate(sweep, seconds / (sweep.work() - before).max(1) as f64),
            ((Way::Parts, _), _) => self.family.count_by_parts(job)?.estimate(job, seed),
            _ => Ok(Estimate::default()),
        }
    }
}
