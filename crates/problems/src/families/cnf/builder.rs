//! A formula from lists of literals.

use backtrail::InputError;
use backtrail_sat::formula::{Formula, Lit};

use super::{Clauses, MOST_LITERALS, MOST_VARIABLES};
use crate::Instance;

/// A formula whose literals are numbered as in DIMACS: `3` is a variable, and `-3` its negation.
///
/// ```
/// # use backtrail_problems::{Job, cnf::Cnf};
/// # let job = Job::new(&backtrail::Run::new());
/// let cnf = Cnf::new([[1, -2], [2, 3]]);
/// assert_eq!(cnf.clone().build()?.count(&job)?, 4);
/// assert_eq!(cnf.clone().variables(5).build()?.count(&job)?, 16);
/// assert_eq!(cnf.show([1, 2]).build()?.count(&job)?, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Cnf {
    clauses: Vec<Vec<i64>>,
    variables: Option<usize>,
    shown: Option<Vec<usize>>,
}

impl Cnf {
    /// The formula in which each clause has a true literal. A clause has no 0 at its end.
    pub fn new(clauses: impl IntoIterator<Item = impl IntoIterator<Item = i64>>) -> Self {
        let clauses = clauses.into_iter().map(Vec::from_iter).collect();
        Self { clauses, variables: None, shown: None }
    }

    /// The variables are 1 to this number, rather than to the highest that is named.
    pub fn variables(self, variables: usize) -> Self {
        Self { variables: Some(variables), ..self }
    }

    /// Only these variables tell solutions apart.
    pub fn show(self, variables: impl IntoIterator<Item = usize>) -> Self {
        Self { shown: Some(variables.into_iter().collect()), ..self }
    }

    /// The instance, unless a literal is 0 or out of range.
    pub fn build(self) -> Result<Instance, InputError> {
        let variable = |lit: &i64| usize::try_from(lit.unsigned_abs()).unwrap_or(usize::MAX);
        let named = self.clauses.iter().flatten().map(variable);
        let highest = named.chain(self.shown.iter().flatten().copied()).max().unwrap_or(0);
        let variables = self.variables.unwrap_or(highest);
        let size: usize = self.clauses.iter().map(|clause| clause.len() + 1).sum();
        within_limits(variables, size).map_err(InputError::new)?;
        if highest > variables {
            return Err(InputError::new(format!(
                "variable {highest} is not among 1 to {variables}"
            )));
        }
        let mut formula = Formula::new(vec![self.shown.is_none(); variables]);
        for &variable in self.shown.iter().flatten() {
            let place = variable.checked_sub(1);
            formula.is_counted
                [place.ok_or_else(|| InputError::new("there is no variable 0 to show"))?] = true;
        }
        for (number, clause) in (1..).zip(&self.clauses) {
            if clause.contains(&0) {
                let why = "0 is no literal; variables are numbered from 1, and a list needs no 0 to end it";
                return Err(InputError::new(format!("clause {number}: {why}")));
            }
            formula.add(clause.iter().copied().map(Lit::from_dimacs));
        }
        let empty = self.clauses.iter().position(Vec::is_empty);
        Ok(Instance::new(Clauses::new(
            formula,
            empty.map(|at| format!("clause {} is empty", at + 1)),
        )))
    }
}

/// `size` is the literals and the clauses together.
pub(super) fn within_limits(variables: usize, size: usize) -> Result<(), String> {
    if variables > MOST_VARIABLES {
        Err(format!("a formula has at most {MOST_VARIABLES} variables"))
    } else if size > MOST_LITERALS {
        Err(format!("a formula has at most {MOST_LITERALS} literals and clauses together"))
    } else {
        Ok(())
    }
}
