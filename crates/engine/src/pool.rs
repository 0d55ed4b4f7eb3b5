//! Sharing out pieces where their order does not matter: counting and optimising.
//!
//! Each worker walks its piece in slices of time. After a slice it books what it counted, and splits
//! its piece if another worker might run dry. The ledger is always consistent: the total, plus the
//! solutions in the pending and the held pieces, is the answer. A checkpoint is a copy of it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use web_time::Instant;

use crate::checkpoint::{Navigator, Node, Work};
use crate::piece::Piece;
use crate::progress::Gauge;
use crate::tree::Tree;
use crate::walk::Visitor;
use crate::walker::{Walker, Walking, with_threads};
use crate::{Checkpoint, CheckpointError, Count, Meter, Outcome, Problem, Reason, Run, Stopped};

const SHORTEST_SLICE: Duration = Duration::from_millis(1);
const LONGEST_SLICE: Duration = Duration::from_millis(100);
/// A slice lasts at least so many times as long as it took to put the last in a checkpoint's terms.
const THRIFT: u32 = 128;

/// A visitor whose findings are collected slice by slice.
pub(crate) trait Task {
    /// A new piece begins.
    fn begin(&mut self, _piece: &Piece) {}

    /// This part of its piece goes to another worker.
    fn gives(&mut self, _piece: &Piece) {}

    /// A slice of about this length begins. `alone`: nothing is gained by cutting the work small.
    fn pace(&mut self, _slice: Duration, _alone: bool) {}

    /// Hands over the solutions of the nodes visited since the last call.
    fn collect(&mut self) -> Count;

    /// Solutions seen below the node at which a stop came. That node is still to be visited.
    fn glimpsed(&mut self) -> Count {
        Count::ZERO
    }
}

/// A walker whose visitor is a task.
pub(crate) trait Worker: Walker {
    fn task(&mut self) -> &mut dyn Task;
}

impl<P: Problem, T: Task + Visitor<P>> Worker for Walking<'_, P, T> {
    fn task(&mut self) -> &mut dyn Task {
        &mut self.visitor
    }
}

pub(crate) struct Pool<'a> {
    run: &'a Run,
    checkpoint: Option<&'a Checkpoint>,
    gauge: Option<Gauge>,
    started: Instant,
    ledger: Mutex<Ledger>,
    wake: Condvar,
    /// Held while a checkpoint is written, so that an older copy never replaces a newer one.
    saving: Mutex<()>,
}

/// A piece, and its saved form if there is a checkpoint.
#[derive(Clone)]
struct Entry {
    piece: Piece,
    saved: Option<Arc<Work>>,
}

struct Ledger {
    pending: VecDeque<Entry>,
    /// What each worker has left, as of its last slice if anything reads it, or else its first.
    held: Vec<Option<Entry>>,
    total: Count,
    glimpsed: Count,
    closed: bool,
}

impl<'a> Pool<'a> {
    pub(crate) fn new(run: &'a Run, pieces: Vec<Piece>, workers: usize) -> Self {
        let gauge = Gauge::new(run, &pieces);
        let pending = pieces.into_iter().map(|piece| Entry { piece, saved: None }).collect();
        Self::of(run, gauge, (Count::ZERO, pending), workers, None)
    }

    /// A pool for what the checkpoint has left of `pieces`. The problem is at its root.
    pub(crate) fn resume(
        run: &'a Run,
        (problem, pieces): (&mut dyn Tree, Vec<Piece>),
        workers: usize,
        checkpoint: &'a Checkpoint,
    ) -> Outcome<Self, Count> {
        let (total, work) = checkpoint.load_work().map_err(Reason::failed)?.unzip();
        let total = total.unwrap_or_default();
        let resumed = match work {
            Some(work) => Work::resume(&work, problem),
            None => Some((pieces.clone(), true)),
        };
        let entries = resumed.and_then(|(left, is_same_tree)| {
            let gauge = Gauge::new(run, if is_same_tree { &pieces } else { &left });
            let mut navigator = Navigator::new(problem);
            let entry = |piece| {
                run.check().ok()?;
                let saved = Some(Arc::new(Work::of(&piece, &mut navigator)?));
                Some(Entry { piece, saved })
            };
            Some((gauge, left.into_iter().map(entry).collect::<Option<_>>()?))
        });
        // After a stop, the problem may have refused moves that it has.
        if let Err(reason) = if entries.is_some() { run.confirm() } else { run.check() } {
            return Err(Stopped { reason, partial: total });
        }
        let (gauge, pending) =
            entries.ok_or_else(|| Reason::failed(checkpoint.of_another_tree()))?;
        Ok(Self::of(run, gauge, (total, pending), workers, Some(checkpoint)))
    }

