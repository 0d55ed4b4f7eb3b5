//! A range for the degree of each vertex. A matching is the range from 0 to 1.
//!
//! Each slot has a field for its degree so far. Degrees that leave the same freedom are one state.

use std::ops::RangeInclusive;

use super::lanes::{Lanes, with_lanes};
use super::power;
use crate::frontier::schedule::{Schedule, Step};
use crate::frontier::specification::{Rules, Specification};

struct Degrees<const N: usize> {
    /// The least and the most for each vertex.
    ranges: Vec<[u64; 2]>,
    /// The bits in a field: a power of two.
    bits: usize,
}

impl Rules {
    /// A vertex without an edge must allow 0.
    pub(crate) fn and_degrees(
        self,
        ranges: &[RangeInclusive<u32>],
        schedule: &Schedule,
    ) -> Option<Self> {
        let ranges: Vec<_> =
            ranges.iter().map(|it| [*it.start(), *it.end()].map(u64::from)).collect();
        let entries = schedule.steps.iter().flat_map(|step| step.ends).filter(|end| end.is_new);
        let highest = entries.map(|end| match ranges[end.vertex as usize] {
            [least, most] if most > end.edges_left.into() => least,
            [_, most] => most,
        });
        let bits = (highest.max().unwrap_or(0).max(1).ilog2() as usize + 1).next_power_of_two();
        with_lanes!((schedule.slots * bits).div_ceil(8), N => self.and(Degrees::<N> { ranges, bits }))
    }
}

impl<const N: usize> Specification for Degrees<N> {
    type State = Lanes<N>;

    fn root(&self) -> Lanes<N> {
        Lanes([0; N])
    }

    #[inline(always)]
    fn step(&self, fields: &mut Lanes<N>, step: &Step, is_taken: bool) -> bool {
        let mut is_alive = true;
        for end in &step.ends {
            let ([least, most], left) =
                (self.ranges[end.vertex as usize], u64::from(end.edges_left));
            let (word, shift) = (end.slot * self.bits / 64 % N, end.slot * self.bits % 64);
            let before = fields.0[word] >> shift & ((1 << self.bits) - 1);
            let degree = before + u64::from(is_taken);
            is_alive &= (degree <= most) & (degree + left >= least);
            let kept = if degree + left <= most { degree.min(least) } else { degree };
            fields.0[word] ^= (before ^ if left == 0 { 0 } else { kept }) << shift;
        }
        is_alive
    }

    fn words(&self) -> usize {
        N
    }

    #[inline(always)]
    fn read(&self, words: &[u64]) -> Lanes<N> {
        Lanes::read(words)
    }

    #[inline(always)]
    fn write(&self, fields: &Lanes<N>, words: &mut [u64]) {
        fields.write(words);
    }

    fn room(&self, step: &Step) -> f64 {
        power(if self.bits == 1 { 2.0 } else { 2.5 }, step.width)
    }
}
