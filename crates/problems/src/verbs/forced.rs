//! The decisions that every solution makes, from witnesses alone.

use backtrail::Decision;

use super::marginals::Made;
use crate::family::Solution;
use crate::solvers::variables;
use crate::{Error, Instance, Job};

impl Instance {
    /// The decisions that every solution makes, in the problem's own order; `None` if there is no
    /// solution. It counts nothing.
    pub fn forced(&self, job: &Job) -> Result<Option<Vec<Decision>>, Error> {
        self.refuse_for_survey(job, "marginals")?;
        self.refuse_classes("forced decisions")?;
        Self::twice(job, "forced decisions", |job| {
            let Some(first) = self.solve(job)? else { return Ok(None) };
            let (mut open, mut forced) = (Made::by(&*self.family).of(&first), Vec::new());
            // Solutions that are far apart dispose of many at once.
            for seed in 0..if job.is_plain() { 0 } else { 4 } {
                let other = self.quickly_varied(seed, job)?;
                open.retain(|&it| other.as_ref().is_none_or(|other| variables::holds(it, other)));
            }
            while let Some(decision) = open.pop() {
                match self.lacking(decision, job)? {
                    Some(other) => open.retain(|&it| variables::holds(it, &other)),
                    None => forced.push(decision),
                }
            }
            forced.sort_by_key(|&decision| self.family.decision_order(decision));
            Ok(Some(forced))
        })
    }

    /// A solution that does not make a decision.
    fn lacking(&self, decision: Decision, job: &Job) -> Result<Option<Solution>, Error> {
        // Some families can require a value, but not rule one out.
        let takes = |holds| self.original.narrowed(decision, holds).is_some();
        if decision.variable < 0 || !takes(true) || takes(false) {
            return self.restricted(decision, false).solve(job);
        }
        let others =
            self.decisions().filter(|&it| it.variable == decision.variable && it != decision);
        others
            .map(|other| self.restricted(other, true).solve(job))
            .find_map(Result::transpose)
            .transpose()
    }
}
