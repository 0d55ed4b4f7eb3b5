//! Telling a comment from an edge whose first name starts with `#` or `%`, as `#rust,go` does.

use backtrail::InputError;
use foldhash::HashSet;

use super::file::File;
use super::rows::{Row, rows};
use crate::read;
use crate::read::{Line, quoted};

const MARKS: [char; 2] = ['#', '%'];

fn starts_name(text: &str) -> bool {
    text.strip_prefix(MARKS).is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// Refuses a comment that the rest of the file makes likely to be an edge: its first name, mark and all, is
/// a vertex, or it is a row of a table that no vertex shows to have been set aside.
pub(crate) fn check(text: &str, file: &File) -> Result<(), InputError> {
    let has_any = |mark| text.match_indices(mark).any(|(at, _)| starts_name(&text[at..]));
    if !MARKS.into_iter().any(has_any) {
        return Ok(());
    }
    let names: HashSet<&str> = file.names.iter().map(String::as_str).collect();
    let top = rows(read::lines(text)).next().map_or(0, |row| row.line.number);
    for line in read::lines(text).filter(|line| starts_name(line.text.trim_start())) {
        let (mark, text) = line.text.trim_start().split_at(1);
        let row = Row::new(Line { text, ..line });
        let [first, _, ..] = row.fields[..] else { continue };
        let marked = format!("{mark}{first}");
        let is_row = file.kind == "table"
            && row.separator == file.separator
            && row.separator != ' '
            && line.number > top
            && !names.contains(first);
        if names.contains(&marked[..]) || is_row {
            return Err(line.error(format!(
                "this may be a comment or an edge; put {} in quotes, or a space after its mark",
                quoted(&marked)
            )));
        }
    }
    Ok(())
}
