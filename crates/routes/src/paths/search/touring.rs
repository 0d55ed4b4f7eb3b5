//! The plain search for tours: step to each unvisited neighbour, the most hemmed in first
//! (Warnsdorff's rule).
//!
//! A vertex's links are its neighbours that are unvisited or at the route's head. A tour needs two
//! for every vertex but its last, so pruning refuses a move that leaves a vertex with no link, or
//! with one where the tour cannot end. That also forces the move to a vertex that is about to be left
//! so.

use std::ops::Range;

use backtrail::{Decision, Outcome, Problem, Run, Stop};
use backtrail_graph::Graph;
use backtrail_solver::variables::Variable;
use backtrail_solver::walk::Working;

use super::{Fault, PathProblem, Room, Solution, Stepping, StopCheck};
use crate::paths::query::Ends;

/// A move is a vertex at the root, and after that a place among the offers.
#[derive(Clone, Debug)]
pub struct Touring<'a> {
    pub(super) problem: &'a PathProblem,
    undirected: &'a Graph,
    colours: Option<&'a [bool]>,
    /// How many vertices have the colour `true`.
    dark: usize,
    /// Vertices with fewer than two neighbours. Four rule a tour out from any start.
    leaves: Vec<u32>,
    /// Each vertex's neighbours as bits, if the graph is undirected and has at most 64 vertices.
    pub(super) masks: Vec<u64>,
    prune: bool,
    pub(super) route: Vec<u32>,
    pub(super) visited: Vec<bool>,
    links: Vec<u32>,
    /// One for each vertex of the route.
    pub(super) prospects: Vec<Prospect>,
    /// The moves from each vertex of the route, and where each vertex's start.
    offers: Vec<u32>,
    first_offers: Vec<u32>,
    /// How many first and second moves it has tried. Each may look at every vertex.
    passes: u64,
    stop: StopCheck,
    fault: Fault,
    _room: Room,
}

/// Where the tour can still end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prospect {
    /// How many unvisited vertices it may end at.
    ends: u32,
    /// The vertex with one link, where it must end.
    pub(super) dead_end: Option<u32>,
}

impl<'a> Touring<'a> {
    pub fn new(problem: &'a PathProblem, prune: bool) -> Self {
        let (undirected, colours) = (problem.undirected(), problem.colours().filter(|_| prune));
        let vertices = 0..undirected.vertices() as u32;
        let links: Vec<_> =
            vertices.clone().map(|v| undirected.neighbours(v).len() as u32).collect();
        let mask = |v| undirected.neighbours(v).iter().fold(0, |mask, to| mask | 1 << to);
        let masks =
            if Self::can_pack(problem) { vertices.clone().map(mask).collect() } else { Vec::new() };
        Self {
            problem,
            undirected,
            colours,
            dark: colours.unwrap_or_default().iter().filter(|&&dark| dark).count(),
            leaves: vertices.filter(|&v| links[v as usize] < 2).take(4).collect(),
            masks,
            prune,
            route: Vec::new(),
            visited: vec![false; links.len()],
            links,
            prospects: Vec::new(),
            offers: Vec::new(),
            first_offers: Vec::new(),
            passes: 0,
            stop: StopCheck::default(),
            fault: Fault::NoEnd,
            _room: None,
        }
    }

    /// Whether this search of `problem` is also a [`Counter`](backtrail::Counter).
    pub fn can_pack(problem: &PathProblem) -> bool {
        !problem.is_directed() && problem.graph.vertices() <= u64::BITS as usize
    }

    /// Reserves the memory for a copy on each thread.
    pub fn within(self, run: &Run, threads: usize) -> Outcome<Self> {
        Ok(Self { _room: super::room(self.problem, 48, run, threads)?, ..self })
    }

    /// Whether the tour may end at `vertex`, by the query and by its colour.
    #[inline]
    pub(super) fn may_end(&self, vertex: u32) -> bool {
        let has_colour = |colours: &[bool]| {
            (colours[vertex as usize] == colours[self.route[0] as usize])
                == (colours.len() % 2 == 1)
        };
        self.colours.is_none_or(has_colour) && self.problem.may_end(&self.route, vertex)
    }

    /// Judges the move to `vertex`, which is on the route already but has cost no link yet.
    #[inline]
    fn check(&self, vertex: u32) -> Result<Prospect, Fault> {
        if self.route.len() == self.visited.len() {
            let may_end = self.problem.may_end(&self.route, vertex);
            return if may_end { Ok(Prospect::default()) } else { Err(Fault::NoEnd) };
        }
        if self.problem.query.max_length.is_some() {
            return Err(Fault::TooLong);
        }
        if !self.prune {
            return Ok(Prospect::default());
        }
        let (Some(&(mut prospect)), &[.., left, _]) = (self.prospects.last(), &self.route[..])
        else {
            return self.check_start(vertex);
        };
        if prospect.dead_end == Some(vertex) {
            return Err(Fault::EndsEarly);
        }
        if self.route.len() == 2 && self.problem.query.ends == Ends::Closed {
            prospect.ends = self.count_ends();
        } else {
            prospect.ends -= u32::from(self.may_end(vertex));
        }
        if prospect.ends == 0 {
            return Err(Fault::NoEnd);
        }
        for &other in self.undirected.neighbours(left) {
            if self.links[other as usize] <= 2 && !self.visited[other as usize] {
                self.narrow(&mut prospect, other, self.links[other as usize] - 1)?;
            }
        }
        if self.problem.is_directed() {
            self.check_entrances(left, vertex)?;
        }
        Ok(prospect)
    }

