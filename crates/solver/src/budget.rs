//! The work and nodes of one method, booked to the run.
//!
//! Work is counted in steps of a few nanoseconds. No clock is read for it, so the same method of a
//! portfolio finishes first on every run.

use backtrail::{Meter, Reason, Run};

use crate::StopCheck;

/// The nanoseconds that a step is taken for, where work meets a forecast.
const STEP_TIME: f64 = 2.0;

pub fn work_in(nanoseconds: f64) -> u64 {
    (nanoseconds / STEP_TIME) as u64
}

pub fn nanoseconds(work: u64) -> f64 {
    work as f64 * STEP_TIME
}

#[derive(Debug)]
pub struct Budget {
    pub stop: StopCheck,
    /// All the work so far.
    pub work: u64,
    /// Nodes that can wait until the run is next consulted.
    pub nodes: u32,
    /// Whether its owner books those instead.
    pub keeps_nodes: bool,
    meter: Meter,
}

impl Budget {
    pub fn new(run: &Run) -> Self {
        let (stop, meter) = (StopCheck::new(run), Meter::new(run));
        Self { stop, work: 0, nodes: 0, keeps_nodes: false, meter }
    }

    pub fn run(&self) -> &Run {
        &self.stop.run
    }

    /// The work at which a turn of this length ends.
    pub fn after(&self, work: u64) -> u64 {
        self.work.saturating_add(work)
    }

    /// Books a step and its `work`.
    #[inline]
    pub fn tick(&mut self, work: usize) -> Result<(), Reason> {
        self.spend(work as u64 + 1)
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Reason> {
        self.work += work;
        self.stop.add(work as usize);
        if self.stop.is_due() { self.settle() } else { Ok(()) }
    }

    /// Books work that is also a node, which a node limit sees at once.
    #[inline]
    pub fn node(&mut self, work: u64) -> Result<(), Reason> {
        if !self.meter.tick(1) {
            self.run().check()?;
        }
        self.spend(work)
    }

    /// Books a refused move, for the statistics.
    #[inline]
    pub fn refuse(&mut self) -> Result<(), Reason> {
        if self.meter.refuse() { Ok(()) } else { self.run().check() }
    }

    /// Books the nodes, and consults the run.
    #[cold]
    pub fn settle(&mut self) -> Result<(), Reason> {
        let nodes = if self.keeps_nodes { 0 } else { std::mem::take(&mut self.nodes) };
        let is_going = Meter::new(self.run()).tick(nodes);
        if is_going { self.stop.tick(0) } else { self.run().check() }
    }
}

impl Clone for Budget {
    fn clone(&self) -> Self {
        Self { stop: self.stop.clone(), meter: Meter::new(self.run()), ..*self }
    }
}
