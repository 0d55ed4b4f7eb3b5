//! Counting by components.
//!
//! What is still open at a node often falls into components that share no constraint. Their counts
//! multiply, and a component that has been seen before, with the same domains and the same residue of each
//! constraint, is looked up. A component with no output in it counts 1 if it can be filled in at all.

mod components;
mod definitions;
mod optimiser;
mod order;
pub mod recorder;
mod symmetry;

use std::ops::Range;

use backtrail::{Approach, Count, Counter, Decision, Memo, Meter, Problem};
use backtrail_solver::Solution;
use backtrail_solver::cache_policy::{CachePolicy, Size};

use self::components::Components;
pub use self::definitions::Objective;
pub use self::optimiser::Optimiser;
pub use self::order::{CountOrder, CountOrders};
use super::propagation::halls::HallSets;
use super::propagation::store::Mark;
use super::search::branching::{Branch, Branches, fixed_prefix};
use super::search::plain::ModelSearch;

/// Branching above two components of this many variables would count each of them many times over.
const SUBSTANTIAL: usize = 4;
/// A look for components and in the cache, in nodes.
const PRICE: f32 = 3.0;

#[derive(Clone)]
enum Frame {
    /// The sum over the branches on one variable of a component.
    Sum {
        component: Range<usize>,
        branches: Branches,
        mark: Mark,
        total: Count,
        /// Whether the component has no outputs, so that one way to fill it in is enough.
        is_hidden: bool,
        /// Where its key starts, if its count is to be kept.
        key: Option<usize>,
        /// Its open variables, and the nodes so far when it was entered.
        size: Size,
        since: u64,
    },
    /// The product over some of [`Components::spans`], of which those from `next` on are still to come.
    Product { spans: Range<usize>, next: usize, total: Count },
}

#[derive(Clone)]
pub struct ComponentCounter<'a> {
    search: ModelSearch<'a>,
    count_order: &'a CountOrder,
    memo: Memo,
    components: Components,
    policy: CachePolicy,
    frames: Vec<Frame>,
    /// The keys of the frames, end to end.
    keys: Vec<u64>,
}

impl<'a> ComponentCounter<'a> {
    pub fn new(search: ModelSearch<'a>, count_order: &'a CountOrder, memo: Memo) -> Self {
        let network = search.solver.network;
        Self {
            search,
            count_order,
            memo,
            components: Components::new(network),
            policy: CachePolicy::new(),
            frames: Vec::new(),
            keys: Vec::new(),
        }
    }

    /// Counts the variables in a span of the lists at once, or pushes a frame that will.
    #[inline]
    fn enter(&mut self, span: Range<usize>, is_connected: bool) -> Option<Count> {
        let solver = &self.search.solver;
        let store = &solver.store;
        let component =
            span.start + fixed_prefix(store, &self.components.lists[span.clone()])..span.end;
        let variables = &self.components.lists[component.clone()];
        let Some(&first) = variables.first() else { return Some(Count::ONE) };
        let size = variables.iter().map(|&var| usize::from(!store.is_fixed(var))).sum();
        // Outputs come first in the order.
        let is_hidden = !solver.network.is_output(first);
        if size == 1 && components::is_unconstrained(solver, first) {
            return Some(Count::from_u128(if is_hidden { 1 } else { store.size(first) }));
        }

        let (class, mut key) = (Size::of(size as u32), None);
        if is_connected || self.count_order.is_linear || self.policy.consults(class) {
            if !is_connected
                && let Some(spans) = self.components.split(solver, component.clone(), size)
            {
                self.policy.charge(class, PRICE, true);
                self.frames.push(Frame::Product { next: spans.start, spans, total: Count::ONE });
                self.note_memory();
                return None;
            }
            let start = self.keys.len();
            let CountOrder { order, symmetry, .. } = self.count_order;
            self.components.key(
                solver,
                (order, symmetry.as_ref()),
                component.clone(),
                &mut self.keys,
            );
            let known = self.memo.get(&self.keys[start..]);
            self.policy.looked(class, PRICE, known.is_some());
            if let Some(known) = known {
                self.keys.truncate(start);
                return Some(known);
            }
            key = Some(start);
        }
        let branches =
            self.count_order.order.branches(store, &self.components.lists[component.clone()]);
        let (mark, total, since) =
            (self.search.solver.store.mark(), Count::ZERO, self.policy.nodes);
        self.frames.push(Frame::Sum {
            component,
            branches,
            mark,
            total,
            is_hidden,
            key,
            size: class,
            since,
        });
        if key.is_some() {
            self.note_memory();
        }
        None
    }

