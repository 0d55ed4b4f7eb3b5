//! The guide of a search for long routes or for tours.
//!
//! Pruning cannot see every early mistake, and the search could spend years below one. So when it has
//! gone long without a route, its guide spends about as long on finding the first move after which none
//! is possible. A diagram tells that at once. Without one, it bisects the route and puts each question to
//! all the methods.

use std::ops::ControlFlow;
use std::sync::Arc;

use backtrail::{Outcome, Reason};
use backtrail_solver::guided::{Guide, Guided, Path};
use backtrail_solver::{Budget, Resources, StopCheck};
use parking_lot::Mutex;

use super::components::Onward;
use super::diagram::{Builder, Built, RouteDiagram, RouteFollower};
use super::pace::Pace;
use super::problem::PathProblem;
use super::search::{Stepping, Touring, move_work};
use super::{longest, part, tours};

/// So many of the pace's first rounds may pass without a route, before it is consulted.
const PATIENCE: u64 = 16;
/// The work of looking at a node of a diagram, and that of stating a question, for each vertex and arc.
const NODE_WORK: u64 = 2;
const QUESTION_WORK: u64 = 20;

/// What is known beforehand of where the routes are.
#[derive(Clone, Debug, Default)]
pub(super) struct Guides {
    pub(super) diagram: Option<Arc<RouteDiagram>>,
    pub(super) onward: Option<Arc<Onward>>,
}

/// The threads' common attempts at a diagram.
#[derive(Default)]
struct Attempts {
    builder: Builder,
    follower: Option<RouteFollower>,
    /// The work of all wandering so far, and that of the last attempt.
    wandered: u64,
    work: u64,
}

#[derive(Clone)]
pub(super) struct Mistakes<'a> {
    /// No route of it is longer than its least length.
    problem: &'a PathProblem,
    resources: Resources<'a>,
    pace: Pace,
    stop: StopCheck,
    /// Otherwise its clock stands still.
    pub(super) is_sought: bool,
    onward: Option<Arc<Onward>>,
    attempts: Arc<Mutex<Attempts>>,
    follower: Option<RouteFollower>,
    /// Whether the follower checks every move.
    always_follows: bool,
    /// So many of the route's first vertices are known to begin a solution.
    sound: usize,
    /// The work of the moves tried and that of each; and the search's work when it last went back, since a
    /// long descent is no sign of a mistake.
    moves_work: u64,
    move_work: u64,
    clock: u64,
    /// How long the search had waited at the last consultation, and how long it may at least.
    waited: u64,
    least_patience: u64,
    /// Its own work, and what the next bisection may take if no route comes first.
    work: u64,
    question_work: u64,
}

/// Lists the tours of a problem. If it `may_have_none`, that is settled first.
pub fn list_tours(
    problem: &PathProblem,
    may_have_none: bool,
    (resources, pace): (Resources, Pace),
    mut reader: impl FnMut(&[i64]) -> ControlFlow<()>,
) -> Outcome<()> {
    if may_have_none
        && tours::exists(problem, (resources, pace), u64::MAX, &mut Budget::new(resources.run))?
            == Some(false)
    {
        return Ok(());
    }
    let touring = Touring::new(problem, true).within(resources.run, resources.threads)?;
    let guided = Guides::default().guide(touring, problem, resources, pace);
    resources.search(guided).for_each(|tour| reader(&tour))
}

impl Guides {
    pub(super) fn guide<'a, S: Stepping>(
        self,
        search: S,
        problem: &'a PathProblem,
        resources: Resources<'a>,
        pace: Pace,
    ) -> Guided<S, Mistakes<'a>> {
        let stop = StopCheck::new(resources.run);
        let follower = self
            .diagram
            .and_then(|it| RouteFollower::new(it, problem, resources.threads, resources.run));
        let mistakes = Mistakes {
            problem,
            resources,
            pace,
            stop,
            is_sought: true,
            onward: self.onward,
            attempts: Arc::default(),
            always_follows: follower.is_some(),
            follower,
            sound: 0,
            moves_work: 0,
            move_work: move_work(problem),
            clock: 0,
            waited: 0,
            least_patience: PATIENCE * pace.first_round(problem),
            work: 0,
            question_work: 0,
        };
        Guided::new(search, mistakes)
    }
}

