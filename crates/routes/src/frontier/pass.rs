//! From one level to the next.
//!
//! The children of a small level go straight into one table. Those of a large one are first dealt into
//! shards by their hash, a share of the level at a time, and then each shard is merged on its own. So
//! every table fits a processor's cache, and threads share nothing that they write.

use backtrail::{Meter, Reason, Run};
use backtrail_solver::Tuning;
use parking_lot::Mutex;

use super::level::{Level, Rows, Shape};
use super::schedule::{OUTCOMES, Step};
use super::specification::{Children, Rules};
use super::sums::Sum;
use super::table::{Table, hash};

/// The words of parents that are expanded in one call, and of those that a thread takes at a time.
const BATCH_WORDS: usize = 1 << 10;
const TASK_WORDS: Tuning<usize> = Tuning::new(1 << 16).in_tests(64);
/// A level of more words is dealt into shards, by one thread and by several. Tests deal tiny ones.
const LARGE_WORDS: Tuning<usize> = Tuning::new(1 << 21).in_tests(1 << 10);
const SHARED_WORDS: Tuning<usize> = Tuning::new(1 << 19).in_tests(1 << 7);
const SHARD_WORDS: Tuning<usize> = Tuning::new(1 << 16).in_tests(64);
const MOST_SHARDS: usize = 1 << 12;
/// A large level is dealt in up to so many rounds, so that the unmerged children take little memory.
const ROUNDS: usize = 6;

/// One thread's working memory, kept from pass to pass.
pub(super) struct Worker {
    table: Table,
    children: Children,
    /// The places among the children of those that are alive.
    living: Vec<u32>,
    /// The rows that it has dealt to each shard.
    dealt: Vec<Rows>,
}

pub(super) struct Pass<'a, S: Sum> {
    rules: &'a Rules,
    steps: &'a [Step],
    sum: &'a S,
    factors: Vec<S::Factor>,
    from: Shape,
    to: Shape,
    run: &'a Run,
}

impl Worker {
    fn new(run: &Run) -> Self {
        let (table, children) = (Table::new(run), Children::default());
        Self { table, children, living: Vec::new(), dealt: Vec::new() }
    }
}

impl<'a, S: Sum> Pass<'a, S> {
    pub(super) fn new(
        (rules, steps): (&'a Rules, &'a [Step]),
        sum: &'a S,
        level: &Level,
        run: &'a Run,
    ) -> Result<Self, Reason> {
        let (from, words) = (level.shape, sum.words(level.rows(run).map(|row| row.1), steps));
        let factors = (0..1 << steps.len()).map(|outcome| sum.factor(steps, outcome)).collect();
        let to = Shape { key: from.key, row: from.key + words };
        run.check().map(|()| Self { rules, steps, sum, factors, from, to, run })
    }

    /// Replaces the level with the next. A stop leaves it as it was.
    pub(super) fn advance(
        &self,
        level: &mut Level,
        workers: &mut Vec<Worker>,
        threads: usize,
    ) -> Result<(), Reason> {
        let words = level.states() * self.from.row;
        let is_small = words < if threads > 1 { SHARED_WORDS.get() } else { LARGE_WORDS.get() };
        let threads =
            if is_small { 1 } else { threads.clamp(1, words.div_ceil(2 * TASK_WORDS.get())) };
        workers.resize_with(threads, || Worker::new(self.run));
        let advance = match (is_small, self.from.key) {
            (true, 1) => Self::directly::<1>,
            (true, 2) => Self::directly::<2>,
            (true, _) => Self::directly::<0>,
            (false, 1) => Self::by_shards::<1>,
            (false, 2) => Self::by_shards::<2>,
            (false, _) => Self::by_shards::<0>,
        };
        advance(self, level, workers).map(|()| level.shape = self.to)
    }

    /// Makes the children of some rows, and lists the living.
    fn expand(
        &self,
        parents: &[u64],
        worker: &mut Worker,
        meter: &mut Meter,
    ) -> Result<(), Reason> {
        let Worker { children, living, .. } = worker;
        self.rules.expand(self.steps, (parents, self.from.row), children);
        living.resize(OUTCOMES * children.alive.len(), 0);
        let mut count = 0;
        for (parent, &alive) in children.alive.iter().enumerate() {
            for outcome in 0..OUTCOMES {
                living[count] = (OUTCOMES * parent + outcome) as u32;
                count += usize::from(alive >> outcome & 1);
            }
        }
        living.truncate(count);
        if meter.tick(children.alive.len() as u32) { Ok(()) } else { self.run.check() }
    }

    #[inline(always)]
    fn add_child(&self, target: &mut [u64], parents: &[u64], child: usize) {
        let source = &parents[child / OUTCOMES * self.from.row..][self.from.key..self.from.row];
        self.sum.add(target, source, &self.factors[child % OUTCOMES]);
    }

