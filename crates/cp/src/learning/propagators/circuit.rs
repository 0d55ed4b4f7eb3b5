//! Forbidding the arc or edge that would close a cycle too soon.

use super::{Propagator, Wake};
use crate::learning::literal::{Literal, View};
use crate::learning::trail::{Implied, NONE, Trail};

/// No cycle of successors leaves out a vertex that is present. The successors are all different.
pub(crate) struct NoSubtour {
    next: Vec<View>,
    /// For each vertex, whether each other is its successor.
    arcs: Vec<Vec<Literal>>,
    present: Vec<Literal>,
    has_predecessor: Vec<bool>,
    /// For each vertex, the first of its chain.
    chain: Vec<u32>,
    premises: Vec<Literal>,
}

impl NoSubtour {
    pub(crate) fn new(next: Vec<View>, arcs: Vec<Vec<Literal>>, present: Vec<Literal>) -> Self {
        let (has_predecessor, chain, premises) = Default::default();
        Self { next, arcs, present, has_predecessor, chain, premises }
    }

    fn successor(&self, vertex: usize, trail: &Trail) -> Option<usize> {
        let next = trail.lower(self.next[vertex]) as usize;
        (next != vertex && trail.holds(self.arcs[vertex][next])).then_some(next)
    }
}

impl Propagator for NoSubtour {
    fn wakes(&self) -> Vec<Wake> {
        let present = self.present.iter().copied().map(Wake::Holds);
        self.next.iter().copied().map(Wake::Fixed).chain(present).collect()
    }

    fn propagate(&mut self, _: u32, trail: &mut Trail) -> Implied {
        let count = self.next.len();
        trail.work += 8 * count as u64;
        self.chain.clear();
        self.chain.resize(count, NONE);
        self.has_predecessor.clear();
        self.has_predecessor.resize(count, false);
        for vertex in 0..count {
            self.successor(vertex, trail).inspect(|&next| self.has_predecessor[next] = true);
        }
        // Open chains from their starts, and then closed ones from anywhere.
        for (first, is_closed) in
            [false, true].into_iter().flat_map(|it| (0..count).zip([it].into_iter().cycle()))
        {
            if self.chain[first] != NONE || self.has_predecessor[first] != is_closed {
                continue;
            }
            self.premises.clear();
            let mut last = first;
            self.chain[first] = first as u32;
            while let Some(next) = self.successor(last, trail).filter(|&it| self.chain[it] == NONE)
            {
                self.premises.push(self.arcs[last][next]);
                (self.chain[next], last) = (first as u32, next);
            }
            let closing = self.arcs[last][first];
            if last == first || trail.fails(closing) {
                continue;
            }
            let mut outside = (0..count).filter(|&vertex| self.chain[vertex] != first as u32);
            let present = |vertex: usize| self.present[vertex];
            if trail.holds(closing) {
                let reason = trail.store(self.premises.iter().copied().chain([closing]));
                outside.try_for_each(|vertex| trail.set(!present(vertex), reason))?;
            } else if let Some(left_out) = outside.map(present).find(|&it| trail.holds(it)) {
                trail.imply(!closing, self.premises.iter().copied().chain([left_out]))?;
            }
        }
        Ok(())
    }
}

/// The chosen edges have no cycle. None is a loop.
pub(crate) struct Forest {
    edges: Vec<(u32, u32, Literal)>,
    /// For each vertex, its neighbours and the edges to them.
    incident: Vec<Vec<(u32, u32)>>,
    /// For each vertex, in a spanning forest of what is chosen: its root, its depth, its parent, and
    /// the edge to that.
    places: Vec<[u32; 4]>,
    waiting: Vec<u32>,
}

impl Forest {
    pub(crate) fn new(vertices: usize, edges: Vec<(u32, u32, Literal)>) -> Self {
        let mut incident = vec![Vec::new(); vertices];
        for (edge, &(a, b, _)) in (0..).zip(&edges) {
            incident[a as usize].push((b, edge));
            incident[b as usize].push((a, edge));
        }
        Self { edges, incident, places: Vec::new(), waiting: Vec::new() }
    }
}

impl Propagator for Forest {
    fn wakes(&self) -> Vec<Wake> {
        self.edges.iter().map(|edge| Wake::Holds(edge.2)).collect()
    }

    fn propagate(&mut self, _: u32, trail: &mut Trail) -> Implied {
        let Self { edges, incident, places, waiting } = self;
        trail.work += 4 * (incident.len() + edges.len()) as u64;
        places.clear();
        places.resize(incident.len(), [NONE; 4]);
        for root in 0..incident.len() as u32 {
            if places[root as usize][0] == NONE {
                places[root as usize] = [root, 0, NONE, NONE];
                waiting.push(root);
            }
            while let Some(vertex) = waiting.pop() {
                for &(other, edge) in &incident[vertex as usize] {
                    if places[other as usize][0] == NONE && trail.holds(edges[edge as usize].2) {
                        places[other as usize] =
                            [root, places[vertex as usize][1] + 1, vertex, edge];
                        waiting.push(other);
                    }
                }
            }
        }
        for (edge, &(a, b, chosen)) in (0..).zip(&*edges) {
            let mut ends = [a, b].map(|end| places[end as usize]);
            if ends[0][0] == ends[1][0] && ends.iter().all(|end| end[3] != edge) {
                let path = std::iter::from_fn(|| {
                    let deeper = usize::from(ends[1][1] > ends[0][1]);
                    let [.., parent, edge] = (ends[0] != ends[1]).then_some(ends[deeper])?;
                    ends[deeper] = places[parent as usize];
                    Some(edges[edge as usize].2)
                });
                trail.imply(!chosen, path)?;
            }
        }
        Ok(())
    }
}
