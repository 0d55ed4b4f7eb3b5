//! Lists pasted from a program, such as `[(1, 2), (2, 3)]`. Each innermost bracket is a row: an edge,
//! or a row of a matrix.

use backtrail::InputError;

use super::file::{File, MOST_EDGES, MOST_TITLES, check_size};
use super::names::Names;
use super::rows::{Row, rows};
use crate::read;
use crate::read::{Line, quoted};

const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

/// The text after `edges =` or `np.array(`.
fn without_declaration(text: &str) -> &str {
    let value = text.split_once('=').filter(|(name, _)| !name.contains(['"', '\'', ',', '(']));
    let text = value.map_or(text, |(_, value)| value.trim_start());
    let call = text.split_once("array(").filter(|(module, _)| !module.contains(OPENING));
    call.map_or(text, |(_, list)| list)
}

/// Whether it is a part of such a list, and not an edge between names in brackets. `(1, 2), (2, 3)`
/// could be either, and is names if the file `is_edge_list`.
pub(crate) fn is_part(row: &Row, is_edge_list: bool) -> bool {
    let text = without_declaration(row.text);
    let Some((inner, after)) = text.strip_prefix(OPENING).and_then(|rest| rest.split_once(CLOSING))
    else {
        return false;
    };
    let is_alone = after.trim_start_matches(CLOSING).trim().is_empty();
    let has_more = after.trim_start().strip_prefix(',').is_some_and(|more| {
        more.trim_start().starts_with(OPENING)
            && !(is_edge_list && row.has_brackets && row.fields.len() > 1)
    });
    inner.contains([',', ' '])
        && (is_alone
            || has_more
            || inner.trim_start().starts_with(OPENING) && row.fields.len() == 1)
}

/// The lines of words above the list.
pub(crate) fn titles(text: &str) -> impl Iterator<Item = Line<'_>> {
    let is_title =
        |row: &Row| row.has_word() && !without_declaration(row.text).starts_with(OPENING);
    rows(read::lines(text)).take(MOST_TITLES).take_while(is_title).map(|row| row.line)
}

/// What each innermost bracket holds.
pub(crate) fn lines(text: &str) -> Result<Vec<Line<'_>>, InputError> {
    let (mut found, mut depth, mut row_depth, mut is_over) = (Vec::new(), 0usize, None, false);
    let mut last = Line { number: 1, text };
    for (at, row) in rows(read::lines(text)).skip(titles(text).count()).enumerate() {
        let text = if at == 0 { without_declaration(row.text) } else { row.text };
        last = row.line;
        let fault = |cause: &str| Err(row.line.error(cause));
        let (mut start, mut quote, before) = (None, None, found.len());
        for (place, c) in text.char_indices() {
            if quote.is_some() || (start.is_some() && matches!(c, '"' | '\'')) {
                quote = if quote == Some(c) { None } else { quote.or(Some(c)) };
            } else if OPENING.contains(&c) {
                if start.is_some_and(|start| !text[start..place].trim().is_empty())
                    || depth == 2
                    || is_over
                {
                    return fault(
                        "expected one list of pairs; write nested or named data as an edge list",
                    );
                }
                (start, depth) = (Some(place + 1), depth + 1);
            } else if let Some(start) = start.take_if(|_| CLOSING.contains(&c)) {
                if *row_depth.get_or_insert(depth) != depth {
                    return fault("this bracket is not nested as the first one is");
                } else if depth == 1 && found.len() > before {
                    return fault(
                        "each bracket may be an edge or a vertex; put [ and ] around a list of edges, \
                         or give --format edges",
                    );
                } else if found.len() == MOST_EDGES {
                    check_size(0, found.len() + 1).map_err(|limit| row.line.error(limit))?;
                }
                found.push(Line { text: &text[start..place], ..row.line });
                depth -= 1;
            } else if CLOSING.contains(&c) {
                (depth, is_over) = (depth.saturating_sub(1), true);
            } else if start.is_none() && !c.is_whitespace() && !matches!(c, ',' | ';') {
                return fault(&format!(
                    "{} stands outside the brackets of a row",
                    quoted(&text[place..])
                ));
            }
        }
        if start.is_some_and(|start| !text[start..].trim().is_empty()) {
            return fault("a bracket on this line is not closed on it");
        }
    }
    if depth > 0 {
        return Err(last.error("the list is never closed"));
    }
    Ok(found)
}

/// Reads each of [`lines`] as an edge.
pub(crate) fn edges(lines: &[Line]) -> Result<File, InputError> {
    let (mut file, mut names) = (File::new("list of pairs"), Names::default());
    let mut width = None;
    for row in lines.iter().copied().map(Row::new) {
        if !row.is_edge() || *width.get_or_insert(row.fields.len()) != row.fields.len() {
            let found = quoted(row.line.text);
            return Err(row.line.error(format!(
                "expected two names, and a weight in every bracket or in none, but found {found}"
            )));
        }
        let [from, to] = [0, 1].map(|end| row.fields[end].trim_matches('\''));
        file.add_edge(&row.line, names.edge(&row.line, from, to)?, row.weight())?;
    }
    file.names = names.into_list();
    Ok(file)
}
