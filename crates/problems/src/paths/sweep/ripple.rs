//! A breadth-first walk.

use backtrail::Reason;

use super::pulse::Pulse;
use crate::paths::graph::Graph;

/// No vertex, or no distance.
pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Ripple {
    /// The vertices reached, nearest first.
    pub(super) order: Vec<u32>,
    pub(super) distances: Vec<u32>,
}

impl Ripple {
    pub(super) fn new(graph: &Graph, source: u32, pulse: &mut Pulse) -> Result<Self, Reason> {
        Self::along(
            graph.vertices(),
            source,
            |vertex| graph.neighbours(vertex).iter().copied(),
            pulse,
        )
    }

    pub(super) fn along<I: Iterator<Item = u32>>(
        vertices: usize,
        source: u32,
        neighbours: impl Fn(u32) -> I,
        pulse: &mut Pulse,
    ) -> Result<Self, Reason> {
        let (mut order, mut distances) = (vec![source], vec![NONE; vertices]);
        distances[source as usize] = 0;
        let mut done = 0;
        while let Some(&vertex) = order.get(done) {
            done += 1;
            for next in neighbours(vertex) {
                pulse.beat(0)?;
                if distances[next as usize] == NONE {
                    distances[next as usize] = distances[vertex as usize] + 1;
                    order.push(next);
                }
            }
        }
        Ok(Self { order, distances })
    }

    pub(super) fn farthest(&self) -> u32 {
        self.order[self.order.len() - 1]
    }
}
