//! Grids as people type and save them: any common separator, and perhaps a title above.

use std::iter::Peekable;

use backtrail::InputError;

use super::{Line, lines, quoted};

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

/// The cells of a row in which each is one character, whatever separates them.
pub fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.matches(|c| !is_separator(c))
}

/// The cells of a row in which they may be longer: separated by commas, semicolons, tabs or spaces, or
/// single characters if nothing parts them. A cell left empty between two separators is kept.
pub fn fields(text: &str) -> Vec<&str> {
    let trimmed = text.trim_end_matches(is_separator).trim_start_matches(' ');
    // Tabs are an indent only before cells that something else parts. A lone cell may stand in a
    // later column of a spreadsheet.
    let rest = trimmed.trim_start();
    let trimmed = if rest.contains('\t') || rest.chars().nth(1).is_none() { trimmed } else { rest };
    let unquoted = |field| str::trim(field).trim_matches('"');
    match [';', ',', '\t'].into_iter().find(|&separator| trimmed.contains(separator)) {
        Some(separator) => trimmed.split(separator).map(unquoted).collect(),
        None if trimmed.contains(char::is_whitespace) => {
            trimmed.split_whitespace().map(unquoted).collect()
        }
        None => characters(trimmed).collect(),
    }
}

/// Skips blank lines and lines of words above a grid, and returns a remark for each of the latter.
///
/// `in_grid` says which characters the grid uses. A row with a slip of the finger in it, or with the
/// letter O for zero, is not words, so it is left to be reported.
pub fn skip_title<'a>(
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    in_grid: impl Fn(char) -> bool,
) -> Vec<String> {
    let is_title = |line: &Line| {
        let foreign = |c: &char| c.is_alphabetic() && !in_grid(*c);
        let cells = line.text.chars().filter(|&c| !is_separator(c) && in_grid(c)).count();
        let letters = line.text.chars().filter(foreign).count();
        line.text.split(|c: char| !c.is_alphabetic()).any(|word| {
            let mut own: Vec<_> = word.chars().filter(foreign).take(64).collect();
            own.sort_unstable();
            own.dedup();
            let telling = own.iter().filter(|c| !"OoIl".contains(**c)).count();
            telling >= 3 || (telling >= 1 && own.len() >= 2 && letters >= cells)
        })
    };
    let mut remarks = Vec::new();
    while let Some(line) = lines.next_if(|line| line.is_blank() || is_title(line)) {
        if !line.is_blank() && remarks.len() < 3 {
            let title = quoted(line.text.trim_matches(is_separator));
            remarks.push(format!("line {}: skipped the title {title}", line.number));
        }
    }
    remarks
}

/// Refuses a row that was skipped as a title for one word in it: above the `first` row, it has as many
/// fields, and the others are cells.
pub fn check_titles(text: &str, first: Option<&Line>) -> Result<(), InputError> {
    let Some(first) = first else { return Ok(()) };
    let is_word = |field: &&str| field.len() > 1 && field.contains(char::is_alphabetic);
    let titles = lines(text).take_while(|line| line.number < first.number);
    let mut width = None;
    for line in titles.filter(|line| line.text.len().max(first.text.len()) < 1 << 20) {
        let own = fields(line.text);
        if let [word] = own.iter().copied().filter(is_word).collect::<Vec<_>>()[..]
            && own.iter().filter(|field| !field.is_empty()).count() > 2
            && own.len() == *width.get_or_insert_with(|| fields(first.text).len())
        {
            return Err(line.error(format!(
                "this may be a title or a row, in which {} is no cell",
                quoted(word)
            )));
        }
    }
    Ok(())
}

/// A rectangle of cells, in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Reads a row from each line that is not blank, up to `most_cells` cells in all.
    ///
    /// `split` is [`characters`], [`fields`] or the like. `expected` lists what `parse` takes.
    pub fn read<'a, Cells: IntoIterator<Item = &'a str>>(
        lines: impl Iterator<Item = Line<'a>>,
        most_cells: usize,
        split: impl Fn(&'a str) -> Cells,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Self, InputError> {
        let mut grid = Self { rows: 0, columns: 0, cells: Vec::new() };
        let mut first = 0;
        for line in lines.filter(|line| !line.is_blank()) {
            let start = grid.cells.len();
            for (at, text) in split(line.text).into_iter().enumerate() {
                if grid.cells.len() == most_cells {
                    return Err(line.error(format!("the grid has over {most_cells} cells")));
                }
                grid.cells.push(parse(text).ok_or_else(|| {
                    line.error(format!("cell {} is {}; expected {expected}", at + 1, quoted(text)))
                })?);
            }
            let length = grid.cells.len() - start;
            if grid.rows == 0 {
                (grid.columns, first) = (length, line.number);
            } else if length != grid.columns {
                let columns = grid.columns;
                let message =
                    format!("this row has {length} cells, but line {first} has {columns}");
                return Err(line.error(message));
            }
            grid.rows += 1;
        }
        if grid.cells.is_empty() {
            Err(InputError::new("the input holds no grid"))
        } else {
            Ok(grid)
        }
    }
}
