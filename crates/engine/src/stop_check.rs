//! Noticing a stop by the work done, where a [`Meter`](crate::Meter) cannot.
//!
//! A meter counts nodes, and spaces its looks at the clock by what recent ones cost. That is too far
//! apart when one move may cost a million times another, and some work is no node at all.

use crate::{Reason, Run, Stop};

/// In units of a few nanoseconds.
const WORK_BETWEEN_LOOKS: usize = 1 << 15;

/// Adds up work, and consults the run when there has been enough. The default one never stops.
#[derive(Clone, Debug, Default)]
pub struct StopCheck {
    pub run: Run,
    work: usize,
}

impl StopCheck {
    pub fn new(run: &Run) -> Self {
        Self { run: run.clone(), work: 0 }
    }

    /// For a problem that has been [attached](crate::Problem::attach).
    pub fn of(stop: &Stop) -> Self {
        Self::new(stop.run())
    }

    #[inline(always)]
    pub fn add(&mut self, work: usize) {
        self.work += work;
    }

    /// Whether the next question will consult the run.
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.work >= WORK_BETWEEN_LOOKS
    }

    /// Books a step and its `work`, for a caller that passes the reason on.
    #[inline]
    pub fn tick(&mut self, work: usize) -> Result<(), Reason> {
        self.add(work + 1);
        if self.is_due() {
            self.run.check()?;
            self.work = 0;
        }
        Ok(())
    }

    /// Books a step, for a problem that will refuse its move unexamined if this says to stop. The
    /// engine is told to keep nothing since its last safe point.
    #[inline]
    pub fn must_give_up(&mut self) -> bool {
        self.add(1);
        self.is_due() && self.is_requested()
    }

    /// As [`must_give_up`](Self::must_give_up), but it asks at once.
    #[cold]
    pub fn is_requested(&mut self) -> bool {
        let is_requested = self.run.stop_handle().requested();
        self.work *= usize::from(is_requested);
        is_requested
    }
}
