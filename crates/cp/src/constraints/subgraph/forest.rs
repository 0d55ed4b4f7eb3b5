//! Forbidding the edge that would close a cycle.

use crate::learning::literal::Literal;
use crate::learning::propagators::{Propagator, Wake};
use crate::learning::trail::{Implied, NONE, Trail};

/// The chosen edges have no cycle. None is a loop.
pub(crate) struct Forest {
    edges: Vec<(u32, u32, Literal)>,
    /// For each vertex, its neighbours and the edges to them.
    incident: Vec<Vec<(u32, u32)>>,
    /// For each vertex, in a spanning forest of what is chosen: its root, its depth, its parent, and
    /// the edge to that.
    places: Vec<[u32; 4]>,
    waiting: Vec<u32>,
}

impl Forest {
    pub(crate) fn new(vertices: usize, edges: Vec<(u32, u32, Literal)>) -> Self {
        let mut incident = vec![Vec::new(); vertices];
        for (edge, &(a, b, _)) in (0..).zip(&edges) {
            incident[a as usize].push((b, edge));
            incident[b as usize].push((a, edge));
        }
        Self { edges, incident, places: Vec::new(), waiting: Vec::new() }
    }
}

impl Propagator for Forest {
    fn wakes(&self) -> Vec<Wake> {
        self.edges.iter().map(|edge| Wake::Holds(edge.2)).collect()
    }

    fn propagate(&mut self, _: u32, trail: &mut Trail) -> Implied {
        let Self { edges, incident, places, waiting } = self;
        trail.work += 4 * (incident.len() + edges.len()) as u64;
        places.clear();
        places.resize(incident.len(), [NONE; 4]);
        for root in 0..incident.len() as u32 {
            if places[root as usize][0] == NONE {
                places[root as usize] = [root, 0, NONE, NONE];
                waiting.push(root);
            }
            while let Some(vertex) = waiting.pop() {
                for &(other, edge) in &incident[vertex as usize] {
                    if places[other as usize][0] == NONE && trail.holds(edges[edge as usize].2) {
                        places[other as usize] =
                            [root, places[vertex as usize][1] + 1, vertex, edge];
                        waiting.push(other);
                    }
                }
            }
        }
        for (edge, &(a, b, chosen)) in (0..).zip(&*edges) {
            let mut ends = [a, b].map(|end| places[end as usize]);
            if ends[0][0] == ends[1][0] && ends.iter().all(|end| end[3] != edge) {
                let path = std::iter::from_fn(|| {
                    let deeper = usize::from(ends[1][1] > ends[0][1]);
                    let [.., parent, edge] = (ends[0] != ends[1]).then_some(ends[deeper])?;
                    ends[deeper] = places[parent as usize];
                    Some(edges[edge as usize].2)
                });
                trail.imply(!chosen, path)?;
            }
        }
        Ok(())
    }
}
