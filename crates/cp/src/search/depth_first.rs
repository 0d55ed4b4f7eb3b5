//! A depth-first search that runs inside the solver, over every variable, and can pause.

use backtrail_solver::Tuning;

use super::branching::{Branch, Branches, Order, fixed_prefix};
use super::heuristics::{History, Move};
use crate::propagation::solver::Solver;
use crate::propagation::store::{Mark, Var};

/// While so many of a variable's values are left, the refutation of the others is propagated.
const MANY_LEFT: Tuning<usize> = Tuning::new(6).in_tests(2);

#[derive(Clone, Debug)]
enum Moves {
    Branches(Branches),
    Listed(arrayvec::IntoIter<Move, 3>),
}

impl Moves {
    #[inline]
    fn left(&self) -> usize {
        match self {
            Self::Branches(branches) => branches.size_hint().0,
            Self::Listed(moves) => moves.len(),
        }
    }

    #[inline]
    fn next(&mut self) -> Option<Move> {
        match self {
            Self::Branches(branches) => branches.next().map(Move::Take),
            Self::Listed(moves) => moves.next(),
        }
    }
}

/// Where a search has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// Every variable is fixed.
    Found,
    /// There are no more solutions, or the run has stopped.
    Exhausted,
    Paused,
}

#[derive(Clone, Debug)]
struct ChoicePoint {
    moves: Moves,
    /// The move that is being searched.
    made: Option<Move>,
    mark: Mark,
    /// The variables of the order before this place are fixed.
    start: usize,
    /// How many moves it began with.
    breadth: usize,
}

impl ChoicePoint {
    /// Keeps the variable to the values that are left, which may fail all at once. Each of those implies
    /// as much, so no subtree changes. Returns whether any can hold.
    #[inline(never)]
    fn narrow(&mut self, solver: &mut Solver, demand: Option<Branch>) -> bool {
        let Moves::Branches(branches) = &self.moves else { return true };
        let Some(rest) = branches.rest(&solver.store) else { return true };
        solver.store.undo(self.mark);
        let can_hold = demand.into_iter().chain([rest]).all(|it| solver.take(it).is_ok());
        self.mark = solver.store.mark();
        can_hold
    }
}

/// A search in progress. It can be used again, so that its stack is allocated once.
#[derive(Clone, Debug, Default)]
pub struct DepthFirst {
    levels: Vec<ChoicePoint>,
    pub nodes: u64,
    /// Those of them that are on a variable that is no output.
    pub(crate) hidden_nodes: u64,
    history: History,
}

impl DepthFirst {
    /// Fixes every variable and returns `true`, or finds that it cannot or that the run has stopped.
    /// Either way the store is left to be undone. The variables before `start` are fixed already.
    pub fn first(&mut self, solver: &mut Solver, order: &Order, start: usize) -> bool {
        self.begin(solver, order, start) == Halt::Found
            || self.resume(solver, order, None, u64::MAX) == Halt::Found
    }

    /// Starts afresh at the solver's node.
    pub fn begin(&mut self, solver: &mut Solver, order: &Order, start: usize) -> Halt {
        self.levels.clear();
        if self.open(solver, order, start) { Halt::Paused } else { Halt::Found }
    }

    /// Gives up the other values of the variables from this place of the order on.
    pub(crate) fn commit(&mut self, place: usize) {
        self.levels.truncate(self.levels.partition_point(|level| level.start < place));
    }

    /// The share of its tree that is still to come, if all of a node's subtrees were of one size.
    pub(crate) fn share_left(&self) -> f64 {
        let levels = self.levels.iter().take(64).rev();
        levels.fold(0.0, |below, level| (level.moves.left() as f64 + below) / level.breadth as f64)
    }

    /// Gives away the shallowest move that is still to come, after those that lead to it.
    pub(super) fn split(&mut self) -> Option<Vec<Move>> {
        let inner = self.levels.len().saturating_sub(1);
        let mut levels = self.levels[..inner].iter_mut().enumerate();
        let (depth, last) = levels.find_map(|(depth, level)| Some((depth, level.moves.next()?)))?;
        Some(self.levels[..depth].iter().filter_map(|level| level.made).chain([last]).collect())
    }

    /// Goes on to the next solution that also lies within `demand`, or pauses once the solver's work
    /// has reached `until`.
    pub fn resume(
        &mut self,
        solver: &mut Solver,
        order: &Order,
        demand: Option<Branch>,
        until: u64,
    ) -> Halt {
        while let Some(level) = self.levels.last_mut() {
            if solver.work >= until {
                return Halt::Paused;
            }
            if level.made.is_some()
                && level.moves.left() >= MANY_LEFT.get()
                && !level.narrow(solver, demand)
            {
                self.levels.pop();
                continue;
            }
            level.made = level.moves.next();
            let Some(decision) = level.made else {
                self.levels.pop();
                continue;
            };
            let start = level.start;
            solver.store.undo(level.mark);
            self.nodes += 1;
            self.hidden_nodes += u64::from(start >= solver.network.cut);
            let can_improve = demand.is_none_or(|demand| solver.take(demand).is_ok());
            let is_accepted = can_improve && self.decide(solver, decision);
            if !solver.book(is_accepted) {
                break;
            }
            if !can_improve {
                self.levels.pop();
            } else if is_accepted && !self.open(solver, order, start) {
                return Halt::Found;
            }
        }
        Halt::Exhausted
    }

    #[inline]
    pub(super) fn decide(&mut self, solver: &mut Solver, decision: Move) -> bool {
        let outcome = match decision {
            Move::Take(branch) => solver.take(branch),
            Move::Exclude(var, value) => solver.exclude(var, value),
        };
        outcome.map_err(|conflict| self.history.record(conflict, solver.network)).is_ok()
    }

    /// The moves on the best of `candidates`, which start with an open one.
    #[inline]
    fn moves(&mut self, solver: &Solver, order: &Order, candidates: &[Var]) -> Moves {
        let (store, rule) = (&solver.store, order.rule(candidates[0]));
        let var = rule.heuristics.variable.and_then(|heuristic| {
            self.history.variable(heuristic, solver, order.rivals(store, candidates))
        });
        let var = var.unwrap_or_else(|| order.choose(store, candidates, rule.variable));
        match rule.heuristics.value {
            None => Moves::Branches(Branches::new(store, var, rule.value)),
            Some(heuristic) => {
                let decisions =
                    self.history.decisions(heuristic, rule.heuristics.seed, solver, var);
                Moves::Listed(decisions.into_iter())
            }
        }
    }

    /// Adds a level, unless every variable is fixed.
    fn open(&mut self, solver: &mut Solver, order: &Order, start: usize) -> bool {
        let start = start + fixed_prefix(&solver.store, &order.variables[start..]);
        let is_open = start < order.variables.len();
        if is_open {
            let moves = self.moves(solver, order, &order.variables[start..]);
            let (mark, breadth) = (solver.store.mark(), moves.left());
            self.levels.push(ChoicePoint { moves, made: None, mark, start, breadth });
        }
        is_open
    }
}

/// The outputs' values, once they are fixed.
pub fn outputs(solver: &Solver) -> Vec<i64> {
    solver.network.outputs.iter().map(|&var| solver.store.min(var) as i64).collect()
}
