//! The builder's global constraints.

use super::builder::{Expr, Model};
use super::digest::Digest;
use super::global::{Automaton, Edges, Global};
use super::graph::FALSE;
use super::operation::Operation;
use super::operators::Comparison;

/// Global constraints. Each is a condition like any other, and prunes most where it is required. Their
/// arguments may be any expressions that fit in 64 bits. Positions and vertices are counted from 0.
impl Model {
    /// Whether no two of `items` are equal, unless they are 0.
    pub fn all_different_except_zero(&mut self, items: &[Expr]) -> Expr {
        self.global(Global::DistinctExceptZero, items)
    }

    /// How many of `items` equal `value`. This is a number, to be compared.
    pub fn count(&mut self, items: &[Expr], value: Expr) -> Expr {
        let digest = Digest::of("count", items).with([value.digest.0 as i64]);
        let equal = |&item: &Expr| self.compare(item, Comparison::Equal, value);
        let equalities: Vec<_> = items.iter().map(equal).collect();
        digest.on(self.sum(&equalities))
    }

    /// Whether each value of `counts` is had by as many of `items` as it says. Other values are free.
    pub fn cardinality(&mut self, items: &[Expr], counts: &[(i64, Expr)]) -> Expr {
        let arguments = items.iter().copied().chain(counts.iter().map(|count| count.1));
        let values = counts.iter().map(|count| count.0).collect();
        self.global(Global::Cardinality(values), &arguments.collect::<Vec<_>>())
    }

    /// Whether the lists are permutations of which each undoes the other: `a[i]` is `j` just where
    /// `b[j]` is `i`.
    pub fn inverse(&mut self, a: &[Expr], b: &[Expr]) -> Expr {
        if a.len() != b.len() {
            return self.constant(0);
        }
        self.global(Global::Inverse, &[a, b].concat())
    }

    /// Whether going from each position `i` to `next[i]` makes one cycle through them all.
    pub fn circuit(&mut self, next: &[Expr]) -> Expr {
        self.global(Global::Circuit, next)
    }

    /// A [`circuit`](Self::circuit) that leaves out each position that is its own `next`. It may leave
    /// out all.
    pub fn subcircuit(&mut self, next: &[Expr]) -> Expr {
        self.global(Global::Subcircuit, next)
    }

    /// Whether the chosen part of an undirected graph is connected, and has a vertex. Each vertex is
    /// the condition that it is chosen; each edge is two vertices and such a condition. A chosen edge
    /// needs both its ends.
    pub fn connected(&mut self, vertices: &[Expr], edges: &[(usize, usize, Expr)]) -> Expr {
        self.subgraph(Global::Connected, vertices, edges)
    }

    /// Whether the chosen part of a graph is [`connected`](Self::connected) and has no cycle.
    pub fn tree(&mut self, vertices: &[Expr], edges: &[(usize, usize, Expr)]) -> Expr {
        self.subgraph(Global::Tree, vertices, edges)
    }

    /// Whether the chosen part of a graph, as for [`connected`](Self::connected), is a simple path
    /// between two vertices. If they are the same, it is that vertex alone.
    pub fn path(
        &mut self,
        vertices: &[Expr],
        edges: &[(usize, usize, Expr)],
        source: usize,
        target: usize,
    ) -> Expr {
        if !self.has_vertex(vertices, source.max(target)) {
            return self.total(FALSE);
        }
        self.subgraph(|graph| Global::Path(graph, source as u32, target as u32), vertices, edges)
    }

    /// Whether the automaton accepts the values of `items`, read in order.
    pub fn regular(&mut self, items: &[Expr], automaton: &Automaton) -> Expr {
        self.global(Global::Regular(automaton.clone()), items)
    }

    /// Whether tasks, each a start, a duration and a demand, at no time demand more than `capacity`. A
    /// task is over at its start plus its duration. No duration, demand or capacity may be negative.
    pub fn cumulative(&mut self, tasks: &[(Expr, Expr, Expr)], capacity: Expr) -> Expr {
        let (starts, durations) = (tasks.iter().map(|it| it.0), tasks.iter().map(|it| it.1));
        let arguments = starts.chain(durations).chain(tasks.iter().map(|it| it.2));
        self.global(Global::Cumulative, &arguments.chain([capacity]).collect::<Vec<_>>())
    }

