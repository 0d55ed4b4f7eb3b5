//! The questions that a search answers on the calling thread.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::{Search, Serial};
use crate::best::{BestOf, Bounded, optimise};
use crate::estimate::Plain;
use crate::memoised::Memoised;
use crate::solutions::Cursor;
use crate::summaries;
use crate::tally::Tally;
use crate::tuned::{Kernel, Own, Tuned};
use crate::{
    Count, Counter, Estimate, Keyed, Memo, Objective, Observer, Optimal, Outcome, Problem,
    Solutions,
};

impl<P: Problem, O: Observer<P>> Search<P, Serial<O>> {
    /// Every solution in search order, lazily.
    pub fn solutions(mut self) -> Solutions<P, O> {
        let pieces = self.settings.pieces(&mut self.problem);
        let cursor = pieces.map(|pieces| Cursor::new(pieces, self.mode.0, &self.settings.run));
        Solutions::new(self.problem, cursor)
    }

    /// Hands every solution to `reader`, in search order, until it breaks.
    pub fn for_each(&mut self, reader: impl FnMut(P::Solution) -> ControlFlow<()>) -> Outcome<()> {
        let pieces = self.settings.pieces(&mut self.problem)?;
        Ok(Cursor::new(pieces, &mut self.mode.0, &self.settings.run)
            .drain(&mut self.problem, reader)?)
    }

    /// The first solution in search order. `None` proves that there is none.
    pub fn first(&mut self) -> Outcome<Option<P::Solution>> {
        let mut first = None;
        self.for_each(|solution| {
            first = Some(solution);
            ControlFlow::Break(())
        })?;
        Ok(first)
    }

    /// The number of solutions. A stop carries a lower bound.
    pub fn count(&mut self) -> Outcome<Count, Count> {
        let tally = Tally::new(&mut self.mode.0);
        self.settings.count(&mut self.problem, 1, |pool, problem| {
            pool.work_alone(problem, tally);
        })
    }

    /// So many solutions, each drawn from all with exactly equal chance; none if there is none. It takes one listing.
    pub fn sample(&mut self, samples: usize, seed: u64) -> Outcome<Vec<P::Solution>>
    where
        P::Solution: Clone,
    {
        summaries::sample(samples, seed, &self.settings.run.clone(), |reader| self.for_each(reader))
    }

    /// How many solutions have each `value`.
    pub fn histogram<V: Ord>(
        &mut self,
        mut value: impl FnMut(P::Solution) -> V,
    ) -> Outcome<BTreeMap<V, Count>> {
        self.marginals(|solution| [value(solution)])
    }

    /// For each decision, how many solutions make it. `decisions` gives those of one solution, each once.
    pub fn marginals<D: Ord, I: IntoIterator<Item = D>>(
        &mut self,
        decisions: impl FnMut(P::Solution) -> I,
    ) -> Outcome<BTreeMap<D, Count>> {
        summaries::tally(decisions, &self.settings.run.clone(), |reader| self.for_each(reader))
    }

    /// The number of solutions, counting each distinct subproblem once while memory lasts.
    pub fn count_memoised(&mut self) -> Outcome<Count, Count>
    where
        P: Keyed,
    {
        self.count_with(Memoised(Memo::new(&self.settings.run)))
    }

    /// The number of solutions, by the problem's own [`Counter`].
    pub fn count_tuned(&mut self) -> Outcome<Count, Count>
    where
        P: Counter,
    {
        self.count_with(Own)
    }

    /// The first of the cheapest solutions, by branch and bound. A stop carries the best so far.
    pub fn best(&mut self) -> Outcome<Option<BestOf<P>>, Option<BestOf<P>>>
    where
        P: Objective,
    {
        let pieces = self.settings.pieces(&mut self.problem)?;
        optimise((&mut self.problem, &self.settings.run), pieces, 1, |problem, pool, incumbent| {
            let task = Bounded::new(incumbent, &mut self.mode.0);
            pool.work_alone(problem, task);
        })
    }

    /// What [`count`](Self::count) would take, from about a second of seeded random probes.
    pub fn estimate(&mut self, seed: u64) -> Outcome<Estimate> {
        self.settings.estimate(&mut self.problem, (seed, 1), Plain, |_| Tally::new(()))
    }

    /// What [`count_tuned`](Self::count_tuned) would take.
    pub fn estimate_tuned(&mut self, seed: u64) -> Outcome<Estimate>
    where
        P: Counter,
    {
        self.settings.estimate(&mut self.problem, (seed, 1), Own, |run| Tuned::new(Own, run))
    }

    fn count_with(&mut self, kernel: impl Kernel<P>) -> Outcome<Count, Count> {
        let task = Tuned::new(kernel, &self.settings.run);
        self.settings.count(&mut self.problem, 1, |pool, problem| {
            pool.work_alone(problem, task);
        })
    }
}

impl<P: Objective> Search<P> {
    /// Finds the optimum, and returns the search for all solutions that reach it; `None` if there is
    /// no solution. A stop carries the best so far.
    pub fn all_best(mut self) -> Outcome<Option<Search<Optimal<P>>>, Option<BestOf<P>>> {
        self.settings.refuse_shard()?;
        Ok(self.best()?.map(|best| self.keep_to(best.cost)))
    }
}
