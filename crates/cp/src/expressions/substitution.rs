//! A model's expressions with other variables in them, and the test of whether two say the same.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::builder::Model;
use super::graph::{Graph, NodeId};
use super::operation::Operation;

/// A sum of more terms is not multiplied out.
const MOST_TERMS: u32 = 1 << 16;

impl Model {
    /// Adds a copy of each of `other`'s nodes, and returns the copies. `variables` stand for its
    /// variables, and must have no other values than those.
    #[doc(hidden)]
    pub fn import(&mut self, other: &Self, variables: &[NodeId]) -> Vec<NodeId> {
        let mut copies = Vec::<NodeId>::with_capacity(other.graph.len());
        for node in other.graph.nodes() {
            let arguments: Vec<_> = node.arguments.iter().map(|&it| copies[it as usize]).collect();
            copies.push(match node.operation {
                Operation::Variable(number) => variables[number as usize],
                _ => self.node(node.operation.clone(), &arguments),
            });
        }
        copies
    }

    /// The conditions that must hold, with conjunctions taken apart.
    #[doc(hidden)]
    pub fn conjuncts(&self) -> Vec<NodeId> {
        let mut all = indexmap::IndexSet::<_>::from_iter(
            self.constraints.iter().chain(&self.guards).copied(),
        );
        let mut done = 0;
        while let Some(node) = all.get_index(done).map(|&id| self.graph.node(id)) {
            all.extend(node.arguments.iter().filter(|_| node.operation == Operation::All));
            done += 1;
        }
        all.into_iter().filter(|&id| self.graph.node(id).operation != Operation::All).collect()
    }
}

impl Graph {
    /// A number for each node. Nodes with the same number are equal, but for the order of terms and the
    /// like.
    pub fn normal_forms(&self) -> Vec<u32> {
        let (mut forms, mut known) = (Vec::<u32>::with_capacity(self.len()), HashMap::default());
        let mut number = |form: (Operation, Vec<u32>)| {
            let next = known.len() as u32;
            *known.entry(form).or_insert(next)
        };
        for (id, node) in (0..).zip(self.nodes()) {
            let mut arguments: Vec<_> =
                node.arguments.iter().map(|&it| forms[it as usize]).collect();
            let mut operation = node.operation.clone();
            match operation {
                Operation::Product
                | Operation::Min
                | Operation::Max
                | Operation::All
                | Operation::AllDifferent => {
                    arguments.sort_unstable();
                }
                Operation::Linear(..) if self.facts(id).terms <= MOST_TERMS => {
                    (operation, arguments) = self.sum(id, &forms, false);
                }
                Operation::IsZero | Operation::Abs
                    if self.facts(node.arguments[0]).terms <= MOST_TERMS =>
                {
                    arguments = vec![number(self.sum(node.arguments[0], &forms, true))];
                }
                _ => {}
            }
            forms.push(number((operation, arguments)));
        }
        forms
    }

    /// A sum multiplied out, in the order of its terms' forms, and perhaps negated if it `is_unsigned`.
    fn sum(&self, id: NodeId, forms: &[u32], is_unsigned: bool) -> (Operation, Vec<u32>) {
        let (mut terms, mut constant, mut open) =
            (BTreeMap::<_, i128>::new(), 0, vec![(1i128, id)]);
        while let Some((factor, id)) = open.pop() {
            let node = self.node(id);
            match &node.operation {
                Operation::Constant(value) => constant += factor * value,
                Operation::Linear(weights, own) => {
                    constant += factor * own;
                    let parts = weights
                        .iter()
                        .zip(&node.arguments)
                        .filter(|it| self.value(*it.1) != Some(0));
                    open.extend(parts.map(|(weight, &id)| (factor * weight, id)));
                }
                _ => *terms.entry(forms[id as usize]).or_default() += factor,
            }
        }
        let sign = if is_unsigned && terms.values().next().is_some_and(|&first| first < 0) {
            -1
        } else {
            1
        };
        (
            Operation::Linear(
                terms.values().map(|weight| sign * weight).collect(),
                sign * constant,
            ),
            terms.into_keys().collect(),
        )
    }
}
