//! When a solver looks for Hall sets.
//!
//! They are no part of the plain search's tree, and in most models they find nothing. So a solver that
//! asks for them gives them a small share of its work, and more for each dead end that they find.

use super::solver::{Conflict, Solver};
use crate::propagators::Matching;

/// Hall sets get one part in this many of the other work.
const SHARE: u64 = 64;
/// What they may spend before they have earned anything.
const ADVANCE: u64 = 1 << 16;
/// A dead end is taken to save this many looks for each item that was looked at beyond the first few.
const REWARD: u64 = 8;
const FEW: usize = 4;

/// What is made of Hall sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HallSets {
    #[default]
    Ignored,
    /// A move fails if no matching is left. No domain changes, so neither does any order or key.
    Checked,
    /// They also remove values.
    Pruned,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct HallState {
    pub(super) usage: HallSets,
    /// Whether a look must keep to the component of the move.
    is_local: bool,
    /// The solver's work from which it may look again, plus the advance.
    next: u64,
    /// For each all-different, the last round that looked at it.
    rounds: Vec<u64>,
    round: u64,
    matching: Matching,
}

impl Solver<'_> {
    /// Has later moves look for Hall sets. A search by components needs each look to be `local`.
    pub fn use_hall_sets(&mut self, usage: HallSets, is_local: bool) {
        self.halls.usage = if self.network.halls.is_empty() { HallSets::Ignored } else { usage };
        self.halls.is_local = is_local;
        self.halls.rounds.resize(self.network.halls.len(), 0);
    }

    #[inline(always)]
    pub(super) fn is_hall_due(&self) -> bool {
        self.halls.usage != HallSets::Ignored && self.halls.next <= self.work + SHARE * ADVANCE
    }

    /// Looks at each all-different with a variable that has changed from `read` on.
    #[inline(never)]
    pub(super) fn look_for_hall_sets(&mut self, mut read: usize) -> Result<(), Conflict> {
        let (network, prunes) = (self.network, self.halls.usage == HallSets::Pruned);
        self.halls.next = self.halls.next.max(self.work.saturating_sub(SHARE * SHARE * ADVANCE));
        while read < self.store.changes().len() {
            let (end, before) = (self.store.changes().len(), self.store.events());
            self.halls.round += 1;
            for at in std::mem::replace(&mut read, end)..end {
                for &number in &network.halls_of[self.store.changes()[at].var as usize] {
                    let (hall, state) = (&network.halls[number as usize], &mut self.halls);
                    let last = std::mem::replace(&mut state.rounds[number as usize], state.round);
                    if last == state.round || (state.is_local && !hall.is_joined) {
                        continue;
                    }
                    let outcome = hall.propagate(&mut self.store, prunes, &mut state.matching);
                    let work = state.matching.work;
                    state.next += SHARE * work as u64;
                    if outcome.is_err() {
                        let looks = REWARD * state.matching.items().saturating_sub(FEW) as u64;
                        state.next = state.next.saturating_sub(SHARE * looks * work as u64);
                        return Err(Conflict::Gone);
                    }
                    self.add_work(work)?;
                }
            }
            if self.store.events() != before {
                self.reach_fixed_point(end)?;
            }
        }
        Ok(())
    }
}
