//! Conflict-driven clause learning: the one core that finds, lists, simplifies and counts.

mod activity;
mod learning;
mod propagator;
mod solver;
mod walk;

pub(super) use self::propagator::{Conflict, FALSE, OPEN, Propagator, TRUE};
pub(super) use self::solver::Solver;
