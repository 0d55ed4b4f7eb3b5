//! The cheapest and the heaviest routes by weight.
//!
//! | Where | The optimum is found by |
//! | --- | --- |
//! | No cycle has a negative cost | Dijkstra's or Bellman and Ford's algorithm |
//! | The graph is undirected, or a route visits every vertex | [closing](closed) each route to a cycle |
//! | Otherwise | branch and bound |

mod cheapest;
mod closed;
mod counting;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use backtrail::{Outcome, Search};
use backtrail_formats::graph::ExactWeights;
use backtrail_routes::paths::costs::{Costs, NO_ROUTE};
use backtrail_routes::paths::search::{Priced, Stepping, Touring, Walking};
use backtrail_solver::StopCheck;

use self::cheapest::Cheapest;
use self::closed::Closed;
use super::methods::Routes;
use crate::family::{Finding, Offered, Optimising, Partition, Solver, ValuedReader};
use crate::{Goal, Job};

/// The routes as cycles, unless the cheapest walks or the salesman bound them well enough.
pub(super) fn partition(routes: &Routes, costs: &Costs) -> Option<Partition> {
    (!costs.is_exact && !routes.problem.query.visit_all)
        .then(|| Closed::new(&routes.problem, costs)?.partition())?
}

pub(super) struct Weight<'a> {
    routes: &'a Routes,
    weights: &'a ExactWeights,
    /// The costs are the weights times this.
    sign: i128,
    costs: OnceLock<Arc<Costs>>,
    closed: OnceLock<Closed>,
}

impl<'a> Weight<'a> {
    pub(super) fn new(routes: &'a Routes, weights: &'a ExactWeights, goal: Goal) -> Self {
        let sign = if goal == Goal::Longest { -1 } else { 1 };
        Self { routes, weights, sign, costs: OnceLock::new(), closed: OnceLock::new() }
    }

    /// The routes along the arcs of the cheapest walks, if those are all the cheapest routes.
    fn tight(&self, costs: &Costs) -> Option<Routes> {
        let tight = self.routes.along(costs.tight_arcs()?, true);
        tight.obstacle().is_none().then_some(tight)
    }

    fn branch_and_bound(
        &self,
        search: impl Stepping,
        costs: &Costs,
        job: &Job,
    ) -> Outcome<Option<i128>> {
        let mut search = Priced::new(search, costs, None);
        let (sign, record) = (self.sign, job.clone());
        let listener = move |route: &[i64], cost| record.improve(route, sign * cost);
        search.listener = Some(&listener);
        Ok(job.search(search).best().map_err(|stopped| stopped.with(()))?.map(|best| best.cost))
    }

    fn least_cost(&self, costs: &Costs, job: &Job, plain: bool) -> Outcome<Option<i128>> {
        let (problem, run, least) = (&self.routes.problem, &job.run, costs.least());
        let offer = |route: &[i64]| job.improve(route, self.sign * costs.total(route));
        if least > NO_ROUTE / 2 {
            return Ok(None);
        }
        job.bound(self.sign * least);
        if !plain && costs.is_exact {
            let found = match self.tight(costs) {
                Some(tight) => tight.problem.find(1, job)?.pop(),
                None => {
                    let search = Walking::new(problem, true).within(run, 1)?;
                    Search::within(Priced::new(search, costs, Some(least)), run).first()?
                }
            };
            if let Some(route) = found {
                offer(&route);
                return Ok(Some(least));
            }
        }
        if !plain && let Some(closed) = Closed::new(problem, costs) {
            let (sign, record) = (self.sign, job.clone());
            let (costs, bound) = (self.costs.get().cloned(), |cost| job.bound(sign * cost));
            let offer = move |route: &[i64]| {
                costs.iter().for_each(|costs| record.improve(route, sign * costs.total(route)));
            };
            let Some((cost, kept)) = closed.cheapest(job, offer, &bound)? else { return Ok(None) };
            self.closed.get_or_init(|| kept);
            return Ok(Some(cost));
        }
        self.routes.prepare(job)?;
        if problem.query.visit_all {
            self.branch_and_bound(Touring::new(problem, true).within(run, job.threads)?, costs, job)
        } else {
            self.branch_and_bound(Walking::new(problem, true).within(run, job.threads)?, costs, job)
        }
    }
}

impl Optimising for Weight<'_> {
    fn name(&self) -> &'static str {
        if self.sign < 0 { "dearest weight" } else { "cheapest weight" }
    }

    fn maximizes(&self) -> bool {
        self.sign < 0
    }

    fn places(&self) -> u32 {
        self.weights.places
    }

    fn identity(&self) -> Vec<i64> {
        self.weights.identity(true).collect()
    }

    fn prepare(&self, job: &Job) -> Outcome<()> {
        let costs = self.weights.units.iter().map(|weight| self.sign * weight).collect();
        let costs = Costs::new(&self.routes.problem, costs, &job.run)?;
        self.costs.get_or_init(|| Arc::new(costs));
        Ok(())
    }

    fn optimum(&self, job: &Job, plain: bool) -> Outcome<Option<i128>> {
        let costs = self.costs.get().expect("it was prepared");
        Ok(self.least_cost(costs, job, plain)?.map(|cost| self.sign * cost))
    }

    fn list_band(&self, (low, high): (i128, i128), job: &Job, reader: ValuedReader) -> Outcome<()> {
        let costs = self.costs.get().expect("it was prepared").clone();
        let ceiling = (self.sign * low).max(self.sign * high);
        let (problem, total) = (&self.routes.problem, |route: &[i64]| self.routes.total(route));
        if let Some(tours) = problem.query.visit_all.then(|| Closed::new(problem, &costs)).flatten()
        {
            return tours.list_within(ceiling, job, &mut |route| reader(route, total(route)));
        }
        // The search's look ahead would go through all of a large graph.
        let near = costs.arcs_within(ceiling, &mut StopCheck::new(&job.run))?;
        let routes = near.map_or_else(|| self.routes.clone(), |near| self.routes.along(near, true));
        let (is_heaviest, closed) = (self.sign < 0, OnceLock::new());
        let within = Cheapest { is_heaviest, routes, costs, optimum: ceiling, closed };
        within.plain(job)?.list(job, &mut |route| reader(route, total(route)))
    }

    fn partition(&self, _: &Job) -> Offered<Partition> {
        Ok(self.costs.get().and_then(|costs| partition(self.routes, costs)))
    }

    fn keep_to(&self, optimum: i128) -> Arc<dyn Solver> {
        let costs = self.costs.get().expect("it was prepared").clone();
        let tight = self.tight(&costs);
        let cheapest = Arc::new(Cheapest {
            is_heaviest: self.sign < 0,
            routes: self.routes.clone(),
            costs,
            optimum: self.sign * optimum,
            closed: self.closed.clone(),
        });
        let Some(mut tight) = tight else { return cheapest };
        tight.explained = Some(cheapest);
        Arc::new(tight)
    }
}
