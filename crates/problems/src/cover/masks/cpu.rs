//! Which instructions the mask kernels are compiled for.

/// An instruction set.
pub(super) trait Instructions: Copy {
    /// Calls `work`, which gets these instructions as far as it is inlined.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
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
