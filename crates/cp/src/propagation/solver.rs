//! Propagation to a fixed point.
//!
//! Changes are read off the trail in order. Links, disequalities and exclusions are cheap and run at
//! once; the other propagators queue, and run when no change is left to read.

use backtrail::{Meter, Outcome, Reservation, Run};
use backtrail_solver::StopCheck;
use backtrail_solver::word::positions;

use super::differences;
use super::halls::HallState;
use super::network::{Network, WatchLists};
use super::queue::Queue;
use super::store::{Change, Store, Var, is_single};
use crate::expressions::operation::Bounds;
use crate::propagators::{Propagator, Scratch, Status};
use crate::search::branching::Branch;

/// The work of choosing a move, making it and taking it back, propagation aside.
const MOVE: u64 = 16;

/// Why propagation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// No value of the second variable goes with what is left of the first.
    Link(Var, Var),
    Constraint(u32),
    /// The value asked for was already gone, or some items have too few values between them.
    Gone,
    /// The run has stopped.
    Stopped,
}

/// One thread's claim on the run.
#[derive(Debug)]
pub(crate) struct Allowance {
    /// For searches that the engine does not see.
    pub meter: Meter,
    memory: Reservation,
}

impl Allowance {
    fn new(run: &Run) -> Self {
        Self { meter: Meter::new(run), memory: Reservation::empty(run) }
    }
}

impl Clone for Allowance {
    fn clone(&self) -> Self {
        Self::new(self.meter.run())
    }
}

/// The state of a search through a network.
#[derive(Clone, Debug)]
pub struct Solver<'a> {
    pub network: &'a Network,
    pub store: Store,
    pub scratch: Scratch,
    pub(crate) allowance: Allowance,
    /// What the search around it holds, to be claimed from the run along with the store.
    pub(crate) other_bytes: usize,
    /// All the work so far, in units of a few nanoseconds.
    pub work: u64,
    /// Those of the tables' row numbers, of which it has a copy.
    row_bytes: usize,
    pub(super) halls: HallState,
    queue: Queue,
    stop: StopCheck,
}

impl<'a> Solver<'a> {
    /// A solver at the root.
    pub fn new(network: &'a Network, run: &Run) -> Outcome<Self> {
        let mut allowance = Allowance::new(run);
        let row_bytes = network.rows.iter().map(|rows| size_of_val(&rows[..])).sum();
        allowance.memory.resize(network.root.bytes() + row_bytes)?;
        Ok(Self {
            network,
            store: network.root.clone(),
            scratch: Scratch::new(run.stop_handle(), network.rows.clone()),
            allowance,
            other_bytes: 0,
            work: 0,
            row_bytes,
            halls: HallState::default(),
            queue: Queue::new(network.constraints.len()),
            stop: StopCheck::new(run),
        })
    }

    /// Makes a move. After a conflict the store is part-way, and must be undone.
    #[inline]
    pub fn take(&mut self, branch: Branch) -> Result<(), Conflict> {
        let read = self.store.changes().len();
        self.work += MOVE;
        let narrowed = match branch {
            Branch::Bit(var, bit) => self.store.keep(var, 1 << bit),
            Branch::Within(var, bounds) => self.store.restrict(var, bounds),
        };
        narrowed.map_err(|_| Conflict::Gone)?;
        self.propagate(read)
    }

    /// Takes one value from a variable that [has a mask](Store::has_mask).
    pub fn exclude(&mut self, var: Var, value: i128) -> Result<(), Conflict> {
        let read = self.store.changes().len();
        self.store.remove(var, value).map_err(|_| Conflict::Gone)?;
        self.propagate(read)
    }

    /// Makes many moves at once.
    pub fn assume(&mut self, all: impl IntoIterator<Item = (Var, Bounds)>) -> Result<(), Conflict> {
        let read = self.store.changes().len();
        for (var, bounds) in all {
            self.store.restrict(var, bounds).map_err(|_| Conflict::Gone)?;
        }
        self.propagate(read)
    }

    /// A check that is too dear for every node: whether each permutation can still be completed.
    pub(crate) fn can_match(&self) -> bool {
        self.network.constraints.iter().all(|constraint| match &constraint.propagator {
            Propagator::Permutation(permutation) => permutation.can_match(&self.store),
            _ => true,
        })
    }

    /// Propagates a new store.
    pub(crate) fn settle_root(&mut self) -> Result<(), Conflict> {
        let all = 0..self.network.constraints.len() as u32;
        // A pass each way settles a chain of bounds, which the queue would move one step a round.
        for number in all.clone().chain(all.clone().rev()) {
            if self.store.cell(number) == 0 {
                self.run(number)?;
            }
        }
        all.for_each(|number| self.queue.offer(number, self.store.cell(number) == 0));
        self.propagate(0)
    }

    /// An error if the run stopped this solver, so that its last failure proves nothing.
    pub fn confirm(&self) -> Outcome<()> {
        if self.scratch.stopped { Ok(self.allowance.meter.run().check()?) } else { Ok(()) }
    }

    /// Books a move of a search that the engine does not see. `false` means give up.
    #[inline]
    pub(crate) fn book(&mut self, is_accepted: bool) -> bool {
        let meter = &mut self.allowance.meter;
        let goes_on = if is_accepted { meter.tick(1) } else { meter.refuse() };
        (goes_on || self.look().is_ok()) && !self.scratch.stopped
    }

    #[inline]
    fn propagate(&mut self, read: usize) -> Result<(), Conflict> {
        let mut outcome = self.reach_fixed_point(read);
        if outcome.is_ok() && self.is_hall_due() {
            outcome = self.look_for_hall_sets(read);
        }
        if outcome.is_err() {
            self.queue.clear();
        }
        outcome
    }

