//! That every vertex which is present can be reached from every other, explained by cuts.

use crate::learning::literal::Literal;
use crate::learning::propagators::{Priority, Propagator, Wake};
use crate::learning::trail::{Implied, NONE, Trail};

/// All that is present can be reached from the first such vertex. A directed graph is posted with its
/// reverse too.
pub(crate) struct Reachability {
    present: Vec<Literal>,
    /// For each vertex, its arcs, and the arcs into it: the other end, and whether it may be used.
    arcs: [Vec<Vec<(u32, Literal)>>; 2],
    priority: Priority,
    /// For each vertex, the start of the last search that met it.
    met: Vec<u32>,
    found: Vec<u32>,
    cuts: [Vec<Literal>; 2],
}

impl Reachability {
    pub(crate) fn new(
        present: Vec<Literal>,
        all: impl IntoIterator<Item = (u32, u32, Literal)>,
        priority: Priority,
    ) -> Self {
        let mut arcs = [vec![Vec::new(); present.len()], vec![Vec::new(); present.len()]];
        for (tail, head, used) in all {
            arcs[0][tail as usize].push((head, used));
            arcs[1][head as usize].push((tail, used));
        }
        let (met, found, cuts) = Default::default();
        Self { present, arcs, priority, met, found, cuts }
    }

    /// Finds what can be reached from `start`, forwards (0) or backwards (1).
    fn search(&mut self, start: u32, direction: usize, trail: &mut Trail) {
        self.found.clear();
        self.found.push(start);
        self.met[start as usize] = start;
        let mut read = 0;
        while self.found.len() < self.met.len()
            && let Some(&vertex) = self.found.get(read)
        {
            read += 1;
            let arcs = &self.arcs[direction][vertex as usize];
            trail.work += 2 + arcs.len() as u64;
            for &(other, used) in arcs {
                if self.met[other as usize] != start && !trail.fails(used) {
                    self.met[other as usize] = start;
                    self.found.push(other);
                }
            }
        }
    }

    /// Notes why the last search got no further.
    fn note_cut(&mut self, direction: usize) {
        let arcs = self.found.iter().flat_map(|&vertex| &self.arcs[direction][vertex as usize]);
        let leaving = arcs.filter(|arc| self.met[arc.0 as usize] != self.found[0]);
        self.cuts[direction].clear();
        self.cuts[direction].extend(leaving.map(|arc| !arc.1));
    }
}

impl Propagator for Reachability {
    fn wakes(&self) -> Vec<Wake> {
        let mut literals: Vec<_> = self.arcs[0].iter().flatten().map(|arc| !arc.1).collect();
        literals.extend(&self.present);
        literals.sort_unstable();
        literals.dedup();
        literals.into_iter().map(Wake::Holds).collect()
    }

    fn priority(&self) -> Priority {
        self.priority
    }

    fn propagate(&mut self, _: u32, trail: &mut Trail) -> Implied {
        trail.work += self.present.len() as u64;
        // The vertex that has been present longest gives the most general reason.
        let present = (0..).zip(&self.present).filter(|(_, literal)| trail.holds(**literal));
        let Some((root, &anchor)) = present.min_by_key(|(_, it)| trail.event_of(**it)) else {
            return Ok(());
        };
        self.met.clear();
        self.met.resize(self.present.len(), NONE);
        self.search(root, 0, trail);
        let mut has_cut = false;
        for vertex in 0..self.present.len() {
            if self.met[vertex] != NONE || trail.fails(self.present[vertex]) {
                continue;
            }
            if !std::mem::replace(&mut has_cut, true) {
                self.note_cut(0);
            }
            self.search(vertex as u32, 1, trail);
            self.note_cut(1);
            let cut = &self.cuts[usize::from(self.cuts[1].len() < self.cuts[0].len())];
            let reason = trail.store(cut.iter().copied().chain([anchor]));
            self.found.iter().try_for_each(|&it| trail.set(!self.present[it as usize], reason))?;
        }
        Ok(())
    }
}
