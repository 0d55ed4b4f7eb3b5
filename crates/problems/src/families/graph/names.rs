//! The names of vertices. Spellings that Unicode holds to be the same text are one name.

use std::borrow::Cow;
use std::collections::VecDeque;

use foldhash::HashMap;
use serde_json::Value;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::file::check_size;
use super::rows::Row;
use crate::InputError;
use crate::names::LINES_AHEAD;
use crate::read::{Line, quoted};

/// Numbers names from 0, in the order in which they first appear.
#[derive(Default)]
pub(super) struct Names {
    composed: crate::names::Names,
    /// The first spelling of those that were not composed.
    spellings: Vec<(usize, String)>,
}

impl Names {
    pub(super) fn number(&mut self, line: &Line, name: &str) -> Result<u32, InputError> {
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
    pub(super) fn next_row<'a>(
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

    pub(super) fn edge(
        &mut self,
        line: &Line,
        from: &str,
        to: &str,
    ) -> Result<(u32, u32), InputError> {
        Ok((self.number(line, from)?, self.number(line, to)?))
    }

    /// Each name as it was first spelled.
    pub(super) fn into_list(self) -> Vec<String> {
        let mut names: Vec<_> = (0..self.composed.len() as u32)
            .map(|number| self.composed.text(number).to_owned())
            .collect();
        for (number, spelling) in self.spellings {
            names[number] = spelling;
        }
        names
    }
}

pub(super) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}

/// The number of the vertex that a user names. `role` says what it is, for the message.
pub(super) fn find(names: &[String], name: &str, role: &str) -> Result<usize, InputError> {
    let (wanted, same) = (composed(name), names.iter().position(|known| known == name));
    same.or_else(|| names.iter().position(|known| composed(known) == wanted)).ok_or_else(|| {
        InputError::new(format!("the {role} {} is not a vertex of the graph", quoted(name)))
    })
}

/// A name as it is written in a line: in quotes if it could be taken for several.
pub(super) fn written(name: &str) -> Cow<'_, str> {
    let is_odd = |c: char| c.is_whitespace() || c.is_control() || c == '"';
    if name.is_empty() || name.contains(is_odd) {
        Value::from(name).to_string().into()
    } else {
        name.into()
    }
}

/// A remark on the first two names that were perhaps meant as one: `Anna` and `anna`, or `2` and `2.0`.
pub(super) fn lookalikes(names: &[String]) -> Option<String> {
    let is_plain = |name: &&String| {
        !name.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii())
            && !name.ends_with(".0")
    };
    let mut folded = HashMap::default();
    let among_themselves = names.iter().filter(|name| !is_plain(name)).find_map(|name| {
        let whole = name.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok());
        Some((folded.insert(composed(whole.unwrap_or(name)).to_lowercase(), name)?, name))
    });
    let (one, other) = among_themselves.or_else(|| {
        names.iter().filter(is_plain).find_map(|name| Some((*folded.get(name)?, name)))
    })?;
    Some(format!("{} and {} are taken as different vertices", quoted(one), quoted(other)))
}

/// A remark on a name with which programs fill an empty cell.
pub(super) fn missing_value(names: &[String]) -> Option<String> {
    let is_marker = |name: &&String| {
        matches!(&name[..], "NaN" | "nan" | "NA" | "N/A" | "n/a" | "#N/A" | "NULL" | "null")
    };
    let name = quoted(names.iter().find(is_marker)?);
    Some(format!("{name} is taken as a vertex, not as a missing value"))
}
