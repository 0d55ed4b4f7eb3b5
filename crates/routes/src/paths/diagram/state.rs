//! What the rest of a graph needs to know of the edges decided so far.
//!
//! The source and the sink begin as the ends of one fragment, so a route is complete when a fragment
//! closes into a cycle and there is no other. A choice's *loss* is the vertices that it rules out.

use backtrail_solver::word::positions;

use super::steps::Step;

/// The most vertices on the frontier, with the source and the sink.
pub(super) const SLOTS: usize = 25;
const BITS: usize = 5;
/// A slot holds one of these, or the slot of its fragment's other end plus [`MATE`].
const UNTOUCHED: usize = 0;
const FULL: usize = 1;
const MATE: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct State {
    mates: [u64; 2],
    /// In a directed graph, the slots in which a fragment waits for an arc out.
    heads: u32,
    /// The moves so far, if they are bounded.
    length: u32,
}

impl State {
    /// The route is complete, and takes no further edge.
    pub(super) const CLOSED: Self = Self { mates: [0; 2], heads: 0, length: 0 };

    /// The source is in slot 0, and the sink in slot 1.
    pub(super) fn first(is_directed: bool) -> Self {
        let mut state = Self { heads: is_directed.into(), ..Self::CLOSED };
        state.join(0, 1);
        state
    }

    #[inline]
    fn word(self) -> u128 {
        u128::from(self.mates[1]) << 64 | u128::from(self.mates[0])
    }

    #[inline]
    fn get(self, slot: usize) -> usize {
        (self.word() >> (BITS * slot)) as usize % (1 << BITS)
    }

    #[inline]
    fn set(&mut self, slot: usize, code: usize) {
        let word = self.word() ^ ((self.get(slot) ^ code) as u128) << (BITS * slot);
        self.mates = [word as u64, (word >> 64) as u64];
    }

    #[inline]
    fn join(&mut self, a: usize, b: usize) {
        self.set(a, MATE + b);
        self.set(b, MATE + a);
    }

    /// How many slots hold the end of a fragment.
    #[inline]
    pub(super) fn ends(self) -> u32 {
        const LOWEST: u128 = (u128::MAX >> (128 - BITS * SLOTS)) / ((1 << BITS) - 1);
        let word = self.word();
        ((word >> 1 | word >> 2 | word >> 3 | word >> 4) & LOWEST).count_ones()
    }

    /// The state without the step's edge, and the loss.
    #[inline]
    pub(super) fn skip(mut self, step: &Step) -> Option<(Self, u32)> {
        if self == Self::CLOSED {
            return Some((self, 0));
        }
        // A route cannot pass through a goal.
        if step.leaves_goal {
            self.set(step.slots[0].into(), FULL);
        }
        self.settle(step, step.leaves_goal.into())
    }

    /// The state with the step's edge, and the loss. A route has at `most` so many moves.
    #[inline]
    pub(super) fn take(mut self, step: &Step, most: Option<u32>) -> Option<(Self, u32)> {
        let [a, b] = step.slots.map(usize::from);
        let (at_a, at_b) = (self.get(a), self.get(b));
        if self == Self::CLOSED || at_a == FULL || at_b == FULL {
            return None;
        }
        // A directed state has a head for as long as it has a fragment.
        let is_directed = self.heads != 0;
        if is_directed
            && (at_a != UNTOUCHED && self.heads >> a & 1 == 0 || self.heads >> b & 1 == 1)
        {
            return None;
        }
        if let Some(most) = most {
            self.length =
                Some(self.length + u32::from(step.is_move)).filter(|&moves| moves <= most)?;
        }
        let (tail, head) =
            (at_a.checked_sub(MATE).unwrap_or(a), at_b.checked_sub(MATE).unwrap_or(b));
        self.set(a, FULL);
        self.set(b, FULL);
        if tail == b {
            let untouched =
                positions(u64::from(step.live)).filter(|&slot| self.get(slot) == UNTOUCHED);
            return (self.ends() == 0)
                .then(|| (Self::CLOSED, step.unseen + untouched.count() as u32));
        }
        self.join(tail, head);
        self.heads = self.heads & !(1 << a) | u32::from(is_directed) << head;
        self.settle(step, 0)
    }

    /// Rules out an end of the step's edge that has too few edges left, and frees the slot of one with none.
    #[inline]
    fn settle(mut self, step: &Step, mut loss: u32) -> Option<(Self, u32)> {
        for (slot, left) in step.slots.into_iter().zip(step.left) {
            match (self.get(slot.into()), left) {
                (UNTOUCHED, 0) => loss += 1,
                (UNTOUCHED, 1) => {
                    self.set(slot.into(), FULL);
                    loss += 1;
                }
                (FULL, 0) => self.set(slot.into(), UNTOUCHED),
                (_, 0) => return None,
                _ => {}
            }
        }
        Some((self, loss))
    }
}
