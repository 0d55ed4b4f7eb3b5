//! What the searches of one job share: its limits, its stop signal and its statistics.

use std::error::Error;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use crate::memory::Account;
use crate::{Count, Reason};

/// The limits, stop signal and statistics of one job. Clones share them.
///
/// Every [`Search`](crate::Search) has one. Make your own to put several searches, or an algorithm
/// that is no tree search, under one set of limits. A run that has stopped stays stopped.
///
/// ```
/// use backtrail::{Reason, Run};
///
/// let run = Run::new().memory(1 << 20);
/// let table = run.reserve(1000).expect("within the limit");
/// assert!(matches!(run.reserve(1 << 20), Err(Reason::MemoryLimit)));
/// assert!(run.check().is_err());
/// # drop(table);
/// ```
#[derive(Clone, Debug)]
pub struct Run(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    started: Instant,
    /// Nanoseconds after `started`.
    deadline: AtomicU64,
    max_nodes: AtomicU64,
    nodes: AtomicU64,
    refusals: AtomicU64,
    memory: Account,
    reason: OnceLock<Reason>,
    parent: OnceLock<Run>,
    /// A problem saw the stop and may have cut its work short, so what it did last is not to be kept.
    abandoned: AtomicBool,
    watched: AtomicBool,
    progress: Mutex<Option<Progress>>,
    on_check: OnceLock<fn(&Run)>,
}

/// What a run has used so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Moves accepted, or the equivalent steps of a tuned method.
    pub nodes: u64,
    /// Moves refused.
    pub refusals: u64,
    /// Time since the run was created.
    pub elapsed: Duration,
    /// The most bytes that were reserved at once, for stacks and tables.
    pub peak_memory: usize,
}

/// How far a search has come. See [`Run::progress`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The estimated share of the work that is done, from 0 to 1, earlier sittings included.
    pub share: f64,
    /// The solutions so far.
    pub solutions: Count,
}

impl Default for Run {
    fn default() -> Self {
        Self::new()
    }
}

impl Run {
    /// A run with no limit on time or nodes. Memory is limited to half of what the machine has, or
    /// of what its container or a cluster's job is allotted.
    pub fn new() -> Self {
        Self(Arc::new(Shared {
            started: Instant::now(),
            deadline: u64::MAX.into(),
            max_nodes: u64::MAX.into(),
            nodes: 0.into(),
            refusals: 0.into(),
            memory: Account::default(),
            reason: OnceLock::new(),
            parent: OnceLock::new(),
            abandoned: false.into(),
            watched: false.into(),
            progress: Mutex::new(None),
            on_check: OnceLock::new(),
        }))
    }

    /// Stops once this much time has passed, counted from now.
    #[must_use]
    pub fn timeout(self, time: Duration) -> Self {
        let deadline = self.0.started.elapsed().saturating_add(time).as_nanos();
        self.0.deadline.store(deadline.try_into().unwrap_or(u64::MAX), Relaxed);
        self
    }

    /// Stops when the search needs more than this many nodes.
    #[must_use]
    pub fn max_nodes(self, nodes: u64) -> Self {
        self.0.max_nodes.store(nodes, Relaxed);
        self
    }

