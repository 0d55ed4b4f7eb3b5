//! Routes and tours: mazes, graphs and knight's tours, on one solver.
//!
//! A route visits no cell or vertex twice, and its length is its number of moves. A solution is a
//! route's vertices in order: for a board, its squares numbered in reading order.

pub(crate) mod board;
mod counting;
pub(crate) mod methods;
pub(crate) mod presentation;
mod reach;
mod survey;
#[cfg(test)]
mod tests;
mod trace;
pub(crate) mod weighted;

pub use crate::families::graph::{
    GraphFormat, GraphOptions, NamedGraph, Parallel, ReadOptions, edge_columns, graph,
    graph_from_edges, graph_from_edges_with, graph_from_weighted_edges,
};
pub use crate::families::knight::knight;
pub use crate::families::maze::{MazeFormat, MazeOptions, Moves, maze, maze_from_rows, open_maze};
pub use crate::family::Decimal;
