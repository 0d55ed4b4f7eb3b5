//! What exists only so that checkpoints of format 1 open.
//!
//! Format 1 is format 2 without the header's `cut` and `arguments`. It names work by bare child
//! numbers in the tree of a method's revision 1. Nothing checks that tree, so it must stay as it
//! is, and so must the cut in `shard.rs`, by which stored shards fit together.

use serde::{Deserialize, Serialize};

use super::work::{Navigator, Work};
use crate::piece::Piece;

pub(super) const OLDEST_FORMAT: u32 = 1;

/// A piece as format 1 holds it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unchecked {
    path: Vec<u64>,
    floor: usize,
    end: u64,
}

impl Unchecked {
    pub(super) fn piece(&self) -> Piece {
        Piece { path: self.path.clone(), floor: self.floor, end: self.end, case: None }
    }

    /// The piece, if its child numbers can be replayed in the problem's tree.
    pub(super) fn locate(&self, problem: &mut Navigator) -> Option<Piece> {
        let piece = self.piece();
        Work::of(&piece, problem).map(|_| piece)
    }
}
