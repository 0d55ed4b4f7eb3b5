//! Constraint models: one finite-domain solver, made for listing and counting.
//!
//! Write a [`Model`] and [`build`](Model::build) it, or use one of the fronts: [`equation`], [`fill`]
//! and [`sudoku`].
//!
//! ```
//! use backtrail::Run;
//! use backtrail_problems::Job;
//! use backtrail_problems::model::{Comparison, Model};
//!
//! let mut model = Model::new();
//! let queens: Vec<_> = (0..8).map(|_| model.int(0..=7)).collect();
//! for slope in [0, 1, -1] {
//!     let lines = (0..).zip(&queens).map(|(row, &q)| model.linear(&[(1, q)], slope * row));
//!     let lines: Vec<_> = lines.collect();
//!     let apart = model.all_different(&lines);
//!     model.require(apart);
//! }
//! let job = Job::new(&Run::new());
//! assert_eq!(model.clone().build()?.count(&job)?, 92);
//!
//! let leftward = model.compare(queens[0], Comparison::Less, queens[7]);
//! model.require(leftward);
//! assert_eq!(model.build()?.count(&job)?, 46);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod equation;
pub mod fill;
pub mod sudoku;

mod agenda;
mod branching;
mod builder;
mod compile;
mod count;
mod descent;
mod explain;
mod expressions;
mod front;
mod graph;
mod identity;
mod language;
mod modelled;
mod named;
mod network;
mod operation;
mod propagators;
mod relation;
mod search;
mod solver;
mod store;
#[cfg(test)]
mod tests;
mod values;

pub use self::branching::{ValueChoice, VariableChoice};
pub use self::builder::{Expr, Model};
pub use self::expressions::Comparison;
pub(crate) use self::front::{Front, Prepared};
pub(crate) use self::modelled::Modelled;
pub use self::operation::Rounding;
pub use self::relation::{Predicate, Table};
pub use self::values::Values;
