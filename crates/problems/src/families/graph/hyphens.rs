//! Edges that are written as solutions are printed: `A-B`, with a weight or several to a line.

use foldhash::HashSet;

use super::file::MOST_TITLES;
use super::rows::{Row, outside, rows, unquoted};
use super::weights::number;
use crate::InputError;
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

/// The row's edges, and the weight if it has just one.
pub(super) fn pairs<'a>(row: &Row<'a>) -> Option<(Vec<[&'a str; 2]>, Option<&'a str>)> {
    match fields(row).take(3).collect::<Vec<_>>()[..] {
        [edge, weight] if number(weight).is_some() => Some((vec![pair(edge)?], Some(weight))),
        _ => Some((fields(row).map(pair).collect::<Option<_>>()?, None)),
    }
}

/// Whether the whole file is such edges, and no list of edges between names that hold hyphens.
pub(super) fn join_edges(text: &str) -> Result<bool, InputError> {
    let is_weighted = |row: &Row| {
        let has_dash = |name: &str| name.trim_start_matches('-').contains(outside(true, is_dash));
        matches!(fields(row).take(3).collect::<Vec<_>>()[..], [edge, weight]
            if has_dash(edge) && number(edge).is_none() && number(weight).is_some())
    };
    let is_title = |row: &Row| row.has_word() && !is_weighted(row) && pairs(row).is_none();
    let all = || rows(read::lines(text));
    let body = || all().skip(all().take(MOST_TITLES).take_while(is_title).count());
    let Some(first) = body().next() else { return Ok(false) };
    // In `user-1 4`, a name may hold the hyphen. But then none stands on both of its sides.
    let mut sides = [HashSet::default(), HashSet::default()];
    for row in body() {
        if !is_weighted(&row) {
            // `a-1 a-2` is an edge between two names.
            let lengths = || body().map(|row| pairs(&row).map(|(pairs, _)| pairs.len()));
            return Ok(lengths().all(|it| it.is_some()) && lengths().any(|it| it != Some(2)));
        }
        for [left, right] in pairs(&row).into_iter().flat_map(|(pairs, _)| pairs) {
            if sides[1].contains(left) || sides[0].contains(right) {
                return Ok(true);
            }
            sides[0].insert(left);
            sides[1].insert(right);
        }
    }
    Err(first.line.error(format!(
        "{} may be an edge and its weight, or an edge to a numbered vertex; give --format arrows or \
         --format edges",
        quoted(first.text)
    )))
}
