//! The family itself: what the verbs ask of it, and who answers.

use std::sync::{Arc, OnceLock};

use backtrail::{Count, Decision, Outcome};
use backtrail_circuit::{Compiled, Histogram};
use backtrail_routes::subgraphs::cheapest_tours::CheapestTours;
use backtrail_routes::subgraphs::direct;
use backtrail_routes::subgraphs::finding::{Known, find};
use backtrail_routes::subgraphs::search::{EdgeSearch, Fault};
use backtrail_routes::subgraphs::wanted::{Shape, Wanted};
use backtrail_solver::symmetry::Element;
use backtrail_solver::variables::{Variable, members};
use backtrail_solver::{Solution, StopCheck};
use backtrail_view::{Picture, Scene, Tracer};
use serde_json::Value;

use super::counting::{AsRoutes, SALESMAN, sweeping};
use super::drawing::Drawing;
use super::few_edges::Searched;
use super::optimum::Objective;
use super::population::Wilson;
use super::probability::Chances;
use super::trace::Edges;
use super::{edges, solution};
use crate::family::methods::{TURNS, Walked};
use crate::family::{
    Counting, Decisions, Finding, Listing, Narrated, Offered, Optimising, Points, Population,
    Premises, Presentation, Probability, Restriction, Scope, Solver, Symmetric, Symmetries, Tree,
};
use crate::{Goal, Job};

/// The nanoseconds for a varied solution by a direct method.
const GUESSING_TIME: f64 = if cfg!(test) { 1e4 } else { 2e8 };

pub(super) struct Subgraphs {
    pub(super) wanted: Wanted,
    pub(super) drawing: Arc<Drawing>,
    pub(super) chances: Option<Arc<Chances>>,
    /// The solutions that came with the optimum.
    pub(super) known: Known,
    pub(super) as_routes: OnceLock<Option<AsRoutes>>,
    /// Why the plain search refuses its root. The other methods run only where it does not.
    pub(super) obstacle: Option<Fault>,
}

impl Subgraphs {
    pub(super) fn new(wanted: Wanted, drawing: Drawing, chances: Option<Chances>) -> Self {
        Self::of(wanted, Arc::new(drawing), chances.map(Arc::new), Known::default())
    }

    fn of(
        wanted: Wanted,
        drawing: Arc<Drawing>,
        chances: Option<Arc<Chances>>,
        known: Known,
    ) -> Self {
        let obstacle = EdgeSearch::new(&wanted, true).obstacle;
        Self { wanted, drawing, chances, known, as_routes: OnceLock::new(), obstacle }
    }

    /// The same problem with fewer solutions, among which may be some that were `known`.
    pub(super) fn kept(&self, wanted: Wanted, mut known: Known) -> Arc<dyn Solver> {
        known.solutions.retain(|edges| wanted.accepts(edges));
        Arc::new(Self::of(wanted, self.drawing.clone(), self.chances.clone(), known))
    }
}

impl Presentation for Subgraphs {
    fn title(&self) -> String {
        self.drawing.title()
    }

    fn identity(&self) -> Vec<i64> {
        let Wanted { graph, shape, degrees, size, fixed, .. } = &self.wanted;
        let wide = |numbers: &[u32]| Vec::from_iter(numbers.iter().copied().map(i64::from));
        let own = match shape {
            Shape::Connected(terminals) => wide(terminals),
            Shape::Links(pairs) => wide(&pairs.concat()),
            Shape::Cycle if graph.is_directed => vec![1],
            Shape::Partition(rule, _) => {
                let sizes = self.drawing.graph.sizes.iter().flat_map(|it| it.units.iter().copied());
                let all = [rule.parts.into(), rule.least, rule.most].into_iter().chain(sizes);
                all.map(u64::cast_signed).collect()
            }
            _ => Vec::new(),
        };
        let lengths = [self.drawing.kind as usize, own.len(), degrees.len(), fixed.len()];
        let ranges = degrees.iter().chain([size]).flat_map(|range| [*range.start(), *range.end()]);
        let choices = fixed.iter().map(|fixed| fixed.map_or(2, u32::from));
        let numbers = ranges.chain(graph.ends.concat()).chain(choices);
        let weights = self.drawing.graph.weights.iter().flat_map(|it| it.identity(false));
        lengths
            .map(|length| length as i64)
            .into_iter()
            .chain(own)
            .chain(numbers.map(i64::from))
            .chain(weights)
            .collect()
    }

    /// That an edge is taken.
    fn decisions(&self) -> Decisions<'_> {
        Box::new((0..self.wanted.fixed.len()).map(|edge| Variable::Copies(edge).is(1)))
    }

    fn decision_name(&self, decision: Decision) -> String {
        self.drawing.edge(!decision.variable as u32)
    }

    fn board(&self) -> Option<Scene> {
        Some(self.drawing.empty_scene())
    }

    fn places(&self, decision: Decision) -> Vec<(usize, Option<String>)> {
        vec![(self.drawing.place(!decision.variable as u32), None)]
    }

    fn value(&self, solution: &[i64]) -> i128 {
        let weights = self.drawing.graph.weights.as_ref();
        solution.iter().map(|&edge| weights.map_or(1, |weights| weights.units[edge as usize])).sum()
    }

    fn value_places(&self) -> u32 {
        self.drawing.graph.weights.as_ref().map_or(0, |weights| weights.places)
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        self.drawing.line(solution, out);
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        self.drawing.scene(solution)
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        self.drawing.picture(solution)
    }

    fn pictures_are_blocks(&self) -> bool {
        self.drawing.graph.grid.is_some()
    }

    fn data(&self, solution: &[i64]) -> Value {
        self.drawing.data(solution)
    }
}

