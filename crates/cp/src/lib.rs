//! The finite-domain solver.
//!
//! A model's `expressions` are compiled to `propagators`, which `propagation` runs to a fixed point.
//! `search` finds solutions, and `count` counts them by components. `learning` is a second solver,
//! for hard models. `task` lets them take turns.
#![allow(missing_docs, clippy::len_without_is_empty, clippy::new_without_default)]

pub mod compile;
pub mod count;
pub mod expressions;
mod finders;
pub mod learning;
pub mod propagation;
pub mod propagators;
pub mod search;
mod shares;
pub mod task;
