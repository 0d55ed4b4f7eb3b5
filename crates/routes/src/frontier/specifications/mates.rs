//! One cycle, or disjoint paths between pairs: where the other end of each fragment is.
//!
//! A slot's lane says that its vertex is untouched, or can take no more edges, or ends a fragment. The
//! other end is then in a slot, or is a terminal of a pair.

use backtrail_solver::word::positions;

use super::lanes::{Lanes, with_lanes};
use super::power;
use crate::frontier::schedule::{End, Schedule, Step};
use crate::frontier::specification::{Rules, Specification};

const UNTOUCHED: u8 = 0;
const FULL: u8 = 1;
/// With the slot of the other end, or the number of the pair, in the lower bits.
const MATE: u8 = 0x40;
const PAIR: u8 = 0x80;
const MOST_PAIRS: usize = 127;
/// Every word, once the cycle is closed.
const CLOSED: u64 = u64::MAX;

/// The paths that are wanted, or one cycle if there are no pairs.
pub(crate) struct Strands {
    /// No vertex is in two, and each has an edge.
    pub pairs: Vec<[u32; 2]>,
    /// For each vertex, whether it must be visited. Each such needs an edge.
    pub required: Vec<bool>,
}

struct Mates<const N: usize> {
    is_cycle: bool,
    /// Each vertex's lane as it reaches the frontier.
    entries: Vec<u8>,
    required: Vec<bool>,
    last_required: usize,
    /// For each step, the slots of the required vertices.
    required_slots: Vec<u64>,
}

impl Rules {
    pub(crate) fn and_mates(self, rule: Strands, schedule: &Schedule) -> Option<Self> {
        let Strands { pairs, required } = Some(rule).filter(|it| it.pairs.len() <= MOST_PAIRS)?;
        let mut entries = vec![UNTOUCHED; required.len()];
        for (number, pair) in (0..).zip(&pairs) {
            pair.iter().for_each(|&end| entries[end as usize] = PAIR | number);
        }
        let last_required = schedule.last_entry(|vertex| required[vertex as usize]);
        let (is_cycle, mut slots) = (pairs.is_empty(), 0);
        let during = |step: &Step| {
            let bit = |end: &End| u64::from(required[end.vertex as usize]) << (end.slot % 64);
            let during = slots | bit(&step.ends[0]) | bit(&step.ends[1]);
            let leaving = step.ends.iter().filter(|end| end.edges_left == 0);
            slots = leaving.fold(during, |slots, end| slots & !bit(end));
            during
        };
        let required_slots = schedule.steps.iter().map(during).collect();
        with_lanes!(schedule.slots, N => {
            self.and(Mates::<N> { is_cycle, entries, required, last_required, required_slots })
        })
    }
}

impl<const N: usize> Mates<N> {
    /// Whether the fragment that has just been closed is a whole solution.
    fn is_whole(&self, lanes: Lanes<N>, step: &Step) -> bool {
        step.number >= self.last_required
            && !lanes.has_any(MATE)
            && positions(self.required_slots[step.number]).all(|slot| lanes.get(slot) == FULL)
    }
}

impl<const N: usize> Specification for Mates<N> {
    type State = Lanes<N>;

    fn root(&self) -> Lanes<N> {
        Lanes([0; N])
    }

    #[inline(always)]
    fn step(&self, lanes: &mut Lanes<N>, step: &Step, is_taken: bool) -> bool {
        if lanes.0[0] == CLOSED {
            return !is_taken;
        }
        for end in step.ends.iter().filter(|end| end.is_new) {
            lanes.set(end.slot, self.entries[end.vertex as usize]);
        }
        if is_taken {
            let [u, v] = [step.ends[0].slot, step.ends[1].slot];
            let far_end = |slot| match lanes.get(slot) {
                UNTOUCHED => MATE | slot as u8,
                lane => lane,
            };
            let [a, b] = [far_end(u), far_end(v)];
            if a == FULL || b == FULL || a & b & PAIR != 0 && a != b {
                return false;
            }
            lanes.set(u, FULL);
            lanes.set(v, FULL);
            if a == MATE | v as u8 {
                let closed = std::mem::replace(lanes, Lanes([CLOSED; N]));
                return self.is_cycle && self.is_whole(closed, step);
            }
            // A terminal's number lies past the last slot, so nothing is set for it.
            lanes.set(usize::from(a ^ MATE), b);
            lanes.set(usize::from(b ^ MATE), a);
        }
        // One that leaves is forgotten, and one that can no longer be passed through is written off.
        for end in step.ends.iter().filter(|end| end.edges_left < 2) {
            let (lane, is_leaving) = (lanes.get(end.slot), end.edges_left == 0);
            if lane == UNTOUCHED && self.required[end.vertex as usize] || is_leaving && lane > FULL
            {
                return false;
            }
            lanes.set(end.slot, if is_leaving { UNTOUCHED } else { lane.max(FULL) });
        }
        true
    }

    fn accepts(&self, lanes: &Lanes<N>) -> bool {
        !self.is_cycle || lanes.0[0] == CLOSED
    }

    fn words(&self) -> usize {
        N
    }

    #[inline(always)]
    fn read(&self, words: &[u64]) -> Lanes<N> {
        Lanes::read(words)
    }

    #[inline(always)]
    fn write(&self, lanes: &Lanes<N>, words: &mut [u64]) {
        lanes.write(words);
    }

    fn room(&self, step: &Step) -> f64 {
        power(3.0, step.width) / if self.is_cycle { 12.0 } else { 2.0 }
    }
}
