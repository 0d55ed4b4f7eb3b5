//! Whether a goal can still be reached within the most moves allowed.
//!
//! Distances in the empty graph settle most moves at once: from a vertex that is as near to a goal as
//! the route has ever been, the route is in the way of no shortest path. From any other vertex, A*
//! looks for a way round the route to such a vertex.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use backtrail_graph::UNREACHABLE;

use super::{Fault, PathProblem, StopCheck};

#[derive(Clone, Debug, Default)]
pub(super) struct DistanceBound {
    /// For each vertex of the route, the least distance to a goal up to there.
    nearest: Vec<u32>,
    /// The least length of a whole route through a vertex, its distance, and the vertex.
    open: BinaryHeap<Reverse<(u32, u32, u32)>>,
    closed: Vec<u32>,
    is_closed: Vec<bool>,
}

impl DistanceBound {
    /// Follows the route to `vertex`.
    #[inline]
    pub(super) fn advance(
        &mut self,
        problem: &PathProblem,
        visited: &[bool],
        vertex: u32,
        stop: &mut StopCheck,
    ) -> Result<(), Fault> {
        let distance = problem.distance(vertex);
        let nearest = self.nearest.last().copied().unwrap_or(UNREACHABLE);
        if distance == UNREACHABLE {
            return Err(Fault::CutOff);
        }
        let most = problem.query.max_length.unwrap_or(u32::MAX);
        let least = self.nearest.len() as u32 + distance;
        if least > most {
            return Err(Fault::TooLong);
        }
        if distance > nearest {
            self.open.push(Reverse((least, distance, vertex)));
            self.is_closed.resize(visited.len(), false);
            let found = self.find_way_round(problem, visited, nearest, most, stop);
            self.open.clear();
            self.closed.drain(..).for_each(|vertex| self.is_closed[vertex as usize] = false);
            found?;
        }
        self.nearest.push(nearest.min(distance));
        Ok(())
    }

    #[inline]
    pub(super) fn retreat(&mut self) {
        self.nearest.pop();
    }

    fn find_way_round(
        &mut self,
        problem: &PathProblem,
        visited: &[bool],
        nearest: u32,
        most: u32,
        stop: &mut StopCheck,
    ) -> Result<(), Fault> {
        let mut fault = Fault::CutOff;
        while let Some(Reverse((least, distance, from))) = self.open.pop() {
            if distance <= nearest {
                return Ok(());
            }
            if stop.must_give_up() {
                break;
            }
            if std::mem::replace(&mut self.is_closed[from as usize], true) {
                continue;
            }
            self.closed.push(from);
            for &to in problem.graph.neighbours(from) {
                let onward = problem.distance(to);
                if visited[to as usize] || self.is_closed[to as usize] || onward == UNREACHABLE {
                    continue;
                }
                match least - distance + 1 + onward {
                    least if least <= most => self.open.push(Reverse((least, onward, to))),
                    _ => fault = Fault::TooLong,
                }
            }
        }
        Err(fault)
    }
}
