//! A caller's own problem as an instance, so that it gets the same verbs as the families.

use std::sync::Arc;

use backtrail::{
    Decision, InputError, Keyed, Objective, Optimal, Outcome, Problem, Reason, Run, Stop,
};
use backtrail_circuit::descent::Key;
use backtrail_circuit::{Draws, Histogram, descent};
use backtrail_solver::Solution;
use backtrail_view::{Depict, Layout, Mark, Scene, Tone, Tracer};
use serde_json::Value;

use crate::family::methods::{Memoised, Walked};
use crate::family::{
    Counting, Decisions, Offered, Optimising, Population, Presentation, Restriction, Scope, Solver,
    Tree,
};
use crate::{Goal, Instance, Job, Style, show};

const MEMO: &str = "memo";

impl Instance {
    /// An instance of your own problem, whose solutions are lists of numbers.
    ///
    /// `identity` tells it from others in a checkpoint, so it must change whenever the problem does.
    /// Its [`Objective`] is asked only if it `has_objective`.
    pub fn custom<P>(problem: P, name: &str, identity: &[u8], has_objective: bool) -> Self
    where
        P: Depict<Solution = Vec<i64>> + Objective<Cost = i64> + Clone + Send + Sync + 'static,
    {
        Self::new(Custom::new(problem, name, identity, has_objective)).with_objective(has_objective)
    }

    /// The same as [`custom`](Self::custom), but a count of all solutions takes each distinct
    /// subproblem once.
    pub fn custom_keyed<P>(problem: P, name: &str, identity: &[u8], has_objective: bool) -> Self
    where
        P: Depict<Solution = Vec<i64>> + Objective<Cost = i64> + Clone + Send + Sync + 'static,
        P: Keyed,
    {
        let custom = Custom::new(problem, name, identity, has_objective);
        Self::new(Custom {
            counter: Some(|problem| Memoised::named(MEMO, 1, problem)),
            key: Some(P::key),
            ..custom
        })
        .with_objective(has_objective)
    }
}

type MakeCounter<P> = fn(P) -> Box<dyn Counting>;

#[derive(Clone)]
struct Custom<P> {
    problem: P,
    name: String,
    identity: Vec<i64>,
    has_objective: bool,
    optimum: Option<i64>,
    counter: Option<MakeCounter<P>>,
    key: Option<Key<P>>,
}

impl<P> Custom<P> {
    fn new(problem: P, name: &str, identity: &[u8], has_objective: bool) -> Self {
        let (name, identity) = (name.into(), identity.iter().map(|&byte| byte.into()).collect());
        Self { problem, name, identity, has_objective, optimum: None, counter: None, key: None }
    }
}

impl<P> Presentation for Custom<P>
where
    P: Depict<Solution = Solution> + Objective<Cost = i64> + Clone + Send + Sync + 'static,
{
    fn title(&self) -> String {
        format!("problem {}", self.name)
    }

    fn identity(&self) -> Vec<i64> {
        self.identity.clone()
    }

    /// The entries of the caller's solutions are not known beforehand.
    fn decisions(&self) -> Decisions<'_> {
        Box::new(std::iter::empty())
    }

    fn decision_name(&self, decision: Decision) -> String {
        format!("{}={}", decision.variable, decision.low)
    }

    fn styles(&self) -> &'static [Style] {
        &[Style::Line]
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        show::spaced(solution.iter().copied(), out, show::number);
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        let labels = (0..solution.len()).map(|at| at.to_string()).collect();
        let mut scene = Scene::new(Layout::Table { labels });
        for (at, value) in solution.iter().enumerate() {
            scene.set(at, Mark::new(value.to_string(), Tone::Chosen));
        }
        scene
    }

    fn data(&self, solution: &[i64]) -> Value {
        solution.into()
    }
}

