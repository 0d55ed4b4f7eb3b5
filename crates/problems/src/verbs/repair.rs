//! The fewest givens or constraints without which there is a solution.
//!
//! A repair has a member of every conflict. So the smallest set that hits the conflicts so far is tried, and if that is
//! no repair, what is left has another conflict (implicit hitting sets: Davies and Bacchus, 2011). Where the family
//! has selectors, that takes turns with one optimisation over them.

use backtrail::InputError;
use backtrail_solver::{Tuning, portfolio};

use super::suspects::{Judge, NODE_WORK, Suspects};
use super::{Conflict, minimal_conflict};
use crate::families::model::{Model, Modelled};
use crate::{Error, Instance, Job, Method};

/// The nodes of the first turn of the optimisation. It starts afresh in each.
const FIRST_NODES: Tuning<u64> = Tuning::new(1 << 17).in_tests(8);

/// Minimal conflicts among so many members.
struct HittingSets {
    members: usize,
    conflicts: Vec<Vec<usize>>,
    /// A set that hits them all, and whether no smaller one does.
    hitting: Vec<usize>,
    is_smallest: bool,
    /// The smallest repair so far.
    best: Option<Vec<usize>>,
}

impl HittingSets {
    fn new(members: usize) -> Self {
        Self { members, conflicts: Vec::new(), hitting: Vec::new(), is_smallest: true, best: None }
    }

    /// Asks about the members that are not in the hitting set. It returns the answer once that is known.
    fn step<E: From<Error>>(
        &mut self,
        job: &Job,
        mut core: impl FnMut(&[usize]) -> Result<Option<Vec<usize>>, E>,
    ) -> Result<Option<Vec<usize>>, E> {
        let kept = Vec::from_iter((0..self.members).filter(|it| !self.hitting.contains(it)));
        if let Some(refuted) = core(&kept)? {
            let conflict = minimal_conflict(refuted, core)?;
            if conflict.is_empty() {
                return Ok(Some(conflict));
            }
            // Until there is a repair, any hitting set will do to find further conflicts.
            let uses = |it: &&usize| self.conflicts.iter().filter(|own| own.contains(it)).count();
            self.hitting.extend(conflict.iter().max_by_key(uses));
            self.hitting.sort_unstable();
            self.conflicts.push(conflict);
            self.is_smallest = false;
            return Ok(None);
        } else if self.is_smallest {
            return Ok(Some(self.hitting.clone()));
        }
        let found = std::mem::take(&mut self.hitting);
        let best = self.best.take().filter(|best| best.len() <= found.len()).unwrap_or(found);
        (self.hitting, self.is_smallest) = (self.smallest(job)?, true);
        Ok(Some(self.best.insert(best).clone()).filter(|best| best.len() == self.hitting.len()))
    }

    fn smallest(&self, job: &Job) -> Result<Vec<usize>, Error> {
        let (mut model, mut members) = (Model::new(), self.conflicts.concat());
        members.sort_unstable();
        members.dedup();
        let taken = Vec::from_iter(members.iter().map(|_| model.bool()));
        for conflict in &self.conflicts {
            let own =
                conflict.iter().map(|member| taken[members.partition_point(|it| it < member)]);
            let is_hit = model.any(&Vec::from_iter(own));
            model.require(is_hit);
        }
        let size = model.sum(&taken);
        model.minimize(size);
        let found = model.build()?.solve(&job.alone())?.unwrap_or_default();
        Ok(members.into_iter().zip(found).filter(|it| it.1 == 1).map(|it| it.0).collect())
    }
}

/// The fewest of so many `members` without which the others are not refuted, ascending. All of them must be. It is
/// empty if even none of them are. `core` is as for [`minimal_conflict`].
#[doc(hidden)]
pub fn smallest_repair<E: From<Error>>(
    members: usize,
    job: &Job,
    mut core: impl FnMut(&[usize]) -> Result<Option<Vec<usize>>, E>,
) -> Result<Vec<usize>, E> {
    let mut sets = HittingSets::new(members);
    loop {
        if let Some(repair) = sets.step(job, &mut core)? {
            return Ok(repair);
        }
    }
}

impl Instance {
    /// A smallest set of its givens, its constraints and its [restrictions](Self::restricted) without which there is
    /// a solution; `None` if there is one already. It has no members if there is no repair, because the rules alone have
    /// no solution.
    ///
    /// ```
    /// use backtrail_problems::{Job, model::equation::Equation};
    ///
    /// let puzzle = Equation::new(["A < B", "B < A", "B + 1 < A"]).build()?;
    /// let repair = puzzle.repair(&Job::new(&backtrail::Run::new()))?.unwrap();
    /// assert_eq!(repair.members, ["A < B"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn repair(&self, job: &Job) -> Result<Option<Conflict>, Error> {
        let Some(all) = self.without_solution(job)? else { return Ok(None) };
        let suspects = Suspects::of(&all, self.query.decisions().concat());
        let repair = suspects.repair(job)?;
        if job.method == Method::Verify {
            let mut plain = job.clone();
            plain.method = Method::Backtrack;
            let (own, other) = (repair.len(), suspects.repair(&plain)?.len());
            let kept = Vec::from_iter((0..suspects.len()).filter(|it| !repair.contains(it)));
            if own != other
                || own > 0 && Judge::new(&suspects, None, job).core(&kept, job)?.is_some()
            {
                let message =
                    format!("a repair of {own} is not one of the {other} by backtracking");
                return Err(Error::Mismatch(message));
            }
        }
        if repair.is_empty() && Suspects::of(&all, Vec::new()).len() > suspects.premises() {
            let why = "it has no solution even with nothing given; repair that problem first";
            return Err(InputError::new(why).into());
        }
        Ok(Some(Conflict {
            meaning: "Without what is orange there is a solution",
            ..suspects.named(repair)
        }))
    }
}

impl Suspects<'_> {
    fn repair(&self, job: &Job) -> Result<Vec<usize>, Error> {
        let Some(selectors) = self.selectors(job).filter(|_| self.len() > 0) else {
            let mut judge = Judge::new(self, None, job);
            // It also refuses what no conflict can be found in.
            let mut first = Some(self.own_core(job)?.unwrap_or_else(|| (0..self.len()).collect()));
            return smallest_repair(self.len(), job, |kept| match first.take() {
                None => judge.core(kept, job),
                known => Ok(known),
            });
        };
        let (most, mut sets) =
            (Modelled::instance(selectors.most())?, HittingSets::new(self.len()));
        let mut judge = Judge::new(self, Some(&selectors), job);
        for nodes in portfolio::rounds(FIRST_NODES.get(), 4.0) {
            if let Some(found) = job.attempt(nodes, |own| most.solve(own))? {
                let dropped = found.into_iter().flatten().zip(0..).filter(|it| it.0 == 0);
                return Ok(dropped.map(|it| it.1).collect());
            }
            judge.allowance = nodes.saturating_mul(NODE_WORK.get());
            loop {
                match sets.step(job, |kept| judge.core(kept, job)) {
                    Ok(Some(repair)) => return Ok(repair),
                    Ok(None) => {}
                    Err(Error::Stopped(_)) if judge.allowance == 0 && job.run.check().is_ok() => {
                        break;
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        unreachable!("the rounds have no end")
    }
}
