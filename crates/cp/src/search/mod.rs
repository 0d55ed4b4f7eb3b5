//! Searching a network for solutions.

pub mod branch_and_bound;
pub mod branching;
pub mod depth_first;
pub mod heuristics;
pub mod plain;
