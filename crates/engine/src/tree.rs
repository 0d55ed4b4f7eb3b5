//! A problem with its types erased, for all that is not the search loop.
//!
//! Cutting shards, probing and describing saved work take few steps, so they can afford an indirect
//! call for each. In return they are compiled once, and not once for every problem.

use crate::{Decision, Problem};

/// A place in a problem's tree, with one of the current node's moves *in hand*.
pub(crate) trait Tree {
    /// Starts on the moves of the current node. Returns their number, if that is known at once.
    fn open(&mut self) -> Option<u64>;

    /// Passes over `skipped` moves and takes the next in hand. `false` if they have run out.
    fn take(&mut self, skipped: u64) -> bool;

    /// Passes over the moves that are left, and counts them.
    fn count_rest(&mut self) -> u64;

    /// What the move in hand decides.
    fn decision(&mut self) -> Option<Decision>;

    /// Whether the move in hand would be accepted.
    fn accepts(&mut self) -> bool;

    /// Makes the move in hand the one that [`descend`](Self::descend) tries.
    fn choose(&mut self);

    /// Goes down by the chosen move, unless it is refused.
    fn descend(&mut self) -> bool;

    /// Goes back up, to where the parent's moves were left.
    fn rise(&mut self);

    fn is_solution(&self) -> bool;

    /// See [`Problem::assume`].
    fn assume(&mut self, decisions: &[Decision]) -> bool;
}

impl dyn Tree + '_ {
    /// Goes down to the child with this number, if there is one.
    pub(crate) fn go(&mut self, child: u64) -> bool {
        self.open();
        self.take(child) && self.make()
    }

    /// Goes down by the move in hand, unless it is refused.
    pub(crate) fn make(&mut self) -> bool {
        self.choose();
        self.descend()
    }
}

type Moves<P> = <<P as Problem>::Moves as IntoIterator>::IntoIter;

/// Any problem as a [`Tree`].
pub(crate) struct Erased<'a, P: Problem> {
    pub(crate) problem: &'a mut P,
    rest: Option<Moves<P>>,
    in_hand: Option<P::Move>,
    chosen: Option<P::Move>,
    /// Each move made, and its untried siblings.
    made: Vec<(P::Move, Option<Moves<P>>)>,
}

impl<'a, P: Problem> Erased<'a, P> {
    pub(crate) fn new(problem: &'a mut P) -> Self {
        Self { problem, rest: None, in_hand: None, chosen: None, made: Vec::new() }
    }
}

impl<P: Problem> Tree for Erased<'_, P> {
    fn open(&mut self) -> Option<u64> {
        let (fewest, most) = self.rest.insert(self.problem.moves().into_iter()).size_hint();
        (most == Some(fewest)).then_some(fewest as u64)
    }

    fn take(&mut self, skipped: u64) -> bool {
        self.in_hand = self.rest.as_mut().and_then(|rest| rest.nth(skipped as usize));
        self.in_hand.is_some()
    }

    fn count_rest(&mut self) -> u64 {
        self.rest.take().map_or(0, |rest| rest.count() as u64)
    }

    fn decision(&mut self) -> Option<Decision> {
        self.problem.decision_of(self.in_hand?)
    }

    fn accepts(&mut self) -> bool {
        let Some(m) = self.in_hand.filter(|&m| self.problem.make(m)) else { return false };
        self.problem.undo(m);
        true
    }

    fn choose(&mut self) {
        self.chosen = self.in_hand;
    }

    fn descend(&mut self) -> bool {
        let Some(m) = self.chosen.take().filter(|&m| self.problem.make(m)) else { return false };
        self.made.push((m, self.rest.take()));
        true
    }

    fn rise(&mut self) {
        if let Some((m, rest)) = self.made.pop() {
            self.problem.undo(m);
            self.rest = rest;
        }
    }

    fn is_solution(&self) -> bool {
        self.problem.is_solution()
    }

    fn assume(&mut self, decisions: &[Decision]) -> bool {
        self.problem.assume(decisions)
    }
}
