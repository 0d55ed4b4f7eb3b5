//! A model as the user declares it: variables, expressions over them, and what is required.

pub mod builder;
mod digest;
pub mod global;
mod global_operators;
pub mod graph;
pub mod operation;
pub mod operators;
pub mod relation;
mod substitution;
pub mod values;
