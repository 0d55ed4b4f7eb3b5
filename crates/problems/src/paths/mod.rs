//! Routes and tours: mazes, graphs and knight's tours, on one solver.

mod graph;
mod query;
mod sweep;
