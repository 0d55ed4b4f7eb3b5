//! A piece of work: the one notion behind threads, checkpoints and shards.
//!
//! Children are numbered from 0 in the order of `moves`, refused ones included, so a path of child
//! indexes names a node on any machine. A piece is an unbroken stretch of the tree in search order.

use serde::{Deserialize, Serialize};

/// The `end` of a range that takes every remaining sibling.
pub(crate) const ALL: u64 = u64::MAX;

/// The nodes from `path` on, in search order, under the node `path[..floor]` and before its child
/// number `end`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) path: Vec<u64>,
    pub(crate) floor: usize,
    pub(crate) end: u64,
}

impl Piece {
    /// The whole tree.
    pub(crate) fn root() -> Self {
        Self { path: Vec::new(), floor: 0, end: ALL }
    }

    /// One node without its children.
    pub(crate) fn node(path: Vec<u64>) -> Self {
        Self { floor: path.len(), path, end: 0 }
    }

    /// The subtrees of some children of one node.
    pub(crate) fn siblings(parent: &[u64], start: u64, end: u64) -> Self {
        Self { path: [parent, &[start]].concat(), floor: parent.len(), end }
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
