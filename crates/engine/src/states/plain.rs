//! The plain search of a space, which defines its routes and is what a trace shows.

use std::fmt::Debug;
use std::ops::Range;

use super::Space;
use crate::{Explain, Problem};

/// A space in the four steps: it tries each successor, and refuses one that is on the route already.
/// See [`States::plain`](super::States::plain).
#[derive(Clone)]
pub struct Plain<P: Space> {
    space: P,
    /// With their hashes.
    route: Vec<(u32, P::State)>,
    /// The successors of each state of the route. A move is a place among those of the last.
    offered: Vec<Vec<(u32, P::State)>>,
}

impl<P: Space> Plain<P> {
    pub(super) fn new(space: P) -> Self {
        let start = space.start();
        Self { route: vec![(space.hash(&start), start)], space, offered: Vec::new() }
    }

    fn next(&self, m: usize) -> &(u32, P::State) {
        &self.offered[self.route.len() - 1][m]
    }

    fn place(&self, among: &[(u32, P::State)], (hash, state): &(u32, P::State)) -> Option<usize> {
        among.iter().rposition(|it| it.0 == *hash && self.space.same(&it.1, state))
    }

    /// Why a move is refused: the step at which the route was at its state, or `None` if that was offered before.
    fn repeat(&self, m: usize) -> Option<Option<usize>> {
        let earlier = || self.place(&self.offered[self.route.len() - 1][..m], self.next(m));
        self.place(&self.route, self.next(m)).map(Some).or_else(|| earlier().map(|_| None))
    }
}

impl<P: Space> Problem for Plain<P> {
    type Move = usize;
    type Moves = Range<usize>;
    type Solution = Vec<P::State>;

    fn moves(&mut self) -> Range<usize> {
        let (space, depth) = (&self.space, self.route.len() - 1);
        let last = Some(&self.route[depth].1).filter(|last| !space.is_goal(last));
        let all = last.into_iter().flat_map(|last| space.successors(last));
        self.offered.truncate(depth);
        self.offered.push(all.map(|it| (space.hash(&it), it)).collect());
        0..self.offered[depth].len()
    }

    fn make(&mut self, m: usize) -> bool {
        let is_new = self.repeat(m).is_none();
        self.route.extend(is_new.then(|| self.next(m).clone()));
        is_new
    }

    fn undo(&mut self, _: usize) {
        self.route.pop();
    }

    fn is_solution(&self) -> bool {
        self.route.last().is_some_and(|last| self.space.is_goal(&last.1))
    }

    fn solution(&self) -> Vec<P::State> {
        self.route.iter().map(|it| it.1.clone()).collect()
    }
}

impl<P: Space<State: Debug>> Explain for Plain<P> {
    fn describe(&self, m: usize) -> String {
        format!("{:?}", self.next(m).1)
    }

    fn refusal(&self, m: usize) -> String {
        match self.repeat(m).flatten() {
            Some(0) => "repeats the start".into(),
            Some(step) => format!("repeats the state after move {step}"),
            None => "was tried from here already".into(),
        }
    }
}
