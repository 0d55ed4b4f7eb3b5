//! Counting the paths of a small graph by subsets of its vertices, after Bellman, Held and Karp.
//!
//! The paths that cover a set and end at one of its vertices are those that cover the rest and end at
//! a neighbour. Only the sets of two sizes are held, each at its rank in colexicographic order.

use std::ops::AddAssign;

use backtrail::Reason;
use backtrail_solver::word::positions;
use backtrail_solver::{Budget, nanoseconds};

pub(super) const MOST_VERTICES: usize = 26;
/// Up to so many vertices, the paths that cover a set and end at one vertex fit 64 bits.
const MOST_FOR_A_WORD: usize = 21;

const CHOOSE: [[usize; MOST_VERTICES + 2]; MOST_VERTICES + 1] = {
    let mut choose = [[0; MOST_VERTICES + 2]; MOST_VERTICES + 1];
    let mut n = 0;
    while n <= MOST_VERTICES {
        choose[n][0] = 1;
        let mut k = 1;
        while k <= n {
            choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    choose
};

/// The nanoseconds and the bytes for the paths of up to `most` moves.
pub(super) fn cost(vertices: usize, most: usize) -> (f64, usize) {
    let word = if vertices <= MOST_FOR_A_WORD { 8 } else { 16 };
    let table = |size: usize| CHOOSE[vertices][size].saturating_mul(size);
    (1..vertices.min(most + 1)).fold((0.0, 0), |(time, bytes), size| {
        let time = time + CHOOSE[vertices][size] as f64 * nanoseconds(set_work(vertices, size));
        (time, bytes.max(table(size).saturating_add(table(size + 1)).saturating_mul(word)))
    })
}

fn set_work(vertices: usize, size: usize) -> u64 {
    let words = if vertices <= MOST_FOR_A_WORD { 1 } else { 2 };
    (20 + (vertices - size) * (size + 4) * words) as u64 / 2
}

/// Calls `each` with a vertex, a number of moves from 1 to `most`, and the paths of so many moves from
/// any of `sources` to the vertex. `before` has the vertices from which each can be entered.
pub(super) fn paths(
    before: &[u32],
    sources: u32,
    most: usize,
    budget: &mut Budget,
    each: impl FnMut(usize, u32, u128),
) -> Result<(), Reason> {
    let _memory = budget.run().reserve(cost(before.len(), most).1)?;
    if before.len() <= MOST_FOR_A_WORD {
        paths_in::<u64>(before, sources, most, budget, each)
    } else {
        paths_in::<u128>(before, sources, most, budget, each)
    }
}

fn paths_in<W: Copy + Eq + AddAssign + From<bool> + Into<u128>>(
    before: &[u32],
    sources: u32,
    most: usize,
    budget: &mut Budget,
    mut each: impl FnMut(usize, u32, u128),
) -> Result<(), Reason> {
    let (vertices, zero) = (before.len(), W::from(false));
    let mut table: Vec<_> = (0..vertices).map(|at| W::from(sources >> at & 1 == 1)).collect();
    for size in 1..vertices.min(most + 1) {
        let mut next = vec![zero; CHOOSE[vertices][size + 1] * (size + 1)];
        let (mut totals, mut members) = ([0u128; MOST_VERTICES], [0; MOST_VERTICES]);
        let mut set = (1u32 << size) - 1;
        for row in table.chunks(size) {
            budget.node(set_work(vertices, size))?;
            if row.iter().any(|&paths| paths != zero) {
                // The rank of the set with a new member, but for that member's own term.
                let (mut rank, mut place) = (0, 0);
                for (at, member) in positions(u64::from(set)).enumerate() {
                    members[at] = member;
                    rank += CHOOSE[member][at + 2];
                }
                for (vertex, &before) in before.iter().enumerate() {
                    if set >> vertex & 1 == 1 {
                        rank = rank + CHOOSE[vertex][place + 1] - CHOOSE[vertex][place + 2];
                        place += 1;
                        continue;
                    }
                    let mut sum = zero;
                    for (&paths, &member) in row.iter().zip(&members) {
                        sum +=
                            std::hint::select_unpredictable(before >> member & 1 == 1, paths, zero);
                    }
                    next[(rank + CHOOSE[vertex][place + 1]) * (size + 1) + place] = sum;
                    totals[vertex] += sum.into();
                }
            }
            // The next larger number with as many bits, by Gosper's method.
            let carried = set + (set & set.wrapping_neg());
            set = carried | (set ^ carried) >> (set.trailing_zeros() + 2);
        }
        (0..vertices).for_each(|vertex| each(vertex, size as u32, totals[vertex]));
        table = next;
    }
    Ok(())
}
