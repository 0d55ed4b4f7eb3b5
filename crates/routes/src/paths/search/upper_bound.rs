//! How long a route can still become.
//!
//! A route to one goal crosses a fixed chain of blocks (biconnected parts), each from one cut vertex
//! to the next, and can use no other vertex. Where moves alternate between two colours, the scarcer
//! colour of each block bounds it further.

use backtrail_graph::blocks::Blocks;

use super::{PathProblem, StopCheck};

#[derive(Clone, Debug)]
pub(crate) struct UpperBound(Blocks);

impl UpperBound {
    pub(crate) fn new(vertices: usize) -> Self {
        Self(Blocks::new(vertices))
    }

    /// How many vertices it has looked at so far.
    pub(super) fn visits(&self) -> u64 {
        self.0.visits
    }

    /// The most moves that can follow the one to `vertex`, or `None` if no goal is within reach.
    pub(crate) fn above(
        &mut self,
        problem: &PathProblem,
        visited: &[bool],
        vertex: u32,
        stop: &mut StopCheck,
    ) -> Option<u32> {
        let (&[goal], false) = (problem.goals(), problem.is_directed()) else {
            let (others, has_goal) =
                self.0.flood(&problem.graph, |v| problem.is_goal(v), visited, vertex, stop);
            return (has_goal || problem.goals().is_empty()).then_some(others);
        };
        let (colours, mut most) = (problem.colours(), 0);
        let add = |entry: u32, exit: u32, block: &[u32]| {
            let size = block.len() as u32;
            most += colours.map_or(size, |colours| {
                let is_like = |vertex: u32| colours[vertex as usize] == colours[entry as usize];
                let like = block.iter().filter(|&&vertex| is_like(vertex)).count() as u32;
                if is_like(exit) {
                    2 * like.min(size - like)
                } else {
                    2 * like.min(size - like + 1) - 1
                }
            });
        };
        self.0.chain(&problem.graph, visited, (vertex, goal), stop, add).then_some(most)
    }
}
