//! The inner loops of the join, for any processor.

use super::pairs::Table;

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

/// The fields are written out, since the playground's build unrolls no loop.
fn look_up(queries: &[u64], targets: &[u64], table: &mut Table) -> u64 {
    #[inline(always)]
    fn entry<const FIELD: usize>(table: &Table, query: u64) -> &[u64; 8] {
        // A field has at most 8 bits, and saying so spares the checks for overflow.
        let width = table.width % 16;
        let value = (query >> (FIELD / 4 * 32)) as u32 >> (FIELD % 4 * width % 32);
        &table.entries[FIELD << width | value as usize & !(usize::MAX << width)].0
    }

    table.fill(targets);
    let (words, mut found) = (if table.is_short { 4 } else { 8 }, 0);
    for &query in queries {
        let [a, b] = [entry::<0>(table, query), entry::<1>(table, query)];
        let [c, d] = [entry::<2>(table, query), entry::<3>(table, query)];
        let [e, f] = [entry::<4>(table, query), entry::<5>(table, query)];
        let [g, h] = [entry::<6>(table, query), entry::<7>(table, query)];
        for at in 0..words {
            let free = a[at] & b[at] & c[at] & d[at] & e[at] & f[at] & g[at] & h[at];
            found += u64::from(free.count_ones());
        }
    }
    found
}
