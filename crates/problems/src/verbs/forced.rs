//! The decisions that every solution makes, from a circuit that is at hand or else from witnesses alone.

use backtrail::Decision;
use backtrail_solver::Solution;
use foldhash::HashSet;

use super::marginals::Made;
use crate::{Error, Instance, Job};

impl Instance {
    /// The decisions that every solution makes, in the problem's own order; `None` if there is no
    /// solution. It counts nothing.
    pub fn forced(&self, job: &Job) -> Result<Option<Vec<Decision>>, Error> {
        self.refuse_for_all(job, "marginals")?;
        self.refuse_classes("forced decisions")?;
        Self::twice(job, "forced decisions", |job| {
            if let Some(compiled) = self.circuit_at_hand(job)?
                && let Some(tally) = compiled.marginals(&job.run)?
            {
                job.note("method", compiled.name);
                return Ok(self.sorted(tally).forced());
            }
            let Some(first) = self.any_solution(job)? else { return Ok(None) };
            let made = Made::by(&*self.presentation);
            let (mut open, mut forced) = (made.of(&first), Vec::new());
            let keep_to = |open: &mut Vec<_>, other: &[i64]| {
                let own = HashSet::from_iter(made.of(other));
                open.retain(|decision| own.contains(decision));
            };
            // Solutions that are far apart dispose of many at once.
            for seed in 0..if job.is_plain() { 0 } else { 4 } {
                if let Some(other) = self.quickly_varied(seed, job)? {
                    keep_to(&mut open, &other);
                }
            }
            // Where each question would be a pass over all the solutions, one pass answers them all.
            let is_filtered = |&it: &Decision| {
                [true, false].iter().all(|&holds| self.solver.narrowed(it, holds).is_none())
            };
            if !job.is_plain()
                && self.decisions().next().is_some()
                && open.first().is_some_and(is_filtered)
            {
                return Ok(self.bare().marginals(job)?.forced());
            }
            while let Some(decision) = open.pop() {
                job.run.check()?;
                match self.lacking(decision, job)? {
                    Some(other) => keep_to(&mut open, &other),
                    None => forced.push(decision),
                }
            }
            forced.sort_by_key(|&decision| self.presentation.decision_order(decision));
            Ok(Some(forced))
        })
    }

    /// A solution that does not make a decision.
    fn lacking(&self, decision: Decision, job: &Job) -> Result<Option<Solution>, Error> {
        // Some families can require a value, but not rule one out.
        let takes = |holds| self.original.narrowed(decision, holds).is_some();
        if decision.variable < 0 || !takes(true) || takes(false) {
            return self.part(decision, false).any_solution(job);
        }
        let others =
            self.decisions().filter(|&it| it.variable == decision.variable && it != decision);
        others
            .map(|other| self.part(other, true).any_solution(job))
            .find_map(Result::transpose)
            .transpose()
    }
}
