//! The layers of one order as a circuit, whose labels are the indexes of literals.

use std::hash::BuildHasher;
use std::sync::Arc;

use backtrail::{Meter, Run};
use backtrail_circuit::levels::{Arcs, Level, Levels, Next};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::plan::{Bits, Plan};
use crate::formula::Lit;

struct Layer<const W: usize> {
    plan: Arc<Plan>,
    step: usize,
    live: Vec<u32>,
    states: Vec<Bits<W>>,
}

pub(super) fn levels<const W: usize>(plan: Plan) -> Levels {
    Arc::new(Layer { plan: plan.into(), step: 0, live: Vec::new(), states: vec![Bits([0; W])] })
}

impl<const W: usize> Level for Layer<W> {
    fn next(&self, run: &Run) -> Next {
        let Some(&variable) = self.plan.order.get(self.step) else { return Ok(None) };
        let _memory = run.reserve(2 * self.states.len() * (8 * W + 20))?;
        let (mut live, mut meter, mut arcs) = (self.live.clone(), Meter::new(run), Arcs::default());
        let (mut states, mut table) =
            (Vec::new(), HashTable::<u32>::with_capacity(2 * self.states.len()));
        let hash = |state: &Bits<W>| FixedState::default().hash_one(state);
        for (value, transition) in (0..).zip(self.plan.transitions::<W>(self.step, &mut live)) {
            let going = (0..)
                .zip(&self.states)
                .take_while(|it| it.0 % 256 > 0 || meter.tick(self.states.len().min(256) as u32));
            arcs.add(
                value,
                going.filter_map(|(from, &state)| {
                    let (next, true) = transition.apply(state) else { return None };
                    let of = |&at: &u32| &states[at as usize];
                    let entry = table.entry(hash(&next), |at| *of(at) == next, |at| hash(of(at)));
                    let to = *entry.or_insert(states.len() as u32).get();
                    states.extend((to as usize == states.len()).then_some(next));
                    Some([from, to])
                }),
            );
            run.check()?;
            arcs.choices.push(vec![Lit::new(variable as usize, value == 1).0]);
        }
        arcs.states = states.len().max(1);
        Ok(Some((
            Arc::new(Self { plan: self.plan.clone(), step: self.step + 1, live, states }),
            arcs.into(),
        )))
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.states)
    }
}
