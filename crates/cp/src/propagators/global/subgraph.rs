//! Connected subgraphs, trees and paths.
//!
//! What cannot be reached from a chosen vertex is left out, and a bridge or a cut vertex between two
//! chosen vertices is chosen. A tree also loses each edge that would close a cycle, and a path has its
//! degrees. The residue is the partition of the frontier.

use backtrail_graph::UnionFind;

use super::Item;
use crate::expressions::global::Edges;
use crate::propagation::store::{Narrowed, Store, Wipeout};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Connected,
    Tree,
    Path(u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Out,
    In,
    Open,
}

#[derive(Clone, Debug)]
pub(super) struct Subgraph {
    graph: Edges,
    form: Form,
    /// For each vertex, its neighbours, each with the item of the edge.
    around: Vec<Vec<(u32, u32)>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// When it was reached, from 1, and the least such that its subtree has an edge to.
    number: u32,
    low: u32,
    /// The vertex and the edge that it was reached by, and how many of its own edges have been tried.
    parent: (u32, u32),
    tried: u32,
    /// Whether its subtree has a chosen vertex.
    is_needed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    /// For each item, a state that it has had in this run.
    states: Vec<State>,
    visits: Vec<Visit>,
    parts: UnionFind,
}

#[inline]
fn state(item: &Item, store: &Store) -> State {
    match item.value(store) {
        None => State::Open,
        Some(0) => State::Out,
        Some(_) => State::In,
    }
}

/// The items, with their states at hand.
struct Choices<'a> {
    items: &'a [Item],
    store: &'a mut Store,
    states: &'a mut [State],
}

impl Choices<'_> {
    #[inline]
    fn of(&self, item: u32) -> State {
        self.states[item as usize]
    }

    #[inline]
    fn set(&mut self, item: u32, state: State) -> Narrowed {
        if std::mem::replace(&mut self.states[item as usize], state) == state {
            return Ok(());
        }
        self.items[item as usize].assign(self.store, (state == State::In).into())
    }
}

impl Subgraph {
    pub(super) fn new(graph: &Edges, form: Form) -> Self {
        let mut around = vec![Vec::new(); graph.vertices];
        for (edge, &(a, b)) in (graph.vertices as u32..).zip(&*graph.ends) {
            if a != b {
                around[a as usize].push((b, edge));
                around[b as usize].push((a, edge));
            }
        }
        Self { graph: graph.clone(), form, around }
    }

    /// The item of each edge, and its ends.
    fn edges(&self) -> impl Iterator<Item = (u32, (u32, u32))> {
        (self.graph.vertices as u32..).zip(self.graph.ends.iter().copied())
    }

    pub(super) fn filter(
        &self,
        items: &[Item],
        store: &mut Store,
        search: &mut Search,
    ) -> Narrowed {
        let Search { states, visits, parts } = search;
        states.clear();
        states.extend(items.iter().map(|item| state(item, store)));
        let (before, mut choices) = (store.events(), Choices { items, store, states });
        for (edge, (a, b)) in self.edges() {
            if choices.of(edge) == State::In {
                choices.set(a, State::In)?;
                choices.set(b, State::In)?;
            } else if choices.of(a) == State::Out || choices.of(b) == State::Out {
                choices.set(edge, State::Out)?;
            }
        }
        if let Form::Path(from, to) = self.form {
            self.keep_degrees(from, to, &mut choices)?;
        }
        if self.form != Form::Connected {
            self.prevent_cycles(&mut choices, parts)?;
        }
        if choices.store.events() != before {
            return Ok(());
        }
        let mut vertices = 0..self.graph.vertices as u32;
        match self.form {
            Form::Path(from, _) => self.connect(from, &mut choices, visits),
            _ => match vertices.find(|&vertex| choices.of(vertex) == State::In) {
                Some(root) => self.connect(root, &mut choices, visits),
                None => Ok(()),
            },
        }
    }

