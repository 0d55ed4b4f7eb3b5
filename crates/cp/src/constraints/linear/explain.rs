//! Disequalities. The learning solver has sums and differences built in.

use smallvec::SmallVec;

use crate::learning::literal::{Literal, Side};
use crate::learning::propagators::{Priority, Propagator, Wake};
use crate::learning::trail::{Implied, Trail};

/// If the condition holds, a sum of distinct variables is not this value.
pub(crate) struct Unequal {
    pub condition: Literal,
    pub terms: Vec<(i64, Side)>,
    pub value: i64,
}

impl Propagator for Unequal {
    fn wakes(&self) -> Vec<Wake> {
        let terms = self.terms.iter().map(|term| Wake::Fixed(term.1.into()));
        terms.chain([Wake::Holds(self.condition)]).collect()
    }

    fn priority(&self) -> Priority {
        Priority::Cheap
    }

    fn propagate(&mut self, _: u32, trail: &mut Trail) -> Implied {
        let (mut left, mut open) = (self.value, None);
        trail.work += self.terms.len() as u64;
        for &(weight, side) in &self.terms {
            if trail.is_fixed(side) {
                left -= weight * trail.lower(side);
            } else if open.replace((weight, side)).is_some() {
                return Ok(());
            }
        }
        let is_news = match open {
            None => left == 0,
            Some((weight, side)) => {
                trail.holds(self.condition)
                    && left % weight == 0
                    && trail.contains(side.into(), left / weight)
            }
        };
        if !is_news {
            return Ok(());
        }
        let fixed = self.terms.iter().filter(|term| trail.is_fixed(term.1));
        let mut premises: SmallVec<[_; 10]> =
            fixed.flat_map(|term| trail.fixing(term.1.into())).collect();
        let Some((weight, side)) = open else { return trail.imply(!self.condition, premises) };
        premises.push(self.condition);
        trail.remove(side.into(), left / weight, &premises)
    }
}
