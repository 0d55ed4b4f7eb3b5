//! Adjacency lists: a vertex and then its neighbours, as `a: b, c` or as `a b c`.

use backtrail::InputError;
use foldhash::HashSet;

use super::file::File;
use super::names::Names;
use super::rows::{Row, outside, rows, unquoted};
use super::weights::number;
use crate::read;
use crate::read::{Line, quoted};

/// What stands before and after a colon that ends a word.
fn halves<'a>(row: &Row<'a>) -> Option<(&'a str, &'a str)> {
    let text = row.text;
    let ends_word = |at: &usize| text[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let mut is_outside = outside(row.has_brackets, |c| matches!(c, ':' | ',' | ';' | '\t' | '{'));
    let (at, mark) = text.char_indices().find(|&(_, c)| is_outside(c))?;
    (mark == ':' && ends_word(&at)).then(|| (text[..at].trim(), &text[at + 1..]))
}

/// Whether the top rows, but for a title, are each a vertex, a colon and its neighbours.
pub(crate) fn has_colons(top: &[Row], weights: bool) -> bool {
    let lists = &top[usize::from(top.len() > 1)..];
    lists.iter().all(|row| halves(row).is_some_and(|(_, rest)| weights || !rest.contains(": ")))
        && lists.iter().filter_map(halves).any(|(vertex, _)| !has_spaces(vertex))
}

fn has_spaces(name: &str) -> bool {
    name.contains(outside(true, char::is_whitespace))
}

/// A name and the number after it, as in `b(3)`, `b[3]`, `b:3`, `b=3` and `b 3`.
fn with_weight(entry: &str) -> Option<(&str, &str)> {
    let (name, weight) =
        entry.trim_end_matches([')', ']']).rsplit_once(['(', '[', ':', '=', ' '])?;
    let name = name.trim_end_matches([' ', ':', '=']);
    (!name.is_empty() && !name.starts_with(['(', '[']) && number(weight).is_some())
        .then(|| (unquoted(name), weight))
}

fn has_weight(entry: &str) -> bool {
    with_weight(entry).is_some()
}

/// Unless `weights` are wanted or the format `is_given`, what may be a neighbour with one is refused.
pub(crate) fn read(text: &str, is_given: bool, weights: bool) -> Result<File, InputError> {
    let (mut file, mut names) = (File::new("adjacency list"), Names::default());
    let mut rows = rows(read::lines(text)).peekable();
    let colons = rows.clone().take(2).any(|row| halves(&row).is_some());
    // Where names hold spaces, a space does not part two neighbours.
    let are_spaced =
        colons && rows.clone().any(|row| halves(&row).is_some_and(|(v, _)| has_spaces(v)));
    // Where a vertex is called `room 3`, a neighbour may be too.
    let has_number = |row: Row| has_weight(halves(&row).map_or(row.fields[0], |it| unquoted(it.0)));
    let are_numbered = rows.clone().any(has_number);
    let may_be_weighted = !is_given && !weights && !are_numbered;
    if let Some(title) = rows.next_if(|row| colons && halves(row).is_none() && row.has_word()) {
        file.skip_title(&title.line);
    }
    for row in rows {
        let line = &row.line;
        let unexpected = || {
            let found = quoted(row.text);
            line.error(format!("expected a vertex, a colon and its neighbours, but found {found}"))
        };
        let (vertex, list) = match halves(&row) {
            Some((vertex, rest)) if !vertex.is_empty() => {
                let rest = rest.trim();
                let bare = rest.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
                (unquoted(vertex), Row::new(Line { text: bare.unwrap_or(rest), ..*line }))
            }
            _ if colons => return Err(unexpected()),
            _ => (row.fields[0], row.clone()),
        };
        let from = names.number(line, vertex)?;
        // So is `b 3` or `b (3)`, where weights are wanted.
        let is_one = weights && colons && list.fields.len() == 2 && !has_weight(list.fields[0]);
        let whole = ((are_spaced || is_one) && list.separator == ' ').then(|| unquoted(list.text));
        let parted = list.all().skip(usize::from(!colons)).take_while(|_| whole.is_none());
        for neighbour in whole.into_iter().filter(|name| !name.is_empty()).chain(parted) {
            let (neighbour, weight) = match with_weight(neighbour).filter(|_| weights) {
                Some((name, weight)) => (name, Some(weight)),
                None => (neighbour, None),
            };
            // `1: 2 3` and `room 1: room 2` are lists without weights.
            let is_bare = |weight| line.text.contains(&format!("{neighbour} {weight}"));
            if (are_numbered || is_one && number(neighbour).is_some())
                && weight.is_some_and(is_bare)
            {
                return Err(line.error("write each neighbour with its weight in brackets, as b(3)"));
            }
            if neighbour.starts_with('{')
                || (colons && neighbour.starts_with('(') != vertex.starts_with('('))
            {
                return Err(line.error(format!(
                    "expected a neighbour's name, but found {}",
                    quoted(neighbour)
                )));
            }
            if may_be_weighted && has_weight(neighbour) {
                return Err(line.error(format!(
                    "{} looks like a neighbour with a weight; give --weights, or \
                     --format adjacency if it is a name",
                    quoted(neighbour)
                )));
            }
            file.add_edge(line, (from, names.number(line, neighbour)?), weight)?;
        }
    }
    file.is_mirrored = true;
    let arcs: HashSet<_> = file.edges.iter().copied().take_while(|_| colons).collect();
    let is_one_way = |&(from, to): &(u32, u32)| colons && !arcs.contains(&(to, from));
    file.direction_doubt = file.edges.iter().position(is_one_way).map(|edge| {
        let cause = "an edge here is listed from one end only; give --directed if it is one-way, or \
                     --undirected";
        InputError::at(file.line_of(edge), cause)
    });
    file.names = names.into_list();
    Ok(file)
}
