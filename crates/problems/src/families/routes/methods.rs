//! The family itself: which method answers which question about a problem.

use std::sync::{Arc, OnceLock};

use backtrail::{Count, Decision, Outcome, Search};
use backtrail_circuit::{Compiled, Histogram};
use backtrail_formats::graph::ExactWeights;
use backtrail_graph::{Graph, UNREACHABLE};

use backtrail_routes::paths::guided::list_tours;
use backtrail_routes::paths::longest::{Legs, Progress};
use backtrail_routes::paths::pace::Pace;
use backtrail_routes::paths::problem::PathProblem;
use backtrail_routes::paths::query::Ends;
use backtrail_routes::paths::search::{Touring, Walking};
use backtrail_routes::paths::tours;
use backtrail_solver::symmetry::Element;
use backtrail_solver::variables::Variable;
use backtrail_solver::{Solution, StopCheck};
use backtrail_view::{Picture, Scene, Tracer};
use serde_json::Value;

use super::front::{Front, is_drawn};
use super::length::Length;
use super::trace::Moves;
use super::weighted::Weight;
use crate::families::costs::{Optimum, with_weights};
use crate::families::subgraphs;
use crate::family::methods::Walked;
use crate::family::{
    Counting, Decisions, Finding, Listing, Narrated, Offered, Optimising, Points, Presentation,
    Reader, Scope, Solver, Symmetric, Symmetries, Tree,
};
use crate::{Goal, Instance, Job, Style};

pub(super) const LEGS: &str = "legs";
const GUIDED: &str = "guided";
const TURNS: &str = "turns";

#[derive(Clone)]
pub(crate) struct Routes {
    pub(super) problem: PathProblem,
    /// The problem as it is drawn, which may have more arcs.
    pub(super) whole: PathProblem,
    pub(super) front: Arc<dyn Front>,
    pub(super) weights: Option<Arc<ExactWeights>>,
    /// Those of the problem as it is drawn.
    whole_weights: Option<Arc<ExactWeights>>,
    /// A search for the same routes that shows in a trace why other arcs are not taken.
    pub(super) explained: Option<Arc<dyn Solver>>,
    obstacle: Option<String>,
    /// Found with the longest length, and used again to list or count the routes that have it.
    legs: Arc<OnceLock<Legs>>,
}

impl Routes {
    pub(crate) fn instance(problem: PathProblem, front: impl Front + 'static) -> Instance {
        Instance::new(Self::new(problem, front))
    }

    pub(crate) fn new(problem: PathProblem, front: impl Front + 'static) -> Self {
        Self {
            obstacle: front.obstacle().or_else(|| obstacle(&problem, &front)),
            whole: problem.clone(),
            problem,
            front: Arc::new(front),
            weights: None,
            whole_weights: None,
            explained: None,
            legs: Arc::default(),
        }
    }

    /// The `weights` are in the order of the graph's arcs.
    pub(crate) fn weighted(self, weights: Option<ExactWeights>) -> Self {
        let weights = weights.map(Arc::new);
        Self { whole_weights: self.whole_weights.or(weights.clone()), weights, ..self }
    }

    /// The routes that keep to some of its arcs, which lead one way if they are `directed`.
    pub(super) fn along(&self, graph: Graph, directed: bool) -> Self {
        let problem = PathProblem::new(graph, directed, self.problem.query.clone());
        let obstacle = obstacle(&problem, &*self.front);
        Self {
            problem,
            obstacle,
            weights: None,
            explained: None,
            legs: Arc::default(),
            ..self.clone()
        }
    }

    /// The routes of a `problem` that differs only in the lengths that it allows.
    pub(super) fn of_lengths(&self, problem: PathProblem) -> Self {
        let mut whole = problem.clone();
        whole.graph = self.whole.graph.clone();
        Self { problem, whole, explained: None, ..self.clone() }
    }

