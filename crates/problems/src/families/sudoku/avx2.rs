//! The search of [`lanes`](super::lanes) on AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use super::lanes::{Queue, Search, search};
use super::vector::{Lanes, Vector};

/// The search, if this processor can run it.
pub(super) fn detect() -> Option<Search> {
    let is_able = backtrail_solver::may_use!("avx2", "bmi1");
    // SAFETY: the processor has both features.
    is_able.then_some(|queue| unsafe { accelerated(queue) })
}

#[target_feature(enable = "avx2,bmi1")]
fn accelerated(queue: &mut dyn Queue) {
    search::<Avx2>(queue);
}

/// Only [`accelerated`] names this type, so its methods run where there is AVX2.
#[derive(Clone, Copy)]
struct Avx2(__m256i);

macro_rules! intrinsics {
    ($($method:ident($($argument:ident $(: $type:ty)?),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $method($($argument $(: $type)?),*) -> $result {
            // SAFETY: there is AVX2, as the type says, and `Lanes` has the size and alignment of a register.
            unsafe { $body }
        }
    )*};
}

impl BitAnd for Avx2 {
    type Output = Self;
    intrinsics!(bitand(self, other: Self) -> Self = Self(_mm256_and_si256(self.0, other.0)););
}

impl BitOr for Avx2 {
    type Output = Self;
    intrinsics!(bitor(self, other: Self) -> Self = Self(_mm256_or_si256(self.0, other.0)););
}

impl BitXor for Avx2 {
    type Output = Self;
    intrinsics!(bitxor(self, other: Self) -> Self = Self(_mm256_xor_si256(self.0, other.0)););
}

impl Vector for Avx2 {
    intrinsics! {
        load(lanes: &Lanes) -> Self = Self(std::mem::transmute::<Lanes, __m256i>(*lanes));
        lanes(self) -> Lanes = std::mem::transmute::<__m256i, Lanes>(self.0);
        all(value: u16) -> Self = Self(_mm256_set1_epi16(value as i16));
        plus(self, other: Self) -> Self = Self(_mm256_add_epi16(self.0, other.0));
        least(self, other: Self) -> Self = Self(_mm256_min_epu16(self.0, other.0));
        greatest(self, other: Self) -> Self = Self(_mm256_max_epu16(self.0, other.0));
        without(self, other: Self) -> Self = Self(_mm256_andnot_si256(other.0, self.0));
        zeros(self) -> Self = Self(_mm256_cmpeq_epi16(self.0, _mm256_setzero_si256()));
        occupied(self) -> u32 = {
            let zeros = self.zeros().0;
            let bytes = _mm_packs_epi16(_mm256_castsi256_si128(zeros), _mm256_extracti128_si256::<1>(zeros));
            _mm_movemask_epi8(bytes) as u32 ^ 0xffff
        };
    }
}
