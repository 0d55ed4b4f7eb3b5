//! A compiled model: what to do when each variable changes. It is shared, and never changes.

use backtrail::Decision;
use backtrail_solver::variables::Variable;

use super::store::{Store, Var};
use crate::expressions::operation::Bounds;
use crate::propagators::{Disequality, Hall, Propagator, Tally};
use crate::search::branching::{Branch, Order};

/// Stands for the constraint of something that no call of `require` made.
pub const NO_ORIGIN: u32 = u32::MAX;

/// All the constraints between two small variables, as seen from one of them.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub to: Var,
    /// Where its support masks start: for each bit here, the bits of `to` that go with it.
    pub masks: u32,
}

/// A link to a Boolean, with the bits here that go with each of its values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TruthLink {
    pub to: Var,
    pub(crate) supports: [u64; 2],
}

/// What hangs on one variable.
#[derive(Debug, Default)]
pub(crate) struct WatchLists {
    /// Followed when it is fixed.
    pub links: Vec<Link>,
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
    pub watchers: Vec<u32>,
    /// Every constraint that it is in, links aside.
    pub constraints: Vec<u32>,
}

/// A propagator. The store's cell of the same number is 1 while it sleeps.
#[derive(Debug)]
pub struct Constraint {
    pub propagator: Propagator,
    /// Its variables that are open at the root.
    pub scope: Box<[Var]>,
    /// The call of `require` that it comes from.
    pub origin: u32,
    pub tally: Option<Box<Tally>>,
}

#[derive(Debug, Default)]
pub struct Network {
    pub(crate) watches: Vec<WatchLists>,
    pub masks: Vec<u64>,
    pub constraints: Vec<Constraint>,
    /// What a solver may look for Hall sets in, and for each variable those that it is in.
    pub halls: Vec<Hall>,
    pub(crate) halls_of: Vec<Vec<u32>>,
    /// For each variable that stands for an expression, the call of `require` that it comes from.
    pub origins: Vec<u32>,
    /// The domains at the root, and each table's row numbers.
    pub root: Store,
    pub rows: Vec<Vec<u32>>,
    /// Whether it is already known that there is no solution.
    pub is_refuted: bool,
    pub outputs: Vec<Var>,
    /// The order of a listing: the first `cut` variables are the outputs.
    pub order: Order,
    pub cut: usize,
    /// For each of those, the first output that it is.
    pub output_numbers: Vec<u32>,
    /// The model's own order, in which outputs have no priority.
    pub free_order: Order,
    /// The objective, and whether more is better.
    pub objective: Option<(Var, bool)>,
}

impl Network {
    /// What a branch on an output decides.
    pub fn decision_of(&self, branch: Branch) -> Decision {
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
