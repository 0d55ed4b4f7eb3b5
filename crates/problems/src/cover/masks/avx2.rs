//! The mask kernels compiled for AVX2, with the bit instructions that come with it.
#![allow(unsafe_code)]

use super::cpu::Instructions;

/// Proof that this CPU has the instructions.
#[derive(Clone, Copy, Debug)]
pub(in crate::cover) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        present.then_some(Self(()))
    }
}

#[target_feature(enable = "avx2,popcnt,bmi1,bmi2")]
#[inline(never)]
fn enabled<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Instructions for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` exists only if `detect` found every feature that `enabled` asks for.
        unsafe { enabled(work) }
    }
}