    fn keep_degrees(&self, from: u32, to: u32, choices: &mut Choices) -> Narrowed {
        choices.set(from, State::In)?;
        choices.set(to, State::In)?;
        for (vertex, around) in (0..).zip(&self.around) {
            let wanted = 2 - usize::from(vertex == from) - usize::from(vertex == to);
            let count = |state| around.iter().filter(|it| choices.of(it.1) == state).count();
            let (chosen, open) = (count(State::In), count(State::Open));
            let rest = if chosen > wanted {
                return Err(Wipeout);
            } else if chosen + open < wanted {
                choices.set(vertex, State::Out)?;
                State::Out
            } else if chosen == wanted {
                State::Out
            } else if chosen + open == wanted && choices.of(vertex) == State::In {
                State::In
            } else {
                continue;
            };
            for &(other, edge) in around {
                if choices.of(edge) == State::Open {
                    choices.set(edge, rest)?;
                    if rest == State::In {
                        choices.set(other, State::In)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn prevent_cycles(&self, choices: &mut Choices, parts: &mut UnionFind) -> Narrowed {
        parts.reset(self.graph.vertices);
        if !self.edges().all(|(edge, (a, b))| choices.of(edge) != State::In || parts.join(a, b)) {
            return Err(Wipeout);
        }
        for (edge, (a, b)) in self.edges() {
            if choices.of(edge) == State::Open && parts.root(a) == parts.root(b) {
                choices.set(edge, State::Out)?;
            }
        }
        Ok(())
    }

    /// A depth-first search from a chosen vertex, with Hopcroft and Tarjan's low numbers.
    fn connect(&self, root: u32, choices: &mut Choices, visits: &mut Vec<Visit>) -> Narrowed {
        visits.clear();
        visits.resize(self.graph.vertices, Visit::default());
        let (mut at, mut clock) = (root, 1);
        visits[root as usize] = Visit { number: 1, low: 1, parent: (NONE, NONE), ..visits[0] };
        loop {
            let visit = visits[at as usize];
            if let Some(&(next, edge)) = self.around[at as usize].get(visit.tried as usize) {
                visits[at as usize].tried += 1;
                if choices.of(edge) == State::Out || edge == visit.parent.1 {
                } else if visits[next as usize].number == 0 {
                    clock += 1;
                    let (parent, is_needed) = ((at, edge), choices.of(next) == State::In);
                    visits[next as usize] =
                        Visit { number: clock, low: clock, parent, tried: 0, is_needed };
                    at = next;
                } else {
                    visits[at as usize].low = visit.low.min(visits[next as usize].number);
                }
                continue;
            } else if at == root {
                break;
            }

            let (parent, edge) = visit.parent;
            let above = &mut visits[parent as usize];
            (above.low, above.is_needed) =
                (above.low.min(visit.low), above.is_needed | visit.is_needed);
            let above = above.number;
            if visit.low >= above {
                // A path that went in here could not come out again.
                if let Form::Path(_, to) = self.form
                    && visits[to as usize].number < visit.number
                {
                    choices.set(at, State::Out)?;
                }
                if visit.is_needed {
                    choices.set(parent, State::In)?;
                }
                if visit.is_needed && visit.low > above {
                    choices.set(edge, State::In)?;
                }
            }
            at = parent;
        }
        let mut unreached = (0..).zip(visits).filter(|(_, visit)| visit.number == 0);
        unreached.try_for_each(|(vertex, _)| choices.set(vertex, State::Out))
    }

    /// Each vertex with an open edge that is joined to an earlier such vertex, with the first of those.
    /// For a path, it is each that has a chosen edge, and that edge is its only one.
    pub(super) fn residue(&self, items: &[Item], store: &Store, key: &mut Vec<u64>) {
        let mut parts = UnionFind::new(self.graph.vertices);
        // For each vertex: whether it has an open edge, and a chosen one; and the first of its part.
        let mut vertices: smallvec::SmallVec<[_; 128]> =
            smallvec::smallvec![(false, false, NONE); self.graph.vertices];
        for (edge, (a, b)) in self.edges() {
            match state(&items[edge as usize], store) {
                State::Open => (vertices[a as usize].0, vertices[b as usize].0) = (true, true),
                State::In => {
                    (vertices[a as usize].1, vertices[b as usize].1) = (true, true);
                    parts.join(a, b);
                }
                State::Out => {}
            }
        }
        for vertex in 0..self.graph.vertices as u32 {
            if let (true, true, _) = vertices[vertex as usize] {
                let first = &mut vertices[parts.root(vertex) as usize].2;
                *first = vertex.min(*first);
                if *first != vertex || matches!(self.form, Form::Path(..)) {
                    key.push(u64::from(vertex) << 32 | u64::from(*first));
                }
            }
        }
    }

    /// The pairs of items that meet at a vertex, unless they are more than `most`.
    pub(super) fn incidences(&self, most: usize) -> Option<Vec<(usize, usize)>> {
        if self.around.iter().map(|around| around.len().pow(2)).sum::<usize>() > most {
            return None;
        }
        let mut pairs = Vec::new();
        for (vertex, around) in self.around.iter().enumerate() {
            for (at, &(_, edge)) in around.iter().enumerate() {
                let others = around[..at].iter().map(|other| other.1 as usize).chain([vertex]);
                pairs.extend(others.map(|other| (other, edge as usize)));
            }
        }
        Some(pairs)
    }
}
