//! Cutting a tree into shards that are the same on every machine.
//!
//! The tree is cut at the first level that has about a thousand nodes for each shard, and those are
//! dealt out like cards. Stored shards rely on this cut: see `checkpoint/legacy.rs`.

use std::fmt;
use std::str::FromStr;

use crate::piece::{ALL, Piece};
use crate::tree::Tree;
use crate::{Reason, Run};

const MOST_SHARDS: u32 = 100_000;
const NODES_PER_SHARD: u64 = 1024;
const MOST_NODES: u64 = 1 << 23;
/// A node's children are dealt in runs if it has more than this, or than its share of the level.
const FEWEST_RUNS: u64 = 64;

/// Part `index` of `count`, numbered from 1. It is written and parsed as `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shard {
    index: u32,
    count: u32,
}

/// A shard that does not exist.
#[derive(Clone, Debug, thiserror::Error)]
#[error("a shard is I/N, with 1 <= I <= N <= {MOST_SHARDS}")]
#[non_exhaustive]
pub struct ShardError;

impl Shard {
    /// Part `index` of `count`, for up to 100,000 parts.
    pub fn new(index: u32, count: u32) -> Result<Self, ShardError> {
        let exists = (1..=count).contains(&index) && count <= MOST_SHARDS;
        exists.then_some(Self { index, count }).ok_or(ShardError)
    }

    /// Which part this is, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// This shard's pieces, in search order.
    pub(crate) fn pieces(self, problem: &mut dyn Tree, run: &Run) -> Result<Vec<Piece>, Reason> {
        if self.count == 1 {
            return Ok(vec![Piece::root()]);
        }
        let wanted = (u64::from(self.count) * NODES_PER_SHARD).min(MOST_NODES);
        // Finding the cut is not part of the search, so it is not held against the node limit.
        let mut scan = Scan { run, visits: 0 };
        let (mut depth, mut width) = (0, 1);
        // A deep, thin tree never gets wide enough.
        while scan.visits < 64 * wanted {
            let mut below = 0;
            scan.visit(problem, depth + 1, |_, path| {
                below += u64::from(path.len() > depth);
                below < wanted
            })?;
            if below == 0 || below >= wanted {
                break;
            }
            (depth, width) = (depth + 1, below);
        }

        let runs = (4 * wanted / width).max(FEWEST_RUNS);
        let (mut pieces, mut dealt) = (Vec::new(), 0);
        let mut is_ours = || {
            dealt += 1;
            self.gets(dealt - 1)
        };
        scan.visit(problem, depth, |problem, path| {
            if problem.is_solution() && is_ours() {
                pieces.push(Piece::node(path.to_vec()));
            }
            if path.len() == depth {
                problem.open();
                let children = problem.count_rest();
                let length = children.div_ceil(runs).max(1);
                for start in (0..children).step_by(length as usize) {
                    if is_ours() {
                        let end = start.saturating_add(length).min(ALL - 1);
                        pieces.push(Piece::siblings(path, start, end));
                    }
                }
            }
            true
        })?;
        Ok(pieces)
    }

    /// Each round of cards starts at a scrambled shard, lest one shard always get first children.
    fn gets(self, card: u64) -> bool {
        let count = u64::from(self.count);
        let mut start = (card / count).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        start = (start ^ start >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32;
        (card % count + start) % count == u64::from(self.index - 1)
    }
}

struct Scan<'a> {
    run: &'a Run,
    visits: u64,
}

impl Scan<'_> {
    /// Shows `see` each node down to `depth`, in search order, until it returns false.
    fn visit(
        &mut self,
        problem: &mut dyn Tree,
        depth: usize,
        mut see: impl FnMut(&mut dyn Tree, &[u64]) -> bool,
    ) -> Result<(), Reason> {
        let (mut path, mut next) = (Vec::new(), 0);
        let mut going = see(problem, &path);
        if depth > 0 {
            problem.open();
        }
        while going {
            if path.len() < depth && problem.take(0) {
                self.visits += 1;
                going = !self.visits.is_multiple_of(16) || self.run.check().is_ok();
                next += 1;
                if problem.make() {
                    path.push(std::mem::take(&mut next) - 1);
                    going &= see(problem, &path);
                    if path.len() < depth {
                        problem.open();
                    }
                }
            } else {
                let Some(child) = path.pop() else { break };
                problem.rise();
                next = child + 1;
            }
        }
        path.iter().for_each(|_| problem.rise());
        self.run.check()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (index, count) = text.split_once('/').ok_or(ShardError)?;
        let number = |text: &str| text.trim().parse().map_err(|_| ShardError);
        Self::new(number(index)?, number(count)?)
    }
}
