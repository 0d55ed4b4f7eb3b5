//! Tours as the Hamiltonian cycles of an undirected graph, and the edges that those force.
//!
//! Two extra vertices close a tour: a source before its start, joined to a sink after its end. A
//! directed graph has two vertices for each of its own, one to enter and one to leave.
//!
//! A vertex with only two edges takes both, one that has taken two drops the rest, and the edge that
//! would close a path too early is dropped.

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_graph::blocks::Blocks;
use backtrail_solver::Budget;

use crate::paths::problem::PathProblem;

/// The work of looking at an edge.
pub(super) const EDGE_WORK: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Open,
    Taken,
    Dropped,
}

pub(crate) struct Forcing {
    pub(super) edges: Vec<[u32; 2]>,
    pub(super) choices: Vec<Choice>,
    /// Each vertex's edges, and where they start.
    incident: Vec<u32>,
    starts: Vec<u32>,
    /// How many edges each vertex has that are not dropped, and how many that are taken.
    pub(super) live: Vec<u32>,
    pub(super) taken: Vec<u8>,
    /// For the end of a path, its other end.
    far: Vec<u32>,
    /// How many edges the cycle still lacks.
    pub(super) missing: usize,
    /// The edges decided, each with the far ends of the two paths that it joined.
    trail: Vec<(u32, [u32; 2])>,
    queue: Vec<u32>,
    /// How often each vertex has had a part in a contradiction, from 1.
    pub(super) conflicts: Vec<u32>,
}

impl Forcing {
    /// With all that is forced from the start; `None` if that shows there to be no tour. The start is
    /// no goal, and there is at most one goal.
    pub(crate) fn new(problem: &PathProblem, budget: &mut Budget) -> Result<Option<Self>, Reason> {
        let own = problem.graph.vertices() as u32;
        let leaving = if problem.is_directed() { own } else { 0 };
        let (source, sink) = (own + leaving, own + leaving + 1);
        let mut edges = vec![[source, sink]];
        edges.extend((0..leaving).map(|vertex| [vertex, own + vertex]));
        for from in 0..own {
            budget.spend(4 * EDGE_WORK * (1 + problem.graph.neighbours(from).len() as u64))?;
            let is_edge =
                |&&to: &&u32| if leaving > 0 { problem.may_step(from, to) } else { from < to };
            edges.extend(
                problem
                    .graph
                    .neighbours(from)
                    .iter()
                    .filter(is_edge)
                    .map(|&to| [leaving + from, to]),
            );
            edges.extend(problem.starts().contains(&from).then_some([source, from]));
            edges.extend(problem.is_end(from).then_some([leaving + from, sink]));
        }

        let mut live = vec![0; sink as usize + 1];
        edges.iter().flatten().for_each(|&end| live[end as usize] += 1);
        let mut starts = vec![0];
        starts.extend(
            live.iter().scan(0, |start, edges| Some(std::mem::replace(start, *start + edges))),
        );
        let mut incident = vec![0; 2 * edges.len()];
        for (edge, ends) in (0..).zip(&edges) {
            budget.stop.tick(2)?;
            for &end in ends {
                incident[starts[end as usize + 1] as usize] = edge;
                starts[end as usize + 1] += 1;
            }
        }
        let mut forcing = Self {
            choices: vec![Choice::Open; edges.len()],
            taken: vec![0; live.len()],
            far: (0..=sink).collect(),
            missing: live.len(),
            trail: Vec::new(),
            queue: (0..=sink).collect(),
            conflicts: vec![1; live.len()],
            edges,
            incident,
            starts,
            live,
        };
        let is_possible = (0..=leaving).all(|edge| forcing.take(edge))
            && forcing.propagate(budget)?
            && forcing.is_one_block(budget)?;
        Ok(is_possible.then_some(forcing))
    }

    /// The edges of a vertex, each with its other end.
    pub(super) fn around(&self, vertex: u32) -> impl Iterator<Item = (u32, u32)> {
        let span = self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize;
        self.incident[span].iter().map(move |&edge| {
            let [a, b] = self.edges[edge as usize];
            (edge, a ^ b ^ vertex)
        })
    }

    pub(super) fn degree(&self, vertex: u32) -> u64 {
        (self.starts[vertex as usize + 1] - self.starts[vertex as usize]).into()
    }