    /// The most moves, if no other rule is about the length.
    pub(super) fn bound(&self) -> Option<u32> {
        self.problem.query.max_length.filter(|_| self.problem.least() == 0)
    }

    /// Makes the pass over the graph that a search for long routes begins with, where a stop is seen.
    pub(super) fn prepare(&self, job: &Job) -> Outcome<()> {
        if self.problem.query.visit_all || self.problem.min_length > 0 {
            self.problem.find_colours(&mut StopCheck::new(&job.run))?;
        }
        Ok(())
    }

    pub(super) fn traced<S>(&self, search: S, optimum: Option<Optimum>) -> Narrated<S, Moves<'_>> {
        Narrated(search, Moves { routes: self, optimum })
    }

    /// The problem with its weights, and no route on it.
    pub(super) fn weighted_scene(&self) -> Scene {
        let weights = self.whole_weights.as_ref().map(|weights| {
            let arcs = self.whole.graph.arcs().zip(&weights.units);
            (arcs.filter(|&(arc, _)| is_drawn(&self.whole, arc)).map(|it| *it.1), weights.places)
        });
        with_weights(self.front.scene(&self.whole), weights, None)
    }

    /// The longest routes of a problem that has a route.
    pub(super) fn legs(&self, job: &Job) -> Outcome<&Legs> {
        if let Some(legs) = self.legs.get() {
            return Ok(legs);
        }
        let legs = reporting(job, |progress| {
            Legs::find(&self.problem, job.resources(), Pace::USUAL, progress)
        })?;
        Ok(self.legs.get_or_init(|| legs))
    }
}

/// Has the job hear of the progress towards the longest route.
pub(super) fn reporting<T>(job: &Job, optimise: impl FnOnce(Progress) -> T) -> T {
    optimise(Progress {
        route: &|route| job.improve(route, route.len() as i64 - 1),
        bound: &|bound| job.bound(bound),
    })
}

/// Why there is no route, where one pass over the graph shows it.
fn obstacle(problem: &PathProblem, front: &dyn Front) -> Option<String> {
    let (query, noun) = (&problem.query, front.noun());
    if let Ends::Between { start, ref goals } = query.ends {
        let goal = if let [goal] = goals[..] { front.name(goal) } else { "a goal".into() };
        match problem.shortest() {
            None => {
                return Some(format!("{goal} cannot be reached from {}", front.name(start)));
            }
            Some(least) if !problem.allows_length(least) => {
                return Some(format!("the shortest route has length {least}"));
            }
            Some(0) if query.visit_all && problem.graph.vertices() > 1 => {
                return Some(format!("a route that starts at its goal visits no other {noun}"));
            }
            Some(_) => {}
        }
    }
    if !query.visit_all {
        return None;
    }
    if query.max_length.is_some() {
        let length = problem.graph.vertices() - 1;
        return Some(format!("a route through every {noun} has length {length}"));
    }
    let (graph, from) =
        problem.start().map_or((problem.undirected(), 0), |start| (&problem.graph, start));
    let apart = graph.distances(&[from]).iter().position(|&distance| distance == UNREACHABLE)?;
    Some(format!("{} cannot be reached from {}", front.name(apart as u32), front.name(from)))
}

impl Presentation for Routes {
    fn title(&self) -> String {
        self.front.title()
    }

    fn identity(&self) -> Vec<i64> {
        let weights = self.weights.iter().flat_map(|weights| weights.identity(false));
        self.problem.identity().into_iter().chain(weights).collect()
    }

