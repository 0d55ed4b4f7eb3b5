//! Global constraints: their items, and the all-different that some of them imply.

use super::sums::Form;
use super::{Compiler, Truth};
use crate::expressions::global::Global;
use crate::expressions::graph::NodeId;
use crate::propagation::store::{Var, has_mask};
use crate::propagators::{Distinct, Item, Propagator, Relation, Whole};

impl Compiler<'_> {
    pub(super) fn global(&mut self, global: &Global, nodes: &[NodeId], mut truth: Var) {
        let items: Box<[_]> = nodes.iter().map(|&node| self.item(node)).collect();
        if self.domains[truth as usize] == (1, 1) {
            let shifted = |items: &[Item]| items.iter().map(|it| (it.var, it.offset)).collect();
            match global {
                Global::DistinctExceptZero => return self.distinct_except_zero(shifted(&items)),
                Global::Circuit | Global::Subcircuit => self.hall(shifted(&items), false, true),
                Global::Inverse => self.hall(shifted(&items[..items.len() / 2]), false, true),
                _ => {}
            }
        } else if items.iter().any(|item| item.var == truth && !item.is_constant) {
            truth = self.copy_of(truth);
        }
        self.post(Propagator::Whole(Box::new(Whole::new(global, items, truth))));
    }

    fn item(&mut self, node: NodeId) -> Item {
        let form = self.form([(1, node)], 0);
        let (var, offset) = match form.terms[..] {
            [] => (self.constant(0), form.constant),
            [(1, var)] => (var, form.constant),
            _ => (self.variable(node), 0),
        };
        Item { var, offset, is_constant: form.terms.is_empty() }
    }

    fn distinct_except_zero(&mut self, mut items: Vec<(Var, i128)>) {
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
}
