//! Finding the moves of many states at once.
//!
//! Successors are made and looked up for a batch, on any number of threads, while the table stands still. One
//! thread then numbers the new ones in order, so no answer depends on the threads.

use std::ops::ControlFlow;
use std::time::Duration;

use num_traits::One;
use parking_lot::Mutex;
use web_time::Instant;

use super::Space;
use super::table::{Facts, NONE, Table};
use crate::{Count, Meter, Reason, Reservation, Run, Serial, Threads};

/// So many states' successors stay in the nearest cache.
const PIECE: usize = 32;
const LARGEST_BATCH: usize = 1 << 14;
/// A batch that is likely to take less is not worth threads.
const WORTH_THREADS: Duration = Duration::from_micros(150);
/// A state's successors may have no end, so they are booked after every so many.
const MANY: usize = 64;

/// How many states to expand at once, after so many. What is expanded in vain is then a small share.
pub(super) fn batch_after(states: usize) -> usize {
    (1 + states / 64).min(LARGEST_BATCH)
}

pub(super) struct Move<C> {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) is_new: bool,
    /// 1 unless costs are wanted.
    pub(super) cost: C,
}

/// The moves of some states.
pub struct Part<P: Space> {
    /// Each state, with its number of moves.
    sources: Vec<(u32, usize)>,
    costs: Vec<P::Cost>,
    unknown: Vec<(u32, P::State)>,
    /// If it is prepared: each move's end, which is `NONE` for the next of `unknown`, and the facts of those.
    ends: Vec<u32>,
    facts: Vec<Facts<P::Cost>>,
    memory: Reservation,
}

#[derive(Clone, Copy)]
pub struct Wanted {
    pub(super) costs: bool,
    /// Whether moves to states that were met before are of interest. They are if costs are.
    pub(super) repeats: bool,
}

impl<P: Space> Part<P> {
    fn new(run: &Run) -> Self {
        let (sources, costs, unknown, ends, facts) = Default::default();
        Self { sources, costs, unknown, ends, facts, memory: Reservation::empty(run) }
    }

    #[inline]
    fn generate(
        &mut self,
        (space, table, wanted): (&P, &Table<P>, Wanted),
        batch: &[u32],
        meter: &mut Meter,
    ) -> Result<(), Reason> {
        let first = self.unknown.len();
        for &from in batch {
            let (state, mut moves) = (&table.states[from as usize], 0usize);
            space.successors(state).try_for_each(|next| {
                if wanted.costs {
                    self.costs.push(space.cost(state, &next));
                }
                self.unknown.push((space.hash(&next), next));
                moves += 1;
                if moves.is_multiple_of(MANY) { self.book(table, meter) } else { Ok(()) }
            })?;
            self.sources.push((from, moves));
            if !(if moves == 0 { meter.refuse() } else { meter.tick((moves % MANY) as u32) }) {
                return meter.run().check();
            }
        }
        table.fetch(self.unknown[first..].iter().map(|it| it.0));
        Ok(())
    }

    #[cold]
    fn book(&mut self, table: &Table<P>, meter: &mut Meter) -> Result<(), Reason> {
        let bytes = self.unknown.len() * table.bytes_each();
        self.memory.hold(bytes)?;
        if meter.tick(MANY as u32) { Ok(()) } else { meter.run().check() }
    }

    /// Does all that can be done while the table stands still.
    fn prepare(
        &mut self,
        setting: (&P, &Table<P>, Wanted),
        batch: &[u32],
        meter: &mut Meter,
    ) -> Result<(), Reason> {
        let (space, table, wanted) = setting;
        for piece in batch.chunks(PIECE) {
            let (source, first) = (self.sources.len(), self.unknown.len());
            let (mut next, mut kept) = (first, first);
            self.generate(setting, piece, meter)?;
            for (_, moves) in &mut self.sources[source..] {
                let before = self.ends.len();
                for _ in 0..*moves {
                    let (hash, state) = &self.unknown[next];
                    match table.find(space, *hash, state) {
                        Ok(known) if wanted.repeats => self.ends.push(known),
                        Ok(_) => {}
                        Err(_) => {
                            self.ends.push(NONE);
                            self.facts.push(table.facts(space, state));
                            self.unknown.swap(kept, next);
                            kept += 1;
                        }
                    }
                    next += 1;
                }
                *moves = self.ends.len() - before;
            }
            self.unknown.truncate(kept);
        }
        Ok(())
    }