    /// That a route uses a vertex or, since a tour uses them all, that a vertex is its first, second
    /// or later one.
    fn decisions(&self) -> Decisions<'_> {
        let vertices = 0..self.problem.graph.vertices();
        if self.problem.query.visit_all {
            let steps = vertices.clone();
            Box::new(vertices.flat_map(move |vertex| {
                steps.clone().map(move |step| Variable::Entry(step).is(vertex as i64))
            }))
        } else {
            Box::new(vertices.map(|vertex| Variable::Copies(vertex).is(1)))
        }
    }

    fn decision_name(&self, decision: Decision) -> String {
        match Variable::of(decision) {
            Variable::Entry(step) => {
                format!("{}={}", self.front.name(decision.low as u32), step + 1)
            }
            Variable::Copies(vertex) => self.front.name(vertex as u32),
        }
    }

    fn decision_order(&self, decision: Decision) -> (i64, i64) {
        match Variable::of(decision) {
            Variable::Entry(step) => (decision.low, step as i64),
            Variable::Copies(vertex) => (vertex as i64, 0),
        }
    }

    fn board(&self) -> Option<Scene> {
        Some(self.front.scene(&self.whole))
    }

    fn places(&self, decision: Decision) -> Vec<(usize, Option<String>)> {
        let (vertex, step) = self.decision_order(decision);
        vec![(vertex as usize, self.problem.query.visit_all.then(|| (step + 1).to_string()))]
    }

    fn nouns(&self) -> (&'static str, &'static str) {
        (self.front.noun(), "step number")
    }

    fn value(&self, solution: &[i64]) -> i128 {
        self.total(solution)
    }

    fn value_places(&self) -> u32 {
        self.weights.as_ref().map_or(0, |weights| weights.places)
    }

    fn styles(&self) -> &'static [Style] {
        self.front.styles()
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        self.front.line(solution, out);
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        let mut scene = self.weighted_scene();
        let mut before = solution.last().filter(|_| self.problem.query.ends == Ends::Closed);
        for (step, vertex) in solution.iter().enumerate() {
            let mut mark = self.front.mark(&self.problem, *vertex as u32, step);
            mark.from = before.replace(vertex).map(|&before| before as usize);
            scene.set(*vertex as usize, mark);
        }
        scene
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        self.front.picture(solution).unwrap_or_else(|| Picture::framed(&self.scene(solution)))
    }

    fn data(&self, solution: &[i64]) -> Value {
        self.front.data(solution)
    }
}

impl Solver for Routes {
    /// A vertex that must not be used loses its arcs. The longest length belongs to the whole graph.
    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Solver>> {
        let (problem, vertex) = (&self.problem, !decision.variable as u32);
        let is_whole_route = problem.start() == Some(vertex) && problem.is_goal(vertex);
        if holds || problem.least() > 0 || problem.query.visit_all || is_whole_route {
            return None;
        }
        let is_kept = |&(from, to): &(u32, u32)| from != vertex && to != vertex;
        let weights = self.weights.as_deref().map(|all| {
            let kept = problem.graph.arcs().zip(&all.units).filter(|(arc, _)| is_kept(arc));
            ExactWeights { units: kept.map(|(_, &weight)| weight).collect(), ..*all }
        });
        let graph =
            Graph::from_arcs(problem.graph.vertices(), problem.graph.arcs().filter(is_kept));
        Some(Arc::new(self.along(graph, problem.is_directed()).weighted(weights)))
    }

    /// A tour's vertices come with their steps, and another route's in their order.
    fn solution_of(&self, decisions: &[Decision]) -> Option<Solution> {
        let mut steps = Vec::from_iter(decisions.iter().map(|&it| match Variable::of(it) {
            Variable::Entry(step) => (step, it.low),
            Variable::Copies(vertex) => (0, vertex as i64),
        }));
        steps.sort_by_key(|step| step.0);
        Some(Vec::from_iter(steps.into_iter().map(|step| step.1))).filter(|it| self.accepts(it))
    }

    fn objective(&self, solution: &[i64], _: &Job) -> Offered<i128> {
        Ok((self.weights.is_some() || !self.problem.query.visit_all).then(|| self.total(solution)))
    }

    fn histogram(&self, job: &Job) -> Offered<Histogram> {
        self.bounded_histogram(job)
    }

    fn circuit(&self, scope: Scope, job: &Job) -> Offered<Compiled> {
        self.compiled(scope, &job.run)
    }

