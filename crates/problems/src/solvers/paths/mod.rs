//! Routes and tours through a graph: the plain searches, and the faster ways to count and optimise.

pub(crate) mod bounded;
pub(crate) mod components;
pub(crate) mod costs;
mod diagram;
pub(crate) mod effort;
pub(crate) mod guided;
pub(crate) mod longest;
mod part;
pub(crate) mod problem;
pub(crate) mod query;
pub(crate) mod search;
pub(crate) mod search_time;
pub(crate) mod shortest;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod tours;
pub(crate) mod walks;
