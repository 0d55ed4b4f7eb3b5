//! Cells and sizes as users write them.

use std::fmt;
use std::str::FromStr;

use backtrail::InputError;

/// A square of a board, counted from 0 and written `row,column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

/// The size of a board, written `ROWSxCOLUMNS`. One number means a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The height.
    pub rows: usize,
    /// The width.
    pub columns: usize,
}

impl Size {
    /// The number of `cell` in reading order. `role` says what it is, for the message if it is off
    /// the board.
    #[doc(hidden)]
    pub fn locate(self, cell: Cell, role: &str) -> Result<usize, InputError> {
        if cell.row < self.rows && cell.column < self.columns {
            // Queens ask only whether it is on the board, which may have more squares than 32 bits can number.
            Ok(cell.row.saturating_mul(self.columns).saturating_add(cell.column))
        } else {
            let hint = "rows and columns count from 0";
            Err(InputError::new(format!("{role} {cell} is off the {self} board; {hint}")))
        }
    }

    /// The cell with this number in reading order.
    #[doc(hidden)]
    pub fn cell(self, square: usize) -> Cell {
        Cell { row: square / self.columns, column: square % self.columns }
    }
}

fn pair((first, second): (&str, &str)) -> Option<(usize, usize)> {
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

impl FromStr for Cell {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let bare = text.trim_matches(['(', ')', '[', ']', ' ']);
        let cell = bare.split_once(',').and_then(pair).map(|(row, column)| Self { row, column });
        cell.ok_or_else(|| InputError::new("a cell is ROW,COLUMN, counted from 0, such as 0,3"))
    }
}

impl FromStr for Size {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let sides = pair(text.split_once(['x', 'X', '×']).unwrap_or((text, text)));
        let size = sides.map(|(rows, columns)| Self { rows, columns });
        size.ok_or_else(|| InputError::new("a size is ROWSxCOLUMNS, such as 6x8"))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.column)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}
