//! Domains, and running a network of propagators on them.

mod differences;
pub(crate) mod halls;
pub(crate) mod network;
mod queue;
pub(crate) mod solver;
pub(crate) mod store;
