//! Seating the vertices along the frontier.
//!
//! In a planar graph, fragments do not cross. If the seats follow the frontier's line through the
//! plane, patterns with as many ends then have the same matings, and share their transitions. A hub's
//! new neighbours take its place in the line, each on the side to which it is nearer.

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_graph::breadth_first::NONE;
use backtrail_graph::order::cost::positions;
use backtrail_solver::StopCheck;

use crate::paths::sweep::frontier::SLOTS;
use crate::paths::sweep::plan::Multigraph;

/// How many vertices are looked at to tell one side from the other.
const HORIZON: usize = 96;
/// A shorter line has too few matings for the sides to matter.
const SHORT_LINE: usize = 2;

/// The seat of each vertex. `graph` is the multigraph without its apexes, numbered in the same way.
pub(super) fn seats(
    multigraph: &Multigraph,
    graph: &Graph,
    stop: &mut StopCheck,
) -> Result<Vec<u32>, Reason> {
    let vertices = graph.vertices();
    // All who were ever seated, as a list that starts after the extra entry.
    let (mut next, mut is_seated) = (vec![NONE; vertices + 1], vec![false; vertices]);
    let (mut line, mut nearness) = (Vec::<u32>::new(), Nearness::new(vertices));
    let mut seat_after = |left: usize, vertex: u32| {
        next[vertex as usize] = std::mem::replace(&mut next[left], vertex);
    };
    for hub in 0..vertices as u32 {
        stop.tick(SLOTS + graph.neighbours(hub).len())?;
        if line.len() > SLOTS {
            return Ok((0..multigraph.vertices).collect());
        }
        if !std::mem::replace(&mut is_seated[hub as usize], true) {
            seat_after(vertices, hub);
            line.insert(0, hub);
        }
        let at = line.iter().position(|&vertex| vertex == hub).unwrap_or(0);
        let is_new = |&vertex: &u32| !std::mem::replace(&mut is_seated[vertex as usize], true);
        let mut new: Vec<_> =
            graph.neighbours(hub).iter().copied().filter(is_new).map(|v| (0, v)).collect();
        if new.len() > 1 && line.len() >= SHORT_LINE {
            for (side, sign) in [(at.wrapping_sub(1), 1), (at + 1, -1)] {
                let Some(&neighbour) = line.get(side) else { continue };
                nearness.measure(graph, neighbour, hub);
                new.iter_mut().for_each(|(lean, vertex)| *lean += sign * nearness.of(*vertex));
            }
            new.sort_unstable();
        }
        new.iter().rev().for_each(|&(_, vertex)| seat_after(hub as usize, vertex));
        line.splice(at..=at, new.into_iter().map(|(_, vertex)| vertex));
    }

    // Tied vertices are on the frontier long before the line reaches them, and sit at its end.
    let tied = || multigraph.tied.into_iter().flatten().filter(|&end| (end as usize) < vertices);
    let seated =
        std::iter::successors(Some(vertices as u32), |&left| next.get(left as usize).copied());
    let seated =
        seated.filter(|&vertex| (vertex as usize) < vertices && tied().all(|end| end != vertex));
    Ok(positions(
        &seated.chain(tied()).chain(vertices as u32..multigraph.vertices).collect::<Vec<_>>(),
    ))
}

/// Distances from one vertex, as far as the horizon.
struct Nearness {
    distances: Vec<u8>,
    reached: Vec<u32>,
}

impl Nearness {
    fn new(vertices: usize) -> Self {
        Self { distances: vec![u8::MAX; vertices], reached: Vec::new() }
    }

    fn of(&self, vertex: u32) -> i32 {
        self.distances[vertex as usize].into()
    }

    /// Walks among the vertices after `hub`.
    fn measure(&mut self, graph: &Graph, source: u32, hub: u32) {
        let Self { distances, reached } = self;
        reached.drain(..).for_each(|vertex| distances[vertex as usize] = u8::MAX);
        distances[source as usize] = 0;
        reached.push(source);
        for done in 0..HORIZON {
            let Some(&vertex) = reached.get(done) else { break };
            for &next in graph.neighbours(vertex).iter().take(HORIZON).filter(|&&next| next > hub) {
                if distances[next as usize] == u8::MAX {
                    distances[next as usize] = distances[vertex as usize] + 1;
                    reached.push(next);
                }
            }
        }
    }
}
