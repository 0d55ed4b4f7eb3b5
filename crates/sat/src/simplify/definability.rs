//! Whether the counted variables define another, by Padoa's method: no two models agree on them and
//! differ on it.

use backtrail::Reason;
use backtrail_solver::Budget;

use super::database::Database;
use crate::cdcl::Solver;
use crate::formula::{Formula, Lit};

/// The work for all questions, for one, and what each variable that is defined earns.
const ALLOWANCE: u64 = 1 << 22;
const QUESTION: u64 = 1 << 18;
const EARNED: u64 = 1 << 18;

/// Two copies of the clauses as they were at the first question. Later steps only take variables
/// away, so the answers stay true. Variable `3k + 2` makes `3k` equal to its copy `3k + 1`.
pub(super) struct Definability {
    solver: Option<Solver>,
    /// The variables that were in a clause.
    variables: Vec<usize>,
    was_asked: Vec<bool>,
    left: u64,
}

impl Definability {
    pub(super) fn new(size: usize) -> Self {
        let left = if size as u64 > ALLOWANCE / 16 { 0 } else { ALLOWANCE };
        Self { solver: None, variables: Vec::new(), was_asked: Vec::new(), left }
    }

    /// `false` also means that it would take too long to tell.
    pub(super) fn is_defined(
        &mut self,
        database: &Database,
        variable: usize,
        budget: &mut Budget,
    ) -> Result<bool, Reason> {
        if self.left == 0 {
            return Ok(false);
        }
        let solver = match &mut self.solver {
            Some(solver) => solver,
            None => {
                let all = 0..database.is_counted.len();
                self.variables = all.filter(|&variable| database.degree(variable) > 0).collect();
                self.was_asked = vec![false; self.variables.len()];
                self.solver.insert(Solver::new(&doubled(database, &self.variables), budget)?)
            }
        };
        let Ok(own) = self.variables.binary_search(&variable) else { return Ok(false) };
        if std::mem::replace(&mut self.was_asked[own], true) {
            return Ok(false);
        }
        let is_equal = |&at: &usize| at != own && database.is_counted[self.variables[at]];
        let equal = (0..self.variables.len()).filter(is_equal).map(|at| Lit::new(3 * at + 2, true));
        let differ = [Lit::new(3 * own, true), Lit::new(3 * own + 1, false)];
        let (assumptions, before) = (equal.chain(differ).collect::<Vec<_>>(), budget.work);
        budget.tick(self.variables.len())?;
        let is_defined = solver.solve(&assumptions, QUESTION, budget)? == Some(false);
        self.left =
            (self.left + EARNED * u64::from(is_defined)).saturating_sub(budget.work - before);
        Ok(is_defined)
    }
}

fn doubled(database: &Database, variables: &[usize]) -> Formula {
    let mut formula = Formula::new(vec![false; 3 * variables.len()]);
    let number = |lit: &Lit| 3 * variables.partition_point(|&other| other < lit.variable());
    for clause in database.clauses.iter().filter(|clause| !clause.is_empty()) {
        for copy in 0..2 {
            formula.add(clause.iter().map(|lit| lit.on(number(lit) + copy)));
        }
    }
    for at in 0..variables.len() {
        let [own, copy, equal] = [0, 1, 2].map(|offset| Lit::new(3 * at + offset, true));
        formula.add([!equal, own, !copy]);
        formula.add([!equal, !own, copy]);
    }
    formula
}
