//! Planning a sweep, and choosing between it and the pruned search.
//!
//! Both costs are predicted in nanoseconds of a typical core, from counts of work and seeded probes.
//! No clock is read, so the choice is the same on every run with the same memory limit. A smaller
//! limit can end a trial sweep early, and so tip a close choice to the search.

use std::time::Duration;

use backtrail::{Problem, Reason, Run};
use backtrail_graph::Graph;
use backtrail_solver::StopCheck;

use super::forecast::{CostEstimate, Size, time_of};
use super::frontier::SLOTS;
use super::order::arrange;
use super::plan::{Part, Plan};
use super::reduce::{Counted, reduce};
use super::sweeper::Sweeper;
use crate::paths::search_time::{LONGEST_SEARCH, search_time};

const SECOND: f64 = 1e9;
/// A unit of effort on the order.
pub(crate) const EFFORT_TIME: f64 = 400.0;
/// The most time for an order at a first glance, before the choice, and before a long count.
pub(super) const FIRST_ORDER: f64 = 0.02 * SECOND;
pub(super) const SECOND_ORDER: f64 = 0.3 * SECOND;
const LAST_ORDER: f64 = 60.0 * SECOND;
/// A sweep this quick is not worth comparing with a search.
const QUICK: f64 = 0.01 * SECOND;
const LONGEST_TRIAL: f64 = 0.5 * SECOND;
/// A sweep that needs more bytes than a common machine has must be this much faster to be chosen.
const COMMON_MEMORY: f64 = 16e9;
const OVERSIZE_HANDICAP: f64 = 30.0;
/// No order brings a sweep within the memory limit from this many times as much.
pub(super) const BEYOND_ANY_ORDER: f64 = 20.0;

/// A sweep that is ready to run, or has run.
pub(super) struct PlannedSweep {
    pub(super) sweeper: Sweeper,
    pub(super) cost: CostEstimate,
}

