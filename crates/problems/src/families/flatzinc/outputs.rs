//! Solutions as assignments to names. A solution holds the values of all outputs, end to end.

use std::ops::Range;

use backtrail_view::{Picture, Tone};
use serde_json::Value;

use super::syntax::{Indexes, Output, Sort};
use crate::show;

#[derive(PartialEq)]
pub(super) struct Outputs(Vec<Shown>);

#[derive(PartialEq)]
struct Shown {
    name: String,
    sort: Sort,
    indexes: Indexes,
    /// Where its values are in a solution.
    span: Range<usize>,
    /// What stands before its values in the standard form, such as `q = array1d(1..8, [`.
    opening: String,
}

/// How many indexes a dimension has, in an array that is not empty.
fn extent((low, high): (i64, i64)) -> usize {
    high.abs_diff(low) as usize + 1
}

impl Shown {
    fn new(output: &Output, span: Range<usize>) -> Self {
        let &Output { name, sort, ref indexes, .. } = output;
        let ranges: String = indexes.iter().map(|(low, high)| format!("{low}..{high}, ")).collect();
        let opening = match indexes.len() {
            0 => format!("{name} = "),
            dimensions => format!("{name} = array{dimensions}d({ranges}["),
        };
        Self { name: name.into(), sort, indexes: indexes.clone(), span, opening }
    }

    fn closing(&self) -> &'static str {
        if self.indexes.is_empty() { ";\n" } else { "]);\n" }
    }

    fn text(&self, value: i64) -> String {
        if self.sort == Sort::Boolean { (value == 1).to_string() } else { value.to_string() }
    }

    /// Draws an assignment that a MiniZinc data file would accept, a matrix with a row on each line.
    fn draw(&self, values: &[i64], picture: &mut Picture) {
        let name = &self.name;
        let (opening, columns, closing) = match self.indexes[..] {
            [(1, _)] => (format!("{name} = ["), None, "];\n"),
            [(1, 1..), (1, columns @ 1..)] => {
                (format!("{name} = [|\n  "), Some(columns as usize), " |];\n")
            }
            _ => (self.opening.clone(), None, self.closing()),
        };
        let texts: Vec<_> = values.iter().map(|&value| self.text(value)).collect();
        let width = columns.and(texts.iter().map(String::len).max()).unwrap_or(0);
        picture.push(&opening, Tone::Plain);
        for (at, text) in texts.iter().enumerate() {
            if at > 0 {
                let ends_row = columns.is_some_and(|columns| at % columns == 0);
                picture.push(if ends_row { " |\n  " } else { ", " }, Tone::Plain);
            }
            picture.push(&format!("{text:>width$}"), Tone::Chosen);
        }
        picture.push(closing, Tone::Plain);
    }

    fn data(&self, values: &[i64]) -> Value {
        let scalar = |&value: &i64| match self.sort {
            Sort::Boolean => Value::from(value == 1),
            Sort::Integer => Value::from(value),
        };
        let mut level: Vec<_> = values.iter().map(scalar).collect();
        for &range in self.indexes.iter().rev().filter(|_| !values.is_empty()) {
            let (rows, mut items) = (level.len() / extent(range), level.into_iter());
            level = (0..rows).map(|_| items.by_ref().take(extent(range)).collect()).collect();
        }
        level.pop().unwrap_or(Value::Array(Vec::new()))
    }
}

impl Outputs {
    pub(super) fn new(outputs: &[Output]) -> Self {
        let mut end = 0;
        let shown = outputs.iter().map(|output| {
            let start = end;
            end += output.value.terms().len();
            Shown::new(output, start..end)
        });
        Self(shown.collect())
    }

    fn owner(&self, place: usize) -> &Shown {
        &self.0[self.0.partition_point(|shown| shown.span.end <= place)]
    }

    fn with_values<'a>(
        &'a self,
        solution: &'a [i64],
    ) -> impl Iterator<Item = (&'a Shown, &'a [i64])> {
        self.0.iter().map(|shown| (shown, &solution[shown.span.clone()]))
    }

    /// The name of one value of a solution, such as `x[2,3]`.
    pub(super) fn name(&self, place: usize) -> String {
        let shown = self.owner(place);
        let (mut rest, mut indexes) = (place - shown.span.start, Vec::new());
        for &range in shown.indexes.iter().rev() {
            indexes.insert(0, (range.0 + (rest % extent(range)) as i64).to_string());
            rest /= extent(range);
        }
        match indexes[..] {
            [] => shown.name.clone(),
            _ => format!("{}[{}]", shown.name, indexes.join(",")),
        }
    }

    pub(super) fn text(&self, place: usize, value: i64) -> String {
        self.owner(place).text(value)
    }

    /// Appends the standard form, which every version of MiniZinc reads.
    pub(super) fn write(&self, solution: &[i64], out: &mut Vec<u8>) {
        for (shown, values) in self.with_values(solution) {
            out.extend_from_slice(shown.opening.as_bytes());
            for (at, &value) in values.iter().enumerate() {
                if at > 0 {
                    out.extend_from_slice(b", ");
                }
                match shown.sort {
                    Sort::Integer => show::number(value, out),
                    Sort::Boolean if value == 1 => out.extend_from_slice(b"true"),
                    Sort::Boolean => out.extend_from_slice(b"false"),
                }
            }
            out.extend_from_slice(shown.closing().as_bytes());
        }
    }

    pub(super) fn picture(&self, solution: &[i64]) -> Picture {
        let mut picture = Picture::default();
        self.with_values(solution).for_each(|(shown, values)| shown.draw(values, &mut picture));
        picture
    }

    pub(super) fn data(&self, solution: &[i64]) -> Value {
        let entries = self.with_values(solution);
        entries.map(|(shown, values)| (shown.name.clone(), shown.data(values))).collect()
    }
}
