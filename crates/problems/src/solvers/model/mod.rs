//! The finite-domain solver.
//!
//! A model's `expressions` are compiled to `propagators`, which `propagation` runs to a fixed point.
//! `search` finds solutions, and `count` counts them by components. `learning` is a second solver,
//! for hard models. `task` lets them take turns.

pub(crate) mod compile;
pub(crate) mod count;
pub(crate) mod expressions;
mod finders;
pub(crate) mod learning;
pub(crate) mod propagation;
pub(crate) mod propagators;
pub(crate) mod search;
mod shares;
pub(crate) mod task;
