//! The row of totals with which a spreadsheet may end.

use backtrail::InputError;

use super::rows::{Row, rows};
use super::weights::number;
use crate::read;
use crate::read::quoted;

pub(crate) fn is_label(field: &str) -> bool {
    let labels = ["total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt"];
    labels.iter().any(|label| field.trim_end_matches([':', ' ']).eq_ignore_ascii_case(label))
}

/// The text without a last row of totals, and the remark on it. A row that may as well be an edge
/// is refused, unless the format `is_given`: then it is an edge.
pub(crate) fn without(text: &str, is_given: bool) -> Result<(&str, Option<String>), InputError> {
    let is_break = |c| matches!(c, '\n' | '\r');
    let mut from_the_end =
        text.rsplit(is_break).map(|text| Row::new(read::Line { number: 0, text }));
    let Some(last) = from_the_end.find(|row| !row.fields.is_empty()) else {
        return Ok((text, None));
    };
    let is_spaced = last.separator == ' ' && last.fields[0].eq_ignore_ascii_case("grand");
    let mut fields = last.all().skip(is_spaced.into()).peekable();
    let Some(label) = fields.next().filter(|label| is_label(label)) else {
        return Ok((text, None));
    };
    let above = &text[..last.line.text.as_ptr().addr() - text.as_ptr().addr()];
    let earlier = || rows(read::lines(above));
    let Some(before) = earlier().last() else { return Ok((text, None)) };
    let is_figure = |field: &str| {
        field == "-" || field.split(' ').any(|word| number(&word.replace(',', "")).is_some())
    };
    let second = fields.peek().copied();
    if !fields.all(is_figure) || earlier().any(|row| row.all().any(|field| field == label)) {
        return Ok((text, None));
    }
    let line = read::lines(text).skip(before.line.number).find(|line| line.text == last.line.text);
    let line = line.unwrap_or(before.line);
    let is_like = last.all().count() == before.all().count();
    let may_be_edge = is_like
        && (before.all().take(2).any(|name| number(name).is_some())
            || earlier().any(|row| row.all().take(2).any(|name| Some(name) == second)));
    let found = quoted(last.text);
    match (is_like && is_given, may_be_edge) {
        (true, _) => Ok((text, None)),
        (_, true) => Err(line.error(format!(
            "{found} may be a row of totals, or an edge; put # before totals, or give --format edges"
        ))),
        _ => Ok((above, Some(format!("line {}: skipped the totals {found}", line.number)))),
    }
}
