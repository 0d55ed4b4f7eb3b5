//! Drawings in which `#` is a wall, a space or `.` is free, and letters mark the start and the goal.

use backtrail::InputError;

use super::drawing::{Drawing, Legend, is_marker};
use super::{MOST_CELLS, MOST_ROWS};
use crate::read;
use crate::read::{Grid, Line, characters, skip_title};

const LEGEND: Legend = Legend { walls: b"#", has_markers: true, ink: b'*' };
const EXPECTED: &str = "# (wall), a space or . (free), S or A (start), or E, G or B (goal)";

fn symbol(cell: &str) -> Option<u8> {
    match *cell.as_bytes() {
        [symbol] if b"#. ".contains(&symbol) || is_marker(symbol) => Some(symbol),
        _ if cell == "█" => Some(b'#'),
        _ => (cell == "\u{a0}").then_some(b' '),
    }
}

/// Whether most of the text is this format's.
pub(crate) fn is_row(text: &str) -> bool {
    let (own, foreign): (Vec<_>, Vec<_>) =
        characters(text).take(1000).partition(|cell| symbol(cell).is_some());
    own.len() > foreign.len()
}

pub(crate) fn read(text: &str) -> Result<Drawing, InputError> {
    let mut lines = read::lines(text).peekable();
    let mut remarks = skip_title(&mut lines, |c| "#.█SEGAB".contains(c));
    let is_size = |line: &Line| {
        !line.text.trim_start().starts_with('x')
            && characters(line.text).all(|cell| "0123456789x".contains(cell))
    };
    let header = std::iter::from_fn(|| lines.next_if(is_size)).filter(|line| !line.is_blank());
    let header: Vec<_> = header.take(3).collect();
    let mut rows: Vec<_> = lines.filter(|line| !line.text.is_empty()).take(MOST_ROWS + 1).collect();
    if let Some(line) = rows.get(MOST_ROWS) {
        return Err(line.error(format!("the drawing has over {MOST_ROWS} rows")));
    }
    while rows.pop_if(|line| line.is_blank()).is_some() {}

    let has_dots = rows.iter().any(|line| line.text.contains('.'));
    let is_separated = rows.iter().any(|line| line.text.trim().contains([',', ';', '\t', '"']));
    let is_spaced =
        |line: &Line| line.text.trim().chars().skip(1).step_by(2).all(char::is_whitespace);
    let spaced = is_separated
        || (has_dots
            && rows.iter().all(is_spaced)
            && rows.iter().any(|line| line.text.trim().len() > 1));
    let has_spaces = rows.iter().any(|line| line.text.trim().contains([' ', '\u{a0}']));
    let grid = if spaced || (has_dots && !has_spaces) {
        rows.retain(|line| !line.is_blank());
        Grid::read(rows.iter().copied(), MOST_CELLS, characters, EXPECTED, symbol)?
    } else {
        with_spaces(text, &mut rows, &mut remarks)?
    };
    check_header(&header, &grid)?;
    let mut drawing = Drawing::new(grid, rows.iter().map(|line| line.number).collect(), &LEGEND)?;
    (drawing.spaced, drawing.remarks) = (spaced, remarks);
    Ok(drawing)
}

/// Numbers above a drawing must be its size, in characters or in the rooms between its walls. Others
/// may be where a route starts, or show that rows are lost.
fn check_header(header: &[Line], grid: &Grid<u8>) -> Result<(), InputError> {
    let Some(first) = header.first() else { return Ok(()) };
    let words = header.iter().flat_map(|line| line.text.split(|c: char| !c.is_ascii_digit()));
    let numbers: Vec<_> =
        words.filter(|word| !word.is_empty()).take(3).map(|it| it.parse().ok()).collect();
    let Grid { rows, columns, .. } = *grid;
    let is_size = |(rows, columns): (usize, usize)| match numbers[..] {
        [Some(side)] => side == rows,
        [Some(one), Some(other)] => [(one, other), (other, one)].contains(&(rows, columns)),
        _ => false,
    };
    if is_size((rows, columns)) || is_size((rows / 2, columns / 2)) {
        return Ok(());
    }
    let advice = "delete them, and give a start or a goal with --from or --to";
    Err(first
        .error(format!("the numbers above the maze are not its size, {rows}x{columns}; {advice}")))
}

