//! Working vectors that grow within the memory limit.

use backtrail::{Reason, Reservation, Run};

/// The memory of some vectors, held until they are all dropped.
pub(super) struct Scratch(Reservation);

impl Scratch {
    pub(super) fn new(run: &Run) -> Self {
        Self(Reservation::empty(run))
    }

    #[inline]
    pub(super) fn make_room<T>(&mut self, vector: &mut Vec<T>, more: usize) -> Result<(), Reason> {
        if vector.capacity() - vector.len() >= more { Ok(()) } else { self.grow(vector, more) }
    }

    /// Makes the vector at least `len` long.
    #[inline]
    pub(super) fn lengthen<T: Copy>(
        &mut self,
        vector: &mut Vec<T>,
        len: usize,
        value: T,
    ) -> Result<(), Reason> {
        if let Some(more @ 1..) = len.checked_sub(vector.len()) {
            self.make_room(vector, more)?;
            vector.resize(len, value);
        }
        Ok(())
    }

    /// Makes the vector `len` times `value`.
    #[inline]
    pub(super) fn fill<T: Copy>(
        &mut self,
        vector: &mut Vec<T>,
        len: usize,
        value: T,
    ) -> Result<(), Reason> {
        vector.clear();
        self.lengthen(vector, len, value)
    }

    /// Stops the run for want of memory, when a table has more entries than an index can name.
    pub(super) fn exhausted(&mut self) -> Reason {
        self.0.resize(usize::MAX).err().unwrap_or(Reason::MemoryLimit)
    }

    #[cold]
    fn grow<T>(&mut self, vector: &mut Vec<T>, more: usize) -> Result<(), Reason> {
        let capacity = (vector.len() + more).max(vector.capacity() + vector.capacity() / 4 + 16);
        if capacity >= u32::MAX as usize {
            return Err(self.exhausted());
        }
        self.0.resize(self.0.bytes() + (capacity - vector.capacity()) * size_of::<T>())?;
        vector.reserve_exact(capacity - vector.len());
        Ok(())
    }
}
