//! A listing that does not wander where a method that merges states knows there is nothing.
//!
//! When the search has gone long without a solution, an oracle takes turns with it. It is asked about
//! the current node, and then about one ancestor after another, until it finds a solution. The nodes
//! that it refutes are passed over. The tree, the solutions and their order stay those of the search.

use std::ops::ControlFlow;

use backtrail::{Decision, Outcome, Problem, Stop};

use super::portfolio::Turn;
use super::{Resources, Solution, portfolio, variables};

/// A way to tell whether a node of `P` has a solution below it.
pub trait Oracle<P: Problem>: Clone + Send {
    /// All the work that the search has done.
    fn work_of(search: &P) -> u64;

    /// The work that it takes before its first question.
    fn setting_up(&self) -> u64;

    /// All its own work.
    fn work(&self) -> u64;

    /// Whether it is doing much better than the search would.
    fn is_merging(&self) -> bool;

    /// What the moves of a path decide, or the first of them.
    fn decisions(&mut self, path: &[P::Move]) -> Outcome<Vec<Decision>>;

    /// Starts to look for one solution that makes these decisions.
    fn ask(&mut self, decisions: &[Decision]) -> Outcome<()>;

    /// Goes on with the last question for about this much more work.
    fn answer(&mut self, work: u64) -> Turn;
}

#[derive(Clone)]
pub struct Guided<P: Problem, O> {
    search: P,
    oracle: O,
    path: Vec<P::Move>,
    /// The depth of the node on the path that was refuted.
    refuted: usize,
    /// The search's work at its last solution, and at which the oracle's next turn comes.
    since: u64,
    due: u64,
    /// The path to the node that the oracle was last asked about, and whether it is still thinking.
    asked: Option<(Vec<P::Move>, bool)>,
    /// The last solution that it found.
    witness: Option<Solution>,
}

impl<P, O> Guided<P, O>
where
    P: Problem<Solution = Solution, Move: PartialEq + Send> + Clone + Send,
    O: Oracle<P>,
{
    pub fn new(search: P, oracle: O) -> Self {
        let since = O::work_of(&search);
        let (path, due) = (Vec::new(), since + portfolio::LONG_TURN.get());
        Self { search, oracle, path, refuted: usize::MAX, since, due, asked: None, witness: None }
    }

    /// The first `wanted` solutions in search order, or all if there are fewer.
    pub fn first(self, wanted: usize, resources: Resources) -> Outcome<Vec<Solution>> {
        let mut found = Vec::new();
        resources.search(self).for_each(|solution| {
            found.push(solution);
            if found.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(found)
    }

    #[cold]
    fn consult(&mut self) -> Outcome<()> {
        let now = O::work_of(&self.search);
        let turn = portfolio::turn_after(now - self.since);
        self.due = now + turn;
        if now < self.oracle.setting_up() {
            return Ok(());
        }
        let decisions = self.oracle.decisions(&self.path)?;
        let until = self.oracle.work() + portfolio::share(turn, self.oracle.is_merging()).max(1);
        let (mut depth, mut is_open) = match self.asked.take() {
            None => (decisions.len(), false),
            Some((asked, is_open)) => {
                let shared = asked.iter().zip(&self.path).take_while(|(a, b)| a == b).count();
                (shared, is_open && shared == asked.len())
            }
        };
        loop {
            let made = |witness: &Solution| {
                decisions.iter().take_while(|&&each| variables::holds(each, witness)).count()
            };
            // So many nodes from the root on are known to have a solution.
            let sound = self.witness.as_ref().map_or(0, |witness| made(witness) + 1);
            depth = depth.max(sound);
            let left = until.saturating_sub(self.oracle.work());
            if depth > decisions.len() || depth >= self.refuted || left == 0 {
                break;
            }
            if !std::mem::replace(&mut is_open, true) {
                self.oracle.ask(&decisions[..depth])?;
            }
            let Some(mut found) = self.oracle.answer(left)? else { break };
            is_open = false;
            match found.pop() {
                Some(witness) => self.witness = Some(witness),
                None => (self.refuted, depth) = (depth, depth.saturating_sub(1)),
            }
        }
        self.asked = Some((self.path[..depth.min(self.path.len())].to_vec(), is_open));
        if self.refuted <= self.path.len() && self.oracle.is_merging() {
            // The next node may well be as empty.
            self.due = now + turn / 16;
        }
        Ok(())
    }
}

impl<P, O> Problem for Guided<P, O>
where
    P: Problem<Solution = Solution, Move: PartialEq + Send> + Clone + Send,
    O: Oracle<P>,
{
    type Move = P::Move;
    type Moves = P::Moves;
    type Solution = Solution;

    #[inline]
    fn moves(&mut self) -> P::Moves {
        self.search.moves()
    }

    #[inline]
    fn make(&mut self, m: P::Move) -> bool {
        let is_accepted = self.search.make(m);
        if is_accepted {
            self.path.push(m);
        }
        is_accepted
    }

    #[inline]
    fn undo(&mut self, m: P::Move) {
        self.search.undo(m);
        if self.refuted == self.path.len() {
            self.refuted = usize::MAX;
        }
        self.path.pop();
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        self.search.solution()
    }

    fn attach(&mut self, stop: Stop) {
        self.search.attach(stop);
    }

    #[inline]
    fn is_hopeless(&mut self) -> bool {
        let now = O::work_of(&self.search);
        if self.search.is_solution() {
            (self.since, self.due, self.asked) = (now, now + portfolio::LONG_TURN.get(), None);
        } else if now >= self.due && self.refuted > self.path.len() && self.consult().is_err() {
            // The run has stopped, which the engine will see.
            self.due = u64::MAX;
        }
        self.refuted <= self.path.len()
    }
}
