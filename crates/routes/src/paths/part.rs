//! A problem on some of another's vertices. They keep their order, and so do the routes.

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_graph::breadth_first::{BreadthFirst, NONE};
use backtrail_solver::StopCheck;

use super::problem::PathProblem;
use super::query::{Ends, Query};

#[derive(Debug)]
pub(super) struct Part {
    pub(super) problem: PathProblem,
    /// The same, for routes through every vertex.
    pub(super) tours: PathProblem,
    /// What its vertices are in the whole graph.
    pub(super) vertices: Vec<u32>,
}

impl Part {
    fn new(problem: PathProblem, vertices: Vec<u32>) -> Self {
        Self { tours: problem.through_everything(), problem, vertices }
    }

    /// The routes between two of the `members` of an undirected graph, through those alone.
    /// `numbers` is scratch space, with [`NONE`] for every vertex.
    pub(super) fn block(
        graph: &Graph,
        members: &[u32],
        (entry, exit): (u32, u32),
        numbers: &mut [u32],
        stop: &mut StopCheck,
    ) -> Result<Self, Reason> {
        let mut vertices = Vec::with_capacity(members.len());
        if members.len() < graph.vertices() / 16 {
            vertices.extend(members);
            vertices.sort_unstable();
        } else {
            members.iter().for_each(|&member| numbers[member as usize] = 0);
            vertices.extend((0..graph.vertices() as u32).filter(|&at| numbers[at as usize] == 0));
        }
        let graph = Graph::new(subgraph(graph, &vertices, numbers, stop)?);
        stop.run.check()?;
        let ends =
            Ends::Between { start: numbers[entry as usize], goals: vec![numbers[exit as usize]] };
        let problem = PathProblem::within(
            graph,
            false,
            Query { ends, visit_all: false, max_length: None },
            stop,
        )?;
        vertices.iter().for_each(|&vertex| numbers[vertex as usize] = NONE);
        Ok(Self::new(problem, vertices))
    }

    /// An open problem that has a route, less the vertices that are plainly on none.
    pub(super) fn trimmed(problem: &PathProblem, stop: &mut StopCheck) -> Result<Self, Reason> {
        let (graph, most) = (&*problem.graph, problem.query.max_length.unwrap_or(NONE - 1));
        let mut vertices: Vec<_> = (0..graph.vertices() as u32).collect();
        if let Some(start) = problem.start() {
            let onward = |from| {
                graph.neighbours(from).iter().copied().filter(move |&to| problem.may_step(from, to))
            };
            let depths = BreadthFirst::along(graph.vertices(), start, onward, stop)?.distances;
            let rest = |at| if problem.goals().is_empty() { 0 } else { problem.distance(at) };
            vertices.retain(|&at| depths[at as usize].saturating_add(rest(at)) <= most);
        } else {
            vertices.retain(|&at| !problem.undirected().neighbours(at).is_empty());
        }
        let mut numbers = vec![NONE; graph.vertices()];
        let graph = Graph::new(subgraph(graph, &vertices, &mut numbers, stop)?);
        stop.run.check()?;
        let ends = match problem.query.ends {
            Ends::Between { start, .. } => {
                Ends::Between { start: numbers[start as usize], goals: goals(problem, &numbers) }
            }
            Ends::From(start) => Ends::From(numbers[start as usize]),
            ref ends => ends.clone(),
        };
        let query = Query { ends, visit_all: false, max_length: problem.query.max_length };
        Ok(Self::new(PathProblem::within(graph, problem.is_directed(), query, stop)?, vertices))
    }
}

/// The ways to finish a route that is too short so far, from its last vertex, or `None` if there are
/// plainly none. Only the vertices off the route are left, and perhaps an extra one that stands for
/// stopping.
pub(super) fn rest(
    problem: &PathProblem,
    route: &[u32],
    stop: &mut StopCheck,
) -> Result<Option<PathProblem>, Reason> {
    let Some((&head, before)) = route.split_last() else { return Ok(Some(problem.clone())) };
    let mut is_free = vec![true; problem.graph.vertices()];
    before.iter().for_each(|&vertex| is_free[vertex as usize] = false);
    let vertices: Vec<_> = (0..is_free.len() as u32).filter(|&at| is_free[at as usize]).collect();
    let mut numbers = vec![NONE; is_free.len()];
    let mut graph = Graph::new(subgraph(&problem.graph, &vertices, &mut numbers, stop)?);
    stop.run.check()?;

    let (start, sink) = (numbers[head as usize], vertices.len() as u32);
    let may_end = |at: u32| at != start && problem.may_end(route, vertices[at as usize]);
    let has_sink = problem.is_doubled() && (0..sink).any(|at| at != start && !may_end(at));
    let ends = if has_sink {
        let stops = (0..sink).filter(|&at| may_end(at)).flat_map(|at| [(at, sink), (sink, at)]);
        graph = Graph::from_arcs(vertices.len() + 1, graph.arcs().chain(stops));
        Ends::Between { start, goals: vec![sink] }
    } else if problem.goals().is_empty() {
        Ends::From(start)
    } else {
        Ends::Between { start, goals: goals(problem, &numbers) }
    };
    let left = |length: u32| (length + u32::from(has_sink)).saturating_sub(before.len() as u32);
    let query = Query {
        ends,
        visit_all: problem.query.visit_all,
        max_length: problem.query.max_length.map(left),
    };
    let rest = PathProblem::within(graph, problem.is_directed(), query, stop)?;
    let has_route =
        !problem.is_goal(head) && rest.shortest().is_some_and(|length| rest.allows_length(length));
    Ok(has_route
        .then(|| if rest.query.visit_all { rest } else { rest.at_least(left(problem.min_length)) }))
}

fn goals(problem: &PathProblem, numbers: &[u32]) -> Vec<u32> {
    problem
        .goals()
        .iter()
        .map(|&goal| numbers[goal as usize])
        .filter(|&goal| goal != NONE)
        .collect()
}

/// Numbers `vertices`, and gives their neighbours among themselves. A stop cuts the lists short.
fn subgraph<'a>(
    graph: &'a Graph,
    vertices: &'a [u32],
    numbers: &'a mut [u32],
    stop: &'a mut StopCheck,
) -> Result<impl Iterator<Item = impl Iterator<Item = u32>>, Reason> {
    for (number, &vertex) in (0..).zip(vertices) {
        stop.tick(0)?;
        numbers[vertex as usize] = number;
    }
    let numbers = &*numbers;
    Ok(vertices.iter().map_while(move |&vertex| {
        let neighbours = graph.neighbours(vertex);
        stop.tick(neighbours.len()).ok()?;
        Some(neighbours.iter().map(move |&to| numbers[to as usize]).filter(|&to| to != NONE))
    }))
}
