//! Some tour of a sparse graph, or the proof that there is none, by the methods that ignore weights.

use backtrail::{Reason, Run};
use backtrail_graph::Graph;
use backtrail_solver::Resources;

use super::Salesman;
use super::edges::{EdgeStates, Status};
use super::symmetric::Tour;
use crate::paths::pace::Pace;
use crate::paths::problem::PathProblem;
use crate::paths::query::{Ends, Query};
use crate::paths::tours;

pub(super) fn find(salesman: &Salesman, run: &Run) -> Result<Option<(Tour, i128)>, Reason> {
    let (graph, cities) = (&salesman.graph, salesman.graph.vertices() as u32);
    let Ok(states) = EdgeStates::new(graph, &salesman.fixed) else { return Ok(None) };
    let mut edges: Vec<_> =
        states.edges(Status::Free).map(|edge| graph.ends[edge as usize]).collect();
    // Two more vertices on an edge make every tour use it, and keep a bipartite graph so.
    let mut vertices = cities;
    for [from, to] in states.edges(Status::Used).map(|edge| graph.ends[edge as usize]) {
        edges.extend([[from, vertices], [vertices, vertices + 1], [vertices + 1, to]]);
        vertices += 2;
    }
    let arcs = edges.iter().flat_map(|&[from, to]| [(from, to), (to, from)]);
    let query = Query { ends: Ends::Closed, visit_all: true, max_length: None };
    let problem = PathProblem::new(Graph::from_arcs(vertices as usize, arcs), false, query);
    let found = tours::find(&problem, 1, Resources { run, threads: 1 }, Pace::USUAL)?.pop();
    Ok(found.and_then(|order| {
        let order = order.iter().map(|&vertex| vertex as u32).filter(|&vertex| vertex < cities);
        graph.tour_through(&order.collect::<Vec<_>>())
    }))
}
