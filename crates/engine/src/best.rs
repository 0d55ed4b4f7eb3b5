//! Branch and bound.
//!
//! Of equally good solutions the first in search order wins, whichever thread finds it. Pieces are
//! disjoint stretches of that order, so the paths at which two pieces start settle a tie.

use std::cmp::Ordering;

use parking_lot::Mutex;

use crate::piece::Piece;
use crate::pool::{Pool, Task};
use crate::walk::{Step, Visitor};
use crate::{Count, Decision, Meter, Observer, Outcome, Problem, Run, Stop};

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

/// The best solution so far, with the start of the piece that it came from.
pub(crate) type Incumbent<P> = Mutex<Option<(BestOf<P>, Vec<u64>)>>;

/// Lets `work` loose on a pool of `pieces`, and returns the incumbent that it leaves.
pub(crate) fn optimise<P: Objective>(
    run: &Run,
    pieces: Vec<Piece>,
    workers: usize,
    work: impl FnOnce(&Pool, &Incumbent<P>),
) -> Outcome<Option<BestOf<P>>, Option<BestOf<P>>> {
    let (pool, incumbent) = (Pool::new(run, pieces, workers), Mutex::new(None));
    work(&pool, &incumbent);
    let best = incumbent.into_inner().map(|(best, _)| best);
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
    found: Option<BestOf<P>>,
    observer: O,
}

impl<'a, P: Objective, O> Bounded<'a, P, O> {
    pub(crate) fn new(incumbent: &'a Incumbent<P>, observer: O) -> Self {
        Self { incumbent, start: Vec::new(), target: None, found: None, observer }
    }

    #[inline]
    fn would_win(&self, cost: &P::Cost) -> bool {
        self.target.as_ref().is_none_or(|(target, ties_win)| match cost.cmp(target) {
            Ordering::Equal => *ties_win,
            order => order.is_lt(),
        })
    }

    fn compare_notes(&mut self) {
        let mut incumbent = self.incumbent.lock();
        if let Some(found) = self.found.take()
            && incumbent
                .as_ref()
                .is_none_or(|(best, start)| (&found.cost, &self.start) < (&best.cost, start))
        {
            *incumbent = Some((found, self.start.clone()));
        }
        self.target = incumbent.as_ref().map(|(best, at)| (best.cost.clone(), self.start < *at));
    }
}

impl<P: Objective, O: Observer<P>> Visitor<P> for Bounded<'_, P, O> {
    type Observer = O;

    #[inline]
    fn observer(&mut self) -> &mut O {
        &mut self.observer
    }

    #[inline]
    fn enter(&mut self, problem: &mut P, depth: usize, _: bool, _: &mut Meter) -> Step {
        if problem.is_solution() {
            self.observer.solution(problem, depth);
            let cost = problem.cost();
            if self.would_win(&cost) {
                self.target = Some((cost.clone(), false));
                self.found = Some(Best { solution: problem.solution(), cost });
            }
        }
        if self.target.is_some() && problem.bound().is_some_and(|bound| !self.would_win(&bound)) {
            Step::Skip
        } else {
            Step::Descend
        }
    }
}

impl<P: Objective, O: Observer<P>> Task for Bounded<'_, P, O> {
    fn begin(&mut self, piece: &Piece) {
        self.start = piece.numbered().path;
        self.compare_notes();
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
