//! The plain search for routes: step to each neighbour in turn.
//!
//! With pruning, a step is accepted only if a goal can still be reached within the allowed length,
//! so every branch ends in a route.

use std::cmp::Reverse;
use std::ops::Range;

use backtrail::{Objective, Outcome, Problem, Run, Stop};

use super::gauge::Gauge;
use super::scout::Scout;
use super::{Ceiling, Course, Fault, Room, Solution, Stepping, Watch};

/// A move is a vertex at the root, and after that a place in the list of the last vertex's neighbours.
#[derive(Clone, Debug)]
pub(in crate::paths) struct Walking<'a> {
    course: &'a Course,
    route: Vec<u32>,
    visited: Vec<bool>,
    guide: Guide,
    /// For long routes, with the most edges that can be reached from each vertex of the route.
    ceiling: Option<(Ceiling, Vec<u32>)>,
    fault: Fault,
    watch: Watch,
    _room: Room,
}

/// What tells whether a goal is still within reach.
#[derive(Clone, Debug)]
enum Guide {
    None,
    Scout(Scout),
    Gauge(Gauge),
}

impl<'a> Walking<'a> {
    pub(in crate::paths) fn new(course: &'a Course, prune: bool) -> Self {
        let vertices = course.graph.vertices();
        let guide = match course.query.max_length {
            _ if !prune || course.goals().is_empty() => Guide::None,
            None => Guide::Scout(Scout::new(vertices)),
            Some(_) => Guide::Gauge(Gauge::default()),
        };
        let walking = Self {
            course,
            route: Vec::new(),
            visited: vec![false; vertices],
            guide,
            ceiling: None,
            fault: Fault::Visited,
            watch: Watch::default(),
            _room: None,
        };
        if prune && course.min_length > 0 { walking.with_ceiling() } else { walking }
    }

    /// Keeps a bound on how long the route can become.
    pub(in crate::paths) fn with_ceiling(self) -> Self {
        Self { ceiling: Some((Ceiling::new(self.visited.len()), Vec::new())), ..self }
    }

    /// Reserves the memory for a copy on each thread.
    pub(in crate::paths) fn within(self, run: &Run, threads: usize) -> Outcome<Self> {
        let bytes = if self.ceiling.is_some() { 32 } else { 6 };
        Ok(Self { _room: super::room(self.course, bytes, run, threads)?, ..self })
    }

    #[inline]
    fn check(&mut self, m: u32, vertex: u32) -> Result<(), Fault> {
        let Self { course, route, visited, watch, .. } = self;
        let length = route.len() as u32;
        if visited[vertex as usize] {
            return Err(Fault::Visited);
        }
        let mut highest = 0;
        if let Some((ceiling, _)) = &mut self.ceiling {
            highest =
                length + ceiling.above(course, visited, vertex, watch).ok_or(Fault::CutOff)?;
            if highest < course.min_length {
                return Err(Fault::TooShort);
            }
        }
        match &mut self.guide {
            Guide::None => {}
            Guide::Scout(scout) => {
                scout.advance(course, visited, route.len(), (m, vertex), watch)?
            }
            Guide::Gauge(gauge) => gauge.advance(course, visited, vertex, watch)?,
        }
        if let Some((_, bounds)) = &mut self.ceiling {
            let before = bounds.last().copied().or(course.query.max_length);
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
        let Some(&last) = self.route.last() else { return self.course.starts() };
        let is_full = self.course.query.max_length == Some(self.route.len() as u32 - 1);
        if is_full || self.course.is_goal(last) {
            return 0..0;
        }
        0..self.course.graph.neighbours(last).len() as u32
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
            Guide::Scout(scout) => scout.retreat(self.course, self.route.len()),
            Guide::Gauge(gauge) => gauge.retreat(),
        }
        if let Some((_, bounds)) = &mut self.ceiling {
            bounds.pop();
        }
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.route.len() > self.course.min_length as usize
            && self.course.may_end(&self.route, self.route[self.route.len() - 1])
    }

    fn solution(&self) -> Solution {
        super::solution(&self.route)
    }

    fn attach(&mut self, stop: Stop) {
        self.watch = Watch::new(stop);
    }
}

/// The longer the better.
impl Objective for Walking<'_> {
    type Cost = Reverse<u32>;

    fn cost(&self) -> Reverse<u32> {
        Reverse(self.route.len() as u32 - 1)
    }

    fn bound(&self) -> Option<Reverse<u32>> {
        self.ceiling.as_ref()?.1.last().copied().map(Reverse)
    }
}

impl Stepping for Walking<'_> {
    fn route(&self) -> &[u32] {
        &self.route
    }

    #[inline]
    fn target(&self, m: u32) -> u32 {
        self.route.last().map_or(m, |&last| self.course.graph.neighbours(last)[m as usize])
    }

    fn fault(&self) -> Fault {
        self.fault
    }
}