impl PlannedSweep {
    /// A plan with the order that a first glance finds.
    pub(super) fn new<'a>(
        graph: &Graph,
        query: impl Into<Counted<'a>>,
        run: &Run,
    ) -> Result<Self, Reason> {
        let mut plan = reduce(graph, query.into(), run)?;
        let stop = &mut StopCheck::new(run);
        let multigraphs = std::mem::take(&mut plan.parts).into_iter();
        let parts = multigraphs
            .map(|multigraph| arrange(multigraph, plan.slack, FIRST_ORDER / EFFORT_TIME, stop));
        let parts = parts.collect::<Result<_, _>>()?;
        Self::of(Sweeper::new(plan.with(parts)), run)
    }

    pub(super) fn of(sweeper: Sweeper, run: &Run) -> Result<Self, Reason> {
        let cost =
            CostEstimate::new(&sweeper.plan.parts, sweeper.plan.slack, &mut StopCheck::new(run))?;
        Ok(Self { sweeper, cost })
    }

    pub(super) fn time(&self) -> f64 {
        self.cost.total().nanoseconds
    }

    /// Spends up to `time` on better orders, in proportion to what each part costs. A stop leaves a
    /// whole plan.
    pub(super) fn reorder(&mut self, time: f64, run: &Run) -> Result<(), Reason> {
        let (stop, total) = (&mut StopCheck::new(run), self.time().min(LONGEST_SEARCH));
        if time.min(total / 4.0) <= FIRST_ORDER
            || self.cost.width > 2 * SLOTS
            || self.sweeper.plan.parts.is_empty()
        {
            return Ok(());
        }
        let Plan { parts, slack, .. } = &mut self.sweeper.plan;
        let cost = |part: &Part, stop: &mut StopCheck| {
            CostEstimate::new(std::slice::from_ref(part), *slack, stop)
                .map(|own| own.total().nanoseconds)
        };
        for part in &mut *parts {
            let own = cost(part, stop)?;
            let time = (own / 4.0).min(time * own.min(total) / total);
            if time > FIRST_ORDER.max(16.0 * EFFORT_TIME * f64::from(part.multigraph.vertices)) {
                let other = arrange(part.multigraph.clone(), *slack, time / EFFORT_TIME, stop)?;
                if cost(&other, stop)? <= own {
                    *part = other;
                }
            }
        }
        self.cost = CostEstimate::new(parts, *slack, stop)?;
        Ok(())
    }

    /// Gives a long count's order a last, longer search, if the count has any hope of fitting.
    pub(super) fn refine(&mut self, run: &Run) -> Result<(), Reason> {
        // Under a bound the prediction may be far too high to go by.
        let time = (self.time() / 32.0).min(if self.is_bounded() { SECOND } else { LAST_ORDER });
        let has_hope = || self.cost.total().bytes < BEYOND_ANY_ORDER * run.memory_limit() as f64;
        if time > 2.0 * SECOND_ORDER && has_hope() { self.reorder(time, run) } else { Ok(()) }
    }

    pub(super) fn is_bounded(&self) -> bool {
        let plan = &self.sweeper.plan;
        plan.slack > 0 || plan.parts.iter().any(|part| part.multigraph.shortest > 0)
    }

    /// Sweeps a copy of the plan for about `time`. If that is enough, it takes the result. If not, it
    /// returns how the work so far compares with its prediction.
    pub(super) fn attempt(&mut self, time: f64, run: &Run) -> Result<Option<f64>, Reason> {
        // Running out of memory here must leave the search its chance.
        let trial = run.trial(Duration::MAX);
        let mut sweeper = Sweeper::new(self.sweeper.plan.copy(&trial));
        let (mut steps, mut spent, is_bounded) = (0, 0.0, self.is_bounded());
        let swept = sweeper.sweep(1, &trial, |_, level| {
            let step = time_of(level, is_bounded);
            (steps, spent) = (steps + 1, spent + step);
            Ok(spent + 2.0 * step < time)
        });
        run.check()?;
        if swept.is_err() {
            return Ok(Some(f64::INFINITY));
        } else if !sweeper.plan.parts.is_empty() {
            return Ok(Some((spent / self.cost.of_first(steps).nanoseconds).min(1.0)));
        }
        self.sweeper = sweeper;
        // Only a sweep that gave the answer counts towards the statistics and the node limit.
        run.charge(&trial)?;
        Ok(None)
    }
}

/// A sweep that is to run whatever a search would take.
pub(super) fn insist(graph: &Graph, query: Counted, run: &Run) -> Result<PlannedSweep, Reason> {
    let mut sweep = PlannedSweep::new(graph, query, run)?;
    sweep.reorder(SECOND_ORDER, run).map(|()| sweep)
}

/// The sweep, unless the search is predicted to be faster.
pub(super) fn choose<P: Problem>(
    graph: &Graph,
    query: Counted,
    search: impl FnOnce() -> P,
    run: &Run,
) -> Result<Option<PlannedSweep>, Reason> {
    let mut sweep = PlannedSweep::new(graph, query, run)?;
    if sweep.time() < QUICK {
        return Ok(Some(sweep));
    }
    let search = search_time(&mut search(), sweep.time(), run)?;
    // Without an alternative, a sweep at least stops and says why.
    let can_search = search < LONGEST_SEARCH;
    // A bound, or a rule to visit all, may leave far fewer states than there is room for.
    let is_close = can_search && search < sweep.time();
    let mut correction = 1.0;
    if !sweep.cost.is_too_wide && (is_close || sweep.is_bounded()) {
        let time = (search / 4.0).min(if is_close { LONGEST_TRIAL } else { 4.0 * QUICK });
        let Some(ratio) = sweep.attempt(time, run)? else { return Ok(Some(sweep)) };
        correction = ratio;
    }
    sweep.reorder((search / 8.0).min(SECOND_ORDER), run)?;
    let Size { nanoseconds, bytes, .. } = sweep.cost.total();
    let handicap = if bytes * correction > COMMON_MEMORY { OVERSIZE_HANDICAP } else { 1.0 };
    // Probes tend to miss the largest subtrees, so a near tie goes to the sweep.
    Ok((!can_search || nanoseconds * correction * handicap <= 2.0 * search).then_some(sweep))
}