impl Mistakes<'_> {
    fn try_diagram(&mut self, wandered: u64, budget: &mut Budget) -> Result<(), Reason> {
        let Some(mut attempts) = self.attempts.try_lock() else { return Ok(()) };
        attempts.wandered += wandered;
        let (work, problem) = (attempts.wandered / 2, self.problem);
        if attempts.follower.is_none() && work >= 2 * attempts.work {
            attempts.work = work;
            if let Built::Exact(Some(diagram)) =
                attempts.builder.turn(problem, problem.least(), work, budget)?
            {
                attempts.follower = RouteFollower::new(
                    diagram.into(),
                    problem,
                    self.resources.threads + 1,
                    budget.run(),
                );
            }
        }
        self.follower.clone_from(&attempts.follower);
        Ok(())
    }

    /// Looks for the route's first mistake, and returns how long the search gets then. A question that is
    /// too hard sends it deeper, where less is left.
    fn bisect(
        &mut self,
        route: &[u32],
        refuted: &mut usize,
        work: u64,
        budget: &mut Budget,
    ) -> Result<u64, Reason> {
        let (mut low, mut high) = (self.sound, route.len() + 1);
        let (start, mut is_settled) = (budget.work, true);
        while low + 1 < high && budget.work - start < 2 * work {
            let middle = low.midpoint(high);
            match self.can_finish(&route[..middle], budget.after(work / 8), budget)? {
                Some(true) => (low, self.sound) = (middle, middle),
                Some(false) => (high, *refuted) = (middle, middle),
                None => (low, is_settled) = (middle, false),
            }
        }
        // The work doubles if it fell short. The search gets as long, or less after a mistake was found.
        let is_complete = is_settled && low + 1 == high;
        self.question_work = if is_complete { work } else { 2 * work };
        let patience = (budget.work - start).max(self.question_work);
        Ok(if high <= route.len() { patience / 4 } else { patience }.max(self.least_patience))
    }

    /// Whether `prefix` begins a solution, if that is settled in time.
    fn can_finish(
        &self,
        prefix: &[u32],
        until: u64,
        budget: &mut Budget,
    ) -> Result<Option<bool>, Reason> {
        if prefix.len() > self.problem.least() as usize {
            return Ok(None);
        }
        budget.spend(QUESTION_WORK * self.problem.graph.size() as u64)?;
        let means = (Resources { threads: 1, ..self.resources }, self.pace);
        match part::rest(self.problem, prefix, &mut budget.stop)? {
            None => Ok(Some(false)),
            Some(rest) if rest.query.visit_all => tours::exists(&rest, means, until, budget),
            Some(rest) => longest::exists(&rest, means, until, budget),
        }
    }
}

impl<S: Stepping> Guide<S> for Mistakes<'_> {
    #[inline]
    fn clock(&self, _: &S) -> u64 {
        if self.is_sought { self.clock } else { 0 }
    }

    #[inline]
    fn patience(&mut self, search: &S) -> u64 {
        (self.sound, self.clock) = (search.route().len(), self.moves_work + search.work());
        (self.waited, self.question_work) = (0, 0);
        if self.always_follows { u64::MAX } else { self.least_patience }
    }

    fn consult(&mut self, search: &mut S, path: &mut Path<u32>, waited: u64) -> Outcome<u64> {
        let (route, wandered) =
            (search.route(), waited - std::mem::replace(&mut self.waited, waited));
        let mut patience = 0;
        if self.follower.is_none() {
            let mut budget = Budget::new(self.resources.run);
            self.try_diagram(wandered + self.question_work, &mut budget)?;
            if self.follower.is_none() {
                let work = wandered.max(self.question_work);
                patience = self.bisect(route, &mut path.refuted, work, &mut budget)?;
            }
            self.work += budget.work;
        }
        if let Some(follower) = &mut self.follower {
            let mut depths = follower.follower.depth() + 1..=route.len();
            let is_mistake =
                |&depth: &_| !follower.advance(self.problem, &route[..depth], &mut self.stop);
            path.refuted = depths.find(is_mistake).unwrap_or(usize::MAX);
        }
        Ok(patience)
    }

    #[inline]
    fn make(&mut self, search: &mut S, _: &mut Path<u32>, m: u32) -> bool {
        self.moves_work += self.move_work;
        let allows = |onward: &Arc<Onward>| {
            onward.allows(search.route(), search.target(m), self.problem.least())
        };
        if !self.onward.as_ref().is_none_or(allows) || !search.make(m) {
            return false;
        }
        if self.always_follows
            && let Some(follower) = &mut self.follower
            && !follower.advance(self.problem, search.route(), &mut self.stop)
        {
            search.undo(m);
            return false;
        }
        true
    }

    fn work(&self) -> u64 {
        self.work + NODE_WORK * self.follower.as_ref().map_or(0, |it| it.follower.visits)
    }

    #[inline]
    fn retreat(&mut self, search: &S, depth: usize) {
        (self.sound, self.clock) = (self.sound.min(depth), self.moves_work + search.work());
        if let Some(follower) = &mut self.follower {
            follower.follower.retreat(depth);
        }
    }
}
