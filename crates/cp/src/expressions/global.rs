//! What each global constraint means: a condition on a whole list of arguments.

use std::sync::Arc;

use backtrail_graph::UnionFind;

/// An undirected graph. The arguments of a constraint on it are a condition for each vertex, and then
/// one for each edge. An edge that is chosen needs both its ends. Loops and repeated edges may occur.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edges {
    pub vertices: usize,
    pub ends: Arc<[(u32, u32)]>,
}

impl Edges {
    /// The chosen edges, if what is chosen is connected and has a vertex.
    fn connected(&self, of: &[i128]) -> Option<Vec<(u32, u32)>> {
        let (vertices, edges) = of.split_at(self.vertices);
        let chosen = self.ends.iter().zip(edges).filter(|edge| *edge.1 != 0);
        let chosen: Vec<_> = chosen.map(|edge| *edge.0).collect();
        if chosen.iter().any(|&(a, b)| vertices[a as usize] == 0 || vertices[b as usize] == 0) {
            return None;
        }
        let mut parts = UnionFind::new(self.vertices);
        let joins = chosen.iter().filter(|&&(a, b)| parts.join(a, b)).count();
        (joins + 1 == vertices.iter().filter(|&&vertex| vertex != 0).count()).then_some(chosen)
    }

    /// The chosen edges, if what is chosen is a tree.
    fn tree(&self, of: &[i128]) -> Option<Vec<(u32, u32)>> {
        let vertices = of[..self.vertices].iter().filter(|&&vertex| vertex != 0).count();
        self.connected(of).filter(|chosen| chosen.len() + 1 == vertices)
    }

    fn is_path(&self, of: &[i128], from: u32, to: u32) -> bool {
        let Some(chosen) = self.tree(of) else { return false };
        let mut degrees = vec![0; self.vertices];
        for (a, b) in chosen.into_iter().chain([(from, to)]) {
            degrees[a as usize] += 1;
            degrees[b as usize] += 1;
        }
        degrees.iter().zip(of).all(|(degree, vertex)| *degree == 2 * vertex)
    }
}

/// A finite automaton, for [`regular`](crate::expressions::builder::Model::regular). It need not be
/// deterministic. Clones are cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    pub start: u32,
    /// A state, a value and the next state, sorted.
    pub transitions: Arc<[(u32, i64, u32)]>,
    /// For each state.
    pub is_accepting: Arc<[bool]>,
}

impl Automaton {
    /// Each transition is a state, a value and the next state. States may have any numbers.
    pub fn new(
        start: usize,
        transitions: impl IntoIterator<Item = (usize, i64, usize)>,
        accepting: impl IntoIterator<Item = usize>,
    ) -> Self {
        let mut transitions = Vec::from_iter(transitions);
        transitions.sort_unstable();
        transitions.dedup();
        let ends = transitions.iter().flat_map(|&(from, _, to)| [from, to]);
        let mut states = Vec::from_iter(ends.chain([start]));
        states.sort_unstable();
        states.dedup();
        let mut is_accepting = vec![false; states.len()];
        for at in accepting.into_iter().filter_map(|state| states.binary_search(&state).ok()) {
            is_accepting[at] = true;
        }
        let number = |state| states.partition_point(|&other| other < state) as u32;
        let numbered = |&(from, value, to): &(usize, i64, usize)| (number(from), value, number(to));
        Self {
            start: number(start),
            transitions: transitions.iter().map(numbered).collect(),
            is_accepting: is_accepting.into(),
        }
    }

    /// The transitions that leave a state.
    pub fn leaving(&self, state: u32) -> &[(u32, i64, u32)] {
        let rest = &self.transitions[self.transitions.partition_point(|it| it.0 < state)..];
        &rest[..rest.partition_point(|it| it.0 == state)]
    }

    fn accepts(&self, word: &[i128]) -> bool {
        let reached = word.iter().fold(vec![self.start], |states, &value| {
            let leaving = states.iter().flat_map(|&state| self.leaving(state));
            let fitting = leaving.filter(|it| i128::from(it.1) == value);
            let mut next: Vec<_> = fitting.map(|it| it.2).collect();
            next.sort_unstable();
            next.dedup();
            next
        });
        reached.iter().any(|&state| self.is_accepting[state as usize])
    }
}

/// Every argument fits in 64 bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    /// No two arguments are equal, unless they are 0.
    DistinctExceptZero,
    /// The items, and then for each of these values how many items have it.
    Cardinality(Arc<[i64]>),
    /// Two halves, each the inverse permutation of the other, counted from 0.
    Inverse,
    /// Each argument is the next position, counted from 0, on one cycle through all of them.
    Circuit,
    /// The same, but a position that is its own next is left out. All may be.
    Subcircuit,
    /// What is chosen is connected, and has a vertex.
    Connected(Edges),
    /// What is chosen is a tree.
    Tree(Edges),
    /// What is chosen is a simple path between these vertices, which may be one.
    Path(Edges, u32, u32),
    /// The automaton accepts the arguments.
    Regular(Automaton),
    /// Starts, durations and demands, and last a capacity that the demands pass at no time. No
    /// duration, demand or capacity is negative.
    Cumulative,
    /// Starts and durations, none negative, of tasks that do not overlap. Unless it is strict, a task
    /// of no duration may lie within another.
    Disjunctive { is_strict: bool },
    /// Two halves, the first of which comes before the second in dictionary order.
    Lexicographic { is_strict: bool },
    /// Of these distinct values, each first occurs after the one before it has.
    Precedence(Arc<[i64]>),
}

