//! A model as the user declares it: variables, expressions over them, and what is required.

pub(crate) mod builder;
mod digest;
pub(crate) mod global;
mod global_operators;
pub(crate) mod graph;
pub(crate) mod operation;
pub(crate) mod operators;
pub(crate) mod partition;
pub(crate) mod relation;
mod static_order;
mod substitution;
pub(crate) mod values;
