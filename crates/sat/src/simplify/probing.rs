//! Literals that are true in every model, and literals that a clause does not need.

use backtrail::Reason;
use backtrail_solver::Budget;

use crate::cdcl::{FALSE, OPEN, Propagator, Solver, TRUE};
use crate::formula::{Formula, Lit};

/// The work for the backbone, for one question about it, and what each literal found earns.
const BACKBONE: u64 = 1 << 21;
const QUESTION: u64 = 1 << 18;
const EARNED: u64 = 1 << 15;
/// The work for failed literals, and again for clauses, besides some for each literal.
const PROBING: u64 = 1 << 21;

/// Some of the literals that every model makes true, each of which follows from the formula.
pub(super) fn backbone(formula: &Formula, budget: &mut Budget) -> Result<Vec<Lit>, Reason> {
    let mut backbone = Vec::new();
    if formula.size() as u64 > BACKBONE / 8 {
        return Ok(backbone);
    }
    let mut solver = Solver::new(formula, budget)?;
    let mut until = budget.after(BACKBONE);
    if solver.solve(&[], BACKBONE / 2, budget)? != Some(true) {
        return Ok(backbone);
    }
    let lits = (0..2 * formula.variables() as u32).map(Lit);
    let mut candidates: Vec<_> = lits.filter(|&lit| solver.holds(lit)).collect();
    while budget.work < until
        && let Some(lit) = candidates.pop()
    {
        match solver.solve(&[!lit], QUESTION, budget)? {
            Some(true) => {
                budget.tick(candidates.len())?;
                candidates.retain(|&lit| solver.holds(lit));
                candidates.iter().for_each(|&lit| solver.prefer(!lit));
            }
            Some(false) => {
                until += if solver.core.is_empty() { 0 } else { EARNED };
                solver.add(&[lit]);
                backbone.push(lit);
            }
            None => {}
        }
    }
    Ok(backbone)
}

/// An equivalent formula, after failed literals and vivification. Its unit clauses are propagated.
pub(super) fn strengthened(
    formula: &Formula,
    units: &[Lit],
    budget: &mut Budget,
) -> Result<Formula, Reason> {
    let mut propagator = Propagator::new(formula, budget)?;
    units.iter().for_each(|&unit| propagator.add(&[unit]));
    let allowance = PROBING + 8 * formula.size() as u64;
    fail_literals(&mut propagator, allowance, budget)?;

    let mut strengthened = Formula::new(formula.is_counted.clone());
    if propagator.is_refuted {
        strengthened.add([]);
        return Ok(strengthened);
    }
    propagator.trail.iter().for_each(|&unit| strengthened.add([unit]));
    let (until, mut kept) = (budget.after(allowance), Vec::new());
    for clause in formula.clauses.iter() {
        budget.tick(clause.len())?;
        if clause.iter().all(|&lit| propagator.value(lit) != TRUE) {
            kept.clear();
            kept.extend(clause.iter().filter(|&&lit| propagator.value(lit) == OPEN));
            if kept.len() > 2 && budget.work < until {
                vivify(&mut kept, &mut propagator);
                propagator.book(budget)?;
            }
            strengthened.add(kept.iter().copied());
        }
    }
    Ok(strengthened)
}

fn fail_literals(
    propagator: &mut Propagator,
    work: u64,
    budget: &mut Budget,
) -> Result<(), Reason> {
    let (until, mut is_changed) = (budget.after(work), true);
    while std::mem::take(&mut is_changed) {
        // What a literal without a conflict implies has none either.
        let mut is_safe = vec![false; 2 * propagator.variables()];
        for lit in (0..is_safe.len() as u32).map(Lit) {
            propagator.book(budget)?;
            if propagator.is_refuted || budget.work >= until {
                return Ok(());
            }
            if propagator.value(lit) != OPEN || is_safe[lit.index()] {
                continue;
            }
            let fails = propagator.decide(lit).is_some();
            propagator.backtrack_with(0, |implied| is_safe[implied.index()] |= !fails);
            if fails {
                propagator.add(&[!lit]);
                is_changed = true;
            }
        }
    }
    Ok(())
}

/// Makes the literals false in turn. Those that are false already can go, and so can all after a
/// conflict or a true one.
fn vivify(clause: &mut Vec<Lit>, propagator: &mut Propagator) {
    let mut is_implied = false;
    clause.retain(|&lit| {
        let is_kept = !is_implied && propagator.value(lit) != FALSE;
        if is_kept {
            is_implied = propagator.value(lit) == TRUE || propagator.decide(!lit).is_some();
        }
        is_kept
    });
    propagator.backtrack(0);
}
