//! The work and nodes of one method, booked to the run.
//!
//! Work is counted in steps of a few nanoseconds. No clock is read for it, so the same method of a
//! portfolio finishes first on every run.

use backtrail::{Meter, Reason, Run};

use crate::StopCheck;

#[derive(Clone, Debug)]
pub struct Budget {
    stop: StopCheck,
    /// All the work so far.
    pub work: u64,
    /// The nodes that the run has yet to hear of.
    pub nodes: u32,
    /// Whether its owner books them instead.
    pub keeps_nodes: bool,
}

impl Budget {
    pub fn new(run: &Run) -> Self {
        Self { stop: StopCheck::new(run), work: 0, nodes: 0, keeps_nodes: false }
    }

    pub fn run(&self) -> &Run {
        &self.stop.run
    }

    /// The work at which a turn of this length ends.
    pub fn after(&self, work: u64) -> u64 {
        self.work.saturating_add(work)
    }

    #[inline]
    pub fn tick(&mut self, work: usize) -> Result<(), Reason> {
        self.work += work as u64 + 1;
        self.stop.add(work + 1);
        if self.stop.is_due() { self.settle() } else { Ok(()) }
    }

    /// Books the nodes, and consults the run.
    #[cold]
    pub fn settle(&mut self) -> Result<(), Reason> {
        let nodes = if self.keeps_nodes { 0 } else { std::mem::take(&mut self.nodes) };
        let is_going = Meter::new(self.run()).tick(nodes);
        if is_going { self.stop.tick(0) } else { self.run().check() }
    }
}
