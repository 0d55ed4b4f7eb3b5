//! Routes and tours through a graph: the plain searches, and the faster ways to count and optimise.

pub mod bounded;
pub mod components;
pub mod costs;
mod diagram;
pub mod guided;
pub mod longest;
pub mod pace;
mod part;
pub mod problem;
pub mod query;
pub mod search;
pub mod search_time;
pub mod shortest;
pub mod sweep;
#[cfg(test)]
mod tests;
pub mod tours;
pub mod walks;
