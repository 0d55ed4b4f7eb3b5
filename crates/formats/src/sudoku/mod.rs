//! Sudokus as they are written, one to a file or many.

mod heading;
pub mod reader;
mod rows;
pub mod symbols;