    fn of(
        run: &'a Run,
        gauge: Option<Gauge>,
        (total, pending): (Count, VecDeque<Entry>),
        workers: usize,
        checkpoint: Option<&'a Checkpoint>,
    ) -> Self {
        let ledger = Ledger {
            pending,
            held: vec![None; workers],
            total,
            glimpsed: Count::ZERO,
            closed: false,
        };
        Self {
            run,
            checkpoint,
            gauge,
            started: Instant::now(),
            ledger: Mutex::new(ledger),
            wake: Condvar::new(),
            saving: Mutex::new(()),
        }
    }

    /// Works on the calling thread alone.
    pub(crate) fn work_alone<P: Problem>(&self, problem: &mut P, task: impl Task + Visitor<P>) {
        self.work(0, &mut Walking::new(problem, task));
    }

    /// Works on the calling thread and on clones of the problem on further threads.
    pub(crate) fn work_together<P: Problem + Clone + Send, T: Task + Visitor<P>>(
        &self,
        problem: &mut P,
        task: impl Fn() -> T + Sync,
    ) {
        with_threads(
            &|clone, seat| self.work(seat, &mut Walking::new(clone, task())),
            &mut |hire| {
                self.work(0, &mut Walking::new(&mut *problem, task()).hiring(hire));
            },
        );
    }

    /// Works until nothing is left or the run stops. The first seat hires the others after its first
    /// slice, so that a short search never pays for threads.
    pub(crate) fn work(&self, seat: usize, worker: &mut dyn Worker) {
        let _closing = Closing(self);
        let mut meter = Meter::new(self.run);
        let workers = self.ledger.lock().held.len();
        let alone = workers == 1 && !self.is_read();
        let mut recruited = seat > 0 || workers == 1;
        let mut shortest = Duration::ZERO;
        while let Some(piece) = self.take(seat) {
            worker.task().begin(&piece);
            if !worker.start(&piece, self.run) {
                return;
            }
            loop {
                let slice = self.slice(worker.depth()).max(shortest);
                worker.task().pace(slice, alone);
                meter.allow(Some(Instant::now() + slice), u64::MAX);
                let done = worker.advance(&mut meter);
                meter.book();
                if self.run.is_abandoned() {
                    return worker.finish();
                }
                let stopped = self.run.reason().is_some();
                let recruiting = !recruited && self.started.elapsed() >= SHORTEST_SLICE;
                let gauging = self.gauge.as_ref().filter(|gauge| gauge.claim());
                // Cloning, probing and describing a piece all take the problem to the root.
                let rewinding = done || stopped || recruiting || gauging.is_some();
                let rewinding = rewinding || self.checkpoint.is_some();
                let spare = if done { Vec::new() } else { self.split(worker) };
                let rest =
                    (!done && (rewinding || self.is_read())).then(|| worker.remainder()).flatten();
                if !rewinding {
                    self.book(seat, worker.task(), (spare, rest), false, None);
                    continue;
                }
                let (since, mut nodes) = (Instant::now(), Vec::new());
                let describing = !done && self.checkpoint.is_some();
                worker.unwind(&mut |node| nodes.extend(describing.then(|| Node::of(node))));
                if self.run.is_abandoned() {
                    return;
                }
                nodes.reverse();
                self.book(
                    seat,
                    worker.task(),
                    (spare, rest.clone()),
                    done,
                    describing.then_some(&nodes),
                );
                if describing {
                    shortest = since.elapsed().saturating_mul(THRIFT).min(LONGEST_SLICE);
                    shortest = shortest.max(4 * since.elapsed());
                }
                if stopped {
                    return;
                }
                if self.checkpoint.is_some_and(Checkpoint::is_due) {
                    self.save_in_passing();
                }
                if recruiting {
                    recruited = true;
                    // Fewer threads give the same answer.
                    let _ = (1..workers).try_for_each(|seat| worker.hire(seat));
                }
                if let Some(gauge) = gauging {
                    let (total, left) = self.copy();
                    let left: Vec<_> = left.into_iter().map(|entry| entry.piece).collect();
                    gauge.update(worker.tree(), &left, total);
                }
                match rest {
                    Some(rest) if worker.start(&rest, self.run) => {}
                    Some(_) => return,
                    None => break,
                }
            }
        }
    }

