//! The states that have been met, numbered in that order.
//!
//! A slot of the index is `[the hash's low bits | number + 1]`, and the hash's high bits choose a group of slots, which
//! are compared at once. Unlike a library's table, it lets many groups be fetched before any is needed, and waiting
//! for them is most of a search.

use std::hint::black_box;

use super::Space;
use crate::{InputError, Reason, Reservation, Run};

pub(super) const NONE: u32 = u32::MAX;
const FIRST_BITS: u32 = 7;
/// An index of so many bits stays in the cache.
const CACHED_BITS: u32 = 16;
const GROUP_BITS: u32 = 3;
const GROUP: usize = 1 << GROUP_BITS;
/// The memory is booked, and a state's size is sampled, once for so many states.
const STRIDE: usize = 32;

/// What a state is asked when it is first met: whether it is a goal, and its heuristic if that is wanted.
pub(super) type Facts<C> = (bool, Option<C>);

/// It fills from the front.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Group([u32; GROUP]);

impl Group {
    /// One more than the number under this tag, or 0. If several have the tag, it is a blend of theirs.
    #[inline(always)]
    fn tagged(&self, tag: u32, bits: u32) -> u32 {
        self.0.iter().fold(0, |all, it| all | if (it ^ tag) >> bits == 0 { it ^ tag } else { 0 })
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.0.iter().map(|&it| u32::from(it != 0)).sum::<u32>() as usize
    }
}

#[inline]
fn home(hash: u32, bits: u32) -> usize {
    (hash >> (32 + GROUP_BITS - bits)) as usize
}

pub struct Table<P: Space> {
    pub(super) states: Vec<P::State>,
    pub(super) goals: Vec<bool>,
    /// Empty unless it `is_guided`.
    pub(super) heuristics: Vec<Option<P::Cost>>,
    pub(super) is_guided: bool,
    hashes: Vec<u32>,
    groups: Vec<Group>,
    /// There are two to this power of slots.
    bits: u32,
    /// With those of its user's own tables.
    bytes_each: usize,
    heap_bytes: usize,
    start_bytes: usize,
    pub(super) memory: Reservation,
}

