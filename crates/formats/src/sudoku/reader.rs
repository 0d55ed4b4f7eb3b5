//! Sudoku files: one or more grids, or one puzzle on each line. The first row's length tells which.

use backtrail::InputError;

use super::heading::Heading;
use super::rows;
use super::rows::{BRACKETS, MOST_CELLS, SIDES};
use super::symbols::{Symbols, Written};
use crate::read;
use crate::read::{Line, Size, array, quoted, without_labels};

const MOST_PUZZLES: usize = 1_000_000;
const NO_VALUE: u8 = u8::MAX;
const MOST_REMARKS: usize = 3;
/// The sections of an `.sdk` file that hold a player's progress, not a puzzle.
const OTHER_SECTIONS: [&str; 5] = ["State", "PencilMarks", "Colours", "Colors", "Solution"];

pub struct Clues {
    /// In reading order, with 0 for a blank.
    pub values: Box<[u8]>,
    /// Whether values above 9 were written as letters.
    pub has_letters: bool,
}

pub struct Sheet {
    pub side: usize,
    pub one_per_line: bool,
    pub symbols: Symbols,
    pub puzzles: Vec<Clues>,
    pub remarks: Vec<String>,
}

pub fn read(
    text: &str,
    size: Option<usize>,
    symbols: Option<Symbols>,
) -> Result<Sheet, InputError> {
    if let Some(size) = size.filter(|size| !SIDES.contains(size)) {
        return Err(InputError::new(format!("a sudoku's size is 4, 6, 9, 16 or 25, not {size}")));
    }
    let text = &*read::without_floats(text);
    let text = &*without_labels(text, |Size { rows, columns }, _| {
        rows::is_size(columns) && (columns > 25 || rows % columns == 0)
    });
    // A pasted array shows in the first line that would otherwise be a row.
    let is_plain = |line: Line| {
        let (cells, has_more) = rows::cells(line.text);
        has_more || (rows::is_size(cells.len()) && !line.text.contains(BRACKETS))
    };
    if !without_progress(text).find(is_row).is_some_and(is_plain)
        && let Some(rows) = array::rows(text, rows::is_array_row)?
    {
        let lines = rows.iter().map(|(number, text)| Line { number: *number, text });
        return read_lines(lines, size, symbols);
    }
    let mut sheet = read_lines(without_progress(text), size, symbols)?;
    if text.contains('[')
        && let Some(line) = read::lines(text).find(|line| starts_progress(line) == Some(true))
    {
        sheet.remarks.push(format!(
            "line {}: skipped the section {}",
            line.number,
            line.text.trim()
        ));
    }
    Ok(sheet)
}

/// If the line starts a section, whether that is one of the [`OTHER_SECTIONS`].
fn starts_progress(line: &Line) -> Option<bool> {
    let name =
        line.text.trim().strip_prefix('[')?.trim_end_matches([',', ';']).strip_suffix(']')?;
    let is_other = OTHER_SECTIONS.iter().any(|other| name.eq_ignore_ascii_case(other));
    name.starts_with(char::is_alphabetic).then_some(is_other)
}

fn without_progress(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut is_progress = false;
    read::lines(text).filter(move |line| {
        is_progress = starts_progress(line).unwrap_or(is_progress);
        !is_progress && !line.text.trim().eq_ignore_ascii_case("[Puzzle]")
    })
}

fn is_row(line: &Line) -> bool {
    !rows::is_decoration(line) && !line.is_blank() && rows::title(line).is_none()
}

fn read_lines<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    size: Option<usize>,
    symbols: Option<Symbols>,
) -> Result<Sheet, InputError> {
    // A row of nothing but separators, or of dashes, is a row of blanks only where blanks are so written.
    let sample: Vec<_> =
        lines.clone().filter(is_row).take(25).map(|line| rows::cells(line.text).0).collect();
    let blanks_are_empty = sample.iter().any(|cells| cells.contains(&""));
    let dashes = sample.iter().find(|cells| cells.contains(&"-")).map(Vec::len);
    let lines = lines.filter(move |line| {
        dashes.is_some_and(|width| rows::is_dashes(line, width))
            || (!rows::is_decoration(line) && (blanks_are_empty || !line.is_blank()))
    });

    // A short row may look like a heading, so the widest of the first rows tells them apart.
    let width = sample.iter().take(4).map(Vec::len).max().filter(|&width| rows::is_size(width));
    let heading = move |line: &Line| {
        Heading::of(line).filter(|_| width.is_some_and(|it| it != rows::cells(line.text).0.len()))
    };
    let untitled =
        lines.clone().filter(move |line| rows::title(line).is_none() && heading(line).is_none());
    let top =
        untitled.clone().next().ok_or_else(|| InputError::new("the input holds no sudoku"))?;
    let (side, one_per_line) = layout(&top, untitled.clone(), size)?;
    let (symbols, remark) = match symbols {
        Some(Symbols::Letters) if side < 16 => {
            return Err(InputError::new("only a grid of 16x16 or 25x25 may be written in letters"));
        }
        Some(symbols) => (symbols, None),
        None => Symbols::tell(untitled.map(|line| rows::cells(line.text).0), side)
            .map_err(|doubt| top.error(doubt))?,
    };
    let remarks = remark.into_iter().map(String::from).collect();
    let mut sheet = Sheet { side, one_per_line, symbols, puzzles: Vec::new(), remarks };
    let (mut values, mut has_letters, mut first) = (Vec::new(), false, 0);
    let plain: [_; 256] = std::array::from_fn(|byte| match byte as u8 {
        b'.' | b'0'..=b'9' => {
            symbols.value(&char::from(byte as u8).to_string(), side).unwrap_or(NO_VALUE)
        }
        _ => NO_VALUE,
    });
    let mut total = None;
    for line in lines {
        // The first puzzle may call for a remark, and one too many for an error.
        if (side, one_per_line) == (9, true)
            && (1..MOST_PUZZLES).contains(&sheet.puzzles.len())
            && let Some(values) = plain_puzzle(line.text, &plain)
        {
            sheet.puzzles.push(Clues { values, has_letters: false });
            continue;
        }
        if values.is_empty()
            && let Some(heading) = heading(&line)
        {
            if heading.suits(side, sheet.puzzles.len() + 1) {
                continue;
            } else if sheet.puzzles.is_empty() && total.is_none() {
                total = Some(heading);
                continue;
            }
        }
        let (cells, has_more) = rows::cells(line.text);
        if values.is_empty()
            && !has_more
            && let Some(remark) = rows::title(&line)
        {
            sheet.remark(remark);
            continue;
        }
        if has_more && sheet.puzzles.is_empty() {
            sheet.remark(format!(
                "line {}: ignoring the other fields beside each puzzle",
                line.number
            ));
        }
        first = if values.is_empty() { line.number } else { first };
        sheet.add_row(&line, &cells, &mut values)?;
        has_letters |=
            side > 9 && cells.iter().filter_map(|c| Written::of(c)).any(Written::is_letter);
        if values.len() == side * side {
            if sheet.puzzles.len() == MOST_PUZZLES {
                return Err(line.error(format!("there are over {MOST_PUZZLES} puzzles")));
            }
            sheet.puzzles.push(Clues { values: values[..].into(), has_letters });
            values.clear();
            has_letters = false;
        }
    }
    if !values.is_empty() {
        let rows = values.len() / side;
        let message = format!("the grid that starts here has {rows} of its {side} rows");
        return Err(InputError::at(first, message));
    }
    total.map_or(Ok(()), |total| total.check_total(side, sheet.puzzles.len()))?;
    Ok(sheet)
}

