//! Any presentation as a family: the one place where models meet the verbs.

use std::ops::ControlFlow;
use std::sync::Arc;

use backtrail::{
    Checkpoint, Count, Decision, InputError, Memo, Outcome, Reason, Run, Search, Shard,
};
use backtrail_circuit::Histogram;
use backtrail_cp::count::ComponentCounter;
use backtrail_cp::expressions::builder::Model;
use backtrail_cp::expressions::operation::Bounds;
use backtrail_cp::search::plain::ModelSearch;
use backtrail_cp::task::{Improved, Task};
use backtrail_solver::cut::Cut;
use backtrail_solver::symmetry::Element;
use backtrail_solver::variables::Variable;
use backtrail_solver::{Estimate, Resources, Solution};
use backtrail_view::{Layout, Picture, Scene, Tracer};
use parking_lot::Mutex;
use serde_json::Value;

use super::presentation::{Prepared, Presentation};
use super::survey::Recorded;
use crate::family::methods::{Formula, Known, TURNS, Tuned, Walked};
use crate::family::{
    Counting, DECLARED_CUT, Decisions, Family, Finding, Listing, Offered, Optimising, Points,
    Premises, Scope, Survey, Symmetries, Tree,
};
use crate::{Error, Goal, Job, Style};

const PARTS: &str = "parts";
const SCORES: &str = "summed scores";
const GUIDED: &str = "guided";
/// The work that summed scores get on a count, though the search found the optimum first.
const TRIAL_OF_SCORES: u64 = 1 << 22;

/// So many of an output's values are looked through for one that is not written as its number.
const MOST_NAMED_VALUES: usize = 1 << 16;

/// A presentation's instance, for [`Instance::new`](crate::Instance::new). Clones are cheap.
#[derive(Clone)]
pub(crate) struct Modelled {
    presentation: Arc<dyn Presentation>,
    /// The optimum, if only the solutions that reach it are wanted.
    optimum: Option<i64>,
    /// How the last optimisation ended, and how the one did that found `optimum`.
    last_improved: Arc<Mutex<Improved>>,
    improved: Improved,
    /// Outputs that are kept within bounds.
    assumed: Vec<(usize, Bounds)>,
    /// The model with some values of outputs ruled out, if any are.
    narrowed: Option<Arc<Prepared>>,
    excluded: Vec<Decision>,
}

impl Modelled {
    pub(crate) fn new(presentation: impl Presentation) -> Self {
        let presentation = Arc::new(presentation);
        Self {
            presentation,
            optimum: None,
            last_improved: Arc::default(),
            improved: Improved::default(),
            assumed: Vec::new(),
            narrowed: None,
            excluded: Vec::new(),
        }
    }

    pub(crate) fn is_restricted(&self) -> bool {
        !self.assumed.is_empty() || !self.excluded.is_empty()
    }

    /// Another model of the same outputs, with the restrictions of this one.
    pub(crate) fn remodelled(&self, presentation: impl Presentation) -> Self {
        let mut other = Self { assumed: self.assumed.clone(), ..Self::new(presentation) };
        other.exclude(&self.excluded);
        other
    }

    /// The same, with another model of its outputs.
    pub(super) fn with_model(&self, model: Model) -> Result<Self, InputError> {
        let narrowed = Some(Arc::new(Prepared::new(model)?));
        let improved = Improved { learnt: None, ..self.improved.clone() };
        Ok(Self { narrowed, improved, last_improved: Arc::default(), ..self.clone() })
    }

    pub(super) fn givens(&self) -> Vec<(usize, i64)> {
        self.presentation.givens()
    }

    fn exclude(&mut self, decisions: &[Decision]) {
        if !decisions.is_empty() {
            let mut model = self.prepared().model.clone();
            decisions.iter().for_each(|it| model.rule_out(it.variable as usize, it.low..=it.high));
            self.narrowed = Some(Arc::new(Prepared::of_checked(model)));
            self.excluded.extend(decisions);
        }
    }

