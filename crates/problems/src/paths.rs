//! Routes and tours: mazes, graphs and knight's tours, on one solver.
//!
//! A route visits no cell or vertex twice, and its length is its number of moves. A solution is a
//! route's vertices in order: for a board, its squares numbered in reading order.

pub use backtrail_formats::Decimal;
pub use backtrail_formats::graph::{GraphFormat, NamedGraph, Parallel, ReadOptions, edge_columns};
pub use backtrail_formats::maze::reader::MazeFormat;

pub use crate::families::graph::states::through_states;
pub use crate::families::graph::{
    GraphOptions, graph, graph_from_edges, graph_from_edges_with, graph_from_weighted_edges,
};
pub use crate::families::knight::knight;
pub use crate::families::maze::{MazeOptions, Moves, maze, maze_from_rows, open_maze};
