//! The global constraints of Backtrail's MiniZinc library: what their arguments must be, and what they say.

use super::meaning::Writer;
use super::syntax::{Set, Value};
use crate::families::model::{Automaton, Comparison, Expr, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Global {
    DistinctExceptZero,
    /// Items, values and counts.
    Cardinality,
    /// Two arrays, each followed by its first index.
    Inverse,
    /// An array and its first index.
    Circuit,
    Subcircuit,
    /// The two ends of each edge, from 1; the vertices; the edges.
    Connected,
    Tree,
    /// The same, and the two ends of the path.
    Path,
    /// Items, symbols, a row of next states for each state from 1, the start and the accepting states.
    Regular,
    /// Items, transitions of three numbers each, the start and the accepting states.
    RegularNfa,
    Cumulative,
    Disjunctive {
        is_strict: bool,
    },
    Lex(Comparison),
    /// Values and items.
    Precedence,
}

fn numbers(value: &Value) -> impl Iterator<Item = i64> {
    value.terms().iter().filter_map(|term| term.constant())
}

fn number(value: &Value) -> i64 {
    numbers(value).next().expect("the call was checked")
}

fn set(value: &Value) -> &Set {
    let Value::Set(set) = value else { unreachable!("the call was checked") };
    set
}

/// How many members a set has, or more than any array has entries.
fn size(set: &Set) -> usize {
    let runs = set.values.runs().iter().map(|&(low, high)| u128::from(high.abs_diff(low)) + 1);
    runs.sum::<u128>().try_into().unwrap_or(usize::MAX)
}

impl Global {
    /// Checks what the sorts of the arguments leave open.
    pub(super) fn check(self, name: &str, arguments: &[Value]) -> Result<(), String> {
        let length = |at: usize| arguments[at].terms().len();
        let equally_long: &[usize] = match self {
            Self::Cardinality => &[1, 2],
            Self::Connected | Self::Tree | Self::Path => &[0, 1, 3],
            Self::Cumulative => &[0, 1, 2],
            Self::Disjunctive { .. } => &[0, 1],
            _ => &[],
        };
        if let Some(pair) = equally_long.windows(2).find(|it| length(it[0]) != length(it[1])) {
            let (one, other) = (length(pair[0]), length(pair[1]));
            return Err(format!("the arrays of {name} differ in length: {one} and {other}"));
        }
        let rows = |values: usize, columns: usize| match values.is_multiple_of(columns) {
            true => Ok(()),
            false => Err(format!("{name} has {values} values, which are not rows of {columns}")),
        };
        match self {
            Self::Connected | Self::Tree | Self::Path => {
                let mut ends = arguments[..2].iter().chain(&arguments[4..]).flat_map(numbers);
                match ends.find(|end| !(1..=length(2) as i64).contains(end)) {
                    Some(end) => Err(format!("{name} has no vertex {end}, only 1..{}", length(2))),
                    None => Ok(()),
                }
            }
            Self::Regular => rows(length(2), size(set(&arguments[1]))),
            Self::RegularNfa => rows(length(1), 3),
            _ => Ok(()),
        }
    }

    pub(super) fn condition(self, arguments: &[Value], writer: &mut Writer) -> Expr {
        match self {
            Self::DistinctExceptZero => {
                let items = writer.terms(arguments);
                writer.model.all_different_except_zero(&items)
            }
            Self::Cardinality => {
                let items = writer.terms([&arguments[0]]);
                let counts = numbers(&arguments[1]).zip(writer.terms([&arguments[2]]));
                writer.model.cardinality(&items, &counts.collect::<Vec<_>>())
            }
            Self::Inverse => {
                let forward = positions(&arguments[0], &arguments[3], writer);
                let backward = positions(&arguments[2], &arguments[1], writer);
                writer.model.inverse(&forward, &backward)
            }
            Self::Circuit | Self::Subcircuit => {
                let next = positions(&arguments[0], &arguments[1], writer);
                let model = &mut writer.model;
                if self == Self::Circuit { model.circuit(&next) } else { model.subcircuit(&next) }
            }
            Self::Connected | Self::Tree | Self::Path => self.subgraph(arguments, writer),
            Self::Regular | Self::RegularNfa => {
                let items = writer.terms([&arguments[0]]);
                writer.model.regular(&items, &automaton(&arguments[1..]))
            }
            Self::Cumulative => {
                let [starts, durations, demands, capacity] =
                    [0, 1, 2, 3].map(|at| writer.terms([&arguments[at]]));
                let tasks = (0..starts.len()).map(|at| (starts[at], durations[at], demands[at]));
                writer.model.cumulative(&tasks.collect::<Vec<_>>(), capacity[0])
            }
            Self::Disjunctive { is_strict } => {
                let all = writer.terms(arguments);
                writer.model.disjunctive_of(&all, is_strict)
            }
            Self::Lex(comparison) => {
                let [a, b] = [0, 1].map(|at| writer.terms([&arguments[at]]));
                writer.model.lexicographic(&a, comparison, &b)
            }
            Self::Precedence => precedence(arguments, writer),
        }
    }

    fn subgraph(self, arguments: &[Value], writer: &mut Writer) -> Expr {
        let vertex = |number: i64| number as usize - 1;
        let [vertices, edges] = [2, 3].map(|at| writer.terms([&arguments[at]]));
        let edges = numbers(&arguments[0]).zip(numbers(&arguments[1])).zip(edges);
        let edges: Vec<_> = edges.map(|((a, b), edge)| (vertex(a), vertex(b), edge)).collect();
        match self {
            Self::Connected => writer.model.connected(&vertices, &edges),
            Self::Tree => writer.model.tree(&vertices, &edges),
            _ => {
                let [source, target] = [4, 5].map(|at| vertex(number(&arguments[at])));
                writer.model.path(&vertices, &edges, source, target)
            }
        }
    }
}

/// Indexes into an array that starts at `first`, counted from 0.
fn positions(indexes: &Value, first: &Value, writer: &mut Writer) -> Vec<Expr> {
    let (indexes, shift) = (writer.terms([indexes]), -i128::from(number(first)));
    indexes.into_iter().map(|index| writer.model.weighted([(1, index)], shift)).collect()
}

fn automaton(arguments: &[Value]) -> Automaton {
    let (table, [start, accepting]) = arguments.split_last_chunk().expect("the call was checked");
    let transitions: Vec<_> = match table {
        [symbols, next] => {
            let symbols = set(symbols);
            let row = symbols.values.runs().iter().flat_map(|&(low, high)| low..=high);
            let entries = (0..).zip(numbers(next)).zip(row.cycle());
            let steps = entries.map(|((at, next), symbol)| (at / size(symbols) + 1, symbol, next));
            steps.filter(|step| step.2 != 0).map(|it| (it.0, it.1, it.2 as usize)).collect()
        }
        _ => {
            let all: Vec<_> = numbers(&table[0]).collect();
            all.chunks(3).map(|step| (step[0] as usize, step[1], step[2] as usize)).collect()
        }
    };
    let start = number(start) as usize;
    let states = transitions.iter().map(|step| step.2).chain([start]);
    let accepting = states.filter(|&state| set(accepting).values.contains((state as i64).into()));
    Automaton::new(start, transitions.iter().copied(), accepting)
}

/// A value that is listed again would have to come before itself, so neither it nor any after it occurs.
fn precedence(arguments: &[Value], writer: &mut Writer) -> Expr {
    let (values, items) = (Vec::from_iter(numbers(&arguments[0])), writer.terms([&arguments[1]]));
    let (mut later, mut end) = (foldhash::HashSet::default(), values.len());
    for (at, &value) in values.iter().enumerate().rev() {
        if !later.insert(value) {
            end = at;
        }
    }
    let model = &mut writer.model;
    let mut conditions = vec![model.value_precedence(&items, &values[..end])];
    if end < values.len() {
        let barred: Values = values[end..].iter().copied().collect();
        for &item in &items {
            let is_barred = model.member(item, barred.clone());
            conditions.push(model.not(is_barred));
        }
    }
    model.all(&conditions)
}
