//! The same questions, on several threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::{Search, Threads};
use crate::best::{BestOf, Bounded, optimise};
use crate::estimate::Plain;
use crate::listing::Listing;
use crate::memoised::Memoised;
use crate::pool::Task;
use crate::solutions::Cursor;
use crate::summaries;
use crate::tally::{Sieve, Tally};
use crate::tuned::{Own, Tuned};
use crate::walk::Visitor;
use crate::{Count, Counter, Estimate, Keyed, Memo, Objective, Optimal, Outcome, Problem};

impl<P: Problem + Clone + Send> Search<P, Threads> {
    /// Hands every solution to `reader`, in search order and on the calling thread, until it breaks.
    /// The other threads wait while the reader is slow.
    pub fn for_each(
        &mut self,
        mut reader: impl FnMut(P::Solution) -> ControlFlow<()>,
    ) -> Outcome<()>
    where
        P::Solution: Send,
    {
        let (problem, run) = (&mut self.problem, &self.settings.run);
        let pieces = self.settings.pieces(problem)?;
        Ok(match self.mode.0 {
            1 => Cursor::new(pieces, (), run).drain(problem, reader),
            workers => Listing::run(problem, pieces, workers, run, &mut reader),
        }?)
    }

    /// The first solution in search order. `None` proves that there is none.
    pub fn first(&mut self) -> Outcome<Option<P::Solution>>
    where
        P::Solution: Send,
    {
        let mut first = None;
        self.for_each(|solution| {
            first = Some(solution);
            ControlFlow::Break(())
        })?;
        Ok(first)
    }

    /// The number of solutions. A stop carries a lower bound.
    pub fn count(&mut self) -> Outcome<Count, Count> {
        self.count_by(|| Tally::new(()))
    }

    /// The number of solutions that `keeps` accepts. Its shards are those of a listing of them all.
    #[doc(hidden)]
    pub fn count_kept(
        &mut self,
        keeps: impl Fn(P::Solution) -> bool + Sync,
    ) -> Outcome<Count, Count> {
        self.count_by(|| Sieve::new(&keeps))
    }

    /// So many solutions, each drawn from all with exactly equal chance; none if there is none. It takes one listing.
    pub fn sample(&mut self, samples: usize, seed: u64) -> Outcome<Vec<P::Solution>>
    where
        P::Solution: Clone + Send,
    {
        summaries::sample(samples, seed, &self.settings.run.clone(), |reader| self.for_each(reader))
    }

    /// How many solutions have each `value`.
    pub fn histogram<V: Ord>(
        &mut self,
        mut value: impl FnMut(P::Solution) -> V,
    ) -> Outcome<BTreeMap<V, Count>>
    where
        P::Solution: Send,
    {
        self.marginals(|solution| [value(solution)])
    }

    /// For each decision, how many solutions make it. `decisions` gives those of one solution, each once.
    pub fn marginals<D: Ord, I: IntoIterator<Item = D>>(
        &mut self,
        decisions: impl FnMut(P::Solution) -> I,
    ) -> Outcome<BTreeMap<D, Count>>
    where
        P::Solution: Send,
    {
        summaries::tally(decisions, &self.settings.run.clone(), |reader| self.for_each(reader))
    }

    /// The number of solutions, counting each distinct subproblem once while memory lasts.
    pub fn count_memoised(&mut self) -> Outcome<Count, Count>
    where
        P: Keyed,
    {
        let run = self.settings.run.clone();
        let memo = Memo::new(&run);
        self.count_by(|| Tuned::new(Memoised(memo.clone()), &run))
    }

    /// The number of solutions, by the problem's own [`Counter`].
    pub fn count_tuned(&mut self) -> Outcome<Count, Count>
    where
        P: Counter,
    {
        let run = self.settings.run.clone();
        self.count_by(|| Tuned::new(Own, &run))
    }

    /// The first of the cheapest solutions, by branch and bound. A stop carries the best so far.
    pub fn best(&mut self) -> Outcome<Option<BestOf<P>>, Option<BestOf<P>>>
    where
        P: Objective<Solution: Send, Cost: Send>,
    {
        let pieces = self.settings.pieces(&mut self.problem)?;
        optimise(
            (&mut self.problem, &self.settings.run),
            pieces,
            self.mode.0,
            |problem, pool, incumbent| {
                pool.work_together(problem, || Bounded::new(incumbent, ()));
            },
        )
    }

    /// What [`count`](Self::count) would take, from about a second of seeded random probes.
    pub fn estimate(&mut self, seed: u64) -> Outcome<Estimate> {
        self.settings.estimate(&mut self.problem, (seed, self.mode.0), Plain, |_| Tally::new(()))
    }

    /// What [`count_tuned`](Self::count_tuned) would take.
    pub fn estimate_tuned(&mut self, seed: u64) -> Outcome<Estimate>
    where
        P: Counter,
    {
        self.settings
            .estimate(&mut self.problem, (seed, self.mode.0), Own, |run| Tuned::new(Own, run))
    }

    fn count_by<T: Task + Visitor<P>>(
        &mut self,
        task: impl Fn() -> T + Sync,
    ) -> Outcome<Count, Count> {
        self.settings.count(&mut self.problem, self.mode.0, |pool, problem| {
            pool.work_together(problem, task);
        })
    }
}

impl<P: Objective<Solution: Send, Cost: Send> + Clone + Send> Search<P, Threads> {
    /// Finds the optimum, and returns the search for all solutions that reach it; `None` if there is
    /// no solution. A stop carries the best so far.
    #[allow(clippy::type_complexity)]
    pub fn all_best(mut self) -> Outcome<Option<Search<Optimal<P>, Threads>>, Option<BestOf<P>>> {
        self.settings.refuse_shard()?;
        Ok(self.best()?.map(|best| self.keep_to(best.cost)))
    }
}
