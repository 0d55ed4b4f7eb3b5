//! Routes through any graph whose vertices have names.

pub(crate) mod states;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;

use backtrail::InputError;
use backtrail_formats::Decimal;
use backtrail_formats::graph::edges::{Edges, check_vertex};
use backtrail_formats::graph::parallel::Bundles;
use backtrail_formats::graph::{
    ExactWeights, GraphFormat, NamedGraph, Parallel, ReadOptions, named, names, reader,
};
use backtrail_graph::Graph;
use backtrail_routes::paths::problem::PathProblem;
use backtrail_routes::paths::query::{Ends, Query};
use backtrail_view::{Layout, Mark, Picture, Scene, Tone};
use serde_json::Value;

use crate::families::routes::front::{Front, is_drawn};
use crate::families::routes::methods::Routes;
use crate::family::Objective;
use crate::{Instance, show};

/// Which routes through a graph are wanted. `Vertex` is a name, or a number.
///
/// With no goal, a route has one edge or more and ends anywhere. With no start either, a route
/// through an undirected graph and its reverse count as one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphOptions<Vertex = String> {
    /// The start.
    pub from: Option<Vertex>,
    /// The goal. It needs a start.
    pub to: Option<Vertex>,
    /// More goals. A route ends at the first goal that it enters.
    pub also_to: Vec<Vertex>,
    /// The most edges that a route may have.
    pub max_length: Option<usize>,
    /// Whether an edge leads from its first vertex to its second only.
    pub directed: bool,
    /// Whether every edge leads both ways, whatever the file says.
    pub undirected: bool,
    /// Whether a route must visit every vertex.
    pub visit_all: bool,
    /// Whether a text's total weight is the objective, so that every edge must have a weight. Without
    /// this, weights still count where an optimum or a histogram is asked for.
    pub weights: bool,
    /// Whether weights are ignored.
    pub unweighted: bool,
    /// What the text is, where that cannot be told.
    pub format: Option<GraphFormat>,
    /// What the file's [extension](GraphFormat::of_path) says. Unlike `format`, it settles no doubt.
    pub extension: Option<GraphFormat>,
}

impl<Vertex> GraphOptions<Vertex> {
    fn goals(&self) -> impl Iterator<Item = &Vertex> {
        self.to.iter().chain(&self.also_to)
    }

    fn reading(&self) -> ReadOptions {
        let mut reading = ReadOptions::default();
        (reading.format, reading.extension) = (self.format, self.extension);
        (reading.weights, reading.unweighted, reading.undirected) =
            (self.weights, self.unweighted, self.undirected);
        reading
    }
}

/// Reads a graph in any [`GraphFormat`]. The options override what the file asks for.
///
/// ```
/// # use backtrail_problems::{Job, paths};
/// let mut options = paths::GraphOptions::default();
/// (options.from, options.to) = (Some("a".into()), Some("c".into()));
/// let triangle = paths::graph("a b\nb c\na c", &options)?;
/// assert_eq!(triangle.count(&Job::new(&backtrail::Run::new()))?, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn graph(text: &str, options: &GraphOptions) -> Result<Instance, InputError> {
    let reading = options.reading();
    let mut file = reader::read(text, &reading)?;
    let find = |name: &String, role| names::find(&file.names, name, role);
    let from = options.from.as_ref().map(|name| find(name, "start")).transpose()?;
    let goals: Vec<_> = options.goals().map(|name| find(name, "goal")).collect::<Result<_, _>>()?;
    let is_settled = options.directed || options.undirected;
    if let Some(doubt) = file.direction_doubt.take().filter(|_| !is_settled) {
        return Err(doubt);
    }
    let options = GraphOptions {
        from: from.or(file.ends.map(|(start, _)| start)),
        to: file.ends.map(|(_, goal)| goal).filter(|_| goals.is_empty()),
        also_to: goals,
        max_length: options.max_length.or(file.max_length),
        directed: options.directed || (!is_settled && file.has_arcs()),
        undirected: options.undirected,
        visit_all: options.visit_all,
        weights: file.has_objective(&reading),
        ..GraphOptions::default()
    };
    // An edge that is named is no title, and one that no route can use does no harm.
    let ends = || options.from.iter().chain(options.goals());
    if let Some(doubt) = file.doubt.take()
        && ends().all(|&end| end > 1)
        && (options.visit_all || ends().next().is_none())
    {
        return Err(doubt);
    }
    let mut edges = Edges::of_file(&mut file, &reading)?;
    if options.directed {
        edges.open_both_ways(file.direction);
    }
    file.remarks.extend(file.direction_remark.filter(|_| !is_settled));
    Ok(instance(file.kind, edges, &options)?.with_remarks(file.remarks))
}

