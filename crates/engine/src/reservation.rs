//! Whatever can grow large reserves its bytes before it allocates them.

use crate::{Reason, Run};

impl Run {
    /// Claims memory until the reservation is dropped, or stops the run if the limit forbids it.
    /// Call it before allocating.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Reason> {
        let mut reservation = Reservation::empty(self);
        reservation.resize(bytes)?;
        Ok(reservation)
    }
}

/// A share of a run's memory limit, given back when dropped. See [`Run::reserve`].
#[derive(Debug)]
pub struct Reservation {
    run: Run,
    bytes: usize,
}

impl Reservation {
    /// A reservation of nothing, to be resized.
    pub fn empty(run: &Run) -> Self {
        Self { run: run.clone(), bytes: 0 }
    }

    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    /// The bytes held.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Changes the size, or stops the run if the limit forbids it.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Reason> {
        if self.set(bytes, 8) { Ok(()) } else { Err(self.run.halt(Reason::MemoryLimit)) }
    }

    /// Adds to the size, or stops the run if the limit forbids it.
    pub fn grow(&mut self, bytes: usize) -> Result<(), Reason> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    /// Holds at least so many bytes. It grows by an eighth more than it must, so that it seldom has to.
    #[doc(hidden)]
    #[inline]
    pub fn hold(&mut self, bytes: usize) -> Result<(), Reason> {
        if bytes > self.bytes { self.resize(bytes + bytes / 8) } else { Ok(()) }
    }

    /// Changes the size of something the run can do without, such as a cache. It leaves an eighth
    /// of the limit to what is needed, and a refusal does not stop the run.
    pub fn try_resize(&mut self, bytes: usize) -> bool {
        self.set(bytes, 7)
    }

    fn set(&mut self, bytes: usize, eighths: u128) -> bool {
        let account = self.run.account();
        if bytes <= self.bytes {
            account.release(self.bytes - bytes);
        } else if !account.take(bytes - self.bytes, eighths) {
            return false;
        }
        self.bytes = bytes;
        true
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.set(0, 8);
    }
}