    pub(super) fn reach_fixed_point(&mut self, mut read: usize) -> Result<(), Conflict> {
        // Tests hasten nearly every propagation, to show that this changes nothing.
        let mut runs = 0;
        let mut patience =
            if backtrail_solver::is_small() { 2 } else { 2 * self.network.constraints.len() + 256 };
        loop {
            runs += 1;
            if runs == patience {
                patience *= 2;
                self.add_work(runs)?;
                differences::settle(self.network, &mut self.store)?;
            }
            self.read_changes(&mut read, usize::MAX)?;
            self.wake_for_moved();
            let Some(number) = self.queue.take() else { return Ok(()) };
            let mut outcome = self.run_by_tally(number).unwrap_or_else(|| self.run(number));
            // While it is still held, its own changes do not wake it.
            if outcome == Ok(Status::Stable) {
                self.wake_for_moved();
                outcome = self.read_changes(&mut read, self.store.changes().len()).and(outcome);
            }
            self.queue.release(number);
            outcome?;
        }
    }

    /// `None` if the propagator has no tally, or must run. Every change has been read.
    #[inline(always)]
    fn run_by_tally(&mut self, number: u32) -> Option<Result<Status, Conflict>> {
        match self.network.constraints[number as usize].tally.as_ref()?.settles(&mut self.store) {
            Ok(false) => None,
            Ok(true) => Some(self.add_work(8).map(|()| Status::Stable)),
            Err(_) => Some(Err(Conflict::Constraint(number))),
        }
    }

    /// Runs one propagator, and puts it to sleep if it is entailed.
    #[inline(always)]
    fn run(&mut self, number: u32) -> Result<Status, Conflict> {
        let constraint = &self.network.constraints[number as usize];
        self.add_work(constraint.scope.len() + constraint.propagator.extra_work())?;
        let status = constraint.propagator.propagate(&mut self.store, &mut self.scratch);
        let status = status.map_err(|_| Conflict::Constraint(number))?;
        if status == Status::Entailed {
            self.store.set_cell(number, 1);
        }
        Ok(status)
    }

    /// Acts on the changes from `read` on, and stops short of `end`.
    #[inline(always)]
    fn read_changes(&mut self, read: &mut usize, end: usize) -> Result<(), Conflict> {
        while *read < end
            && let Some(&Change { var, new, .. }) = self.store.changes().get(*read)
        {
            *read += 1;
            // If it has changed again since, the later entry stands for both.
            if self.store.word(var) == new {
                self.follow(var, new, &self.network.watches[var as usize])?;
            }
        }
        Ok(())
    }

    /// Acts on one variable's change to `word`.
    #[inline(always)]
    fn follow(&mut self, var: Var, word: u64, watches: &WatchLists) -> Result<(), Conflict> {
        let masks = &self.network.masks[..];
        if is_single(word) {
            let position = word.trailing_zeros();
            let row = &masks[position as usize..];
            let each = watches.links.iter().map(|link| (link.to, row[link.masks as usize]));
            self.store.keep_each(each).map_err(|to| Conflict::Link(var, to))?;
            for disequality in &watches.disequalities {
                let outcome = disequality.propagate(position, &mut self.store);
                outcome.map_err(|_| Conflict::Constraint(disequality.constraint))?;
            }
            for &(number, item) in &watches.exclusions {
                if let Propagator::Distinct(all) =
                    &self.network.constraints[number as usize].propagator
                {
                    let outcome = all.exclude(item as usize, &mut self.store);
                    outcome.map_err(|_| Conflict::Constraint(number))?;
                    self.add_work(all.items.len())?;
                }
            }
            for &(cell, steps) in &watches.tallies {
                self.store.set_cell(cell, self.store.cell(cell) + steps[position as usize & 1]);
            }
            self.add_work(1 + watches.links.len())?;
        } else if !watches.tight_links.is_empty() || !watches.truth_links.is_empty() {
            let each = watches.truth_links.iter().map(|link| {
                let [no, yes] = link.supports.map(|support| u64::from(word & support != 0));
                (link.to, yes << 1 | no)
            });
            self.store.keep_each(each).map_err(|to| Conflict::Link(var, to))?;
            let each = watches.tight_links.iter().map(|link| {
                let masks = &masks[link.masks as usize..];
                (link.to, positions(word).fold(0, |support, position| support | masks[position]))
            });
            self.store.keep_each(each).map_err(|to| Conflict::Link(var, to))?;
            self.add_work(8 * watches.tight_links.len() + watches.truth_links.len())?;
        }
        self.wake(watches);
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, watches: &WatchLists) {
        for &number in &watches.watchers {
            self.queue.offer(number, self.store.cell(number) == 0);
        }
    }

    #[inline(always)]
    fn wake_for_moved(&mut self) {
        while let Some(var) = self.store.moved.pop() {
            self.wake(&self.network.watches[var as usize]);
        }
    }

    #[inline(always)]
    pub(super) fn add_work(&mut self, work: usize) -> Result<(), Conflict> {
        self.work += work as u64;
        self.stop.add(work);
        if self.stop.is_due() { self.look() } else { Ok(()) }
    }

    #[cold]
    fn look(&mut self) -> Result<(), Conflict> {
        // A refusal stops the run, which the next line then sees.
        let _ =
            self.allowance.memory.resize(self.store.bytes() + self.row_bytes + self.other_bytes);
        self.scratch.stopped |= self.stop.is_requested();
        if self.scratch.stopped { Err(Conflict::Stopped) } else { Ok(()) }
    }
}
