//! The total cost as an objective, and the covers that reach the optimum.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use backtrail::{Decision, Outcome, Run, Shard};
use backtrail_circuit::{Circuit, Compiled};
use backtrail_cover::priced::{Choosing, Priced};
use backtrail_cover::prices::Prices;
use backtrail_cover::search::Covering;
use backtrail_cover::sparse::{Rule, Sparse};
use backtrail_cover::{cheapest, choice, recorded};
use backtrail_formats::graph::ExactWeights;
use backtrail_solver::Solution;
use backtrail_solver::cut::Cut;
use backtrail_view::Tracer;

use super::trace::Items;
use super::{Cover, FEWEST};
use crate::families::costs::Optimum;
use crate::family::methods::{Memoised, Walked};
use crate::family::{
    Counting, DECLARED_CUT, Finding, Listing, Narrated, Offered, Optimising, Scope, Solver, Tree,
    ValuedReader,
};
use crate::{Goal, Job};

const PRICED: &str = "priced";
/// A listing first looks for the options that its solutions have, with so many nodes beyond a few times
/// those of the optimum.
const SPARE_NODES: u64 = 1 << 16;

pub(super) struct TotalCost<'a> {
    cover: &'a Cover,
    costs: &'a ExactWeights,
    /// What is made least is the cost times this.
    sign: i128,
    prices: OnceLock<Arc<Prices>>,
    found: OnceLock<Solution>,
}

impl<'a> TotalCost<'a> {
    pub(super) fn new(cover: &'a Cover, costs: &'a ExactWeights, goal: Goal) -> Self {
        let sign = if goal == Goal::Longest { -1 } else { 1 };
        Self { cover, costs, sign, prices: OnceLock::new(), found: OnceLock::new() }
    }

    fn prices(&self) -> &Arc<Prices> {
        self.prices.get().expect("it was prepared")
    }
}

impl Optimising for TotalCost<'_> {
    fn name(&self) -> &'static str {
        if self.maximizes() { "greatest cost" } else { "least cost" }
    }

    fn maximizes(&self) -> bool {
        self.sign < 0
    }

    fn places(&self) -> u32 {
        self.costs.places
    }

    fn identity(&self) -> Vec<i64> {
        self.costs.identity(true).collect()
    }

    fn prepare(&self, job: &Job) -> Outcome<()> {
        let costs = self.costs.units.iter().map(|cost| self.sign * cost).collect();
        let prices = Prices::new(&self.cover.matrix, costs, &job.run)?;
        self.prices.get_or_init(|| Arc::new(prices));
        Ok(())
    }

    fn optimum(&self, job: &Job, plain: bool) -> Offered<i128> {
        let (prices, sign, mut least) = (self.prices(), self.sign, None);
        let offer = |solution: &[i64], cost| job.improve(solution, sign * cost);
        if plain {
            self.cover.plain(job)?.list(&job.aside(), &mut |solution| {
                offer(solution, prices.total(solution));
                least = least.into_iter().chain([prices.total(solution)]).min();
                ControlFlow::Continue(())
            })?;
        } else if let Some((cost, solution)) = cheapest::optimum(
            &self.cover.matrix,
            prices,
            job.resources(),
            (offer, |cost| job.bound(sign * cost)),
        )? {
            self.found.get_or_init(|| solution);
            least = Some(cost);
        }
        Ok(least.map(|cost| sign * cost))
    }

    fn list_band(&self, (low, high): (i128, i128), job: &Job, reader: ValuedReader) -> Outcome<()> {
        let (prices, sign) = (self.prices(), self.sign);
        let ceiling =
            (sign * low).max(sign * high).min(prices.costs.iter().map(|it| it.abs()).sum());
        let matrix = prices.within(&self.cover.matrix, ceiling);
        let root = cheapest::root(&matrix, prices, ceiling, job.resources())?;
        cheapest::each(root, job.resources(), |solution, cost| reader(solution, sign * cost))
    }

    fn keep_to(&self, optimum: i128) -> Arc<dyn Solver> {
        let (prices, cost) = (self.prices().clone(), self.sign * optimum);
        Arc::new(Cheapest {
            whole: Arc::new(self.cover.clone()),
            kept: self.cover.with(prices.within(&self.cover.matrix, cost)),
            prices,
            cost,
            is_maximum: self.maximizes(),
            found: self.found.get().cloned(),
        })
    }
}

