//! Edges that are written as solutions are printed: `A-B`, with a weight or several to a line.

use backtrail::InputError;
use foldhash::HashSet;

use super::file::MOST_TITLES;
use super::rows::{Row, outside, rows, unquoted};
use super::weights::{is_quantity, number};
use crate::read;
use crate::read::quoted;

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '–' | '—')
}

/// The names on the two sides of a field's one dash.
fn pair(field: &str) -> Option<[&str; 2]> {
    let mut names = field.split(outside(true, is_dash)).filter(|name| !name.is_empty());
    let pair = [names.next()?, names.next()?];
    let is_signed =
        field.starts_with(is_dash) || field.ends_with(is_dash) || number(field).is_some();
    (names.next().is_none() && !is_signed).then(|| pair.map(unquoted))
}

fn fields<'a>(row: &Row<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let fields = row.split_with_quotes(row.text).map(|it| it.trim().trim_end_matches([':', '=']));
    fields.filter(|field| !field.is_empty())
}

/// The field without its brackets, if it is meant as a weight.
fn weight(field: &str) -> Option<&str> {
    Some(field.trim_matches(['(', ')', '[', ']'])).filter(|it| is_quantity(it))
}

/// The row's edges, and the weight if it has just one.
pub(crate) fn pairs<'a>(row: &Row<'a>) -> Option<(Vec<[&'a str; 2]>, Option<&'a str>)> {
    match fields(row).take(3).collect::<Vec<_>>()[..] {
        [edge, last] if weight(last).is_some() => Some((vec![pair(edge)?], weight(last))),
        _ => Some((fields(row).map(pair).collect::<Option<_>>()?, None)),
    }
}

/// Whether some name stands left of one hyphen and right of another. In `user-1 4`, none does.
fn are_chained<'a>(rows: impl Iterator<Item = Row<'a>>) -> bool {
    let (mut lefts, mut rights) = (HashSet::default(), HashSet::default());
    rows.filter_map(|row| pairs(&row)).flat_map(|(pairs, _)| pairs).any(|[left, right]| {
        let is_shared = rights.contains(left) || lefts.contains(right);
        lefts.insert(left);
        rights.insert(right);
        is_shared
    })
}

/// Whether the whole file is such edges, and no list of edges between names that hold hyphens.
pub(crate) fn join_edges(text: &str) -> Result<bool, InputError> {
    let is_weighted = |row: &Row| {
        let has_dash = |name: &str| name.trim_start_matches('-').contains(outside(true, is_dash));
        matches!(fields(row).take(3).collect::<Vec<_>>()[..], [edge, last]
            if has_dash(edge) && number(edge).is_none() && weight(last).is_some())
    };
    let is_title = |row: &Row| row.has_word() && !is_weighted(row) && pairs(row).is_none();
    let all = || rows(read::lines(text));
    let body = || all().skip(all().take(MOST_TITLES).take_while(is_title).count());
    let Some(first) = body().next() else { return Ok(false) };
    if are_chained(body().take_while(is_weighted)) {
        return Ok(true);
    }
    let reading = if body().all(|row| is_weighted(&row)) {
        "an edge and its weight, or an edge to a numbered vertex"
    } else {
        let lengths = || body().map(|row| pairs(&row).map(|(pairs, _)| pairs.len()));
        let are_pairs = lengths().all(|it| it.is_some());
        if !are_pairs || lengths().any(|it| it != Some(2)) {
            return Ok(are_pairs);
        }
        // `a-1 a-2` is an edge between two names, and some name is usually on two edges.
        let mut seen = HashSet::default();
        let has_repeat = body().flat_map(|row| fields(&row)).any(|field| !seen.insert(field));
        if has_repeat || !are_chained(body()) {
            return Ok(false);
        }
        "two edges, or one between two names with hyphens"
    };
    Err(first.line.error(format!(
        "{} may be {reading}; give --format arrows or --format edges",
        quoted(first.text)
    )))
}
