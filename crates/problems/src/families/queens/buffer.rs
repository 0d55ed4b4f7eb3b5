//! What the kernel works on, with any instructions.
//!
//! Each open row has a buffer of partial boards, as four arrays of masks:
//!
//! ```text
//! columns    taken columns; the bits past the board's edge count as taken
//! rightward  squares of this row attacked along one diagonal
//! leftward   and along the other
//! untried    safe squares of this row that have not had a queen yet
//! ```
//!
//! A pass puts a queen on each board's lowest untried square. The board stays if it has more such
//! squares, and its child joins the next buffer if the next few rows all have a safe square. Both are
//! always written, and kept by moving the write position on.

/// The boards in one pass. A buffer is worked on once it has so many, so it never holds twice that.
pub(super) const BATCH: usize = 128;
/// Room for a vector that is written past the last board.
pub(super) const CAPACITY: usize = 2 * BATCH + 16;
/// Rows checked below a new queen. More cost as much as they save.
#[cfg(target_arch = "x86_64")]
pub(super) const LOOK_AHEAD: usize = 5;

/// A row with no fixed queen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) number: usize,
    /// The squares that no fixed queen attacks.
    pub(super) allowed: u32,
    /// The distance to the next open row.
    pub(super) gap: u32,
}

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Buffer {
    pub(super) masks: [[u32; CAPACITY]; 4],
    pub(super) boards: usize,
}

/// Advances the last `BATCH` boards of a buffer, or all if it has fewer, by one queen. `rows` starts
/// with the buffer's own and has at least two. The children's buffer holds fewer than `BATCH`.
pub(super) type Pass = fn(parents: &mut Buffer, children: &mut Buffer, rows: &[Row]);
