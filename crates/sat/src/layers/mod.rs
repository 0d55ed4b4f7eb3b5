//! Counting by dynamic programming along an order of the variables, where that order is narrow.
//!
//! A state is what an assignment of the variables so far leaves of the clauses, and a layer is all
//! such states with the number of assignments that lead to each. No width tells how many there will
//! be, so several orders are tried: the one that promises to finish soonest goes on.

mod order;
mod pass;
mod plan;
mod recorded;

use backtrail::{Count, Reason};
use backtrail_circuit::levels::Levels;
use backtrail_graph::Graph;
use backtrail_solver::{Budget, Tuning};

use self::pass::{Pass, Progress};
use self::plan::Plan;
use super::formula::Formula;

/// A pass has a forecast once it has had this many states in a layer, or this much work.
const TELLING_STATES: usize = 2048;
const TELLING_WORK: u64 = 1 << 21;
const SLICE: Tuning<u64> = Tuning::new(1 << 15).in_tests(1 << 8);
/// Each beam is so many times wider than the last.
const WIDENING: usize = 8;
const WIDEST_BEAM: usize = 4096;
const MOST_PASSES: usize = 4;

struct Candidate {
    pass: Box<dyn Pass>,
    work: u64,
    is_tried: bool,
}

pub(super) struct Layers {
    graph: Graph,
    candidates: Vec<Candidate>,
    finished: Option<Box<dyn Pass>>,
    /// The width of the next beam search, and the work that it will take.
    beam: Option<(usize, u64)>,
    pub(super) budget: Budget,
}

impl Layers {
    /// For a formula with no hidden variable and no empty clause.
    pub(super) fn new(graph: Graph, budget: Budget) -> Self {
        Self { graph, candidates: Vec::new(), finished: None, beam: Some((1, 0)), budget }
    }

    /// The circuit of the order that gave the count, if one has.
    pub(super) fn into_levels(self) -> Option<Levels> {
        self.finished.map(Pass::into_levels)
    }

    fn best(&self) -> Option<(usize, f64)> {
        let forecast = |it: &Candidate| if it.is_tried { it.pass.forecast() } else { 0.0 };
        self.candidates.iter().map(forecast).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The work that it expects to need still: 0 while it has yet to find out, and infinite if it
    /// cannot finish.
    pub(super) fn forecast(&self) -> f64 {
        match (self.best(), self.beam) {
            (Some((_, forecast)), _) => forecast,
            (None, Some((1, _))) => 0.0,
            (None, _) => f64::INFINITY,
        }
    }

    /// Goes on for about this much work. Returns the count once it has it.
    pub(super) fn resume(&mut self, formula: &Formula, work: u64) -> Result<Option<Count>, Reason> {
        let until = self.budget.after(work);
        while self.budget.work < until {
            // A better order is looked for while that costs little beside the count, and beside
            // all the work so far.
            let (forecast, spent) = (self.forecast(), self.budget.work);
            let pays =
                |&(_, work): &(usize, u64)| 4.0 * work as f64 <= forecast && work <= 2 * spent;
            if let Some((width, _)) = self.beam.filter(pays) {
                self.add_orders(formula, width)?;
                continue;
            }
            let Some((best, _)) = self.best() else {
                self.beam = None;
                break;
            };
            let candidate = &mut self.candidates[best];
            let progress = candidate.pass.resume(SLICE.get(), &mut self.budget)?;
            candidate.work += self.budget.work - spent;
            candidate.is_tried |=
                candidate.pass.states() >= TELLING_STATES || candidate.work >= TELLING_WORK;
            match progress {
                Progress::Counted(count) => {
                    self.finished = Some(self.candidates.remove(best).pass);
                    return self.budget.settle().map(|()| Some(count));
                }
                Progress::OutOfMemory => drop(self.candidates.remove(best)),
                Progress::Paused => {}
            }
        }
        self.budget.settle().map(|()| None)
    }

    /// Adds the order of a beam search, both ways. The first time, also the formula's own order.
    fn add_orders(&mut self, formula: &Formula, width: usize) -> Result<(), Reason> {
        self.candidates.sort_by(|a, b| a.pass.forecast().total_cmp(&b.pass.forecast()));
        self.candidates.truncate(MOST_PASSES - 2);
        let before = self.budget.work;
        let found = order::beam(&self.graph, width, &mut self.budget)?;
        let next = (width * WIDENING, (self.budget.work - before) * WIDENING as u64);
        self.beam = (next.0 <= WIDEST_BEAM && found.is_some()).then_some(next);
        let own = (width == 1).then(|| (0..formula.variables() as u32).collect());
        let reversed = found.as_ref().map(|order| order.iter().rev().copied().collect::<Vec<_>>());
        for order in [own, reversed, found].into_iter().flatten() {
            if let Some(plan) = Plan::new(formula, &order, &mut self.budget)? {
                let pass = pass::new(plan, &self.budget);
                self.candidates.push(Candidate { pass, work: 0, is_tried: false });
            }
        }
        Ok(())
    }
}
