//! What the arcs of a problem cost, and the least that the rest of a route can.
//!
//! The heaviest routes are the cheapest by the negated weights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use backtrail::{Reason, Reservation, Run};
use backtrail_graph::Graph;
use backtrail_solver::StopCheck;

use super::problem::PathProblem;

/// More than any route costs, with room to add such a cost.
pub const NO_ROUTE: i128 = 1 << 124;
/// The most work of passes over the graph, and the most bounds for a limit on the length.
const MOST_WORK: usize = 1 << 27;
const MOST_BOUNDS: usize = 1 << 23;

#[derive(Debug)]
pub struct Costs {
    problem: PathProblem,
    /// In the order of the graph's arcs.
    of: Vec<i128>,
    /// For each vertex, a part of the cost of every arc into it. It is 0 or less, unless the vertex must
    /// be visited.
    pub tolls: Vec<i128>,
    /// The least that a walk from each vertex to an end costs beyond the tolls. If there are several
    /// lists, each is for so many moves at most.
    onward: Vec<Vec<i128>>,
    /// Whether no cycle has a negative cost, so that the cheapest walks are routes.
    pub is_exact: bool,
    _memory: Reservation,
}

impl Costs {
    pub fn new(problem: &PathProblem, of: Vec<i128>, run: &Run) -> Result<Self, Reason> {
        let (vertices, stop) = (problem.graph.vertices(), &mut StopCheck::new(run));
        let bounds = |most: &usize| (most + 1) * vertices;
        let fits =
            |most: &usize| bounds(most) <= MOST_BOUNDS && most * problem.graph.size() <= MOST_WORK;
        let moves = problem.query.max_length.map(|most| most as usize).filter(fits);
        let mut costs = Self {
            problem: problem.clone(),
            _memory: run.reserve(16 * (4 * problem.graph.size() + bounds(&moves.unwrap_or(0))))?,
            is_exact: !problem.query.visit_all && of.iter().all(|&cost| cost >= 0),
            of,
            tolls: vec![0; vertices],
            onward: Vec::new(),
        };
        let is_one_way = problem.is_directed() && !problem.query.visit_all;
        let settled = if is_one_way && !costs.is_exact { costs.bellman_ford(stop)? } else { None };
        costs.is_exact |= settled.is_some();
        if !costs.is_exact {
            let mut tolls = vec![if problem.query.visit_all { NO_ROUTE } else { 0 }; vertices];
            costs
                .all_arcs()
                .for_each(|(_, to, cost)| tolls[to as usize] = cost.min(tolls[to as usize]));
            costs.tolls =
                tolls.into_iter().map(|toll| if toll == NO_ROUTE { 0 } else { toll }).collect();
        }
        costs.onward = match (moves, settled) {
            (Some(moves), _) => costs.layers(moves, stop)?,
            (_, Some(settled)) => vec![settled],
            _ => vec![costs.dijkstra(stop)?],
        };
        Ok(costs)
    }

    /// The arcs from a vertex that a route may take, with their costs.
    pub fn arcs(&self, from: u32) -> impl Iterator<Item = (u32, i128)> + Clone {
        let graph = &self.problem.graph;
        let arcs =
            graph.neighbours(from).iter().copied().zip(self.of[graph.places(from)].iter().copied());
        arcs.filter(move |&(to, _)| self.problem.may_step(from, to))
    }

    pub fn all_arcs(&self) -> impl Iterator<Item = (u32, u32, i128)> + Clone {
        let vertices = 0..self.tolls.len() as u32;
        vertices.flat_map(|from| self.arcs(from).map(move |(to, cost)| (from, to, cost)))
    }

    /// The cost of an arc, or [`NO_ROUTE`].
    pub fn between(&self, from: u32, to: u32) -> i128 {
        self.arcs(from).find(|arc| arc.0 == to).map_or(NO_ROUTE, |arc| arc.1)
    }

    /// Whether a route that enters the vertex goes no further.
    pub fn is_goal(&self, vertex: u32) -> bool {
        self.problem.is_goal(vertex)
    }

    pub fn total(&self, route: &[i64]) -> i128 {
        route.windows(2).map(|step| self.between(step[0] as u32, step[1] as u32)).sum()
    }

    /// The least that a route costs beyond the tolls, from a vertex that it reached in so many moves.
    #[inline]
    pub fn onward(&self, vertex: u32, moves: usize) -> i128 {
        let last = self.onward.len() - 1;
        self.onward[last.saturating_sub(moves)][vertex as usize]
    }

    /// No route costs less. It is over half of [`NO_ROUTE`] if there is plainly none.
    pub fn least(&self) -> i128 {
        let tolls: i128 = self.tolls.iter().sum();
        let from = |start: u32| {
            let beyond =
                |(to, cost): (u32, i128)| cost - self.tolls[to as usize] + self.onward(to, 1);
            let is_whole = self.problem.is_goal(start);
            let rest = self.arcs(start).map(beyond).chain(is_whole.then_some(0)).min();
            tolls - self.tolls[start as usize] + rest.unwrap_or(NO_ROUTE)
        };
        self.problem.starts().map(from).min().unwrap_or(NO_ROUTE)
    }

