//! Limits on the hot path: a countdown that consults the run only now and then.
//!
//! The stride between two looks adapts to the cost of a node, so that both a search of nanosecond
//! nodes and one of millisecond nodes notice a stop promptly.

use std::time::{Duration, Instant};

use crate::Run;

const LOOK_EVERY: Duration = Duration::from_micros(100);
const LONGEST_STRIDE: u64 = 1 << 14;

/// The stride to follow one that took this long.
fn adapted(stride: u64, took: Duration) -> u64 {
    match took.as_nanos() / LOOK_EVERY.as_nanos() {
        0 => (stride * 2).min(LONGEST_STRIDE),
        times => (stride / times as u64).max(1),
    }
}

/// The same countdown for solutions. Handling one may cost a million nodes, and many may come at once
/// after a meter's stride has grown long.
pub(crate) struct SolutionPace {
    left: u64,
    stride: u64,
    looked: Instant,
}

impl SolutionPace {
    pub(crate) fn new() -> Self {
        Self { left: 1, stride: 1, looked: Instant::now() }
    }

    /// Books a solution, and says whether it is time to consult the run.
    #[inline]
    pub(crate) fn is_due(&mut self) -> bool {
        self.left -= 1;
        self.left == 0 && self.restart()
    }

    #[cold]
    fn restart(&mut self) -> bool {
        let now = Instant::now();
        self.stride = adapted(self.stride, now - self.looked);
        (self.left, self.looked) = (self.stride, now);
        true
    }
}

/// Books one thread's work to a [`Run`] and says when to give up.
///
/// ```
/// use backtrail::{Meter, Run};
///
/// let run = Run::new().max_nodes(1000);
/// let mut meter = Meter::new(&run);
/// let steps = (0..).take_while(|_| meter.tick(1)).count();
/// assert_eq!(steps, 1000);
/// assert!(run.check().is_err());
/// ```
#[derive(Debug)]
pub struct Meter {
    /// Steps left before the next look; `issued - fuel` have been taken since the last.
    fuel: i64,
    issued: i64,
    refusals: u64,
    stride: u64,
    booked: u64,
    looked: Instant,
    until: Option<Instant>,
    node_allowance: u64,
    interrupted: bool,
    run: Run,
}

impl Meter {
    /// A meter for the calling thread.
    pub fn new(run: &Run) -> Self {
        Self {
            fuel: 0,
            issued: 0,
            refusals: 0,
            stride: 1,
            booked: 0,
            looked: Instant::now(),
            until: None,
            node_allowance: u64::MAX,
            interrupted: false,
            run: run.clone(),
        }
    }

    /// Books `nodes` nodes. `false` means give up now; it then stays `false`.
    #[inline]
    #[must_use]
    pub fn tick(&mut self, nodes: u32) -> bool {
        self.fuel -= i64::from(nodes);
        self.fuel >= 0 || self.look()
    }

    /// Books a refused move. `false` means give up now.
    #[inline]
    #[must_use]
    pub fn refuse(&mut self) -> bool {
        self.refusals += 1;
        self.tick(1)
    }

    /// Whether a tick has said to give up. What was counted since is only a lower bound, and must
    /// not go into a memo table.
    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.interrupted
    }

    /// The run that this meter books to.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Has ticks say to give up after `nodes` more nodes, and not before unless the run stops. The run
    /// itself goes on, and so can this meter after another call.
    #[doc(hidden)]
    pub fn limit(&mut self, nodes: u64) {
        self.allow(None, nodes);
    }

    /// Starts a stretch of work that is interrupted at a time, or after some nodes.
    pub(crate) fn allow(&mut self, until: Option<Instant>, nodes: u64) {
        self.book();
        self.until = until;
        self.node_allowance = self.booked.saturating_add(nodes);
        self.interrupted = false;
    }

    /// Passes on what has not been booked, makes the next tick look, and returns the nodes so far.
    pub(crate) fn book(&mut self) -> u64 {
        self.settle();
        self.booked
    }

    /// Returns how many more nodes the run allows.
    fn settle(&mut self) -> u64 {
        let refusals = std::mem::take(&mut self.refusals);
        let nodes = self.issued.abs_diff(self.fuel) - refusals;
        (self.fuel, self.issued) = (0, 0);
        self.booked += nodes;
        self.run.spend(nodes, refusals)
    }

    #[cold]
    #[inline(never)]
    fn look(&mut self) -> bool {
        let whole_stride = self.issued > 0;
        let allowed = self.settle();
        let now = Instant::now();
        self.interrupted |= self.run.check_at(now).is_err()
            || self.until.is_some_and(|until| now >= until)
            || self.booked > self.node_allowance;
        if whole_stride {
            self.stride = adapted(self.stride, now - self.looked);
        }
        self.looked = now;
        if !self.interrupted {
            self.issued = self.stride.min(allowed).min(self.node_allowance - self.booked) as i64;
            self.fuel = self.issued;
        }
        !self.interrupted
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.settle();
    }
}
