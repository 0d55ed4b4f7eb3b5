//! Planning a sweep, and choosing between it and the pruned search.
//!
//! Both costs are predicted in nanoseconds of a typical core, from counts of work and seeded probes.
//! No clock is read, so the choice is the same on every machine.

use std::time::Duration;

use backtrail::{Problem, Reason, Run};
use fastrand::Rng;

use super::forecast::{Outlook, time_of};
use super::order::arrange;
use super::plan::Plan;
use super::pulse::Pulse;
use super::reduce::reduce;
use super::sweeper::Sweeper;
use crate::paths::graph::Graph;
use crate::paths::query::Query;

const SECOND: f64 = 1e9;
/// A move of the search, and a unit of effort on the order.
const MOVE_TIME: f64 = 30.0;
const EFFORT_TIME: f64 = 400.0;
/// The time for the first order, and the most for the second.
const FIRST_ORDER: f64 = 0.02 * SECOND;
const SECOND_ORDER: f64 = 3.0 * SECOND;
/// A sweep this quick is not worth comparing with a search.
const QUICK: f64 = 0.01 * SECOND;
const LONGEST_TRIAL: f64 = 0.5 * SECOND;
/// Past this the search is no alternative, and a sweep at least stops and says why.
const LONGEST_SEARCH: f64 = 1e7 * SECOND;
/// Past this, a better order will not bring a sweep within reach.
const HOPELESS: f64 = 1e8 * SECOND;

/// A sweep that is ready to run, or has run.
pub(super) struct Prepared {
    pub(super) sweeper: Sweeper,
    pub(super) outlook: Outlook,
}

impl Prepared {
    /// A plan with the order that a first glance finds.
    pub(super) fn new(graph: &Graph, query: &Query, run: &Run) -> Result<Self, Reason> {
        let mut plan = reduce(graph, query, run)?;
        let pulse = &mut Pulse::new(run);
        let networks = std::mem::take(&mut plan.parts).into_iter();
        let parts = networks.map(|network| arrange(network, FIRST_ORDER / EFFORT_TIME, pulse));
        Self::of(Sweeper::new(plan.with(parts.collect::<Result<_, _>>()?)), run)
    }

    pub(super) fn of(sweeper: Sweeper, run: &Run) -> Result<Self, Reason> {
        let outlook = Outlook::new(&sweeper.plan.parts, sweeper.plan.slack, &mut Pulse::new(run))?;
        Ok(Self { sweeper, outlook })
    }

    fn time(&self) -> f64 {
        self.outlook.total().nanoseconds
    }

    /// Spends up to `time` on better orders for the parts that are worth it.
    pub(super) fn reorder(mut self, time: f64, run: &Run) -> Result<Self, Reason> {
        let pulse = &mut Pulse::new(run);
        let most = if self.time() > HOPELESS { SECOND_ORDER / 10.0 } else { SECOND_ORDER };
        let Plan { parts, slack, .. } = &mut self.sweeper.plan;
        let mut times = Vec::new();
        for part in &*parts {
            let outlook = Outlook::new(std::slice::from_ref(part), *slack, pulse)?;
            times.push(outlook.total().nanoseconds.min(HOPELESS));
        }
        let total: f64 = times.iter().sum();
        for (part, own) in parts.iter_mut().zip(times) {
            let time = (own / 4.0).min(time.min(most) * own / total);
            if time > FIRST_ORDER.max(16.0 * EFFORT_TIME * f64::from(part.network.vertices)) {
                *part = arrange(std::mem::take(&mut part.network), time / EFFORT_TIME, pulse)?;
            }
        }
        Self::of(self.sweeper, run)
    }

    /// Sweeps a copy of the plan for about `time`, and takes the result if that is enough.
    fn attempt(&mut self, time: f64, run: &Run) -> Result<bool, Reason> {
        // Running out of memory here must leave the search its chance.
        let trial = run.trial(Duration::MAX);
        let mut sweeper = Sweeper::new(self.sweeper.plan.copy(&trial));
        let mut spent = 0.0;
        let swept = sweeper.sweep(1, &trial, |_, level| {
            spent += time_of(level);
            Ok(spent + 4.0 * time_of(level) < time)
        });
        run.check()?;
        let is_done = swept.is_ok() && sweeper.plan.parts.is_empty();
        if is_done {
            self.sweeper = sweeper;
            // Only a sweep that gave the answer counts towards the statistics and the node limit.
            let mut meter = backtrail::Meter::new(run);
            if !meter.tick(trial.stats().nodes.try_into().unwrap_or(u32::MAX)) {
                run.check()?;
            }
        }
        Ok(is_done)
    }
}

/// The sweep, unless the search is predicted to be faster.
pub(super) fn choose<P: Problem>(
    graph: &Graph,
    query: &Query,
    search: impl FnOnce() -> P,
    run: &Run,
) -> Result<Option<Prepared>, Reason> {
    let mut sweep = Prepared::new(graph, query, run)?;
    if sweep.time() < QUICK {
        return Ok(Some(sweep));
    }
    let search = search_time(&mut search(), sweep.time(), run)?;
    // A bound or a rule to visit all may leave far fewer states than there is room for.
    let is_unsure = query.max_length.is_some() || search < sweep.time();
    if is_unsure
        && !sweep.outlook.is_too_wide
        && sweep.attempt(LONGEST_TRIAL.min(search / 4.0), run)?
    {
        return Ok(Some(sweep));
    }
    let sweep = sweep.reorder(search / 8.0, run)?;
    // Probes tend to miss the largest subtrees, so a tie goes to the sweep.
    Ok((sweep.time() <= 2.0 * search || search > LONGEST_SEARCH).then_some(sweep))
}

/// Knuth's estimate of the search's time. Probing ends early once it is far above `rival`.
fn search_time<P: Problem>(problem: &mut P, rival: f64, run: &Run) -> Result<f64, Reason> {
    const MOST_PROBES: f64 = 2000.0;
    problem.attach(run.stop_handle());
    let budget = (rival / (32.0 * MOVE_TIME)).min(200_000.0);
    let enough = 16.0 * rival.min(LONGEST_SEARCH) / MOVE_TIME * MOST_PROBES;
    let (mut rng, mut path, mut open) = (Rng::with_seed(0), Vec::new(), Vec::new());
    let (mut probes, mut tried, mut moves) = (0.0, 0.0, 0.0);
    while probes < MOST_PROBES && (probes == 0.0 || tried < budget) && moves < enough {
        probes += 1.0;
        let mut weight = 1.0;
        while moves < enough {
            run.check()?;
            open.clear();
            for choice in problem.moves() {
                (tried, moves) = (tried + 1.0, moves + weight);
                if problem.make(choice) {
                    problem.undo(choice);
                    open.push(choice);
                }
            }
            weight *= open.len() as f64;
            let choice = (!open.is_empty()).then(|| open[rng.u64(..open.len() as u64) as usize]);
            let Some(choice) = choice.filter(|&choice| problem.make(choice)) else { break };
            path.push(choice);
        }
        path.drain(..).rev().for_each(|choice| problem.undo(choice));
    }
    Ok(moves / probes * MOVE_TIME)
}
