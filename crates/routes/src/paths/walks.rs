//! Routes as a search with keys, where what is left depends on little: shortest routes and those of a
//! graph without cycles by their last vertex, and those of a small graph by the vertices used.

use backtrail::{Problem, Reason, Run};
use backtrail_circuit::tree::Recorded;
use backtrail_graph::strong::StrongComponents;
use backtrail_solver::StopCheck;

use super::problem::PathProblem;
use super::query::Ends;

/// The most vertices whose subsets are worth keeping.
const FEW: usize = 24;

/// A label is a place in the graph's list of arcs or, after those, a first vertex. A tour's has that many
/// more for each earlier step.
pub struct Walks<'a> {
    problem: &'a PathProblem,
    /// Whether no walk within the bound meets a vertex twice.
    is_acyclic: bool,
    route: Vec<u32>,
    /// After each vertex: those that are used, unless it is acyclic.
    used: Vec<u64>,
}

impl<'a> Walks<'a> {
    /// `None` if too much would have to be remembered.
    pub fn new(problem: &'a PathProblem, run: &Run) -> Result<Option<Self>, Reason> {
        let (graph, stop) = (&problem.graph, &mut StopCheck::new(run));
        let is_shortest = matches!(problem.query.ends, Ends::Between { .. })
            && problem.query.max_length == problem.shortest();
        let is_acyclic = is_shortest
            || problem.is_directed()
                && StrongComponents::new(graph, problem.starts(), stop)?.largest() == 1;
        let fits = (is_acyclic || graph.vertices() <= FEW)
            && (!problem.query.visit_all || graph.vertices() <= FEW);
        Ok(fits.then(|| Self { problem, is_acyclic, route: Vec::new(), used: vec![0] }))
    }

    pub fn is_acyclic(&self) -> bool {
        self.is_acyclic
    }

    fn span(&self) -> usize {
        self.problem.graph.size()
    }

    /// For each label: the step if it is a tour's, the vertex that it enters, and its arc if it has one.
    pub fn labels(&self) -> Vec<(usize, u32, Option<usize>)> {
        let graph = &self.problem.graph;
        let arcs = graph.arcs().enumerate().map(|(arc, (_, to))| (to, Some(arc)));
        let all = arcs.chain((0..graph.vertices() as u32).map(|first| (first, None)));
        let steps = if self.problem.query.visit_all { graph.vertices() } else { 1 };
        (0..steps).flat_map(|step| all.clone().map(move |(to, arc)| (step, to, arc))).collect()
    }
}

impl Problem for Walks<'_> {
    type Move = u32;
    type Moves = Vec<u32>;
    type Solution = ();

    fn moves(&mut self) -> Vec<u32> {
        match self.route.last() {
            None => self.problem.starts().collect(),
            Some(&last) if self.problem.is_goal(last) => Vec::new(),
            Some(&last) => self.problem.graph.neighbours(last).to_vec(),
        }
    }

    fn make(&mut self, vertex: u32) -> bool {
        let (problem, used) = (self.problem, self.used[self.route.len()]);
        let bit = if self.is_acyclic { 0 } else { 1 << vertex };
        let rest = if problem.goals().is_empty() { 0 } else { problem.distance(vertex) };
        let most = problem.query.max_length.unwrap_or(problem.graph.vertices() as u32);
        let fits = used & bit == 0 && rest.saturating_add(self.route.len() as u32) <= most;
        if fits {
            self.route.push(vertex);
            self.used.push(used | bit);
        }
        fits
    }

    fn undo(&mut self, _: u32) {
        self.route.pop();
        self.used.pop();
    }

    fn is_solution(&self) -> bool {
        self.route.last().is_some_and(|&last| {
            self.problem.may_end(&self.route, last)
                && self.route.len() > self.problem.least() as usize
        })
    }

    fn solution(&self) {}
}

impl Recorded for Walks<'_> {
    fn key(&self, key: &mut Vec<u64>) {
        let (problem, length) = (self.problem, self.route.len());
        let Some(&last) = self.route.last().filter(|_| length > 1) else { return };
        let has_bounds = problem.query.max_length.is_some() || problem.least() > 0;
        // Of a route and its reverse, the first or the second vertex picks one.
        let first = self.route[usize::from(problem.query.ends == Ends::Closed)];
        key.extend([last.into(), self.used[length]]);
        key.extend(has_bounds.then_some(length as u64));
        key.extend(problem.is_doubled().then_some(u64::from(first)));
    }

    fn label(&mut self, number: u32, vertex: u32) -> Option<u32> {
        let graph = &self.problem.graph;
        let own = match self.route.last() {
            Some(&last) => graph.places(last).start + number as usize,
            None => graph.size() - graph.vertices() + vertex as usize,
        };
        let step = if self.problem.query.visit_all { self.route.len() } else { 0 };
        Some((step * self.span() + own) as u32)
    }
}
