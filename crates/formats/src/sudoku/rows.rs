//! One line of a sudoku file: a ruled line, a comment, a title, or cells.

use std::cmp::Reverse;

use super::symbols::Written;
use crate::read::{Line, characters, skip_title};

/// The sides of a grid.
pub(crate) const SIDES: [usize; 5] = [4, 6, 9, 16, 25];
/// No line with more cells than this is right, so the rest of it is not looked at.
pub(crate) const MOST_CELLS: usize = 1000;
pub(crate) const BRACKETS: [char; 6] = ['[', ']', '{', '}', '(', ')'];

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\'' | '|' | '!' | '│' | '┃' | '║')
}

/// Whether a row or a whole puzzle has this many cells.
pub(crate) fn is_size(cells: usize) -> bool {
    SIDES.iter().any(|side| [*side, side * side].contains(&cells))
}

fn is_number_or_blank(cell: &str) -> bool {
    Written::of(cell).is_some_and(|cell| !cell.is_letter())
}

/// Whether it is empty, a comment, a lone bracket, or a line ruled between boxes.
pub(crate) fn is_decoration(line: &Line) -> bool {
    let text = line.text.trim();
    let has_no_clue = || !text.contains(char::is_alphanumeric);
    let is_ruled = has_no_clue() && text.contains(['-', '=', '─', '━', '═']);
    let is_bracket =
        text.starts_with(BRACKETS) && text.chars().all(|c| BRACKETS.contains(&c) || c == ';');
    // A spreadsheet's row with no clue is all tabs.
    let is_empty = text.is_empty() && line.text.matches('\t').count() + 1 < SIDES[0];
    is_empty || text.starts_with('#') || is_ruled || is_bracket
}

/// Whether it is `width` dashes. Where a dash is a blank, that is a row and no ruled line.
pub(crate) fn is_dashes(line: &Line, width: usize) -> bool {
    line.text.chars().all(|c| c == '-' || is_gap(c)) && line.text.matches('-').count() == width
}

/// The remark that it was skipped, if it is a title.
pub(crate) fn title(line: &Line) -> Option<String> {
    // The letters A to G are cells, and a row of cells with a slip in it is still a row.
    let foreign = line.text.chars().filter(|&c| c.is_alphabetic() && !c.is_digit(17)).count();
    if foreign == 0 || characters(line.text).count() >= 16 * foreign {
        return None;
    }
    let (cells, has_more) = cells(line.text);
    if has_more {
        return None;
    }
    let written: Vec<_> = cells.iter().filter(|cell| !cell.is_empty()).collect();
    // Beside a word, these are a title's punctuation.
    let has_word = written.iter().any(|cell| Written::of(cell).is_none());
    let is_number =
        |cell: &str| is_number_or_blank(cell) && !(has_word && matches!(cell, "-" | "*" | "?"));
    let numbers = written.iter().filter(|cell| is_number(cell)).count();
    let is_mostly_numbers = written.len() >= 4 && 4 * numbers >= 3 * written.len();
    let is_damaged_puzzle = |word: &str| {
        word.len() > 40
            && characters(word).all(is_number_or_blank)
            && word.contains(|c: char| c.is_ascii_digit())
    };
    if is_mostly_numbers || is_large_row(&cells) || fields(line.text).any(is_damaged_puzzle) {
        return None;
    }
    skip_title(&mut std::iter::once(*line).peekable(), |c| c.is_ascii_digit() || c == '.').pop()
}

/// Whether the cells belong to a grid whose values run far into the alphabet. Unlike a title's, their
/// letters are of one case, and a row repeats none unless it is mostly blanks.
fn is_large_row(cells: &[&str]) -> bool {
    let has_case = |case: fn(char) -> bool| {
        cells.iter().any(|cell| cell.len() == 1 && cell.starts_with(case) && *cell != "x")
    };
    let Some(written) = cells.iter().map(|cell| Written::of(cell)).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let repeats = |at: usize| written[at].is_letter() && written[..at].contains(&written[at]);
    let blanks = written.iter().filter(|cell| **cell == Written::Blank).count();
    matches!(cells.len(), 16 | 25 | 256 | 625)
        && !(has_case(char::is_lowercase) && has_case(char::is_uppercase))
        && (cells.len() > 25 || 3 * blanks > cells.len() || !(0..cells.len()).any(repeats))
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c| is_gap(c) || matches!(c, ':' | '=') || BRACKETS.contains(&c));
    parts.filter(|field| !field.is_empty()).take(MOST_CELLS)
}

