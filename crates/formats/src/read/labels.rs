//! Grids that were saved with the numbers of their rows and columns, as pandas saves and prints them.

use std::borrow::Cow;

use super::{Line, lines, skip_title};
use crate::read::Size;

/// A longer line is not split up to look for labels.
const LONGEST_ROW: usize = 1 << 20;

/// The text without a header of column labels and an index of row numbers, on the same lines. Tables
/// may follow each other.
///
/// Labels may look like cells, so `is_grid` has the last word. It is told the size of each table that
/// is left, and whether that had both a header and an index.
pub fn without_labels(text: &str, is_grid: impl Fn(Size, bool) -> bool) -> Cow<'_, str> {
    unlabelled(text, is_grid).map_or(Cow::Borrowed(text), Cow::Owned)
}

fn unlabelled(text: &str, is_grid: impl Fn(Size, bool) -> bool) -> Option<String> {
    let mut rows = lines(text).filter(|line| !line.text.trim().is_empty()).peekable();
    skip_title(&mut rows, |c| !c.is_alphabetic());
    let first = *rows.peek()?;
    let top = fields(&first)?;
    let has_corner = top[0].is_empty() && top[1..].iter().all(|label| !label.is_empty());
    let has_header = has_corner || (0..).zip(&top).all(|(at, label)| label.parse() == Ok(at));
    let is_header = |line: &Line| has_header && line.text == first.text;
    let start = fields(&rows.clone().find(|line| !is_header(line))?)?;
    let has_index = !has_header || has_corner || start.len() == top.len() + 1;
    let columns = start.len() - usize::from(has_index);
    let has_both = has_header && has_index;
    if has_corner && top.len() != start.len() {
        return None;
    }

    let first_index = if has_index { start[0].parse().ok().filter(|&it| it <= 1)? } else { 0 };
    let (mut next_index, mut highest_index, mut heights) = (first_index, 0usize, vec![0]);
    let mut kept = String::new();
    for line in lines(text) {
        if line.number < first.number {
            kept += line.text;
        } else if is_header(&line) {
            heights.push(0);
        } else if !(line.text.trim().is_empty() || (has_index && line.is_blank())) {
            let fields = fields(&line).filter(|fields| fields.len() == start.len())?;
            if has_index {
                // Another table starts again, after two rows or more.
                let starts_again = |index| index == first_index && next_index > first_index + 1;
                let index =
                    fields[0].parse().ok().filter(|&it| it == next_index || starts_again(it))?;
                (next_index, highest_index) = (index + 1, highest_index.max(index));
            }
            let cells: Vec<_> = fields[start.len() - columns..].iter().map(|it| cell(it)).collect();
            kept += &cells.join(",");
            *heights.last_mut()? += 1;
        }
        kept.push('\n');
    }
    // By themselves, 0 and 1 are the cells of too many grids.
    let is_sure = has_both || if has_index { highest_index > 1 } else { columns > 2 };
    let mut sizes = heights.into_iter().filter(|&rows| rows > 0).map(|rows| Size { rows, columns });
    (is_sure && columns > 0 && sizes.all(|size| is_grid(size, has_both))).then_some(kept)
}

/// Two or more, of which some may be empty.
fn fields<'a>(line: &Line<'a>) -> Option<Vec<&'a str>> {
    let text = Some(line.text).filter(|text| text.len() <= LONGEST_ROW)?;
    let fields: Vec<_> = match [';', ',', '\t'].into_iter().find(|&it| text.contains(it)) {
        Some(separator) => text.split(separator).map(|it| it.trim().trim_matches('"')).collect(),
        None => text.split_whitespace().collect(),
    };
    (fields.len() > 1).then_some(fields)
}

/// In a column that lacks a value, pandas writes the whole numbers as floats.
fn cell(field: &str) -> &str {
    match field {
        "" | "NaN" | "<NA>" | "None" => ".",
        _ => field.strip_suffix(".0").unwrap_or(field),
    }
}
