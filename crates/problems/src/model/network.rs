//! A compiled model: what to do when each variable changes. It is shared, and never changes.

use super::branching::Order;
use super::propagators::{Disequality, Propagator};
use super::store::{Store, Var};

/// Stands for the constraint of something that no call of `require` made.
pub(super) const NO_ORIGIN: u32 = u32::MAX;

/// All the constraints between two small variables, as seen from one of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) to: Var,
    /// Where its support masks start: for each bit here, the bits of `to` that go with it.
    pub(super) masks: u32,
}

/// What hangs on one variable.
#[derive(Debug, Default)]
pub(super) struct Hooks {
    /// Followed when it is fixed.
    pub(super) links: Vec<Link>,
    /// Those of the links that are tight enough to follow after any change.
    pub(super) tight_links: Vec<Link>,
    /// Run when it is fixed.
    pub(super) disequalities: Vec<Disequality>,
    /// The all-different constraints that it is in, and as which item.
    pub(super) exclusions: Vec<(u32, u32)>,
    /// The constraints to wake after any change.
    pub(super) watchers: Vec<u32>,
    /// Every constraint that it is in, links aside.
    pub(super) constraints: Vec<u32>,
}

/// A propagator. The store's cell of the same number is 1 while it sleeps.
#[derive(Debug)]
pub(super) struct Constraint {
    pub(super) propagator: Propagator,
    /// Its variables that are open at the root.
    pub(super) scope: Box<[Var]>,
    /// The call of `require` that it comes from.
    pub(super) origin: u32,
}

#[derive(Debug, Default)]
pub(super) struct Network {
    pub(super) hooks: Vec<Hooks>,
    pub(super) masks: Vec<u64>,
    pub(super) constraints: Vec<Constraint>,
    /// For each variable that stands for an expression, the call of `require` that it comes from.
    pub(super) origins: Vec<u32>,
    /// The domains at the root, and each table's row numbers.
    pub(super) root: Store,
    pub(super) rows: Vec<Vec<u32>>,
    /// Whether it is already known that there is no solution.
    pub(super) is_refuted: bool,
    pub(super) outputs: Vec<Var>,
    /// The order of a listing: the first `cut` variables are the outputs.
    pub(super) order: Order,
    pub(super) cut: usize,
    /// The model's own order, in which outputs have no priority.
    pub(super) free_order: Order,
    /// The objective, and whether more is better.
    pub(super) objective: Option<(Var, bool)>,
}

impl Network {
    pub(super) fn is_output(&self, var: Var) -> bool {
        (self.order.place(var) as usize) < self.cut
    }
}
