//! Thresholds that tests make small, so that small problems take every path through a solver.
//!
//! The tests of one crate drive the solvers of others, and the command's tests need the usual values from the
//! same build. So this is a switch for the process, and neither `cfg(test)` nor a feature.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_SMALL: AtomicBool = AtomicBool::new(false);

#[inline(always)]
pub fn is_small() -> bool {
    IS_SMALL.load(Ordering::Relaxed)
}

pub fn be_small() {
    IS_SMALL.store(true, Ordering::Relaxed);
}

/// Makes the thresholds small before the first of a crate's unit tests begins.
#[macro_export]
macro_rules! small_in_tests {
    () => {
        #[cfg(test)]
        ctor::declarative::ctor! {
            #[ctor(unsafe)]
            fn be_small() {
                $crate::be_small();
            }
        }
    };
}

#[derive(Clone, Copy)]
pub struct Tuning<T> {
    usual: T,
    small: T,
}

impl<T: Copy> Tuning<T> {
    pub const fn new(usual: T) -> Self {
        Self { usual, small: usual }
    }

    pub const fn in_tests(self, small: T) -> Self {
        Self { small, ..self }
    }

    #[inline(always)]
    pub fn get(self) -> T {
        if is_small() { self.small } else { self.usual }
    }
}
