//! Why there is no solution: a minimal conflict.

use backtrail::{Decision, InputError};

use crate::family::Premise;
use crate::{Error, Instance, Job};

/// Givens or constraints that cannot all hold, though they can without any one of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// As the user wrote them, in input order. With none, the rules alone have no solution.
    pub members: Vec<String>,
    /// The decisions that those of them are about which are givens.
    pub decisions: Vec<Decision>,
}

/// Some of `kept` that are still `refuted`, and from which none can be left out. All of them must be
/// refuted. Stretches are left out while that works, and then ever shorter ones.
#[doc(hidden)]
pub fn minimal_conflict<E>(
    mut kept: Vec<usize>,
    mut refuted: impl FnMut(&[usize]) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    let mut stretch = kept.len();
    while stretch > 0 {
        let mut at = 0;
        while at < kept.len() {
            let others = [&kept[..at], kept.get(at + stretch..).unwrap_or_default()].concat();
            if refuted(&others)? { kept = others } else { at += stretch }
        }
        stretch = if stretch == 1 { 0 } else { stretch.min(kept.len()).div_ceil(2) };
    }
    Ok(kept)
}

impl Conflict {
    /// One whose members are no decisions.
    #[doc(hidden)]
    pub fn of(members: Vec<String>) -> Self {
        Self { members, decisions: Vec::new() }
    }
}

impl Instance {
    /// Whether it has givens or constraints for [`why`](Self::why) to blame.
    #[doc(hidden)]
    pub fn may_have_conflict(&self) -> bool {
        !self.query.restrictions.is_empty()
            || self.original.premises(false).is_some_and(|it| !it.all().is_empty())
    }

    /// A minimal conflict among its givens, its constraints and its [restrictions](Self::restricted);
    /// `None` if there is a solution.
    ///
    /// ```
    /// use backtrail_problems::{Job, model::equation::Equation};
    ///
    /// let puzzle = Equation::new(["A < B", "C = 3", "B < A"]).build()?;
    /// let conflict = puzzle.why(&Job::new(&backtrail::Run::new()))?.unwrap();
    /// assert_eq!(conflict.members, ["A < B", "B < A"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why(&self, job: &Job) -> Result<Option<Conflict>, Error> {
        self.refuse_for_all(job, "why")?;
        if self.query.optimised.is_some() {
            return Err(InputError::new("why is about all solutions, not the best").into());
        } else if self.query.classes.is_some() {
            return self.unfolded().why(job);
        } else if self.any_solution(job)?.is_some() {
            return Ok(None);
        }
        let refutes = |solver, decisions: &[(Decision, bool)]| {
            let other = self.solved_by(solver).parts(decisions.iter().copied());
            other.any_solution(job).map(|found| found.is_none())
        };
        let mut restrictions = self.query.decisions().concat();
        let is_blameless = restrictions.is_empty() || refutes(self.original.clone(), &[])?;
        restrictions.retain(|_| !is_blameless);
        let premises = self.original.premises(!is_blameless);
        let mut all = premises.as_ref().map_or(Vec::new(), |premises| premises.all());
        let own = all.len();
        all.extend(restrictions.iter().map(|it| Premise::Decided(it.0, it.1)));

        let learning = premises.as_ref().filter(|_| is_blameless && !job.is_plain());
        let core = learning.map(|premises| premises.core(job)).transpose()?.flatten();
        let kept = minimal_conflict(core.unwrap_or_else(|| (0..all.len()).collect()), |kept| {
            let (first, later) = kept.split_at(kept.partition_point(|&at| at < own));
            let solver =
                premises.as_ref().map_or(Ok(self.original.clone()), |it| it.keeping(first))?;
            refutes(solver, &Vec::from_iter(later.iter().map(|at| restrictions[at - own])))
        })?;
        let mut conflict = Conflict::of(Vec::new());
        for at in kept {
            conflict.members.push(match all[at] {
                Premise::Named(ref name) => name.clone(),
                Premise::Decided(decision, holds) => {
                    conflict.decisions.push(decision);
                    if holds { "" } else { "not " }.to_owned() + &self.decision_name(decision)
                }
            });
        }
        Ok(Some(conflict))
    }
}
