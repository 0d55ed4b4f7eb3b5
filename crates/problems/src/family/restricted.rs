//! Restricted solutions, where a family cannot be [narrowed](Family::narrowed): by its survey, or else by
//! filtering a listing, which is the plain twin of both.

use std::ops::ControlFlow;
use std::sync::Arc;

use backtrail::{Decision, InputError, Outcome, Reason};
use backtrail_circuit::Draws;
use backtrail_solver::Solution;
use backtrail_view::Tracer;

use super::filtered::{Filter, Filtered, shown_as_whole};
use super::methods::Formula;
use super::{
    Counting, Family, Finding, Listing, Offered, Optimising, Restriction, Scope, Survey, Tree,
};
use crate::{Goal, Job};

/// So many of the whole's solutions are looked through before a survey is made to find one.
const GLANCE: usize = if cfg!(test) { 2 } else { 1 << 12 };

/// The family with only the solutions for which a decision `holds`, or fails.
pub(crate) fn restricted(
    family: &Arc<dyn Family>,
    decision: Decision,
    holds: bool,
) -> Arc<dyn Family> {
    let whole = || Restricted { whole: family.clone(), within: Vec::new() };
    let filtered = || whole().and(Restriction::Decision(decision, holds));
    family.narrowed(decision, holds).unwrap_or_else(filtered)
}

#[derive(Clone)]
struct Restricted {
    whole: Arc<dyn Family>,
    within: Vec<Restriction>,
}

impl Restricted {
    fn and(mut self, restriction: Restriction) -> Arc<dyn Family> {
        self.within.extend(Some(restriction).filter(|it| !self.within.contains(it)));
        Arc::new(self)
    }

    fn surveyed(&self, job: &Job) -> Offered<Box<dyn Survey + '_>> {
        self.whole.survey(Scope { within: &self.within, are_many: true }, job)
    }

    /// The whole's fastest listing.
    fn unfiltered(&self, job: &Job) -> Outcome<Box<dyn Listing + '_>> {
        let fast = if job.is_plain() { None } else { self.whole.listing(job)? };
        fast.map_or_else(|| Ok(self.whole.plain(job)? as _), Ok)
    }

    /// Up to `wanted` solutions; `None` if that takes more than the first `most` of the whole.
    fn first(&self, wanted: usize, mut most: usize, job: &Job) -> Offered<Vec<Solution>> {
        let mut found = Vec::new();
        self.unfiltered(job)?.list(job, &mut |solution| {
            found.extend(self.allows(solution).then(|| solution.to_vec()));
            most -= 1;
            if most > 0 && found.len() < wanted {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok((most > 0 || found.len() == wanted).then_some(found))
    }

    fn some(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        if let Some(found) = self.first(wanted, GLANCE, job)? {
            return Ok(found);
        }
        if let Some(survey) = self.surveyed(job)?
            && let Some(count) = survey.count(&job.run)?
        {
            let mut draws = Draws::new(0);
            let wanted = count.to_u64().map_or(wanted, |count| count.min(wanted as u64) as usize);
            while let Some(mut found) = survey.sample(32, &mut draws, &job.run)? {
                found.dedup();
                if wanted <= found.len() {
                    found.truncate(wanted);
                    return Ok(found);
                }
            }
        }
        Ok(self.first(wanted, usize::MAX, job)?.unwrap_or_default())
    }
}

impl Filter for Restricted {
    fn allows(&self, solution: &[i64]) -> bool {
        self.within.iter().all(|it| it.allows(&*self.whole, solution))
    }
}

impl Family for Restricted {
    fn survey<'a>(&'a self, scope: Scope<'a>, job: &Job) -> Offered<Box<dyn Survey + 'a>> {
        self.whole.survey(Scope { within: &self.within, ..scope }, job)
    }

    fn counts_one_by_one(&self) -> bool {
        self.whole.counts_one_by_one()
    }

    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Family>> {
        let whole =
            Restriction::decisions(&self.within).and_then(|_| self.whole.narrowed(decision, holds));
        Some(match whole {
            Some(whole) => Arc::new(Self { whole, within: self.within.clone() }),
            None => self.clone().and(Restriction::Decision(decision, holds)),
        })
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        Ok(Box::new(Filtered { listing: self.whole.plain(job)?, by: self }))
    }

    fn counting(&self, job: &Job) -> Offered<Box<dyn Counting + '_>> {
        if job.shard.is_none()
            && let Some(survey) = self.surveyed(job)?.filter(|it| job.allows(it.name()))
            && let Some(count) = survey.count(&job.run)?
        {
            return Ok(Some(Formula::named(survey.name(), |_| Ok(count))));
        }
        let listing =
            self.whole.listing(job)?.filter(|it| job.shard.is_none() && job.allows(it.name()));
        Ok(listing.map(|listing| Box::new(Filtered { listing, by: self }) as _))
    }

    fn listing(&self, job: &Job) -> Offered<Box<dyn Listing + '_>> {
        Ok(self.whole.listing(job)?.map(|listing| Box::new(Filtered { listing, by: self }) as _))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        Some(self)
    }

    fn optimising(&self, goal: Goal) -> Option<Box<dyn Optimising + '_>> {
        let whole = self.whole.optimising(goal)?;
        Some(Box::new(Extreme { family: self, name: whole.name(), maximize: whole.maximizes() }))
    }

    fn weighing(&self, goal: Goal) -> Option<Box<dyn Optimising<i128> + '_>> {
        let whole = self.whole.weighing(goal)?;
        Some(Box::new(Extreme { family: self, name: whole.name(), maximize: whole.maximizes() }))
    }

    fn trace(&self, _: bool, _: &mut Tracer) -> Outcome<()> {
        Err(Reason::failed(InputError::new("this restriction cannot be traced")).into())
    }

    shown_as_whole!();
}

impl Finding for Restricted {
    fn name(&self) -> &'static str {
        "filter"
    }

    fn find(&self, job: &Job) -> Offered<Solution> {
        Ok(self.some(1, job)?.pop())
    }

    fn find_two(&self, job: &Job) -> Offered<Vec<Solution>> {
        self.some(2, job).map(Some)
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.allows(solution) && self.whole.finding().is_none_or(|whole| whole.accepts(solution))
    }
}

/// The optimum, as one end of the histogram.
struct Extreme<'a> {
    family: &'a Restricted,
    name: &'static str,
    maximize: bool,
}

impl<V: Into<i128> + TryFrom<i128>> Optimising<V> for Extreme<'_> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn maximizes(&self) -> bool {
        self.maximize
    }

    fn places(&self) -> u32 {
        self.family.value_places()
    }

    fn optimum(&self, job: &Job, plain: bool) -> Offered<V> {
        let (family, sign) = (self.family, if self.maximize { 1 } else { -1 });
        let survey = if plain { None } else { family.surveyed(job)? };
        let mut best = None;
        match survey.map(|survey| survey.histogram(&job.run)).transpose()?.flatten() {
            Some(histogram) => best = histogram.0.iter().map(|bar| sign * bar.0).max(),
            None => family.plain(job)?.list(job, &mut |solution| {
                best = best.max(Some(sign * family.value(solution)));
                ControlFlow::Continue(())
            })?,
        }
        Ok(best.and_then(|best| (sign * best).try_into().ok()))
    }

    fn keep_to(&self, optimum: V) -> Arc<dyn Family> {
        self.family
            .clone()
            .and(Restriction::Optimum { value: optimum.into(), maximize: self.maximize })
    }
}
