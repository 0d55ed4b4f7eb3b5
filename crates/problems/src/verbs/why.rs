//! Why there is no solution: a minimal conflict.

use backtrail::{Decision, InputError};

use super::suspects::{Judge, Suspects};
use crate::{Error, Instance, Job};

/// Givens or constraints that cannot all hold, though they can without any one of them; or those that a
/// [repair](Instance::repair) leaves out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// As the user wrote them, in input order. With none, the rules alone have no solution.
    pub members: Vec<String>,
    /// The decisions that those of them are about which are givens.
    pub decisions: Vec<Decision>,
    /// What a picture says of the members.
    pub(super) meaning: &'static str,
}

/// Some of `kept` that are still refuted, and from which none can be left out. All of them must be refuted, and they
/// ascend. `core` gives some of those that it is asked about that are refuted, or `None` if they have a solution.
/// Stretches are left out while that works, and then ever shorter ones.
#[doc(hidden)]
pub fn minimal_conflict<E>(
    mut kept: Vec<usize>,
    mut core: impl FnMut(&[usize]) -> Result<Option<Vec<usize>>, E>,
) -> Result<Vec<usize>, E> {
    let mut stretch = kept.len();
    while stretch > 0 {
        let mut at = 0;
        while let Some(&first) = kept.get(at) {
            match core(&[&kept[..at], kept.get(at + stretch..).unwrap_or_default()].concat())? {
                Some(core) => (at, kept) = (core.partition_point(|&it| it < first), core),
                None => at += stretch,
            }
        }
        stretch = if stretch == 1 { 0 } else { stretch.min(kept.len()).div_ceil(2) };
    }
    Ok(kept)
}

impl Conflict {
    /// One whose members are no decisions.
    #[doc(hidden)]
    pub fn of(members: Vec<String>) -> Self {
        Self { members, decisions: Vec::new(), meaning: "What is orange is to blame" }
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
        let Some(all) = self.without_solution(job)? else { return Ok(None) };
        let mut restrictions = self.query.decisions().concat();
        let is_blameless = restrictions.is_empty()
            || all.solved_by(self.original.clone()).any_solution(job)?.is_none();
        restrictions.retain(|_| !is_blameless);
        let suspects = Suspects::of(&all, restrictions);
        let (own, every) = (suspects.own_core(job)?, Vec::from_iter(0..suspects.len()));
        let selectors = own.is_none().then(|| suspects.selectors(job)).flatten();
        let mut judge = Judge::new(&suspects, selectors.as_ref(), job);
        let first =
            if is_blameless && selectors.is_some() { judge.core(&every, job)? } else { own };
        let conflict = minimal_conflict(first.unwrap_or(every), |kept| {
            // No core narrows decisions down, so that the conflict keeps to the last ones where it can.
            let core = judge.core(kept, job)?;
            Ok::<_, Error>(core.map(|core| if is_blameless { core } else { kept.to_vec() }))
        })?;
        Ok(Some(Conflict {
            meaning: "What is orange is enough to leave no solution",
            ..suspects.named(conflict)
        }))
    }

    /// All its solutions, whatever their class, if there are none.
    pub(super) fn without_solution(&self, job: &Job) -> Result<Option<Self>, Error> {
        self.refuse_for_all(job, "why")?;
        if self.query.optimised.is_some() {
            return Err(InputError::new("why is about all solutions, not the best").into());
        }
        let all = self.unfolded();
        Ok(all.any_solution(job)?.is_none().then_some(all))
    }
}
