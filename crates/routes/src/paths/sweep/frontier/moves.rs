//! What a step can do with a pattern.
//!
//! The hub ends with no edge or two. Whichever it takes, at most one stretch of route is added: from
//! a hub that ends a fragment to a neighbour, or through the hub from one neighbour to another.

use super::mates::{Link, Side};
use super::steps::{Pattern, Place, Step};

pub(super) enum Move {
    Onward(Pattern, Link),
    /// The only fragment becomes a whole cycle, of this length.
    Closed(u32),
}

impl Step {
    /// Calls `found` with each move that may lead to a cycle, and the ways of its two edges: 1 for none.
    #[inline]
    pub(super) fn moves(&self, from: Pattern, longest: u32, mut found: impl FnMut(Move, [u32; 2])) {
        let is_end = from.ends & self.hub.bit != 0;
        if !is_end && let Some(to) = self.settle(from) {
            found(Move::Onward(to, Link::NONE), [1, 1]);
        }
        if from.full & self.hub.bit != 0 {
            return;
        }
        for (at, arm) in self.arms.iter().enumerate() {
            if from.full & arm.to.bit != 0 {
                continue;
            }
            let mut add = |other: Place, length: u32, ways: u32| {
                let length = u64::from(from.length) + u64::from(arm.length) + u64::from(length);
                if length <= u64::from(longest)
                    && let Some(made) = self.connect(from, [arm.to, other], length as u32)
                {
                    found(made, [arm.ways, ways]);
                }
            };
            if is_end {
                add(self.hub, 0, 1);
                continue;
            }
            for other in &self.arms[..at] {
                if (from.full | arm.to.bit) & other.to.bit == 0 {
                    add(other.to, other.length, other.ways);
                }
            }
        }
    }

    #[inline(always)]
    fn connect(&self, from: Pattern, places: [Place; 2], length: u32) -> Option<Move> {
        let both = places[0].bit | places[1].bit;
        let (ends, full) = (from.ends ^ both, from.full | from.ends & both | self.hub.bit);
        if ends == 0 {
            return (self.may_close && self.required & !full == 0).then_some(Move::Closed(length));
        }
        let to = self.settle(Pattern { ends, full, length })?;
        let side = |place: Place| {
            let is_new = ends & place.bit != 0;
            Side::new(is_new, (if is_new { ends } else { from.ends } & place.before).count_ones())
        };
        Some(Move::Onward(to, Link::new(side(places[0]), side(places[1]))))
    }

    /// Forgets the vertices that leave, and writes off those that can no longer be passed through.
    #[inline(always)]
    fn settle(&self, pattern: Pattern) -> Option<Pattern> {
        let missed = self.scarce & !(pattern.ends | pattern.full);
        let is_viable = pattern.ends & self.leaving | missed & self.required == 0;
        is_viable.then_some(Pattern { full: (pattern.full | missed) & !self.leaving, ..pattern })
    }
}
