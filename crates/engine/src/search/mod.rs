//! The builder through which a problem is run.

mod serial;
mod threads;

use std::time::Duration;

use crate::estimate::{Counted, estimate};
use crate::piece::Piece;
use crate::pool::{Pool, Task};
use crate::tree::{Erased, Tree};
use crate::tuned::Kernel;
use crate::walk::Visitor;
use crate::{
    Checkpoint, Count, Decision, Draws, Estimate, Keyed, Optimal, Outcome, Problem, Reason, Run,
    Shard, Skipping, Stats, Stop, descent,
};

/// A problem, with the limits and the means to search it.
///
/// Results and their order are the same at any number of threads. Each method leaves the problem at
/// its root, so one search can answer several questions; they share its limits and statistics.
/// The [crate's front page](crate) has an example.
#[derive(Debug)]
pub struct Search<P, Mode = Serial> {
    problem: P,
    mode: Mode,
    settings: Settings,
}

/// The mode of a [`Search`] on the calling thread, perhaps with an [`Observer`](crate::Observer).
#[derive(Debug)]
pub struct Serial<O = ()>(pub(crate) O);

/// The mode of a [`Search`] on several threads.
#[derive(Debug)]
pub struct Threads(pub(crate) usize);

impl Threads {
    pub(crate) fn new(threads: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self(if threads == 0 { cores() } else { threads })
    }
}

#[derive(Debug)]
struct Settings {
    run: Run,
    shard: Option<Shard>,
    cases: Option<Vec<Piece>>,
    checkpoint: Option<Checkpoint>,
}

impl<P: Problem> Search<P> {
    /// A search with the limits of [`Run::new`].
    pub fn new(problem: P) -> Self {
        Self::within(problem, &Run::new())
    }

    /// A search that shares the limits, stop signal and statistics of `run`.
    pub fn within(mut problem: P, run: &Run) -> Self {
        problem.attach(run.stop_handle());
        let settings = Settings { run: run.clone(), shard: None, cases: None, checkpoint: None };
        Self { problem, mode: Serial(()), settings }
    }

    /// Searches on this many threads, each with a clone of the problem. 0 means one for each core.
    pub fn threads(self, threads: usize) -> Search<P, Threads>
    where
        P: Clone + Send,
    {
        Search { problem: self.problem, mode: Threads::new(threads), settings: self.settings }
    }

    /// Tells `observer` of every step. Pass `&mut observer` to read it afterwards. Tuned and memoised
    /// counts and estimates do not walk the tree step by step, and tell it nothing.
    pub fn observe<O: crate::Observer<P>>(self, observer: O) -> Search<P, Serial<O>> {
        Search { problem: self.problem, mode: Serial(observer), settings: self.settings }
    }
}

impl<P: Problem, Mode> Search<P, Mode> {
    /// Stops once this much time has passed, counted from now.
    #[must_use]
    pub fn timeout(mut self, time: Duration) -> Self {
        self.settings.run = self.settings.run.timeout(time);
        self
    }

    /// Stops when the search needs more than this many nodes.
    #[must_use]
    pub fn max_nodes(mut self, nodes: u64) -> Self {
        self.settings.run = self.settings.run.max_nodes(nodes);
        self
    }

    /// Keeps the engine's stacks and tables within this many bytes.
    #[must_use]
    pub fn memory(mut self, bytes: usize) -> Self {
        self.settings.run = self.settings.run.memory(bytes);
        self
    }

