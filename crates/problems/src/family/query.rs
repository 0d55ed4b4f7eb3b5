//! Which of a problem's solutions are meant.

use std::sync::Arc;

use backtrail::Decision;
use backtrail_solver::variables;

use super::{Classes, Presentation};
use crate::Goal;

/// What `given`, `--best` and `--distinct` have asked for, in any order.
#[derive(Clone, Default)]
pub(crate) struct Query {
    /// In the order in which they were made.
    pub(crate) restrictions: Vec<Restriction>,
    /// Those of them that the solver has not taken in.
    pub(crate) rest: Vec<Restriction>,
    pub(crate) optimised: Option<Optimised>,
    /// With these, one solution stands for each class.
    pub(crate) classes: Option<Arc<Classes>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Restriction {
    /// The decision holds, or fails.
    Decision(Decision, bool),
    /// Their [value](Presentation::value) is the greatest, or else the least, that the earlier ones leave.
    Optimum { value: i128, maximize: bool },
}

#[derive(Clone, Copy)]
pub(crate) struct Optimised {
    pub(crate) goal: Goal,
    pub(crate) name: &'static str,
    /// `None` if there is no solution at all.
    pub(crate) optimum: Option<i128>,
    /// How many of its digits follow the decimal point.
    pub(crate) places: u32,
}

impl Restriction {
    pub(crate) fn decision(&self) -> Option<(Decision, bool)> {
        match *self {
            Self::Decision(decision, holds) => Some((decision, holds)),
            Self::Optimum { .. } => None,
        }
    }

    /// `None` if one of them is an optimum.
    pub(crate) fn decisions(all: &[Self]) -> Option<Vec<(Decision, bool)>> {
        all.iter().map(Self::decision).collect()
    }
}

impl Query {
    /// The decisions that came before the optimum, and those that came after it.
    pub(crate) fn decisions(&self) -> [Vec<(Decision, bool)>; 2] {
        let mut parts = self.restrictions.split(|it| it.decision().is_none());
        [(); 2].map(|()| parts.next().and_then(Restriction::decisions).unwrap_or_default())
    }

    /// Whether some of the solver's solutions are not meant.
    pub(crate) fn is_filtered(&self) -> bool {
        !self.rest.is_empty() || self.classes.is_some()
    }

    /// Whether one of the solver's solutions is meant.
    pub(crate) fn allows(&self, presentation: &dyn Presentation, solution: &[i64]) -> bool {
        self.rest.iter().all(|restriction| match *restriction {
            Restriction::Decision(decision, holds) => variables::holds(decision, solution) == holds,
            Restriction::Optimum { value, .. } => presentation.value(solution) == value,
        }) && self.classes.as_ref().is_none_or(|classes| classes.is_representative(solution))
    }
}
