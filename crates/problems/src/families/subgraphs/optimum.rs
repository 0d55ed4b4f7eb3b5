//! The cheapest and the dearest solutions: by a direct method, or else by branch and bound and the sweep
//! in turn.

use std::cell::RefCell;
use std::sync::Arc;

use backtrail::{Outcome, Reason};
use backtrail_formats::graph::ExactWeights;
use backtrail_routes::frontier::{Cheapest, Sweep, Witnesses, cheapest};
use backtrail_routes::subgraphs::direct;
use backtrail_routes::subgraphs::direct::{Relaxed, relax, spanning, tours};
use backtrail_routes::subgraphs::finding::{Known, find};
use backtrail_routes::subgraphs::rival::{Rival, budgets};
use backtrail_routes::subgraphs::search::{Event, Walk};
use backtrail_routes::subgraphs::wanted::{Costs, Edges, Wanted};
use backtrail_solver::StopCheck;

use super::methods::Subgraphs;
use super::solution;
use crate::family::{Optimising, Solver};
use crate::{Goal, Job};

/// The total weight or, without weights, the number of edges.
pub(super) struct Objective<'a> {
    family: &'a Subgraphs,
    /// The problem with its costs, which are the objective times `sign`.
    wanted: Wanted,
    sign: i128,
    places: u32,
    /// The best so far.
    known: RefCell<Known>,
}

impl<'a> Objective<'a> {
    pub(super) fn new(family: &'a Subgraphs, goal: Goal, weights: Option<&ExactWeights>) -> Self {
        let (mut wanted, sign) =
            (family.wanted.clone(), if goal == Goal::Longest { -1 } else { 1 });
        let costs =
            (0..wanted.fixed.len()).map(|edge| sign * weights.map_or(1, |it| it.units[edge]));
        wanted.costs = Some(Arc::new(Costs::new(costs.collect())));
        let places = weights.map_or(0, |weights| weights.places);
        Self { family, wanted, sign, places, known: RefCell::default() }
    }

    fn uniform(&self) -> Option<i128> {
        self.wanted.costs.as_ref().and_then(|costs| costs.uniform())
    }

    /// Whether all solutions cost the same.
    fn is_constant(&self) -> bool {
        self.uniform()
            .is_some_and(|cost| cost == 0 || self.wanted.size.start() == self.wanted.size.end())
    }

    fn best(&self) -> Option<i128> {
        self.known.borrow().solutions.first().map(|edges| self.wanted.cost(edges))
    }

    /// Keeps a set if it is a solution and the best so far. Returns whether it is a solution.
    fn offer(&self, edges: Edges, job: &Job) -> bool {
        let (is_solution, cost) = (self.wanted.accepts(&edges), self.wanted.cost(&edges));
        if is_solution && self.best().is_none_or(|best| cost < best) {
            job.improve(&solution(&edges), self.sign * cost);
            self.known.borrow_mut().solutions = vec![edges];
        }
        is_solution
    }

    /// Branch and bound, within a budget. Returns whether it has ended.
    fn search(&self, walk: &mut Walk, budget: f64, job: &Job) -> Result<bool, Reason> {
        loop {
            let ceiling = self.best().map(|best| best - 1);
            if std::mem::replace(&mut walk.search.ceiling, ceiling) != ceiling && !walk.has_hope() {
                return Ok(true);
            }
            match walk.resume(budget)? {
                Event::Solution => self.offer(walk.search.edges(), job),
                Event::Paused => return Ok(false),
                Event::Finished => return Ok(true),
            };
        }
    }

    /// Returns whether a direct method has settled it, and else a cost that cannot be beaten.
    fn directly(&self, job: &Job) -> Result<(bool, Option<i128>), Reason> {
        let (wanted, bound) = (&self.wanted, |cost| job.bound(self.sign * cost));
        if let Some(salesman) = tours::salesman(wanted, &wanted.fixed) {
            salesman.optimum(&job.run, &|edges, _| _ = self.offer(edges.into(), job), &bound)?;
            return Ok((true, None));
        }
        Ok(match relax(wanted, &wanted.fixed, job.resources())? {
            Relaxed::Impossible => (true, None),
            Relaxed::Optimal(edges) => {
                let cost = wanted.cost(&edges);
                bound(cost);
                (self.offer(edges, job), Some(cost))
            }
            Relaxed::Guess(edges) => {
                self.offer(edges, job);
                (false, None)
            }
            Relaxed::Unknown => (false, None),
        })
    }

