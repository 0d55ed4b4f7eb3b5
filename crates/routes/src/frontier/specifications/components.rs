//! Forests, trees and connected sets: which vertices of the frontier are joined.
//!
//! A slot's lane holds the lowest slot of its component, so a free slot holds itself. The top bit
//! says that the component must join all others that have it.

use super::lanes::{Lanes, with_lanes};
use super::power;
use crate::frontier::schedule::{Schedule, Step};
use crate::frontier::specification::{Rules, Specification};

const MUST_JOIN: u8 = 0x80;
const LEAVING: u8 = 0x7f;
/// Every word, once all that must be joined is.
const JOINED: u64 = u64::MAX;

/// What is asked of the components.
pub(crate) struct Joining {
    pub is_acyclic: bool,
    /// Whether all the edges must be in one component, with the terminals.
    pub(crate) is_single: bool,
    /// For each vertex, whether it must be joined to the other terminals. Each needs an edge.
    pub terminals: Vec<bool>,
}

struct Components<const N: usize> {
    rule: Joining,
    last_terminal: usize,
}

impl Rules {
    pub(crate) fn and_components(self, rule: Joining, schedule: &Schedule) -> Option<Self> {
        let last_terminal = schedule.last_entry(|vertex| rule.terminals[vertex as usize]);
        with_lanes!(schedule.slots, N => self.and(Components::<N> { rule, last_terminal }))
    }
}

impl<const N: usize> Specification for Components<N> {
    type State = Lanes<N>;

    fn root(&self) -> Lanes<N> {
        let mut lanes = Lanes([0; N]);
        (0..8 * N).for_each(|slot| lanes.set(slot, slot as u8));
        lanes
    }

    #[inline(always)]
    fn step(&self, lanes: &mut Lanes<N>, step: &Step, is_taken: bool) -> bool {
        let Joining { is_acyclic, is_single, ref terminals } = self.rule;
        if lanes.0[0] == JOINED {
            return !(is_taken && is_single);
        }
        for end in step.ends.iter().filter(|end| end.is_new && terminals[end.vertex as usize]) {
            lanes.set(end.slot, end.slot as u8 | MUST_JOIN);
        }
        if is_taken {
            let [a, b] = [lanes.get(step.ends[0].slot), lanes.get(step.ends[1].slot)];
            if is_acyclic && a == b {
                return false;
            }
            let must_join = if is_single { MUST_JOIN } else { (a | b) & MUST_JOIN };
            let joined = (a & !MUST_JOIN).min(b & !MUST_JOIN) | must_join;
            lanes.replace(a, joined);
            lanes.replace(b, joined);
        }
        for end in step.ends.iter().filter(|end| end.edges_left == 0) {
            let label = lanes.get(end.slot);
            lanes.set(end.slot, LEAVING);
            if let Some(lowest) = lanes.find(label) {
                lanes.replace(label, lowest as u8 | label & MUST_JOIN);
            } else if label & MUST_JOIN != 0 {
                let is_alone = !lanes.has_any(MUST_JOIN);
                *lanes = Lanes([JOINED; N]);
                return is_alone && step.number >= self.last_terminal;
            }
            lanes.set(end.slot, end.slot as u8);
        }
        true
    }

    fn accepts(&self, lanes: &Lanes<N>) -> bool {
        !self.rule.is_single || lanes.0[0] == JOINED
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
        power(if self.rule.is_single { 4.0 } else { 3.6 }, step.width) / 16.0
    }
}