impl<P: Space> Table<P> {
    /// A table whose state 0 is the start. Its user keeps so many `more_bytes` for each state.
    pub(super) fn new(
        space: &P,
        is_guided: bool,
        more_bytes: usize,
        run: &Run,
    ) -> Result<Self, Reason> {
        let heuristic = usize::from(is_guided) * size_of::<Option<P::Cost>>();
        let mut table = Self {
            states: Vec::new(),
            goals: Vec::new(),
            heuristics: Vec::new(),
            is_guided,
            hashes: Vec::new(),
            groups: vec![Group::default(); 1 << (FIRST_BITS - GROUP_BITS)],
            bits: FIRST_BITS,
            bytes_each: size_of::<P::State>() + 5 + heuristic + more_bytes,
            heap_bytes: 0,
            start_bytes: 0,
            memory: Reservation::empty(run),
        };
        run.check()?;
        let start = space.start();
        table.start_bytes = space.heap_bytes(&start);
        table.number(space, (space.hash(&start), start), None)?;
        Ok(table)
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    /// What one more state would take.
    pub(super) fn bytes_each(&self) -> usize {
        self.bytes_each + self.heap_bytes / self.len().max(STRIDE)
    }

    /// By how many bytes a state is far larger than the start. A search that only dives may double that at each move.
    pub(super) fn growth(&self, space: &P, state: u32) -> usize {
        space.heap_bytes(&self.states[state as usize]).saturating_sub(4 * self.start_bytes + 1024)
    }

    /// Whether it takes half the memory, with so many `more` bytes.
    #[inline]
    pub(super) fn is_full(&self, more: usize) -> bool {
        !self.memory.run().account().allows(self.memory.bytes() + more, 4)
    }

    /// The states, which of them are goals, and their memory.
    pub(super) fn into_states(self) -> (Vec<P::State>, Vec<bool>, Reservation) {
        (self.states, self.goals, self.memory)
    }

    /// Brings the slots of these hashes into the cache.
    #[inline]
    pub(super) fn fetch(&self, hashes: impl Iterator<Item = u32>) {
        if self.bits > CACHED_BITS {
            black_box(hashes.fold(0, |all, hash| all ^ self.groups[home(hash, self.bits)].0[0]));
        }
    }

    /// The state's number, or else its free slot.
    #[inline(always)]
    pub(super) fn find(
        &self,
        space: &P,
        hash: u32,
        state: &P::State,
    ) -> Result<u32, (usize, usize)> {
        let (tag, mut at) = (hash << self.bits, home(hash, self.bits));
        loop {
            let group = &self.groups[at];
            if let Some(likely) = group.tagged(tag, self.bits).checked_sub(1) {
                if self.is(space, likely, state) {
                    return Ok(likely);
                } else if let Some(number) = self.among(space, (group, tag, likely), state) {
                    return Ok(number);
                }
            }
            if group.0[GROUP - 1] == 0 {
                return Err((at, group.len()));
            }
            at = (at + 1) & (self.groups.len() - 1);
        }
    }

    #[inline(always)]
    fn is(&self, space: &P, number: u32, state: &P::State) -> bool {
        self.states.get(number as usize).is_some_and(|it| space.same(it, state))
    }

    #[cold]
    fn among(
        &self,
        space: &P,
        (group, tag, tried): (&Group, u32, u32),
        state: &P::State,
    ) -> Option<u32> {
        let mut numbers = group.0.iter().map(|it| (it ^ tag).wrapping_sub(1));
        numbers.find(|&it| it != tried && self.is(space, it, state))
    }

    #[inline]
    pub(super) fn facts(&self, space: &P, state: &P::State) -> Facts<P::Cost> {
        (space.is_goal(state), if self.is_guided { space.heuristic(state) } else { None })
    }

    /// The state's number, and whether it is new. Its `facts` are asked for if they are needed and not given.
    #[inline(always)]
    pub(super) fn number(
        &mut self,
        space: &P,
        (hash, state): (u32, P::State),
        facts: Option<Facts<P::Cost>>,
    ) -> Result<(u32, bool), Reason> {
        let (group, slot) = match self.find(space, hash, &state) {
            Ok(known) => return Ok((known, false)),
            Err(free) => free,
        };
        let (is_goal, heuristic) = facts.unwrap_or_else(|| self.facts(space, &state));
        let number = self.states.len() as u32;
        self.groups[group].0[slot] = (hash << self.bits) | (number + 1);
        self.states.push(state);
        self.hashes.push(hash);
        self.goals.push(is_goal);
        if self.is_guided {
            self.heuristics.push(heuristic);
        }
        if self.len().is_multiple_of(STRIDE) {
            self.make_room(space)?;
        }
        Ok((number, true))
    }

    #[cold]
    fn make_room(&mut self, space: &P) -> Result<(), Reason> {
        self.heap_bytes += STRIDE * space.heap_bytes(&self.states[self.len() - 1]);
        let bits = self.bits + u32::from(self.len() + STRIDE > self.groups.len() * GROUP / 4 * 3);
        if bits == 32 {
            return Err(Reason::failed(InputError::new("the space has over a billion states")));
        }
        let bytes = (self.len() + STRIDE) * self.bytes_each + self.heap_bytes + (4 << bits);
        if bytes > self.memory.bytes() {
            self.memory.resize(bytes + bytes / 32)?;
        }
        if bits > self.bits {
            (self.bits, self.groups) = (bits, Vec::new());
            self.groups = indexed(&self.hashes, bits, self.memory.run())?;
        }
        Ok(())
    }

    /// The route to a state, by each one's parent.
    pub(super) fn route(&self, parents: &[u32], last: u32) -> Vec<P::State> {
        let back = std::iter::successors(Some(last), |&at| (at > 0).then(|| parents[at as usize]));
        let mut route = Vec::from_iter(back.map(|at| self.states[at as usize].clone()));
        route.reverse();
        route
    }
}

fn indexed(hashes: &[u32], bits: u32, run: &Run) -> Result<Vec<Group>, Reason> {
    let (mut groups, mut after) = (vec![Group::default(); 1 << (bits - GROUP_BITS)], 0);
    for many in hashes.chunks(1 << 16) {
        run.check()?;
        for some in many.chunks(64) {
            black_box(some.iter().fold(0, |all, &hash| all ^ groups[home(hash, bits)].0[0]));
            for &hash in some {
                let mut at = home(hash, bits);
                while groups[at].0[GROUP - 1] != 0 {
                    at = (at + 1) & (groups.len() - 1);
                }
                let free = groups[at].len();
                after += 1;
                groups[at].0[free] = (hash << bits) | after;
            }
        }
    }
    Ok(groups)
}
