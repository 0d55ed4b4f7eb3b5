//! From a graph and a query to the smallest multigraphs with the same count.

mod blocks;
mod corridors;
mod free_ends;

use backtrail::{Reason, Run};
use backtrail_graph::Graph;
use backtrail_solver::StopCheck;

use super::plan::{Edge, Multigraph, Plan};
use crate::paths::query::{Ends, Query};

/// What the walks over the whole graph take.
const BYTES_PER_VERTEX: usize = 32;
/// An edge of a multigraph, and its share of the work of ordering it.
const BYTES_PER_EDGE: usize = 64;

/// What a sweep counts.
#[derive(Clone, Copy)]
pub enum Counted<'a> {
    Routes(&'a Query),
    /// Simple cycles, of at most so many edges.
    Cycles(Option<u32>),
}

impl<'a> From<&'a Query> for Counted<'a> {
    fn from(query: &'a Query) -> Self {
        Self::Routes(query)
    }
}

pub(super) fn reduce(
    graph: &Graph,
    counted: Counted,
    run: &Run,
) -> Result<Plan<Multigraph>, Reason> {
    let _memory = run.reserve(graph.vertices() * BYTES_PER_VERTEX)?;
    let stop = &mut StopCheck::new(run);
    let query = match counted {
        Counted::Routes(query) => query,
        Counted::Cycles(bound) => return free_ends::cycles(graph, bound, stop),
    };
    let closed = query.ends == Ends::Closed;
    let visit_all = query.visit_all || closed;
    let longest = graph.vertices().saturating_sub(usize::from(!closed));
    let bound = query.max_length.filter(|&bound| (bound as usize) < longest);
    if visit_all && bound.is_some() {
        return Ok(Plan::new(0, run));
    }
    match query.ends {
        Ends::Between { start, ref goals } if goals.contains(&start) => {
            Ok(Plan::new(u64::from(!visit_all || graph.vertices() == 1), run))
        }
        Ends::Between { start, ref goals } => {
            // A route ends at its first goal, so it cannot visit two.
            if goals.is_empty() || visit_all && goals.iter().any(|&goal| goal != goals[0]) {
                return Ok(Plan::new(0, run));
            }
            blocks::between(graph, start, goals, visit_all, bound, stop)
        }
        _ if visit_all => free_ends::tours(graph, &query.ends, stop),
        _ => free_ends::routes(graph, &query.ends, bound, stop),
    }
}

impl Plan<Multigraph> {
    /// Adds an edge to a multigraph that will be a part of this plan, within the memory limit.
    fn connect(&mut self, multigraph: &mut Multigraph, edge: Edge) -> Result<(), Reason> {
        let edges = &mut multigraph.edges;
        if edges.len() == edges.capacity() {
            let more = edges.len() / 2 + 4;
            self.memory.resize(self.memory.bytes() + more * BYTES_PER_EDGE)?;
            edges.reserve_exact(more);
        }
        edges.push(edge);
        Ok(())
    }
}

impl Multigraph {
    /// Whether colours alone rule out a cycle through every vertex. `odd` gives each one's colour.
    fn has_surplus(&self, odd: impl Fn(u32) -> bool) -> bool {
        let sign = |vertex| if odd(vertex) { -1 } else { 1 };
        let tied: i64 = self.tied.into_iter().flatten().map(sign).sum();
        self.edges.iter().all(|edge| odd(edge.ends[0]) != odd(edge.ends[1]))
            && 2 * (0..self.vertices).map(sign).sum::<i64>() != tied
    }
}