    /// The least and the greatest value that a solution may have, and whether more is better.
    pub(super) fn range_of_values(&self) -> Option<(i128, i128, bool)> {
        let model = &self.prepared().model;
        let bounds = |node| model.graph.bounds(node);
        if self.presentation.is_scored_by_highest() {
            let all = model.output_nodes().into_iter().map(bounds);
            return all
                .reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
                .map(|(low, high)| (low, high, false));
        }
        model.objective.map(|it| (bounds(it.node).0, bounds(it.node).1, it.maximize))
    }

    /// With only the solutions that have a value within bounds, one of which is the best possible.
    pub(super) fn with_values_within(&self, (low, high): Bounds) -> Self {
        let (mut kept, mut model) = (self.clone(), self.prepared().model.clone());
        match model.objective {
            Some(objective) => {
                let is_within = model.member(model.total(objective.node), low as i64..=high as i64);
                let guard = model.truth(is_within);
                model.guards.push(guard);
                kept.narrowed = Some(Arc::new(Prepared::of_checked(model)));
            }
            None => {
                let outputs = 0..model.output_nodes().len();
                kept.assumed.extend(outputs.map(|output| (output, (i64::MIN.into(), high))));
            }
        }
        kept
    }

    pub(super) fn prepared(&self) -> &Prepared {
        self.narrowed.as_deref().unwrap_or(self.presentation.prepared())
    }

    /// Hands `reader` ever better solutions, each with its objective, on the calling thread. It returns
    /// the last objective, which is the optimum unless the reader broke off; `None` means that there is
    /// no solution or no objective.
    pub(crate) fn improve(
        &self,
        resources: Resources,
        bound: impl FnOnce(i64),
        reader: impl FnMut(&[i64], i64) -> ControlFlow<()>,
    ) -> Outcome<Option<i64>> {
        let improved = self.task(resources.run)?.improve(resources, bound, reader)?;
        let optimum = improved.optimum;
        *self.last_improved.lock() = improved;
        Ok(optimum)
    }

    pub(super) fn task(&self, run: &Run) -> Outcome<Task<'_>> {
        if let Some(refusal) = self.presentation.refusal() {
            return Err(Reason::failed(refusal).into());
        }
        let (network, orders) = (self.prepared().network(run)?, &self.prepared().orders);
        let givens = self.presentation.givens().into_iter();
        let givens = givens.map(|(output, value)| (output, (value.into(), value.into())));
        let assumed = givens.chain(self.assumed.iter().copied());
        let assumed = assumed.map(|(output, bounds)| (network.outputs[output], bounds)).collect();
        let (model, learnt) = (&self.prepared().model, self.improved.learnt.as_ref());
        Ok(Task { model, network, orders, assumed, optimum: self.optimum, learnt })
    }

    pub(crate) fn search(&self, run: &Run) -> Outcome<ModelSearch<'_>> {
        self.task(run)?.search(run)
    }

    /// The presentation's [`at_most_one`](Presentation::at_most_one), for a job that is whole and unsaved.
    fn at_most_one(&self, job: &Job) -> Offered<(&'static str, Option<Solution>)> {
        let is_whole = job.shard.is_none() && job.checkpoint.is_none();
        let is_own = !self.is_restricted() && self.narrowed.is_none() && self.optimum.is_none();
        if !is_whole || !is_own {
            return Ok(None);
        }
        let is_allowed = |finding: &dyn Finding| job.allows(finding.name());
        match self.presentation.finding().is_some_and(is_allowed) {
            true => self.presentation.at_most_one(job),
            false => Ok(None),
        }
    }

    /// The count of the optimal solutions by summed scores, if that is asked for or is seen to pay.
    fn summed_count(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        if self.optimum.is_none() || job.shard.is_some() || !job.allows(SCORES) {
            return Ok(None);
        }
        let count = |work, run: &Run| self.task(run)?.count_optimal(work, run);
        if job.names(SCORES) || self.improved.is_summed {
            return Ok(Some(Formula::named(SCORES, move |run| match count(u64::MAX, run)? {
                Some(count) => Ok(count),
                None => self.count_in_one_piece(&Job::new(run), run),
            })));
        }
        Ok(count(TRIAL_OF_SCORES, &job.run)?
            .map(|count| Formula::named(SCORES, |_| Ok(count)) as _))
    }

    /// Counts the job's part of it on the calling thread, within `run`.
    fn count_in_one_piece(&self, job: &Job, run: &Run) -> Outcome<Count> {
        let search = Search::within(self.task(run)?.counter(Memo::new(run), run)?, run);
        job.part_of(search).count_tuned().map_err(|stopped| stopped.with(()))
    }

    /// The optimum by bisection, asking the plain search each time whether there is any solution.
    fn bisect(&self, job: &Job) -> Outcome<Option<i64>> {
        let model = &self.prepared().model;
        let Some(objective) = model.objective else { return Ok(None) };
        let is_reached = |bounds| -> Outcome<bool> {
            let mut task = self.task(&job.run)?;
            task.assumed.extend(task.network.objective.map(|(var, _)| (var, bounds)));
            Ok(job.search(task.search(&job.run)?.rooted()?).first()?.is_some())
        };
        let (mut low, mut high) = model.graph.bounds(objective.node);
        if !is_reached((low, high))? {
            return Ok(None);
        }
        while low < high {
            let middle = (low + high) >> 1;
            let (lower, upper) = ((low, middle), (middle + 1, high));
            let (better, worse) = if objective.maximize { (upper, lower) } else { (lower, upper) };
            (low, high) = if is_reached(better)? { better } else { worse };
        }
        Ok(Some(low as i64))
    }
}

