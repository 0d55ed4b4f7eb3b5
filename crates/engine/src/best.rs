//! Branch and bound.
//!
//! Of equally good solutions the first in search order wins, whichever thread finds it. Pieces are
//! disjoint stretches of that order, so the paths at which two pieces start settle a tie.

use std::cmp::Ordering;
use std::collections::HashMap;

use parking_lot::Mutex;

use crate::piece::Piece;
use crate::pool::{Pool, Task};
use crate::walk::{Step, Visitor};
use crate::{Count, Decision, Observer, Outcome, Problem, Run, Stop};

/// A problem whose solutions have a cost, to be made as small as possible.
/// To make a value as large as possible, wrap it in [`std::cmp::Reverse`].
pub trait Objective: Problem {
    /// What is compared.
    type Cost: Ord + Clone;

    /// The cost of the solution at the current node.
    fn cost(&self) -> Self::Cost;

    /// A cost that no solution at or below the current node can beat, if one is known.
    fn bound(&self) -> Option<Self::Cost> {
        None
    }

    /// A field in which the search keeps the best cost so far. `moves` and `make` may read it, and leave out whatever
    /// leads only to solutions that cost as much or more.
    ///
    /// Start it beyond every cost of interest. It is lowered only while the optimum is sought, and put back at the root.
    #[inline]
    fn to_beat(&mut self) -> Option<&mut Self::Cost> {
        None
    }
}

/// A solution with its cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Best<Solution, Cost> {
    /// The solution.
    pub solution: Solution,
    /// Its cost.
    pub cost: Cost,
}

pub(crate) type BestOf<P> = Best<<P as Problem>::Solution, <P as Objective>::Cost>;

/// What the workers share.
pub(crate) struct Standing<P: Objective> {
    /// The best solution so far, with the start of the piece that it came from.
    best: Option<(BestOf<P>, Vec<u64>)>,
    /// The best cost that is worse than that.
    runner_up: Option<P::Cost>,
    /// What the problem had [to beat](Objective::to_beat) at first, and on the way to each piece that waits.
    limit: Option<P::Cost>,
    histories: HashMap<Vec<u64>, History<P>>,
}

/// What the problem had to beat when it was asked for its moves, from each of these depths on. Moves are numbered
/// under those costs, so a path is replayed under them too.
type History<P> = Vec<(usize, <P as Objective>::Cost)>;

pub(crate) type Incumbent<P> = Mutex<Standing<P>>;

/// Lets `work` loose on a pool of `pieces`, and returns the incumbent that it leaves.
pub(crate) fn optimise<P: Objective>(
    (problem, run): (&mut P, &Run),
    pieces: Vec<Piece>,
    workers: usize,
    work: impl FnOnce(&mut P, &Pool, &Incumbent<P>),
) -> Outcome<Option<BestOf<P>>, Option<BestOf<P>>> {
    let (limit, histories) = (problem.to_beat().cloned(), HashMap::new());
    let incumbent = Mutex::new(Standing { best: None, runner_up: None, limit, histories });
    let pool = Pool::new(run, pieces, workers);
    work(problem, &pool, &incumbent);
    let Standing { best, limit, .. } = incumbent.into_inner();
    if let Some((field, limit)) = problem.to_beat().zip(limit) {
        *field = limit;
    }
    let best = best.map(|(best, _)| best);
    match pool.close() {
        Ok(_) => Ok(best),
        Err(stopped) => Err(stopped.with(best)),
    }
}

pub(crate) struct Bounded<'a, P: Objective, O> {
    incumbent: &'a Incumbent<P>,
    start: Vec<u64>,
    /// The cost to beat, and whether matching it is enough because the incumbent comes later.
    target: Option<(P::Cost, bool)>,
    runner_up: Option<P::Cost>,
    history: History<P>,
    /// A node above this depth changes the history.
    settled_from: usize,
    found: Option<BestOf<P>>,
    observer: O,
}

impl<'a, P: Objective, O> Bounded<'a, P, O> {
    pub(crate) fn new(incumbent: &'a Incumbent<P>, observer: O) -> Self {
        let (start, target, runner_up, history, found) = Default::default();
        Self { incumbent, start, target, runner_up, history, settled_from: 0, found, observer }
    }

    /// Tells the problem what to beat from this depth on. It must keep a tie that would win.
    #[cold]
    fn tell(&mut self, field: &mut P::Cost, depth: usize) {
        let known = match &self.target {
            Some((cost, false)) => Some(cost),
            _ => self.runner_up.as_ref(),
        };
        if let Some(least) = known.into_iter().chain(self.history.last().map(|it| &it.1)).min() {
            *field = least.clone();
        }
        self.history.truncate(self.history.partition_point(|it| it.0 < depth));
        self.history.push((depth, field.clone()));
        self.settled_from = depth;
    }

    #[inline]
    fn would_win(&self, cost: &P::Cost) -> bool {
        self.target.as_ref().is_none_or(|(target, ties_win)| match cost.cmp(target) {
            Ordering::Equal => *ties_win,
            order => order.is_lt(),
        })
    }

