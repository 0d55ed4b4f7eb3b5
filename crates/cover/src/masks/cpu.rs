//! Which instructions the mask kernels are compiled for.

/// An instruction set.
pub(super) trait Instructions: Copy {
    /// Calls `work`, which gets these instructions as far as it is inlined.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Whether [`extract`](Self::extract) is one quick instruction.
    fn extracts_quickly(self) -> bool {
        false
    }

    /// The bits of `word` that `mask` selects, packed together.
    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        super::bits::extract(word, mask)
    }
}

/// What every CPU of the target has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portable;

impl Instructions for Portable {
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}
