//! Noticing a stop during work that is no part of the node count.

use backtrail::{Reason, Run};

const WORK_BETWEEN_LOOKS: usize = 1 << 14;

pub(super) struct Pulse<'a> {
    pub(super) run: &'a Run,
    work: usize,
}

impl<'a> Pulse<'a> {
    pub(super) fn new(run: &'a Run) -> Self {
        Self { run, work: 0 }
    }

    /// Books `work`, in units of a few nanoseconds, and now and then asks whether the run must end.
    #[inline]
    pub(super) fn beat(&mut self, work: usize) -> Result<(), Reason> {
        self.work += work + 1;
        if self.work < WORK_BETWEEN_LOOKS {
            return Ok(());
        }
        self.work = 0;
        self.run.check()
    }
}
