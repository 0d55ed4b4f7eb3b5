//! Drawings with walls between the cells: `+--+`, and the `o---o` of micromouse files.
//!
//! The posts stand on a regular lattice, whose pitch is the size of a cell.

use backtrail::InputError;
use num_integer::gcd;

use super::MOST_ROWS;
use super::drawing::{Drawing, Legend, is_marker};
use crate::read;
use crate::read::{Grid, Line, Size, skip_title};

const LEGEND: Legend = Legend { walls: b"-|+o", has_markers: true, ink: b'*' };
/// The most characters in a drawing: enough for 2800 by 2800 cells in the micromouse format.
const LARGEST_CANVAS: usize = 1 << 26;

fn is_post(symbol: u8) -> bool {
    matches!(symbol, b'+' | b'o')
}

/// Whether a trimmed line looks like a row of posts, or of walls between cells.
pub(crate) fn is_row(text: &str) -> bool {
    let is_side =
        |symbol: Option<u8>| symbol.is_some_and(|symbol| symbol == b'|' || is_post(symbol));
    let is_drawn = |symbol: &u8| LEGEND.walls.contains(symbol) || *symbol == b' ';
    (is_side(text.bytes().next()) || is_side(text.bytes().last()))
        && 2 * text.bytes().filter(is_drawn).count() > text.len()
}

pub(crate) fn read(text: &str) -> Result<Drawing, InputError> {
    let mut lines = read::lines(text).peekable();
    let mut remarks = skip_title(&mut lines, |c| "+o-|SEGAB".contains(c));
    let mut rows: Vec<_> = lines.filter(|line| !line.text.is_empty()).take(MOST_ROWS + 1).collect();
    if let Some(line) = rows.get(MOST_ROWS) {
        return Err(line.error(format!("the drawing has over {MOST_ROWS} rows")));
    }
    while rows.pop_if(|line| line.is_blank()).is_some() {}
    let Some(&top) = rows.first() else { return Err(InputError::new("the input holds no grid")) };
    // An editor that trims lines leaves nothing of a row without walls.
    let has_posts = |line: &Line| line.text.bytes().any(is_post);
    let (mut at, mut filled) = (0, Vec::with_capacity(rows.len()));
    while let Some(&line) = rows.get(at) {
        filled.push(line);
        at += 1;
        if has_posts(&line)
            && rows.get(at).is_some_and(|next| has_posts(next) && next.number > line.number + 1)
        {
            filled.push(Line { number: line.number + 1, text: "" });
        }
    }
    let rows = filled;

    let canvas = canvas(&rows, top)?;
    let pitch = pitch(&canvas, &rows)?;
    for (row, symbols) in canvas.cells.chunks(canvas.columns).enumerate() {
        check(symbols, row, pitch, &canvas).map_err(|fault| rows[row].error(fault))?;
    }
    let mut drawing =
        Drawing::with_pitch(canvas, pitch, rows.iter().map(|line| line.number).collect(), &LEGEND)?;
    drawing.remarks.append(&mut remarks);
    Ok(drawing)
}

/// The drawing as a rectangle as wide as its `top` wall, without the indent.
fn canvas(rows: &[Line], top: Line) -> Result<Grid<u8>, InputError> {
    let left = top.text.len() - top.text.trim_start_matches([' ', '\t']).len();
    let columns = top.text.trim_end().chars().count() - left;
    if rows.len().saturating_mul(columns) > LARGEST_CANVAS {
        return Err(top.error(format!("the drawing has over {LARGEST_CANVAS} characters")));
    }
    let mut cells = Vec::with_capacity(rows.len() * columns);
    for line in rows {
        let end = cells.len() + columns;
        for (at, symbol) in line.text.trim_end().chars().enumerate() {
            let symbol = if symbol == '\u{a0}' { ' ' } else { symbol };
            let is_known =
                |&byte: &u8| byte == b' ' || LEGEND.walls.contains(&byte) || is_marker(byte);
            match u8::try_from(symbol).ok().filter(is_known) {
                _ if at < left && symbol.is_whitespace() => {}
                _ if at < left || cells.len() == end => {
                    return Err(line
                        .error(format!("this row is wider than the wall on line {}", top.number)));
                }
                Some(byte) => cells.push(byte),
                None => {
                    let expected = "+ or o (post), - or | (wall), a space, S (start) or G (goal)";
                    return Err(line.error(format!(
                        "character {} is {symbol:?}; expected {expected}",
                        at + 1
                    )));
                }
            }
        }
        cells.resize(end, b' ');
    }
    Ok(Grid { rows: rows.len(), columns, cells })
}

fn pitch(canvas: &Grid<u8>, rows: &[Line]) -> Result<Size, InputError> {
    let mut pitch = Size { rows: 0, columns: 0 };
    for (place, _) in canvas.cells.iter().enumerate().filter(|&(_, &symbol)| is_post(symbol)) {
        let (row, column) = (place / canvas.columns, place % canvas.columns);
        pitch = Size { rows: gcd(pitch.rows, row), columns: gcd(pitch.columns, column) };
        if pitch.rows == 1 || pitch.columns == 1 {
            return Err(rows[row].error("the posts of this row are out of step with the others"));
        }
    }
    for row in [0, canvas.rows - 1] {
        let symbols = &canvas.cells[row * canvas.columns..][..canvas.columns];
        if !is_post(symbols[0])
            || !is_post(symbols[canvas.columns - 1])
            || pitch.rows * pitch.columns == 0
        {
            return Err(
                rows[row].error("expected the outer wall, with a post (+ or o) at each corner")
            );
        }
    }
    Ok(pitch)
}

/// Checks that walls are whole and lie between cells, and that markers lie in cells or outer gaps.
fn check(symbols: &[u8], row: usize, pitch: Size, canvas: &Grid<u8>) -> Result<(), String> {
    let between_rows = row.is_multiple_of(pitch.rows);
    for (column, &symbol) in symbols.iter().enumerate() {
        let offset = column % pitch.columns;
        let fits = match (between_rows, offset == 0) {
            (true, true) => !is_marker(symbol),
            (true, false) if is_marker(symbol) => row == 0 || row == canvas.rows - 1,
            (true, false) => {
                symbol != b'|' && (symbol == b'-') == (symbols[column - offset + 1] == b'-')
            }
            (false, true) if is_marker(symbol) => column == 0 || column == canvas.columns - 1,
            (false, true) => symbol != b'-',
            (false, false) => symbol == b' ' || is_marker(symbol),
        };
        if !fits {
            let (at, symbol) = (column + 1, char::from(symbol));
            return Err(format!(
                "character {at} of the drawing, {symbol:?}, does not line up with the posts"
            ));
        }
    }
    Ok(())
}