    fn check_start(&self, start: u32) -> Result<Prospect, Fault> {
        if let Some(colours) = self.colours {
            let like = if colours[start as usize] { self.dark } else { colours.len() - self.dark };
            if like != colours.len().div_ceil(2) {
                return Err(Fault::Colours);
            }
        }
        let mut prospect = Prospect::default();
        for &leaf in self.leaves.iter().filter(|&&leaf| leaf != start) {
            self.narrow(&mut prospect, leaf, self.links[leaf as usize])?;
        }
        prospect.ends = self.count_ends();
        if prospect.ends == 0 { Err(Fault::NoEnd) } else { Ok(prospect) }
    }

    /// Refuses to leave behind the last way into a vertex.
    fn check_entrances(&self, left: u32, head: u32) -> Result<(), Fault> {
        let is_spent = |&from: &u32| from != head && self.visited[from as usize];
        let is_stranded = |&&other: &&u32| {
            !self.visited[other as usize]
                && self.problem.reversed().neighbours(other).iter().all(is_spent)
        };
        let stranded = self.problem.graph.neighbours(left).iter().find(is_stranded);
        stranded.map_or(Ok(()), |&other| Err(Fault::Stranded(other)))
    }

    /// Takes note of a vertex that has fewer than two `links`.
    #[inline]
    fn narrow(&self, prospect: &mut Prospect, vertex: u32, links: u32) -> Result<(), Fault> {
        match prospect.dead_end.replace(vertex) {
            _ if links == 0 => Err(Fault::Stranded(vertex)),
            Some(other) => Err(Fault::TwoDeadEnds(other, vertex)),
            None if self.may_end(vertex) => Ok(()),
            None => Err(Fault::DeadEnd(vertex)),
        }
    }

    /// Books a move that may look at every vertex.
    #[cold]
    fn must_give_up(&mut self) -> bool {
        self.passes += 1;
        self.stop.add(self.visited.len());
        self.stop.must_give_up()
    }

    fn count_ends(&self) -> u32 {
        let vertices = 0..self.visited.len() as u32;
        vertices.filter(|&v| !self.visited[v as usize] && self.may_end(v)).count() as u32
    }

    /// The neighbours of the vertex before the head, which the last move took a link from.
    #[inline]
    fn left_behind(&self) -> &'a [u32] {
        match self.route[..] {
            [.., left, _] => self.undirected.neighbours(left),
            _ => &[],
        }
    }

    #[inline]
    fn step_back(&mut self) {
        if let Some(vertex) = self.route.pop() {
            self.visited[vertex as usize] = false;
        }
    }
}

impl Problem for Touring<'_> {
    type Move = u32;
    type Moves = Range<u32>;
    type Solution = Solution;

    #[inline]
    fn moves(&mut self) -> Range<u32> {
        let (Some(&head), Some(&first)) = (self.route.last(), self.first_offers.last()) else {
            return self.problem.starts();
        };
        self.offers.truncate(first as usize);
        if !self.problem.is_goal(head) {
            for &to in self.problem.graph.neighbours(head) {
                if !self.visited[to as usize] {
                    self.offers.push(to);
                }
            }
            self.offers[first as usize..].sort_by_key(|&to| self.links[to as usize]);
        }
        first..self.offers.len() as u32
    }

    #[inline]
    fn make(&mut self, m: u32) -> bool {
        if self.route.len() < 2 && self.must_give_up() {
            return false;
        }
        let vertex = self.target(m);
        self.visited[vertex as usize] = true;
        self.route.push(vertex);
        match self.check(vertex) {
            Ok(prospect) => {
                self.prospects.push(prospect);
                self.first_offers.push(self.offers.len() as u32);
                self.left_behind().iter().for_each(|&other| self.links[other as usize] -= 1);
                true
            }
            Err(fault) => {
                self.fault = fault;
                self.step_back();
                false
            }
        }
    }

    #[inline]
    fn undo(&mut self, _: u32) {
        self.left_behind().iter().for_each(|&other| self.links[other as usize] += 1);
        self.prospects.pop();
        self.offers.truncate(self.first_offers.pop().unwrap_or(0) as usize);
        self.step_back();
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.route.len() == self.visited.len()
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

impl Stepping for Touring<'_> {
    fn route(&self) -> &[u32] {
        &self.route
    }

    #[inline]
    fn target(&self, m: u32) -> u32 {
        if self.route.is_empty() { m } else { self.offers[m as usize] }
    }

    fn fault(&self) -> Fault {
        self.fault
    }
}

impl Working for Touring<'_> {
    fn work(&self) -> u64 {
        self.passes * self.visited.len() as u64
    }
}
