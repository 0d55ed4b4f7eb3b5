//! The inner loops of the join, for any processor.

use super::pairs::{FIELDS, Table};

/// The loops, in one set of instructions. Every set gives the same lists and counts.
#[derive(Clone, Copy)]
pub(in crate::families::queens) struct Routines {
    pub(in crate::families::queens) instructions: &'static str,
    /// Appends the union of each outer and each inner placement that share no bit. No outer one is empty.
    pub(super) join: fn(outer: &[u64], inner: &[u64], out: &mut Vec<u64>),
    /// Makes `out` those that have none of the bits.
    pub(super) filter: fn(list: &[u64], bits: u64, out: &mut Vec<u64>),
    /// Makes `out` those that have the bit, and takes them from the list.
    pub(super) split: fn(list: &mut Vec<u64>, bit: u64, out: &mut Vec<u64>),
    /// The pairs that do not clash, for targets that fit one table.
    pub(super) look_up: fn(queries: &[u64], targets: &[u64], table: &mut Table) -> u64,
}

impl Routines {
    /// Those that this processor can run, the fastest first.
    pub(in crate::families::queens) fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let accelerated = super::avx2::detect();
        #[cfg(not(target_arch = "x86_64"))]
        let accelerated = None;
        accelerated.into_iter().chain([Self {
            instructions: "portable",
            join,
            filter,
            split,
            look_up,
        }])
    }
}

fn join(outer: &[u64], inner: &[u64], out: &mut Vec<u64>) {
    let mut end = out.len();
    out.resize(end + outer.len() * inner.len(), 0);
    for outer in outer {
        for inner in inner {
            out[end] = outer | inner;
            end += usize::from(outer & inner == 0);
        }
    }
    out.truncate(end);
}

fn filter(list: &[u64], bits: u64, out: &mut Vec<u64>) {
    let mut end = 0;
    out.resize(list.len(), 0);
    for &half in list {
        out[end] = half;
        end += usize::from(half & bits == 0);
    }
    out.truncate(end);
}

fn split(list: &mut Vec<u64>, bit: u64, out: &mut Vec<u64>) {
    let mut moved = 0;
    out.resize(list.len(), 0);
    for at in 0..list.len() {
        let half = list[at];
        (list[at - moved], out[moved]) = (half, half);
        moved += usize::from(half & bit != 0);
    }
    list.truncate(list.len() - moved);
    out.truncate(moved);
}

fn look_up(queries: &[u64], targets: &[u64], table: &mut Table) -> u64 {
    table.fill(targets);
    let (width, mut found) = (table.width, 0);
    for query in queries {
        let mut free = [u64::MAX; 8];
        for field in 0..FIELDS {
            let value =
                (query >> (field / 4 * 32 + field % 4 * width)) as usize & ((1 << width) - 1);
            let entry = &table.entries[field << width | value].0;
            free = std::array::from_fn(|word| free[word] & entry[word]);
        }
        found += u64::from(free.iter().map(|word| word.count_ones()).sum::<u32>());
    }
    found
}