    fn compare_notes(&mut self) {
        let Standing { best, runner_up, .. } = &mut *self.incumbent.lock();
        if let Some(found) = self.found.take()
            && best
                .as_ref()
                .is_none_or(|(best, start)| (&found.cost, &self.start) < (&best.cost, start))
        {
            let beaten = best.take().map(|it| it.0.cost).filter(|it| *it > found.cost);
            (*runner_up, *best) = (beaten.or(runner_up.take()), Some((found, self.start.clone())));
        }
        self.target = best.as_ref().map(|(best, at)| (best.cost.clone(), self.start < *at));
        (self.runner_up, self.settled_from) = (runner_up.clone(), usize::MAX);
    }
}

impl<P: Objective, O: Observer<P>> Visitor<P> for Bounded<'_, P, O> {
    type Observer = O;

    #[inline]
    fn observer(&mut self) -> &mut O {
        &mut self.observer
    }

    #[inline]
    fn enter(&mut self, problem: &mut P, depth: usize, _: bool, _: &mut bool) -> Step {
        if problem.is_solution() {
            self.observer.solution(problem, depth);
            let cost = problem.cost();
            if self.would_win(&cost) {
                self.target = Some((cost.clone(), false));
                self.found = Some(Best { solution: problem.solution(), cost });
                self.settled_from = usize::MAX;
            }
        }
        if let Some(field) = problem.to_beat().filter(|_| depth < self.settled_from) {
            self.tell(field, depth);
        }
        if self.target.is_some() && problem.bound().is_some_and(|bound| !self.would_win(&bound)) {
            Step::Skip
        } else {
            Step::Descend
        }
    }

    fn replay(&mut self, problem: &mut P, depth: usize) {
        let then = self.history.iter().rfind(|it| it.0 <= depth);
        if let Some((field, (_, cost))) = problem.to_beat().zip(then) {
            *field = cost.clone();
        }
    }
}

impl<P: Objective, O: Observer<P>> Task for Bounded<'_, P, O> {
    fn begin(&mut self, piece: &Piece) {
        self.start = piece.numbered().path;
        self.compare_notes();
        let Standing { histories, limit, .. } = &mut *self.incumbent.lock();
        let first = || limit.iter().map(|limit| (0, limit.clone())).collect();
        self.history = histories.remove(&self.start).unwrap_or_else(first);
    }

    fn gives(&mut self, piece: &Piece) {
        self.incumbent.lock().histories.insert(piece.numbered().path, self.history.clone());
    }

    fn collect(&mut self) -> Count {
        self.compare_notes();
        Count::ZERO
    }
}

/// The solutions of a problem that cost no more than a given optimum, as a problem of their own.
///
/// [`Search::all_best`](crate::Search::all_best) makes one, to be listed or counted like any other.
#[derive(Clone, Debug)]
pub struct Optimal<P: Objective> {
    problem: P,
    cost: P::Cost,
}

impl<P: Objective> Optimal<P> {
    /// Keeps `problem` to the solutions that cost at most `cost`.
    pub fn new(problem: P, cost: P::Cost) -> Self {
        Self { problem, cost }
    }

    /// The optimum.
    pub fn cost(&self) -> &P::Cost {
        &self.cost
    }
}

impl<P: Objective<Cost = i64>> Optimal<P> {
    /// The same, where the problem is also told [to beat](Objective::to_beat) the next cost up.
    #[doc(hidden)]
    pub fn of_whole_cost(mut problem: P, cost: i64) -> Self {
        problem.to_beat().into_iter().for_each(|it| *it = cost.saturating_add(1).min(*it));
        Self { problem, cost }
    }
}

impl<P: Objective> Problem for Optimal<P> {
    type Move = P::Move;
    type Moves = P::Moves;
    type Solution = P::Solution;

    #[inline]
    fn moves(&mut self) -> P::Moves {
        self.problem.moves()
    }

    #[inline]
    fn make(&mut self, m: P::Move) -> bool {
        if !self.problem.make(m) {
            return false;
        }
        let hopeful = self.problem.bound().is_none_or(|bound| bound <= self.cost);
        if !hopeful {
            self.problem.undo(m);
        }
        hopeful
    }

    #[inline]
    fn undo(&mut self, m: P::Move) {
        self.problem.undo(m);
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.problem.is_solution() && self.problem.cost() <= self.cost
    }

    fn solution(&self) -> P::Solution {
        self.problem.solution()
    }

    fn attach(&mut self, stop: Stop) {
        self.problem.attach(stop);
    }

    #[inline]
    fn is_hopeless(&mut self) -> bool {
        self.problem.is_hopeless()
    }

    fn decision_of(&mut self, m: P::Move) -> Option<Decision> {
        self.problem.decision_of(m)
    }

    fn assume(&mut self, decisions: &[Decision]) -> bool {
        self.problem.assume(decisions)
    }
}
