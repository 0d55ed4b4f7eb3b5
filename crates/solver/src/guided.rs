//! A listing that does not wander where there is no solution.
//!
//! When the search has gone long without a solution, it consults a guide, which may refute a node on its
//! path. All below that node is passed over. The solutions and their order stay those of the search.
//!
//! A refutation is forgotten when its node is left, so a path that one thread has walked can be replayed by
//! another. Shards, though, would be cut elsewhere.

use std::ops::ControlFlow;

use backtrail::{Outcome, Problem, Stop};

use crate::walk::Working;
use crate::{Resources, Solution};

/// What a solver knows of where the solutions of its search `P` are.
pub trait Guide<P: Problem> {
    /// How far the search has come, in any unit.
    fn clock(&self, search: &P) -> u64;

    /// At the start and at each solution: how far the clock may go before the guide is consulted.
    fn patience(&mut self, search: &P) -> u64;

    /// Tries to refute a node, when the search has `waited` so long for a solution. Returns its new patience.
    fn consult(&mut self, search: &mut P, path: &mut Path<P::Move>, waited: u64) -> Outcome<u64>;

    /// Makes a move from the end of the path, unless either refuses it.
    #[inline]
    fn make(&mut self, search: &mut P, _: &mut Path<P::Move>, m: P::Move) -> bool {
        search.make(m)
    }

    /// Its own work, where a [walk](crate::walk) books that.
    fn work(&self) -> u64 {
        0
    }

    /// Hears that the search has gone back to this depth.
    #[inline]
    fn retreat(&mut self, _search: &P, _depth: usize) {}
}

#[derive(Clone)]
pub struct Path<M> {
    pub moves: Vec<M>,
    /// The depth of a node on it that has no solution, or else more than any depth.
    pub refuted: usize,
}

impl<M> Path<M> {
    #[inline]
    pub fn is_refuted(&self) -> bool {
        self.refuted <= self.moves.len()
    }
}

#[derive(Clone)]
pub struct Guided<P: Problem, G> {
    pub search: P,
    pub guide: G,
    path: Path<P::Move>,
    /// The clock at the last solution, and when the guide is next consulted.
    since: u64,
    due: u64,
}

impl<P: Problem, G: Guide<P>> Guided<P, G> {
    pub fn new(search: P, guide: G) -> Self {
        let path = Path { moves: Vec::new(), refuted: usize::MAX };
        let mut guided = Self { search, guide, path, since: 0, due: 0 };
        guided.renew();
        guided
    }

    #[inline]
    fn renew(&mut self) {
        let patience = self.guide.patience(&self.search);
        self.since = self.guide.clock(&self.search);
        self.due = self.since.saturating_add(patience);
    }

    #[inline(never)]
    fn consult(&mut self) {
        let now = self.guide.clock(&self.search);
        let patience = self.guide.consult(&mut self.search, &mut self.path, now - self.since);
        // It fails only if the run has stopped, which the engine will see.
        self.due = now.saturating_add(patience.unwrap_or(u64::MAX));
    }
}

impl<P, G> Guided<P, G>
where
    P: Problem<Solution = Solution, Move: Send> + Clone + Send,
    G: Guide<P> + Clone + Send,
{
    /// The first `wanted` solutions in search order, or all if there are fewer.
    pub fn first(self, wanted: usize, resources: Resources) -> Outcome<Vec<Solution>> {
        let mut found = Vec::new();
        resources.search(self).for_each(|solution| {
            found.push(solution);
            if found.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(found)
    }
}

impl<P: Problem, G: Guide<P>> Problem for Guided<P, G> {
    type Move = P::Move;
    type Moves = P::Moves;
    type Solution = P::Solution;

    #[inline]
    fn moves(&mut self) -> P::Moves {
        self.search.moves()
    }

    #[inline]
    fn make(&mut self, m: P::Move) -> bool {
        // The root is never left, so its refutation must not keep a path from being replayed.
        let is_barred = self.path.is_refuted() && self.path.refuted > 0;
        let is_made = !is_barred && self.guide.make(&mut self.search, &mut self.path, m);
        if is_made {
            self.path.moves.push(m);
        }
        is_made
    }

    #[inline]
    fn undo(&mut self, m: P::Move) {
        self.search.undo(m);
        if self.path.refuted == self.path.moves.len() {
            self.path.refuted = usize::MAX;
        }
        self.path.moves.pop();
        self.guide.retreat(&self.search, self.path.moves.len());
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> P::Solution {
        self.search.solution()
    }

    fn attach(&mut self, stop: Stop) {
        self.search.attach(stop);
    }

    #[inline]
    fn is_hopeless(&mut self) -> bool {
        if self.search.is_solution() {
            self.renew();
        } else if self.guide.clock(&self.search) >= self.due && !self.path.is_refuted() {
            self.consult();
        }
        self.path.is_refuted()
    }
}

impl<P: Working, G: Guide<P>> Working for Guided<P, G> {
    fn work(&self) -> u64 {
        self.search.work() + self.guide.work()
    }
}
