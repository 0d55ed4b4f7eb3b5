//! The verbs, written once for every family: which method runs, and how two are compared.

mod best;
mod count;
mod declared;
mod distinct;
mod estimate;
mod factor;
mod forced;
mod heat_map;
mod hint;
mod histogram;
mod list;
mod marginals;
mod pictures;
mod probability;
pub(crate) mod ranked;
mod repair;
mod sample;
mod solve;
mod suspects;
#[cfg(test)]
pub(crate) mod tests;
mod trace;
mod varied;
pub(crate) mod weighted;
mod why;

use std::ops::ControlFlow;

use backtrail::{Count, InputError};

pub(crate) use self::factor::Factor;
pub use self::marginals::Marginals;
pub use self::repair::smallest_repair;
pub use self::solve::Verdict;
pub use self::weighted::WeightedMarginals;
pub use self::why::{Conflict, minimal_conflict};
use crate::family::methods::BACKTRACK;
use crate::family::{Need, Offered, Population, Scope};
use crate::{Error, Instance, Job, Method, MethodId};

/// Up to so many solutions are listed sooner than they are compiled, or counted again and again.
const FEW: u64 = if cfg!(test) { 3 } else { 1 << 15 };

impl Instance {
    /// Refuses what a question about all the solutions would ignore.
    fn refuse_for_all(&self, job: &Job, verb: &str) -> Result<(), InputError> {
        // A member of the portfolio lists and counts too, which is all that these verbs need.
        let is_member = || self.shortcut().is_some_and(|it| it.name_for(job) != it.name());
        if self.has_probability() {
            return Err(InputError::new(format!("a probability is for count, not for {verb}")));
        } else if let Some(id) = job.method_id.as_ref().filter(|_| !job.is_plain() && !is_member())
        {
            return Err(InputError::new(format!(
                "{verb} has no method {id}; try auto or {BACKTRACK}"
            )));
        }
        refuse_unused(job, verb, false)
    }

    /// Answers by a circuit that is at hand, or by the solver's population if that comes first, by `listed` if
    /// there are few solutions, or else by the population after all. `listed` is told the most that it may take.
    fn at_once<T>(
        &self,
        (need, job): (Need, &Job),
        mut ask: impl FnMut(&dyn Population) -> Offered<T>,
        listed: impl FnOnce(u64) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let mut answer = |all: Option<&dyn Population>| {
            let Some(all) = all else { return Ok::<_, Error>(None) };
            Ok(ask(all)?.inspect(|_| job.note("method", all.name())))
        };
        let at_hand = if need == Need::Samples { None } else { self.circuit_at_hand(job)? };
        if let Some(found) = answer(at_hand.as_ref().map(|it| it as _))? {
            return Ok(Some(found));
        }
        let is_plain = job.is_plain() || self.is_hopeless();
        let foremost = self.exact_solver().filter(|_| !is_plain).and_then(|it| it.foremost(job));
        if let Some(found) = answer(foremost.as_deref())? {
            return Ok(Some(found));
        }
        let population = |are_many| match is_plain {
            true => Ok(None),
            false => self.population(Scope { need, are_many }, job),
        };
        let first = population(false)?;
        match answer(first.as_deref())?.map_or_else(|| listed(FEW), |found| Ok(Some(found)))? {
            None if first.is_none() => answer(population(true)?.as_deref()),
            found => Ok(found),
        }
    }

    fn counts_one_by_one(&self) -> bool {
        self.query.is_filtered() || self.solver.counts_one_by_one()
    }

    /// Hands `reader` every solution, and returns their number, unless they are more than `most`.
    fn list_up_to(
        &self,
        most: u64,
        job: &Job,
        mut reader: impl FnMut(&[i64]),
    ) -> Result<Option<u64>, Error> {
        let mut listed = 0;
        self.list_once(job, &mut |solution| {
            reader(solution);
            listed += 1;
            if listed > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok((listed <= most).then_some(listed))
    }

    /// Whether counts of restricted solutions may be quicker than a listing of so many.
    fn merges(&self, count: &Count, job: &Job) -> bool {
        count.to_u64().is_none_or(|count| count > 64 * FEW)
            && !job.is_plain()
            && !self.counts_one_by_one()
            && self.decisions().next().is_some()
    }

    /// Under `--verify`, compares an answer with the plain search's.
    fn twice<T: PartialEq>(
        job: &Job,
        what: &str,
        answer: impl Fn(&Job) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut own = job.clone();
        if job.method != Method::Verify {
            return answer(job);
        }
        own.method = Method::Auto;
        let fast = answer(&own)?;
        own.method = Method::Backtrack;
        job.note("verified by", BACKTRACK);
        match fast == answer(&own)? {
            true => Ok(fast),
            false => Err(Error::Mismatch(format!("{BACKTRACK} gives other {what}"))),
        }
    }

    /// Refuses to run `method` for a job that names another.
    fn refuse_other(&self, job: &Job, method: (&'static str, u32)) -> Result<(), InputError> {
        let Some(id) = job.method_id.as_ref().filter(|id| !id.allows(method.0, method.1)) else {
            return Ok(());
        };
        let own = Some(method).filter(|method| method.0 != BACKTRACK).map(MethodId::new);
        let own = own.map_or(String::new(), |own| format!(", {own}"));
        let title = self.title();
        Err(InputError::new(format!(
            "{title} has no method {id} for this; try auto{own} or {BACKTRACK}"
        )))
    }
}

/// Refuses the settings that `verb` would otherwise ignore.
fn refuse_unused(job: &Job, verb: &str, can_shard: bool) -> Result<(), InputError> {
    if job.checkpoint.is_some() {
        Err(InputError::new(format!("a checkpoint is for count, not for {verb}")))
    } else if job.shard.is_some() && !can_shard {
        Err(InputError::new(format!("a shard is for count, list and estimate, not for {verb}")))
    } else {
        Ok(())
    }
}
