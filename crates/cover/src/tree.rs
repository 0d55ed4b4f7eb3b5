//! The fast search: sparse sets near the root, and bit masks once what is left is small.
//!
//! Both give a node the same children and refuse the same ones, so where they meet is free to adapt.

use std::ops::Range;

use backtrail::{Problem, Stop};
use backtrail_solver::cache_policy::{CachePolicy, Size};
use backtrail_solver::{Solution, StopCheck};

use super::masks::{Cpu, Masks};
use super::sparse::{Rule, Sparse};

#[derive(Clone, Debug)]
pub struct Tree {
    pub sparse: Sparse,
    /// While loaded, it holds the current node, and `sparse` waits at an ancestor.
    pub masks: Masks,
    pub policy: CachePolicy,
    /// For each move made, the policy's nodes at that time.
    entered: Vec<u64>,
}

impl Tree {
    pub fn new(sparse: Sparse, cpu: Cpu) -> Self {
        Self { sparse, masks: Masks::new(cpu), policy: CachePolicy::new(), entered: Vec::new() }
    }

    /// Goes over to masks at this node if that is likely to pay, and says whether they are in use.
    #[inline]
    pub fn prefer_masks(&mut self) -> bool {
        self.masks.is_loaded()
            || (self.sparse.rule() == Rule::Fewest
                && self.masks.load(&mut self.sparse, &self.policy))
    }
}

impl Problem for Tree {
    type Move = u32;
    type Moves = Range<u32>;
    type Solution = Solution;

    #[inline]
    fn moves(&mut self) -> Range<u32> {
        0..if self.prefer_masks() { self.masks.children() } else { self.sparse.children() }
    }

    #[inline]
    fn make(&mut self, child: u32) -> bool {
        self.policy.nodes += 1;
        let made = if self.masks.is_loaded() {
            self.masks.make(child, &self.policy)
        } else {
            self.sparse.make(child)
        };
        if made {
            self.entered.push(self.policy.nodes);
        }
        made
    }

    #[inline]
    fn undo(&mut self, _: u32) {
        let (children, live) = self.masks.undo().unwrap_or_else(|| {
            let left = (self.sparse.children(), self.sparse.live());
            self.sparse.undo();
            left
        });
        if let Some(since) = self.entered.pop().filter(|_| children > 1) {
            self.policy.searched(Size::of(live), since);
        }
    }

    #[inline]
    fn is_solution(&self) -> bool {
        if self.masks.is_loaded() { self.masks.is_solution() } else { self.sparse.is_solution() }
    }

    fn solution(&self) -> Solution {
        let taken = self.sparse.taken.iter().copied().chain(self.masks.taken());
        let mut options = Vec::with_capacity(self.sparse.taken.len() + self.masks.depth());
        options.extend(taken.map(i64::from));
        options.sort_unstable();
        options
    }

    fn attach(&mut self, stop: Stop) {
        self.sparse.stop = StopCheck::of(&stop);
    }
}
