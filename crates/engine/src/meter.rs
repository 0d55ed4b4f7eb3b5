//! Limits on the hot path: a countdown that consults the run only now and then.
//!
//! The stride between two looks adapts to the cost of a node, so that both a search of nanosecond
//! nodes and one of millisecond nodes notice a stop promptly.

use std::time::Duration;

use web_time::Instant;

use crate::Run;

const LOOK_EVERY: Duration = Duration::from_micros(100);
const LONGEST_STRIDE: u64 = 1 << 14;
/// One step of fuel. It is more than a stride can refuse.
const STEP: i64 = 1 << 16;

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
    /// `[steps left before the next look | refusals since the last]`, so that either is one subtraction.
    fuel: i64,
    /// The steps that there were at the last look.
    issued: i64,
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
        self.fuel -= i64::from(nodes) * STEP;
        self.fuel >= 0 || self.look()
    }

    /// Books a refused move. `false` means give up now.
    #[inline]
    #[must_use]
    pub fn refuse(&mut self) -> bool {
        self.fuel -= STEP - 1;
        self.fuel >= 0 || self.look()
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

    /// Lends the countdown. Nothing else may use the meter until it is [back](Self::refuel).
    #[inline]
    pub(crate) fn fuel(&self) -> Fuel {
        Fuel(self.fuel)
    }

    #[inline]
    pub(crate) fn refuel(&mut self, fuel: Fuel) {
        self.fuel = fuel.0;
    }

    /// Returns how many more nodes the run allows.
    fn settle(&mut self) -> u64 {
        let refusals = self.fuel.rem_euclid(STEP) as u64;
        let nodes = self.issued.abs_diff(self.fuel.div_euclid(STEP)) - refusals;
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
            self.fuel = self.issued * STEP;
        }
        !self.interrupted
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.settle();
    }
}

/// A meter's countdown, where it can stay in a register. When a step says to give up, the meter has it back.
#[derive(Clone, Copy)]
pub(crate) struct Fuel(i64);

impl Fuel {
    #[inline(always)]
    pub(crate) fn tick(&mut self, meter: &mut Meter) -> bool {
        self.burn(STEP, meter)
    }

    #[inline(always)]
    pub(crate) fn refuse(&mut self, meter: &mut Meter) -> bool {
        self.burn(STEP - 1, meter)
    }

    #[inline(always)]
    fn burn(&mut self, amount: i64, meter: &mut Meter) -> bool {
        self.0 -= amount;
        self.0 >= 0 || self.lent(meter, Meter::look)
    }

    #[inline(always)]
    pub(crate) fn book(&mut self, meter: &mut Meter) {
        self.lent(meter, Meter::book);
    }

    #[inline(always)]
    fn lent<T>(&mut self, meter: &mut Meter, work: impl FnOnce(&mut Meter) -> T) -> T {
        meter.refuel(*self);
        let answer = work(meter);
        *self = meter.fuel();
        answer
    }
}
