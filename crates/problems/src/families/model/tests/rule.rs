//! Random global constraints, with plain definitions that share nothing with the solver.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::families::model::{Automaton, Comparison, Expr};
use crate::model::Model;

pub(super) const RULES: usize = 13;

/// The number of vertices, and the edges.
type Graph = (usize, Vec<(usize, usize)>);

#[derive(Clone, Debug)]
pub(super) enum Rule {
    ExceptZero,
    Cardinality(Vec<i64>),
    Inverse,
    Circuit,
    Subcircuit,
    Connected(Graph),
    Tree(Graph),
    Path(Graph, usize, usize),
    /// From state 0, to the accepting states.
    Regular(Vec<(usize, i64, usize)>, Vec<usize>),
    Cumulative,
    Disjunctive(bool),
    /// With the length of the first list.
    Lexicographic(Comparison, usize),
    Precedence(Vec<i64>),
}

fn distinct(values: impl Iterator<Item = i128> + Clone) -> bool {
    BTreeSet::from_iter(values.clone()).len() == values.count()
}

/// Whether each of `among` comes to each by following `next`.
fn is_one_cycle(next: &[i128], among: &[usize]) -> bool {
    let step = |&at: &usize| Some(next[at] as usize);
    let meets = |a, b| std::iter::successors(Some(a), step).take(next.len()).any(|at| at == b);
    next.iter().all(|&to| (0..next.len() as i128).contains(&to))
        && distinct(next.iter().copied())
        && among.iter().all(|&a| among.iter().all(|&b| meets(a, b)))
}

fn chosen((vertices, edges): &Graph, of: &[i128]) -> (BTreeSet<usize>, Vec<(usize, usize)>) {
    let edges = edges.iter().zip(&of[*vertices..]).filter(|edge| *edge.1 == 1);
    ((0..*vertices).filter(|&at| of[at] == 1).collect(), edges.map(|edge| *edge.0).collect())
}

fn is_connected(vertices: &BTreeSet<usize>, edges: &[(usize, usize)]) -> bool {
    let mut reached = BTreeSet::from_iter(vertices.first().copied());
    for &(a, b) in edges.iter().cycle().take(edges.len() * edges.len()) {
        if reached.contains(&a) || reached.contains(&b) {
            reached.extend([a, b]);
        }
    }
    !reached.is_empty() && reached == *vertices && edges.iter().all(|it| reached.contains(&it.0))
}

impl Rule {
    /// A rule of this kind with about `size` arguments, and their number.
    pub(super) fn random(rng: &mut Rng, kind: usize, size: usize) -> (Self, usize) {
        let vertices = (2 * size / 5).max(1);
        let edges = (vertices..size).map(|_| (rng.usize(..vertices), rng.usize(..vertices)));
        let (graph, of_graph) = ((vertices, edges.collect()), size.max(1));
        match kind {
            0 => (Self::ExceptZero, size),
            1 => (Self::Cardinality((0..size / 3).map(|_| rng.i64(-1..3)).collect()), size),
            2 => (Self::Inverse, size / 2 * 2),
            3 => (Self::Circuit, size),
            4 => (Self::Subcircuit, size),
            5 => (Self::Connected(graph), of_graph),
            6 => (Self::Tree(graph), of_graph),
            7 => (Self::Path(graph, rng.usize(..vertices), rng.usize(..vertices)), of_graph),
            8 => {
                let states = rng.usize(1..5);
                let step = |_| (rng.usize(..states), rng.i64(-1..3), rng.usize(..states));
                let steps = (0..4 * states).map(step).collect();
                (Self::Regular(steps, (0..states).filter(|_| rng.u8(..3) > 0).collect()), size)
            }
            9 => (Self::Cumulative, size / 3 * 3 + 1),
            10 => (Self::Disjunctive(rng.bool()), size / 2 * 2),
            11 => {
                use Comparison::*;
                let comparison = rng.choice([Less, AtMost, Greater, AtLeast, Equal, NotEqual]);
                (Self::Lexicographic(comparison.unwrap(), size / 2), size)
            }
            _ => {
                let mut values = vec![-1, 0, 1, 2, 3];
                rng.shuffle(&mut values);
                values.truncate(rng.usize(..5));
                (Self::Precedence(values), size)
            }
        }
    }

    pub(super) fn is_on_a_graph(&self) -> bool {
        matches!(self, Self::Connected(_) | Self::Tree(_) | Self::Path(..))
    }

