//! What knows whether a node of the plain search has a solution below it.
//!
//! A guide keeps the last solution that it found. That one agrees with all moves but perhaps the newest,
//! so half of all moves need no work.

use backtrail::{Reason, Reservation, Run};
use backtrail_solver::Resources;

use super::{EdgeSearch, Move};
use crate::frontier::{Diagram, NO_NODE};
use crate::subgraphs::direct::{Relaxed, relax};
use crate::subgraphs::wanted::Edges;

pub trait Guide {
    /// Whether a solution may lie below the move that has just been made.
    fn allows(&mut self, search: &mut EdgeSearch, m: Move) -> Result<bool, Reason>;
}

fn agrees(edges: &[u32], m: Move) -> bool {
    edges.binary_search(&m.edge).is_ok() == m.is_taken
}

/// All the solutions, for a walk from the root.
pub struct ByKnown<'a> {
    /// Each with how many of the walk's moves it agrees with.
    solutions: Vec<(&'a [u32], usize)>,
}

impl<'a> ByKnown<'a> {
    pub fn new(solutions: &'a [Edges]) -> Self {
        Self { solutions: solutions.iter().map(|edges| (&edges[..], 0)).collect() }
    }
}

impl Guide for ByKnown<'_> {
    fn allows(&mut self, search: &mut EdgeSearch, m: Move) -> Result<bool, Reason> {
        let depth = search.before.len();
        for (edges, agreed) in self.solutions.iter_mut().filter(|it| it.1 + 1 >= depth) {
            *agreed = depth - usize::from(!agrees(edges, m));
        }
        Ok(self.solutions.iter().any(|&(_, agreed)| agreed == depth))
    }
}

/// A direct method, which is asked afresh for each move.
pub struct ByRelaxation<'a> {
    pub resources: Resources<'a>,
    pub witness: Option<Edges>,
}

impl Guide for ByRelaxation<'_> {
    fn allows(&mut self, search: &mut EdgeSearch, m: Move) -> Result<bool, Reason> {
        if self.witness.as_ref().is_some_and(|witness| agrees(witness, m)) {
            return Ok(true);
        }
        search.work += 16 * search.choices.len() as u64;
        self.witness = match relax(search.wanted, &search.choices, self.resources)? {
            Relaxed::Impossible => return Ok(false),
            Relaxed::Optimal(edges) if search.wanted.accepts(&edges) => {
                let is_taken = |edge| edges.binary_search(&edge).is_ok();
                let fits =
                    (0..).zip(&search.choices).all(|(edge, it)| *it != Some(!is_taken(edge)));
                fits.then_some(edges)
            }
            _ => None,
        };
        Ok(true)
    }
}

/// A diagram, searched depth first for a path that agrees with the moves. A node that has none is
/// marked with the latest move that is to blame, and stays dead for as long as that move stands.
pub struct ByDiagram {
    diagram: Diagram,
    /// For each node, the depth of that move and its serial number.
    marks: Vec<Vec<(u32, u64)>>,
    /// The serial number of the move at each depth. Those from before the guide came have 0.
    serials: Vec<u64>,
    clock: u64,
    /// For each edge, whether the last solution has it. It is empty before the first.
    witness: Vec<bool>,
    /// A node in each layer, the outcomes that it has left to try, and the depth to blame so far.
    path: Vec<(u32, usize, u32)>,
    _memory: Reservation,
}

impl ByDiagram {
    /// The diagram must have a solution.
    pub fn new(diagram: Diagram, run: &Run) -> Result<Self, Reason> {
        let nodes = || diagram.layers.iter().map(|layer| layer.nodes.len());
        let _memory = run.reserve(nodes().sum::<usize>() * size_of::<(u32, u64)>())?;
        let marks = nodes().map(|nodes| vec![(u32::MAX, 0); nodes]).collect();
        let (serials, witness, path) = (Vec::new(), Vec::new(), Vec::new());
        Ok(Self { diagram, marks, serials, clock: 0, witness, path, _memory })
    }
}

impl Guide for ByDiagram {
    fn allows(&mut self, search: &mut EdgeSearch, m: Move) -> Result<bool, Reason> {
        let Self { diagram: Diagram { layers, .. }, marks, serials, witness, path, .. } = self;
        self.clock += 1;
        serials.resize(search.before.len(), 0);
        serials.push(self.clock);
        if witness.get(m.edge as usize) == Some(&m.is_taken) {
            return Ok(true);
        }
        let entry = |node: u32, layer: usize| {
            (node, layers.get(layer).map_or(0, |it| 1 << it.edges.len()), 0)
        };
        path.clear();
        path.push(entry(0, 0));
        while let Some(layer) = path.len().checked_sub(1) {
            search.stop.tick(4)?;
            let Some(here) = layers.get(layer) else {
                witness.resize(search.choices.len(), false);
                for (layer, &(_, outcome, _)) in layers.iter().zip(&*path) {
                    let edges = layer.edges.iter().enumerate();
                    edges.for_each(|(at, &edge)| witness[edge as usize] = outcome >> at & 1 == 1);
                }
                return Ok(true);
            };
            let (node, left, blame) = &mut path[layer];
            let Some(outcome) = left.checked_sub(1) else {
                let blame = *blame;
                marks[layer][*node as usize] = (blame, serials[blame as usize]);
                path.pop();
                path.last_mut().into_iter().for_each(|above| above.2 = above.2.max(blame));
                continue;
            };
            *left = outcome;
            let child = here.nodes[*node as usize][outcome];
            if child == NO_NODE {
                continue;
            }
            let edges = here.edges.iter().map(|&edge| edge as usize).enumerate();
            let clashes =
                edges.filter(|&(at, edge)| search.choices[edge] == Some(outcome >> at & 1 == 0));
            let mark = marks.get(layer + 1).map(|marks| marks[child as usize]);
            let dead = mark.filter(|(depth, serial)| serials.get(*depth as usize) == Some(serial));
            match clashes.map(|(_, edge)| search.depths[edge]).chain(dead.map(|it| it.0)).min() {
                Some(depth) => *blame = depth.max(*blame),
                None => path.push(entry(child, layer + 1)),
            }
        }
        Ok(false)
    }
}
