//! Local search for values that leave few clauses false (probSAT: Balint and Schöning, 2012).

use backtrail::{Reason, Reservation};
use backtrail_solver::{Budget, Rows};
use fastrand::Rng;

use super::propagator::{Cause, HEADER, OPEN, Propagator, TRUE};
use crate::formula::Lit;

/// By the mean length of the clauses, how much less likely a flip is for each clause that it breaks.
const BASES: [f64; 8] = [2.0, 2.0, 2.0, 2.5, 2.85, 3.7, 5.1, 7.4];

pub(super) struct Walk {
    clauses: Rows<Lit>,
    occurrences: Vec<Vec<u32>>,
    values: Vec<bool>,
    /// For each clause, how many of its literals are true, and its place among the false clauses.
    support: Vec<u32>,
    places: Vec<u32>,
    broken: Vec<u32>,
    _memory: Reservation,
}

impl Walk {
    /// Over what the propagator's assignment leaves of its binary and original clauses.
    pub(super) fn new(
        propagator: &Propagator,
        values: &[bool],
        budget: &mut Budget,
    ) -> Result<Self, Reason> {
        let mut walk = Self {
            _memory: budget.run().reserve(64 * values.len() + 12 * propagator.originals)?,
            clauses: Rows::default(),
            occurrences: vec![Vec::new(); 2 * values.len()],
            values: values.to_vec(),
            support: Vec::new(),
            places: Vec::new(),
            broken: Vec::new(),
        };
        let mut add = |lits: &[Lit]| {
            if lits.iter().all(|&lit| propagator.value(lit) != TRUE) {
                walk.add(lits.iter().copied().filter(|&lit| propagator.value(lit) == OPEN));
            }
            budget.tick(4 * lits.len())
        };
        for (lit, watches) in (0..).map(Lit).zip(&propagator.watches) {
            for watch in watches.iter().filter(|it| it.clause == Cause::BINARY && lit < it.blocker)
            {
                add(&[lit, watch.blocker])?;
            }
        }
        let mut rest = &propagator.arena[..propagator.originals];
        while let Some(length) = rest.first() {
            add(&rest[HEADER..HEADER + length.index()])?;
            rest = &rest[HEADER + length.index()..];
        }
        Ok(walk)
    }

    fn add(&mut self, lits: impl Iterator<Item = Lit>) {
        let (clause, mut support) = (self.clauses.len() as u32, 0);
        for lit in lits {
            self.clauses.cells.push(lit);
            self.occurrences[lit.index()].push(clause);
            support += u32::from(self.values[lit.variable()] == lit.value());
        }
        self.clauses.end_row();
        self.support.push(support);
        self.places.push(self.broken.len() as u32);
        self.broken.extend((support == 0).then_some(clause));
    }

    /// Flips for about this much work, and leaves the best values that it met in `best`.
    pub(super) fn improve(
        mut self,
        best: &mut [bool],
        (work, seed): (u64, u64),
        budget: &mut Budget,
    ) -> Result<(), Reason> {
        let length = self.clauses.cells.len() as f64 / self.clauses.len().max(1) as f64;
        let base = BASES[(length.round() as usize).min(BASES.len() - 1)];
        let chances: Vec<_> =
            std::iter::successors(Some(1.0), |chance| Some(chance / base)).take(64).collect();
        let (mut rng, until) = (Rng::with_seed(seed), budget.after(work));
        let (mut fewest, mut sums) = (self.broken.len(), Vec::new());
        // The variables that may differ from `best`.
        let (mut changed, mut is_changed) = (Vec::new(), vec![false; best.len()]);
        while !self.broken.is_empty() && budget.work < until {
            let lits = self.clauses.row(self.broken[rng.u32(..self.broken.len() as u32) as usize]);
            let (mut sum, mut visits) = (0.0, 24);
            sums.clear();
            for &lit in lits {
                let others = &self.occurrences[(!lit).index()];
                let breaks = others.iter().filter(|&&it| self.support[it as usize] == 1).count();
                (sum, visits) = (sum + chances[breaks.min(63)], visits + others.len());
                sums.push(sum);
            }
            let drawn = rng.f64() * sum;
            let lit = lits[sums.partition_point(|&sum| sum < drawn).min(lits.len() - 1)];
            budget.tick(visits + self.occurrences[lit.index()].len())?;
            self.flip(lit);
            if !std::mem::replace(&mut is_changed[lit.variable()], true) {
                changed.push(lit.variable());
            }
            if self.broken.len() < fewest {
                fewest = self.broken.len();
                for variable in changed.drain(..) {
                    (best[variable], is_changed[variable]) = (self.values[variable], false);
                }
            }
        }
        Ok(())
    }

    fn flip(&mut self, lit: Lit) {
        self.values[lit.variable()] = lit.value();
        for &clause in &self.occurrences[lit.index()] {
            self.support[clause as usize] += 1;
            if self.support[clause as usize] == 1 {
                let place = self.places[clause as usize];
                self.places[self.broken[self.broken.len() - 1] as usize] = place;
                self.broken.swap_remove(place as usize);
            }
        }
        for &clause in &self.occurrences[(!lit).index()] {
            self.support[clause as usize] -= 1;
            if self.support[clause as usize] == 0 {
                self.places[clause as usize] = self.broken.len() as u32;
                self.broken.push(clause);
            }
        }
    }
}
