//! Packing puzzles.

use backtrail_problems::InputError;
use backtrail_problems::pack::{Board, PackOptions, Pieces};
use pyo3::prelude::*;

use crate::errors::invalid;
use crate::families::made;
use crate::instance::Instance;

type Cells = Vec<[i32; 3]>;

/// A word, or else a drawing; or cells.
#[derive(FromPyObject)]
pub(crate) enum Given<T> {
    Text(String, bool),
    Cells(T),
}

impl<T> Given<T> {
    fn load<U: std::str::FromStr<Err = InputError>>(
        self,
        read: fn(&str) -> Result<U, InputError>,
        from_cells: fn(T) -> Result<U, InputError>,
    ) -> PyResult<U> {
        let loaded = match self {
            Self::Text(word, true) => word.parse(),
            Self::Text(drawing, false) => read(&drawing),
            Self::Cells(cells) => from_cells(cells),
        };
        loaded.map_err(invalid)
    }
}

#[pyfunction]
pub(crate) fn pack(
    board: Given<Cells>,
    pieces: Given<Vec<(String, Cells)>>,
    repeat: bool,
    copies: Vec<(String, [u32; 2])>,
    no_flip: bool,
    holes: u32,
) -> PyResult<Instance> {
    let mut options = PackOptions::default();
    (options.repeat, options.no_flip, options.holes) = (repeat, no_flip, holes);
    options.copies = copies.into_iter().map(|(name, [least, most])| (name, least..=most)).collect();
    let board = board.load(Board::read, Board::from_cells)?;
    made(backtrail_problems::pack::pack(
        &board,
        &pieces.load(Pieces::read, Pieces::from_cells)?,
        &options,
    ))
}