    /// The graph of the edges whose choice passes `test`.
    pub(super) fn graph(
        &self,
        test: fn(Choice) -> bool,
        budget: &mut Budget,
    ) -> Result<Graph, Reason> {
        let graph = Graph::new((0..self.live.len() as u32).map_while(|vertex| {
            budget.spend(EDGE_WORK * self.degree(vertex)).ok()?;
            let passing =
                self.around(vertex).filter(move |&(edge, _)| test(self.choices[edge as usize]));
            Some(passing.map(|(_, other)| other))
        }));
        budget.run().check().map(|()| graph)
    }

    fn is_one_block(&self, budget: &mut Budget) -> Result<bool, Reason> {
        let graph = self.graph(|choice| choice != Choice::Dropped, budget)?;
        let (vertices, [source, sink], mut size) = (graph.vertices(), self.edges[0], 0);
        let measure = |_, _, block: &[u32]| size = block.len() + 1;
        Blocks::new(vertices).chain(
            &graph,
            &vec![false; vertices],
            (source, sink),
            &mut budget.stop,
            measure,
        );
        budget.run().check().map(|()| size == vertices)
    }

    /// Decides an open edge, with all that follows. Says whether there was no contradiction.
    pub(super) fn decide(
        &mut self,
        edge: u32,
        is_taken: bool,
        budget: &mut Budget,
    ) -> Result<bool, Reason> {
        if !is_taken {
            self.discard(edge);
        }
        Ok((!is_taken || self.take(edge)) && self.propagate(budget)?)
    }

    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn undo_to(&mut self, mark: usize) {
        self.queue.clear();
        for (edge, far) in self.trail.drain(mark..).rev() {
            let choice = std::mem::replace(&mut self.choices[edge as usize], Choice::Open);
            for (end, far) in self.edges[edge as usize].into_iter().zip(far) {
                if choice == Choice::Taken {
                    self.taken[end as usize] -= 1;
                    self.far[far as usize] = end;
                } else {
                    self.live[end as usize] += 1;
                }
            }
            self.missing += usize::from(choice == Choice::Taken);
        }
    }

    fn discard(&mut self, edge: u32) {
        let ends = self.edges[edge as usize];
        self.choices[edge as usize] = Choice::Dropped;
        self.trail.push((edge, ends));
        ends.iter().for_each(|&end| self.live[end as usize] -= 1);
        self.queue.extend(ends);
    }

    fn take(&mut self, edge: u32) -> bool {
        let ends = self.edges[edge as usize];
        let [a, b] = ends.map(|end| self.far[end as usize]);
        if ends.iter().any(|&end| self.taken[end as usize] == 2) || a == ends[1] && self.missing > 1
        {
            return false;
        }
        self.choices[edge as usize] = Choice::Taken;
        self.trail.push((edge, [a, b]));
        ends.iter().for_each(|&end| self.taken[end as usize] += 1);
        self.queue.extend(ends);
        (self.far[a as usize], self.far[b as usize]) = (b, a);
        self.missing -= 1;
        let (near, far) = if self.degree(a) <= self.degree(b) { (a, b) } else { (b, a) };
        let closing = self.around(near).find(|&(_, other)| other == far && self.missing > 1);
        if let Some((closing, _)) =
            closing.filter(|&(edge, _)| self.choices[edge as usize] == Choice::Open)
        {
            self.discard(closing);
        }
        true
    }

    fn propagate(&mut self, budget: &mut Budget) -> Result<bool, Reason> {
        while let Some(vertex) = self.queue.pop() {
            let at = vertex as usize;
            let (live, taken) = (self.live[at], self.taken[at]);
            let mut is_sound = live >= 2;
            budget.spend(2 * EDGE_WORK)?;
            if is_sound && (live == 2) != (taken == 2) {
                budget.spend(EDGE_WORK * self.degree(vertex))?;
                for place in self.starts[at]..self.starts[at + 1] {
                    let edge = self.incident[place as usize];
                    match self.choices[edge as usize] {
                        Choice::Open if taken == 2 => self.discard(edge),
                        Choice::Open => is_sound = is_sound && self.take(edge),
                        _ => {}
                    }
                }
            }
            if !is_sound {
                self.conflicts[at] = self.conflicts[at].saturating_add(1);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The tour that a cycle stands for, given each vertex's two neighbours on it.
pub(super) fn tour(problem: &PathProblem, links: &[[u32; 2]]) -> Vec<u32> {
    let (source, own) = (links.len() as u32 - 2, problem.graph.vertices() as u32);
    let onward = |&(before, at): &(u32, u32)| {
        Some((at, links[at as usize][0] ^ links[at as usize][1] ^ before))
    };
    let cycle = std::iter::successors(Some((source + 1, source)), onward).take(links.len());
    problem.oriented(cycle.map(|(_, at)| at).filter(|&at| at < own).collect())
}
