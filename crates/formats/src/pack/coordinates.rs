//! Cells that are listed by their coordinates, as in `L: 0,0 1,0 1,1`.
//!
//! A drawing in digits may look alike. A list differs in that its cells are all different, and touch.

use std::collections::BTreeSet;

use backtrail::InputError;

use super::drawing::Drawn;
use super::{MOST_CELLS, Point, regions};
use crate::read;
use crate::read::Line;

const BRACKETS: [char; 6] = ['(', ')', '[', ']', '{', '}'];
/// Bounds the memory that a text takes before it is known to be a list.
const LONGEST_TEXT: usize = 256 * MOST_CELLS;

/// A line of whole numbers.
struct Row<'a> {
    line: usize,
    name: Option<&'a str>,
    numbers: Vec<i32>,
    /// What stands between each two.
    gaps: Vec<&'a str>,
}

impl<'a> Row<'a> {
    fn of(line: Line<'a>) -> Option<Self> {
        let text = line.text.trim();
        let word =
            || text.split_once([' ', '\t']).filter(|_| text.starts_with(char::is_alphabetic));
        let named = text.split_once([':', '=']).or_else(word).filter(|it| !it.0.contains(','));
        let name =
            named.map(|it| it.0.trim().trim_matches(['"', '\''])).filter(|it| !it.is_empty());
        let mut rest = named.map_or(text, |it| it.1).trim_matches(is_gap);
        let (mut numbers, mut gaps) = (Vec::new(), Vec::new());
        loop {
            let (number, after) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
            // In a drawing, 01 is two cells.
            numbers.push(number.parse::<i16>().ok().filter(|it| it.to_string() == number)?.into());
            rest = after.trim_start_matches(is_gap);
            if rest.is_empty() {
                return Some(Self { line: line.number, name, numbers, gaps });
            }
            gaps.push(&after[..after.len() - rest.len()]);
        }
    }

    /// Whether its gaps set the numbers off in cells of so many.
    fn is_grouped_by(&self, size: usize) -> bool {
        let model = |at: usize| self.gaps[if at % size == size - 1 { size - 1 } else { 0 }];
        // Between two commas lies an empty cell of a drawing.
        let is_apart = |outer: &&str| match self.gaps[0] {
            inner @ ("," | ";" | "\t") => !outer.trim_matches(|c| inner.contains(c)).is_empty(),
            inner => *outer != inner,
        };
        self.numbers.len().is_multiple_of(size)
            && self.gaps.iter().enumerate().all(|(at, gap)| *gap == model(at))
            && self.gaps.get(size - 1).is_none_or(is_apart)
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';') || BRACKETS.contains(&c)
}

/// The cells of some rows, if they are all different and make one region.
fn piece(rows: &[Row], size: usize) -> Option<Vec<Point>> {
    let point = |cell: &[i32]| match *cell {
        [row, column] if size == 2 => Some([0, row, column]),
        _ => cell.try_into().ok(),
    };
    let cells: Vec<_> =
        rows.iter().flat_map(|row| row.numbers.chunks(size)).map(point).collect::<Option<_>>()?;
    let different = BTreeSet::from_iter(cells.iter().copied());
    (different.len() == cells.len() && regions(different, |_, _| true).len() == 1).then_some(cells)
}

/// A piece from each line, or from all of them if it `is_board`. `None` if the text is no list.
pub fn read(text: &str, is_board: bool) -> Result<Option<Vec<Drawn>>, InputError> {
    let is_comment =
        |line: &Line| line.text.starts_with("# ") && line.text.contains(char::is_lowercase);
    let lines =
        read::lines(text).filter(|line| !line.text.chars().all(is_gap) && !is_comment(line));
    // A title has too few numbers to be a piece with a slip in it.
    let is_title = |line: &Line| {
        line.text.contains(char::is_lowercase)
            && Row::of(*line).is_none_or(|row| row.numbers.len() < 2)
            && line.text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).count()
                < 3
    };
    let rows =
        lines.skip_while(is_title).map(|line| Row::of(line).filter(|row| row.numbers.len() > 1));
    let rows = (text.len() <= LONGEST_TEXT).then(|| rows.collect::<Option<Vec<_>>>()).flatten();
    let Some(rows) = rows.filter(|rows| !rows.is_empty()) else { return Ok(None) };

    let pieces = |size, is_joined: fn(&Row, &Row) -> bool| {
        let drawn = |rows: &[Row]| Some(Drawn::listed(rows[0].name, piece(rows, size)?));
        rows.chunk_by(is_joined).map(drawn).collect::<Option<Vec<_>>>()
    };
    let by_line: fn(&Row, &Row) -> bool = if is_board { |_, _| true } else { |_, _| false };
    let has_origin = |pieces: &[Drawn]| pieces.iter().any(|it| it.cells.contains(&[0; 3]));
    // A picture may be pasted as an array, but has no row of nothing.
    let may_be_array = text.contains(['[', '{']) && !text.contains('(');
    let mut is_suspect = text.contains(BRACKETS);
    for size in [2, 3] {
        let has_several = rows.iter().any(|row| row.numbers.len() > size);
        let is_grouped = rows.iter().all(|row| row.is_grouped_by(size));
        // Each line may start with its number of cells.
        let is_counted = |row: &Row| row.numbers.len() as i32 == 1 + row.numbers[0] * size as i32;
        is_suspect |= rows.iter().all(is_counted) && rows.iter().any(|row| row.numbers[0] > 2);
        let found = pieces(size, if has_several { by_line } else { |a, b| a.line + 1 == b.line });
        let Some(found) = found.filter(|found| found.iter().any(|it| it.cells.len() > 1)) else {
            is_suspect |= has_several && is_grouped && text.contains(',');
            continue;
        };
        if has_several && is_grouped && (has_origin(&found) || !may_be_array) {
            return Ok(Some(found));
        }
        let numbers = || rows.iter().flat_map(|row| &row.numbers);
        is_suspect |=
            has_origin(&found) || (numbers().count() > 4 * size && numbers().any(|&it| it > 1));
    }
    let why = "these numbers may be coordinates or a drawing; list each piece on one line, in cells that \
               touch, as in 0,0 0,1 1,1, or draw it in # and .";
    if is_suspect { Err(InputError::at(rows[0].line, why)) } else { Ok(None) }
}
