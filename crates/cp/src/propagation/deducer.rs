//! Propagation one step at a time, with a log of [facts](super::facts), for traces.
//!
//! It is the reference implementation of the [solver](super::solver): it runs the same propagators,
//! without shortcuts, and so reaches the same fixed point or a conflict. It explains the solver's
//! moves and decides nothing.

use backtrail::{Outcome, Reservation, Run};
use backtrail_solver::StopCheck;
use backtrail_solver::word::positions;

use super::differences;
use super::facts::{Cause, Fact, Facts};
use super::network::{NO_ORIGIN, Network};
use super::queue::Queue;
use super::solver::Conflict;
use super::sources::Sources;
use super::store::{Mark, Narrowed, Store, Var, is_single};
use crate::expressions::operation::Bounds;
use crate::propagators::{Propagator, Scratch, Status};

/// A bound may creep by a billion steps. One move is explained by at most so many, and ten more for
/// each variable.
const MOST_FACTS: usize = 1 << 16;

/// Why propagation ended short of a fixed point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The cause leaves this variable no value.
    Emptied(Var, Cause),
    Constraint(u32),
    /// Some items of this permutation have too few values between them.
    Unmatched(u32),
    /// This call of `require` holds for no values.
    Impossible(u32),
    /// There were too many facts, or the run has stopped.
    Abandoned,
}

struct MadeMove {
    mark: Mark,
    facts: usize,
    failure: Option<Failure>,
}

pub struct Deducer<'a> {
    pub network: &'a Network,
    pub sources: &'a Sources,
    pub facts: Facts,
    store: Store,
    scratch: Scratch,
    queue: Queue,
    /// The root, and then each move.
    levels: Vec<MadeMove>,
    stop: StopCheck,
    memory: Reservation,
}

type Deduced = Result<(), Failure>;

impl<'a> Deducer<'a> {
    /// Propagates the root of a network that was [compiled with its sources](crate::compile::with_sources).
    pub fn new(
        (network, sources): &'a (Network, Sources),
        assumed: impl IntoIterator<Item = (Var, Bounds)>,
        run: &Run,
    ) -> Outcome<Self> {
        let mut deducer = Self {
            network,
            sources,
            facts: Facts::new(&network.root),
            store: network.root.clone(),
            scratch: Scratch::new(run.stop_handle(), network.rows.clone()),
            queue: Queue::new(network.constraints.len()),
            levels: Vec::new(),
            stop: StopCheck::new(run),
            memory: Reservation::empty(run),
        };
        deducer.open_level(|deducer| deducer.settle_root(assumed));
        run.check()?;
        Ok(deducer)
    }

    /// Makes a move, which [`pop`](Self::pop) must take back even if it fails.
    pub fn push(&mut self, var: Var, bounds: Bounds) {
        let is_lost = self.failure().is_some();
        self.open_level(|deducer| {
            let read = deducer.store.changes().len();
            if is_lost {
                return Err(Failure::Abandoned);
            }
            deducer.narrow(var, Cause::Choice, |store| store.restrict(var, bounds))?;
            deducer.reach_fixed_point(read)
        });
    }

    pub fn pop(&mut self) {
        if let Some(level) = self.levels.pop() {
            self.store.undo(level.mark);
            self.facts.truncate(level.facts);
        }
    }

    /// How the last move failed, or the root if there is none.
    pub fn failure(&self) -> Option<Failure> {
        self.levels.last()?.failure
    }

    /// The number of the first fact of the last move.
    pub fn first_fact(&self) -> usize {
        self.levels.last().map_or(0, |level| level.facts)
    }

    fn open_level(&mut self, act: impl FnOnce(&mut Self) -> Deduced) {
        let (mark, facts) = (self.store.mark(), self.facts.all.len());
        self.levels.push(MadeMove { mark, facts, failure: None });
        let failure =
            act(self).err().map(|it| if self.scratch.stopped { Failure::Abandoned } else { it });
        self.queue.clear();
        self.levels.last_mut().into_iter().for_each(|level| level.failure = failure);
        // A refusal stops the run, which the search then sees.
        let _ =
            self.memory.resize(self.store.bytes() + self.facts.all.capacity() * size_of::<Fact>());
    }

    fn settle_root(&mut self, assumed: impl IntoIterator<Item = (Var, Bounds)>) -> Deduced {
        if self.network.is_refuted {
            return Err(Failure::Impossible(self.sources.impossible.unwrap_or(NO_ORIGIN)));
        }
        for (var, bounds) in assumed {
            self.narrow(var, Cause::Choice, |store| store.restrict(var, bounds))?;
        }
        for &(var, bits, origin) in &self.sources.unary {
            self.narrow(var, Cause::Unary(origin), |store| store.keep(var, bits))?;
        }
        let all = 0..self.network.constraints.len() as u32;
        all.for_each(|number| self.queue.offer(number, true));
        self.reach_fixed_point(0)?;
        (0..).zip(&self.network.constraints).try_for_each(|(number, it)| match &it.propagator {
            Propagator::Permutation(all) if !all.can_match(&self.store) => {
                Err(Failure::Unmatched(number))
            }
            _ => Ok(()),
        })
    }

