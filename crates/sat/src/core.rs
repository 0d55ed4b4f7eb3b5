//! Which clauses a refutation rests on.

use backtrail::{Reason, Run};
use backtrail_solver::Budget;

use super::cdcl::Solver;
use super::formula::{Formula, Lit};

/// The numbers of some clauses that have no solution, ascending; `None` if all of them have one. Each
/// gets a selector, and those of a core are asked about again for as long as that shrinks it.
pub fn core(formula: &Formula, run: &Run) -> Result<Option<Vec<usize>>, Reason> {
    let (first, budget) = (formula.variables(), &mut Budget::new(run));
    let mut selected = Formula::new(vec![true; first + formula.clauses.len()]);
    for (selector, clause) in (first..).zip(formula.clauses.iter()) {
        selected.add(clause.iter().copied().chain([Lit::new(selector, false)]));
    }
    let mut solver = Solver::new(&selected, budget)?;
    let mut assumed: Vec<_> = (first..selected.variables()).map(|it| Lit::new(it, true)).collect();
    loop {
        match solver.solve(&assumed, 1 << 16, budget)? {
            None => {}
            Some(true) => return Ok(None),
            Some(false) if solver.core.len() < assumed.len() => assumed.clone_from(&solver.core),
            Some(false) => break,
        }
    }
    assumed.sort_unstable();
    Ok(Some(assumed.iter().map(|selector| selector.variable() - first).collect()))
}
