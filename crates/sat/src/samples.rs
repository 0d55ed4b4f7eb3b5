//! Random formulas and their solutions by brute force, for the tests of this crate and of its family.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::formula::{Formula, Lit};

/// Clauses and gates on variables that are near each other, some of them hidden in every other formula.
pub fn sample(variables: usize, rng: &mut Rng) -> Formula {
    let hidden = if rng.bool() { 0.0 } else { rng.f64() };
    let mut formula = Formula::new((0..variables).map(|_| rng.f64() >= hidden).collect());
    let (reach, gates, binary) = (rng.usize(3..16), rng.u8(..3), rng.u8(..3));
    for _ in 0..rng.usize(..=variables * if gates + binary == 0 { 5 } else { 2 }) {
        let near = rng.usize(..variables);
        let mut lits: Vec<_> =
            (0..5).map(|_| Lit::new((near + rng.usize(..reach)) % variables, rng.bool())).collect();
        let [y, a, b] = [lits[0], lits[1], lits[2]];
        let clauses = match rng.u8(..8) {
            0 if gates > 0 => vec![vec![!y, a], vec![!y, b], vec![y, !a, !b]],
            1 if gates > 1 => {
                [[y, a, b], [y, !a, !b], [!y, a, !b], [!y, !a, b]].map(Vec::from).into()
            }
            2..4 if binary > 0 => vec![vec![a, b]],
            4 => vec![lits.split_off(rng.usize(..2))],
            _ => vec![vec![y, a, b]],
        };
        clauses.into_iter().for_each(|clause| formula.add(clause));
    }
    formula
}

pub(crate) fn models(formula: &Formula) -> impl Iterator<Item = u32> {
    (0..1 << formula.variables()).filter(|&model| {
        formula.clauses.iter().all(|clause| clause.iter().any(|&lit| makes(model, lit)))
    })
}

pub(crate) fn makes(model: u32, lit: Lit) -> bool {
    (model >> lit.variable() & 1 == 1) == lit.value()
}

/// In increasing order.
pub fn by_brute_force(formula: &Formula) -> Vec<Vec<i64>> {
    let shown = |model: u32| formula.counted().map(|at| i64::from(model >> at & 1)).collect();
    models(formula).map(shown).collect::<BTreeSet<_>>().into_iter().collect()
}
