//! The plain search for routes: step to each neighbour in turn.
//!
//! With pruning, a step is accepted only if a goal can still be reached within the allowed length,
//! so every branch ends in a route.

use std::cmp::Reverse;
use std::ops::Range;

use backtrail::{Decision, Objective, Outcome, Problem, Run, Stop};
use backtrail_solver::variables::Variable;
use backtrail_solver::walk::Working;

use super::distance::DistanceBound;
use super::reachability::Reachability;
use super::{Fault, PathProblem, Room, Solution, Stepping, StopCheck, UpperBound};

/// A move is a vertex at the root, and after that a place in the list of the last vertex's neighbours.
#[derive(Clone, Debug)]
pub struct Walking<'a> {
    problem: &'a PathProblem,
    route: Vec<u32>,
    visited: Vec<bool>,
    guide: Guide,
    /// For long routes, with the most edges that can be reached from each vertex of the route.
    upper_bound: Option<(UpperBound, Vec<u32>)>,
    /// The work of looking at one vertex for that bound.
    visit_work: u64,
    fault: Fault,
    stop: StopCheck,
    _room: Room,
}

/// What tells whether a goal is still within reach.
#[derive(Clone, Debug)]
enum Guide {
    None,
    Reachability(Reachability),
    DistanceBound(DistanceBound),
}

impl<'a> Walking<'a> {
    pub fn new(problem: &'a PathProblem, prune: bool) -> Self {
        let vertices = problem.graph.vertices();
        let guide = match problem.query.max_length {
            _ if !prune || problem.goals().is_empty() => Guide::None,
            None => Guide::Reachability(Reachability::new(vertices)),
            Some(_) => Guide::DistanceBound(DistanceBound::default()),
        };
        let walking = Self {
            problem,
            route: Vec::new(),
            visited: vec![false; vertices],
            guide,
            upper_bound: None,
            visit_work: (2 * problem.graph.size() / vertices) as u64,
            fault: Fault::Visited,
            stop: StopCheck::default(),
            _room: None,
        };
        if prune && problem.min_length > 0 { walking.with_upper_bound() } else { walking }
    }

    /// Keeps a bound on how long the route can become.
    pub(crate) fn with_upper_bound(self) -> Self {
        Self { upper_bound: Some((UpperBound::new(self.visited.len()), Vec::new())), ..self }
    }

    /// Reserves the memory for a copy on each thread.
    pub fn within(self, run: &Run, threads: usize) -> Outcome<Self> {
        let bytes = if self.upper_bound.is_some() { 32 } else { 6 };
        Ok(Self { _room: super::room(self.problem, bytes, run, threads)?, ..self })
    }

    #[inline]
    fn check(&mut self, m: u32, vertex: u32) -> Result<(), Fault> {
        let Self { problem, route, visited, stop, .. } = self;
        let length = route.len() as u32;
        if visited[vertex as usize] {
            return Err(Fault::Visited);
        }
        let mut highest = 0;
        if let Some((upper_bound, _)) = &mut self.upper_bound {
            highest =
                length + upper_bound.above(problem, visited, vertex, stop).ok_or(Fault::CutOff)?;
            if highest < problem.min_length {
                return Err(Fault::TooShort);
            }
        }
        match &mut self.guide {
            Guide::None => {}
            Guide::Reachability(reachability) => {
                reachability.advance(problem, visited, route.len(), (m, vertex), stop)?
            }
            Guide::DistanceBound(distance) => distance.advance(problem, visited, vertex, stop)?,
        }
        if let Some((_, bounds)) = &mut self.upper_bound {
            let before = bounds.last().copied().or(problem.query.max_length);
            bounds.push(highest.min(before.unwrap_or(u32::MAX)));
        }
        Ok(())
    }
}

impl Problem for Walking<'_> {
    type Move = u32;
    type Moves = Range<u32>;
    type Solution = Solution;

    #[inline]
    fn moves(&mut self) -> Range<u32> {
        let Some(&last) = self.route.last() else { return self.problem.starts() };
        let is_full = self.problem.query.max_length == Some(self.route.len() as u32 - 1);
        if is_full || self.problem.is_goal(last) {
            return 0..0;
        }
        0..self.problem.graph.neighbours(last).len() as u32
    }

    #[inline]
    fn make(&mut self, m: u32) -> bool {
        let vertex = self.target(m);
        if let Err(fault) = self.check(m, vertex) {
            self.fault = fault;
            return false;
        }
        self.visited[vertex as usize] = true;
        self.route.push(vertex);
        true
    }

    #[inline]
    fn undo(&mut self, _: u32) {
        if let Some(vertex) = self.route.pop() {
            self.visited[vertex as usize] = false;
        }
        match &mut self.guide {
            Guide::None => {}
            Guide::Reachability(reachability) => {
                reachability.retreat(self.problem, self.route.len())
            }
            Guide::DistanceBound(distance) => distance.retreat(),
        }
        if let Some((_, bounds)) = &mut self.upper_bound {
            bounds.pop();
        }
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.route.len() > self.problem.min_length as usize
            && self.problem.may_end(&self.route, self.route[self.route.len() - 1])
    }

    fn solution(&self) -> Solution {
        super::solution(&self.route)
    }

    fn attach(&mut self, stop: Stop) {
        self.stop = StopCheck::of(&stop);
    }

    fn decision_of(&mut self, m: u32) -> Option<Decision> {
        Some(Variable::Entry(self.route.len()).is(self.target(m).into()))
    }
}

/// The longer the better.
impl Objective for Walking<'_> {
    type Cost = Reverse<u32>;

    fn cost(&self) -> Reverse<u32> {
        Reverse(self.route.len() as u32 - 1)
    }

    fn bound(&self) -> Option<Reverse<u32>> {
        self.upper_bound.as_ref()?.1.last().copied().map(Reverse)
    }
}

impl Stepping for Walking<'_> {
    fn route(&self) -> &[u32] {
        &self.route
    }

    #[inline]
    fn target(&self, m: u32) -> u32 {
        self.route.last().map_or(m, |&last| self.problem.graph.neighbours(last)[m as usize])
    }

    fn fault(&self) -> Fault {
        self.fault
    }
}

impl Working for Walking<'_> {
    fn work(&self) -> u64 {
        let visits = self.upper_bound.as_ref().map_or(0, |(upper_bound, _)| upper_bound.visits());
        visits * self.visit_work
    }
}
