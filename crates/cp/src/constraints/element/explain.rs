//! The bounds of an item that is picked from a list.

use crate::learning::literal::{Literal, View};
use crate::learning::propagators::{Priority, Propagator, Wake};
use crate::learning::trail::{Implied, Reason, Trail};

/// Some choice holds, and the result is no less than its item. It is posted with its mirror image.
pub(crate) struct Element {
    pub choices: Vec<(Literal, View)>,
    pub result: View,
}

impl Propagator for Element {
    fn wakes(&self) -> Vec<Wake> {
        let each = |&(chosen, item): &(Literal, View)| [Wake::Holds(!chosen), Wake::Lower(item)];
        self.choices.iter().flat_map(each).chain([Wake::Lower(-self.result)]).collect()
    }

    fn priority(&self) -> Priority {
        if self.choices.len() > 32 { Priority::Costly } else { Priority::Cheap }
    }

    fn propagate(&mut self, number: u32, trail: &mut Trail) -> Implied {
        let most = trail.upper(self.result);
        let mut least = most + 1;
        trail.work += self.choices.len() as u64;
        for &(chosen, item) in &self.choices {
            if trail.fails(chosen) {
                continue;
            }
            let low = trail.lower(item);
            least = least.min(low);
            if low > most {
                trail.imply(!chosen, [item.at_least(most + 1), self.result.at_most(most)])?;
            } else if trail.holds(chosen) {
                trail.imply(self.result.at_least(low), [chosen, item.at_least(low)])?;
                return trail.imply(item.at_most(most), [chosen, self.result.at_most(most)]);
            }
        }
        trail.set(self.result.at_least(least), Reason::Propagator(number, 0))
    }

    fn explain(&self, needed: (u32, Literal), time: u32, trail: &Trail, out: &mut Vec<Literal>) {
        let least = needed.1.bound() + self.result.offset;
        out.extend(self.choices.iter().map(|&(chosen, item)| {
            let bound = item.at_least(least);
            let held = |literal: Literal| trail.strongest_before(literal.side(), time) >= literal;
            let is_root = || trail.root_lower(bound.side()) >= bound.bound();
            if held(!chosen) && !is_root() { !chosen } else { bound }
        }));
    }

    fn length(&self) -> usize {
        self.choices.len()
    }
}