/// A graph whose vertices are numbered as their `names` are, from 0. Its solutions are lists of those
/// numbers, and the names serve only to show them.
///
/// ```
/// # use backtrail_problems::{Job, paths};
/// let names = ["a", "b", "c"].map(String::from).to_vec();
/// let mut options = paths::GraphOptions::default();
/// options.visit_all = true;
/// let chain = paths::graph_from_edges(names, &[(0, 2), (2, 1)], &options)?;
/// assert_eq!(chain.solve(&Job::new(&backtrail::Run::new()))?, Some(vec![0, 2, 1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn graph_from_edges(
    names: Vec<String>,
    edges: &[(usize, usize)],
    options: &GraphOptions<usize>,
) -> Result<Instance, InputError> {
    let options = GraphOptions { weights: false, ..options.clone() };
    graph_from_edges_with(names, edges, None, &options)
}

/// The same with a weight for each edge, whose total is the objective.
pub fn graph_from_weighted_edges(
    names: Vec<String>,
    edges: &[(usize, usize)],
    weights: &[Decimal],
    options: &GraphOptions<usize>,
) -> Result<Instance, InputError> {
    let options = GraphOptions { weights: true, ..options.clone() };
    graph_from_edges_with(names, edges, Some(weights), &options)
}

/// The same with weights or without, which are the objective only if the `options` say so.
#[doc(hidden)]
pub fn graph_from_edges_with(
    names: Vec<String>,
    edges: &[(usize, usize)],
    weights: Option<&[Decimal]>,
    options: &GraphOptions<usize>,
) -> Result<Instance, InputError> {
    instance("edges", Edges::numbered(names, edges, weights, &options.reading())?, options)
}

/// Here `options.weights` says whether the input states an objective.
fn instance(
    kind: &str,
    mut edges: Edges,
    options: &GraphOptions<usize>,
) -> Result<Instance, InputError> {
    let ways = if options.directed { 1 } else { 2 };
    let arcs = edges.ends.iter().flat_map(|&(a, b)| [(a, b), (b, a)].into_iter().take(ways));
    let graph = Graph::from_arcs(edges.names.len(), arcs);
    let kept = (graph.size() - graph.vertices()) / ways;
    if edges.weights.is_some() && kept < edges.ends.len() {
        // Where every edge is listed each way, two weights are for the two directions.
        let bundles = Bundles::new(&edges, options.directed);
        let is_mirrored = !options.undirected && bundles.are_mirrored(&edges);
        let advice = is_mirrored.then_some("--directed or --undirected");
        edges.simplify(&bundles, Parallel::Merge, advice)?;
    }
    let Edges { names, ends: edges, weights, heaviest, weight_fault, .. } = edges;
    options
        .from
        .iter()
        .chain(options.goals())
        .try_for_each(|&end| check_vertex(end, names.len()))?;
    let &GraphOptions { directed, visit_all, .. } = options;
    if directed && options.undirected {
        return Err(InputError::new("a graph cannot be both directed and undirected"));
    }
    let mut goals: Vec<_> = options.goals().map(|&goal| goal as u32).collect();
    goals.sort_unstable();
    goals.dedup();
    let ends = match (options.from, goals.len()) {
        _ if names.is_empty() => return Err(InputError::new("the input holds no graph")),
        (Some(start), 0) => Ends::From(start as u32),
        (None, 0) => Ends::Anywhere { both_ways: directed },
        (None, _) => return Err(InputError::new("a goal needs a start; give --from too")),
        (_, 2..) if visit_all => {
            return Err(InputError::new(
                "a route ends at the first goal that it enters, so --visit-all takes only one --to",
            ));
        }
        (Some(start), _) => Ends::Between { start: start as u32, goals },
    };
    let max_length = options.max_length.and_then(|most| most.try_into().ok());
    let query = Query { ends, visit_all, max_length };
    let reading = named::reading(kind, names.len(), kept, directed);
    let by_arc = |weights: ExactWeights| {
        // Arcs keep their order within each vertex.
        let (mut next, mut units) = (vec![0; names.len()], vec![0; edges.len() * ways]);
        for (&(from, to), &weight) in edges.iter().zip(&weights.units) {
            for &end in &[from, to][..ways] {
                units[graph.places(end).start + next[end as usize]] = weight;
                next[end as usize] += 1;
            }
        }
        ExactWeights { units, ..weights }
    };
    let (weights, heaviest) = (weights.map(by_arc), heaviest.map(by_arc));
    let problem = PathProblem::new(graph, directed, query);
    let routes = Routes::new(problem, NamedRoutes { names, visit_all });
    let heaviest = heaviest.map(|weights| Arc::new(routes.clone().weighted(Some(weights))) as _);
    let mut instance = Instance::new(routes.weighted(weights)).with_reading(reading);
    instance.objective = Objective { is_stated: options.weights, fault: weight_fault, heaviest };
    Ok(instance)
}

