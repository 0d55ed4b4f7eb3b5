//! The sweep itself: from one level of states to the next.
//!
//! A state is all that the decided edges mean for the undecided ones: a *pattern*, which says how
//! many edges each vertex of the frontier has, and a *mating*, which says how the loose ends are
//! paired. Its count is the number of ways to decide those edges. This is Knuth's Simpath, with no
//! diagram kept.

mod batches;
mod level;
mod mates;
mod moves;
mod reach;
mod recorded;
mod scratch;
mod shapes;
mod steps;
mod table;
mod transitions;
mod worker;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use backtrail::{Reason, Run};

use self::batches::Batches;
pub(super) use self::level::Level;
use self::level::Pages;
pub(super) use self::reach::Distances;
pub(super) use self::recorded::trellis;
use self::scratch::Scratch;
use self::shapes::Catalogue;
pub(super) use self::steps::{SLOTS, Step, Steps};
use self::transitions::TransitionContext;
use self::worker::{Setback, Task, Worker};
use super::plan::Tally;
use crate::stop_check::StopCheck;

/// A thread is started for each so many states. Tests use threads on the smallest levels.
const STATES_PER_THREAD: u64 = if cfg!(test) { 64 } else { 20_000 };

/// The threads' working memory, kept from step to step.
pub(super) struct Workers {
    workers: Vec<Worker>,
    threads: usize,
    batches: Batches,
    store: Pages,
    scratch: Scratch,
    run: Run,
}

impl Workers {
    pub(super) fn new(threads: usize, run: &Run) -> Self {
        Self {
            workers: Vec::new(),
            threads: threads.max(1),
            batches: Batches::default(),
            store: Pages::new(run),
            scratch: Scratch::new(run),
            run: run.clone(),
        }
    }

    /// Replaces the level with the next, and adds the cycles that the step closes, up to the length
    /// `longest`. A stop changes neither. Under a bound, `distances` come with the step's number.
    pub(super) fn advance(
        &mut self,
        level: &mut Level,
        closed: &mut Tally,
        step: &Step,
        longest: u32,
        distances: Option<(&Distances, usize)>,
    ) -> Result<(), Reason> {
        let run = &self.run;
        let threads = self.threads.min((level.states / STATES_PER_THREAD) as usize).max(1);
        self.workers.resize_with(threads.max(self.workers.len()), || Worker::new(run));
        self.batches.cut(level, step, threads, &mut self.scratch, &mut StopCheck::new(run))?;
        let workers = &mut self.workers[..threads];
        // Counts start as wide as the old ones. The rare step that overflows them is done again.
        let mut limbs = level.limbs;
        let catalogue = loop {
            self.store.restart(level.states as usize * limbs / threads);
            let catalogue = Catalogue::new(run);
            let task = Task {
                level,
                step,
                longest,
                reach: distances.map(|(distances, step)| distances.after(step)),
                limbs,
                context: TransitionContext { old: &level.shapes, new: &catalogue },
                store: &self.store,
            };
            match share(workers, &self.batches, &task, run) {
                Ok(()) => break catalogue,
                Err(Setback::Overflow) => limbs += 1,
                Err(Setback::Stopped(reason)) => return Err(reason),
            }
        };
        let writers = workers.iter_mut().map(|worker| &mut worker.writer);
        let next = Level::collect(writers, catalogue.close(), limbs, run)?;
        self.store.take_back(std::mem::replace(level, next).pages);
        for (length, count) in workers.iter().flat_map(|worker| &worker.closed) {
            *closed.entry(*length).or_default() += count;
        }
        Ok(())
    }
}

/// Has the workers take batches until none is left, or one of them has a setback.
fn share(workers: &mut [Worker], batches: &Batches, task: &Task, run: &Run) -> Result<(), Setback> {
    let next = AtomicUsize::new(0);
    let work = |worker: &mut Worker| {
        worker.writer.discard();
        worker.closed.clear();
        worker.transitions.forget();
        std::iter::from_fn(|| batches.get(next.fetch_add(1, Relaxed)))
            .try_for_each(|batch| worker.carry(batch, task, run))
            .inspect_err(|_| next.store(usize::MAX / 2, Relaxed))
    };
    let (first, others) = workers.split_at_mut(1);
    if others.is_empty() {
        return work(&mut first[0]);
    }
    std::thread::scope(|scope| {
        let spawn = |worker| std::thread::Builder::new().spawn_scoped(scope, || work(worker));
        let threads: Vec<_> = others.iter_mut().map(spawn).collect();
        threads.into_iter().fold(work(&mut first[0]), |outcome, thread| {
            let joined = thread.map_err(|error| Setback::Stopped(Reason::failed(error)))?.join();
            outcome.and(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
