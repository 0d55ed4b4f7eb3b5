//! The search tree that a trace's events describe.

use std::io::{self, Write};

use super::Output;
use crate::{Deduction, Event, Summary};

type Writer = fn(&Tree, &str, &Summary, &mut dyn Write) -> io::Result<()>;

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
    Deduced(String),
    /// With its number, from 1.
    Solution(u64),
}

/// Nodes in the order in which they were tried, the root first: each comes after its parent.
pub(crate) struct Tree {
    pub(super) nodes: Vec<Node>,
    bytes: usize,
    current: usize,
    writer: Writer,
}

impl Output for Tree {
    fn add(&mut self, event: Event, summary: &Summary, _: &mut dyn Write) -> io::Result<()> {
        match event {
            Event::Start(_) | Event::Check(_) | Event::Prospects(_) => {}
            Event::Accept { depth, name, .. } => {
                self.push(depth, name, Fate::Accepted);
                self.current = self.nodes.len() - 1;
            }
            Event::Reject { depth, name, reason, .. } => {
                self.bytes += reason.len();
                self.push(depth, name, Fate::Refused(reason));
            }
            Event::Deduce { depth, deduction } => self.push_deduction(depth, deduction),
            Event::Refute(refutation) => self.push_deduction(0, refutation),
            Event::Undo { .. } => self.current = self.nodes[self.current].parent,
            Event::Solution { .. } => {
                self.nodes[self.current].fate = Fate::Solution(summary.total.solutions);
            }
        }
        Ok(())
    }

    fn held_bytes(&self) -> usize {
        self.bytes
    }

    fn finish(
        self: Box<Self>,
        title: &str,
        summary: &Summary,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        (self.writer)(&self, title, summary, out)
    }
}

impl Tree {
    /// A tree that `writer` writes out once it is whole.
    pub(crate) fn new(writer: Writer) -> Self {
        let root = Node { parent: 0, depth: 0, name: "start".into(), fate: Fate::Accepted };
        Self { nodes: vec![root], bytes: 0, current: 0, writer }
    }

    fn push(&mut self, depth: usize, name: String, fate: Fate) {
        self.bytes += size_of::<Node>() + name.len();
        self.nodes.push(Node { parent: self.current, depth: depth + 1, name, fate });
    }

    fn push_deduction(&mut self, depth: usize, deduction: Deduction) {
        let reason = deduction.argument();
        self.bytes += reason.len();
        self.push(depth, deduction.name, Fate::Deduced(reason));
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
