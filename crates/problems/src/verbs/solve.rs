//! One solution, and whether it is the only one.

use std::ops::ControlFlow;

use backtrail_solver::Solution;

use super::refuse_unused;
use crate::family::Finding;
use crate::family::methods::BACKTRACK;
use crate::{Error, Instance, Job, Method};

/// How many solutions there are, up to two, with the witnesses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// There is no solution.
    None,
    /// There is exactly this one.
    Unique(Vec<i64>),
    /// There are these two, and perhaps more.
    Several(Vec<i64>, Vec<i64>),
}

impl Verdict {
    /// `none`, `unique` or `several`.
    pub fn word(&self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Unique(_) => "unique",
            Self::Several(..) => "several",
        }
    }

    /// The solutions that show it: none, one or two.
    pub fn witnesses(&self) -> Vec<&[i64]> {
        match self {
            Self::None => vec![],
            Self::Unique(only) => vec![only],
            Self::Several(first, second) => vec![first, second],
        }
    }
}

impl Instance {
    /// One solution, the same on every run, and optimal if it [has an objective](Self::has_objective).
    /// `None` proves that there is none.
    pub fn solve(&self, job: &Job) -> Result<Option<Vec<i64>>, Error> {
        refuse_unused(job, "solve", false)?;
        self.best_if_stated(job)?.as_ref().unwrap_or(self).any_solution(job)
    }

    pub(super) fn any_solution(&self, job: &Job) -> Result<Option<Solution>, Error> {
        match self.finding(job) {
            Some(finding) => self.find(finding, job),
            None => Ok(self.first(1, job)?.pop()),
        }
    }

    /// Whether there is exactly one solution.
    pub fn unique(&self, job: &Job) -> Result<Verdict, Error> {
        refuse_unused(job, "unique", false)?;
        if self.factor.is_some() {
            return self.bare().unique(job).map(super::Factor::verdict);
        }
        let finding = self.finding(job);
        let two = finding.map(|finding| self.find_two(finding, job)).transpose()?.flatten();
        let mut found = two.map_or_else(|| self.first(2, job), Ok)?.into_iter();
        Ok(match (found.next(), found.next()) {
            (None, _) => Verdict::None,
            (Some(only), None) => Verdict::Unique(only),
            (Some(first), Some(second)) => Verdict::Several(first, second),
        })
    }

    fn finding(&self, job: &Job) -> Option<&dyn Finding> {
        let is_wanted = |finding: &&dyn Finding| !job.is_plain() && job.allows(finding.name());
        self.shortcut().filter(is_wanted).filter(|_| !self.is_hopeless())
    }

    fn find(&self, finding: &dyn Finding, job: &Job) -> Result<Option<Solution>, Error> {
        job.run.check()?;
        job.note("method", finding.name());
        let found = Vec::from_iter(finding.find(job)?);
        Ok(self.verified(finding, found, 1, job)?.pop())
    }

    /// Up to two solutions; `None` if it takes the listing to tell whether there is a second.
    fn find_two(&self, finding: &dyn Finding, job: &Job) -> Result<Option<Vec<Solution>>, Error> {
        job.run.check()?;
        job.note("method", finding.name());
        if let Some(found) = finding.find_two(job)? {
            return self.verified(finding, found, 2, job).map(Some);
        }
        let Some(first) = self.find(finding, job)? else { return Ok(Some(Vec::new())) };
        let second = finding.another(&first).filter(|second| *second != first);
        second.map(|second| self.verified(finding, vec![first, second], 2, job)).transpose()
    }

    /// Solutions are verified against the rules and, if fewer than `wanted`, by the plain search.
    fn verified(
        &self,
        finding: &dyn Finding,
        found: Vec<Solution>,
        wanted: usize,
        job: &Job,
    ) -> Result<Vec<Solution>, Error> {
        if job.method != Method::Verify {
            return Ok(found);
        }
        let name = finding.name();
        for solution in &found {
            job.note("verified by", "the rules");
            if !finding.accepts(solution) {
                return Err(Error::Mismatch(format!("{name}'s solution breaks the rules")));
            }
        }
        if found.len() < wanted {
            job.note("verified by", BACKTRACK);
            let (own, mut seen) = (found.len(), 0);
            self.plain(job)?.list(job, &mut |_| {
                seen += 1;
                if seen > own { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            if seen > own {
                return Err(Error::Mismatch(format!(
                    "{name} finds {own} solutions, {BACKTRACK} more"
                )));
            }
        }
        Ok(found)
    }

    fn first(&self, wanted: usize, job: &Job) -> Result<Vec<Solution>, Error> {
        let mut found = Vec::new();
        self.bare().list(job, |solution| {
            found.push(solution.to_vec());
            if found.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(found)
    }
}