    /// The arcs of the cheapest routes to the goals, if every route along them is one.
    pub fn tight_arcs(&self) -> Option<Graph> {
        let [onward] = &self.onward[..] else { return None };
        let is_tight = |&(from, to, cost): &(u32, u32, i128)| {
            onward[to as usize] < NO_ROUTE && onward[from as usize] == cost + onward[to as usize]
        };
        let arcs = self.all_arcs().filter(is_tight).map(|(from, to, _)| (from, to));
        (self.is_exact && !self.problem.goals().is_empty())
            .then(|| Graph::from_arcs(onward.len(), arcs))
    }

    /// The arcs of the walks to the goals that cost no more than `ceiling`, where the cheapest walks are known.
    pub fn arcs_within(
        &self,
        ceiling: i128,
        stop: &mut StopCheck,
    ) -> Result<Option<Graph>, Reason> {
        let ([onward], Some(start)) = (&self.onward[..], self.problem.start()) else {
            return Ok(None);
        };
        if !self.is_exact || self.problem.goals().is_empty() {
            return Ok(None);
        }
        // Vertices come up by the cheapest walk through them, which no arc makes cheaper.
        let mut waiting = BinaryHeap::from([Reverse((onward[start as usize], start))]);
        let (mut is_done, mut arcs) = (vec![false; onward.len()], Vec::new());
        while let Some(Reverse((through, from))) = waiting.pop() {
            if std::mem::replace(&mut is_done[from as usize], true) {
                continue;
            }
            for (to, cost) in self.arcs(from).filter(|arc| onward[arc.0 as usize] < NO_ROUTE) {
                stop.tick(16)?;
                let total = through - onward[from as usize] + cost + onward[to as usize];
                if total <= ceiling {
                    arcs.push((from, to));
                    waiting.push(Reverse((total, to)));
                }
            }
        }
        Ok(Some(Graph::from_arcs(onward.len(), arcs.iter().copied())))
    }

    fn ends(&self) -> Vec<i128> {
        let may_stop = |vertex| self.problem.goals().is_empty() || self.problem.is_goal(vertex);
        (0..self.tolls.len() as u32).map(|it| if may_stop(it) { 0 } else { NO_ROUTE }).collect()
    }

    /// The least for a vertex that moves to one of `onward`, or keeps its own.
    fn relaxed(&self, from: u32, onward: &[i128]) -> i128 {
        let leads_on = |&(to, _): &(u32, i128)| onward[to as usize] < NO_ROUTE;
        let beyond = |(to, cost): (u32, i128)| cost - self.tolls[to as usize] + onward[to as usize];
        self.arcs(from).filter(leads_on).map(beyond).fold(onward[from as usize], i128::min)
    }

    fn layers(&self, moves: usize, stop: &mut StopCheck) -> Result<Vec<Vec<i128>>, Reason> {
        let mut layers = vec![self.ends()];
        for last in 0..moves {
            stop.tick(self.problem.graph.size())?;
            let next = (0..self.tolls.len() as u32).map(|from| self.relaxed(from, &layers[last]));
            layers.push(next.collect());
        }
        Ok(layers)
    }

    /// `None` if there is a negative cycle, or it takes too long. In depth-first postorder, one pass
    /// settles a graph without cycles.
    fn bellman_ford(&self, stop: &mut StopCheck) -> Result<Option<Vec<i128>>, Reason> {
        let (graph, mut onward) = (&self.problem.graph, self.ends());
        let (mut order, mut is_seen, mut stack) =
            (Vec::new(), vec![false; onward.len()], Vec::new());
        stack.push((None, Vec::from_iter(0..onward.len() as u32).into_iter()));
        while let Some((vertex, rest)) = stack.last_mut() {
            stop.tick(4)?;
            match rest.find(|&to| !std::mem::replace(&mut is_seen[to as usize], true)) {
                Some(to) => stack.push((Some(to), graph.neighbours(to).to_vec().into_iter())),
                None => {
                    order.extend(*vertex);
                    stack.pop();
                }
            }
        }
        let floor: i128 = self.of.iter().filter(|&&cost| cost < 0).sum();
        for _ in 0..=onward.len().min(2 + MOST_WORK / graph.size()) {
            let mut is_settled = true;
            for &from in &order {
                stop.tick(graph.neighbours(from).len())?;
                let least = self.relaxed(from, &onward);
                if least < floor {
                    return Ok(None);
                }
                is_settled &= std::mem::replace(&mut onward[from as usize], least) == least;
            }
            if is_settled {
                return Ok(Some(onward));
            }
        }
        Ok(None)
    }

    fn dijkstra(&self, stop: &mut StopCheck) -> Result<Vec<i128>, Reason> {
        let (mut onward, mut entering) = (self.ends(), vec![Vec::new(); self.tolls.len()]);
        self.all_arcs().for_each(|(from, to, cost)| entering[to as usize].push((from, cost)));
        let mut waiting =
            BinaryHeap::from_iter(self.problem.goals().iter().map(|&it| Reverse((0, it))));
        while let Some(Reverse((least, to))) = waiting.pop() {
            for (from, cost) in std::mem::take(&mut entering[to as usize]) {
                stop.tick(16)?;
                let through = least + cost - self.tolls[to as usize];
                if through < onward[from as usize] {
                    onward[from as usize] = through;
                    waiting.push(Reverse((through, from)));
                }
            }
        }
        Ok(onward)
    }
}
