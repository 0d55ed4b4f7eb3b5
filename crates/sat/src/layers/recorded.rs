//! The layers of one order as a circuit, whose labels are the indexes of literals.

use std::sync::Arc;

use backtrail_circuit::levels::{Levels, Stage, keyed};

use super::plan::{Bits, Plan, Transition};
use crate::formula::Lit;

struct Assigning<const W: usize> {
    plan: Arc<Plan>,
    step: usize,
    live: Vec<u32>,
    transitions: [Transition<W>; 2],
}

pub(super) fn levels<const W: usize>(plan: Plan) -> Levels {
    keyed(Assigning::<W>::new(plan.into(), 0, Vec::new()), Bits([0; W]))
}

impl<const W: usize> Assigning<W> {
    fn new(plan: Arc<Plan>, step: usize, mut live: Vec<u32>) -> Option<Self> {
        (step < plan.order.len()).then(|| Self {
            transitions: plan.transitions(step, &mut live),
            plan,
            step,
            live,
        })
    }
}

impl<const W: usize> Stage for Assigning<W> {
    type State = Bits<W>;

    fn choices(&self) -> Vec<Vec<u32>> {
        [false, true]
            .map(|value| vec![Lit::new(self.plan.order[self.step] as usize, value).0])
            .into()
    }

    #[inline]
    fn expand(&self, state: Bits<W>, mut each: impl FnMut(usize, Option<Bits<W>>)) {
        for (value, transition) in self.transitions.iter().enumerate() {
            if let (next, true) = transition.apply(state) {
                each(value, (self.step + 1 < self.plan.order.len()).then_some(next));
            }
        }
    }

    fn following(&self) -> Option<Self> {
        Self::new(self.plan.clone(), self.step + 1, self.live.clone())
    }
}
