//! What a family can say of all its solutions at once, and of why it has none.

use std::sync::Arc;

use backtrail::{Count, Decision, Outcome, Run};
use backtrail_circuit::{Draws, Histogram};
use backtrail_solver::{Solution, variables};

use super::Family;
use crate::Job;

/// The number of solutions, and for decisions in any order, perhaps repeated, how many make each.
pub(crate) type Tally = (Count, Vec<(Decision, Count)>);

/// An answer, unless the method declines to give it.
pub(crate) type Offered<T> = Outcome<Option<T>>;

/// What some solutions are kept to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Restriction {
    /// The decision holds, or fails.
    Decision(Decision, bool),
    /// Their [value](Family::value) is the greatest, or else the least, that the earlier ones leave.
    Optimum { value: i128, maximize: bool },
}

impl Restriction {
    pub(crate) fn allows(self, family: &dyn Family, solution: &[i64]) -> bool {
        match self {
            Self::Decision(decision, holds) => variables::holds(decision, solution) == holds,
            Self::Optimum { value, .. } => family.value(solution) == value,
        }
    }

    /// `None` if one of them is an optimum.
    pub(crate) fn decisions(all: &[Self]) -> Option<Vec<(Decision, bool)>> {
        let decision = |own: &Self| match *own {
            Self::Decision(decision, holds) => Some((decision, holds)),
            Self::Optimum { .. } => None,
        };
        all.iter().map(decision).collect()
    }
}

/// What a survey is wanted for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scope<'a> {
    pub(crate) within: &'a [Restriction],
    /// Whether the solutions have been seen to be too many for a quick listing.
    pub(crate) are_many: bool,
}

/// Fast twins, each in about the time of one count, of what the verbs do by listing and by restricted
/// counts. Their answers do not depend on the number of threads.
pub(crate) trait Survey {
    fn name(&self) -> &'static str;

    /// Only a restricted family asks for this.
    fn count(&self, _run: &Run) -> Offered<Count> {
        Ok(None)
    }

    fn marginals(&self, _run: &Run) -> Offered<Tally> {
        Ok(None)
    }

    /// The solutions by their [value](Family::value).
    fn histogram(&self, _run: &Run) -> Offered<Histogram> {
        Ok(None)
    }

    /// So many independent, uniform solutions, or none if there is none.
    fn sample(&self, _samples: usize, _draws: &mut Draws, _run: &Run) -> Offered<Vec<Solution>> {
        Ok(None)
    }
}

/// A given or a constraint that a user wrote.
pub(crate) struct Premise {
    pub(crate) text: String,
    /// The decision that it states, if it is a given.
    pub(crate) decision: Option<Decision>,
}

impl Premise {
    pub(crate) fn named(text: impl Into<String>) -> Self {
        Self { text: text.into(), decision: None }
    }

    pub(crate) fn given(family: &dyn Family, decision: Decision) -> Self {
        Self { text: family.decision_name(decision), decision: Some(decision) }
    }

    /// That a decision `holds`, or fails.
    pub(crate) fn decided(family: &dyn Family, decision: Decision, holds: bool) -> Self {
        let given = Self::given(family, decision);
        if holds { given } else { Self { text: format!("not {}", given.text), ..given } }
    }
}

/// The parts of a problem that a conflict is made of. Fewer of them never have fewer solutions.
pub(crate) trait Premises {
    /// In the order of the input.
    fn all(&self) -> Vec<Premise>;

    /// The problem with its rules and only these, which ascend. Its decisions are the same.
    fn keeping(&self, kept: &[usize]) -> Outcome<Arc<dyn Family>>;

    /// Some that cannot all hold, ascending, if a solver that learns finds them quickly.
    fn core(&self, _job: &Job) -> Offered<Vec<usize>> {
        Ok(None)
    }
}

/// The histogram of a family whose solutions all have one value, by its fast count.
pub(crate) fn one_bar(family: &dyn Family, value: i128, job: &Job) -> Offered<Histogram> {
    let counting = if job.is_plain() { None } else { family.counting(job)? };
    let count = counting.map(|it| it.count(job, None).map_err(|stopped| stopped.with(())));
    Ok(count.transpose()?.map(|count| Histogram::of(value, count)))
}
