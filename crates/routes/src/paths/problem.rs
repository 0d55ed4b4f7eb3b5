//! A graph with the question asked of it, and what every method needs to know about the two.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use backtrail::{Count, Reason};
use backtrail_graph::{Graph, UNREACHABLE};
use backtrail_solver::StopCheck;

use super::query::{Ends, Query};

/// Clones share the graph, so asking for other lengths is cheap.
#[derive(Clone, Debug)]
pub struct PathProblem {
    pub graph: Arc<Graph>,
    pub query: Query,
    /// The fewest edges that a route may have. Only the longest routes set it.
    pub min_length: u32,
    /// Where a closed tour is written from.
    pub anchor: u32,
    one_way: Option<Arc<OneWay>>,
    /// From each vertex to the nearest goal; empty if there are no goals.
    distances: Arc<[u32]>,
    colours: Arc<OnceLock<Option<Vec<bool>>>>,
}

/// Two more views of a directed graph.
#[derive(Debug)]
struct OneWay {
    reversed: Graph,
    undirected: Graph,
}

impl PathProblem {
    pub fn new(graph: Graph, directed: bool, query: Query) -> Self {
        Self::build(graph, directed, query, &mut StopCheck::default())
    }

    /// The same, with its [colours](Self::colours), within the limits of a run.
    pub fn within(
        graph: Graph,
        directed: bool,
        query: Query,
        stop: &mut StopCheck,
    ) -> Result<Self, Reason> {
        let problem = Self::build(graph, directed, query, stop);
        stop.run.check()?;
        problem.find_colours(stop).map(|()| problem)
    }

    /// A stop leaves it unfit for use.
    fn build(graph: Graph, directed: bool, mut query: Query, stop: &mut StopCheck) -> Self {
        let vertices = graph.vertices();
        query.max_length = query.max_length.filter(|&most| most as usize + 1 < vertices);
        if query.visit_all && vertices == 1 && query.ends != Ends::Closed {
            query.ends = Ends::Between { start: 0, goals: vec![0] };
        }
        let one_way = directed.then(|| {
            let backwards = graph.arcs().map(|(from, to)| (to, from));
            Arc::new(OneWay {
                reversed: Graph::from_arcs(vertices, backwards.clone()),
                undirected: Graph::from_arcs(vertices, graph.arcs().chain(backwards)),
            })
        });
        let reversed = one_way.as_ref().map_or(&graph, |one_way| &one_way.reversed);
        let distances = match &query.ends {
            Ends::Between { goals, .. } => reversed.distances_within(goals, stop).into(),
            _ => Arc::default(),
        };
        let (graph, colours) = (Arc::new(graph), Arc::default());
        Self { graph, query, min_length: 0, anchor: 0, one_way, distances, colours }
    }

    /// Every route between two vertices of an undirected graph.
    pub fn between(graph: Graph, start: u32, goal: u32) -> Self {
        let ends = Ends::Between { start, goals: vec![goal] };
        Self::new(graph, false, Query { ends, visit_all: false, max_length: None })
    }

    /// The same problem, for routes of at least `least` edges.
    pub fn at_least(&self, least: u32) -> Self {
        Self { min_length: least, ..self.clone() }
    }

    /// The same problem, for routes of at most `most` edges.
    pub fn at_most(&self, most: u32) -> Self {
        Self { query: Query { max_length: Some(most), ..self.query.clone() }, ..self.clone() }
    }

    /// The same ends, for routes through every vertex.
    pub(crate) fn through_everything(&self) -> Self {
        let query = Query { visit_all: true, ..self.query.clone() };
        Self { query, min_length: 0, ..self.clone() }
    }

    /// The fewest edges that a route may have, with the rule to visit every vertex.
    pub fn least(&self) -> u32 {
        if self.query.visit_all { self.graph.vertices() as u32 - 1 } else { self.min_length }
    }

    pub fn is_directed(&self) -> bool {
        self.one_way.is_some()
    }

    /// The graph with every arc turned round.
    pub(crate) fn reversed(&self) -> &Graph {
        self.one_way.as_ref().map_or(&self.graph, |one_way| &one_way.reversed)
    }

    /// The graph with every arc open both ways.
    pub fn undirected(&self) -> &Graph {
        self.one_way.as_ref().map_or(&self.graph, |one_way| &one_way.undirected)
    }

    /// Two colours that every move alternates between, if there are such.
    pub fn colours(&self) -> Option<&[bool]> {
        self.colours
            .get_or_init(|| self.undirected().colours(&mut StopCheck::default()).ok().flatten())
            .as_deref()
    }

    /// Has the colours ready, within the limits of a run.
    pub fn find_colours(&self, stop: &mut StopCheck) -> Result<(), Reason> {
        if self.colours.get().is_none() {
            let colours = self.undirected().colours(stop)?;
            self.colours.get_or_init(|| colours);
        }
        Ok(())
    }

    /// The start, if it is fixed.
    pub fn start(&self) -> Option<u32> {
        match self.query.ends {
            Ends::Between { start, .. } | Ends::From(start) => Some(start),
            Ends::Closed => Some(self.anchor),
            Ends::Anywhere { .. } => None,
        }
    }

    /// The vertices that a route may start from.
    pub fn starts(&self) -> Range<u32> {
        self.start().map_or(0..self.graph.vertices() as u32, |start| start..start + 1)
    }

    pub fn goals(&self) -> &[u32] {
        match &self.query.ends {
            Ends::Between { goals, .. } => goals,
            _ => &[],
        }
    }

