//! Grids of 0 (free) and 1 (wall), perhaps below a title and a header that gives their size.

use backtrail::InputError;

use super::MOST_CELLS;
use super::drawing::{Drawing, Legend, is_marker};
use crate::read::{Grid, Line, Size, array, fields, skip_title};
use crate::{board, read};

pub const KIND: &str = "grid of 0 and 1";
pub const EXPECTED: &str = "0 (free) or 1 (wall)";
const LEGEND: Legend = Legend { walls: b"1", has_markers: true, ink: b'#' };
/// Bounds the memory that splitting one row takes.
const LONGEST_ROW: usize = 16 << 20;

pub fn drawing(grid: Grid<u8>, lines: Vec<usize>) -> Result<Drawing, InputError> {
    let mut drawing = Drawing::new(grid, lines, &LEGEND)?;
    drawing.spaced = true;
    Ok(drawing)
}

pub fn read(text: &str) -> Result<Drawing, InputError> {
    if let Some(rows) = array::rows(text, is_array_row)? {
        return grid(rows.iter().map(|(number, text)| Line { number: *number, text }));
    }
    let all = read::lines(text).map(without_comment);
    let mut lines = all.clone().peekable();
    let remarks = skip_title(&mut lines, |c| "01SEGAB".contains(c));
    let first = lines.peek().map_or(0, |line| line.number);
    let mut drawing = with_header(lines.filter(|line| !line.is_blank()))?;
    // A word in place of one cell does not make the first row a title.
    let is_row = |line: &Line| {
        let cells =
            line.text.split([' ', '\t', ',', ';']).filter(|&cell| symbol(cell).is_some()).count();
        cells >= 2 && cells + 1 >= drawing.size.columns
    };
    if let Some(row) = all.take_while(|line| line.number < first).find(is_row) {
        grid([row].into_iter())?;
    }
    drawing.remarks = remarks;
    Ok(drawing)
}

fn is_array_row(text: &str) -> bool {
    let mut symbols = text.chars().filter(|c| c.is_alphanumeric());
    symbols
        .next()
        .is_some_and(|first| first.is_numeric() || symbols.next().is_none_or(char::is_numeric))
}

/// A `#` starts a comment only where it cannot be a cell of a route that was drawn earlier.
fn without_comment(line: Line) -> Line {
    let text = match line.text.split_once("# ") {
        Some((before, after)) if after.contains(char::is_alphabetic) => before,
        _ => line.text,
    };
    Line { text: text.split("//").next().unwrap_or(text), ..line }
}

/// A header such as `10 10` could be a row, so it is one only if the whole is no rectangle.
fn with_header<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> Result<Drawing, InputError> {
    let mut fault = match grid(lines.clone()) {
        Ok(drawing) => return Ok(drawing),
        Err(fault) => fault,
    };
    let top: Vec<_> = lines.clone().take(2).collect();
    let mut headers = Vec::new();
    match top.iter().map(numbers).collect::<Vec<_>>()[..] {
        [Some((rows, Some(columns))), ..] => headers.push((1, Size { rows, columns })),
        [Some((rows, None)), ref second @ ..] => {
            if let [Some((columns, None))] = *second {
                headers.push((2, Size { rows, columns }));
            }
            headers.push((1, Size { rows, columns: rows }));
        }
        _ => {}
    }
    for (length, size) in headers.into_iter().rev() {
        let first = top[0];
        // Otherwise it is more likely a row with a slip in it, or above one.
        let is_sure = size.rows.max(size.columns) < 100
            || first.text.trim().contains(|c: char| !c.is_numeric());
        let error = match grid(lines.clone().skip(length)) {
            Ok(drawing) if drawing.size == size => return Ok(drawing),
            Ok(drawing) if length == 1 && drawing.size.columns == fields(first.text).len() => {
                continue;
            }
            Ok(drawing) => first.error(format!(
                "the header gives the size {size}, but the grid is {}",
                drawing.size
            )),
            Err(error) => board::area(size, MOST_CELLS)
                .map_or_else(|large| first.error(large.to_string()), |_| error),
        };
        if is_sure {
            fault = error;
        }
    }
    Err(fault)
}

/// The one or two sizes on a line that holds nothing else.
fn numbers(line: &Line) -> Option<(usize, Option<usize>)> {
    let mut words =
        line.text.split([' ', '\t', ',', ';', '"', 'x', 'X', '×']).filter(|word| !word.is_empty());
    let number = |word: &str| word.parse().ok().filter(|_| !word.starts_with('0'));
    match [words.next(), words.next(), words.next()] {
        [Some(first), None, _] => Some((number(first)?, None)),
        [Some(first), Some(second), None] => Some((number(first)?, Some(number(second)?))),
        _ => None,
    }
}

fn grid<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> Result<Drawing, InputError> {
    if let Some(line) = lines.clone().find(|line| line.text.len() > LONGEST_ROW) {
        return Err(line.error(format!("this row is over {} MiB long", LONGEST_ROW >> 20)));
    }
    let mut numbers = Vec::new();
    let lines = lines.inspect(|line| numbers.push(line.number));
    let grid = Grid::read(lines, MOST_CELLS, fields, EXPECTED, symbol)?;
    drawing(grid, numbers)
}

fn symbol(cell: &str) -> Option<u8> {
    match *cell.as_bytes() {
        [symbol] if matches!(symbol, b'0' | b'1') || is_marker(symbol) => Some(symbol),
        // As NumPy and spreadsheets write them: 0., 1.0 or 1.000e+00.
        [_, b'.' | b'e' | b'E', ..] => match cell.parse::<f64>().ok()? {
            0.0 => Some(b'0'),
            1.0 => Some(b'1'),
            _ => None,
        },
        _ => None,
    }
}