fn length(word: &str) -> usize {
    word.chars().take(MOST_CELLS).count()
}

/// A whole puzzle among other fields, such as its name, its rating or its solution: of those that could
/// be one, the longest, and the first of them that has a blank.
fn puzzle_among_fields(text: &str) -> Option<&str> {
    let fields: Vec<_> = fields(text).map(|field| (field, length(field))).collect();
    let is_blank = |c| Written::of_character(c).is_some_and(|cell| cell.number().unwrap_or(0) == 0);
    let fits = |&(at, (field, cells)): &(usize, (&str, usize))| {
        let is_within = |side: u8| {
            let fits = |c| Written::of_character(c).is_some_and(|cell| cell.number() <= Some(side));
            // After a title, nothing but blanks is a ruled line.
            field.chars().all(fits) && (at == 0 || !field.chars().all(is_blank))
        };
        match cells {
            // The rows of a larger grid have this length too.
            16 => {
                is_within(4) && field.contains(is_blank) && fields.iter().any(|other| other.1 != 16)
            }
            36 => is_within(6),
            81 => is_within(9),
            256 | 625 => is_within(35),
            _ => false,
        }
    };
    let candidates = fields.iter().copied().enumerate().filter(|_| fields.len() > 1).filter(fits);
    let rank = |&(field, cells): &(&str, usize)| (Reverse(cells), !field.contains(is_blank));
    let (best, cells) = candidates.map(|(_, field)| field).min_by_key(rank)?;
    if best.contains(is_blank) {
        return Some(best);
    }
    // A puzzle with a slip in it is to be reported, not passed over for its solution.
    let is_damaged = |other: &&(&str, usize)| {
        other.1.abs_diff(cells) < 4 && other.0.matches(is_blank).count() > 8
    };
    Some(fields.iter().find(is_damaged).map_or(best, |damaged| damaged.0))
}

/// The cells, and whether other fields beside a whole puzzle were left out. Between two commas,
/// semicolons or tabs, a cell may be empty.
pub(crate) fn cells(text: &str) -> (Vec<&str>, bool) {
    let words: Vec<_> =
        text.split(is_gap).filter(|word| !word.is_empty()).take(MOST_CELLS).collect();
    if words.iter().any(|word| word.len() >= 16)
        && (words.len() > 1 || !is_size(length(words[0])))
        && let Some(puzzle) = puzzle_among_fields(text)
    {
        return (characters(puzzle).collect(), true);
    }
    match words[..] {
        // Cells side by side, perhaps in a group for each box.
        [first, ..]
            if length(first) > 1
                && words.iter().all(|word| length(word) == length(first))
                && (length(first) > 2 || !matches!(words.len(), 16 | 25 | 256 | 625))
                && !matches!(first, "None" | "null") =>
        {
            (words.into_iter().flat_map(characters).take(MOST_CELLS).collect(), false)
        }
        _ => {
            let Some(separator) = [';', ',', '\t'].into_iter().find(|&c| text.contains(c)) else {
                return (words, false);
            };
            let fields = text.split(separator).map(|field| field.trim_matches(is_gap));
            let mut fields: Vec<_> = fields.take(MOST_CELLS).collect();
            while !is_size(fields.len()) && fields.pop_if(|last| last.is_empty()).is_some() {}
            let is_table =
                is_size(fields.len()) && !fields.iter().any(|field| field.contains(is_gap));
            (if is_table { fields } else { words }, false)
        }
    }
}

/// Whether what a bracket of a pasted array holds is cells.
pub(crate) fn is_array_row(text: &str) -> bool {
    let cells = cells(text).0;
    let known = cells.iter().filter(|cell| Written::of(cell).is_some()).count();
    cells.len() >= SIDES[0]
        && 4 * known >= 3 * cells.len()
        && title(&Line { number: 0, text }).is_none()
}
