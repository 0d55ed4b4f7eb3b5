//! Moves on a rectangle whose squares are numbered in reading order.

use backtrail::InputError;

use crate::read::{Cell, Size};

/// Rows down and columns right.
pub(crate) type Offset = (isize, isize);

pub const STRAIGHT: [Offset; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
pub const DIAGONAL: [Offset; 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];
pub const KNIGHT: [Offset; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// The squares that `steps` lead to from `cell`, in their order.
#[inline]
pub fn neighbours(size: Size, cell: Cell, steps: &[Offset]) -> impl Iterator<Item = u32> {
    steps.iter().filter_map(move |&(down, right)| {
        let (row, column) =
            (cell.row.wrapping_add_signed(down), cell.column.wrapping_add_signed(right));
        (row < size.rows && column < size.columns).then(|| (row * size.columns + column) as u32)
    })
}

/// The number of squares, which must be from 1 to `most`.
pub fn area(size: Size, most: usize) -> Result<usize, InputError> {
    match size.rows.checked_mul(size.columns) {
        Some(0) => Err(InputError::new(format!("a {size} board has no squares"))),
        Some(area) if area <= most => Ok(area),
        _ => Err(InputError::new(format!(
            "a {size} board is too large; the limit is {most} squares"
        ))),
    }
}