    /// Whether no two tasks, each a start and a duration, run at one time. No duration may be negative,
    /// and a task of no duration may lie anywhere.
    pub fn disjunctive(&mut self, tasks: &[(Expr, Expr)]) -> Expr {
        let arguments = tasks.iter().map(|it| it.0).chain(tasks.iter().map(|it| it.1));
        self.global(Global::Disjunctive { is_strict: false }, &arguments.collect::<Vec<_>>())
    }

    /// Whether two lists compare like this in dictionary order, where a list comes before any longer
    /// one that starts with it.
    pub fn lexicographic(&mut self, a: &[Expr], comparison: Comparison, b: &[Expr]) -> Expr {
        let digest = Digest::of("lexicographic", a).call("", b).with([comparison as i64]);
        let shared = a.len().min(b.len());
        let mut before = |a: &[Expr], b: &[Expr], is_strict: bool| {
            let is_strict = if a.len() == b.len() { is_strict } else { a.len() > b.len() };
            self.global(Global::Lexicographic { is_strict }, &[&a[..shared], &b[..shared]].concat())
        };
        let holds = match comparison {
            Comparison::Less | Comparison::AtMost => before(a, b, comparison == Comparison::Less),
            Comparison::Greater => before(b, a, true),
            Comparison::AtLeast => before(b, a, false),
            Comparison::Equal => {
                let both = [before(a, b, false), before(b, a, false)];
                self.all(&both)
            }
            Comparison::NotEqual => {
                let either = [before(a, b, true), before(b, a, true)];
                self.any(&either)
            }
        };
        let guards: Vec<_> = a.iter().chain(b).map(|&item| self.own(item).guard).collect();
        let node = self.conjunction(guards.into_iter().chain([holds.node]));
        digest.on(self.total(node))
    }

    /// Whether each of `values` first occurs in `items` after the one before it has. It keeps one of
    /// each set of solutions that differ only by renaming those values, which must be distinct.
    pub fn value_precedence(&mut self, items: &[Expr], values: &[i64]) -> Expr {
        let mut sorted = values.to_vec();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            self.refuse(format!("a value precedence has the value {} twice", pair[0]));
            return self.total(FALSE);
        }
        self.global(Global::Precedence(values.into()), items)
    }

    /// `rows[row][column]`, counted from 0. Like an [`element`](Self::element), it is undefined where
    /// there is no such item. The rows must be equally long.
    pub fn element_2d<Row: AsRef<[Expr]>>(
        &mut self,
        row: Expr,
        column: Expr,
        rows: &[Row],
    ) -> Expr {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(other) = rows.iter().map(|row| row.as_ref().len()).find(|&it| it != width) {
            self.refuse(format!("a table has a row of {width} items and a row of {other}"));
        }
        let items: Vec<_> = rows.iter().flat_map(AsRef::as_ref).copied().collect();
        let digest = Digest::of("element_2d", &items).call("", &[row, column]).with([width as i64]);
        let index = self.linear(&[(width as i64, row), (1, column)], 0);
        let item = self.element(index, &items);
        let is_column = self.member(column, 0..=width as i64 - 1);
        digest.on(self.defined_if(item, is_column))
    }

    /// The condition, on arguments that are laid out as it says.
    pub fn global(&mut self, global: Global, arguments: &[Expr]) -> Expr {
        let digest = Digest::of("global", arguments).with(global.numbers());
        for &argument in arguments {
            let node = self.own(argument).node;
            self.expect_64_bits(node, "an argument of a global constraint");
        }
        if self.fault.is_some() {
            return self.total(FALSE);
        }
        digest.on(self.condition(Operation::Global(global), arguments))
    }

    fn subgraph(
        &mut self,
        global: impl FnOnce(Edges) -> Global,
        vertices: &[Expr],
        edges: &[(usize, usize, Expr)],
    ) -> Expr {
        if !edges.iter().all(|&(a, b, _)| self.has_vertex(vertices, a.max(b))) {
            return self.total(FALSE);
        }
        let conditions = vertices.iter().chain(edges.iter().map(|edge| &edge.2));
        let conditions = conditions.map(|&condition| {
            let node = self.truth(condition);
            condition.digest.on(self.total(node))
        });
        let conditions: Vec<_> = conditions.collect();
        let ends = edges.iter().map(|&(a, b, _)| (a as u32, b as u32)).collect();
        self.global(global(Edges { vertices: vertices.len(), ends }), &conditions)
    }

    fn has_vertex(&mut self, vertices: &[Expr], vertex: usize) -> bool {
        if vertex >= vertices.len() {
            let count = vertices.len();
            self.refuse(format!("a graph of {count} vertices has no vertex {vertex}"));
        }
        vertex < vertices.len()
    }
}
