//! The rows of an array that was pasted from a program: C, Java, Python, NumPy, MATLAB or JSON.
//!
//! A row is what stands in an innermost pair of brackets. Declarations and comments are skipped.

use backtrail::InputError;

use crate::read;
use crate::read::Line;

const MOST_ROWS: usize = 1 << 22;

/// A row's text, with the line that it starts on.
type Row = (usize, String);

/// The rows, or `None` if the text holds no array. `is_row` tells cells from what else brackets hold.
pub fn rows(text: &str, is_row: fn(&str) -> bool) -> Result<Option<Vec<Row>>, InputError> {
    if !text.contains(['[', '{', '(']) {
        return Ok(None);
    }
    let mut scanner = Scanner::default();
    for line in read::lines(text) {
        scanner.scan(line, is_row)?;
    }
    let Scanner { mut groups, open, stray, .. } = scanner;
    if let Some(group) = open.filter(|group| is_row(&group.text)) {
        return Err(InputError::at(group.line, "the bracket of this row is never closed"));
    }
    // Brackets in the title of a plain grid.
    let has_words = |number| {
        read::lines(text)
            .any(|line| line.number == number && line.text.contains(char::is_alphabetic))
    };
    if groups.is_empty() || (groups.len() == 1 && stray.is_some() && has_words(groups[0].0)) {
        return Ok(None);
    }
    if let Some(line) = stray {
        return Err(InputError::at(line, "these cells stand outside the brackets of a row"));
    }
    if let [(first, only)] = &groups[..] {
        groups = parted(*first, only)?;
    }
    Ok(Some(groups))
}

/// An array with one pair of brackets: its rows are strings, or end at a semicolon or a line's end.
fn parted(first: usize, text: &str) -> Result<Vec<Row>, InputError> {
    let has_strings = text.split('"').nth(1).is_some_and(|string| string.len() > 1);
    let mut rows = Vec::new();
    for (number, line) in (first..).zip(text.lines()) {
        for text in line.split(if has_strings { '"' } else { ';' }) {
            if !(Line { number, text }).is_blank() {
                keep(&mut rows, (number, text.to_owned()))?;
            }
        }
    }
    Ok(rows)
}

fn keep(rows: &mut Vec<Row>, row: Row) -> Result<(), InputError> {
    if rows.len() == MOST_ROWS {
        return Err(InputError::at(row.0, format!("the array has over {MOST_ROWS} rows")));
    }
    rows.push(row);
    Ok(())
}

#[derive(Default)]
struct Scanner {
    groups: Vec<Row>,
    /// The brackets opened last, until others open or they close.
    open: Option<Group>,
    /// The first line with cells outside any row.
    stray: Option<usize>,
    in_comment: bool,
}

struct Group {
    line: usize,
    text: String,
    /// Whether it follows a name, as the sizes in `int maze[5][5]` do.
    is_subscript: bool,
}

impl Scanner {
    fn scan(&mut self, line: Line, is_row: fn(&str) -> bool) -> Result<(), InputError> {
        let mut symbols = line.text.chars().peekable();
        let mut after_name = false;
        while let Some(symbol) = symbols.next() {
            match symbol {
                '*' if self.in_comment => self.in_comment = symbols.next_if_eq(&'/').is_none(),
                _ if self.in_comment => {}
                '/' if symbols.next_if_eq(&'*').is_some() => self.in_comment = true,
                '/' | '#' | '%' => break,
                '[' | '{' | '(' => {
                    if let Some(outer) =
                        self.open.take().filter(|outer| outer.text.contains(['0', '1']))
                    {
                        self.stray = self.stray.or(is_row(&outer.text).then_some(outer.line));
                    }
                    let is_subscript = after_name && symbol != '{';
                    self.open =
                        Some(Group { line: line.number, text: String::new(), is_subscript });
                    after_name = false;
                }
                ']' | '}' | ')' => {
                    let group = self.open.take();
                    after_name = group.as_ref().is_some_and(|group| group.is_subscript);
                    if let Some(group) =
                        group.filter(|group| !group.is_subscript && is_row(&group.text))
                    {
                        keep(&mut self.groups, (group.line, group.text))?;
                    }
                }
                _ => {
                    if let Some(group) = &mut self.open {
                        group.text.push(if symbol == '\'' { '"' } else { symbol });
                    } else if matches!(symbol, '0' | '1') && !after_name && !self.groups.is_empty()
                    {
                        self.stray = self.stray.or(Some(line.number));
                    }
                    let is_part = symbol.is_numeric() || matches!(symbol, ' ' | '_');
                    after_name = symbol.is_alphabetic() || (after_name && is_part);
                }
            }
        }
        if let Some(group) = &mut self.open {
            group.text.push('\n');
        }
        Ok(())
    }
}
