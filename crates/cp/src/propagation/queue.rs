//! The propagators that wait to run, first in, first out, each at most once.

#[derive(Clone, Debug)]
pub(crate) struct Queue {
    /// A ring whose length is a power of two, with room for all and one more.
    ring: Vec<u32>,
    head: usize,
    tail: usize,
    /// For each, whether it is in the ring, or has been taken and not yet released.
    is_held: Vec<bool>,
}

impl Queue {
    pub(crate) fn new(propagators: usize) -> Self {
        let ring = vec![0; (propagators + 1).next_power_of_two()];
        Self { ring, head: 0, tail: 0, is_held: vec![false; propagators] }
    }

    /// Adds a propagator if it is `wanted` and not held, with no branch on either.
    #[inline(always)]
    pub(crate) fn offer(&mut self, number: u32, wanted: bool) {
        let is_held = &mut self.is_held[number as usize];
        let is_new = wanted & !*is_held;
        *is_held |= wanted;
        self.ring[self.tail] = number;
        self.tail = (self.tail + usize::from(is_new)) & (self.ring.len() - 1);
    }

    #[inline(always)]
    pub(crate) fn take(&mut self) -> Option<u32> {
        if self.head == self.tail {
            return None;
        }
        let number = self.ring[self.head];
        self.head = (self.head + 1) & (self.ring.len() - 1);
        Some(number)
    }

    #[inline(always)]
    pub(crate) fn release(&mut self, number: u32) {
        self.is_held[number as usize] = false;
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        while let Some(number) = self.take() {
            self.release(number);
        }
    }
}
