//! Mazes as they are drawn.

mod ascii;
pub mod digits;
pub mod drawing;
mod fenced;
mod moving_ai;
pub mod reader;

/// The most cells in a maze: 4096 by 4096.
pub const MOST_CELLS: usize = 1 << 24;
/// The most rows in a drawing, whose readers hold a record for each.
pub const MOST_ROWS: usize = 1 << 22;