    fn directly<const K: usize>(
        &self,
        level: &mut Level,
        workers: &mut [Worker],
    ) -> Result<(), Reason> {
        let (worker, mut meter) = (&mut workers[0], Meter::new(self.run));
        worker.dealt.clear();
        worker.table.restart(self.to, &[], level.states())?;
        for parents in level.chunks(BATCH_WORDS.div_ceil(self.from.row)) {
            self.expand(parents, worker, &mut meter)?;
            let Worker { table, children, living, .. } = worker;
            table.make_room(living.len())?;
            for child in living.iter().map(|&child| child as usize) {
                let number = table.find::<K>(&children.keys[child * self.to.key..]);
                self.add_child(table.value(number), parents, child);
            }
        }
        level.shards.resize_with(1, || Rows::new(self.run));
        worker.table.swap_rows(&mut level.shards[0]);
        Ok(())
    }

    fn by_shards<const K: usize>(
        &self,
        level: &mut Level,
        workers: &mut [Worker],
    ) -> Result<(), Reason> {
        let words = level.states() * self.from.row;
        let count = words
            .div_ceil(SHARD_WORDS.get())
            .clamp(2 * workers.len(), MOST_SHARDS.max(2 * workers.len()));
        let mut shards: Vec<_> = (0..count).map(|_| Rows::new(self.run)).collect();
        let tasks: Vec<_> = level.chunks(TASK_WORDS.get().div_ceil(self.from.row)).collect();
        let rounds = words.div_ceil(LARGE_WORDS.get()).min(ROUNDS);
        for tasks in tasks.chunks(tasks.len().div_ceil(rounds)) {
            for worker in &mut *workers {
                worker.dealt.resize_with(count, || Rows::new(self.run));
                worker.dealt.iter_mut().for_each(|rows| rows.words.clear());
            }
            share(workers, tasks.iter(), |worker, parents| self.deal::<K>(parents, worker))?;
            let dealt: Vec<_> =
                workers.iter_mut().map(|it| std::mem::take(&mut it.dealt)).collect();
            share(workers, shards.iter_mut().enumerate(), |worker, (number, shard)| {
                let new = dealt.iter().map(|dealt| &dealt[number].words[..]);
                self.merge::<K>(shard, new, &mut worker.table)
            })?;
            workers.iter_mut().zip(dealt).for_each(|(worker, dealt)| worker.dealt = dealt);
        }
        level.shards = shards;
        Ok(())
    }

    fn deal<const K: usize>(&self, parents: &[u64], worker: &mut Worker) -> Result<(), Reason> {
        let (mut meter, words) = (Meter::new(self.run), if K == 0 { self.to.key } else { K });
        for parents in parents.chunks(BATCH_WORDS.div_ceil(self.from.row) * self.from.row) {
            self.expand(parents, worker, &mut meter)?;
            let Worker { children, living, dealt, .. } = worker;
            for child in living.iter().map(|&child| child as usize) {
                let key = &children.keys[child * words..][..words];
                // Tables go by the lower bits of the hash.
                let shard = ((hash(key) >> 32) * dealt.len() as u64) >> 32;
                let rows = &mut dealt[shard as usize];
                let end = rows.words.len();
                rows.lengthen(end + self.to.row)?;
                let (own_key, value) = rows.words[end..].split_at_mut(words);
                own_key.copy_from_slice(key);
                self.add_child(value, parents, child);
            }
        }
        Ok(())
    }

    fn merge<'r, const K: usize>(
        &self,
        shard: &mut Rows,
        new: impl Iterator<Item = &'r [u64]> + Clone,
        table: &mut Table,
    ) -> Result<(), Reason> {
        let (Shape { key, row }, one) = (self.to, self.sum.factor(&[], 0));
        let expected = shard.words.len() + new.clone().map(<[u64]>::len).sum::<usize>() / 2;
        table.restart(self.to, &shard.words, expected / row)?;
        for rows in new.flat_map(|rows| rows.chunks(TASK_WORDS.get().div_ceil(row) / 8 * row + row))
        {
            self.run.check()?;
            table.make_room(rows.len() / row)?;
            for row in rows.chunks_exact(row) {
                let number = table.find::<K>(row);
                self.sum.add(table.value(number), &row[key..], &one);
            }
        }
        *shard = Rows::new(self.run);
        *shard = Rows::copy_of(table.rows(), self.run)?;
        Ok(())
    }
}

/// Has the workers take tasks until none is left. Any failure has stopped the run, and so all of them.
fn share<T: Send>(
    workers: &mut [Worker],
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut Worker, T) -> Result<(), Reason> + Sync,
) -> Result<(), Reason> {
    let tasks = Mutex::new(tasks);
    let work = |worker: &mut Worker| {
        std::iter::from_fn(|| tasks.lock().next()).try_for_each(|task| work(worker, task))
    };
    let (first, others) = workers.split_at_mut(1);
    std::thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let spawn = |worker| std::thread::Builder::new().spawn_scoped(scope, || work(worker)).ok();
        let threads: Vec<_> = others.iter_mut().filter_map(spawn).collect();
        threads.into_iter().fold(work(&mut first[0]), |outcome, thread| {
            outcome.and(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
