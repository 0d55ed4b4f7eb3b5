//! Gates: some of a variable's own clauses that leave it one value at most, whatever the others have.

use backtrail::Reason;
use backtrail_solver::Budget;

use super::database::Database;
use crate::cdcl::Solver;
use crate::formula::{Formula, Lit};

/// Among more clauses than this, only conjunctions are looked for.
const MOST_CLAUSES: usize = 96;
const MOST_WORK: u64 = 1 << 14;

/// The clauses of a gate for `variable` among `clauses`, which all hold it.
pub(super) fn find(
    database: &Database,
    variable: usize,
    clauses: &[u32],
    budget: &mut Budget,
) -> Result<Option<Vec<u32>>, Reason> {
    budget.tick(8 * clauses.len())?;
    let outputs = [true, false].map(|value| Lit::new(variable, value));
    match outputs.into_iter().find_map(|output| conjunction(database, output, clauses)) {
        None if clauses.len() <= MOST_CLAUSES => by_core(database, variable, clauses, budget),
        found => Ok(found),
    }
}

/// A counted literal that equals the variable, and the two clauses that say so. `sides` has its clauses by sign.
pub(super) fn equivalence(
    database: &Database,
    variable: usize,
    sides: &[Vec<u32>; 2],
) -> Option<(Lit, [u32; 2])> {
    let other = |&clause: &u32| match database.clauses[clause as usize][..] {
        [a, b] | [b, a] if a.variable() == variable && database.is_counted[b.variable()] => {
            Some((b, clause))
        }
        _ => None,
    };
    let implied: foldhash::HashMap<_, _> = sides[1].iter().filter_map(other).collect();
    sides[0]
        .iter()
        .filter_map(other)
        .find_map(|(lit, clause)| Some((!lit, [clause, *implied.get(&!lit)?])))
}

/// `output` implies each of some literals, and they together imply it.
fn conjunction(database: &Database, output: Lit, clauses: &[u32]) -> Option<Vec<u32>> {
    let lits = |clause: u32| &database.clauses[clause as usize][..];
    let implied = |&clause: &u32| match *lits(clause) {
        [a, b] | [b, a] if a == !output => Some((b, clause)),
        _ => None,
    };
    let mut inputs: Vec<_> = clauses.iter().filter_map(implied).collect();
    inputs.sort_unstable();
    let gate = |&base: &u32| {
        let clause_of = |&lit: &Lit| match inputs.binary_search_by_key(&!lit, |input| input.0) {
            _ if lit == output => Some(base),
            found => found.ok().map(|at| inputs[at].1),
        };
        lits(base).iter().map(clause_of).collect::<Option<Vec<_>>>()
    };
    let may_fit = |&&base: &&u32| lits(base).len() <= inputs.len() + 1;
    clauses.iter().filter(may_fit).filter_map(gate).min_by_key(Vec::len)
}

/// Any gate is a set of clauses that cannot all hold without the variable (Fleury and Biere, 2021).
fn by_core(
    database: &Database,
    variable: usize,
    clauses: &[u32],
    budget: &mut Budget,
) -> Result<Option<Vec<u32>>, Reason> {
    let others = |clause: u32| {
        database.clauses[clause as usize].iter().copied().filter(|lit| lit.variable() != variable)
    };
    // A clause with a pure literal is in no minimal core.
    let (mut clauses, mut lits, mut before) = (clauses.to_vec(), Vec::new(), 0);
    while clauses.len() != std::mem::replace(&mut before, clauses.len()) {
        lits.clear();
        lits.extend(clauses.iter().flat_map(|&clause| others(clause)));
        lits.sort_unstable();
        budget.tick(8 * lits.len())?;
        clauses.retain(|&clause| others(clause).all(|lit| lits.binary_search(&!lit).is_ok()));
    }
    let excluded = |&clause: &u32| 1.0 / (1u64 << others(clause).count().min(40)) as f64;
    if clauses.iter().map(excluded).sum::<f64>() < 1.0 {
        return Ok(None);
    }

    // Short clauses are assumed first, which keeps the core small.
    clauses.sort_by_key(|&clause| database.clauses[clause as usize].len());
    lits.dedup_by_key(|lit| lit.variable());
    let local = |lit: Lit| {
        lit.on(clauses.len() + lits.partition_point(|other| other.variable() < lit.variable()))
    };
    let selectors: Vec<_> = (0..clauses.len()).map(|at| Lit::new(at, true)).collect();
    let mut formula = Formula::new(vec![false; clauses.len() + lits.len()]);
    for (&selector, &clause) in selectors.iter().zip(&clauses) {
        formula.add(others(clause).map(local).chain([!selector]));
    }
    budget.tick(256 + 16 * formula.size())?;
    let mut solver = Solver::new(&formula, budget)?;
    let is_gate = solver.solve(&selectors, MOST_WORK, budget)? == Some(false);
    Ok(is_gate.then(|| solver.core.iter().map(|selector| clauses[selector.variable()]).collect()))
}
