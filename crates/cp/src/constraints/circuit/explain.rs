//! Forbidding the arc that would close a cycle too soon.

use crate::learning::literal::{Literal, View};
use crate::learning::propagators::{Propagator, Wake};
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
