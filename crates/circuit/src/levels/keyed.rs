//! The levels of any dynamic program whose states are small values. Equal states are merged by their hash.
//!
//! After the first level, state 0 stands for the solutions that are complete.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use backtrail::{Meter, Reservation, Run};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::{Arcs, Level, Levels, Next};

const BATCH: usize = 256;

/// What happens between two levels.
pub trait Stage: Send + Sync + Sized + 'static {
    type State: Copy + Eq + Hash + Send + Sync;

    /// The labels of each choice.
    fn choices(&self) -> Vec<Vec<u32>>;

    /// Gives each choice that a state has, with the state after it or `None` if that completes a solution.
    fn expand(&self, state: Self::State, each: impl FnMut(usize, Option<Self::State>));

    fn following(&self) -> Option<Self>;
}

struct Keyed<S: Stage> {
    stage: Option<S>,
    /// The number of the first of its states.
    first: u32,
    states: Vec<S::State>,
}

/// Without any stage there is one solution.
pub fn keyed<S: Stage>(stage: Option<S>, root: S::State) -> Levels {
    Arc::new(Keyed { stage, first: 0, states: vec![root] })
}

impl<S: Stage> Level for Keyed<S> {
    fn next(&self, run: &Run) -> Next {
        let Some(stage) = self.stage.as_ref().filter(|_| !self.states.is_empty()) else {
            return Ok(None);
        };
        let mut arcs = Arcs { choices: stage.choices(), ..Arcs::default() };
        let (mut pairs, mut taken) = (vec![Vec::new(); arcs.choices.len()], 0);
        let (mut states, mut table) =
            (Vec::new(), HashTable::<(S::State, u32)>::with_capacity(self.states.len()));
        let (mut meter, mut memory) = (Meter::new(run), Reservation::empty(run));
        let hash = |state: &S::State| FixedState::default().hash_one(state);
        for (start, batch) in (self.first..).step_by(BATCH).zip(self.states.chunks(BATCH)) {
            for (from, &state) in (start..).zip(batch) {
                stage.expand(state, |choice, next| {
                    let to = next.map_or(0, |next| {
                        let add = || {
                            states.push(next);
                            (next, states.len() as u32)
                        };
                        table
                            .entry(hash(&next), |it| it.0 == next, |it| hash(&it.0))
                            .or_insert_with(add)
                            .get()
                            .1
                    });
                    pairs[choice].push([from, to]);
                    taken += 1;
                });
            }
            let bytes = 24 * taken + table.capacity() * (4 * size_of::<S::State>() + 16);
            if bytes > memory.bytes() {
                // Numbers have 32 bits.
                memory.resize(if taken >> 31 > 0 { usize::MAX } else { bytes + bytes / 8 })?;
            }
            if !meter.tick(batch.len() as u32) {
                run.check()?;
            }
        }
        arcs.pairs.reserve_exact(taken + 1);
        (0..)
            .zip(pairs)
            .filter(|it| !it.1.is_empty())
            .for_each(|(choice, pairs)| arcs.add(choice, pairs));
        arcs.add(arcs.choices.len() as u32, (self.first > 0).then_some([0, 0]));
        arcs.choices.push(Vec::new());
        arcs.states = 1 + states.len();
        Ok(Some((Arc::new(Self { stage: stage.following(), first: 1, states }), arcs.into())))
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.states)
    }
}
