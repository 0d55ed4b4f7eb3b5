//! The graph type, its traversals, orders of small frontier, and the polynomial algorithms.

mod adjacency;
pub(crate) mod blocks;
pub(crate) mod breadth_first;
pub(crate) mod determinant;
mod disjoint_sets;
mod incidence;
pub(crate) mod matching;
pub(crate) mod order;
pub(crate) mod shortest;
pub(crate) mod steiner;
pub(crate) mod strong;

pub(crate) use self::adjacency::{Graph, UNREACHABLE};
pub(crate) use self::disjoint_sets::DisjointSets;
pub(crate) use self::incidence::Incidence;
