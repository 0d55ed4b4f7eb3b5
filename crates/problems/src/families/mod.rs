//! Each problem as users name it: its reader, its translation for a solver, and its pictures.

pub mod arrange;
pub mod cnf;
pub mod colouring;
mod costs;
pub mod cover;
mod custom;
pub mod equation;
pub mod fill;
pub mod flatzinc;
mod formula;
pub(crate) mod graph;
mod isometry;
pub(crate) mod knight;
pub(crate) mod maze;
pub mod model;
pub mod pack;
pub mod queens;
pub mod rooks;
pub(crate) mod routes;
pub mod subgraphs;
pub mod sudoku;
