//! A compiled model: what to do when each variable changes. It is shared, and never changes.

use backtrail::Decision;

use super::store::{Store, Var};
use crate::solvers::model::expressions::operation::Bounds;
use crate::solvers::model::propagators::{Disequality, Hall, Propagator, Tally};
use crate::solvers::model::search::branching::{Branch, Order};
use crate::solvers::variables::Variable;

/// Stands for the constraint of something that no call of `require` made.
pub(crate) const NO_ORIGIN: u32 = u32::MAX;

/// All the constraints between two small variables, as seen from one of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) to: Var,
    /// Where its support masks start: for each bit here, the bits of `to` that go with it.
    pub(crate) masks: u32,
}

/// A link to a Boolean, with the bits here that go with each of its values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TruthLink {
    pub(crate) to: Var,
    pub(crate) supports: [u64; 2],
}

/// What hangs on one variable.
#[derive(Debug, Default)]
pub(crate) struct WatchLists {
    /// Followed when it is fixed.
    pub(crate) links: Vec<Link>,
    /// Those of the links that are tight enough to follow after any change.
    pub(crate) tight_links: Vec<Link>,
    /// More of those, in a form that is quicker to follow.
    pub(crate) truth_links: Vec<TruthLink>,
    /// The cell of each tally that counts it, and what each of its values adds there.
    pub(crate) tallies: Vec<(u32, [u64; 2])>,
    /// Run when it is fixed.
    pub(crate) disequalities: Vec<Disequality>,
    /// The all-different constraints that it is in, and as which item.
    pub(crate) exclusions: Vec<(u32, u32)>,
    /// The constraints to wake after any change.
    pub(crate) watchers: Vec<u32>,
    /// Every constraint that it is in, links aside.
    pub(crate) constraints: Vec<u32>,
}

/// A propagator. The store's cell of the same number is 1 while it sleeps.
#[derive(Debug)]
pub(crate) struct Constraint {
    pub(crate) propagator: Propagator,
    /// Its variables that are open at the root.
    pub(crate) scope: Box<[Var]>,
    /// The call of `require` that it comes from.
    pub(crate) origin: u32,
    pub(crate) tally: Option<Box<Tally>>,
}

#[derive(Debug, Default)]
pub(crate) struct Network {
    pub(crate) watches: Vec<WatchLists>,
    pub(crate) masks: Vec<u64>,
    pub(crate) constraints: Vec<Constraint>,
    /// What a solver may look for Hall sets in, and for each variable those that it is in.
    pub(crate) halls: Vec<Hall>,
    pub(crate) halls_of: Vec<Vec<u32>>,
    /// For each variable that stands for an expression, the call of `require` that it comes from.
    pub(crate) origins: Vec<u32>,
    /// The domains at the root, and each table's row numbers.
    pub(crate) root: Store,
    pub(crate) rows: Vec<Vec<u32>>,
    /// Whether it is already known that there is no solution.
    pub(crate) is_refuted: bool,
    pub(crate) outputs: Vec<Var>,
    /// The order of a listing: the first `cut` variables are the outputs.
    pub(crate) order: Order,
    pub(crate) cut: usize,
    /// For each of those, the first output that it is.
    pub(crate) output_numbers: Vec<u32>,
    /// The model's own order, in which outputs have no priority.
    pub(crate) free_order: Order,
    /// The objective, and whether more is better.
    pub(crate) objective: Option<(Var, bool)>,
}

impl Network {
    /// What a branch on an output decides.
    pub(crate) fn decision_of(&self, branch: Branch) -> Decision {
        let (low, high) = branch.bounds(&self.root);
        let output = self.output_numbers[self.order.place(branch.var()) as usize];
        Variable::Entry(output as usize).within(low as i64, high as i64)
    }

    /// The variable and the bounds of a decision, if it is about an output.
    pub(crate) fn bounds_of(&self, decision: Decision) -> Option<(Var, Bounds)> {
        let Variable::Entry(output) = Variable::of(decision) else { return None };
        let var = *self.outputs.get(output)?;
        Some((var, (decision.low.into(), decision.high.into())))
    }

    pub(crate) fn is_output(&self, var: Var) -> bool {
        (self.order.place(var) as usize) < self.cut
    }
}
