//! Whether there is a model under assumptions, by clause learning and by counting in turns.
//!
//! Counting settles what is narrow and yet hard for resolution, such as parity on a grid.

use backtrail::{Reason, Run};
use backtrail_solver::portfolio::LONG_TURN;
use backtrail_solver::{Budget, Solution, Tuning, portfolio};

use super::cdcl::Solver;
use super::count::Counter;
use super::formula::{Formula, Lit};

/// The solver first has this many long turns alone, and this much work for each literal.
const HEAD_START: u64 = 16;
const WORK_PER_LITERAL: Tuning<u64> = Tuning::new(2048).in_tests(0);

#[derive(Clone)]
pub struct Oracle<'a> {
    formula: &'a Formula,
    /// The solutions that it has been told to pass over, as clauses.
    excluded: Vec<Vec<Lit>>,
    solver: Solver,
    budget: Budget,
}

enum Verdict {
    /// The solver holds one.
    Model,
    /// There is one, by a count.
    Exists,
    /// The solver holds a core.
    Refuted,
}

impl<'a> Oracle<'a> {
    pub fn new(formula: &'a Formula, run: &Run) -> Result<Self, Reason> {
        let mut budget = Budget::new(run);
        let solver = Solver::new(formula, &mut budget)?;
        Ok(Self { formula, excluded: Vec::new(), solver, budget })
    }

    /// Up to `wanted` solutions, the same on every run; fewer if there are no more.
    pub fn find(mut self, wanted: usize) -> Result<Vec<Solution>, Reason> {
        let mut found = Vec::new();
        while found.len() < wanted && self.satisfy(&[])? {
            let holds = |clause: &[Lit]| {
                clause.iter().any(|&lit| self.value(lit.variable()) == lit.value())
            };
            if !self.formula.clauses.iter().all(holds) {
                return Err(Reason::failed("the solver's model leaves a clause false"));
            }
            let lits =
                self.formula.counted().map(|variable| Lit::new(variable, self.value(variable)));
            let lits: Vec<_> = lits.collect();
            found.push(lits.iter().map(|lit| lit.value().into()).collect());
            if found.len() < wanted {
                let clause: Vec<_> = lits.into_iter().map(|lit| !lit).collect();
                self.solver.add(&clause);
                self.excluded.push(clause);
            }
        }
        self.budget.settle().map(|()| found)
    }

    /// Of a variable in the model that was just found.
    pub(super) fn value(&self, variable: usize) -> bool {
        self.solver.holds(Lit::new(variable, true))
    }

    /// After a refutation, assumptions that cannot all hold.
    pub(super) fn core(&self) -> &[Lit] {
        &self.solver.core
    }

    /// Finds a model that makes the assumptions true, or else a core.
    pub fn satisfy(&mut self, assumptions: &[Lit]) -> Result<bool, Reason> {
        let mut verdict = self.decide(assumptions)?;
        if !matches!(verdict, Verdict::Exists) {
            return Ok(matches!(verdict, Verdict::Model));
        }
        // Values are fixed one by one, each so that a model remains, until the solver finds it.
        let mut fixed = assumptions.to_vec();
        loop {
            match (verdict, fixed.last_mut()) {
                (Verdict::Model, _) => return Ok(true),
                (Verdict::Refuted, Some(guess)) => *guess = !*guess,
                _ => fixed.extend(self.solver.guess()),
            }
            verdict = self.decide(&fixed)?;
        }
    }

    fn decide(&mut self, assumptions: &[Lit]) -> Result<Verdict, Reason> {
        let (start, mut counter) = (self.budget.work, None::<Counter>);
        let mut work =
            HEAD_START * LONG_TURN.get() + WORK_PER_LITERAL.get() * self.formula.size() as u64;
        let mut allowance = 0;
        loop {
            match self.solver.solve(assumptions, work, &mut self.budget)? {
                Some(true) => return Ok(Verdict::Model),
                Some(false) => return Ok(Verdict::Refuted),
                None => {}
            }
            let counter = match &mut counter {
                Some(counter) => counter,
                None => counter.insert(self.counter(assumptions)?),
            };
            let spent = self.budget.work - start;
            let is_near = counter.forecast().is_some_and(|(_, left)| left < 16.0 * spent as f64);
            allowance += if is_near { 2 * work } else { work / 6 };
            while counter.work() < allowance {
                match counter.turn()? {
                    Some(count) if count.is_zero() => return Ok(self.refute(assumptions)),
                    None if counter.standing().counted.is_zero() => {}
                    _ => return Ok(Verdict::Exists),
                }
            }
            work = portfolio::turn_after(spent);
        }
    }

    fn counter(&self, assumptions: &[Lit]) -> Result<Counter, Reason> {
        let mut formula = self.formula.clone();
        self.excluded.iter().for_each(|clause| formula.add(clause.iter().copied()));
        assumptions.iter().for_each(|&lit| formula.add([lit]));
        Counter::of_models(formula, self.budget.run())
    }

    fn refute(&mut self, assumptions: &[Lit]) -> Verdict {
        let mut nogood = Formula::default();
        nogood.add(assumptions.iter().map(|&lit| !lit));
        nogood.clauses.iter().for_each(|clause| self.solver.add(clause));
        self.solver.core = assumptions.to_vec();
        Verdict::Refuted
    }
}