    /// Searches one part of the tree. The parts are disjoint, complete and the same on any machine.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        self.settings.shard = Some(shard);
        self
    }

    /// Searches only these cases, in turn: each is the solutions for which all its decisions hold, and
    /// no two may share one. They stand for the shard, if there is one. The problem must be able to
    /// [assume](Problem::assume) them.
    #[must_use]
    #[doc(hidden)]
    pub fn cases(mut self, cases: impl IntoIterator<Item = Vec<Decision>>) -> Self {
        self.settings.cases = Some(Piece::cases(cases));
        self
    }

    /// Has a count resume from this checkpoint and save to it. The search takes the checkpoint's
    /// shard. Anything but a count then fails.
    #[must_use]
    pub fn checkpoint(mut self, checkpoint: Checkpoint) -> Self {
        self.settings.checkpoint = Some(checkpoint);
        self
    }

    /// A handle that can cancel the search from another thread.
    pub fn stop_handle(&self) -> Stop {
        self.settings.run.stop_handle()
    }

    /// What the search has used so far.
    pub fn stats(&self) -> Stats {
        self.settings.run.stats()
    }

    /// The problem, at its root.
    pub fn problem(&self) -> &P {
        &self.problem
    }

    /// Has listings and [`first`](Self::first) pass over each subproblem that has been seen to have no solution.
    pub fn skipping(self) -> Search<Skipping<P>, Mode>
    where
        P: Keyed,
    {
        let problem = Skipping::new(self.problem, &self.settings.run);
        Search { problem, mode: self.mode, settings: self.settings }
    }

    /// The same as `sample`, with other draws. It takes the time of a [memoised count](Self::count_memoised).
    pub fn sample_memoised(&mut self, samples: usize, seed: u64) -> Outcome<Vec<P::Solution>>
    where
        P: Keyed,
    {
        if self.settings.pieces(&mut self.problem)? != [Piece::root()] {
            return Err(Reason::failed(
                "a memoised sample is of the whole problem; leave out the shard",
            )
            .into());
        }
        Ok(descent::sample(&mut self.problem, samples, &mut Draws::new(seed), &self.settings.run)?)
    }

    fn keep_to(self, cost: P::Cost) -> Search<Optimal<P>, Mode>
    where
        P: crate::Objective,
    {
        Search {
            problem: Optimal::new(self.problem, cost),
            mode: self.mode,
            settings: self.settings,
        }
    }
}

impl Settings {
    /// The work of anything but a count.
    fn pieces<P: Problem>(&self, problem: &mut P) -> Result<Vec<Piece>, Reason> {
        if self.checkpoint.is_some() {
            return Err(Reason::failed("only a count can use a checkpoint"));
        }
        self.cut(&mut Erased::new(problem), self.shard)
    }

    fn cut(&self, problem: &mut dyn Tree, shard: Option<Shard>) -> Result<Vec<Piece>, Reason> {
        match (&self.cases, shard) {
            (Some(cases), _) => Ok(cases.clone()),
            (None, Some(shard)) => shard.pieces(problem, &self.run),
            (None, None) => Ok(vec![Piece::root()]),
        }
    }

    /// A shard's optimum is not the problem's, so the shards of "all the best" would not add up.
    fn refuse_shard(&self) -> Result<(), Reason> {
        let message = "shard the search that all_best returns, not the one that finds the optimum";
        self.shard.map_or(Ok(()), |_| Err(Reason::failed(message)))
    }

    fn count<P: Problem>(
        &self,
        problem: &mut P,
        workers: usize,
        work: impl FnOnce(&Pool, &mut P),
    ) -> Outcome<Count, Count> {
        if let Some(count) = self.saved_answer()? {
            return Ok(count);
        }
        let pool = self.pool(&mut Erased::new(problem), workers)?;
        work(&pool, problem);
        pool.close()
    }

    fn saved_answer(&self) -> Result<Option<Count>, Reason> {
        let Some(checkpoint) = &self.checkpoint else { return Ok(None) };
        if self.shard.is_some() && self.shard != checkpoint.label().shard {
            return Err(Reason::failed("the checkpoint's label names another shard"));
        }
        Ok(checkpoint.answer())
    }

    /// What is left of a count.
    fn pool(&self, problem: &mut dyn Tree, workers: usize) -> Outcome<Pool<'_>, Count> {
        let shard = self.checkpoint.as_ref().map_or(self.shard, |saved| saved.label().shard);
        let pieces = self.cut(problem, shard)?;
        match &self.checkpoint {
            Some(checkpoint) => Pool::resume(&self.run, (problem, pieces), workers, checkpoint),
            None => Ok(Pool::new(&self.run, pieces, workers)),
        }
    }

    /// `task` counts as `kernel` does, within the run that it is given.
    fn estimate<P: Problem, T: Task + Visitor<P>>(
        &self,
        problem: &mut P,
        (seed, threads): (u64, usize),
        kernel: impl Kernel<P>,
        task: fn(&Run) -> T,
    ) -> Outcome<Estimate> {
        let pieces = self.pieces(problem)?;
        let subject = &mut Counted { tree: Erased::new(problem), kernel, task };
        Ok(estimate(subject, &pieces, (seed, threads), &self.run)?)
    }
}