impl<P> Solver for Custom<P>
where
    P: Depict<Solution = Solution> + Objective<Cost = i64> + Clone + Send + Sync + 'static,
{
    fn histogram(&self, job: &Job) -> Offered<Histogram> {
        if !self.has_objective {
            return Ok(None);
        }
        let counts = parking_lot::Mutex::new(std::collections::BTreeMap::<i64, u64>::new());
        let report = |problem: &P| *counts.lock().entry(problem.cost()).or_default() += 1;
        let reporting = Reporting { problem: self.problem.clone(), report: &report };
        job.search(reporting).for_each(|()| std::ops::ControlFlow::Continue(()))?;
        Ok(Some(
            counts
                .into_inner()
                .into_iter()
                .map(|(cost, count)| (cost.into(), count.into()))
                .collect(),
        ))
    }

    fn population(&self, within: &[Restriction], _: Scope) -> Option<Box<dyn Population + '_>> {
        within.is_empty().then(|| Box::new(self) as _)
    }

    fn plain(&self, _: &Job) -> Outcome<Box<dyn Tree + '_>> {
        Ok(match self.optimum {
            Some(optimum) => Walked::plain(1, Optimal::new(self.problem.clone(), optimum)),
            None => Walked::plain(1, self.problem.clone()),
        })
    }

    fn trace(&self, _: bool, tracer: &mut Tracer) -> Outcome<()> {
        if self.optimum.is_some() {
            let why = "a trace of your own problem shows all its solutions, not only the best";
            return Err(Reason::failed(InputError::new(why)).into());
        }
        tracer.follow(self.problem.clone())
    }

    /// A key says nothing of costs, so it is of no use among the best solutions.
    fn counting(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        let counter = self.counter.filter(|_| self.optimum.is_none() && job.allows(MEMO));
        Ok(counter.map(|counter| counter(self.problem.clone()) as _))
    }

    fn optimising(&self, goal: Goal) -> Option<Box<dyn Optimising + '_>> {
        (self.has_objective && goal == Goal::Best).then(|| Box::new(self.clone()) as _)
    }
}

impl<P> Optimising for Custom<P>
where
    P: Depict<Solution = Solution> + Objective<Cost = i64> + Clone + Send + Sync + 'static,
{
    fn name(&self) -> &'static str {
        "least cost"
    }

    fn maximizes(&self) -> bool {
        false
    }

    fn optimum(&self, job: &Job, _: bool) -> Offered<i128> {
        // Branch and bound asks only for solutions that are better.
        let report = |problem: &P| {
            let (solution, cost) = (problem.solution(), problem.cost());
            if !job.run.stop_handle().has_failed() {
                job.improve(&solution, cost);
            }
        };
        let reporting = Reporting { problem: self.problem.clone(), report: &report };
        let best = job.search(reporting).best().map_err(|stopped| stopped.with(()))?;
        Ok(best.map(|best| best.cost.into()))
    }

    fn keep_to(&self, optimum: i128) -> Arc<dyn Solver> {
        let optimum = optimum as i64;
        Arc::new(Self { optimum: Some(optimum), ..self.clone() })
    }
}

impl<P: Objective<Cost = i64, Solution = Solution> + Clone> Population for &Custom<P> {
    fn name(&self) -> &'static str {
        "descent"
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        let problem = self.problem.clone();
        Ok(Some(match self.optimum {
            Some(optimum) => {
                descent::sample((Optimal::new(problem, optimum), None), samples, draws, run)?
            }
            None => descent::sample((problem, self.key), samples, draws, run)?,
        }))
    }
}

/// Shows the problem to `report` at each solution that is asked for.
#[derive(Clone)]
struct Reporting<'a, P> {
    problem: P,
    report: &'a (dyn Fn(&P) + Sync),
}

impl<P: Objective<Cost = i64, Solution = Solution>> Problem for Reporting<'_, P> {
    type Move = P::Move;
    type Moves = P::Moves;
    type Solution = ();

    fn moves(&mut self) -> P::Moves {
        self.problem.moves()
    }

    fn make(&mut self, m: P::Move) -> bool {
        self.problem.make(m)
    }

    fn undo(&mut self, m: P::Move) {
        self.problem.undo(m);
    }

    fn is_solution(&self) -> bool {
        self.problem.is_solution()
    }

    fn solution(&self) {
        (self.report)(&self.problem);
    }

    fn attach(&mut self, stop: Stop) {
        self.problem.attach(stop);
    }
}

impl<P: Objective<Cost = i64, Solution = Solution>> Objective for Reporting<'_, P> {
    type Cost = i64;

    fn cost(&self) -> i64 {
        self.problem.cost()
    }

    fn bound(&self) -> Option<i64> {
        self.problem.bound()
    }
}