    pub(super) fn build(&self, model: &mut Model, of: &[Expr]) -> Expr {
        let (first, second) = of.split_at(of.len() / 2);
        let edges = |(vertices, edges): &Graph| -> Vec<_> {
            edges.iter().zip(&of[*vertices..]).map(|(&(a, b), &edge)| (a, b, edge)).collect()
        };
        match self {
            Self::ExceptZero => model.all_different_except_zero(of),
            Self::Cardinality(values) => {
                let (items, counts) = of.split_at(of.len() - values.len());
                let counts = values.iter().copied().zip(counts.iter().copied());
                model.cardinality(items, &counts.collect::<Vec<_>>())
            }
            Self::Inverse => model.inverse(first, second),
            Self::Circuit => model.circuit(of),
            Self::Subcircuit => model.subcircuit(of),
            Self::Connected(graph) => model.connected(&of[..graph.0], &edges(graph)),
            Self::Tree(graph) => model.tree(&of[..graph.0], &edges(graph)),
            Self::Path(graph, from, to) => model.path(&of[..graph.0], &edges(graph), *from, *to),
            Self::Regular(steps, accepting) => {
                model.regular(of, &Automaton::new(0, steps.clone(), accepting.clone()))
            }
            Self::Cumulative => {
                let tasks: Vec<_> = of.chunks_exact(3).map(|it| (it[0], it[1], it[2])).collect();
                model.cumulative(&tasks, of[of.len() - 1])
            }
            Self::Disjunctive(true) => model.disjunctive_of(of, true),
            Self::Disjunctive(false) => {
                let tasks = first.iter().copied().zip(second.iter().copied());
                model.disjunctive(&tasks.collect::<Vec<_>>())
            }
            Self::Lexicographic(comparison, length) => {
                model.lexicographic(&of[..*length], *comparison, &of[*length..])
            }
            Self::Precedence(values) => model.value_precedence(of, values),
        }
    }

    pub(super) fn holds(&self, of: &[i128]) -> bool {
        let ((first, second), all) = (of.split_at(of.len() / 2), 0..of.len());
        match self {
            Self::ExceptZero => distinct(of.iter().copied().filter(|&value| value != 0)),
            Self::Cardinality(values) => {
                let (items, counts) = of.split_at(of.len() - values.len());
                let tally =
                    |&value: &i64| items.iter().map(|&it| i128::from(it == value.into())).sum();
                values.iter().map(tally).collect::<Vec<i128>>() == counts
            }
            Self::Inverse => {
                let places = 0..first.len();
                let agree =
                    |a: usize, b: usize| (first[a] == b as i128) == (second[b] == a as i128);
                of.iter().all(|&value| (0..first.len() as i128).contains(&value))
                    && places.clone().all(|a| places.clone().all(|b| agree(a, b)))
            }
            Self::Circuit => is_one_cycle(of, &Vec::from_iter(all)),
            Self::Subcircuit => {
                is_one_cycle(of, &Vec::from_iter(all.filter(|&at| of[at] != at as i128)))
            }
            Self::Connected(graph) | Self::Tree(graph) => {
                let (vertices, edges) = chosen(graph, of);
                is_connected(&vertices, &edges)
                    && (matches!(self, Self::Connected(_)) || edges.len() < vertices.len())
            }
            Self::Path(graph, from, to) => {
                let ((mut vertices, mut edges), mut at) = (chosen(graph, of), *from);
                while vertices.remove(&at) {
                    let Some(next) = edges.iter().position(|it| it.0 == at || it.1 == at) else {
                        return at == *to && vertices.is_empty() && edges.is_empty();
                    };
                    let (a, b) = edges.remove(next);
                    at = a + b - at;
                }
                false
            }
            Self::Regular(steps, accepting) => {
                let ends = of.iter().rfold(accepting.clone(), |ends, &value| {
                    let fit =
                        steps.iter().filter(|it| value == it.1.into() && ends.contains(&it.2));
                    fit.map(|step| step.0).collect()
                });
                ends.contains(&0)
            }
            Self::Cumulative => {
                let (tasks, capacity) = (of.chunks_exact(3), of[of.len() - 1]);
                let load = |time: i128| -> i128 {
                    let running = tasks.clone().filter(|it| (it[0]..it[0] + it[1]).contains(&time));
                    running.map(|task| task[2]).sum()
                };
                capacity >= 0
                    && tasks.clone().all(|it| it[1] >= 0 && it[2] >= 0 && load(it[0]) <= capacity)
            }
            Self::Disjunctive(is_strict) => (0..first.len()).all(|a| {
                let is_before = |a: usize, b: usize| first[a] + second[a] <= first[b];
                let is_free = |b: usize| !is_strict && second[a] * second[b] == 0;
                second[a] >= 0 && (0..a).all(|b| is_free(b) || is_before(a, b) || is_before(b, a))
            }),
            Self::Lexicographic(comparison, length) => {
                let order = of[..*length].cmp(&of[*length..]);
                match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::NotEqual => order.is_ne(),
                    Comparison::Less => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::AtLeast => order.is_ge(),
                }
            }
            Self::Precedence(values) => values.windows(2).all(|pair| {
                let mut all = all.clone();
                all.all(|at| of[at] != pair[1].into() || of[..at].contains(&pair[0].into()))
            }),
        }
    }
}
