//! Finding a tour by rotations: cover the graph with cycles, and patch those into one.
//!
//! A rotation, after Pósa, joins the end of a path to a neighbour and cuts one of the neighbour's own
//! edges, which leaves a new end. Breadth-first search finds a short series of rotations that ends at
//! another end. That first completes a cover with cycles. Then, as in Karp's patching, a cycle is cut
//! and closed another way, which stays if the cycles are no more than before. Forced edges are never cut.

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_graph::breadth_first::NONE;
use backtrail_solver::Budget;
use fastrand::Rng;

use super::Found;
use super::forcing::{Choice, EDGE_WORK, Forcing, tour};

/// One patch in so many stays although it adds cycles.
const UPHILL: u32 = 32;

pub(crate) struct Patching {
    /// The edges that are neither forced nor ruled out.
    open: Graph,
    /// In a bipartite graph the search misses no series of rotations.
    is_bipartite: bool,
    /// Each vertex's neighbours in the cover, or [`NONE`]. So many of the first are forced.
    links: Vec<[u32; 2]>,
    forced: Vec<u8>,
    /// Includes every vertex that lacks a link.
    ends: Vec<u32>,
    /// Once the cover is whole: its vertices, a cycle after another, and where each cycle ends.
    cycles: (Vec<u32>, Vec<u32>),
    /// For each end that the search has reached, the end before and the vertex that it was joined to.
    reached: Vec<Option<(u32, u32)>>,
    queue: Vec<u32>,
    /// The links as they were before the current changes.
    trail: Vec<(u32, [u32; 2])>,
    rng: Rng,
}

impl Patching {
    pub(crate) fn new(forcing: &Forcing, budget: &mut Budget) -> Result<Self, Reason> {
        let open = forcing.graph(|choice| choice == Choice::Open, budget)?;
        let taken = forcing.graph(|choice| choice == Choice::Taken, budget)?;
        let vertices = 0..open.vertices() as u32;
        let links = |vertex| [0, 1].map(|at| *taken.neighbours(vertex).get(at).unwrap_or(&NONE));
        // The vertices with the fewest edges choose first.
        let mut ends: Vec<_> = vertices.clone().collect();
        ends.sort_by_key(|&vertex| std::cmp::Reverse(open.neighbours(vertex).len().min(16)));
        Ok(Self {
            is_bipartite: open.colours(&mut budget.stop)?.is_some(),
            links: vertices.map(links).collect(),
            forced: forcing.taken.clone(),
            ends,
            cycles: Default::default(),
            reached: vec![None; open.vertices()],
            queue: Vec::new(),
            trail: Vec::new(),
            rng: Rng::with_seed(0),
            open,
        })
    }

    /// Offers tours until enough are found or the budget is spent. Says whether there can be any.
    pub(crate) fn turn(
        &mut self,
        found: &mut Found,
        work: u64,
        budget: &mut Budget,
    ) -> Result<bool, Reason> {
        let until = budget.after(work);
        while budget.work < until && !found.is_enough() {
            budget.node(EDGE_WORK)?;
            self.trail.clear();
            match self.ends.last().copied() {
                Some(end) if !self.is_end(end) => drop(self.ends.pop()),
                Some(end) if self.connect(end, NONE, budget)? => {}
                Some(_) if self.is_bipartite => return Ok(false),
                Some(end) => self.wander(end),
                None => {
                    if self.patch(budget)? && self.cycles.1.len() == 1 {
                        found.offer(tour(found.problem, &self.links));
                    }
                }
            }
        }
        Ok(true)
    }

    fn is_end(&self, vertex: u32) -> bool {
        self.links[vertex as usize].contains(&NONE)
    }

    /// The links of a vertex that may be cut.
    fn loose(&self, vertex: u32) -> &[u32] {
        &self.links[vertex as usize][self.forced[vertex as usize].into()..]
    }

    /// Replaces a link. Says whether it was there.
    fn relink(&mut self, vertex: u32, old: u32, new: u32) -> bool {
        let links = &mut self.links[vertex as usize];
        self.trail.push((vertex, *links));
        links.iter_mut().find(|link| **link == old).map(|link| *link = new).is_some()
    }

    fn join(&mut self, a: u32, b: u32) -> bool {
        !self.links[a as usize].contains(&b) && self.relink(a, NONE, b) && self.relink(b, NONE, a)
    }

    fn cut(&mut self, a: u32, b: u32) -> bool {
        self.relink(a, b, NONE) && self.relink(b, a, NONE)
    }

