//! The length of a route as an objective: the shortest, or the longest.

use std::sync::Arc;

use backtrail::Outcome;
use backtrail_routes::paths::costs::Costs;
use backtrail_routes::paths::longest::{self, Legs};

use super::methods::{Routes, reporting};
use super::weighted::partition;
use crate::family::{Finding, Offered, Optimising, Partition, Solver, ValuedReader};
use crate::{Goal, Job};

pub(super) struct Length<'a> {
    pub(super) routes: &'a Routes,
    pub(super) goal: Goal,
}

impl Length<'_> {
    /// Halves the range between a length that has a route and one that has none.
    fn shortest_by_search(&self, job: &Job) -> Outcome<Option<u32>> {
        let problem = &self.routes.problem;
        let mut shortest = None;
        let mut open =
            0..problem.query.max_length.map_or(problem.graph.vertices() as u32, |most| most + 1);
        while !open.is_empty() {
            let most = open.start.midpoint(open.end - 1);
            match problem.at_most(most).find(1, job)?.pop() {
                Some(route) => {
                    (open.end, shortest) = (route.len() as u32 - 1, Some(route.len() as u32 - 1))
                }
                None => open.start = most + 1,
            }
        }
        Ok(shortest)
    }
}

impl Optimising for Length<'_> {
    fn name(&self) -> &'static str {
        match self.goal {
            Goal::Best => "shortest length",
            Goal::Longest => "longest length",
        }
    }

    fn maximizes(&self) -> bool {
        self.goal == Goal::Longest
    }

    fn optimum(&self, job: &Job, plain: bool) -> Offered<i128> {
        let problem = &self.routes.problem;
        let shortest = problem.shortest().filter(|&length| problem.allows_length(length));
        let length = match self.goal {
            Goal::Best if plain => self.shortest_by_search(job)?,
            Goal::Best => shortest,
            Goal::Longest if plain => {
                reporting(job, |progress| longest::by_search(problem, job.resources(), progress))?
            }
            Goal::Longest => shortest.map(|_| self.routes.legs(job)).transpose()?.map(Legs::length),
        };
        Ok(length.map(i128::from))
    }

    fn list_band(&self, (low, high): (i128, i128), job: &Job, reader: ValuedReader) -> Outcome<()> {
        let bound = if self.maximizes() { low } else { high };
        let most = self.routes.problem.query.max_length.map_or(i128::MAX, i128::from);
        let within =
            self.keep_to(bound.clamp(0, most.min(self.routes.problem.graph.vertices() as i128)));
        within.plain(job)?.list(job, &mut |route| reader(route, route.len() as i128 - 1))
    }

    fn partition(&self, job: &Job) -> Offered<Partition> {
        let problem = &self.routes.problem;
        if !self.maximizes() {
            return Ok(None);
        }
        let costs = Costs::new(problem, problem.graph.arcs().map(|_| -1).collect(), &job.run)?;
        Ok(partition(self.routes, &costs))
    }

    fn keep_to(&self, optimum: i128) -> Arc<dyn Solver> {
        let problem = match self.goal {
            Goal::Best => self.routes.problem.at_most(optimum as u32),
            Goal::Longest => self.routes.problem.at_least(optimum as u32),
        };
        Arc::new(self.routes.of_lengths(problem))
    }
}
