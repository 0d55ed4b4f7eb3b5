//! Finding the sums of reified equalities that are long enough for a shortcut.

use backtrail_solver::word::positions;

use crate::compile::Compiler;
use crate::propagation::network::{Constraint, Network, TruthLink, WatchLists};
use crate::propagation::store::{Var, has_mask};
use crate::propagators::{Equalities, Propagator, Relation, Tally};

/// A shorter sum is as quick to add up afresh.
const FEWEST_BOOLEANS: usize = 16;
/// So many conditions on one variable are settled together.
const FEWEST_CONDITIONS: usize = 8;

impl Compiler<'_> {
    /// Gives each long sum of Booleans a tally, with a new cell.
    pub(crate) fn add_tallies(&mut self, watches: &mut [WatchLists], cells: &mut Vec<u64>) {
        for Constraint { propagator, tally, scope, .. } in &mut self.constraints {
            let domain = |var: Var| self.domains[var as usize];
            let (terms, constant, equal): (Vec<_>, _, _) = match propagator {
                _ if scope.len() < FEWEST_BOOLEANS => continue,
                Propagator::Sum(sum) => {
                    let terms = sum.terms.iter().map(|&(weight, var)| (i128::from(weight), var));
                    let bases: i128 = terms.clone().map(|it| it.0 * domain(it.1).0).sum();
                    (terms.collect(), i128::from(sum.constant) - bases, sum.equal)
                }
                Propagator::Linear(linear) if domain(linear.truth) == (1, 1) => {
                    (linear.terms.to_vec(), linear.constant, linear.relation == Relation::Zero)
                }
                _ => continue,
            };
            let (booleans, others): (Vec<_>, Vec<_>) =
                terms.iter().partition(|term| domain(term.1) == (0, 1));
            if others.len() > 1 || terms.iter().any(|term| term.0.abs() != 1) {
                continue;
            }
            let cell = cells.len() as u32;
            cells.push(0);
            for &(weight, var) in &booleans {
                watches[var as usize].tallies.push((cell, Tally::steps(weight)));
            }
            let least = constant + booleans.iter().map(|term| term.0.min(0)).sum::<i128>();
            let (booleans, other) = (booleans.len() as u32, others.first().copied());
            *tally = Some(Box::new(Tally { cell, booleans, least, other, equal }));
        }
    }

    /// Has one propagator watch a wide variable for all its reified equalities, if they are many.
    pub(crate) fn gather_equalities(&mut self, watches: &mut [WatchLists]) {
        for (var, watches) in (0..).zip(watches) {
            let (low, high) = self.domains[var as usize];
            if self.is_small(var) || !has_mask((low, high)) {
                continue;
            }
            let entry = |&number: &u32| match &self.constraints[number as usize].propagator {
                Propagator::Linear(it)
                    if *it.terms == [(1, var)]
                        && it.relation == Relation::Zero
                        && self.domains[it.truth as usize] == (0, 1)
                        && (low..=high).contains(&-it.constant) =>
                {
                    Some(((-it.constant - low) as u32, it.truth, number))
                }
                _ => None,
            };
            let mut entries: Box<[_]> = watches.watchers.iter().filter_map(entry).collect();
            if entries.len() >= FEWEST_CONDITIONS {
                entries.sort_unstable();
                watches.watchers.retain(|number| entry(number).is_none());
                watches.watchers.push(self.constraints.len() as u32);
                self.origin = self.constraints[entries[0].2 as usize].origin;
                self.post(Propagator::Equalities(Equalities { var, entries, cell: 0 }));
            }
        }
    }
}

/// Turns round the masks of the tight links from a variable to Booleans, if they are many.
pub(crate) fn turn_truth_links(network: &mut Network) {
    let Network { watches, root, masks, .. } = network;
    for (var, watches) in (0..).zip(watches) {
        let is_boolean = |to: Var| root.word(to) == 0b11;
        if watches.tight_links.iter().filter(|it| is_boolean(it.to)).count() < FEWEST_CONDITIONS {
            continue;
        }
        for link in watches.tight_links.extract_if(.., |link| is_boolean(link.to)) {
            let supports = [0, 1].map(|truth| {
                let fits = |&at: &usize| masks[link.masks as usize + at] >> truth & 1 == 1;
                positions(root.word(var)).filter(fits).fold(0, |bits, at| bits | 1 << at)
            });
            watches.truth_links.push(TruthLink { to: link.to, supports });
        }
    }
}
