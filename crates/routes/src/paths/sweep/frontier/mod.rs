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
mod pages;
mod reach;
mod recorded;
mod scratch;
mod shapes;
mod steps;
mod table;
mod transitions;
mod worker;

use std::sync::Arc;

use backtrail::{Reason, Run};
use backtrail_solver::{StopCheck, Tuning};

use self::batches::Batches;
pub(super) use self::level::Level;
use self::level::{Sorting, Writer};
use self::pages::Pages;
pub(super) use self::pages::Setback;
pub(super) use self::reach::Distances;
pub(super) use self::recorded::levels;
use self::scratch::Scratch;
use self::shapes::Catalogue;
pub(super) use self::steps::{SLOTS, Step, Steps};
use self::worker::{Task, Worker};
use super::plan::Tally;

/// A thread is started for each so many states. Tests use threads on the smallest levels.
const STATES_PER_THREAD: Tuning<u64> = Tuning::new(20_000).in_tests(64);

/// A level with so many states has the next written in groups.
const GROUPED_STATES: Tuning<u64> = Tuning::new(1 << 18).in_tests(16);

/// One step of a sweep.
#[derive(Clone, Copy)]
pub(super) struct Stride<'a> {
    pub(super) step: &'a Step,
    pub(super) following: Option<&'a Step>,
    /// The longest cycle that counts. Under a bound, distances come with the step's number.
    pub(super) longest: u32,
    pub(super) distances: Option<(&'a Distances, usize)>,
    /// If counts are kept as residues, their modulus.
    pub(super) modulus: Option<u64>,
    /// Whether the old level stays whole until the new one is.
    pub(super) keeps_level: bool,
}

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

    /// Replaces the level with the next, and adds the cycles that the step closes. A setback leaves
    /// those as they were, and the level too unless it [is spent](Level::is_spent).
    pub(super) fn advance(
        &mut self,
        level: &mut Level,
        closed: &mut Tally,
        stride: &Stride,
    ) -> Result<(), Setback> {
        let (run, Stride { step, longest, modulus, .. }) = (&self.run, *stride);
        let threads = self.threads.min((level.states / STATES_PER_THREAD.get()) as usize).max(1);
        self.workers.resize_with(threads.max(self.workers.len()), || Worker::new(run));
        let stop = &mut StopCheck::new(run);
        self.batches.cut(&level.groups, Sorting::of(step), threads, &mut self.scratch, stop)?;
        if !stride.keeps_level {
            level.groups.clear();
        }

        let sorting =
            stride.following.filter(|_| level.states >= GROUPED_STATES.get()).map(Sorting::of);
        let pages = threads * if sorting.is_some() { 1024 } else { 16 };
        // Wide counts stop short of the limit, by what is not in pages, so that residues can follow.
        let other = run.memory_in_use().saturating_sub(level.page_bytes + self.store.spare_bytes());
        let rest = other + 2 * (level.bytes() - level.page_bytes) + run.memory_limit() / 64;
        let room =
            if level.limbs > 1 { run.memory_limit().saturating_sub(rest) } else { usize::MAX };
        self.store.restart(
            level.page_bytes / size_of::<u64>() / pages,
            room.saturating_sub(level.page_bytes),
        );

        let workers = &mut self.workers[..threads];
        for worker in &mut *workers {
            (worker.writer, worker.rank) = (Writer::new(sorting), None);
            worker.transitions.more_transfers = (level.states / 256) as usize;
            worker.closed.clear();
        }
        let (catalogue, reach) =
            (Catalogue::new(run), stride.distances.map(|(all, step)| all.after(step)));
        let task = Task { step, longest, reach, modulus, shapes: &catalogue, store: &self.store };
        share(workers, &self.batches, &task, run)?;
        let mut writers: Vec<_> = workers.iter_mut().map(|worker| &mut worker.writer).collect();
        let next = Level::collect(&mut writers, catalogue.close(), run)?;
        for group in std::mem::replace(level, next).groups.into_iter().filter_map(Arc::into_inner) {
            self.store.take_back(group.pages);
        }
        for (length, count) in workers.iter().flat_map(|worker| &worker.closed) {
            *closed.entry(*length).or_default() += count;
        }
        Ok(())
    }
}

/// Has the workers take batches until none is left, or one of them has a setback.
fn share(workers: &mut [Worker], batches: &Batches, task: &Task, run: &Run) -> Result<(), Setback> {
    let work = |worker: &mut Worker| {
        while let Some((group, batch)) = batches.take() {
            worker.carry(&group, batch, task, run).inspect_err(|_| batches.abandon())?;
            if let Some(spent) = Arc::into_inner(group) {
                task.store.take_back(spent.pages);
            }
        }
        Ok(())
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
