//! A breadth-first walk.

use backtrail::Reason;
use backtrail_solver::StopCheck;

use super::adjacency::Graph;

/// No vertex, or no distance.
pub const NONE: u32 = u32::MAX;

pub struct BreadthFirst {
    /// The vertices reached, nearest first.
    pub order: Vec<u32>,
    pub distances: Vec<u32>,
}

impl BreadthFirst {
    pub fn new(graph: &Graph, source: u32, stop: &mut StopCheck) -> Result<Self, Reason> {
        Self::along(
            graph.vertices(),
            source,
            |vertex| graph.neighbours(vertex).iter().copied(),
            stop,
        )
    }

    pub fn along<I: Iterator<Item = u32>>(
        vertices: usize,
        source: u32,
        neighbours: impl Fn(u32) -> I,
        stop: &mut StopCheck,
    ) -> Result<Self, Reason> {
        let (mut order, mut distances) = (vec![source], vec![NONE; vertices]);
        distances[source as usize] = 0;
        let mut done = 0;
        while let Some(&vertex) = order.get(done) {
            done += 1;
            for next in neighbours(vertex) {
                stop.tick(0)?;
                if distances[next as usize] == NONE {
                    distances[next as usize] = distances[vertex as usize] + 1;
                    order.push(next);
                }
            }
        }
        Ok(Self { order, distances })
    }

    pub(crate) fn farthest(&self) -> u32 {
        self.order[self.order.len() - 1]
    }
}