impl Global {
    /// Numbers that tell it from any other. They are part of digests, and may never change.
    pub fn numbers(&self) -> Vec<i64> {
        let graph = |head: &[i64], edges: &Edges| {
            let ends = edges.ends.iter().flat_map(|&(a, b)| [a.into(), b.into()]);
            head.iter().copied().chain([edges.vertices as i64]).chain(ends).collect()
        };
        match self {
            Self::DistinctExceptZero => vec![0],
            Self::Cardinality(values) => [&[1], &values[..]].concat(),
            Self::Inverse => vec![2],
            Self::Circuit => vec![3],
            Self::Subcircuit => vec![4],
            Self::Connected(edges) => graph(&[5], edges),
            Self::Tree(edges) => graph(&[6], edges),
            Self::Path(edges, from, to) => graph(&[7, (*from).into(), (*to).into()], edges),
            Self::Regular(Automaton { start, transitions, is_accepting }) => {
                let head = [8, (*start).into(), is_accepting.len() as i64].into_iter();
                let steps = transitions.iter().flat_map(|it| [it.0.into(), it.1, it.2.into()]);
                head.chain(is_accepting.iter().map(|&is| is.into())).chain(steps).collect()
            }
            Self::Cumulative => vec![9],
            Self::Disjunctive { is_strict } => vec![10, (*is_strict).into()],
            Self::Lexicographic { is_strict } => vec![11, (*is_strict).into()],
            Self::Precedence(values) => [&[12], &values[..]].concat(),
        }
    }

    pub fn holds(&self, of: &[i128]) -> bool {
        let (first, second) = of.split_at(of.len() / 2);
        match self {
            Self::DistinctExceptZero => {
                let mut values: Vec<_> = of.iter().filter(|&&value| value != 0).collect();
                values.sort_unstable();
                values.windows(2).all(|pair| pair[0] != pair[1])
            }
            Self::Cardinality(values) => {
                let (items, counts) = of.split_at(of.len() - values.len());
                values.iter().zip(counts).all(|(&value, &count)| {
                    items.iter().filter(|&&item| item == value.into()).count() as i128 == count
                })
            }
            Self::Inverse => (0..).zip(first).all(|(at, &value)| item(second, value) == Some(at)),
            Self::Circuit => is_cycle(of, 0, of.len()),
            Self::Subcircuit => {
                let mut moved = (0..).zip(of).filter(|&(at, &next)| at != next);
                moved.next().is_none_or(|(start, _)| is_cycle(of, start, moved.count() + 1))
            }
            Self::Connected(edges) => edges.connected(of).is_some(),
            Self::Tree(edges) => edges.tree(of).is_some(),
            Self::Path(edges, from, to) => edges.is_path(of, *from, *to),
            Self::Regular(automaton) => automaton.accepts(of),
            Self::Cumulative => {
                let tasks = of.len() / 3;
                let changes = (0..tasks).flat_map(|at| {
                    let (start, duration, demand) = (of[at], of[tasks + at], of[2 * tasks + at]);
                    [(start, demand), (start + duration, -demand)]
                });
                // At each time, what ends comes before what starts.
                let mut changes: Vec<_> = changes.collect();
                changes.sort_unstable();
                let mut load = 0;
                of[tasks..].iter().all(|&value| value >= 0)
                    && changes.iter().all(|&(_, change)| {
                        load += change;
                        load <= of[3 * tasks]
                    })
            }
            Self::Disjunctive { is_strict } => {
                let tasks = first.iter().zip(second).filter(|task| *is_strict || *task.1 > 0);
                let mut spans: Vec<_> = tasks.map(|(&start, span)| (start, start + span)).collect();
                spans.sort_unstable();
                second.iter().all(|&duration| duration >= 0)
                    && spans.windows(2).all(|pair| pair[0].1 <= pair[1].0)
            }
            Self::Lexicographic { is_strict } => first < second || (!is_strict && first == second),
            Self::Precedence(values) => {
                let first_of = |value: i64| of.iter().position(|&item| item == value.into());
                values.windows(2).all(|pair| {
                    first_of(pair[1]).is_none_or(|at| first_of(pair[0]).is_some_and(|it| it < at))
                })
            }
        }
    }
}

fn item(items: &[i128], at: i128) -> Option<i128> {
    items.get(usize::try_from(at).ok()?).copied()
}

/// Whether the way from `start` first comes back to it after `length` steps.
fn is_cycle(next: &[i128], start: i128, length: usize) -> bool {
    let way = std::iter::successors(item(next, start), |&at| item(next, at));
    way.take(length).position(|at| at == start) == length.checked_sub(1)
}
