//! Counting by parts.
//!
//! What is still open at a node often falls into parts that share no constraint. Their counts
//! multiply, and a part that has been seen before, with the same domains and the same residue of each
//! constraint, is looked up. A part with no output in it counts 1 if it can be filled in at all.

mod ledger;
mod parts;
mod plan;

use std::ops::Range;

use backtrail::{Approach, Count, Counter, Memo, Meter, Problem};

use self::ledger::Ledger;
use self::parts::Parts;
pub(super) use self::plan::Plan;
use super::branching::{Branch, Branches, fixed_prefix};
use super::search::Settling;
use super::store::Mark;
use crate::family::Solution;

/// Branching above two parts of this many variables would count each of them many times over.
const SUBSTANTIAL: usize = 4;

#[derive(Clone)]
enum Frame {
    /// The sum over the branches on one variable of a part.
    Sum {
        part: Range<usize>,
        branches: Branches,
        mark: Mark,
        total: Count,
        /// Whether the part has no outputs, so that one way to fill it in is enough.
        is_hidden: bool,
        /// Where its key starts, if its count is to be kept.
        key: Option<usize>,
        /// Its open variables, and the nodes so far when it was entered.
        size: usize,
        since: u64,
    },
    /// The product over some of [`Parts::spans`], of which those from `next` on are still to come.
    Product { spans: Range<usize>, next: usize, total: Count },
}

#[derive(Clone)]
pub(super) struct ByParts<'a> {
    search: Settling<'a>,
    plan: &'a Plan,
    memo: Memo,
    parts: Parts,
    ledger: Ledger,
    frames: Vec<Frame>,
    /// The keys of the frames, end to end.
    keys: Vec<u64>,
    nodes: u64,
}

impl<'a> ByParts<'a> {
    pub(super) fn new(search: Settling<'a>, plan: &'a Plan, memo: Memo) -> Self {
        let network = search.solver.network;
        Self {
            search,
            plan,
            memo,
            parts: Parts::new(network),
            ledger: Ledger::default(),
            frames: Vec::new(),
            keys: Vec::new(),
            nodes: 0,
        }
    }

    /// Counts the variables in a span of the lists at once, or pushes a frame that will.
    #[inline]
    fn enter(&mut self, span: Range<usize>, is_connected: bool) -> Option<Count> {
        let solver = &self.search.solver;
        let store = &solver.store;
        let part = span.start + fixed_prefix(store, &self.parts.lists[span.clone()])..span.end;
        let variables = &self.parts.lists[part.clone()];
        let Some(&first) = variables.first() else { return Some(Count::ONE) };
        let size = variables.iter().map(|&var| usize::from(!store.is_fixed(var))).sum();
        // Outputs come first in the order.
        let is_hidden = !solver.network.is_output(first);
        let is_free = |numbers: &[u32]| numbers.iter().all(|&number| store.cell(number) == 1);
        if size == 1
            && (store.is_small(first) || is_free(&solver.network.hooks[first as usize].constraints))
        {
            return Some(Count::from_u128(if is_hidden { 1 } else { store.size(first) }));
        }

        let mut key = None;
        if is_connected || self.plan.is_sweep || self.ledger.can_afford(size) {
            if !is_connected && let Some(spans) = self.parts.split(solver, part.clone(), size) {
                self.ledger.saved(size);
                self.frames.push(Frame::Product { next: spans.start, spans, total: Count::ONE });
                self.note_memory();
                return None;
            }
            let start = self.keys.len();
            self.parts.key(solver, &self.plan.order, part.clone(), &mut self.keys);
            if let Some(known) = self.memo.get(&self.keys[start..]) {
                self.keys.truncate(start);
                self.ledger.saved(size);
                return Some(known);
            }
            key = Some(start);
        }
        let branches = self.plan.order.branches(store, &self.parts.lists[part.clone()]);
        let (mark, total, since) = (self.search.solver.store.mark(), Count::ZERO, self.nodes);
        self.frames.push(Frame::Sum { part, branches, mark, total, is_hidden, key, size, since });
        if key.is_some() {
            self.note_memory();
        }
        None
    }

    fn note_memory(&mut self) {
        let frames = self.frames.capacity() * size_of::<Frame>();
        self.search.solver.other_bytes = frames + self.parts.bytes() + 8 * self.keys.capacity();
    }

    /// Works the frames off. Once the run has stopped, it takes no more branches, and what is left
    /// adds up to a lower bound.
    fn finish(&mut self, mut counted: Option<Count>, meter: &mut Meter) -> Count {
        let mut going = true;
        while let Some(frame) = self.frames.last_mut() {
            let solver = &mut self.search.solver;
            going &= !solver.scratch.stopped;
            match frame {
                Frame::Sum { part, branches, mark, total, is_hidden, key, size, since } => {
                    if let Some(count) = counted.take() {
                        *total += count;
                        solver.store.undo(*mark);
                    }
                    let mut entered = false;
                    while going && !entered && (!*is_hidden || total.is_zero()) {
                        let Some(branch) = branches.next() else { break };
                        self.nodes += 1;
                        entered = solver.take(branch).is_ok();
                        going = if entered { meter.tick(1) } else { meter.refuse() };
                        if !entered {
                            solver.store.undo(*mark);
                        }
                    }
                    if entered {
                        let part = part.clone();
                        counted = self.enter(part, false);
                        continue;
                    }
                    if let Some(start) = *key {
                        if going && !solver.scratch.stopped {
                            self.memo.insert(&self.keys[start..], total);
                        }
                        self.keys.truncate(start);
                    }
                    self.ledger.worked(*size, self.nodes - *since);
                    counted = Some(std::mem::take(total));
                }
                Frame::Product { spans, next, total } => {
                    if let Some(count) = counted.take() {
                        *total *= count;
                    }
                    if *next < spans.end && !total.is_zero() {
                        let part = self.parts.spans[*next].clone();
                        *next += 1;
                        counted = if going { self.enter(part, true) } else { Some(Count::ZERO) };
                        continue;
                    }
                    self.parts.release(spans.clone());
                    counted = Some(std::mem::take(total));
                }
            }
            self.frames.pop();
        }
        counted.unwrap_or_default()
    }
}

impl Counter for ByParts<'_> {
    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        if self.search.is_refuted || self.search.is_solution() {
            return u64::from(self.search.is_solution()).into();
        }
        let all = self.parts.begin(&self.search.solver.store, &self.plan.order);
        let counted = self.enter(all, false);
        self.finish(counted, meter)
    }

    fn approach(&mut self) -> Approach {
        if self.plan.is_sweep || self.search.is_refuted {
            return Approach::Whole;
        }
        let all = self.parts.begin(&self.search.solver.store, &self.plan.order);
        let spans =
            self.parts.split(&self.search.solver, all.clone(), all.len()).unwrap_or_default();
        // Parts are sorted by size.
        match &self.parts.spans[spans] {
            [.., largest] if largest.len() < SUBSTANTIAL => Approach::Whole,
            [.., second, _] if second.len() >= SUBSTANTIAL => Approach::Whole,
            _ => Approach::Either,
        }
    }
}

/// Work is cut as the plain search cuts it.
impl Problem for ByParts<'_> {
    type Move = Branch;
    type Moves = Branches;
    type Solution = Solution;

    fn moves(&mut self) -> Branches {
        self.search.moves()
    }

    fn make(&mut self, branch: Branch) -> bool {
        self.search.make(branch)
    }

    fn undo(&mut self, branch: Branch) {
        self.search.undo(branch);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        self.search.solution()
    }
}
