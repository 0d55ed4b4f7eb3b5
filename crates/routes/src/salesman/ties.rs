//! The tours that share the least weight: some of them, and their number.

use backtrail::{Count, Outcome, Reason, Reservation, Run, Stopped};
use backtrail_solver::Budget;

use super::Salesman;
use super::optimiser::Root;
use super::search::{Pause, Search};
use super::symmetric::Tour;

/// A search for the tours of one weight.
pub struct Ties {
    /// Absent if there is plainly none.
    search: Option<Search>,
    /// How many it has found.
    pub found: u64,
    _memory: Reservation,
}

impl Ties {
    fn advance(&mut self, until: u64, budget: &mut Budget) -> Result<Pause, Reason> {
        let Some(search) = &mut self.search else { return Ok(Pause::Exhausted) };
        let pause = search.advance(until, budget)?;
        self.found += u64::from(matches!(pause, Pause::Tour(..)));
        Ok(pause)
    }

    /// Counts for about `work`, and returns whether that was all.
    pub(crate) fn turn(&mut self, work: u64, budget: &mut Budget) -> Result<bool, Reason> {
        let until = budget.after(work);
        loop {
            match self.advance(until, budget)? {
                Pause::Tour(..) => {}
                pause => return Ok(matches!(pause, Pause::Exhausted)),
            }
        }
    }
}

/// In all of these, no tour may weigh less than `weight`.
impl Salesman {
    pub fn ties(&self, weight: i128, budget: &mut Budget) -> Result<Ties, Reason> {
        let (memory, mut search) = (budget.run().reserve(self.bytes())?, None);
        if let Some(limit) = self.shifted(weight)
            && let Some(root) = self.root(limit, budget)?
        {
            search = root.node(&self.fixed, limit).map(|node| Search::new(node, budget));
        }
        Ok(Ties { search, found: 0, _memory: memory })
    }

    /// `None` if no tour is within `limit`.
    fn root(&self, limit: i128, budget: &mut Budget) -> Result<Option<Root>, Reason> {
        let known = self.solved.lock().clone().filter(|solved| solved.weight == limit);
        let mut root = known.as_ref().map_or_else(|| Root::new(self), |solved| solved.root.clone());
        if !root.is_finished() {
            while !root.is_finished() {
                if root.ascend(limit, None, budget)?.is_none() {
                    return Ok(None);
                }
            }
            self.remember(root.clone(), limit, known.and_then(|solved| solved.tour.clone()));
        }
        Ok(Some(root))
    }

    /// So many tours of this weight, or all if there are fewer.
    pub fn some(&self, weight: i128, most: usize, run: &Run) -> Result<Vec<Tour>, Reason> {
        let solved =
            self.solved.lock().clone().filter(|it| Some(it.weight) == self.shifted(weight));
        let known = solved.and_then(|solved| solved.tour.clone()).filter(|tour| {
            self.fixed.iter().all(|(edge, is_used)| tour.binary_search(edge).is_ok() == *is_used)
        });
        let mut found: Vec<_> = known.iter().map(|tour| self.own_edges(tour).to_vec()).collect();
        if found.len() < most {
            let budget = &mut Budget::new(run);
            let mut ties = self.ties(weight, budget)?;
            while found.len() < most
                && let Pause::Tour(tour, _) = ties.advance(u64::MAX, budget)?
            {
                found.extend(
                    (Some(&tour) != known.as_ref()).then(|| self.own_edges(&tour).to_vec()),
                );
            }
        }
        Ok(found)
    }

    /// The number of tours of this weight.
    pub fn count(&self, weight: i128, run: &Run) -> Outcome<Count, Count> {
        let budget = &mut Budget::new(run);
        let mut ties = self.ties(weight, budget)?;
        let mut count = || {
            if !ties.turn(self.subsets_work().map_or(u64::MAX, |work| work / 2), budget)?
                && let Some((subsets, limit)) = self.subsets(budget)?.zip(self.shifted(weight))
            {
                let count = subsets.count(limit, budget)?;
                return Ok(Count::from_words(&[count as u64, (count >> 64) as u64]));
            }
            ties.turn(u64::MAX, budget).map(|_| ties.found.into())
        };
        count().map_err(|reason: Reason| Stopped::<()>::from(reason).with(ties.found.into()))
    }
}
