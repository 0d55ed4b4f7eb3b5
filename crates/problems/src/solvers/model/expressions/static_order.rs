//! Listings whose order does not depend on how much propagation removes.

use foldhash::{HashMap, HashSet};

use super::builder::Model;
use super::graph::NodeId;
use crate::solvers::model::search::branching::{Rule, ValueChoice, VariableChoice};

/// Solutions are sorted by some outputs in turn.
pub(crate) struct StaticOrder {
    /// Each is the number of an output, and whether its greatest value comes first.
    keys: Vec<(usize, bool)>,
    /// For each output, whether it has one value.
    is_fixed: Vec<bool>,
}

impl StaticOrder {
    /// Whether two models with the same solutions list them alike.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let is_open = |key: &&(usize, bool)| !self.is_fixed[key.0] && !other.is_fixed[key.0];
        self.keys.iter().filter(is_open).eq(other.keys.iter().filter(is_open))
    }
}

impl Model {
    /// `None` if what is left of the domains may decide which output is next, or which value.
    pub(crate) fn static_order(&self) -> Option<StaticOrder> {
        let outputs = self.output_nodes();
        let numbers: HashMap<_, _> = outputs.iter().copied().zip(0..outputs.len()).rev().collect();
        let is_fixed = |&node: &NodeId| self.graph.value(node).is_some();
        let is_binary = |&node: &NodeId| match *self.values_of(node).runs() {
            [(low, high)] => high.abs_diff(low) < 2,
            [(a, b), (c, d)] => a == b && c == d,
            _ => false,
        };
        let (mut keys, mut placed) = (Vec::new(), HashSet::default());
        for (nodes, rule) in self.phases.iter().chain([&(outputs.clone(), Rule::default())]) {
            let is_new = |node: &NodeId| numbers.contains_key(node) && placed.insert(*node);
            let open = nodes.iter().copied().filter(|node| !is_fixed(node));
            let stage: Vec<_> = open.filter(is_new).collect();
            let is_in_order = match rule.variable {
                VariableChoice::InputOrder => true,
                VariableChoice::SmallestDomain | VariableChoice::LargestDomain => {
                    stage.iter().all(is_binary)
                }
                _ => false,
            };
            let is_descending = match rule.value {
                ValueChoice::Ascending | ValueChoice::LowerHalf => false,
                ValueChoice::Descending | ValueChoice::UpperHalf => true,
                ValueChoice::Median => return None,
            };
            if !is_in_order && stage.len() > 1 {
                return None;
            }
            keys.extend(stage.iter().map(|node| (numbers[node], is_descending)));
        }
        Some(StaticOrder { keys, is_fixed: outputs.iter().map(is_fixed).collect() })
    }
}
