//! The search tree that a trace's events describe.

use crate::{Event, Summary};

pub(super) struct Node {
    pub(super) parent: usize,
    /// The number of moves that lead to it.
    pub(super) depth: usize,
    pub(super) name: String,
    pub(super) fate: Fate,
}

pub(super) enum Fate {
    Accepted,
    Refused(String),
    /// With its number, from 1.
    Solution(u64),
}

/// Nodes in the order in which they were tried, the root first: each comes after its parent.
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) bytes: usize,
    current: usize,
}

impl Default for Tree {
    fn default() -> Self {
        let root = Node { parent: 0, depth: 0, name: "start".into(), fate: Fate::Accepted };
        Self { nodes: vec![root], bytes: 0, current: 0 }
    }
}

impl Tree {
    pub(super) fn add(&mut self, event: Event, summary: &Summary) {
        match event {
            Event::Start(_) => {}
            Event::Accept { depth, name, .. } => {
                self.push(depth, name, Fate::Accepted);
                self.current = self.nodes.len() - 1;
            }
            Event::Reject { depth, name, reason, .. } => {
                self.bytes += reason.len();
                self.push(depth, name, Fate::Refused(reason));
            }
            Event::Undo { .. } => self.current = self.nodes[self.current].parent,
            Event::Solution { .. } => {
                self.nodes[self.current].fate = Fate::Solution(summary.total.solutions);
            }
        }
    }

    fn push(&mut self, depth: usize, name: String, fate: Fate) {
        self.bytes += size_of::<Node>() + name.len();
        self.nodes.push(Node { parent: self.current, depth: depth + 1, name, fate });
    }

    /// For each node, whether it is a solution or has one below it.
    pub(super) fn fruitful(&self) -> Vec<bool> {
        let mut fruitful = vec![false; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            fruitful[at] |= matches!(node.fate, Fate::Solution(_));
            fruitful[node.parent] |= fruitful[at];
        }
        fruitful
    }
}
