//! The work, nodes and memory of one method, booked to the run.

use backtrail::{Meter, Reason, Reservation, Run};
use backtrail_solver::StopCheck;

#[derive(Clone, Debug)]
pub(super) struct Effort {
    stop: StopCheck,
    /// All the work so far, in units of a few nanoseconds.
    pub(super) work: u64,
    /// The nodes that the run has yet to hear of.
    pub(super) nodes: u32,
    /// Whether its owner books them instead.
    pub(super) keeps_nodes: bool,
}

impl Effort {
    pub(super) fn new(run: &Run) -> Self {
        Self { stop: StopCheck::new(run), work: 0, nodes: 0, keeps_nodes: false }
    }

    pub(super) fn run(&self) -> &Run {
        &self.stop.run
    }

    /// The work at which a turn of this length ends.
    pub(super) fn after(&self, work: u64) -> u64 {
        self.work.saturating_add(work)
    }

    #[inline]
    pub(super) fn tick(&mut self, work: usize) -> Result<(), Reason> {
        self.work += work as u64 + 1;
        self.stop.add(work + 1);
        if self.stop.is_due() { self.settle() } else { Ok(()) }
    }

    /// Books the nodes, and consults the run.
    #[cold]
    pub(super) fn settle(&mut self) -> Result<(), Reason> {
        let nodes = if self.keeps_nodes { 0 } else { std::mem::take(&mut self.nodes) };
        let is_going = Meter::new(self.run()).tick(nodes);
        if is_going { self.stop.tick(0) } else { self.run().check() }
    }
}

/// A reservation that can be cloned with its holder. A clone over the limit stops the run.
#[derive(Debug)]
pub(super) struct Held {
    run: Run,
    reservation: Reservation,
}

impl Held {
    pub(super) fn new(run: &Run, bytes: usize) -> Result<Self, Reason> {
        Ok(Self { run: run.clone(), reservation: run.reserve(bytes)? })
    }

    pub(super) fn resize(&mut self, bytes: usize) -> Result<(), Reason> {
        self.reservation.resize(bytes)
    }
}

impl Clone for Held {
    fn clone(&self) -> Self {
        let reservation = self.run.reserve(self.reservation.bytes());
        let reservation = reservation.unwrap_or_else(|_| Reservation::empty(&self.run));
        Self { run: self.run.clone(), reservation }
    }
}
