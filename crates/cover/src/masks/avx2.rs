//! The mask kernels compiled for AVX2, with the bit instructions that come with it.
#![allow(unsafe_code)]

use std::arch::x86_64::{__cpuid, _pext_u64};
use std::sync::LazyLock;

use super::bits;
use super::cpu::Instructions;

/// Proof that this CPU has the instructions.
#[derive(Clone, Copy, Debug)]
pub struct Avx2 {
    quick_pext: bool,
}

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = backtrail_solver::may_use!("avx2", "popcnt", "bmi1", "bmi2");
        present.then(|| Self { quick_pext: *QUICK_PEXT })
    }
}

/// AMD's and Hygon's cores before Zen 3 run `pext` in microcode, a hundred times slower.
static QUICK_PEXT: LazyLock<bool> = LazyLock::new(|| {
    // SAFETY: every x86-64 CPU has these two leaves. Newer compilers know that.
    #[allow(unused_unsafe)]
    let (vendor, version) = unsafe { (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax) };
    let family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
    !matches!(&vendor, b"Auth" | b"Hygo") || family >= 0x19
});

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

    #[inline(always)]
    fn extracts_quickly(self) -> bool {
        self.quick_pext
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        // SAFETY: `self` exists only if `detect` found BMI2.
        if self.quick_pext { unsafe { _pext_u64(word, mask) } } else { bits::extract(word, mask) }
    }
}
