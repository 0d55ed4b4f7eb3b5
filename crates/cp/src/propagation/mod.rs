//! Domains, and running a network of propagators on them.

pub mod deducer;
mod differences;
pub mod facts;
pub mod halls;
pub mod network;
pub mod pencil;
mod queue;
pub mod solver;
pub mod sources;
pub mod store;
