//! A listing that remembers which subproblems have no solution.
//!
//! Threads and shards see parts of subtrees, so a node counts as empty only if a listing has entered it and
//! tried every one of its moves, and each child that was accepted has proved empty.

use crate::{Count, Decision, Keyed, Memo, Problem, Run, Stop};

/// A [`Keyed`] problem whose listings pass over the subproblems that are known to be empty.
/// See [`Search::skipping`](crate::Search::skipping).
#[derive(Clone, Debug)]
pub struct Skipping<P> {
    problem: P,
    empty: Memo,
    /// The current node, and its ancestors.
    node: Node,
    ancestors: Vec<Node>,
    /// Their keys, end to end.
    keys: Vec<u64>,
    key: Vec<u64>,
    run: Run,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// Whether a listing has entered it, and has found no solution so far.
    is_empty: bool,
    untried: usize,
    key: usize,
}

impl<P> Skipping<P> {
    #[doc(hidden)]
    pub fn new(problem: P, run: &Run) -> Self {
        let (node, ancestors, keys, key) = Default::default();
        Self { problem, empty: Memo::new(run), node, ancestors, keys, key, run: run.clone() }
    }
}

impl<P: Keyed> Problem for Skipping<P> {
    type Move = P::Move;
    type Moves = Vec<P::Move>;
    type Solution = P::Solution;

    fn moves(&mut self) -> Self::Moves {
        let moves = Vec::from_iter(self.problem.moves());
        self.node.untried = moves.len();
        moves
    }

    fn make(&mut self, m: P::Move) -> bool {
        self.node.untried = self.node.untried.wrapping_sub(1);
        let is_made = self.problem.make(m);
        if is_made {
            let child = Node { is_empty: false, untried: 0, key: self.keys.len() };
            self.ancestors.push(std::mem::replace(&mut self.node, child));
        }
        is_made
    }

    fn undo(&mut self, m: P::Move) {
        let is_empty = self.node.is_empty && self.node.untried == 0 && !self.run.is_abandoned();
        if is_empty && self.keys.len() > self.node.key {
            self.empty.insert(&self.keys[self.node.key..], &Count::ZERO);
        }
        self.keys.truncate(self.node.key);
        self.node = self.ancestors.pop().unwrap_or_default();
        self.node.is_empty &= is_empty;
        self.problem.undo(m);
    }

    fn is_solution(&self) -> bool {
        self.problem.is_solution()
    }

    fn solution(&self) -> P::Solution {
        self.problem.solution()
    }

    fn attach(&mut self, stop: Stop) {
        self.problem.attach(stop);
    }

    fn is_hopeless(&mut self) -> bool {
        self.key.clear();
        self.problem.key(&mut self.key);
        let is_known = !self.key.is_empty() && self.empty.get(&self.key).is_some();
        self.keys.truncate(self.node.key);
        self.keys.extend(self.key.iter().filter(|_| !is_known));
        let is_hopeless = is_known || self.problem.is_hopeless();
        self.node.is_empty = is_hopeless || !self.problem.is_solution();
        is_hopeless
    }

    fn decision_of(&mut self, m: P::Move) -> Option<Decision> {
        self.problem.decision_of(m)
    }
}
