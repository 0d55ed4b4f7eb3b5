//! The plain search: give the counted variables values one by one, and propagate unit clauses.
//!
//! Only counted variables are branched on, so each solution is one leaf. The move that fixes the last
//! of them is accepted if the hidden variables can be filled in somehow.

use std::sync::Arc;

use backtrail::{Decision, Problem, Reason, Run};
use backtrail_solver::cut::Declared;
use backtrail_solver::variables::Variable;
use backtrail_solver::{Budget, Solution};

use super::cdcl::{Conflict, FALSE, Propagator, TRUE};
use super::formula::{Formula, Lit};

/// Level 1 holds what is assumed, and each move has a level after that.
#[derive(Clone)]
pub struct Backtracking {
    propagator: Propagator,
    /// The counted variables in the order of a solution, each with the value that is tried first.
    order: Arc<[Lit]>,
    /// The variables of the order before this place have values.
    place: usize,
    /// What is assumed, and then each move.
    pub(super) path: Vec<Lit>,
    places: Vec<usize>,
    is_refuted: bool,
    /// Whether it sees to the hidden variables itself.
    completes: bool,
    /// Why the last move was refused, unless the hidden variables were the reason.
    conflict: Option<Conflict>,
    pub(super) budget: Budget,
}

impl Backtracking {
    /// The search that tries false first.
    pub fn new(formula: &Formula, run: &Run) -> Result<Self, Reason> {
        Self::ordered(formula, Self::false_first(formula), true, run)
    }

    pub fn false_first(formula: &Formula) -> Arc<[Lit]> {
        formula.counted().map(|variable| Lit::new(variable, false)).collect()
    }

    /// Unless it `completes`, a leaf need not be a solution.
    pub fn ordered(
        formula: &Formula,
        order: Arc<[Lit]>,
        completes: bool,
        run: &Run,
    ) -> Result<Self, Reason> {
        let mut budget = Budget::new(run);
        let mut search = Self {
            propagator: Propagator::new(formula, &mut budget)?,
            order,
            place: 0,
            path: Vec::new(),
            places: Vec::new(),
            is_refuted: false,
            completes,
            conflict: None,
            budget,
        };
        search.assume(&[]);
        run.check().map(|()| search)
    }

    /// The value of a variable, if it has one.
    pub fn value(&self, variable: usize) -> Option<bool> {
        let value = self.propagator.value(Lit::new(variable, true));
        (value == TRUE || value == FALSE).then_some(value == TRUE)
    }

    /// The last move, and what followed from it.
    pub fn latest(&self) -> &[Lit] {
        self.propagator.latest()
    }

    /// Each literal that is true by propagation since the last move, or at the root, with the other
    /// literals of the clause that forced it.
    pub fn forced(&self) -> Vec<(Lit, Vec<Lit>)> {
        let all = if self.places.is_empty() { &self.propagator.trail } else { &self.latest()[1..] };
        all.iter().map(|&lit| (lit, self.propagator.reason(lit).collect())).collect()
    }

    /// Makes a move, which must be [popped](Declared::pop) even if it is refused.
    #[inline]
    pub fn attempt(&mut self, lit: Lit) -> bool {
        let is_accepted = self.decide(lit) && self.advance();
        self.is_going() && is_accepted
    }

    /// The clause that the move which was just refused made false.
    pub fn falsified(&self) -> Option<Vec<Lit>> {
        let mut clause = self.propagator.clause_of(self.conflict?);
        clause.sort_unstable();
        Some(clause)
    }

    /// Whether every variable has a value, hidden or not.
    pub(super) fn is_total(&self) -> bool {
        self.propagator.trail.len() == self.propagator.variables()
    }

    /// Books the work, and says whether to go on. If not, the engine keeps nothing of this slice.
    #[inline]
    pub(super) fn is_going(&mut self) -> bool {
        self.propagator.book(&mut self.budget).is_ok()
            || !self.budget.run().stop_handle().requested()
    }

    /// Moves on to the first open variable. If there is none, says whether this is a solution.
    #[inline]
    fn advance(&mut self) -> bool {
        let is_set = |lit: &&Lit| !self.propagator.is_open(lit.variable());
        self.place += self.order[self.place..].iter().take_while(is_set).count();
        self.place < self.order.len() || !self.completes || self.is_total() || self.complete()
    }

