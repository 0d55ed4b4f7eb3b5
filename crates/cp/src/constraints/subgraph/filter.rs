//! What cannot be reached from a chosen vertex is left out, and a bridge or a cut vertex between two
//! chosen vertices is chosen. A tree also loses each edge that would close a cycle, and a path has its
//! degrees. The residue is the partition of the frontier.

use backtrail_graph::UnionFind;

use super::{Shape, Subgraph};
use crate::propagation::store::{Narrowed, Store, Wipeout};
use crate::propagators::item::Item;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Membership {
    Out,
    In,
    Open,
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
pub(crate) struct Search {
    /// For each item, a membership that it has had in this run.
    memberships: Vec<Membership>,
    visits: Vec<Visit>,
    parts: UnionFind,
}

#[inline]
fn membership(item: &Item, store: &Store) -> Membership {
    match item.value(store) {
        None => Membership::Open,
        Some(0) => Membership::Out,
        Some(_) => Membership::In,
    }
}

/// The items, with their memberships at hand.
struct Choices<'a> {
    items: &'a [Item],
    store: &'a mut Store,
    memberships: &'a mut [Membership],
}

impl Choices<'_> {
    #[inline]
    fn of(&self, item: u32) -> Membership {
        self.memberships[item as usize]
    }

    #[inline]
    fn set(&mut self, item: u32, membership: Membership) -> Narrowed {
        if std::mem::replace(&mut self.memberships[item as usize], membership) == membership {
            return Ok(());
        }
        self.items[item as usize].assign(self.store, (membership == Membership::In).into())
    }
}

impl Subgraph {
    /// The item of each edge, and its ends.
    fn edges(&self) -> impl Iterator<Item = (u32, (u32, u32))> {
        (self.vertices as u32..).zip(self.ends.iter().copied())
    }

    pub(super) fn narrow(
        &self,
        items: &[Item],
        store: &mut Store,
        search: &mut Search,
    ) -> Narrowed {
        let Search { memberships, visits, parts } = search;
        memberships.clear();
        memberships.extend(items.iter().map(|item| membership(item, store)));
        let (before, mut choices) = (store.events(), Choices { items, store, memberships });
        for (edge, (a, b)) in self.edges() {
            if choices.of(edge) == Membership::In {
                choices.set(a, Membership::In)?;
                choices.set(b, Membership::In)?;
            } else if choices.of(a) == Membership::Out || choices.of(b) == Membership::Out {
                choices.set(edge, Membership::Out)?;
            }
        }
        if let Shape::Path(from, to) = self.shape {
            self.keep_degrees(from, to, &mut choices)?;
        }
        if self.shape != Shape::Connected {
            self.prevent_cycles(&mut choices, parts)?;
        }
        if choices.store.events() != before {
            return Ok(());
        }
        let mut vertices = 0..self.vertices as u32;
        match self.shape {
            Shape::Path(from, _) => self.connect(from, &mut choices, visits),
            _ => match vertices.find(|&vertex| choices.of(vertex) == Membership::In) {
                Some(root) => self.connect(root, &mut choices, visits),
                None => Ok(()),
            },
        }
    }

    fn keep_degrees(&self, from: u32, to: u32, choices: &mut Choices) -> Narrowed {
        choices.set(from, Membership::In)?;
        choices.set(to, Membership::In)?;
        for (vertex, around) in (0..).zip(&self.around) {
            let wanted = 2 - usize::from(vertex == from) - usize::from(vertex == to);
            let count =
                |membership| around.iter().filter(|it| choices.of(it.1) == membership).count();
            let (chosen, open) = (count(Membership::In), count(Membership::Open));
            let rest = if chosen > wanted {
                return Err(Wipeout);
            } else if chosen + open < wanted {
                choices.set(vertex, Membership::Out)?;
                Membership::Out
            } else if chosen == wanted {
                Membership::Out
            } else if chosen + open == wanted && choices.of(vertex) == Membership::In {
                Membership::In
            } else {
                continue;
            };
            for &(other, edge) in around {
                if choices.of(edge) == Membership::Open {
                    choices.set(edge, rest)?;
                    if rest == Membership::In {
                        choices.set(other, Membership::In)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn prevent_cycles(&self, choices: &mut Choices, parts: &mut UnionFind) -> Narrowed {
        parts.reset(self.vertices);
        if !self
            .edges()
            .all(|(edge, (a, b))| choices.of(edge) != Membership::In || parts.join(a, b))
        {
            return Err(Wipeout);
        }
        for (edge, (a, b)) in self.edges() {
            if choices.of(edge) == Membership::Open && parts.root(a) == parts.root(b) {
                choices.set(edge, Membership::Out)?;
            }
        }
        Ok(())
    }

    /// A depth-first search from a chosen vertex, with Hopcroft and Tarjan's low numbers.
    fn connect(&self, root: u32, choices: &mut Choices, visits: &mut Vec<Visit>) -> Narrowed {
        visits.clear();
        visits.resize(self.vertices, Visit::default());
        let (mut at, mut clock) = (root, 1);
        visits[root as usize] = Visit { number: 1, low: 1, parent: (NONE, NONE), ..visits[0] };
        loop {
            let visit = visits[at as usize];
            if let Some(&(next, edge)) = self.around[at as usize].get(visit.tried as usize) {
                visits[at as usize].tried += 1;
                if choices.of(edge) == Membership::Out || edge == visit.parent.1 {
                } else if visits[next as usize].number == 0 {
                    clock += 1;
                    let (parent, is_needed) = ((at, edge), choices.of(next) == Membership::In);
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
                if let Shape::Path(_, to) = self.shape
                    && visits[to as usize].number < visit.number
                {
                    choices.set(at, Membership::Out)?;
                }
                if visit.is_needed {
                    choices.set(parent, Membership::In)?;
                }
                if visit.is_needed && visit.low > above {
                    choices.set(edge, Membership::In)?;
                }
            }
            at = parent;
        }
        let mut unreached = (0..).zip(visits).filter(|(_, visit)| visit.number == 0);
        unreached.try_for_each(|(vertex, _)| choices.set(vertex, Membership::Out))
    }

    /// Each vertex with an open edge that is joined to an earlier such vertex, with the first of those.
    /// For a path, it is each that has a chosen edge, and that edge is its only one.
    pub(super) fn frontier(&self, items: &[Item], store: &Store, key: &mut Vec<u64>) {
        let mut parts = UnionFind::new(self.vertices);
        // For each vertex: whether it has an open edge, and a chosen one; and the first of its part.
        let mut vertices: smallvec::SmallVec<[_; 128]> =
            smallvec::smallvec![(false, false, NONE); self.vertices];
        for (edge, (a, b)) in self.edges() {
            match membership(&items[edge as usize], store) {
                Membership::Open => (vertices[a as usize].0, vertices[b as usize].0) = (true, true),
                Membership::In => {
                    (vertices[a as usize].1, vertices[b as usize].1) = (true, true);
                    parts.join(a, b);
                }
                Membership::Out => {}
            }
        }
        for vertex in 0..self.vertices as u32 {
            if let (true, true, _) = vertices[vertex as usize] {
                let first = &mut vertices[parts.root(vertex) as usize].2;
                *first = vertex.min(*first);
                if *first != vertex || matches!(self.shape, Shape::Path(..)) {
                    key.push(u64::from(vertex) << 32 | u64::from(*first));
                }
            }
        }
    }
}