    /// Starts on the current node. Returns its open variables, and the state to go back to.
    fn begin(&mut self) -> (Range<usize>, Mark) {
        let (solver, CountOrder { order, objective, defined, .. }) =
            (&mut self.search.solver, self.count_order);
        let mark = solver.store.mark();
        definitions::set_aside(solver.network, &mut solver.store, defined, *objective);
        (self.components.begin(&solver.store, order), mark)
    }

    fn note_memory(&mut self) {
        let frames = self.frames.capacity() * size_of::<Frame>();
        self.search.solver.other_bytes =
            frames + self.components.bytes() + 8 * self.keys.capacity();
    }

    /// Works the frames off. Once the run has stopped, it takes no more branches, and what is left
    /// adds up to a lower bound.
    fn finish(&mut self, mut counted: Option<Count>, meter: &mut Meter) -> Count {
        let mut going = true;
        while let Some(frame) = self.frames.last_mut() {
            let solver = &mut self.search.solver;
            going &= !solver.scratch.stopped;
            match frame {
                Frame::Sum { component, branches, mark, total, is_hidden, key, size, since } => {
                    if let Some(count) = counted.take() {
                        *total += count;
                        solver.store.undo(*mark);
                    }
                    let mut entered = false;
                    while going && !entered && (!*is_hidden || total.is_zero()) {
                        let Some(branch) = branches.next() else { break };
                        self.policy.nodes += 1;
                        entered = solver.take(branch).is_ok();
                        going = if entered { meter.tick(1) } else { meter.refuse() };
                        if !entered {
                            solver.store.undo(*mark);
                        }
                    }
                    if entered {
                        let component = component.clone();
                        counted = self.enter(component, false);
                        continue;
                    }
                    if let Some(start) = *key {
                        if going && !solver.scratch.stopped {
                            self.memo.insert(&self.keys[start..], total);
                        }
                        self.keys.truncate(start);
                    }
                    self.policy.searched(*size, *since);
                    counted = Some(std::mem::take(total));
                }
                Frame::Product { spans, next, total } => {
                    if let Some(count) = counted.take() {
                        *total *= count;
                    }
                    if *next < spans.end && !total.is_zero() {
                        let component = self.components.spans[*next].clone();
                        *next += 1;
                        counted =
                            if going { self.enter(component, true) } else { Some(Count::ZERO) };
                        continue;
                    }
                    self.components.release(spans.clone());
                    counted = Some(std::mem::take(total));
                }
            }
            self.frames.pop();
        }
        counted.unwrap_or_default()
    }
}

impl Counter for ComponentCounter<'_> {
    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        if self.search.is_refuted || self.search.is_solution() {
            return u64::from(self.search.is_solution()).into();
        }
        let (all, mark) = self.begin();
        // Domains that are pruned only now and then would give one state many keys.
        let merges = self.count_order.is_linear || self.count_order.symmetry.is_some();
        let usage = if merges { HallSets::Checked } else { HallSets::Pruned };
        self.search.solver.use_hall_sets(usage, true);
        let counted = self.enter(all, false);
        let count = self.finish(counted, meter);
        self.search.solver.use_hall_sets(HallSets::Ignored, true);
        self.search.solver.store.undo(mark);
        count
    }

    fn approach(&mut self) -> Approach {
        if self.count_order.is_linear || self.search.is_refuted {
            return Approach::Whole;
        }
        let (all, mark) = self.begin();
        let spans =
            self.components.split(&self.search.solver, all.clone(), all.len()).unwrap_or_default();
        self.search.solver.store.undo(mark);
        // Components are sorted by size.
        match &self.components.spans[spans] {
            [.., largest] if largest.len() < SUBSTANTIAL => Approach::Whole,
            [.., second, _] if second.len() >= SUBSTANTIAL => Approach::Whole,
            _ => Approach::Either,
        }
    }
}

/// Work is cut as the plain search cuts it.
impl Problem for ComponentCounter<'_> {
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

    fn decision_of(&mut self, branch: Branch) -> Option<Decision> {
        self.search.decision_of(branch)
    }

    fn assume(&mut self, decisions: &[Decision]) -> bool {
        self.search.assume(decisions)
    }
}
