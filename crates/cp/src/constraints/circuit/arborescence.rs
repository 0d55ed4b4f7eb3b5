//! The cheapest 1-arborescence of a dense graph, with its dual (Chu and Liu, 1965; Edmonds, 1967).
//!
//! One arc enters each vertex, and all can be reached from vertex 0. Every tour is such a set.

/// The weight of an arc that is missing. Real ones are far less.
pub(super) const MISSING: i64 = 1 << 53;
/// So many vertices at most.
pub(crate) const HEADS: i64 = 256;
const NO_PARENT: usize = usize::MAX;

/// A vertex, or a cycle of sets that was contracted. Later sets contain earlier ones.
#[derive(Clone, Copy, Debug)]
struct Set {
    parent: usize,
    /// The cheapest arc into it, and what that had left to pay.
    arc: (usize, usize),
    dual: i64,
    is_reached: bool,
}

const NEW: Set = Set { parent: NO_PARENT, arc: (0, 0), dual: 0, is_reached: false };

#[derive(Debug, Default)]
pub(super) struct Arborescence {
    sets: Vec<Set>,
    /// For each vertex, the largest set that has it.
    top: Vec<usize>,
    /// For each set and each tail, the least that an arc into the set has left to pay, times `HEADS`, plus its head.
    entering: Vec<i64>,
    path: Vec<usize>,
}

impl Arborescence {
    /// Its weight, if there is one. An arc weighs its entry in `into`, which has a row for each head,
    /// plus its tail's toll.
    pub(super) fn solve(&mut self, into: &[i64], tolls: &[i64]) -> Option<i64> {
        let count = tolls.len();
        self.sets.clear();
        self.sets.resize(count, NEW);
        self.top.clear();
        self.top.extend(0..count);
        self.entering.clear();
        self.entering.resize(count * count, 0);
        for (head, (own, row)) in (0..).zip(self.entering.chunks_mut(count).zip(into.chunks(count)))
        {
            for tail in 0..count {
                own[tail] = (row[tail] + tolls[tail]) * HEADS + head;
            }
            own[head as usize] = MISSING * HEADS;
        }
        self.enter(0)?;
        self.sets[0].is_reached = true;
        for vertex in 1..count {
            self.path.clear();
            let mut set = self.top[vertex];
            while !self.sets[set].is_reached {
                if let Some(place) = self.path.iter().position(|&earlier| earlier == set) {
                    set = self.contract(place);
                }
                self.path.push(set);
                set = self.enter(set)?;
            }
            self.path.iter().for_each(|&set| self.sets[set].is_reached = true);
        }
        Some(self.sets.iter().map(|set| set.dual).sum())
    }

    /// Chooses the arc into a set, and returns the set that it comes from.
    fn enter(&mut self, set: usize) -> Option<usize> {
        let row = &self.entering[set * self.top.len()..][..self.top.len()];
        let (mut tail, mut least) = (0, i64::MAX);
        for (at, &arc) in row.iter().enumerate() {
            (tail, least) = if arc < least { (at, arc) } else { (tail, least) };
        }
        let (dual, head) = (least.div_euclid(HEADS), least.rem_euclid(HEADS) as usize);
        (self.sets[set].arc, self.sets[set].dual) = ((tail, head), dual);
        (dual < MISSING / 2).then(|| self.top[tail])
    }

    /// Makes one set of the path from `place` on.
    fn contract(&mut self, place: usize) -> usize {
        let (count, new) = (self.top.len(), self.sets.len());
        self.sets.push(NEW);
        self.entering.resize((new + 1) * count, i64::MAX);
        let (old, merged) = self.entering.split_at_mut(new * count);
        for set in self.path.drain(place..) {
            self.sets[set].parent = new;
            let paid = self.sets[set].dual * HEADS;
            for (best, &arc) in merged.iter_mut().zip(&old[set * count..]) {
                *best = (arc - paid).min(*best);
            }
        }
        for (top, arc) in self.top.iter_mut().zip(merged) {
            if self.sets[*top].parent == new {
                (*top, *arc) = (new, MISSING * HEADS);
            }
        }
        new
    }

    fn containing(&self, vertex: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(vertex), |&set| {
            Some(self.sets[set].parent).filter(|&parent| parent != NO_PARENT)
        })
    }

    /// The rough cost of the last solution.
    pub(super) fn work(&self) -> usize {
        self.entering.len()
    }

    /// For each vertex, by how much its arcs out exceed one.
    pub(super) fn excesses(&self) -> Vec<i64> {
        let (mut excesses, mut is_entered) =
            (vec![-1; self.top.len()], vec![false; self.sets.len()]);
        for (set, &Set { arc: (tail, head), .. }) in self.sets.iter().enumerate().rev() {
            if !is_entered[set] {
                excesses[tail] += 1;
                self.containing(head)
                    .take_while(|&it| it < set)
                    .for_each(|it| is_entered[it] = true);
            }
        }
        excesses
    }

    /// For each tail, the duals of the sets that an arc from it to `head` enters. A tour weighs at least
    /// the arborescence plus what each of its arcs weighs beyond that.
    pub(super) fn paid_into(&self, head: usize, paid: &mut Vec<i64>) {
        paid.clear();
        paid.resize(self.sets.len(), MISSING);
        let mut below = 0;
        for set in self.containing(head) {
            paid[set] = below;
            below += self.sets[set].dual;
        }
        for (at, set) in self.sets.iter().enumerate().rev() {
            if paid[at] == MISSING {
                paid[at] = paid.get(set.parent).copied().unwrap_or(below);
            }
        }
    }
}