    /// The answer, once the workers have returned. It also writes the last checkpoint.
    pub(crate) fn close(self) -> Outcome<Count, Count> {
        let (total, left) = self.copy();
        let at_least = total.clone() + &self.ledger.lock().glimpsed;
        let verdict = match left.is_empty() {
            true => self.run.confirm(),
            false => Err(self.run.halt(Reason::failed("the workers left before the end"))),
        };
        let saved = match self.checkpoint {
            Some(checkpoint) if left.is_empty() => checkpoint.finish(&total),
            Some(checkpoint) => save(checkpoint, &total, &left),
            None => Ok(()),
        };
        match saved.map_err(Reason::failed).and(verdict) {
            Ok(()) => Ok(total),
            Err(reason) => Err(Stopped { reason, partial: at_least }),
        }
    }

    /// Whether anything reads the held pieces while the run goes on.
    fn is_read(&self) -> bool {
        self.checkpoint.is_some() || self.gauge.is_some()
    }

    /// Slices grow with the run, and with the cost of saying where a deep walk stands.
    fn slice(&self, depth: usize) -> Duration {
        let slice = (self.started.elapsed() / 64).clamp(SHORTEST_SLICE, LONGEST_SLICE);
        slice.max(Duration::from_nanos(200 * depth as u64))
    }

    fn take(&self, seat: usize) -> Option<Piece> {
        let mut ledger = self.ledger.lock();
        while !ledger.closed && self.run.check().is_ok() {
            if let Some(entry) = ledger.pending.pop_front() {
                return Some(ledger.held[seat].insert(entry).piece.clone());
            }
            if ledger.held.iter().all(Option::is_none) {
                break;
            }
            self.wake.wait(&mut ledger);
        }
        None
    }

    /// Takes from a paused walk what the other workers might need.
    fn split(&self, walk: &mut dyn Worker) -> Vec<Piece> {
        let ledger = self.ledger.lock();
        let idle = ledger.held.iter().filter(|piece| piece.is_none()).count();
        // One piece in reserve lets a worker that runs dry go on without waiting.
        let wanted = idle + usize::from(ledger.held.len() > 1);
        (ledger.pending.len()..wanted).map_while(|_| walk.split()).collect()
    }

    /// Books a slice, with the pieces that the worker gives away and the one that it keeps. `nodes`
    /// are those along their path, if they are to be saved.
    fn book(
        &self,
        seat: usize,
        task: &mut dyn Task,
        (spare, rest): (Vec<Piece>, Option<Piece>),
        done: bool,
        nodes: Option<&[Node]>,
    ) {
        spare.iter().for_each(|piece| task.gives(piece));
        let entry = |piece| {
            let saved = nodes.map(|nodes| Arc::new(Work::new(&piece, nodes)));
            Entry { piece, saved }
        };
        let (spare, rest): (Vec<_>, _) = (spare.into_iter().map(entry).collect(), rest.map(entry));
        let (counted, glimpsed) = (task.collect(), task.glimpsed());
        let mut ledger = self.ledger.lock();
        ledger.total += counted;
        ledger.glimpsed += glimpsed;
        if done || rest.is_some() {
            ledger.held[seat] = rest;
        }
        for entry in spare {
            ledger.pending.push_back(entry);
            self.wake.notify_one();
        }
    }

    fn copy(&self) -> (Count, Vec<Entry>) {
        let ledger = self.ledger.lock();
        let left = ledger.held.iter().flatten().chain(&ledger.pending).cloned().collect();
        (ledger.total.clone(), left)
    }

    fn save_in_passing(&self) {
        if let (Some(checkpoint), Some(_saving)) = (self.checkpoint, self.saving.try_lock()) {
            let (total, left) = self.copy();
            if let Err(error) = save(checkpoint, &total, &left) {
                self.run.halt(Reason::failed(error));
            }
        }
    }
}

fn save(checkpoint: &Checkpoint, total: &Count, left: &[Entry]) -> Result<(), CheckpointError> {
    let work = left.iter().map(|entry| entry.saved.as_deref().expect("it has a checkpoint"));
    checkpoint.save_work(total, &work.collect::<Vec<_>>())
}

/// A worker leaves only when the work is over or it panics; either way nobody may wait for it.
struct Closing<'a>(&'a Pool<'a>);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.run.stop_handle().fail("a worker panicked");
        }
        self.0.ledger.lock().closed = true;
        self.0.wake.notify_all();
    }
}
