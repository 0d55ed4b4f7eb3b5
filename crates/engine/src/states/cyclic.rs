//! The search for simple routes in an explored space, for the questions that cycles leave no shortcut to.

use std::ops::Range;

use super::Cost;
use super::shape::Shape;
use crate::{Objective, Problem, Stop};

/// What a route must do, besides keeping to the moves.
#[derive(Clone)]
pub(super) struct Demands<C> {
    pub(super) visited: Vec<u32>,
    pub(super) cost: Option<C>,
}

impl<C> Demands<C> {
    pub(super) fn none() -> Self {
        Self { visited: Vec::new(), cost: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.visited.is_empty() && self.cost.is_none()
    }
}

#[derive(Clone)]
pub(super) struct Walking<'a, C> {
    shape: &'a Shape<C>,
    demands: &'a Demands<C>,
    pub(super) is_longest: bool,
    is_visited: Vec<bool>,
    /// The places of the moves so far.
    made: Vec<usize>,
    at: u32,
    stop: Option<Stop>,
}

impl<'a, C: Cost> Walking<'a, C> {
    pub(super) fn new(shape: &'a Shape<C>, demands: &'a Demands<C>) -> Self {
        let is_visited = (0..shape.len()).map(|it| it == 0).collect();
        Self { shape, demands, is_longest: false, is_visited, made: Vec::new(), at: 0, stop: None }
    }

    fn total(&self) -> C {
        self.shape.total(self.made.iter().copied()).unwrap_or_else(|overflow| {
            self.stop.iter().for_each(|stop| stop.fail(overflow.to_string()));
            C::zero()
        })
    }
}

impl<C: Cost> Problem for Walking<'_, C> {
    type Move = usize;
    type Moves = Range<usize>;
    type Solution = Vec<usize>;

    #[inline]
    fn moves(&mut self) -> Range<usize> {
        self.shape.moves(self.at)
    }

    #[inline]
    fn make(&mut self, m: usize) -> bool {
        let to = self.shape.ends[m];
        let is_new = !std::mem::replace(&mut self.is_visited[to as usize], true);
        if is_new {
            self.made.push(m);
            self.at = to;
        }
        is_new
    }

    #[inline]
    fn undo(&mut self, _: usize) {
        self.is_visited[self.at as usize] = false;
        self.made.pop();
        self.at = self.made.last().map_or(0, |&m| self.shape.ends[m]);
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.shape.goals[self.at as usize]
            && self.demands.visited.iter().all(|&it| self.is_visited[it as usize])
            && self.demands.cost.as_ref().is_none_or(|it| *it == self.total())
    }

    fn solution(&self) -> Vec<usize> {
        self.made.clone()
    }

    fn attach(&mut self, stop: Stop) {
        self.stop = Some(stop);
    }
}

impl<C: Cost> Objective for Walking<'_, C> {
    type Cost = Result<C, std::cmp::Reverse<C>>;

    fn cost(&self) -> Self::Cost {
        if self.is_longest { Err(std::cmp::Reverse(self.total())) } else { Ok(self.total()) }
    }
}
