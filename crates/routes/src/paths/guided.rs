//! A search for long routes or for tours, helped out of the subtrees that hold none.
//!
//! Pruning cannot see every early mistake, and the search could spend years below one. So when it has
//! gone long without a route, it spends about as long on finding the first move after which none is
//! possible, and refuses everything until that move is undone. A diagram tells that at once. Without
//! one, it bisects its route and puts each question to all the methods. The routes and their order
//! stay those of the plain search.
//!
//! What it refuses for its past, it learns while undoing and forgets at the root. So a path that one
//! thread has walked can be replayed by another. Shards, though, would be cut elsewhere.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use backtrail::{Outcome, Problem, Reason, Stop};
use backtrail_solver::{Budget, Resources, Solution, StopCheck};
use parking_lot::Mutex;

use super::components::Onward;
use super::diagram::{Builder, Built, Diagram, Follower};
use super::pace::Pace;
use super::problem::PathProblem;
use super::search::{Fault, Stepping, Touring, move_work};
use super::{longest, part, tours};

/// So many of the pace's first budgets may pass without a route, before it takes stock.
const PATIENCE: u64 = 16;
/// The work of looking at a node of a diagram, and that of stating a question, for each vertex and arc.
const NODE_WORK: u64 = 2;
const QUESTION_WORK: u64 = 20;

/// What is known beforehand of where the routes are.
#[derive(Clone, Debug, Default)]
pub(super) struct Guides {
    pub(super) diagram: Option<Arc<Diagram>>,
    pub(super) onward: Option<Arc<Onward>>,
}

/// The threads' common attempts at a diagram.
#[derive(Default)]
struct Attempts {
    builder: Builder,
    follower: Option<Follower>,
    /// The work of all wandering so far, and the budget of the last attempt.
    wandered: u64,
    work: u64,
}

#[derive(Clone)]
pub(super) struct Guided<'a, S> {
    search: S,
    /// No route of it is longer than its least length.
    problem: &'a PathProblem,
    resources: Resources<'a>,
    pace: Pace,
    stop: StopCheck,
    onward: Option<Arc<Onward>>,
    attempts: Arc<Mutex<Attempts>>,
    follower: Option<Follower>,
    /// Whether the follower checks every move, and whether it does so until the next route.
    always_follows: bool,
    follows: bool,
    /// So many of the route's first vertices are known to begin a solution.
    sound: usize,
    /// So many are known to begin none.
    doomed: Option<usize>,
    /// The moves tried, the work of each, and the work of taking stock.
    moves: u64,
    move_work: u64,
    stock_work: u64,
    /// What the next bisection may take, if no route comes first.
    question_work: u64,
    /// The search's work when it last found a route or took stock, and how much more it may do.
    since: u64,
    patience: u64,
    least_patience: u64,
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
    let guided = Guided::new(touring, problem, Guides::default(), resources, pace);
    resources.search(guided).for_each(|tour| reader(&tour))
}

impl<'a, S: Stepping> Guided<'a, S> {
    pub(super) fn new(
        search: S,
        problem: &'a PathProblem,
        guides: Guides,
        resources: Resources<'a>,
        pace: Pace,
    ) -> Self {
        let (stop, patience) =
            (StopCheck::new(resources.run), PATIENCE * pace.first_round(problem));
        let follower = guides
            .diagram
            .and_then(|diagram| Follower::new(&diagram, problem, resources.threads, &stop));
        Self {
            search,
            problem,
            resources,
            pace,
            stop,
            onward: guides.onward,
            attempts: Arc::default(),
            always_follows: follower.is_some(),
            follows: follower.is_some(),
            follower,
            sound: 0,
            doomed: None,
            moves: 0,
            move_work: move_work(problem),
            stock_work: 0,
            question_work: 0,
            since: 0,
            patience,
            least_patience: patience,
        }
    }

    /// Without guiding, it never takes stock.
    pub(super) fn set_guiding(&mut self, is_guiding: bool) {
        self.least_patience =
            if is_guiding { PATIENCE * self.pace.first_round(self.problem) } else { u64::MAX };
        self.patience = self.least_patience;
    }

    fn clock(&self) -> u64 {
        self.moves * self.move_work + self.search.work()
    }

    #[cold]
    fn take_stock(&mut self) -> Result<(), Reason> {
        let (wandered, mut budget) = (self.clock() - self.since, Budget::new(self.resources.run));
        self.since += wandered;
        if self.follower.is_none() {
            self.try_diagram(wandered + self.question_work, &mut budget)?;
        }
        let route = self.search.route();
        if let Some(follower) = &mut self.follower {
            let mut depths = follower.depth() + 1..=route.len();
            self.doomed = depths
                .find(|&depth| !follower.advance(self.problem, &route[..depth], &mut self.stop));
            self.follows = true;
        } else {
            self.bisect(wandered.max(self.question_work), &mut budget)?;
        }
        self.stock_work += budget.work;
        Ok(())
    }

