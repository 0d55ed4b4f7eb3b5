//! Counting completions with no branch that depends on a board.
//!
//! It moves [buffers](super::buffer) of partial boards on, a pass at a time.

use backtrail::{Count, Meter};

use super::buffer::{BATCH, Buffer, CAPACITY, Pass, Row};
use super::masks::Attacks;

pub(super) const WIDEST: usize = 32;

#[derive(Clone)]
pub(super) struct Kernel {
    instructions: &'static str,
    pass: Pass,
    buffers: Vec<Buffer>,
}

impl Kernel {
    /// Those that this processor can run, the fastest first.
    pub(super) fn available() -> impl Iterator<Item = Self> {
        let passes = [
            #[cfg(target_arch = "x86_64")]
            ("AVX-512", super::avx512::detect()),
            #[cfg(target_arch = "x86_64")]
            ("AVX2", super::avx2::detect()),
            ("portable", Some(pass as Pass)),
        ];
        passes.into_iter().filter_map(|(instructions, pass)| {
            Some(Self { instructions, pass: pass?, buffers: Vec::new() })
        })
    }

    pub(super) fn fastest() -> Self {
        Self::available().next().expect("the portable one runs anywhere")
    }

    pub(super) fn instructions(&self) -> &'static str {
        self.instructions
    }

    /// The ways to fill `rows`, given the attacks on the first of them.
    pub(super) fn count(&mut self, rows: &[Row], attacks: Attacks, meter: &mut Meter) -> Count {
        let untried = rows[0].allowed & !attacks.all() as u32;
        if rows.len() == 1 {
            return u64::from(untried.count_ones()).into();
        }
        if self.buffers.len() < rows.len() {
            self.buffers.resize(rows.len(), Buffer { masks: [[0; CAPACITY]; 4], boards: 0 });
        }
        self.buffers.iter_mut().for_each(|buffer| buffer.boards = 0);
        let board = [attacks.columns, attacks.rightward, attacks.leftward, untried.into()];
        self.buffers[0].put(0, board.map(|mask| mask as u32));
        self.buffers[0].boards = 1;

        let mut found = 0;
        for first in 0..rows.len() - 1 {
            found += drain(self.pass, &mut self.buffers[first..], &rows[first..], 1, meter);
        }
        Count::from_u128(found)
    }
}

/// Works on the first buffer while it has `fewest` boards, and on later ones whenever they fill.
fn drain(
    pass: Pass,
    buffers: &mut [Buffer],
    rows: &[Row],
    fewest: usize,
    meter: &mut Meter,
) -> u128 {
    let Some((parents, later)) = buffers.split_first_mut() else { return 0 };
    let mut found = 0;
    while parents.boards >= fewest && meter.tick(parents.boards.min(BATCH) as u32) {
        pass(parents, &mut later[0], rows);
        if rows.len() == 2 {
            // The last row has one free column, and a child was kept only if that is safe.
            found += std::mem::take(&mut later[0].boards) as u128;
        } else if later[0].boards >= BATCH {
            found += drain(pass, later, &rows[1..], BATCH, meter);
        }
    }
    found
}

impl Buffer {
    #[inline(always)]
    fn put(&mut self, at: usize, board: [u32; 4]) {
        let [columns, rightward, leftward, untried] = &mut self.masks;
        [columns[at], rightward[at], leftward[at], untried[at]] = board;
    }
}

/// One board at a time, looking one row ahead.
fn pass(parents: &mut Buffer, children: &mut Buffer, rows: &[Row]) {
    let (gap, allowed) = (rows[0].gap, rows[1].allowed);
    let first = parents.boards.saturating_sub(BATCH);
    let (mut kept, mut born) = (first, children.boards);
    for at in first..parents.boards {
        let mask = |which: usize| parents.masks[which][at];
        let [columns, rightward, leftward, untried] = [mask(0), mask(1), mask(2), mask(3)];
        let bit = untried & untried.wrapping_neg();
        parents.put(kept, [columns, rightward, leftward, untried ^ bit]);
        kept += usize::from(untried != bit);

        let [columns, rightward, leftward] =
            [columns | bit, (rightward | bit) << gap, (leftward | bit) >> gap];
        let safe = allowed & !(columns | rightward | leftward);
        children.put(born, [columns, rightward, leftward, safe]);
        born += usize::from(safe.min(bit) != 0);
    }
    (parents.boards, children.boards) = (kept, born);
}
