//! Routes, tours and sets of edges in a graph.
//!
//! `paths` has the searches and the tuned sweep for routes, `frontier` the general sweep, `salesman` the
//! cheapest tours, and `subgraphs` draws on all three.
#![allow(missing_docs, rustdoc::private_intra_doc_links)]
#![allow(clippy::len_without_is_empty, clippy::new_without_default)]

pub mod frontier;
pub mod paths;
pub mod salesman;
pub mod subgraphs;

backtrail_solver::small_in_tests!();
