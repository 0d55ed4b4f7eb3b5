//! The names of vertices. Spellings that Unicode holds to be the same text are one name.

use std::borrow::Cow;
use std::collections::VecDeque;

use backtrail::InputError;
use backtrail_graph::names::LINES_AHEAD;
use foldhash::HashMap;
use serde_json::Value;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::file::{File, check_size};
use super::rows::Row;
use crate::read::{Line, quoted};

/// Numbers names from 0, in the order in which they first appear.
#[derive(Default)]
pub(crate) struct Names {
    composed: backtrail_graph::names::Names,
    /// The first spelling of those that were not composed.
    spellings: Vec<(usize, String)>,
}

impl Names {
    pub(crate) fn number(&mut self, line: &Line, name: &str) -> Result<u32, InputError> {
        let key = composed(name);
        if let Some(known) = self.composed.number(&key) {
            return Ok(known);
        }
        let number = self.composed.len();
        check_size(number + 1, 0).map_err(|limit| line.error(limit))?;
        if key != name {
            self.spellings.push((number, name.into()));
        }
        Ok(self.composed.push(&key))
    }

    /// The next row. It reads a few more `ahead`, whose first two fields are soon to be numbered.
    pub(crate) fn next_row<'a>(
        &self,
        rows: impl Iterator<Item = Row<'a>>,
        ahead: &mut VecDeque<Row<'a>>,
    ) -> Option<Row<'a>> {
        if ahead.is_empty() {
            ahead.extend(rows.take(LINES_AHEAD));
            self.composed.expect(ahead.iter().flat_map(|row| row.fields.iter().copied().take(2)));
        }
        ahead.pop_front()
    }

    pub(crate) fn edge(
        &mut self,
        line: &Line,
        from: &str,
        to: &str,
    ) -> Result<(u32, u32), InputError> {
        Ok((self.number(line, from)?, self.number(line, to)?))
    }

    /// Each name as it was first spelled.
    pub(crate) fn into_list(self) -> Vec<String> {
        let mut names: Vec<_> = (0..self.composed.len() as u32)
            .map(|number| self.composed.text(number).to_owned())
            .collect();
        for (number, spelling) in self.spellings {
            names[number] = spelling;
        }
        names
    }
}

pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}

/// The number of the vertex that a user names. `role` says what it is, for the message.
pub fn find(names: &[String], name: &str, role: &str) -> Result<usize, InputError> {
    let (wanted, same) = (composed(name), names.iter().position(|known| known == name));
    same.or_else(|| names.iter().position(|known| composed(known) == wanted)).ok_or_else(|| {
        InputError::new(format!("the {role} {} is not a vertex of the graph", quoted(name)))
    })
}

/// A name as it is written in a line: in quotes if it could be taken for several.
pub fn written(name: &str) -> Cow<'_, str> {
    let is_odd = |c: char| c.is_whitespace() || c.is_control() || c == '"';
    if name.is_empty() || name.contains(is_odd) {
        Value::from(name).to_string().into()
    } else {
        name.into()
    }
}

/// Refuses a name with which programs fill an empty cell, and `2` beside `2.0`, unless the format
/// `is_given`. Returns a remark on the first two names that differ in letter case alone.
pub fn check(file: &File, is_given: bool) -> Result<Option<String>, InputError> {
    let refusal = |name: &String, cause: String| {
        let has_it =
            |&(a, b): &(u32, u32)| [a, b].iter().any(|&it| file.names[it as usize] == *name);
        let line = file.edges.iter().position(has_it).map_or(1, |edge| file.line_of(edge));
        let format = if file.kind == "table" { "csv" } else { "edges" };
        Err(InputError::at(line, format!("{cause}, or give --format {format} to take it as it is")))
    };
    let is_checked = !is_given && matches!(file.kind, "table" | "edge list" | "list of pairs");
    let is_missing = |name: &&String| {
        matches!(&name[..], "NaN" | "nan" | "NA" | "N/A" | "n/a" | "#N/A" | "NULL" | "null")
    };
    if let Some(name) = file.names.iter().find(is_missing).filter(|_| is_checked) {
        return refusal(
            name,
            format!("{} may stand for an empty cell; remove its row", quoted(name)),
        );
    }
    let whole =
        |name: &'_ String| name.strip_suffix(".0").is_some_and(|it| it.parse::<i64>().is_ok());
    let pair = |(one, other): (&String, &String)| format!("{} and {}", quoted(one), quoted(other));
    let numbers = alike(&file.names, |name| whole(name).then(|| name[..name.len() - 2].into()));
    if let Some(two) = numbers.filter(|_| is_checked) {
        return refusal(two.0, format!("{} would be two vertices; write them alike", pair(two)));
    }
    let is_lower = |name: &String| name.bytes().all(|it| it.is_ascii() && !it.is_ascii_uppercase());
    let cases = alike(&file.names, |name| (!is_lower(name)).then(|| composed(name).to_lowercase()));
    Ok(numbers.or(cases).map(|two| format!("{} are taken as different vertices", pair(two))))
}

/// The first two names that are the same once they are `folded`. One that is not folded stays as it is.
fn alike(
    names: &[String],
    folded: impl Fn(&String) -> Option<String>,
) -> Option<(&String, &String)> {
    let mut seen = HashMap::default();
    let among_themselves =
        names.iter().find_map(|name| Some((seen.insert(folded(name)?, name)?, name)));
    among_themselves.or_else(|| {
        let others = names.iter().take_while(|_| !seen.is_empty());
        others.filter(|name| folded(name).is_none()).find_map(|name| Some((*seen.get(name)?, name)))
    })
}
