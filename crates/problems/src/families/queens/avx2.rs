//! The kernel's pass on eight boards at once. Survivors are packed by a table of permutations.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::buffer::{BATCH, Buffer, CAPACITY, LOOK_AHEAD, Pass, Row};

const LANES: usize = 8;

#[repr(align(32))]
struct Packings([[u32; LANES]; 1 << LANES]);

/// For each set of dead lanes, the permutation that moves the others to the front.
static PACKINGS: Packings = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut dead = 0;
    while dead < table.len() {
        let (mut lane, mut packed) = (0, 0);
        while lane < LANES {
            table[dead][packed] = lane as u32;
            packed += !dead >> lane & 1;
            lane += 1;
        }
        dead += 1;
    }
    Packings(table)
};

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
    backtrail_solver::may_use!("avx2", "popcnt").then_some(pass)
}

/// Looks `AHEAD` rows ahead. If those are `ALL` that remain, each free column must be safe in one.
#[target_feature(enable = "avx2,popcnt")]
fn pass<const AHEAD: usize, const ALL: bool>(
    parents: &mut Buffer,
    children: &mut Buffer,
    rows: &[Row],
) {
    let end = parents.boards;
    assert!(end + LANES <= CAPACITY && children.boards + BATCH + LANES <= CAPACITY);
    // The lanes past the last board have nothing to try, so they die with no child.
    parents.masks[3][end..end + LANES].fill(0);
    let (zero, ones) = (_mm256_setzero_si256(), _mm256_set1_epi32(-1));
    // Loops, not closures: `array::map` lacks the target feature, and may not inline them.
    let (mut gaps, mut allowed) = ([zero; AHEAD], [zero; AHEAD]);
    for k in 0..AHEAD {
        gaps[k] = _mm256_set1_epi32(rows[k].gap as i32);
        allowed[k] = _mm256_set1_epi32(rows[k + 1].allowed as i32);
    }

    let mut at = end.saturating_sub(BATCH);
    let (mut kept, mut born) = (at, children.boards);
    while at < end {
        let mut boards = [zero; 4];
        for (masks, array) in boards.iter_mut().zip(&parents.masks) {
            // SAFETY: `at < end`, and the assertion leaves a whole vector after `end`.
            *masks = unsafe { _mm256_loadu_si256(array.as_ptr().add(at).cast()) };
        }
        let [columns, rightward, leftward, untried] = boards;
        let bit = _mm256_and_si256(untried, _mm256_sub_epi32(zero, untried));
        let rest = _mm256_xor_si256(untried, bit);

        let taken = _mm256_or_si256(columns, bit);
        let (mut right, mut left) =
            (_mm256_or_si256(rightward, bit), _mm256_or_si256(leftward, bit));
        let (mut child, mut alive, mut covered) = ([taken; 4], bit, taken);
        for k in 0..AHEAD {
            (right, left) = (_mm256_sllv_epi32(right, gaps[k]), _mm256_srlv_epi32(left, gaps[k]));
            let attacked = _mm256_or_si256(taken, _mm256_or_si256(right, left));
            let safe = _mm256_andnot_si256(attacked, allowed[k]);
            if k == 0 {
                child = [taken, right, left, safe];
            }
            alive = _mm256_min_epu32(alive, safe);
            covered = _mm256_or_si256(covered, safe);
        }
        if ALL {
            alive = _mm256_and_si256(alive, _mm256_cmpeq_epi32(covered, ones));
        }

        // SAFETY: `kept <= at < end`; and at most `BATCH` children are born in a pass. The assertion
        // leaves a whole vector after both.
        unsafe {
            kept += pack(parents, kept, [columns, rightward, leftward, rest], rest);
            born += pack(children, born, child, alive);
        }
        at += LANES;
    }
    (parents.boards, children.boards) = (kept, born);
}

/// Writes the boards whose lane of `alive` is not zero from `at` on, and returns their number.
///
/// # Safety
/// `at + LANES` must not exceed `CAPACITY`.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
unsafe fn pack(buffer: &mut Buffer, at: usize, boards: [__m256i; 4], alive: __m256i) -> usize {
    let dead = _mm256_cmpeq_epi32(alive, _mm256_setzero_si256());
    let dead = _mm256_movemask_ps(_mm256_castsi256_ps(dead)) as u8;
    // SAFETY: an entry of the table is one aligned vector.
    let packing = unsafe { _mm256_load_si256(PACKINGS.0[usize::from(dead)].as_ptr().cast()) };
    for (array, masks) in buffer.masks.iter_mut().zip(boards) {
        let packed = _mm256_permutevar8x32_epi32(masks, packing);
        // SAFETY: the caller leaves room for a vector at `at`.
        unsafe { _mm256_storeu_si256(array.as_mut_ptr().add(at).cast(), packed) };
    }
    dead.count_zeros() as usize
}
