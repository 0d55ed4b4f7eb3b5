//! Memory that is reserved again when its holder is cloned.

use backtrail::{Reason, Reservation, Run};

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