    /// Runs one step, and logs what it has changed unless it fails.
    fn logged<T, E>(
        &mut self,
        cause: Cause,
        step: impl FnOnce(&mut Store, &mut Scratch) -> Result<T, E>,
    ) -> Result<T, E> {
        let (changes, moved, time) =
            (self.store.mark().changes, self.store.moved.len(), self.facts.all.len());
        let outcome = step(&mut self.store, &mut self.scratch)?;
        let small = self.store.changes()[changes..].iter().map(|change| change.var);
        for var in small.chain(self.store.moved[moved..].iter().copied()) {
            self.facts.note(var, &self.store, cause, time);
        }
        Ok(outcome)
    }

    fn narrow(
        &mut self,
        var: Var,
        cause: Cause,
        step: impl FnOnce(&mut Store) -> Narrowed,
    ) -> Deduced {
        self.logged(cause, |store, _| step(store)).map_err(|_| Failure::Emptied(var, cause))
    }

    fn reach_fixed_point(&mut self, mut read: usize) -> Deduced {
        let (mut runs, mut patience) = (0, 2 * self.network.constraints.len() + 256);
        loop {
            runs += 1;
            if runs == patience {
                patience *= 2;
                self.look_for_cycles()?;
            }
            self.read_changes(&mut read, usize::MAX)?;
            self.wake_for_moved();
            let Some(number) = self.queue.take() else { return Ok(()) };
            let mut outcome = self.run(number, &mut read);
            if outcome == Ok(Status::Stable) {
                self.wake_for_moved();
                outcome = self.read_changes(&mut read, self.store.changes().len()).and(outcome);
            }
            self.queue.release(number);
            outcome?;
        }
    }

    /// Bounds that chase each other round a cycle fail at once, and not after a step for each value.
    fn look_for_cycles(&mut self) -> Deduced {
        match differences::settle(self.network, &mut self.store.clone()) {
            Err(Conflict::Constraint(number)) => Err(Failure::Constraint(number)),
            _ => Ok(()),
        }
    }

    fn run(&mut self, number: u32, read: &mut usize) -> Result<Status, Failure> {
        let constraint = &self.network.constraints[number as usize];
        loop {
            self.stop.add(constraint.scope.len() + constraint.propagator.extra_work());
            let most = self.first_fact() + MOST_FACTS + 10 * self.store.variables();
            if self.facts.all.len() > most + self.sources.pairs.len() || self.stop.must_give_up() {
                return Err(Failure::Abandoned);
            }
            let status = self.logged(Cause::Constraint(number), |store, scratch| match &constraint
                .propagator
            {
                Propagator::Sum(sum) => sum.narrow::<true>(store),
                other => other.propagate(store, scratch),
            });
            let status = status.map_err(|_| Failure::Constraint(number))?;
            if status == Status::Entailed {
                self.store.set_cell(number, 1);
            }
            if status != Status::Unsettled || !matches!(constraint.propagator, Propagator::Sum(_)) {
                return Ok(status);
            }
            // So the sum's next step sees all that its last one has ruled out.
            self.read_changes(read, usize::MAX)?;
        }
    }

    fn read_changes(&mut self, read: &mut usize, end: usize) -> Deduced {
        while let Some(&change) = self.store.changes().get(*read).filter(|_| *read < end) {
            *read += 1;
            if self.store.word(change.var) == change.new {
                self.follow(change.var, change.new)?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, var: Var, word: u64) -> Deduced {
        let (network, is_fixed) = (self.network, is_single(word));
        let watches = &network.watches[var as usize];
        for link in if is_fixed { &watches.links } else { &watches.tight_links } {
            let masks = &network.masks[link.masks as usize..];
            let support = positions(word).fold(0, |support, position| support | masks[position]);
            self.narrow(link.to, Cause::Link(var), |store| store.keep(link.to, support))?;
        }
        for each in watches.disequalities.iter().filter(|_| is_fixed) {
            let step =
                |store: &mut Store, _: &mut Scratch| each.propagate(word.trailing_zeros(), store);
            self.logged(Cause::Constraint(each.constraint), step)
                .map_err(|_| Failure::Constraint(each.constraint))?;
        }
        for &(number, item) in watches.exclusions.iter().filter(|_| is_fixed) {
            let Propagator::Distinct(all) = &network.constraints[number as usize].propagator else {
                continue;
            };
            let value = self.store.min(var) + all.items[item as usize].1;
            for (at, &(other, offset)) in (0..).zip(&all.items) {
                if at != item && (value != 0 || !all.spares_zero) {
                    self.narrow(other, Cause::Exclusion(var, number), |store| {
                        store.remove(other, value - offset)
                    })?;
                }
            }
        }
        self.stop.add(watches.links.len());
        self.wake(var);
        Ok(())
    }

    fn wake(&mut self, var: Var) {
        for &number in &self.network.watches[var as usize].watchers {
            self.queue.offer(number, self.store.cell(number) == 0);
        }
    }

    fn wake_for_moved(&mut self) {
        while let Some(var) = self.store.moved.pop() {
            self.wake(var);
        }
    }
}
