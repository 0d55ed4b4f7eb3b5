//! One solution of each class under some symmetries, by listing and folding.
//!
//! A class is represented by the solution with the least hash. Any stretch of a listing then has its
//! share of them, where the least in lexicographic order might all come late. Shards of the classes
//! depend on this choice, so it must not change.

use std::ops::ControlFlow;
use std::sync::Arc;

use backtrail::{InputError, Outcome, Reason};
use backtrail_solver::Solution;
use backtrail_solver::word::mix;
use backtrail_view::Tracer;

use super::filtered::{Filter, Filtered, shown_as_whole};
use super::{Counting, Family, Finding, Listing, Offered, Symmetries, Tree};
use crate::Job;

pub(crate) struct Classes {
    whole: Arc<dyn Family>,
    pub(crate) symmetries: Symmetries,
    /// A representative has the least member of the anchor that any of its class has. So only the
    /// `confined` family need be listed.
    anchor: Vec<u32>,
    confined: Arc<dyn Family>,
}

impl Classes {
    pub(crate) fn new(whole: Arc<dyn Family>, symmetries: Symmetries) -> Self {
        let (anchor, confined) =
            whole.confined(&symmetries.group).unwrap_or_else(|| (Vec::new(), whole.clone()));
        Self { whole, symmetries, anchor, confined }
    }

    fn rank<'a>(&self, solution: &'a [i64]) -> (Option<i64>, u64, &'a [i64]) {
        let is_anchor = |&member: &i64| self.anchor.binary_search(&(member as u32)).is_ok();
        let hash = solution.iter().fold(0, |hash, &number| mix(hash, number as u64));
        (solution.iter().copied().find(is_anchor), hash, solution)
    }

    /// The solution that stands for the class of this one, and how many symmetries fix it.
    pub(crate) fn representative(&self, solution: &[i64]) -> (Solution, u64) {
        let (mut least, mut image, mut fixing) = (solution.to_vec(), Vec::new(), 1);
        for element in self.symmetries.group.elements() {
            self.symmetries.image(element, solution, &mut image);
            fixing += u64::from(image == solution);
            if self.rank(&image) < self.rank(&least) {
                std::mem::swap(&mut least, &mut image);
            }
        }
        (least, fixing)
    }

    /// Up to `wanted` representatives: those of the solutions `found`, and then of a listing.
    fn some(&self, found: &[Solution], wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        let mut all = Vec::new();
        let mut add = |solution: &[i64]| {
            all.extend(Some(self.representative(solution).0).filter(|own| !all.contains(own)));
            if all.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if found.iter().try_for_each(|solution| add(solution)).is_continue() {
            let fast = self.confined.listing(job)?;
            fast.map_or_else(|| self.confined.plain(job).map(|it| it as _), Ok)?
                .list(job, &mut add)?;
        }
        Ok(all)
    }
}

impl Filter for Classes {
    fn allows(&self, solution: &[i64]) -> bool {
        let (own, mut image) = (self.rank(solution), Vec::with_capacity(solution.len()));
        self.symmetries.group.elements().iter().all(|element| {
            self.symmetries.image(element, solution, &mut image);
            own <= self.rank(&image)
        })
    }
}

impl Family for Classes {
    fn counts_one_by_one(&self) -> bool {
        true
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        Ok(Box::new(Filtered { listing: self.confined.plain(job)?, by: self }))
    }

    fn counting(&self, job: &Job) -> Offered<Box<dyn Counting + '_>> {
        let listing =
            self.confined.listing(job)?.filter(|it| job.shard.is_none() || it.can_shard());
        Ok(listing.map(|listing| Box::new(Filtered { listing, by: self }) as _))
    }

    fn listing(&self, job: &Job) -> Offered<Box<dyn Listing + '_>> {
        Ok(self.confined.listing(job)?.map(|listing| Box::new(Filtered { listing, by: self }) as _))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        Some(self)
    }

    fn trace(&self, _: bool, _: &mut Tracer) -> Outcome<()> {
        let why = "a trace follows the search for all solutions; leave out --distinct";
        Err(Reason::failed(InputError::new(why)).into())
    }

    shown_as_whole!();
}

impl Finding for Classes {
    fn name(&self) -> &'static str {
        self.whole.finding().map_or("folding", Finding::name)
    }

    fn find(&self, job: &Job) -> Offered<Solution> {
        match self.whole.finding() {
            Some(whole) => Ok(whole.find(job)?.map(|found| self.representative(&found).0)),
            None => Ok(self.some(&[], 1, job)?.pop()),
        }
    }

    fn find_two(&self, job: &Job) -> Offered<Vec<Solution>> {
        let Some(whole) = self.whole.finding() else { return self.some(&[], 2, job).map(Some) };
        let found = match whole.find_two(job)? {
            Some(found) => found,
            None => whole
                .find(job)?
                .into_iter()
                .flat_map(|it| [whole.another(&it), Some(it)])
                .flatten()
                .collect(),
        };
        if found.is_empty() { Ok(Some(found)) } else { self.some(&found, 2, job).map(Some) }
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.allows(solution) && self.whole.finding().is_none_or(|whole| whole.accepts(solution))
    }
}