    /// Numbers the states, and hands over the moves.
    #[inline]
    fn enter<const IS_PREPARED: bool, B>(
        &mut self,
        space: &P,
        table: &mut Table<P>,
        each: &mut impl FnMut(&Table<P>, Move<P::Cost>) -> Result<ControlFlow<B>, Reason>,
    ) -> Result<ControlFlow<B>, Reason> {
        let (mut costs, mut facts) = (self.costs.drain(..), self.facts.drain(..));
        let (mut ends, mut unknown, mut entered) =
            (self.ends.drain(..), self.unknown.drain(..), 0usize);
        for (from, moves) in self.sources.drain(..) {
            for _ in 0..moves {
                let (to, is_new) = match IS_PREPARED.then(|| ends.next()).flatten() {
                    Some(known) if known != NONE => (known, false),
                    _ => {
                        if IS_PREPARED && entered.is_multiple_of(64) {
                            table.fetch(unknown.as_slice().iter().take(64).map(|it| it.0));
                        }
                        entered += 1;
                        let Some(next) = unknown.next() else { break };
                        table.number(space, next, IS_PREPARED.then(|| facts.next()).flatten())?
                    }
                };
                let cost =
                    space.has_costs().then(|| costs.next()).flatten().unwrap_or_else(One::one);
                if let ControlFlow::Break(end) = each(table, Move { from, to, is_new, cost })? {
                    return Ok(ControlFlow::Break(end));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// [`Serial`] or [`Threads`].
pub trait Spread<P: Space> {
    fn threads(&self) -> usize {
        1
    }

    /// Prepares a part for each stretch of the batch.
    fn prepare(
        &self,
        _setting: (&P, &Table<P>, Wanted),
        _work: Vec<(&mut Part<P>, &[u32])>,
        _run: &Run,
    ) {
    }
}

impl<P: Space> Spread<P> for Serial {}

impl<P: Space<State: Send + Sync> + Sync> Spread<P> for Threads {
    fn threads(&self) -> usize {
        self.0
    }

    fn prepare(
        &self,
        setting: (&P, &Table<P>, Wanted),
        work: Vec<(&mut Part<P>, &[u32])>,
        run: &Run,
    ) {
        let work = Mutex::new(work);
        let next = || work.lock().pop();
        let worker = || {
            let mut meter = Meter::new(run);
            while let Some((part, batch)) = next() {
                // As a local, it shares no cache line with another.
                let mut own = std::mem::replace(part, Part::new(run));
                if own.prepare(setting, batch, &mut meter).is_ok() {
                    *part = own;
                }
            }
        };
        std::thread::scope(|scope| {
            // Fewer threads give the same answer.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, worker).map(drop);
            let _ = (1..self.0).try_for_each(spawn);
            worker();
        });
    }
}

pub(super) struct Expander<P: Space> {
    wanted: Wanted,
    parts: Vec<Part<P>>,
    pub(super) meter: Meter,
    /// What a thousand states took lately, alone and with threads, and how many batches have had the choice.
    paces: [Duration; 2],
    choices: u32,
    expanded: usize,
}

impl<P: Space> Expander<P> {
    pub(super) fn new(wanted: Wanted, run: &Run) -> Self {
        let (parts, meter) = (vec![Part::new(run)], Meter::new(run));
        Self { wanted, parts, meter, paces: Default::default(), choices: 0, expanded: 0 }
    }

    /// Hands each move of the `batch` to `each`, in order, until it breaks.
    #[inline]
    pub(super) fn expand<B>(
        &mut self,
        (space, mode): (&P, &dyn Spread<P>),
        table: &mut Table<P>,
        batch: &[u32],
        mut each: impl FnMut(&Table<P>, Move<P::Cost>) -> Result<ControlFlow<B>, Reason>,
    ) -> Result<ControlFlow<B>, Reason> {
        let since = (batch.len() > 1 && mode.threads() > 1).then(Instant::now);
        let is_shared = since.is_some() && self.would_share(batch.len() as u32);
        let length = if is_shared { batch.len().div_ceil(8 * mode.threads()) } else { PIECE };
        if is_shared {
            self.share(mode, (space, table), batch.chunks(length))?;
        }
        for (at, piece) in batch.chunks(length).enumerate() {
            let part = &mut self.parts[if is_shared { at } else { 0 }];
            let flow = if is_shared {
                part.enter::<true, B>(space, table, &mut each)?
            } else {
                part.generate((space, table, self.wanted), piece, &mut self.meter)?;
                part.enter::<false, B>(space, table, &mut each)?
            };
            if let ControlFlow::Break(end) = flow {
                return Ok(ControlFlow::Break(end));
            }
        }
        if let Some(since) = since {
            let (pace, new) = (
                &mut self.paces[usize::from(is_shared)],
                since.elapsed() * 1000 / batch.len() as u32,
            );
            // A batch in which the table grew says nothing of the next.
            *pace = if pace.is_zero() { new } else { (*pace + new.min(*pace * 3 / 2)) / 2 };
        }
        self.expanded += batch.len();
        if self.meter.run().is_watched() {
            let share = self.expanded as f64 / table.len() as f64;
            self.meter.run().report_progress(share, Count::ZERO);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Threads cost more than they save if successors are cheap, or the cores share no cache. So the quicker way is
    /// taken, and the other now and then.
    fn would_share(&mut self, states: u32) -> bool {
        let [alone, shared] = self.paces;
        let has_choice = alone * states / 1000 >= WORTH_THREADS;
        self.choices += u32::from(has_choice);
        has_choice && (shared < alone) != self.choices.is_multiple_of(12)
    }

    fn share(
        &mut self,
        mode: &dyn Spread<P>,
        (space, table): (&P, &Table<P>),
        stretches: std::slice::Chunks<u32>,
    ) -> Result<(), Reason> {
        let run = self.meter.run();
        self.parts.resize_with(self.parts.len().max(stretches.len()), || Part::new(run));
        let work = self.parts.iter_mut().zip(stretches).collect();
        mode.prepare((space, table, self.wanted), work, run);
        run.check()
    }
}

impl<P: Space> Drop for Expander<P> {
    fn drop(&mut self) {
        self.meter.run().clear_progress();
    }
}
