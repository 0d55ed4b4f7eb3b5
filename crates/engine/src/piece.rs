//! A piece of work: the one notion behind threads, checkpoints and shards.
//!
//! Children are numbered from 0 in the order of `moves`, refused ones included, so a path of child
//! indexes names a node on any machine. A piece is an unbroken stretch of the tree in search order.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Decision;
use crate::tree::Tree;

/// The `end` of a range that takes every remaining sibling.
pub(crate) const ALL: u64 = u64::MAX;

/// The nodes from `path` on, in search order, under the node `path[..floor]` and before its child
/// number `end`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) path: Vec<u64>,
    pub(crate) floor: usize,
    pub(crate) end: u64,
    /// Whose tree it is, if not the whole problem's.
    #[serde(skip)]
    pub(crate) case: Option<Arc<Case>>,
}

/// The problem under some assumptions. The cases of a search share no solution.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Case {
    /// Its place in search order.
    pub(crate) number: u64,
    pub(crate) decisions: Vec<Decision>,
}

impl Case {
    /// Takes a problem from the root of the whole to the root of `case`.
    pub(crate) fn enter(case: Option<&Self>, problem: &mut dyn Tree) -> bool {
        case.is_none_or(|case| problem.assume(&case.decisions))
    }

    /// And back.
    pub(crate) fn leave(case: Option<&Self>, problem: &mut dyn Tree) {
        if case.is_some() {
            problem.assume(&[]);
        }
    }
}

impl Piece {
    /// The whole tree.
    pub(crate) fn root() -> Self {
        Self { path: Vec::new(), floor: 0, end: ALL, case: None }
    }

    /// The whole tree of each case.
    pub(crate) fn cases(cases: impl IntoIterator<Item = Vec<Decision>>) -> Vec<Self> {
        let case = |(number, decisions)| Some(Arc::new(Case { number, decisions }));
        (0..).zip(cases).map(|each| Self { case: case(each), ..Self::root() }).collect()
    }

    /// The same piece of a tree whose root has a child for each case, so that any two compare.
    pub(crate) fn numbered(&self) -> Self {
        let number = self.case.as_ref().map_or(0, |case| case.number);
        let path = [&[number], &self.path[..]].concat();
        Self { path, floor: self.floor + 1, end: self.end, case: None }
    }

    /// One node without its children.
    pub(crate) fn node(path: Vec<u64>) -> Self {
        Self { floor: path.len(), path, end: 0, case: None }
    }

    /// The subtrees of some children of one node.
    pub(crate) fn siblings(parent: &[u64], start: u64, end: u64) -> Self {
        Self { path: [parent, &[start]].concat(), floor: parent.len(), end, case: None }
    }

    /// Whether the fields fit together, for a piece read from a file.
    pub(crate) fn is_sound(&self) -> bool {
        self.floor <= self.path.len()
            && self.path.get(self.floor).is_none_or(|&start| start <= self.end)
            && !self.path.contains(&ALL)
    }

    pub(crate) fn contains(&self, node: &[u64]) -> bool {
        node >= self.path.as_slice()
            && node.starts_with(&self.path[..self.floor])
            && node.get(self.floor).is_none_or(|&child| child < self.end)
    }
}