    fn try_diagram(&mut self, wandered: u64, budget: &mut Budget) -> Result<(), Reason> {
        let Some(mut attempts) = self.attempts.try_lock() else { return Ok(()) };
        attempts.wandered += wandered;
        let (work, problem) = (attempts.wandered / 2, self.problem);
        if attempts.follower.is_none() && work >= 2 * attempts.work {
            attempts.work = work;
            if let Built::Exact(Some(diagram)) =
                attempts.builder.turn(problem, problem.least(), work, budget)?
            {
                attempts.follower =
                    Follower::new(&diagram.into(), problem, self.resources.threads + 1, &self.stop);
            }
        }
        self.follower.clone_from(&attempts.follower);
        Ok(())
    }

    /// Looks for the route's first mistake. A question that is too hard sends it deeper, where less is left.
    fn bisect(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let (mut low, mut high) = (self.sound, self.search.route().len() + 1);
        let (start, mut is_settled) = (budget.work, true);
        while low + 1 < high && budget.work - start < 2 * work {
            let middle = low.midpoint(high);
            match self.can_finish(middle, budget.after(work / 8), budget)? {
                Some(true) => (low, self.sound) = (middle, middle),
                Some(false) => (high, self.doomed) = (middle, Some(middle)),
                None => (low, is_settled) = (middle, false),
            }
        }
        // The budget doubles if it fell short. The search gets as long, or less after a mistake was found.
        let is_complete = is_settled && low + 1 == high;
        self.question_work = if is_complete { work } else { 2 * work };
        let patience = (budget.work - start).max(self.question_work);
        self.patience =
            if self.doomed.is_some() { patience / 4 } else { patience }.max(self.least_patience);
        Ok(())
    }

    /// Whether the first `vertices` of the route begin a solution, if that is settled in time.
    fn can_finish(
        &self,
        vertices: usize,
        until: u64,
        budget: &mut Budget,
    ) -> Result<Option<bool>, Reason> {
        if vertices > self.problem.least() as usize {
            return Ok(None);
        }
        budget.spend(QUESTION_WORK * self.problem.graph.size() as u64)?;
        let means = (Resources { threads: 1, ..self.resources }, self.pace);
        match part::rest(self.problem, &self.search.route()[..vertices], &mut budget.stop)? {
            None => Ok(Some(false)),
            Some(rest) if rest.query.visit_all => tours::exists(&rest, means, until, budget),
            Some(rest) => longest::exists(&rest, means, until, budget),
        }
    }
}

impl<S: Stepping> Problem for Guided<'_, S> {
    type Move = u32;
    type Moves = Range<u32>;
    type Solution = Solution;

    #[inline]
    fn moves(&mut self) -> Range<u32> {
        self.search.moves()
    }

    #[inline]
    fn make(&mut self, m: u32) -> bool {
        self.moves += 1;
        let allows = |onward: &Arc<Onward>| {
            onward.allows(self.search.route(), self.search.target(m), self.problem.least())
        };
        if self.doomed.is_some() || !self.onward.as_ref().is_none_or(allows) || !self.search.make(m)
        {
            return false;
        }
        if self.follows
            && let Some(follower) = &mut self.follower
            && !follower.advance(self.problem, self.search.route(), &mut self.stop)
        {
            self.search.undo(m);
            return false;
        }
        if self.search.is_solution() {
            (self.sound, self.follows) = (self.search.route().len(), self.always_follows);
            (self.since, self.patience, self.question_work) =
                (self.clock(), self.least_patience, 0);
        }
        true
    }

    #[inline]
    fn undo(&mut self, m: u32) {
        self.search.undo(m);
        let vertices = self.search.route().len();
        self.sound = self.sound.min(vertices);
        self.doomed = self.doomed.filter(|&doomed| doomed <= vertices);
        if let Some(follower) = &mut self.follower {
            follower.retreat(vertices);
        }
        if vertices == 0 {
            // The next descent may be a replay, so following can only resume after it.
            self.patience = if self.follows { 0 } else { self.patience };
            self.follows = self.always_follows;
        } else if self.clock() - self.since >= self.patience
            && !self.follows
            && self.doomed.is_none()
        {
            // It fails only if the run has stopped, which the engine sees for itself.
            self.take_stock().ok();
        }
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        self.search.solution()
    }

    fn attach(&mut self, stop: Stop) {
        self.stop = StopCheck::of(&stop);
        self.search.attach(stop);
    }
}

impl<S: Stepping> Stepping for Guided<'_, S> {
    fn route(&self) -> &[u32] {
        self.search.route()
    }

    fn target(&self, m: u32) -> u32 {
        self.search.target(m)
    }

    fn fault(&self) -> Fault {
        self.search.fault()
    }

    fn work(&self) -> u64 {
        let visits = self.follower.as_ref().map_or(0, |follower| follower.visits);
        self.search.work() + self.stock_work + NODE_WORK * visits
    }
}