impl Family for Modelled {
    fn title(&self) -> String {
        self.presentation.title()
    }

    fn identity(&self, revision: u32) -> Vec<i64> {
        let givens = self
            .presentation
            .givens()
            .into_iter()
            .flat_map(|(output, value)| [output as i64, value]);
        let model = match revision {
            1 => crate::compat::simplified_identity(&self.prepared().model),
            _ => self.presentation.input(),
        };
        model.into_iter().chain(givens).collect()
    }

    fn decisions(&self) -> Decisions<'_> {
        let model = &self.presentation.prepared().model;
        Box::new(model.output_nodes().into_iter().enumerate().flat_map(move |(output, node)| {
            let values = model.values_of(node).runs().to_vec();
            let values = values.into_iter().flat_map(|(low, high)| low..=high);
            values.map(move |value| Variable::Entry(output).is(value))
        }))
    }

    fn decision_name(&self, decision: Decision) -> String {
        let output = decision.variable as usize;
        let (subject, value) =
            (self.presentation.subject(output), self.presentation.text(output, decision.low));
        format!("{subject}={value}")
    }

    fn decision_named(&self, name: &str) -> Option<Decision> {
        let model = &self.presentation.prepared().model;
        model.output_nodes().into_iter().enumerate().find_map(|(output, node)| {
            let text = name.strip_prefix(&self.presentation.subject(output))?.strip_prefix('=')?;
            let values = model.values_of(node);
            let few =
                values.runs().iter().flat_map(|&(low, high)| low..=high).take(MOST_NAMED_VALUES);
            let written = |text: &str| {
                let is_it = |&value: &i64| self.presentation.text(output, value) == text;
                few.clone().chain(text.parse()).find(is_it)
            };
            // A truth value and its number stand for each other.
            let truths = [("true", "1"), ("1", "true"), ("false", "0"), ("0", "false")];
            let other = || truths.iter().find(|pair| pair.0 == text).and_then(|it| written(it.1));
            let value = written(text).or_else(other)?;
            Some(Variable::Entry(output).is(value))
        })
    }

    fn board(&self) -> Option<Scene> {
        let scene = self.presentation.empty_scene(self.prepared().model.output_nodes().len());
        Some(scene).filter(|scene| !matches!(scene.layout(), Layout::Table { .. }))
    }

    fn place(&self, decision: Decision) -> (usize, Option<String>) {
        let output = decision.variable as usize;
        (self.presentation.place(output), Some(self.presentation.text(output, decision.low)))
    }

    fn objective(&self, solution: &[i64], job: &Job) -> Offered<i128> {
        if self.presentation.is_scored_by_highest() {
            return Ok(solution.iter().max().map(|&highest| highest.into()));
        }
        let mut fixed = Self { last_improved: Arc::default(), ..self.clone() };
        fixed
            .assumed
            .extend(solution.iter().map(|&value| (value.into(), value.into())).enumerate());
        Ok(fixed.improve(job.resources(), drop, |_, _| ControlFlow::Continue(()))?.map(i128::from))
    }

    fn histogram(&self, job: &Job) -> Offered<Histogram> {
        self.histogram_by_counts(job).map(Some)
    }

    fn survey<'a>(&'a self, scope: Scope<'a>, job: &Job) -> Offered<Box<dyn Survey + 'a>> {
        let task = self.task(&job.run)?;
        Ok(scope.within.is_empty().then(|| Box::new(Recorded(task)) as _))
    }

    fn premises(&self, _: bool) -> Option<Box<dyn Premises + '_>> {
        Some(Box::new((self, self.presentation.written())))
    }

    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Family>> {
        let (mut narrowed, output) = (self.clone(), decision.variable as usize);
        (narrowed.last_improved, narrowed.improved.learnt) = (Arc::default(), None);
        if holds {
            narrowed.assumed.push((output, (decision.low.into(), decision.high.into())));
        } else {
            narrowed.exclude(&[decision]);
            narrowed.prepared().model.check().ok()?;
        }
        Some(Arc::new(narrowed))
    }

    fn symmetries(&self, job: &Job) -> Offered<Symmetries> {
        self.presentation.symmetries(job)
    }

    fn check_symmetry(&self, points: &Points, element: &Element, job: &Job) -> Result<(), Error> {
        if self.presentation.is_scored_by_highest() {
            return Err(InputError::new(
                "to declare a symmetry of a colouring, write it as a model",
            )
            .into());
        }
        self.prove_symmetry(points, element, job)
    }

    fn count_fixed(
        &self,
        (points, element): (&Points, &Element),
        _: &Count,
        job: &Job,
    ) -> Offered<Count> {
        self.fixed_solutions(points, element, job)
    }

    fn counting_orbits(
        &self,
        symmetries: &dyn Fn() -> Offered<Symmetries>,
        job: &Job,
    ) -> Offered<Box<dyn Counting + '_>> {
        let symmetries = if self.optimum.is_some() { None } else { symmetries()? };
        symmetries.map_or(Ok(None), |symmetries| self.by_orbits(&symmetries, job))
    }

    fn cut(&self, shard: Shard, job: &Job) -> Outcome<Option<Cut>> {
        if job.revision(DECLARED_CUT) < DECLARED_CUT {
            return Ok(None);
        }
        Cut::new(&mut self.search(&job.run)?, shard, job.cut, &job.run).map(Some)
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        Ok(Walked::plain(job.revision(DECLARED_CUT), self.search(&job.run)?.rooted()?))
    }

    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()> {
        super::trace::follow(&self.task(tracer.run())?, &*self.presentation, prune, tracer)
    }

    fn heading(&self) -> Option<String> {
        Some(self.presentation.heading())
    }

    fn has_pruning(&self) -> bool {
        true
    }

    fn obstacle(&self) -> Option<String> {
        self.presentation.obstacle().map(|obstacle| obstacle.reason)
    }

    fn counting(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        if let Some((name, only)) = self.at_most_one(job)? {
            return Ok(Some(Formula::named(name, move |_| Ok(u64::from(only.is_some()).into()))));
        } else if let Some(summed) = self.summed_count(job)? {
            return Ok(Some(summed));
        }
        let (task, run) = (self.task(&job.run)?, &job.run);
        let tuned =
            Tuned::named(PARTS, job.revision(DECLARED_CUT), task.counter(Memo::new(run), run)?);
        let is_linear = task.count_order(run)?.is_linear;
        Ok(Some(if is_linear { Box::new(Linear { family: self, tuned }) } else { tuned }))
    }

    fn listing(&self, job: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        if let Some((name, only)) = self.at_most_one(job)? {
            return Ok(Some(Box::new(Known { name, only })));
        }
        Ok(Some(Walked::named(GUIDED, 1, self.task(&job.run)?.guided(&job.run)?)))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        self.presentation.finding().filter(|_| !self.is_restricted()).or(Some(self))
    }

    fn optimising(&self, goal: Goal) -> Option<Box<dyn Optimising + '_>> {
        let own = || self.prepared().model.objective.map(|_| Box::new(self.clone()) as _);
        self.presentation.optimising(self).or_else(own).filter(|_| goal == Goal::Best)
    }

    fn styles(&self) -> &'static [Style] {
        self.presentation.styles()
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        self.presentation.line(solution, out);
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        self.presentation.scene(solution)
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        self.presentation.picture(solution)
    }

    fn data(&self, solution: &[i64]) -> Value {
        self.presentation.data(solution)
    }
}

