//! The paths of levels by their total weight.
//!
//! With small weights, each state has a row of counts from its least total to its greatest, in steps of
//! the level's *stride*: 2 for routes on a grid. With large ones it has only the totals that occur.

use backtrail::{Count, Reason, Reservation, Run};
use backtrail_solver::StopCheck;
use num_integer::Integer;

use super::{Arcs, Counts, Levels, limbs};
use crate::Histogram;

/// Weights are small if none is over so many times their common divisor.
const SMALL: i128 = 16;

pub(crate) fn histogram(levels: &Levels, weights: &[i128], run: &Run) -> Result<Histogram, Reason> {
    let unit = weights.iter().fold(0, |unit, weight| weight.gcd(&unit)).max(1);
    if weights.iter().any(|weight| weight.abs() / unit > SMALL) {
        return super::evaluate(levels, weights, run);
    }
    let weights: Vec<_> = weights.iter().map(|weight| weight / unit).collect();
    let (mut level, mut totals) = (levels.clone(), Counts::unit(1, 1, run)?);
    let mut rows = Rows::new(run);
    (rows.spans, rows.words) = (vec![Span { low: 0, high: 0, start: 0 }], vec![1]);
    let mut spare = Rows::new(run);
    while let Some((next, arcs)) = level.next(run)? {
        // No count in a row exceeds its state's total, so that says how wide they are.
        totals = totals.after(&arcs, run)?;
        spare.fill(&rows, &arcs, &arcs.totals(&weights), (totals.limbs, run))?;
        std::mem::swap(&mut rows, &mut spare);
        level = next;
    }
    let values = (0..).map(|at| i128::from(rows.spans[0].low + at * rows.stride) * unit);
    Ok(values.zip(rows.row(0).chunks(rows.limbs).map(Count::from_words)).collect())
}

/// The least and the greatest total of a state, and where its counts start.
#[derive(Clone, Copy)]
struct Span {
    low: i32,
    high: i32,
    start: usize,
}

const UNREACHED: Span = Span { low: i32::MAX, high: i32::MIN, start: 0 };

struct Rows {
    spans: Vec<Span>,
    words: Vec<u64>,
    limbs: usize,
    /// 0 while each state has one total.
    stride: i32,
    memory: Reservation,
}

impl Rows {
    fn new(run: &Run) -> Self {
        let memory = Reservation::empty(run);
        Self { spans: Vec::new(), words: Vec::new(), limbs: 1, stride: 0, memory }
    }

    fn steps(&self, distance: i32) -> usize {
        (if self.stride <= 2 { distance >> (self.stride / 2) } else { distance / self.stride })
            as usize
    }

    fn length(&self, Span { low, high, .. }: Span) -> usize {
        if low > high { 0 } else { (self.steps(high - low) + 1) * self.limbs }
    }

    fn row(&self, state: usize) -> &[u64] {
        &self.words[self.spans[state].start..][..self.length(self.spans[state])]
    }

    /// Becomes the level after `old`.
    fn fill(
        &mut self,
        old: &Self,
        arcs: &Arcs,
        shifts: &[i128],
        (limbs, run): (usize, &Run),
    ) -> Result<(), Reason> {
        let mut stop = StopCheck::new(run);
        (self.limbs, self.stride) = (limbs, old.stride);
        self.spans.clear();
        self.spans.resize(arcs.states, UNREACHED);
        let is_reached = |&[from, _]: &[usize; 2]| old.spans[from].low != UNREACHED.low;
        for bundle in &arcs.bundles {
            stop.tick(bundle.pairs.len())?;
            let shift = shifts[bundle.choice as usize] as i32;
            for [from, to] in arcs.ends(bundle).filter(is_reached) {
                let (low, span) = (old.spans[from].low + shift, &mut self.spans[to]);
                let gap = if span.low == UNREACHED.low { 0 } else { low - span.low };
                if self.stride != 1 && (self.stride != 2 || gap & 1 == 1) {
                    self.stride = self.stride.gcd(&gap);
                }
                (span.low, span.high) =
                    (span.low.min(low), span.high.max(old.spans[from].high + shift));
            }
        }
        let mut words = 0;
        for state in 0..arcs.states {
            self.spans[state].start = words;
            words += self.length(self.spans[state]);
        }
        if words > self.words.capacity() {
            self.words = Vec::new();
            self.memory.resize(10 * words + size_of_val(&*self.spans))?;
            self.words.reserve_exact(words + words / 4);
        }
        self.words.clear();
        self.words.resize(words, 0);

        let spacing = self.steps(old.stride).max(1) * limbs;
        for bundle in &arcs.bundles {
            let shift = shifts[bundle.choice as usize] as i32;
            for [from, to] in arcs.ends(bundle).filter(is_reached) {
                let (row, Span { low, start, .. }) = (old.row(from), self.spans[to]);
                stop.tick(row.len())?;
                let first = start + self.steps(old.spans[from].low + shift - low) * limbs;
                limbs::add_row((&mut self.words[first..], spacing, limbs), (row, old.limbs));
            }
        }
        Ok(())
    }
}
