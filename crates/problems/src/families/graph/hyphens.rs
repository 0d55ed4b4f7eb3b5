//! Edges that are written as solutions are printed: `A-B`, with a weight or several to a line.

use foldhash::HashSet;

use super::file::MOST_TITLES;
use super::rows::{Row, outside, rows, unquoted};
use super::weights::{is_quantity, number};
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

/// The field without its brackets, if it is meant as a weight.
fn weight(field: &str) -> Option<&str> {
    Some(field.trim_matches(['(', ')', '[', ']'])).filter(|it| is_quantity(it))
}

/// The row's edges, and the weight if it has just one.
pub(super) fn pairs<'a>(row: &Row<'a>) -> Option<(Vec<[&'a str; 2]>, Option<&'a str>)> {
    match fields(row).take(3).collect::<Vec<_>>()[..] {
        [edge, last] if weight(last).is_some() => Some((vec![pair(edge)?], weight(last))),
        _ => Some((fields(row).map(pair).collect::<Option<_>>()?, None)),
    }
}

/// Whether the whole file is such edges, and no list of edges between names that hold hyphens.
pub(super) fn join_edges<'a>(text: &'a str) -> Result<bool, InputError> {
    let is_weighted = |row: &Row| {
        let has_dash = |name: &str| name.trim_start_matches('-').contains(outside(true, is_dash));
        matches!(fields(row).take(3).collect::<Vec<_>>()[..], [edge, last]
            if has_dash(edge) && number(edge).is_none() && weight(last).is_some())
    };
    let is_title = |row: &Row| row.has_word() && !is_weighted(row) && pairs(row).is_none();
    let all = || rows(read::lines(text));
    let body = || all().skip(all().take(MOST_TITLES).take_while(is_title).count());
    let Some(first) = body().next() else { return Ok(false) };
    // In `user-1 4`, a name may hold the hyphen. But then none stands on both of its sides.
    let mut sides = [HashSet::default(), HashSet::default()];
    let mut is_on_both_sides = |row: &Row<'a>| {
        pairs(row).into_iter().flat_map(|(pairs, _)| pairs).any(|[left, right]| {
            let is_shared = sides[1].contains(left) || sides[0].contains(right);
            sides[0].insert(left);
            sides[1].insert(right);
            is_shared
        })
    };
    let mut reading = "an edge and its weight, or an edge to a numbered vertex";
    for row in body() {
        if !is_weighted(&row) {
            // `a-1 a-2` is an edge between two names, and some name is usually on two edges.
            let lengths = || body().map(|row| pairs(&row).map(|(pairs, _)| pairs.len()));
            let (are_pairs, mut seen) = (lengths().all(|it| it.is_some()), HashSet::default());
            if !are_pairs || lengths().any(|it| it != Some(2)) {
                return Ok(are_pairs);
            } else if !body().flat_map(|row| fields(&row)).all(|field| seen.insert(field))
                || !body().any(|row| is_on_both_sides(&row))
            {
                return Ok(false);
            }
            reading = "two edges, or one between two names with hyphens";
            break;
        } else if is_on_both_sides(&row) {
            return Ok(true);
        }
    }
    Err(first.line.error(format!(
        "{} may be {reading}; give --format arrows or --format edges",
        quoted(first.text)
    )))
}
