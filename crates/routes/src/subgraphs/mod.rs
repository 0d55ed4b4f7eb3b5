//! Sets of edges that have a shape: cycles, trees, matchings, links, partitions and more.

pub mod direct;
pub mod finding;
pub mod rival;
pub mod search;
mod swept;
pub mod wanted;
