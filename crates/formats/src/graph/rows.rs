//! The lines of a graph's file as fields, separated by a tab, a semicolon, a comma or else spaces.

use std::borrow::Cow;

use arrayvec::ArrayVec;

use super::weights::number;
use crate::read::Line;

#[derive(Clone)]
pub(crate) struct Row<'a> {
    pub line: Line<'a>,
    /// The line without its comment, and without separators at its ends.
    pub text: &'a str,
    /// The first few that are not empty.
    pub fields: ArrayVec<&'a str, 4>,
    /// A space stands for any white space.
    pub separator: char,
    /// Whether it has brackets, and they match. Then they hold a name together, as in `(0, 1)`.
    pub(crate) has_brackets: bool,
}

/// The lines that hold more than separators and a comment.
pub(crate) fn rows<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
) -> impl Iterator<Item = Row<'a>> + Clone {
    lines.map(Row::new).filter(|row| !row.fields.is_empty())
}

impl<'a> Row<'a> {
    pub(crate) fn new(line: Line<'a>) -> Self {
        let text = if is_comment(line.text) { "" } else { without_comment(line.text) };
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
        let has_brackets = has_matching_brackets(text);
        let mut row = Self { line, text, fields: ArrayVec::new(), separator: ' ', has_brackets };
        let mut is_outside = outside(has_brackets, |c| matches!(c, '\t' | ';' | ','));
        let separators = row.before_data().chars().filter(|&c| is_outside(c));
        row.separator = separators.min_by_key(|&c| (c != '\t', c != ';')).unwrap_or(' ');
        if row.separator == ',' && joins_cells(text) {
            row.separator = ' ';
        }
        row.fields = row.all().take(4).collect();
        row
    }

    /// What networkx writes in braces has separators of its own, so only the opening one is kept.
    fn before_data(&self) -> &'a str {
        let text = self.text;
        let brace = text.match_indices('{').find(|&(at, _)| text[..at].ends_with(' '));
        brace.map_or(text, |(at, _)| &text[..=at])
    }

    fn split(&self, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.split_with_quotes(text).map(unquoted)
    }

    pub(crate) fn split_with_quotes(
        &self,
        text: &'a str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let separator = self.separator;
        let parts = move |c: char| c == separator || (separator == ' ' && c.is_whitespace());
        text.split(outside(self.has_brackets, parts))
    }

    /// Every field that is not empty.
    pub(crate) fn all(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.split(self.before_data()).filter(|field| !field.is_empty())
    }

    /// Whether the first column is empty, as it is above the index of a data frame.
    pub(crate) fn starts_empty(&self) -> bool {
        let text = if self.separator == ' ' { self.text } else { self.line.text };
        self.split(text).next() == Some("")
    }

    /// Whether more follows the names that is no name: a weight and perhaps a time, or networkx's `{...}`.
    pub(crate) fn has_data(&self) -> bool {
        match self.fields[..] {
            [_, _, data, ..] if data.starts_with('{') => true,
            [_, _, weight] => number(weight).is_some(),
            [_, _, weight, time] => number(weight).is_some() && is_time(time),
            _ => false,
        }
    }

    /// The third field, or the entry `weight` in it.
    pub(crate) fn weight(&self) -> Option<&'a str> {
        let data = *self.fields.get(2)?;
        if !data.starts_with('{') {
            return Some(data);
        }
        let (_, rest) =
            ["'weight':", "\"weight\":"].iter().find_map(|key| self.text.split_once(key))?;
        let value = rest.split([',', '}']).next()?.trim();
        // As in `np.float64(1.5)` and `Decimal('1.5')`.
        let inner = value.strip_suffix(')').and_then(|call| call.split_once('('));
        Some(inner.map_or(value, |(_, inner)| inner).trim_matches(['\'', '"']))
    }

    pub(crate) fn is_edge(&self) -> bool {
        self.fields.len() == 2 || self.has_data()
    }

    pub(crate) fn has_word(&self) -> bool {
        self.fields.iter().any(|field| field.chars().filter(|c| c.is_alphabetic()).count() >= 3)
    }

    /// Whether the two names are whole numbers.
    pub(crate) fn is_numeric(&self) -> bool {
        self.fields.iter().take(2).all(|field| field.parse::<i64>().is_ok())
    }
}

/// Whether it starts with two cells, as `1,1 1,2` and `1,1-1,2` do. Their commas separate no fields.
fn joins_cells(text: &str) -> bool {
    let is_cell = |word: &str| {
        word.contains(',') && word.split(',').all(|number| number.parse::<i64>().is_ok())
    };
    let is_gap = |c| matches!(c, ' ' | '-' | '<' | '>' | '→');
    let by_spaces = text.contains(' ') && text.split_whitespace().take(2).all(is_cell);
    let words = || text.split(is_gap).filter(|word| !word.is_empty()).take(2);
    by_spaces || text.contains(is_gap) && words().filter(|word| is_cell(word)).count() == 2
}

/// Whether it is a date, or seconds since 1970. No vertex has so high a number.
fn is_time(field: &str) -> bool {
    let is_date = matches!(field.as_bytes(), [b'1' | b'2', _, _, b'0'..=b'9', b'-' | b'/', _, ..]);
    is_date || number(field).is_some_and(|seconds| (1e8..1e19).contains(&seconds))
}

pub(crate) fn unquoted(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}

/// A field as a name. CSV writes each quote in it twice.
pub(crate) fn unescaped(field: &str) -> Cow<'_, str> {
    if field.as_bytes().contains(&b'"') { field.replace("\"\"", "\"").into() } else { field.into() }
}

fn has_matching_brackets(text: &str) -> bool {
    let mut brackets = text.bytes().filter(|byte| matches!(byte, b'(' | b'[' | b')' | b']'));
    let Some(b'(' | b'[') = brackets.next() else { return false };
    let step = |depth: usize, byte| match byte {
        b'(' | b'[' => Some(depth + 1),
        _ => depth.checked_sub(1),
    };
    brackets.try_fold(1, step) == Some(0)
}

/// A pattern that matches as `wanted` does, but not between double quotes, nor in `brackets`.
pub(crate) fn outside(brackets: bool, wanted: impl Fn(char) -> bool) -> impl FnMut(char) -> bool {
    let (mut is_quoted, mut depth) = (false, 0usize);
    move |c| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' if brackets && !is_quoted => depth += 1,
            ')' | ']' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        !is_quoted && depth == 0 && wanted(c)
    }
}

pub(crate) fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['#', '%']) || text.starts_with("//")
}

/// The text before a `#` that stands alone.
pub(crate) fn without_comment(text: &str) -> &str {
    if !text.contains('#') {
        return text;
    }
    let is_alone = |&(at, _): &(usize, &str)| {
        text[..at].ends_with(char::is_whitespace)
            && text[at + 1..].chars().next().is_none_or(char::is_whitespace)
    };
    let comment = text.match_indices(outside(false, |c| c == '#')).find(is_alone);
    comment.map_or(text, |(at, _)| &text[..at])
}