struct NamedRoutes {
    names: Vec<String>,
    visit_all: bool,
}

impl NamedRoutes {
    fn written(&self, vertex: i64) -> Cow<'_, str> {
        names::written(&self.names[vertex as usize])
    }
}

impl Front for NamedRoutes {
    fn title(&self) -> String {
        let vertices = self.names.len();
        let what = if self.visit_all { "graph tour" } else { "graph" };
        format!("{what} of {vertices} {}", if vertices == 1 { "vertex" } else { "vertices" })
    }

    fn noun(&self) -> &'static str {
        "vertex"
    }

    fn name(&self, vertex: u32) -> String {
        self.written(vertex.into()).into_owned()
    }

    fn scene(&self, problem: &PathProblem) -> Scene {
        let directed = problem.is_directed();
        let arcs = problem.graph.arcs().filter(|&arc| is_drawn(problem, arc));
        let edges = arcs.map(|(from, to)| (from as usize, to as usize)).collect();
        let mut scene = Scene::new(Layout::Graph { names: self.names.clone(), edges, directed });
        for end in problem.goals().iter().copied().chain(problem.start()) {
            scene.set(end as usize, Front::mark(self, problem, end, 0));
        }
        scene
    }

    fn mark(&self, problem: &PathProblem, vertex: u32, step: usize) -> Mark {
        match (problem.start() == Some(vertex), problem.is_goal(vertex), step) {
            (true, ..) => Mark::new("start", Tone::Given),
            (_, true, 0) => Mark::new("goal", Tone::Given),
            (.., 0) => Mark::new("1", Tone::Given),
            _ => Mark::new((step + 1).to_string(), Tone::Chosen),
        }
    }

    fn picture(&self, route: &[i64]) -> Option<Picture> {
        let mut picture = Picture::default();
        for (step, &vertex) in route.iter().enumerate() {
            if step > 0 {
                picture.push(" → ", Tone::Faint);
            }
            let is_end = step == 0 || step + 1 == route.len();
            picture.push(&self.written(vertex), if is_end { Tone::Given } else { Tone::Chosen });
        }
        picture.newline();
        Some(picture)
    }

    fn line(&self, route: &[i64], out: &mut Vec<u8>) {
        show::spaced(route, out, |&vertex, out| {
            out.extend_from_slice(self.written(vertex).as_bytes())
        });
    }

    fn data(&self, route: &[i64]) -> Value {
        route.iter().map(|&vertex| &self.names[vertex as usize][..]).collect()
    }
}

/// Adds the reader's remarks to an instance on a graph, and what the input was taken to be.
pub(super) fn described(graph: &NamedGraph, instance: Instance) -> Instance {
    instance.with_remarks(graph.remarks.iter().cloned()).with_reading(graph.reading())
}