/// Reads a drawing whose spaces are cells. At the ends of a line they may also be an indent, or have
/// been added or trimmed by an editor.
fn with_spaces(
    text: &str,
    rows: &mut Vec<Line>,
    remarks: &mut Vec<String>,
) -> Result<Grid<u8>, InputError> {
    let drawn = || rows.iter().filter(|line| !line.is_blank());
    let (left, right) =
        (drawn().map(indent).min().unwrap_or(0), drawn().map(end).max().unwrap_or(0));
    let Some((first, last)) = rows.first().copied().zip(rows.last().copied()) else {
        return Err(InputError::new("the input holds no grid"));
    };
    let is_wall = |line: &Line| 2 * line.text.matches(['#', '█']).count() > right - left;
    let is_framed = [first, last]
        .iter()
        .all(|line| (indent(line), end(line)) == (left, right) && is_wall(line));
    if !is_framed && let Some(line) = unclear_margin(text, rows, left, right) {
        return Err(line.error(
            "with no wall around the maze, it is unclear which blanks are cells; write free cells as .",
        ));
    }
    rows.retain(|line| !line.is_blank() || length(line) >= right);
    let columns = right - left;
    if rows.len().saturating_mul(columns) > MOST_CELLS {
        return Err(first.error(format!("the grid has over {MOST_CELLS} cells")));
    }

    // Only an opening in the side of a framed maze is taken to have been trimmed away.
    let is_short = |line: &&Line| length(line) < right;
    let has_floor = rows.iter().any(|line| line.text.trim().contains([' ', '\u{a0}']));
    if let Some(short) = rows.iter().find(is_short) {
        if !is_framed || !has_floor {
            let odd = rows.iter().find(|line| end(line) != end(&first)).unwrap_or(short);
            let (cells, expected) = (end(odd) - left, end(&first) - left);
            return Err(odd.error(format!(
                "this row has {cells} cells, but line {} has {expected}",
                first.number
            )));
        }
        remarks.push(format!(
            "line {}: this row is short; the missing cells are taken as free",
            short.number
        ));
    }

    let mut cells = Vec::with_capacity(rows.len() * columns);
    for line in rows.iter() {
        let texts = line.text.matches(|_| true).chain(std::iter::repeat(" ")).skip(left);
        for (at, text) in texts.take(columns).enumerate() {
            cells.push(symbol(text).ok_or_else(|| {
                line.error(format!(
                    "cell {} is {}; expected {EXPECTED}",
                    at + 1,
                    read::quoted(text)
                ))
            })?);
        }
    }
    Ok(Grid { rows: rows.len(), columns, cells })
}

/// A line with blanks that may or may not be cells, beside or between the columns and rows drawn.
fn unclear_margin<'a>(
    text: &'a str,
    rows: &[Line<'a>],
    left: usize,
    right: usize,
) -> Option<Line<'a>> {
    let (first, last) = (*rows.first()?, *rows.last()?);
    if left > 0 || rows.iter().all(|line| length(line) > right) {
        return Some(first);
    }
    read::lines(text).filter(|line| line.text.trim().is_empty()).find(|line| {
        let is_inside = (first.number..last.number).contains(&line.number);
        if is_inside { length(line) != right } else { length(line) >= right }
    })
}

fn indent(line: &Line) -> usize {
    line.text.len() - line.text.trim_start_matches([' ', '\t']).len()
}

fn end(line: &Line) -> usize {
    line.text.trim_end().chars().count()
}

fn length(line: &Line) -> usize {
    line.text.chars().count()
}
