//! The search as a circuit, whose labels are the indexes of literals.
//!
//! A search with a recorder has the number of a node wherever it would have a count. The two agree on 0 and 1, so
//! its tests for them and its cache need no change.

use backtrail::Run;
use backtrail_circuit::nodes::{Nodes, Part};
use foldhash::HashMap;

use crate::formula::Lit;

pub(crate) struct Recorder {
    pub(crate) nodes: Nodes,
    /// For a node and a variable, that node with the variable free beside it. Few sets of them occur.
    freed: HashMap<(u32, u32), u32>,
    /// The labels of the branches that are being searched.
    pub(super) taken: Vec<u32>,
}

impl Recorder {
    pub(crate) fn new(run: &Run) -> Self {
        Self { nodes: Nodes::new(run), freed: HashMap::default(), taken: Vec::new() }
    }

    pub(super) fn product(&mut self, a: u64, b: u64) -> u64 {
        self.nodes.product([a, b].map(|node| Part::of(node as u32))).node.into()
    }

    /// The node in which each of these variables has either value.
    pub(super) fn free(&mut self, variables: impl Iterator<Item = u32>) -> u64 {
        let Self { nodes, freed, .. } = self;
        let with = |node: u32, variable: u32| {
            *freed.entry((node, variable)).or_insert_with(|| {
                let opened = nodes.open();
                for value in [false, true] {
                    nodes.add([Lit::new(variable as usize, value).0], [Part::of(node), Part::UNIT]);
                }
                nodes.close(opened).node
            })
        };
        let node = variables.fold(Part::UNIT.node, with);
        nodes.hold_stack(16 * freed.capacity());
        node.into()
    }

    /// Gives the last open node a branch, unless there is no solution `below` it.
    pub(super) fn add(&mut self, labels: impl IntoIterator<Item = u32>, below: u64) {
        if below != 0 {
            self.nodes.add(labels, [Part::of(below as u32), Part::UNIT]);
        }
    }

    /// The same with the labels that were taken from `start` on.
    pub(super) fn add_taken(&mut self, start: usize, below: u64) {
        let taken = std::mem::take(&mut self.taken);
        self.add(taken[start..].iter().copied(), below);
        self.taken = taken;
    }

    pub(super) fn close(&mut self, opened: usize) -> u64 {
        self.nodes.close(opened).node.into()
    }
}