    /// Backtracks over the hidden variables.
    fn complete(&mut self) -> bool {
        let (level, mut made) = (self.propagator.level(), Vec::new());
        let (mut from, mut second) = (0, None);
        let is_complete = loop {
            let first =
                || (from..self.propagator.variables()).find(|&it| self.propagator.is_open(it));
            let Some(lit) = second.take().or_else(|| Some(Lit::new(first()?, false))) else {
                break true;
            };
            from = lit.variable();
            made.push(lit);
            if self.propagator.decide(lit).is_some() {
                let Some(last) = made.iter().rposition(|lit| !lit.value()) else { break false };
                second = made.drain(last..).next().map(|lit| !lit);
                self.propagator.backtrack(level + last);
            }
            if !self.is_going() {
                break false;
            }
        };
        self.propagator.backtrack(level);
        is_complete
    }

    /// The literal of a decision on one of its variables.
    fn lit_of(&self, decision: Decision) -> Option<Lit> {
        let Variable::Entry(place) = Variable::of(decision) else { return None };
        let is_one_value = decision.allows(0) != decision.allows(1);
        Some(Lit::new(
            self.order.get(place).filter(|_| is_one_value)?.variable(),
            decision.allows(1),
        ))
    }

    /// Gives a level to a literal that is not false.
    #[inline]
    fn decide(&mut self, lit: Lit) -> bool {
        self.path.push(lit);
        self.places.push(self.place);
        self.conflict = self.propagator.decide(lit);
        self.conflict.is_none()
    }
}

impl Problem for Backtracking {
    type Move = Lit;
    type Moves = std::iter::Take<std::array::IntoIter<Lit, 2>>;
    type Solution = Solution;

    #[inline]
    fn moves(&mut self) -> Self::Moves {
        let first = self.order.get(self.place).copied().filter(|_| !self.is_refuted);
        let lit = first.unwrap_or_default();
        [lit, !lit].into_iter().take(2 * usize::from(first.is_some()))
    }

    #[inline]
    fn make(&mut self, lit: Lit) -> bool {
        let is_accepted = self.attempt(lit);
        if !is_accepted {
            self.pop();
        }
        is_accepted
    }

    #[inline]
    fn undo(&mut self, _: Lit) {
        self.pop();
    }

    #[inline]
    fn is_solution(&self) -> bool {
        !self.is_refuted && self.place == self.order.len()
    }

    fn solution(&self) -> Solution {
        let is_true = |lit: &Lit| self.propagator.value(Lit::new(lit.variable(), true)) == TRUE;
        self.order.iter().map(|lit| is_true(lit).into()).collect()
    }

    fn decision_of(&mut self, lit: Lit) -> Option<Decision> {
        Some(Variable::Entry(self.place).is(lit.value().into()))
    }

    fn assume(&mut self, decisions: &[Decision]) -> bool {
        let Some(lits) = decisions.iter().map(|&it| self.lit_of(it)).collect() else {
            return false;
        };
        (self.path, self.place) = (lits, 0);
        self.propagator.backtrack(0);
        self.propagator.open_level();
        self.is_refuted = self.propagator.is_refuted
            || !self.path.iter().all(|&lit| self.propagator.choose(lit))
            || self.propagator.propagate().is_some()
            || !self.advance();
        true
    }
}

impl Declared for Backtracking {
    fn variable(&self, place: usize) -> Option<(Variable, (i64, i64))> {
        let value = self.value(self.order.get(place).filter(|_| !self.is_refuted)?.variable());
        Some((Variable::Entry(place), value.map_or((0, 1), |value| (value.into(), value.into()))))
    }

    fn push(&mut self, decision: Decision) -> bool {
        let Some(lit) = self.lit_of(decision) else { return false };
        let fits = self.decide(lit);
        if !fits {
            self.pop();
        }
        fits
    }

    #[inline]
    fn pop(&mut self) {
        if let Some(place) = self.places.pop() {
            self.propagator.backtrack(self.places.len() + 1);
            self.path.pop();
            self.place = place;
        }
    }
}