    #[inline]
    pub fn is_goal(&self, vertex: u32) -> bool {
        self.distances.get(vertex as usize) == Some(&0)
    }

    /// The fewest moves from `vertex` to a goal. There must be goals.
    #[inline]
    pub fn distance(&self, vertex: u32) -> u32 {
        self.distances[vertex as usize]
    }

    /// The length of the shortest route, whatever the bounds on length, if there is a route.
    pub fn shortest(&self) -> Option<u32> {
        match self.query.ends {
            Ends::Between { start, .. } => Some(self.distance(start)).filter(|&d| d != UNREACHABLE),
            _ => self.starts().any(|start| !self.graph.neighbours(start).is_empty()).then_some(1),
        }
    }

    pub fn allows_length(&self, length: u32) -> bool {
        length >= self.min_length && self.query.max_length.is_none_or(|most| length <= most)
    }

    /// Whether a route that begins as `route` does may stop at `last`, a vertex after its start or
    /// a goal. Of a route and its reverse, where they count as one, this picks one.
    #[inline]
    pub(crate) fn may_end(&self, route: &[u32], last: u32) -> bool {
        match self.query.ends {
            Ends::Between { .. } => self.is_goal(last),
            Ends::From(start) => last != start,
            Ends::Anywhere { both_ways: true } => last != route[0],
            Ends::Anywhere { both_ways: false } => last > route[0],
            Ends::Closed => {
                route.get(1).is_none_or(|&second| last > second)
                    && self.graph.neighbours(self.anchor).contains(&last)
            }
        }
    }

    /// Whether some route may stop at `vertex`, in one direction or the other.
    pub fn is_end(&self, vertex: u32) -> bool {
        match self.query.ends {
            Ends::Between { .. } => self.is_goal(vertex),
            Ends::From(start) => vertex != start,
            Ends::Anywhere { .. } => true,
            Ends::Closed => self.graph.neighbours(self.anchor).contains(&vertex),
        }
    }

    /// Whether a route may take this arc: none leaves a goal or enters the start.
    pub fn may_step(&self, from: u32, to: u32) -> bool {
        !self.is_goal(from) && Some(to) != self.start()
    }

    /// Whether a route and its reverse count as one, so that [`is_end`](Self::is_end) allows each twice.
    pub(crate) fn is_doubled(&self) -> bool {
        matches!(self.query.ends, Ends::Closed | Ends::Anywhere { both_ways: false })
    }

    /// The number of routes, from a count that went by [`is_end`](Self::is_end).
    pub(crate) fn undoubled(&self, count: Count) -> Count {
        if !self.is_doubled() {
            return count;
        }
        let (mut words, mut carry) = (count.to_words(), 0);
        for word in words.iter_mut().rev() {
            (*word, carry) = (*word >> 1 | carry, *word << 63);
        }
        Count::from_words(&words)
    }

    /// A route in the direction that counts.
    pub(crate) fn oriented(&self, mut route: Vec<u32>) -> Vec<u32> {
        if self.is_doubled() && route.last().is_some_and(|&last| !self.may_end(&route, last)) {
            route[usize::from(self.query.ends == Ends::Closed)..].reverse();
        }
        route
    }

    /// One of the shortest routes, if there is a route.
    pub(crate) fn short_route(&self) -> Option<Vec<u32>> {
        let length = self.shortest().filter(|&length| self.allows_length(length))?;
        let neighbours = |vertex| self.graph.neighbours(vertex).iter().copied();
        if self.goals().is_empty() {
            let arc = self.starts().find_map(|from| Some(vec![from, neighbours(from).next()?]));
            return arc.map(|arc| self.oriented(arc));
        }
        let nearer = |&from: &u32| neighbours(from).min_by_key(|&to| self.distance(to));
        Some(std::iter::successors(self.start(), nearer).take(length as usize + 1).collect())
    }

    /// Checks a route against the rules.
    pub fn is_route(&self, solution: &[i64]) -> bool {
        let route: Vec<_> = solution.iter().map(|&vertex| vertex as u32).collect();
        let Some((&last, before)) = route.split_last() else { return false };
        let mut seen = vec![false; self.graph.vertices()];
        let is_new = |&vertex: &u32| {
            seen.get_mut(vertex as usize).is_some_and(|seen| !std::mem::replace(seen, true))
        };
        route.iter().all(is_new)
            && self.starts().contains(&route[0])
            && route.windows(2).all(|step| self.graph.neighbours(step[0]).contains(&step[1]))
            && !before.iter().any(|&vertex| self.is_goal(vertex))
            && self.may_end(&route, last)
            && self.allows_length(before.len() as u32)
            && (!self.query.visit_all || route.len() == self.graph.vertices())
    }

    /// Numbers that fix the routes and their order. Checkpoints depend on them.
    pub fn identity(&self) -> Vec<i64> {
        let ends = match self.query.ends {
            Ends::Between { .. } => 0,
            Ends::From(_) => 1,
            Ends::Anywhere { both_ways } => 2 + i64::from(both_ways),
            Ends::Closed => 4,
        };
        let mut numbers = vec![
            ends,
            self.start().map_or(-1, i64::from),
            self.query.max_length.map_or(-1, i64::from),
            self.query.visit_all.into(),
            self.is_directed().into(),
        ];
        let lists = (0..self.graph.vertices() as u32).map(|vertex| self.graph.neighbours(vertex));
        for list in std::iter::once(self.goals()).chain(lists) {
            numbers.push(list.len() as i64);
            numbers.extend(list.iter().map(|&vertex| i64::from(vertex)));
        }
        numbers
    }
}
