//! The routes that have the least cost, where they are not simply those along some arcs.

use std::sync::{Arc, OnceLock};

use backtrail::Outcome;
use backtrail_circuit::Compiled;
use backtrail_routes::paths::costs::Costs;
use backtrail_routes::paths::search::{Priced, Stepping, Touring, Walking};
use backtrail_solver::Solution;
use backtrail_view::Tracer;

use super::closed::Closed;
use crate::Job;
use crate::families::costs::Optimum;
use crate::families::routes::methods::Routes;
use crate::family::methods::Walked;
use crate::family::{Counting, Finding, Listing, Offered, Reader, Scope, Solver, Tree};

pub(super) const CYCLES: &str = "cycles";
/// A listing is first found as cycles, and then put in order, if it has fewer vertices than this.
const MOST_KNOWN: usize = if cfg!(test) { 64 } else { 1 << 20 };

pub(super) struct Cheapest {
    pub(super) routes: Routes,
    pub(super) costs: Arc<Costs>,
    pub(super) optimum: i128,
    /// Whether the costs are the weights negated.
    pub(super) is_heaviest: bool,
    /// The same as cycles, if the optimum was found so or a count asks for them.
    pub(super) closed: OnceLock<Closed>,
}

impl Cheapest {
    fn priced<'a, S: Stepping>(
        &'a self,
        search: S,
        known: Option<&'a [Solution]>,
    ) -> Priced<'a, S> {
        let mut priced = Priced::new(search, &self.costs, Some(self.optimum));
        priced.known = known;
        priced
    }

    fn follow(&self, search: impl Stepping, tracer: &mut Tracer) -> Outcome<()> {
        let Self { routes, optimum, is_heaviest, .. } = self;
        let optimum = Optimum::new("weight", routes.weights.as_deref(), *optimum, *is_heaviest);
        let mut search = self.priced(search, None);
        search.is_explained = true;
        tracer.follow(routes.traced(search, Some(optimum)))
    }

    fn search<'a>(
        &'a self,
        known: Option<&'a [Solution]>,
        job: &Job,
    ) -> Outcome<Box<dyn Tree + 'a>> {
        let (problem, Job { run, threads, .. }) = (&self.routes.problem, job);
        self.routes.prepare(job)?;
        Ok(if problem.query.visit_all {
            Walked::plain(1, self.priced(Touring::new(problem, true).within(run, *threads)?, known))
        } else {
            Walked::plain(1, self.priced(Walking::new(problem, true).within(run, *threads)?, known))
        })
    }
}

impl Solver for Cheapest {
    fn circuit(&self, scope: Scope, job: &Job) -> Offered<Compiled> {
        let value = if self.is_heaviest { -self.optimum } else { self.optimum };
        let all = self.routes.compiled(scope, &job.run)?;
        all.map_or(Ok(None), |all| all.kept_to(value, self.is_heaviest, &job.run))
    }

    fn counts_one_by_one(&self) -> bool {
        true
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        self.search(None, job)
    }

    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()> {
        let problem = &self.routes.problem;
        if problem.query.visit_all {
            self.follow(Touring::new(problem, prune), tracer)
        } else {
            self.follow(Walking::new(problem, prune), tracer)
        }
    }

    fn has_pruning(&self) -> bool {
        true
    }

    fn counting(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        self.counting_cycles(job)
    }

    fn listing(&self, job: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        Ok((self.closed.get().is_some() && job.allows(CYCLES)).then(|| Box::new(self) as _))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        self.closed.get().map(|_| self as _)
    }
}

impl Listing for &Cheapest {
    fn name(&self) -> &'static str {
        CYCLES
    }

    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()> {
        let most = 3 + MOST_KNOWN / self.routes.problem.graph.vertices();
        let mut known = self.find(most, job)?;
        known.sort_unstable();
        self.search((known.len() < most).then_some(&known), job)?.list(job, reader)
    }
}

impl Finding for Cheapest {
    fn name(&self) -> &'static str {
        CYCLES
    }

    fn find(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        self.closed.get().map_or(Ok(Vec::new()), |closed| closed.some(wanted, job))
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.routes.problem.is_route(solution) && self.costs.total(solution) == self.optimum
    }
}
