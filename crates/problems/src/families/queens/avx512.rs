//! The kernel's pass on sixteen boards at once. Survivors are packed in a register and then stored, since
//! compressing straight to memory is very slow on some processors.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::buffer::{BATCH, Buffer, CAPACITY, LOOK_AHEAD, Pass, Row};

const LANES: usize = 16;

/// The pass, if this processor can run it.
pub(super) fn detect() -> Option<Pass> {
    let pass: Pass = |parents, children, rows| {
        // SAFETY: this function is handed out only if both features were detected.
        unsafe {
            match rows.len() - 1 {
                1 => pass::<1, true>(parents, children, rows),
                2 => pass::<2, true>(parents, children, rows),
                3 => pass::<3, true>(parents, children, rows),
                4 => pass::<4, true>(parents, children, rows),
                LOOK_AHEAD => pass::<LOOK_AHEAD, true>(parents, children, rows),
                _ => pass::<LOOK_AHEAD, false>(parents, children, rows),
            }
        }
    };
    backtrail_solver::may_use!("avx512f", "popcnt").then_some(pass)
}

/// Looks `AHEAD` rows ahead. If those are `ALL` that remain, each free column must be safe in one.
#[target_feature(enable = "avx512f,popcnt")]
fn pass<const AHEAD: usize, const ALL: bool>(
    parents: &mut Buffer,
    children: &mut Buffer,
    rows: &[Row],
) {
    let end = parents.boards;
    assert!(end + LANES <= CAPACITY && children.boards + BATCH + LANES <= CAPACITY);
    // The lanes past the last board have nothing to try, so they die with no child.
    parents.masks[3][end..end + LANES].fill(0);
    let (zero, ones) = (_mm512_setzero_si512(), _mm512_set1_epi32(-1));
    // Loops, not closures: `array::map` lacks the target feature, and may not inline them.
    let (mut gaps, mut allowed) = ([zero; AHEAD], [zero; AHEAD]);
    for k in 0..AHEAD {
        gaps[k] = _mm512_set1_epi32(rows[k].gap as i32);
        allowed[k] = _mm512_set1_epi32(rows[k + 1].allowed as i32);
    }

    let mut at = end.saturating_sub(BATCH);
    let (mut kept, mut born) = (at, children.boards);
    while at < end {
        let mut boards = [zero; 4];
        for (masks, array) in boards.iter_mut().zip(&parents.masks) {
            // SAFETY: `at < end`, and the assertion leaves a whole vector after `end`.
            *masks = unsafe { _mm512_loadu_si512(array.as_ptr().add(at).cast()) };
        }
        let [columns, rightward, leftward, untried] = boards;
        let bit = _mm512_and_si512(untried, _mm512_sub_epi32(zero, untried));
        let rest = _mm512_xor_si512(untried, bit);

        let taken = _mm512_or_si512(columns, bit);
        let (mut right, mut left) =
            (_mm512_or_si512(rightward, bit), _mm512_or_si512(leftward, bit));
        let (mut child, mut alive, mut covered) = ([taken; 4], bit, taken);
        for k in 0..AHEAD {
            (right, left) = (_mm512_sllv_epi32(right, gaps[k]), _mm512_srlv_epi32(left, gaps[k]));
            let attacked = _mm512_or_si512(taken, _mm512_or_si512(right, left));
            let safe = _mm512_andnot_si512(attacked, allowed[k]);
            if k == 0 {
                child = [taken, right, left, safe];
            }
            alive = _mm512_min_epu32(alive, safe);
            covered = _mm512_or_si512(covered, safe);
        }
        let covers = if ALL { _mm512_cmpeq_epi32_mask(covered, ones) } else { u16::MAX };
        let alive = _mm512_mask_test_epi32_mask(covers, alive, alive);

        // SAFETY: `kept <= at < end`; and at most `BATCH` children are born in a pass. The assertion
        // leaves a whole vector after both.
        unsafe {
            kept += pack(
                parents,
                kept,
                [columns, rightward, leftward, rest],
                _mm512_test_epi32_mask(rest, rest),
            );
            born += pack(children, born, child, alive);
        }
        at += LANES;
    }
    (parents.boards, children.boards) = (kept, born);
}

/// Writes the boards that are `alive` from `at` on, and returns their number.
///
/// # Safety
/// `at + LANES` must not exceed `CAPACITY`.
#[inline]
#[target_feature(enable = "avx512f,popcnt")]
unsafe fn pack(buffer: &mut Buffer, at: usize, boards: [__m512i; 4], alive: __mmask16) -> usize {
    for (array, masks) in buffer.masks.iter_mut().zip(boards) {
        let packed = _mm512_maskz_compress_epi32(alive, masks);
        // SAFETY: the caller leaves room for a vector at `at`.
        unsafe { _mm512_storeu_si512(array.as_mut_ptr().add(at).cast(), packed) };
    }
    alive.count_ones() as usize
}
