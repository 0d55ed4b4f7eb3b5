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

use backtrail::{Count, Reason, Reservation};
use backtrail_graph::breadth_first::NONE;
use backtrail_solver::StopCheck;

pub(super) use self::build::{Builder, Built};
pub(super) use self::follower::Follower;
use super::problem::PathProblem;

/// Each path from the first node to the last is a route of one length.
#[derive(Debug)]
pub(crate) struct Diagram {
    pub(super) length: u32,
    /// The edge that each level decides. The two vertices after the graph's are the source, from
    /// which a route comes to its start, and the sink, to which it goes from its end.
    edges: Vec<[u32; 2]>,
    source: u32,
    /// The children without the level's edge and with it, or [`NONE`]. Each node has one.
    nodes: Vec<[u32; 2]>,
    /// Where each level's nodes start. The last node is a level of its own.
    levels: Vec<u32>,
    _memory: Reservation,
}

impl Diagram {
    /// One of the routes.
    pub(super) fn route(&self, problem: &PathProblem) -> Vec<u32> {
        // Each vertex has two neighbours on the route, so their sum leads from one to the other.
        let (mut sums, mut node) = (vec![0u32; self.source as usize + 2], 0);
        for &[a, b] in &self.edges {
            let [without, with] = self.nodes[node as usize];
            node = if with == NONE { without } else { with };
            if with != NONE {
                sums[a as usize] += b;
                sums[b as usize] += a;
            }
        }
        let first = (self.source, sums[self.source as usize]);
        let onward = |&(before, at): &(u32, u32)| {
            Some((at, sums[at as usize] - before)).filter(|&(_, next)| next < self.source)
        };
        problem.oriented(std::iter::successors(Some(first), onward).map(|(_, at)| at).collect())
    }

    pub(super) fn count(
        &self,
        problem: &PathProblem,
        stop: &mut StopCheck,
    ) -> Result<Count, Reason> {
        let (mut below, mut memory) = (vec![Count::ONE], Reservation::empty(&stop.run));
        for span in self.levels.windows(2).rev() {
            let nodes = &self.nodes[span[0] as usize..span[1] as usize];
            let bytes = size_of::<Count>() + 8 * below[0].to_words().len();
            memory.resize((nodes.len() + below.len()) * bytes)?;
            let paths = |children: &[u32; 2]| {
                let children = children.iter().filter(|&&child| child != NONE);
                stop.tick(bytes / 4)?;
                Ok(children.map(|child| &below[(child - span[1]) as usize]).sum())
            };
            below = nodes.iter().map(paths).collect::<Result<_, Reason>>()?;
        }
        Ok(problem.undoubled(below.into_iter().sum()))
    }
}
