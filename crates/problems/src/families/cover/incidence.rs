//! A cover as a matrix of 0 and 1: a row for each option, and a column for each item.
//!
//! One line above it may name the columns, or give the numbers of rows and columns. Each row may start
//! with a label, which is passed over. Unnamed items are numbered from 0.

use backtrail::InputError;
use backtrail_formats::read;
use backtrail_formats::read::{Line, array, fields, skip_title};

use super::Builder;
use crate::Instance;

fn bit(cell: &str) -> Option<bool> {
    match cell.trim_end_matches(".0").trim_end_matches('.') {
        "0" | "False" | "FALSE" | "false" => Some(false),
        "1" | "True" | "TRUE" | "true" => Some(true),
        _ => None,
    }
}

fn are_bits(cells: &[&str]) -> bool {
    !cells.is_empty() && cells.iter().all(|cell| bit(cell).is_some())
}

/// `None` if the text does not look like a matrix.
pub(super) fn read(text: &str) -> Result<Option<Instance>, InputError> {
    let text = &*read::without_floats(text);
    let pasted = array::rows(text, |row| are_bits(&fields(row))).ok().flatten().unwrap_or_default();
    if !pasted.is_empty() {
        return matrix(pasted.iter().map(|(number, text)| Line { number: *number, text }));
    }
    let is_comment = |line: &Line| line.text.trim_start().starts_with(['|', '#', '%']);
    matrix(read::lines(text).filter(|line| !line.is_blank() && !is_comment(line)))
}

fn matrix<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
) -> Result<Option<Instance>, InputError> {
    let is_row = |line: &Line| fields(line.text).get(1..).is_some_and(are_bits);
    let Some(last) = lines.clone().last().filter(is_row) else { return Ok(None) };
    let width = fields(last.text).len();
    let is_like = |line: &Line| is_row(line) && fields(line.text).len() == width;
    // The heading of a data frame's index is empty.
    let is_above = |line: &Line| !is_like(line) || fields(line.text)[0].is_empty();
    let mut above: Vec<_> = lines.clone().take_while(is_above).take(5).collect();
    let rows = lines.skip(above.len());
    if !rows.clone().all(|line| is_row(&line)) {
        return Ok(None);
    }
    let has_labels = rows.clone().any(|line| bit(fields(line.text)[0]).is_none())
        || above.last().is_some_and(|line| fields(line.text)[0].is_empty());
    let columns = width - usize::from(has_labels);

    let mut names: Vec<_> = (0..columns).map(|column| column.to_string()).collect();
    let heading = above.last().map_or(Vec::new(), |line| fields(line.text));
    if heading == [rows.clone().count(), columns].map(|size| size.to_string()) {
        above.pop();
    } else if (columns..=width).contains(&heading.len()) && !are_bits(&heading) {
        names = heading[heading.len() - columns..].iter().map(|&name| name.into()).collect();
        above.pop();
    }
    let mut above = above.into_iter().peekable();
    let remarks = skip_title(&mut above, |c| matches!(c, '0' | '1'));
    if let Some(line) = above.next() {
        return Err(line.error(format!(
            "a matrix of {columns} columns may stand below their names, or below its numbers of rows \
             and columns, but this line is neither, nor one of its rows"
        )));
    }

    let mut builder = Builder::new();
    names.iter().try_for_each(|name| builder.primary(name).map(drop))?;
    for line in rows {
        let cells = fields(line.text);
        if cells.len() != width {
            let found = cells.len();
            return Err(
                line.error(format!("this row of the matrix has {found} cells, not {width}"))
            );
        }
        builder.line = Some(line.number);
        let ones = names.iter().zip(&cells[width - columns..]).filter(|it| bit(it.1) == Some(true));
        builder.coloured_option(ones.map(|(name, _)| (&name[..], None)))?;
    }
    let reading = format!("matrix, {}", builder.summary());
    Ok(Some(builder.build().with_remarks(remarks).with_reading(reading)))
}