impl Solver for Subgraphs {
    fn objective(&self, solution: &[i64], _: &Job) -> Offered<i128> {
        Ok(Some(self.value(solution)))
    }

    fn histogram(&self, job: &Job) -> Offered<Histogram> {
        let size = &self.wanted.size;
        let is_alike = size.start() == size.end() && self.drawing.graph.weights.is_none();
        if is_alike {
            crate::family::methods::one_bar(self, (*size.start()).into(), job)
        } else {
            Ok(None)
        }
    }

    fn circuit(&self, scope: Scope, job: &Job) -> Offered<Compiled> {
        let is_swept = scope.are_many && self.obstacle.is_none() && !self.names_salesman(job);
        if is_swept { self.compiled(&job.run) } else { Ok(None) }
    }

    fn population(&self, rest: &[Restriction], scope: Scope) -> Option<Box<dyn Population + '_>> {
        if !scope.are_many || self.obstacle.is_some() {
            None
        } else if self.has_formula() {
            self.fixed_edges().next().is_none().then(|| Box::new(Wilson(&self.wanted.graph)) as _)
        } else {
            let is_searched = self.wanted.has_few_edges() && rest.is_empty();
            is_searched.then(|| Box::new(Searched(&self.wanted)) as _)
        }
    }

    fn varied(&self, seed: u64, job: &Job) -> Offered<Solution> {
        if let Some(tours) = CheapestTours::new(&self.wanted, sweeping(job)) {
            return Ok(tours.varied(seed, &job.run)?.map(|edges| solution(&edges)));
        }
        let guessed =
            direct::guess(&self.wanted, seed, GUESSING_TIME, &mut StopCheck::new(&job.run))?;
        Ok(guessed.filter(|edges| self.wanted.accepts(edges)).map(|edges| solution(&edges)))
    }

    fn premises(&self, _: bool) -> Option<Box<dyn Premises + '_>> {
        Some(Box::new(self))
    }

    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Solver>> {
        self.narrowed_by_all(&[(decision, holds)])
    }

    fn narrowed_by_all(&self, decisions: &[(Decision, bool)]) -> Option<Arc<dyn Solver>> {
        let mut wanted = self.wanted.clone();
        for &(decision, holds) in decisions {
            for value in [false, true].into_iter().filter(|&it| decision.allows(it.into()) != holds)
            {
                wanted.fix(!decision.variable as u32, !value);
            }
        }
        Some(self.kept(wanted, self.known.clone()))
    }

    fn solution_of(&self, decisions: &[Decision]) -> Option<Solution> {
        Some(members(decisions)).filter(|edges| self.accepts(edges))
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        // Only to see that each thread's copy fits.
        job.run.reserve(EdgeSearch::bytes(&self.wanted).saturating_mul(job.threads.max(1)))?;
        Ok(Walked::plain(1, EdgeSearch::new(&self.wanted, true)))
    }

    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()> {
        tracer.follow(Narrated(
            EdgeSearch::explained(&self.wanted, prune),
            Edges::new(&self.drawing, &self.wanted),
        ))
    }

    fn has_pruning(&self) -> bool {
        true
    }

    fn obstacle(&self) -> Option<String> {
        self.obstacle.map(|fault| self.drawing.obstacle(fault, &self.wanted))
    }

    fn counting(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        Ok(self.fastest_counting(job)?)
    }

    fn listing(&self, job: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        Ok(self.short_cycles(job)?.map(|short| short as _).or_else(|| self.guided(job)))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        Some(self)
    }

    fn optimising(&self, goal: Goal) -> Option<Box<dyn Optimising + '_>> {
        Some(Box::new(Objective::new(self, goal, self.drawing.graph.weights.as_ref())))
    }

    fn probability(&self) -> Option<&dyn Probability> {
        self.chances.as_ref().map(|_| self as _)
    }

    fn symmetric(&self) -> Option<&dyn Symmetric> {
        Some(self)
    }
}

impl Symmetric for Subgraphs {
    fn symmetries(&self, _: &Job) -> Offered<Symmetries> {
        Ok(self.drawing.graph.grid.map(|grid| super::symmetry::symmetries(&self.wanted, grid)))
    }

    fn count_fixed(
        &self,
        (_, element): (&Points, &Element),
        total: &Count,
        job: &Job,
    ) -> Offered<Count> {
        super::symmetry::count_fixed(&self.wanted, element, total, job)
    }
}

impl Finding for Subgraphs {
    fn name(&self) -> &'static str {
        TURNS
    }

    fn name_for(&self, job: &Job) -> &'static str {
        if self.names_salesman(job) { SALESMAN } else { TURNS }
    }

    fn find(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        let found =
            find(&self.wanted, self.known.clone(), (wanted, sweeping(job)), job.resources())?;
        Ok(found.iter().map(|edges| solution(edges)).collect())
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.wanted.accepts(&edges(solution))
    }
}