    /// Where no circuit answers, a restricted count is a listing itself.
    fn counts_one_by_one(&self) -> bool {
        true
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        self.prepare(job)?;
        Ok(if self.problem.query.visit_all {
            Walked::plain(1, Touring::new(&self.problem, true).within(&job.run, job.threads)?)
        } else {
            Walked::plain(1, Walking::new(&self.problem, true).within(&job.run, job.threads)?)
        })
    }

    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()> {
        if let Some(explained) = &self.explained {
            explained.trace(prune, tracer)
        } else if self.problem.query.visit_all {
            tracer.follow(self.traced(Touring::new(&self.problem, prune), None))
        } else {
            tracer.follow(self.traced(Walking::new(&self.problem, prune), None))
        }
    }

    fn has_pruning(&self) -> bool {
        true
    }

    fn obstacle(&self) -> Option<String> {
        self.obstacle.clone()
    }

    fn counting(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        self.prepare(job)?;
        self.fastest_counting(job)
    }

    fn listing(&self, job: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        let is_long = self.problem.query.visit_all || self.problem.min_length > 0;
        Ok(is_long.then(|| Box::new(self) as Box<dyn Listing>).filter(|own| job.allows(own.name())))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        let is_direct = !self.problem.query.visit_all && self.problem.min_length == 0;
        self.front.finding().or(Some(if is_direct { &self.problem } else { self }))
    }

    fn optimising(&self, goal: Goal) -> Option<Box<dyn Optimising + '_>> {
        match &self.weights {
            Some(weights) => Some(Box::new(Weight::new(self, weights, goal))),
            None => (!self.problem.query.visit_all)
                .then(|| Box::new(Length { routes: self, goal }) as _),
        }
    }

    fn symmetric(&self) -> Option<&dyn Symmetric> {
        Some(self)
    }
}

impl Symmetric for Routes {
    fn symmetries(&self, _: &Job) -> Offered<Symmetries> {
        Ok(self.front.symmetries())
    }

    /// A tour with a direction is fixed only if each of its vertices is.
    fn count_fixed(
        &self,
        (points, element): (&Points, &Element),
        total: &Count,
        job: &Job,
    ) -> Offered<Count> {
        match points {
            Points::Cycle(_) => {
                subgraphs::count_fixed_tours(&self.problem.graph, element, total, job)
            }
            _ => Ok(Some(Count::ZERO)),
        }
    }
}

/// Tours, or the longest routes.
impl Listing for &Routes {
    fn name(&self) -> &'static str {
        if self.problem.query.visit_all { GUIDED } else { LEGS }
    }

    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()> {
        if !self.problem.query.visit_all {
            return self.legs(job)?.list(job.resources(), reader);
        }
        self.prepare(job)?;
        // A kind of problem that builds its own tours has a theory of when there are none.
        let may_have_none = self.front.finding().is_none();
        list_tours(&self.problem, may_have_none, (job.resources(), Pace::USUAL), reader)
    }
}

/// A tour, or a longest route.
impl Finding for Routes {
    fn name(&self) -> &'static str {
        if self.problem.query.visit_all { TURNS } else { LEGS }
    }

    fn find(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        if self.problem.query.visit_all {
            self.prepare(job)?;
            Ok(tours::find(&self.problem, wanted, job.resources(), Pace::USUAL)?)
        } else {
            self.legs(job)?.some(wanted, self.front.solves_in_order(), job.resources())
        }
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.problem.is_route(solution)
    }
}

/// The first route. The search never has to turn back for it, so more threads would only be in the way.
impl Finding for PathProblem {
    fn name(&self) -> &'static str {
        "depth-first"
    }

    fn find(&self, _: usize, job: &Job) -> Outcome<Vec<Solution>> {
        let search = Walking::new(self, true).within(&job.run, 1)?;
        Ok(Vec::from_iter(Search::within(search, &job.run).first()?))
    }

    fn is_exhaustive(&self) -> bool {
        false
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.is_route(solution)
    }
}
