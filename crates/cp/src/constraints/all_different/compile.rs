//! All-different: pair by pair where it is short, and as one propagator where it is long.

use backtrail::Outcome;

use crate::compile::{Compiler, Truth};
use crate::constraints::linear::compile::Form;
use crate::expressions::graph::NodeId;
use crate::expressions::operation::hull;
use crate::propagation::network::Network;
use crate::propagation::store::{Var, has_mask, is_small};
use crate::propagators::{Distinct, Hall, Permutation, Propagator, Relation};

/// Up to this many items, a constraint for each pair is faster than one for all.
const MOST_PAIRED: usize = 32;

impl Compiler<'_> {
    pub(crate) fn all_different(&mut self, nodes: &[NodeId]) -> Outcome<()> {
        let (low, high) = hull(nodes.iter().map(|&node| self.model.graph.bounds(node)));
        self.is_refuted |= !nodes.is_empty() && high - low < nodes.len() as i128 - 1;

        let forms: Vec<_> = nodes.iter().map(|&node| self.form([(1, node)], 0)).collect();
        let is_simple = |form: &Form| {
            form.terms.len() <= 2 && form.terms.iter().all(|term| self.is_small(term.1))
        };
        let is_paired = nodes.len() <= MOST_PAIRED && forms.iter().all(is_simple);
        if is_paired {
            for (at, first) in forms.iter().enumerate() {
                self.run.check()?;
                for second in &forms[at + 1..] {
                    let mut gap = second.clone().negated();
                    gap.terms.extend(&first.terms);
                    gap.constant += first.constant;
                    self.post_linear(gap, Relation::Zero, Truth::Known(false));
                }
            }
            if !forms.iter().all(|form| matches!(form.terms[..], [] | [(1, _)])) {
                return Ok(());
            }
        }

        let items = forms.iter().zip(nodes).map(|(form, &node)| match form.terms[..] {
            [] => (self.constant(form.constant), 0),
            [(1, var)] => (var, form.constant),
            _ => (self.variable(node), 0),
        });
        let items: Box<[_]> = items.collect();
        self.post_permutation(&items);
        self.hall(items.to_vec(), false, !is_paired);
        if !is_paired {
            let mut sorted = items.clone();
            sorted.sort_unstable();
            self.is_refuted |= sorted.windows(2).any(|pair| pair[0] == pair[1]);
            let all_masked = items.iter().all(|item| has_mask(self.domains[item.0 as usize]));
            self.post(Propagator::Distinct(Distinct { items, all_masked, spares_zero: false }));
        }
        Ok(())
    }

    pub(super) fn distinct_except_zero(&mut self, mut items: Vec<(Var, i128)>) {
        items.sort_unstable();
        for same in items.chunk_by(|a, b| a == b).filter(|same| same.len() > 1) {
            let (var, offset) = same[0];
            let form = Form { terms: vec![(1, var)], constant: offset };
            self.post_linear(form, Relation::Zero, Truth::Known(true));
        }
        items.dedup();
        self.hall(items.clone(), true, true);
        let all_masked = items.iter().all(|item| has_mask(self.domains[item.0 as usize]));
        let distinct = Distinct { items: items.into(), all_masked, spares_zero: true };
        self.post(Propagator::Distinct(distinct));
    }

    pub(crate) fn hall(&mut self, items: Vec<(Var, i128)>, spares_zero: bool, is_joined: bool) {
        if items.len() > 2 {
            self.halls.push(Hall { items: items.into(), spares_zero, is_joined });
        }
    }

    /// Counts the values that the items can take between them, if those fit in a word.
    fn post_permutation(&mut self, items: &[(Var, i128)]) {
        let shifted = |&(var, offset): &(Var, i128)| {
            let (low, high) = self.domains[var as usize];
            (low + offset, high + offset)
        };
        let window = hull(items.iter().map(shifted));
        if items.len() < 3 || !is_small(window) {
            return;
        }
        let items = items.iter().map(|item| (item.0, (shifted(item).0 - window.0) as u32));
        let items: Box<[_]> = items.collect();
        let values =
            items.iter().fold(0, |all, &(var, shift)| all | self.allowed[var as usize] << shift);
        if values.count_ones() as usize == items.len() {
            self.post(Propagator::Permutation(Permutation { items, values }));
        } else {
            self.is_refuted |= (values.count_ones() as usize) < items.len();
        }
    }
}

/// Marks each all-different that was posted pair by pair, if a link is left on every pair.
pub(crate) fn find_joined_halls(network: &mut Network) {
    let Network { halls, watches, root, .. } = network;
    for hall in halls.iter_mut().filter(|hall| !hall.is_joined) {
        let open = hall.items.iter().map(|item| item.0).filter(|&var| !root.is_fixed(var));
        let mut open: Vec<_> = open.collect();
        open.sort_unstable();
        open.dedup();
        hall.is_joined = open.iter().all(|&var| {
            let links = watches[var as usize].links.iter();
            links.filter(|link| open.binary_search(&link.to).is_ok()).count() + 1 == open.len()
        });
    }
}
