//! Domains, and running a network of propagators on them.

pub(crate) mod deducer;
mod differences;
pub(crate) mod facts;
pub(crate) mod halls;
pub(crate) mod network;
mod queue;
pub(crate) mod solver;
pub(crate) mod sources;
pub(crate) mod store;