/// A 9x9 puzzle as collections have it: digits and dots, perhaps before a short field such as its
/// solution. [`rows::cells`] reads it the same, slowly. `values` has the value of each such byte.
fn plain_puzzle(text: &str, values: &[u8; 256]) -> Option<Box<[u8]>> {
    let (cells, rest) = text.as_bytes().split_at_checked(81)?;
    let is_foremost = match rest {
        [] => true,
        [b',' | b';' | b' ' | b'\t', ..] => {
            rest.len() < 256 && cells.iter().any(|cell| b".0".contains(cell))
        }
        _ => false,
    };
    let cells: Box<[_]> = cells.iter().map(|&cell| values[usize::from(cell)]).collect();
    (is_foremost && !cells.contains(&NO_VALUE)).then_some(cells)
}

impl Sheet {
    fn remark(&mut self, remark: String) {
        self.remarks.extend((self.remarks.len() < MOST_REMARKS).then_some(remark));
    }

    fn add_row(&self, line: &Line, cells: &[&str], values: &mut Vec<u8>) -> Result<(), InputError> {
        let Self { side, symbols, .. } = *self;
        for (at, cell) in cells.iter().enumerate() {
            values.push(symbols.value(cell, side).ok_or_else(|| {
                let [numbers, letters] = [false, true].map(|letters| symbols.range(side, letters));
                let range =
                    if numbers == letters { numbers } else { format!("{numbers} or {letters}") };
                line.error(format!(
                    "cell {} is {}; expected {range}, or . for a blank",
                    at + 1,
                    quoted(cell)
                ))
            })?);
        }
        let width = if self.one_per_line { side * side } else { side };
        if cells.len() != width {
            return Err(line.error(format!("this line has {}, not {width}", counted(cells.len()))));
        }
        Ok(())
    }
}

/// The side of the grids, and whether each is on one line.
fn layout<'a>(
    first: &Line,
    lines: impl Iterator<Item = Line<'a>> + Clone,
    size: Option<usize>,
) -> Result<(usize, bool), InputError> {
    let width = rows::cells(first.text).0.len();
    let sides = SIDES.into_iter().filter(|&side| size.is_none_or(|size| size == side));
    let layouts = sides.flat_map(|side| [(side, false), (side, true)]);
    let fitting: Vec<_> =
        layouts.filter(|&(side, whole)| width == if whole { side * side } else { side }).collect();
    match fitting[..] {
        [only] => Ok(only),
        [] => {
            let expected = match size {
                Some(side) => format!("a row of {side} or a whole puzzle of {}", side * side),
                None => {
                    "a row of 4, 6, 9, 16 or 25, or a whole puzzle of 16, 36, 81, 256 or 625".into()
                }
            };
            Err(first.error(format!("this line has {}; expected {expected}", counted(width))))
        }
        _ => {
            let mut cells = lines.clone().flat_map(|line| rows::cells(line.text).0);
            if cells.any(|cell| Written::of(cell).and_then(Written::number) > Some(4)) {
                Ok((16, false))
            } else if !lines.count().is_multiple_of(16) {
                Ok((4, true))
            } else {
                let either = "this could be a 16x16 grid or a 4x4 puzzle on each line";
                Err(first.error(format!("{either}; say which with --size 16 or --size 4")))
            }
        }
    }
}

fn counted(cells: usize) -> String {
    match cells {
        1 => "1 cell".into(),
        MOST_CELLS => "too many cells".into(),
        _ => format!("{cells} cells"),
    }
}
