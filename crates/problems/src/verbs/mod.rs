//! The verbs, written once for every family: which method runs, and how two are compared.

mod best;
mod count;
mod declared;
mod distinct;
mod estimate;
mod factor;
mod forced;
mod histogram;
mod list;
mod marginals;
mod pictures;
mod probability;
mod sample;
mod solve;
#[cfg(test)]
pub(crate) mod tests;
mod trace;
mod varied;
mod why;

use std::ops::ControlFlow;

use backtrail::{Count, InputError};

pub(crate) use self::factor::Factor;
pub use self::marginals::Marginals;
pub use self::solve::Verdict;
pub use self::why::{Conflict, minimal_conflict};
use crate::family::methods::BACKTRACK;
use crate::family::{Offered, Scope, Survey};
use crate::{Error, Instance, Job, Method, MethodId};

/// Up to so many solutions are listed sooner than they are surveyed, or counted again and again.
const FEW: u64 = if cfg!(test) { 3 } else { 1 << 15 };

impl Instance {
    /// Refuses what a question about all the solutions would ignore.
    fn refuse_for_survey(&self, job: &Job, verb: &str) -> Result<(), InputError> {
        if self.has_probability() {
            return Err(InputError::new(format!("a probability is for count, not for {verb}")));
        } else if let Some(id) = job.method_id.as_ref().filter(|_| !job.is_plain()) {
            return Err(InputError::new(format!(
                "{verb} has no method {id}; try auto or {BACKTRACK}"
            )));
        }
        refuse_unused(job, verb, false)
    }

    /// Answers by the family's survey if that comes first, by `listed` if there are few solutions, or
    /// else by the survey after all. `listed` is told the most solutions that it may take.
    fn surveyed<T>(
        &self,
        job: &Job,
        mut ask: impl FnMut(&dyn Survey) -> Offered<T>,
        listed: impl FnOnce(u64) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let is_plain = job.is_plain() || self.is_hopeless();
        let survey = |are_many| match is_plain {
            true => Ok(None),
            false => self.family.survey(Scope { within: &[], are_many }, job),
        };
        let mut answer = |survey: Option<Box<dyn Survey + '_>>| {
            let Some(survey) = survey else { return Ok::<_, Error>(None) };
            Ok(ask(&*survey)?.inspect(|_| job.note("method", survey.name())))
        };
        let first = survey(false)?;
        let has_declined = first.is_some();
        match answer(first)?.map_or_else(|| listed(FEW), |found| Ok(Some(found)))? {
            None if !has_declined => answer(survey(true)?),
            found => Ok(found),
        }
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
            && !self.family.counts_one_by_one()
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
