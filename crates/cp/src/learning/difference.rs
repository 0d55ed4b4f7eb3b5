//! Differences: if a condition holds, `head >= tail + length`. They are most of a schedule.

use super::literal::{FALSE, Literal, Side};
use super::trail::{Implied, Reason, Trail};

/// How far back a cycle is looked for, unless it is the turn for a look with no limit.
const SHORT_CYCLE: usize = 8;

/// Each is stored with its mirror image, `-tail >= -head + length`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Difference {
    pub(crate) condition: Literal,
    pub(crate) tail: Side,
    pub(crate) head: Side,
    pub(crate) length: i64,
}

impl Difference {
    pub(crate) fn mirrored(self) -> Self {
        Self { tail: -self.head, head: -self.tail, ..self }
    }

    /// `number` is its place in `all`.
    #[inline(always)]
    pub(crate) fn propagate(self, number: u32, all: &[Self], trail: &mut Trail) -> Implied {
        let least = self.head.at_least(trail.lower(self.tail) + self.length);
        if trail.holds(least) {
            Ok(())
        } else if trail.holds(self.condition) {
            self.refuse_cycle(all, trail)?;
            trail.set(least, Reason::Difference(number))
        } else if trail.fails(least) {
            trail.set(!self.condition, Reason::Violated(number))
        } else {
            Ok(())
        }
    }

    /// Fails if the tail owes its bound to the head, by differences whose lengths add up to more than
    /// nothing. Bounds would creep round them until they crossed.
    #[inline]
    fn refuse_cycle(self, all: &[Self], trail: &mut Trail) -> Implied {
        let level = trail.level();
        if trail.last_event(self.head).is_none_or(|event| event.level != level) {
            return Ok(());
        }
        let time = trail.events.len();
        let limit = SHORT_CYCLE << (time.trailing_zeros() / 2).min(12);
        let cause = |later: &Self| match trail.last_event(later.tail)? {
            event if event.level != level => None,
            event => match event.reason {
                Reason::Difference(number) => Some(all[number as usize]),
                _ => None,
            },
        };
        let chain = || std::iter::successors(Some(self), cause).take(limit);
        let Some(last) = chain().position(|step| step.tail == self.head) else {
            trail.work += 4;
            return Ok(());
        };
        let cycle: Vec<_> = chain().take(last + 1).collect();
        if cycle.iter().map(|step| step.length).sum::<i64>() <= 0 {
            return Ok(());
        }
        trail.imply(FALSE, cycle.iter().map(|step| step.condition))
    }

    pub(crate) fn explain_head(self, needed: Literal, out: &mut Vec<Literal>) {
        out.extend([self.condition, self.tail.at_least(needed.bound() - self.length)]);
    }

    pub(crate) fn explain_violation(self, time: u32, trail: &Trail, out: &mut Vec<Literal>) {
        let [tail, head] = [self.tail, -self.head].map(|side| trail.strongest_before(side, time));
        // The later of the two bounds made the difference, so the other can be weakened.
        let (late, early) = match trail.event_of(tail) > trail.event_of(head) {
            true => (tail, head),
            false => (head, tail),
        };
        out.extend([late, early.side().at_least(1 - self.length - late.bound())]);
    }
}