    /// Keeps stacks and tables within this many bytes. Caches shrink; anything else stops the run.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        self.0.memory.set_limit(bytes);
        self
    }

    /// Has counts and listings keep [`progress`](Self::progress) up to date.
    #[must_use]
    pub fn watched(self) -> Self {
        self.0.watched.store(true, Relaxed);
        self
    }

    /// Has `listener` called whenever the run is checked, to measure the work between two checks.
    #[doc(hidden)]
    #[must_use]
    pub fn on_check(self, listener: fn(&Self)) -> Self {
        self.0.on_check.get_or_init(|| listener);
        self
    }

    /// A run for an attempt that may be given up: it has this run's memory limit, and stops when
    /// this one does or after `time`. Its own stop leaves this one going.
    pub fn trial(&self, time: Duration) -> Self {
        let trial = Self::new().timeout(time).memory(self.memory_limit());
        trial.0.parent.get_or_init(|| self.clone());
        trial
    }

    /// Books the nodes of a trial that has ended to this run, and then [checks](Self::check) it.
    pub fn charge(&self, trial: &Self) -> Result<(), Reason> {
        let Stats { nodes, refusals, .. } = trial.stats();
        self.spend(nodes, refusals);
        self.check()
    }

    /// A handle that can stop this run from any thread.
    pub fn stop_handle(&self) -> Stop {
        Stop(self.clone())
    }

    /// Reads the clock and the stop signal, and gives the reason if the run must end.
    pub fn check(&self) -> Result<(), Reason> {
        self.check_at(Instant::now())
    }

    /// What the run has used so far.
    pub fn stats(&self) -> Stats {
        Stats {
            nodes: self.0.nodes.load(Relaxed).min(self.0.max_nodes.load(Relaxed)),
            refusals: self.0.refusals.load(Relaxed),
            elapsed: self.0.started.elapsed(),
            peak_memory: self.0.memory.peak(),
        }
    }

    /// The memory limit, in bytes.
    pub fn memory_limit(&self) -> usize {
        self.0.memory.limit()
    }

    /// The bytes that are reserved now.
    #[doc(hidden)]
    pub fn memory_in_use(&self) -> usize {
        self.account().in_use()
    }

    /// How far the current search has come, if the run is [`watched`](Self::watched) and the search
    /// has lasted long enough to say. Ask from another thread.
    pub fn progress(&self) -> Option<Progress> {
        self.0.progress.lock().clone()
    }

    /// Publishes progress, for an algorithm that does not go through a search.
    pub fn report_progress(&self, share: f64, solutions: Count) {
        *self.0.progress.lock() = Some(Progress { share: share.clamp(0.0, 1.0), solutions });
    }

    pub(crate) fn clear_progress(&self) {
        *self.0.progress.lock() = None;
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.0.watched.load(Relaxed)
    }

    pub(crate) fn account(&self) -> &Account {
        &self.0.memory
    }

    pub(crate) fn check_at(&self, now: Instant) -> Result<(), Reason> {
        if let Some(listener) = self.0.on_check.get() {
            listener(self);
        }
        if let Some(Err(reason)) = self.0.parent.get().map(|parent| parent.check_at(now)) {
            self.halt(reason);
        }
        if (now - self.0.started).as_nanos() >= self.0.deadline.load(Relaxed).into() {
            self.halt(Reason::TimeLimit);
        }
        self.reason().map_or(Ok(()), Err)
    }

    /// The reason for the stop, if there has been one. It does not read the clock.
    #[inline]
    pub(crate) fn reason(&self) -> Option<Reason> {
        self.0.reason.get().cloned()
    }

    /// Stops the run. The first reason stands, and is returned.
    pub(crate) fn halt(&self, reason: Reason) -> Reason {
        self.0.reason.get_or_init(|| reason).clone()
    }

    #[inline]
    pub(crate) fn is_abandoned(&self) -> bool {
        self.0.abandoned.load(SeqCst) || self.0.parent.get().is_some_and(Self::is_abandoned)
    }

    /// Checks that a search which reached its end may call its answer complete.
    pub(crate) fn confirm(&self) -> Result<(), Reason> {
        let overdrawn = self.0.nodes.load(Relaxed) > self.0.max_nodes.load(Relaxed);
        if overdrawn || self.is_abandoned() { self.check() } else { Ok(()) }
    }

    /// Books work, and returns how many more nodes the limit allows.
    pub(crate) fn spend(&self, nodes: u64, refusals: u64) -> u64 {
        self.0.refusals.fetch_add(refusals, Relaxed);
        let used = self.0.nodes.fetch_add(nodes, Relaxed).saturating_add(nodes);
        self.0.max_nodes.load(Relaxed).checked_sub(used).unwrap_or_else(|| {
            self.halt(Reason::NodeLimit);
            0
        })
    }
}

/// Stops a run, from any thread or from inside the problem.
#[derive(Clone, Debug)]
pub struct Stop(Run);

impl Stop {
    /// The run that it stops.
    pub fn run(&self) -> &Run {
        &self.0
    }

    /// Ends the run with [`Reason::Cancelled`].
    pub fn cancel(&self) {
        self.0.halt(Reason::Cancelled);
    }

    /// Ends the run with [`Reason::Failed`]. The problem may then refuse every move.
    pub fn fail(&self, error: impl Into<Box<dyn Error + Send + Sync>>) {
        self.0.halt(Reason::failed(error));
        self.0.0.abandoned.store(true, SeqCst);
    }

    /// Whether the run has ended with an error.
    pub fn has_failed(&self) -> bool {
        self.0.is_abandoned() && matches!(self.0.reason(), Some(Reason::Failed(_)))
    }

    /// Whether the run must end; it reads the clock. After `true` a problem may drop its work and
    /// refuse the move, because the engine then keeps nothing since its last safe point.
    pub fn requested(&self) -> bool {
        let stopped = self.0.check().is_err();
        if stopped {
            self.0.0.abandoned.store(true, SeqCst);
        }
        stopped
    }
}