/// A count in a linear order. Probes cannot see what its cache will save, and would forecast ages for
/// a count of seconds, so its estimate is a trial.
struct Linear<'a> {
    family: &'a Modelled,
    tuned: Box<Tuned<ComponentCounter<'a>>>,
}

impl Counting for Linear<'_> {
    fn method(&self) -> (&'static str, u32) {
        self.tuned.method()
    }

    fn can_shard(&self) -> bool {
        true
    }

    fn count(self: Box<Self>, job: &Job, checkpoint: Option<&Checkpoint>) -> Outcome<Count, Count> {
        self.tuned.count(job, checkpoint)
    }

    fn estimate(self: Box<Self>, job: &Job, _: u64) -> Outcome<Estimate> {
        Estimate::by_trial(&job.run, |trial| self.family.count_in_one_piece(job, trial))
    }
}

impl Finding for Modelled {
    fn name(&self) -> &'static str {
        TURNS
    }

    fn find(&self, job: &Job) -> Outcome<Option<Solution>> {
        Ok(self.task(&job.run)?.find(1, job.resources())?.pop())
    }

    fn find_two(&self, job: &Job) -> Outcome<Option<Vec<Solution>>> {
        self.task(&job.run)?.find(2, job.resources()).map(Some)
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        let completes = |mut search: ModelSearch| {
            let outputs = search.solver.network.outputs.iter().zip(solution);
            let values = outputs.map(|(&var, &value)| (var, (value.into(), value.into())));
            search.is_refuted = search.is_refuted || search.solver.assume(values).is_err();
            search.rooted().is_ok_and(|search| !search.is_refuted)
        };
        self.search(&Run::new()).is_ok_and(completes)
    }
}

impl Optimising for Modelled {
    fn name(&self) -> &'static str {
        if self.maximizes() { "maximum" } else { "minimum" }
    }

    fn maximizes(&self) -> bool {
        self.prepared().model.objective.is_some_and(|objective| objective.maximize)
    }

    fn optimum(&self, job: &Job, plain: bool) -> Outcome<Option<i64>> {
        if plain {
            self.bisect(job)
        } else {
            self.improve(
                job.resources(),
                |bound| job.bound(bound),
                |solution, value| {
                    job.improve(solution, value);
                    ControlFlow::Continue(())
                },
            )
        }
    }

    fn keep_to(&self, optimum: i64) -> Arc<dyn Family> {
        let improved = self.last_improved.lock().clone();
        Arc::new(Self { optimum: Some(optimum), improved, ..self.clone() })
    }
}
