//! The inner loops of the join on AVX2: four halves at a time, or 256 targets.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::pairs::{FIELDS, Table};
use super::routines::Routines;

const LANES: usize = 4;

#[repr(align(32))]
struct Packings([[u32; 2 * LANES]; 1 << LANES]);

/// For each set of lanes, the permutation of half-lanes that moves them to the front.
static PACKINGS: Packings = {
    let mut table = [[0; 2 * LANES]; 1 << LANES];
    let mut kept = 0;
    while kept < table.len() {
        let (mut word, mut packed) = (0, 0);
        while word < 2 * LANES {
            table[kept][packed] = word as u32;
            packed += kept >> (word / 2) & 1;
            word += 1;
        }
        kept += 1;
    }
    Packings(table)
};

/// The loops, if this processor can run them.
pub(super) fn detect() -> Option<Routines> {
    let is_able = backtrail_solver::may_use!("avx2", "bmi2", "popcnt");
    // SAFETY: they are handed out only if the features were detected.
    is_able.then_some(unsafe {
        Routines {
            instructions: "AVX2",
            join: |outer, inner, out| join(outer, inner, out),
            filter: |list, bits, out| filter(list, bits, out),
            split: |list, bit, out| split(list, bit, out),
            look_up: |queries, targets, table| look_up(queries, targets, table),
        }
    })
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(halves: &[u64; LANES]) -> __m256i {
    // SAFETY: the array is one vector long.
    unsafe { _mm256_loadu_si256(halves.as_ptr().cast()) }
}

/// A bit for each lane in which the two share no bit.
#[inline]
#[target_feature(enable = "avx2")]
fn disjoint(a: __m256i, b: __m256i) -> usize {
    let is_zero = _mm256_cmpeq_epi64(_mm256_and_si256(a, b), _mm256_setzero_si256());
    _mm256_movemask_pd(_mm256_castsi256_pd(is_zero)) as usize
}

/// Writes the `kept` lanes from `to` on, and returns their number.
///
/// # Safety
/// There must be room for a whole vector at `to`.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
unsafe fn pack(to: *mut u64, halves: __m256i, kept: usize) -> usize {
    // SAFETY: an entry of the table is one aligned vector, and the caller leaves room.
    unsafe {
        let packing = _mm256_load_si256(PACKINGS.0[kept % (1 << LANES)].as_ptr().cast());
        _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(halves, packing));
    }
    kept.count_ones() as usize
}

#[target_feature(enable = "avx2,popcnt")]
fn join(outer: &[u64], inner: &[u64], out: &mut Vec<u64>) {
    let (whole, rest) = inner.as_chunks();
    // A lane past the end has every bit, so it joins nothing.
    let last = [std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(u64::MAX))];
    out.reserve(outer.len() * (inner.len() + LANES));
    let (start, mut end) = (out.as_mut_ptr(), out.len());
    for inner in whole.iter().chain(&last[..rest.len().min(1)]) {
        let inner = load(inner);
        for &outer in outer {
            let outer = _mm256_set1_epi64x(outer as i64);
            // SAFETY: a vector has been reserved for each turn of this loop.
            end += unsafe {
                pack(start.add(end), _mm256_or_si256(outer, inner), disjoint(outer, inner))
            };
        }
    }
    // SAFETY: everything up to `end` has been written.
    unsafe { out.set_len(end) };
}

#[target_feature(enable = "avx2,popcnt")]
fn filter(list: &[u64], bits: u64, out: &mut Vec<u64>) {
    let ((whole, rest), mask, mut end) = (list.as_chunks(), _mm256_set1_epi64x(bits as i64), 0);
    out.clear();
    out.reserve(list.len());
    // SAFETY: no more are kept than have been read, and everything up to `end` is written.
    unsafe {
        for halves in whole {
            let halves = load(halves);
            end += pack(out.as_mut_ptr().add(end), halves, disjoint(halves, mask));
        }
        out.set_len(end);
    }
    out.extend(rest.iter().filter(|&half| half & bits == 0));
}

#[target_feature(enable = "avx2,popcnt")]
fn split(list: &mut Vec<u64>, bit: u64, out: &mut Vec<u64>) {
    let (whole, mask) = (list.len() / LANES * LANES, _mm256_set1_epi64x(bit as i64));
    let (start, mut kept) = (list.as_mut_ptr(), 0);
    out.clear();
    out.reserve(list.len());
    // SAFETY: neither list gets more than have been read, and `out` is written up to its new length.
    unsafe {
        for at in (0..whole).step_by(LANES) {
            let halves = _mm256_loadu_si256(start.add(at).cast());
            let staying = disjoint(halves, mask);
            pack(out.as_mut_ptr().add(at - kept), halves, staying ^ 0xf);
            kept += pack(start.add(kept), halves, staying);
        }
        out.set_len(whole - kept);
    }
    list.drain(kept..whole);
    out.extend(list.extract_if(kept.., |half| *half & bit != 0));
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
fn look_up(queries: &[u64], targets: &[u64], table: &mut Table) -> u64 {
    table.fill(targets);
    match (table.width, table.is_short) {
        (4, true) => count::<4, 1>(queries, table),
        (4, false) => count::<4, 2>(queries, table),
        (5, true) => count::<5, 1>(queries, table),
        (5, false) => count::<5, 2>(queries, table),
        (_, true) => count::<6, 1>(queries, table),
        (_, false) => count::<6, 2>(queries, table),
    }
}

/// For fields of `WIDTH` bits, and entries of so many `VECTORS`.
#[target_feature(enable = "avx2,bmi2")]
fn count<const WIDTH: usize, const VECTORS: usize>(queries: &[u64], table: &Table) -> u64 {
    assert_eq!(table.entries.len(), FIELDS << WIDTH);
    let (zero, nibbles) = (_mm256_setzero_si256(), _mm256_set1_epi8(0xf));
    let ones =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    let mut totals = zero;
    // A byte gains at most 16 from a query.
    for queries in queries.chunks(15) {
        let mut sums = zero;
        for query in queries {
            let mut free = [_mm256_set1_epi8(-1); VECTORS];
            for field in 0..FIELDS {
                let value =
                    (query >> (field / 4 * 32 + field % 4 * WIDTH)) as usize & ((1 << WIDTH) - 1);
                let entry = table.entries[(field << WIDTH) + value].0.as_chunks().0;
                for vector in 0..VECTORS {
                    free[vector] = _mm256_and_si256(free[vector], load(&entry[vector]));
                }
            }
            for free in free {
                let low = _mm256_shuffle_epi8(ones, _mm256_and_si256(free, nibbles));
                let high = _mm256_shuffle_epi8(
                    ones,
                    _mm256_and_si256(_mm256_srli_epi16::<4>(free), nibbles),
                );
                sums = _mm256_add_epi8(sums, _mm256_add_epi8(low, high));
            }
        }
        totals = _mm256_add_epi64(totals, _mm256_sad_epu8(sums, zero));
    }
    // SAFETY: any vector is four numbers.
    unsafe { std::mem::transmute::<__m256i, [u64; LANES]>(totals) }.iter().sum()
}
