//! A cycle, or one path, through every vertex: by the path solver, or with weights by the salesman.

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_solver::{Resources, StopCheck};

use crate::paths::pace::Pace;
use crate::paths::problem::PathProblem;
use crate::paths::query::{Ends, Query};
use crate::paths::tours;
use crate::salesman::Salesman;
use crate::subgraphs::wanted::{Edges, Shape, Wanted};

/// The solutions as the path solver's routes, if their shape is one of its own. A route is its vertices,
/// so it cannot tell parallel edges apart.
pub fn query(wanted: &Wanted) -> Option<Query> {
    let visit_all = wanted.is_spanning();
    let ends = match wanted.shape {
        _ if wanted.graph.has_parallel_edges => return None,
        Shape::Cycle if visit_all => Ends::Closed,
        Shape::Links(ref pairs) if pairs.len() == 1 => {
            Ends::Between { start: pairs[0][0], goals: vec![pairs[0][1]] }
        }
        _ => return None,
    };
    Some(Query { ends, visit_all, max_length: wanted.is_sized.then(|| *wanted.size.end()) })
}

pub fn applies(wanted: &Wanted) -> bool {
    query(wanted).is_some_and(|query| query.visit_all)
}

/// The graph of the edges that are not left out. An edge that is taken gets a new vertex in its middle,
/// which a tour must visit.
pub fn graph(wanted: &Wanted, choices: &[Option<bool>]) -> Graph {
    let (mut vertices, mut edges) = (wanted.graph.vertices() as u32, Vec::new());
    for (&[a, b], choice) in wanted.graph.ends.iter().zip(choices) {
        match choice {
            None => edges.push((a, b)),
            Some(false) => {}
            Some(true) => {
                edges.extend([(a, vertices), (vertices, b)]);
                vertices += 1;
            }
        }
    }
    Graph::from_arcs(vertices as usize, edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]))
}

/// The salesman, for a cycle with costs.
pub fn salesman(wanted: &Wanted, choices: &[Option<bool>]) -> Option<Salesman> {
    let costs = wanted
        .costs
        .as_ref()
        .filter(|_| matches!(wanted.shape, Shape::Cycle) && applies(wanted))?;
    let edges: Vec<_> = wanted.graph.ends.iter().map(|&ends| ends.into()).collect();
    let salesman = Salesman::new(wanted.graph.vertices(), &edges, &costs.of, false);
    let decided = choices.iter().enumerate().filter_map(|(edge, &choice)| Some((edge, choice?)));
    Some(decided.fold(salesman, |salesman, (edge, is_taken)| salesman.with(edge, is_taken)))
}

/// So many solutions that agree with `choices`, or fewer if there are no more. With costs, that needs
/// the salesman and the optimum.
pub fn some(
    wanted: &Wanted,
    choices: &[Option<bool>],
    most: usize,
    resources: Resources,
) -> Result<Option<Vec<Edges>>, Reason> {
    if wanted.costs.is_some() {
        let known = wanted.optimum.and_then(|optimum| Some((salesman(wanted, choices)?, optimum)));
        return known
            .map(|(salesman, optimum)| salesman.some(optimum, most, resources.run))
            .transpose();
    }
    let Some(query) = query(wanted).filter(|query| query.visit_all) else { return Ok(None) };
    let is_closed = query.ends == Ends::Closed;
    let problem = PathProblem::within(
        graph(wanted, choices),
        false,
        query,
        &mut StopCheck::new(resources.run),
    )?;
    let edges = |tour: Vec<i64>| {
        let own = tour.into_iter().filter(|&vertex| (vertex as usize) < wanted.graph.vertices());
        let mut own: Vec<_> = own.map(|vertex| vertex as u32).collect();
        own.extend(is_closed.then(|| own[0]));
        let mut edges: Edges =
            own.windows(2).filter_map(|it| wanted.graph.edge_between(it[0], it[1])).collect();
        edges.sort_unstable();
        edges
    };
    Ok(Some(tours::find(&problem, most, resources, Pace::USUAL)?.into_iter().map(edges).collect()))
}
