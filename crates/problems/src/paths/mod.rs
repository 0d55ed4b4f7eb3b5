//! Routes and tours: mazes, graphs and knight's tours, on one solver.
//!
//! A route visits no cell or vertex twice, and its length is its number of moves. A solution is a
//! route's vertices in order: for a board, its squares numbered in reading order.

mod board;
mod course;
mod front;
mod graph;
mod knight;
mod longest;
mod maze;
mod network;
mod query;
mod routes;
mod search;
mod shortest;
mod story;
mod sweep;
#[cfg(test)]
mod tests;

pub use self::knight::knight;
pub use self::maze::{MazeOptions, Moves, maze, maze_from_rows, open_maze};
pub use self::network::{GraphOptions, graph, graph_from_edges};