struct Cheapest {
    whole: Arc<Cover>,
    /// Without the options that the prices rule out.
    kept: Cover,
    prices: Arc<Prices>,
    cost: i128,
    /// Whether the prices are of the costs negated.
    is_maximum: bool,
    /// One that came with the optimum.
    found: Option<Solution>,
}

impl Cheapest {
    fn priced<S: Choosing>(&self, search: S) -> Priced<'_, S> {
        Priced::new(search, (&self.prices, self.kept.matrix.items.len()), self.cost)
    }

    fn root(&self, job: &Job) -> Outcome<Priced<'_, Sparse>> {
        cheapest::root(&self.kept.matrix, &self.prices, self.cost, job.resources())
    }

    /// For each option, whether some solution lacks it and whether some has it, if that is found quickly.
    fn useful(&self, job: &Job) -> Offered<Arc<[[bool; 2]]>> {
        let (root, nodes) = (self.root(job)?, 4 * job.run.stats().nodes + SPARE_NODES);
        let trial = job.run.trial(Duration::MAX).max_nodes(nodes);
        let useful = recorded::record_priced(root, &trial).ok().flatten().and_then(|nodes| {
            let (total, counts) =
                Circuit::from(nodes).marginals(self.prices.costs.len(), &trial).ok()?;
            Some(counts.iter().map(|count| [*count < total, !count.is_zero()]).collect())
        });
        job.run.charge(&trial)?;
        Ok(useful)
    }
}

impl Solver for Cheapest {
    fn circuit(&self, _: Scope, job: &Job) -> Offered<Compiled> {
        let nodes = recorded::record_priced(self.root(job)?, &job.run)?;
        Ok(nodes.map(|nodes| self.kept.compiled(nodes, usize::MAX)))
    }

    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Solver>> {
        let (whole, prices) = (self.whole.clone(), self.prices.clone());
        let kept = self.kept.deciding(decision, holds)?;
        Some(Arc::new(Self { whole, kept, prices, found: None, ..*self }))
    }

    fn cut(&self, shard: Shard, job: &Job) -> Offered<Cut> {
        self.whole.cut(shard, job)
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        let search = Covering::new(&self.kept.matrix, job.threads, &job.run)?;
        Ok(Walked::plain(DECLARED_CUT, self.priced(search)))
    }

    fn trace(&self, _: bool, tracer: &mut Tracer) -> Outcome<()> {
        let optimum = Optimum::new("cost", self.whole.costs.as_deref(), self.cost, self.is_maximum);
        let mut search = self.priced(Covering::new(&self.kept.matrix, 1, &Run::new())?);
        search.is_explained = true;
        tracer.follow(Narrated(search, Items::new(&self.whole, Some(optimum))))
    }

    fn counting(&self, job: &Job) -> Offered<Box<dyn Counting + '_>> {
        Ok(Some(Memoised::named(PRICED, DECLARED_CUT, self.root(job)?)))
    }

    fn listing(&self, job: &Job) -> Offered<Box<dyn Listing + '_>> {
        let search = choice::root(&self.kept.matrix, Rule::Fewest, job.resources())?.sparse;
        let mut priced = self.priced(search);
        // Every shard must cut the same tree.
        priced.useful = if job.shard.is_none() { self.useful(job)? } else { None };
        Ok(Some(Walked::named(FEWEST, 1, priced)))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        Some(self)
    }
}

impl Finding for Cheapest {
    fn name(&self) -> &'static str {
        PRICED
    }

    fn find(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        match &self.found {
            Some(found) if wanted == 1 => Ok(vec![found.clone()]),
            _ => cheapest::some(self.root(job)?, wanted, job.resources()),
        }
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.whole.accepts(solution) && self.prices.total(solution) == self.cost
    }
}
