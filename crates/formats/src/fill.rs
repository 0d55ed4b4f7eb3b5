//! Grids to be filled, of `.` (a cell), `#` (none) and numbers (givens).

use std::ops::RangeInclusive;

use backtrail::InputError;

use crate::read;
use crate::read::{Grid, Line, characters, fields, skip_title};

const MOST_SQUARES: usize = 128 * 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    Open,
    Absent,
    Given(i64),
}

/// The rows, and remarks on what was skipped above them.
fn rows(text: &str) -> (impl Iterator<Item = Line<'_>> + Clone, Vec<String>) {
    let mut lines = read::lines(text).peekable();
    let remarks = skip_title(&mut lines, |c| c.is_ascii_digit() || matches!(c, '.' | '#'));
    (lines.filter(|line| !line.is_blank()), remarks)
}

pub fn read(text: &str) -> Result<(Grid<Square>, Vec<String>), InputError> {
    let (lines, remarks) = rows(text);
    read::check_titles(text, lines.clone().next().as_ref())?;
    if let Some(line) = lines.clone().find(|line| line.text.len() > 32 * MOST_SQUARES) {
        return Err(
            line.error(format!("this row is too long for a grid of at most {MOST_SQUARES} cells"))
        );
    }
    // Nothing parts the cells of a single column, so "12" could be taken for two.
    let is_column = lines.clone().any(|line| characters(line.text).nth(1).is_none());
    let split = |row| match str::trim(row) {
        number if is_column && number.parse::<i64>().is_ok() => vec![number],
        _ => fields(row),
    };
    let parse = |cell: &str| match cell {
        "." => Some(Square::Open),
        "#" => Some(Square::Absent),
        _ => cell.replace('−', "-").parse().ok().map(Square::Given),
    };
    let expected = ". (a cell), # (none) or a whole number";
    let grid = Grid::read(lines, MOST_SQUARES, split, expected, parse)?;
    if grid.cells.iter().all(|&square| square == Square::Absent) {
        return Err(InputError::new("the grid has no cell; a cell is written . and # means none"));
    }
    Ok((grid, remarks))
}

pub fn check_givens(
    text: &str,
    grid: &Grid<Square>,
    values: &RangeInclusive<i64>,
) -> Result<(), InputError> {
    for (line, row) in rows(text).0.zip(grid.cells.chunks(grid.columns)) {
        for square in row {
            if let Square::Given(value) = square
                && !values.contains(value)
            {
                let (low, high) = (values.start(), values.end());
                return Err(
                    line.error(format!("the given {value} is not among the values {low}..{high}"))
                );
            }
        }
    }
    Ok(())
}
