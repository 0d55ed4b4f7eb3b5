//! The circuit of routes whose rest depends on little: shortest routes and those of a graph without cycles by their
//! last vertex, and those of a small graph by the vertices used, after Bellman, Held and Karp.
//!
//! A label is a move: a place in the graph's list of arcs or, after those, a first vertex. A tour's has that many
//! more for each earlier step.

use backtrail::{Problem, Reason, Run};
use backtrail_circuit::Circuit;
use backtrail_circuit::levels::{Stage, keyed};
use backtrail_circuit::tree::{self, Recorded};
use backtrail_solver::StopCheck;

use super::problem::PathProblem;
use super::query::Ends;

/// The most vertices whose subsets are worth keeping.
const FEW: usize = 26;
/// The nanoseconds for a move from one subset, and its share of the widest level's bytes.
const MOVE_TIME: f64 = 100.0;
const MOVE_BYTES: f64 = 12.0;
const UNKNOWN: u8 = u8::MAX;

/// For each label: the step if it is a tour's, the vertex that it enters, and its arc if it has one.
pub fn labels(problem: &PathProblem) -> Vec<(usize, u32, Option<usize>)> {
    let graph = &problem.graph;
    let arcs = graph.arcs().enumerate().map(|(arc, (_, to))| (to, Some(arc)));
    let all = arcs.chain((0..graph.vertices() as u32).map(|first| (first, None)));
    let steps = if problem.query.visit_all { graph.vertices() } else { 1 };
    (0..steps).flat_map(|step| all.clone().map(move |(to, arc)| (step, to, arc))).collect()
}

/// The moves after so many vertices that the bound allows, each as its label in the first step and its vertex.
fn moves(
    problem: &PathProblem,
    last: Option<u32>,
    steps: usize,
) -> impl Iterator<Item = (usize, u32)> {
    let (graph, most) = (&problem.graph, problem.query.max_length.unwrap_or(u32::MAX - 1));
    let first = move |vertex: u32| (graph.size() - graph.vertices() + vertex as usize, vertex);
    let starts = if last.is_none() { problem.starts() } else { 0..0 };
    let (places, next) = match last.filter(|&last| !problem.is_goal(last)) {
        Some(last) => (graph.places(last), graph.neighbours(last)),
        None => (0..0, &[][..]),
    };
    starts.map(first).chain(places.zip(next.iter().copied())).filter(move |&(_, vertex)| {
        let rest = if problem.goals().is_empty() { 0 } else { problem.distance(vertex) };
        rest.saturating_add(steps as u32) <= most
    })
}

/// Whether no walk within the bound meets a vertex twice. Tours are left to the subsets.
pub fn is_acyclic(problem: &PathProblem, run: &Run) -> Result<bool, Reason> {
    let is_shortest = matches!(problem.query.ends, Ends::Between { .. })
        && problem.query.max_length == problem.shortest();
    let largest = || problem.graph.strong_components(problem.starts(), &mut StopCheck::new(run));
    Ok(!problem.query.visit_all
        && (is_shortest || problem.is_directed() && largest()?.largest() == 1))
}

/// A solution's labels come in the order of its route. `None` if it does not fit in memory.
pub fn by_last_vertex(problem: &PathProblem, run: &Run) -> Result<Option<Circuit>, Reason> {
    Ok(tree::record(&mut Acyclic { problem, route: Vec::new() }, run)?.map(Circuit::from))
}

struct Acyclic<'a> {
    problem: &'a PathProblem,
    route: Vec<u32>,
}

impl Problem for Acyclic<'_> {
    type Move = (usize, u32);
    type Moves = Vec<(usize, u32)>;
    type Solution = ();

    fn moves(&mut self) -> Self::Moves {
        moves(self.problem, self.route.last().copied(), self.route.len()).collect()
    }

    fn make(&mut self, (_, vertex): Self::Move) -> bool {
        self.route.push(vertex);
        true
    }

    fn undo(&mut self, _: Self::Move) {
        self.route.pop();
    }

    fn is_solution(&self) -> bool {
        let may_end = |&last: &u32| self.problem.may_end(&self.route, last);
        self.route.last().is_some_and(may_end) && self.route.len() > self.problem.least() as usize
    }

    fn solution(&self) {}
}

impl Recorded for Acyclic<'_> {
    fn key(&self, key: &mut Vec<u64>) {
        let has_bounds = self.problem.query.max_length.is_some() || self.problem.least() > 0;
        if let [_, .., last] = self.route[..] {
            key.extend([last.into(), if has_bounds { self.route.len() as u64 } else { 0 }]);
        }
    }

    fn label(&mut self, (label, _): Self::Move) -> Option<u32> {
        Some(label as u32)
    }
}

/// For a small graph: the nanoseconds that the circuit by subsets takes at most, and that circuit if it is likely to fit
/// in `memory`. A solution's labels come in the reverse order of its route.
pub fn by_subsets(problem: &PathProblem, memory: usize) -> Option<(f64, Option<Circuit>)> {
    let (graph, root) = (&problem.graph, Prefix { used: 0, last: UNKNOWN, first: UNKNOWN });
    let firsts = if problem.is_doubled() { graph.vertices() / 2 } else { 1 };
    let moves = (graph.vertices() as f64 - 4.0).exp2() * (graph.size() * firsts) as f64;
    let levels =
        || Circuit::Levels(keyed(Some(Moving { problem: problem.clone(), step: 0 }), root));
    let fits = moves * MOVE_BYTES <= memory as f64;
    (graph.vertices() <= FEW).then(|| (moves * MOVE_TIME, fits.then(levels)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Prefix {
    used: u32,
    last: u8,
    /// Of a route and its reverse, the first vertex picks one, or the second of a closed tour.
    first: u8,
}

impl std::hash::Hash for Prefix {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(
            u64::from(self.used) << 16 | u64::from(self.last) << 8 | u64::from(self.first),
        );
    }
}

struct Moving {
    problem: PathProblem,
    step: usize,
}

impl Stage for Moving {
    type State = Prefix;

    fn choices(&self) -> Vec<Vec<u32>> {
        let moves = self.problem.graph.size();
        let earlier = if self.problem.query.visit_all { self.step * moves } else { 0 };
        (earlier..earlier + moves).map(|label| vec![label as u32]).collect()
    }

    #[inline]
    fn expand(
        &self,
        Prefix { used, last, first }: Prefix,
        mut each: impl FnMut(usize, Option<Prefix>),
    ) {
        let (Self { problem, step }, is_closed) = (self, self.problem.query.ends == Ends::Closed);
        let picks = *step == usize::from(is_closed) && problem.is_doubled();
        let all = moves(problem, (*step > 0).then_some(last.into()), *step);
        for (label, vertex) in all.filter(|it| used >> it.1 & 1 == 0) {
            let next = Prefix {
                used: used | 1 << vertex,
                last: vertex as u8,
                first: if picks { vertex as u8 } else { first },
            };
            let start = if *step == 0 { &[vertex][..] } else { &[next.first.into(); 2] };
            if *step >= problem.least() as usize && problem.may_end(start, vertex) {
                each(label, None);
            }
            if !problem.is_goal(vertex) {
                each(label, Some(next));
            }
        }
    }

    fn following(&self) -> Option<Self> {
        let (problem, step) = (self.problem.clone(), self.step + 1);
        (step < problem.graph.vertices()).then_some(Self { problem, step })
    }
}
