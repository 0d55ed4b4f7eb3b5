//! Tuned counting: the engine walks the top of the tree and a faster method counts the subtrees.
//!
//! The count is the same wherever the two meet, so the boundary is free to adapt. It starts at the
//! leaves and climbs while subtrees stay cheap, which keeps each call short enough for threads,
//! progress and checkpoints, and wastes no work on finding out how large the tree is.

use std::time::Duration;

use web_time::Instant;

use crate::piece::Piece;
use crate::pool::Task;
use crate::walk::{Step, Visitor};
use crate::{Count, Meter, Problem, Run};

/// A subtree of so few nodes is cheap however long it took: cutting it would not make it quicker.
const FEW_NODES: u64 = 4096;
/// How long a subtree that was expected to be cheap may take before it is cut after all.
const FIRST_PATIENCE: Duration = Duration::from_secs(2);

/// Whether a [`Counter`] wants the subtree at the current node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Approach {
    /// It cannot count from here: the engine goes on to the children.
    Descend,
    /// It can, and the children's counts would cost about as much: the engine decides.
    Either,
    /// Going on to the children would multiply the work, so it takes the subtree however large.
    Whole,
}

/// A problem with a faster way to count a subtree than walking it.
///
/// The [`Problem`] half says how the work may be cut for threads, shards and checkpoints, so it must
/// not change once checkpoints exist. [`count_subtree`](Self::count_subtree) may use any means.
/// Run it with [`Search::count_tuned`](crate::Search::count_tuned).
pub trait Counter: Problem {
    /// The solutions at and below the current node, which it leaves as it found it.
    ///
    /// Tick the meter about once a node. When a tick says to give up, return any lower bound.
    fn count_subtree(&mut self, meter: &mut Meter) -> Count;

    /// Whether `count_subtree` may, or must, be used at the current node.
    fn approach(&mut self) -> Approach {
        Approach::Either
    }

    /// How many solutions the one at the current node stands for, as under a symmetry.
    fn weight(&self) -> Count {
        Count::ONE
    }
}

/// A way to count subtrees: a [`Counter`]'s own, or one that the engine supplies.
pub(crate) trait Kernel<P> {
    fn count(&mut self, problem: &mut P, meter: &mut Meter) -> Count;

    fn approach(&self, _problem: &mut P) -> Approach {
        Approach::Either
    }

    fn weight(&self, _problem: &P) -> Count {
        Count::ONE
    }
}

pub(crate) struct Own;

impl<P: Counter> Kernel<P> for Own {
    fn count(&mut self, problem: &mut P, meter: &mut Meter) -> Count {
        problem.count_subtree(meter)
    }

    fn approach(&self, problem: &mut P) -> Approach {
        problem.approach()
    }

    fn weight(&self, problem: &P) -> Count {
        problem.weight()
    }
}

#[derive(Clone, Copy)]
struct Cost {
    time: Duration,
    nodes: u64,
}

#[derive(Clone, Copy, Default)]
struct History {
    /// The time and the node count at which the engine went into the current node of this depth.
    entered: Option<(Instant, u64)>,
    /// A fading maximum over recent subtrees of this depth.
    cost: Option<Cost>,
}

pub(crate) struct Tuned<K> {
    kernel: K,
    meter: Meter,
    /// The kernel's nodes and the engine's.
    nodes: u64,
    depths: Vec<History>,
    cheap: Duration,
    patience: Duration,
    alone: bool,
    found: Count,
    glimpsed: Count,
    unobserved: (),
}

impl<K> Tuned<K> {
    pub(crate) fn new(kernel: K, run: &Run) -> Self {
        Self {
            kernel,
            meter: Meter::new(run),
            nodes: 0,
            depths: Vec::new(),
            cheap: Duration::ZERO,
            patience: FIRST_PATIENCE,
            alone: false,
            found: Count::ZERO,
            glimpsed: Count::ZERO,
            unobserved: (),
        }
    }

    fn record(&mut self, depth: usize) {
        let history = &mut self.depths[depth];
        if let Some((since, before)) = history.entered.take() {
            let (time, nodes) = (since.elapsed(), self.nodes - before);
            let old = history.cost.unwrap_or(Cost { time, nodes });
            history.cost =
                Some(Cost { time: time.max(old.time / 2), nodes: nodes.max(old.nodes / 2) });
        }
    }
}

impl<P: Problem, K: Kernel<P>> Visitor<P> for Tuned<K> {
    type Observer = ();

    fn observer(&mut self) -> &mut () {
        &mut self.unobserved
    }

    fn enter(&mut self, problem: &mut P, depth: usize, whole: bool, is_slow: &mut bool) -> Step {
        if self.depths.len() <= depth {
            self.depths.resize(depth + 1, History::default());
        }
        let now = Instant::now();
        self.nodes += 1;
        self.depths[depth].entered = whole.then_some((now, self.nodes));
        let cost = self.depths[depth].cost;
        let cheap = cost.is_some_and(|cost| cost.time < self.cheap || cost.nodes < FEW_NODES);
        let deadline = match if whole { self.kernel.approach(problem) } else { Approach::Descend } {
            Approach::Whole => Some(None),
            Approach::Either if self.alone => Some(None),
            Approach::Either if cheap => Some(Some(now + self.patience)),
            _ => None,
        };
        if let Some(deadline) = deadline {
            self.meter.allow(deadline, u64::MAX);
            let before = self.meter.book();
            let count = self.kernel.count(problem, &mut self.meter);
            self.nodes += self.meter.book() - before;
            *is_slow = true;
            if !self.meter.is_interrupted() {
                self.found += count;
                self.record(depth);
                return Step::Skip;
            }
            if self.meter.run().reason().is_some() {
                self.glimpsed = count;
                return Step::Retry;
            }
            self.patience += self.patience / 2;
            for history in self.depths.iter_mut().take(depth + 2) {
                history.cost = None;
            }
        }
        if problem.is_solution() {
            self.found += self.kernel.weight(problem);
        }
        Step::Descend
    }

    fn leave(&mut self, depth: usize) {
        if depth < self.depths.len() {
            self.record(depth);
        }
    }
}

impl<K> Task for Tuned<K> {
    fn begin(&mut self, _: &Piece) {
        self.depths.iter_mut().for_each(|history| history.entered = None);
    }

    fn pace(&mut self, slice: Duration, alone: bool) {
        (self.cheap, self.alone) = (slice / 2, alone);
    }

    fn collect(&mut self) -> Count {
        std::mem::take(&mut self.found)
    }

    fn glimpsed(&mut self) -> Count {
        std::mem::take(&mut self.glimpsed)
    }
}
