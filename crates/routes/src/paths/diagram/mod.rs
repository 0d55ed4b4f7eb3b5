//! A decision diagram of the longest routes: Knuth's Simpath, with the best length for a count.
//!
//! Edges are decided one at a time, and choices that leave the same state on the frontier are merged.
//! Unlike the sweep it keeps every level, so it can give a route and can lead a search; it also takes
//! one-way arcs. It pays for that with a hash table.
//!
//! A level that is too wide for the budget is cut to its most promising states, as in the restricted
//! diagrams of Bergman, Cire, van Hoeve and Hooker. The result is then a route, and no proof.

mod build;
mod follower;
mod state;
mod steps;

use std::sync::Arc;

use backtrail::{Count, Reason, Run};
use backtrail_circuit::diagram::Diagram;

pub(super) use self::build::{Builder, Built};
pub(super) use self::follower::RouteFollower;
use super::problem::PathProblem;

/// Each solution of its diagram is a route of one length.
#[derive(Debug)]
pub(crate) struct RouteDiagram {
    pub(super) length: u32,
    /// The edge of each label. The two vertices after the graph's are the source, from which a route
    /// comes to its start, and the sink, to which it goes from its end.
    edges: Vec<[u32; 2]>,
    source: u32,
    diagram: Arc<Diagram>,
}

impl RouteDiagram {
    /// One of the routes.
    pub(super) fn route(&self, problem: &PathProblem) -> Vec<u32> {
        // Each vertex has two neighbours on the route, so their sum leads from one to the other.
        let mut sums = vec![0u32; self.source as usize + 2];
        for [a, b] in self.diagram.last().map(|label| self.edges[label as usize]) {
            sums[a as usize] += b;
            sums[b as usize] += a;
        }
        let first = (self.source, sums[self.source as usize]);
        let onward = |&(before, at): &(u32, u32)| {
            Some((at, sums[at as usize] - before)).filter(|&(_, next)| next < self.source)
        };
        problem.oriented(std::iter::successors(Some(first), onward).map(|(_, at)| at).collect())
    }

    pub(super) fn count(&self, problem: &PathProblem, run: &Run) -> Result<Count, Reason> {
        Ok(problem.undoubled(self.diagram.count(run)?))
    }
}