    fn undo_to(&mut self, mark: usize) {
        self.trail
            .drain(mark..)
            .rev()
            .for_each(|(vertex, links)| self.links[vertex as usize] = links);
    }

    /// Gives `end` another link, and not to `shunned`, by rotations that end at another end.
    fn connect(&mut self, end: u32, shunned: u32, budget: &mut Budget) -> Result<bool, Reason> {
        self.reached[end as usize] = Some((NONE, NONE));
        self.queue.push(end);
        let (mut done, mut is_connected) = (0, false);
        while let Some(&from) = self.queue.get(done).filter(|_| !is_connected) {
            done += 1;
            let degree = self.open.neighbours(from).len();
            budget.spend(3 * EDGE_WORK * (1 + degree as u64))?;
            let first = self.rng.usize(..degree.max(1));
            for at in (first..degree).chain(0..first) {
                let to = self.open.neighbours(from)[at];
                if self.links[from as usize].contains(&to) || (from, to) == (end, shunned) {
                    continue;
                }
                if self.is_end(to) && self.rotate(from, to) {
                    is_connected = true;
                    break;
                }
                for place in usize::from(self.forced[to as usize])..2 {
                    let next = self.links[to as usize][place];
                    if let Some(reached @ None) = self.reached.get_mut(next as usize) {
                        *reached = Some((from, to));
                        self.queue.push(next);
                    }
                }
            }
        }
        self.queue.drain(..).for_each(|vertex| self.reached[vertex as usize] = None);
        Ok(is_connected)
    }

    /// Makes the rotations that lead to `last`, and joins it to `end`, unless they use an edge twice.
    fn rotate(&mut self, last: u32, end: u32) -> bool {
        let (mark, mut joins, mut at, mut is_sound) =
            (self.trail.len(), vec![(last, end)], last, true);
        while let Some((from, to)) = self.reached[at as usize].filter(|&(from, _)| from != NONE) {
            is_sound = is_sound && self.cut(to, at);
            joins.push((from, to));
            at = from;
        }
        is_sound = is_sound && joins.into_iter().all(|(a, b)| self.join(a, b));
        if !is_sound {
            self.undo_to(mark);
        }
        is_sound
    }

    /// Makes a random rotation, since the search can miss a series that goes round an odd cycle.
    fn wander(&mut self, end: u32) {
        let neighbours = self.open.neighbours(end);
        let to = neighbours[self.rng.usize(..neighbours.len())];
        let pick = self.rng.usize(..self.loose(to).len());
        let next = self.loose(to)[pick];
        if next != NONE && self.cut(to, next) && self.join(end, to) {
            self.ends.push(next);
        } else {
            self.undo_to(0);
        }
        let (last, other) = (self.ends.len() - 1, self.rng.usize(..self.ends.len()));
        self.ends.swap(last, other);
    }

    /// Cuts a random cycle and closes it another way. Says whether the cover is a new one.
    fn patch(&mut self, budget: &mut Budget) -> Result<bool, Reason> {
        if self.cycles.1.is_empty() {
            self.cycles = self.find_cycles(budget)?;
            return Ok(true);
        }
        let (vertices, ends) = &self.cycles;
        let cycle = self.rng.usize(..ends.len());
        let start = cycle.checked_sub(1).map_or(0, |before| ends[before]);
        let end = vertices[self.rng.u32(start..ends[cycle]) as usize];
        let pick = self.rng.usize(..self.loose(end).len().max(1));
        let Some(&other) = self.loose(end).get(pick) else { return Ok(false) };
        if self.cut(end, other) && self.connect(end, other, budget)? {
            let cycles = self.find_cycles(budget)?;
            if cycles.1.len() <= self.cycles.1.len() || self.rng.u32(..UPHILL) == 0 {
                self.cycles = cycles;
                return Ok(true);
            }
        }
        self.undo_to(0);
        Ok(false)
    }

    fn find_cycles(&self, budget: &mut Budget) -> Result<(Vec<u32>, Vec<u32>), Reason> {
        let (mut vertices, mut ends) = (Vec::with_capacity(self.links.len()), Vec::new());
        let mut is_seen = vec![false; self.links.len()];
        for first in 0..self.links.len() as u32 {
            let (mut before, mut at) = (self.links[first as usize][0], first);
            while !std::mem::replace(&mut is_seen[at as usize], true) {
                budget.spend(EDGE_WORK)?;
                vertices.push(at);
                let [a, b] = self.links[at as usize];
                (before, at) = (at, a ^ b ^ before);
            }
            if ends.last() != Some(&(vertices.len() as u32)) {
                ends.push(vertices.len() as u32);
            }
        }
        Ok((vertices, ends))
    }
}
