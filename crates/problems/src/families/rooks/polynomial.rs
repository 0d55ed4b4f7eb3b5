//! Counting by the rook polynomial's recurrence: a row is left empty, or its rook takes a column.
//!
//! Rows are taken one at a time, and placements that leave the same remaining board are merged. Two
//! columns that are usable in the same remaining rows are interchangeable, so a state records only
//! how many of each kind are taken, by marking the lowest ones. A full board or a staircase then has
//! one state for each number of rooks, and a band has few.

use std::collections::HashMap;

use backtrail::{Count, Meter, Outcome, Reservation, Run};
use foldhash::fast::FixedState;

use super::{Rooks, bits};

/// Ways to reach each state: the taken columns that still matter, and the rooks placed.
type Level = HashMap<(u128, u8), Count, FixedState>;

const BYTES_PER_STATE: usize = size_of::<((u128, u8), Count)>() * 5 / 4;

/// The number of ways to place exactly `k` rooks.
pub(super) fn coefficient(rooks: &Rooks, run: &Run) -> Outcome<Count> {
    let columns = rooks.size.columns;
    let own = order(rooks.usable.clone(), run)?;
    let other = order(transposed(&rooks.usable, columns), run)?;
    let (rows, work) = if other.1 < own.1 { other } else { own };
    if rooks.k > rows.len() {
        return Ok(Count::ZERO);
    }

    // A nearly full board has many states, but its few holes have few.
    let width = rows.iter().fold(0, |all, row| all | row);
    let (holes, work_on_holes) = order(rows.iter().map(|row| !row & width).collect(), run)?;
    if work_on_holes * 4.0 < work {
        let of_holes = polynomial(&holes, 0, rooks.k, run)?;
        return Ok(by_complement(&of_holes, rows.len(), width.count_ones() as usize, rooks.k));
    }
    Ok(polynomial(&rows, rooks.k, rooks.k, run)?.swap_remove(rooks.k))
}

/// The coefficients up to `most`. Those below `fewest` are not wanted, and may be wrong.
fn polynomial(rows: &[u128], fewest: usize, most: usize, run: &Run) -> Outcome<Vec<Count>> {
    let (mut meter, mut memory) = (Meter::new(run), Reservation::empty(run));
    let mut level = Level::default();
    level.insert((0, 0), Count::ONE);
    for (at, &row) in rows.iter().enumerate() {
        let (now, later) = (kinds(&rows[at..]), kinds(&rows[at + 1..]));
        let alone = later.iter().filter(|kind| kind.is_power_of_two()).fold(0, |all, k| all | k);
        let shared: Vec<_> = later.iter().filter(|kind| !kind.is_power_of_two()).collect();
        let canonical = |taken: u128| {
            let lowest = |kind: u128| {
                let wanted = (taken & kind).count_ones() as usize;
                bits(kind).take(wanted).fold(0, |marked, bit| marked | 1 << bit)
            };
            shared.iter().fold(taken & alone, |all, &&kind| all | lowest(kind))
        };

        let mut next = Level::default();
        for (&(taken, placed), ways) in &level {
            if next.capacity() - next.len() <= now.len() {
                let capacity = 2 * (next.len() + now.len() + 1);
                memory.resize((level.capacity() + next.capacity() + capacity) * BYTES_PER_STATE)?;
                next.reserve(now.len() + 1);
            }
            if usize::from(placed) + rows.len() - at > fewest {
                *next.entry((canonical(taken), placed)).or_default() += ways;
            }
            let open = if usize::from(placed) < most { row & !taken } else { 0 };
            for free in now.iter().map(|kind| kind & open).filter(|&free| free != 0) {
                let state = (canonical(taken | 1 << free.trailing_zeros()), placed + 1);
                *next.entry(state).or_default() += ways.clone() * u64::from(free.count_ones());
            }
            if !meter.tick(1) {
                run.check()?;
            }
        }
        level = next;
    }
    let mut coefficients = vec![Count::ZERO; most + 1];
    for ((_, placed), ways) in level {
        coefficients[usize::from(placed)] += ways;
    }
    Ok(coefficients)
}

/// Inclusion and exclusion over the rooks that stand on holes.
fn by_complement(of_holes: &[Count], rows: usize, columns: usize, k: usize) -> Count {
    use num_bigint::BigInt;
    let falling = |n: usize, k: usize| (0..k).map(|i| n.saturating_sub(i)).product::<BigInt>();
    let term = |(on_holes, ways): (usize, &Count)| {
        let digits = ways.to_words().into_iter().rev();
        let ways = digits.fold(BigInt::ZERO, |number, word| (number << 64) + word);
        let (rest, less) = (k - on_holes, |n: usize| n.saturating_sub(on_holes));
        let free = falling(less(rows), rest) * falling(less(columns), rest) / falling(rest, rest);
        if on_holes % 2 == 0 { ways * free } else { -ways * free }
    };
    let total: BigInt = of_holes.iter().enumerate().map(term).sum();
    Count::from_words(&total.magnitude().to_u64_digits())
}

/// The columns that `rows` use, grouped by the rows that use them.
fn kinds(rows: &[u128]) -> Vec<u128> {
    let mut kinds = vec![rows.iter().fold(0, |all, row| all | row)];
    for row in rows {
        kinds = kinds.iter().flat_map(|kind| [kind & row, kind & !row]).collect();
        kinds.retain(|&kind| kind != 0);
    }
    kinds
}

/// About the work of a count: on the board or on its holes, by rows or by columns.
pub(super) fn least_work(Rooks { usable, size, .. }: &Rooks) -> f64 {
    let width = usable.iter().fold(0, |all, row| all | row);
    let holes = Vec::from_iter(usable.iter().map(|row| !row & width));
    work(usable).min(work(&holes)).min(work(&transposed(usable, size.columns)))
}

/// A bound on the number of states, summed over the rows.
fn work(rows: &[u128]) -> f64 {
    let states = |at: usize| {
        let touched = rows[..at].iter().fold(0, |all, row| all | row);
        let choices = |kind: &u128| f64::from((kind & touched).count_ones()).min(at as f64) + 1.0;
        kinds(&rows[at..]).iter().map(choices).product::<f64>()
    };
    (0..rows.len()).map(states).sum()
}

/// The rows that are not empty, in an order that keeps few columns in play, and their [`work`].
fn order(mut rows: Vec<u128>, run: &Run) -> Outcome<(Vec<u128>, f64)> {
    run.check()?;
    rows.retain(|&row| row != 0);
    let given = rows.clone();
    let mut touched = 0;
    for at in 0..rows.len() {
        let fresh = |&other: &usize| (rows[other] & !touched).count_ones();
        let next = (at..rows.len()).min_by_key(fresh).unwrap_or(at);
        rows[at..=next].rotate_right(1);
        touched |= rows[at];
    }
    let (before, after) = (work(&given), work(&rows));
    Ok(if before <= after { (given, before) } else { (rows, after) })
}

fn transposed(rows: &[u128], columns: usize) -> Vec<u128> {
    let column = |c: usize| rows.iter().rev().fold(0, |column, row| column << 1 | row >> c & 1);
    (0..columns).map(column).collect()
}