    fn take_turns(&self, costs: &Costs, job: &Job) -> Result<(), Reason> {
        let (wanted, mut stop) = (&self.wanted, StopCheck::new(&job.run));
        let mut rival = Rival::new(wanted, &job.run);
        let is_direct = direct::is_quicker(wanted, &mut rival)?;
        let (is_settled, bound) = if is_direct { self.directly(job)? } else { (false, None) };
        if is_settled {
            return Ok(());
        }
        let (mut walk, two) = (Walk::new(wanted, &job.run)?, Witnesses(2));
        for (seed, budget) in (0..).zip(budgets(wanted)) {
            if let Some(edges) = direct::guess(wanted, seed, budget / 8.0, &mut stop)? {
                self.offer(edges, job);
            }
            if self.search(&mut walk, budget, job)? || bound.is_some() && self.best() == bound {
                break;
            }
            let sum = Cheapest { costs: &costs.of, of_those: two };
            let resume = |sweep: &mut Sweep<_>, budget| {
                let value = sweep.resume(budget, job.threads)?;
                Ok(value.map(|value| {
                    cheapest(&value).map_or(Vec::new(), |it| two.sets(it.1, &sweep.plan.schedule))
                }))
            };
            if let Some(best) =
                rival.turn(budget, |plan, run| Sweep::new(plan, sum, run), resume)?
            {
                best.iter().take(1).for_each(|edges| _ = self.offer(edges.clone(), job));
                self.known.replace(Known::up_to(2, best));
                break;
            }
        }
        Ok(())
    }

    fn value(&self, job: &Job, plain: bool) -> Outcome<Option<i128>> {
        // The plain search starts afresh, and leaves the fast one's solutions as they were.
        let before = plain.then(|| self.known.take());
        match &self.wanted.costs {
            Some(costs) if !plain && !self.is_constant() => self.take_turns(costs, job)?,
            _ if !plain => {
                let found = find(&self.family.wanted, Known::default(), 1, job.resources())?;
                found.into_iter().for_each(|edges| _ = self.offer(edges, job));
            }
            _ => _ = self.search(&mut Walk::new(&self.wanted, &job.run)?, f64::INFINITY, job)?,
        }
        let value = self.best().map(|cost| self.sign * cost);
        before.into_iter().for_each(|known| _ = self.known.replace(known));
        Ok(value)
    }

    fn kept(&self, value: i128) -> Arc<dyn Solver> {
        let (mut known, cost) = (self.known.borrow().clone(), self.sign * value);
        if self.is_constant() {
            return self.family.kept(self.family.wanted.clone(), known);
        }
        let mut wanted = Wanted { optimum: Some(cost), ..self.wanted.clone() };
        if let Some(size) = self.uniform().and_then(|each| u32::try_from(cost / each).ok()) {
            wanted.size = size..=size;
        } else if spanning::applies(&wanted) {
            known.is_all |= spanning::keep_to_cheapest(&mut wanted) && known.solutions.len() == 1;
        }
        self.family.kept(wanted, known)
    }
}

impl Optimising for Objective<'_> {
    fn name(&self) -> &'static str {
        match (self.family.drawing.graph.weights.is_some(), self.sign < 0) {
            (true, true) => "dearest weight",
            (true, false) => "cheapest weight",
            (false, true) => "most edges",
            (false, false) => "fewest edges",
        }
    }

    fn maximizes(&self) -> bool {
        self.sign < 0
    }

    fn places(&self) -> u32 {
        self.places
    }

    fn identity(&self) -> Vec<i64> {
        self.family.drawing.graph.weights.iter().flat_map(|it| it.identity(true)).collect()
    }

    fn optimum(&self, job: &Job, plain: bool) -> Outcome<Option<i128>> {
        self.value(job, plain)
    }

    fn keep_to(&self, optimum: i128) -> Arc<dyn Solver> {
        self.kept(optimum)
    }
}
