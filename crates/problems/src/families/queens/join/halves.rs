//! All the ways to put queens on half of a board's rows, in given columns.
//!
//! Rows are numbered from the middle of the board outwards. Some queens are the diagonals that they take:
//!
//! ```text
//! bit      row + column            the diagonal that runs to the right as it nears the middle
//! bit 32 + row + (n - 1 - column)  and the one that runs to the left
//! ```
//!
//! Diagonals past 31 leave the board before the innermost block of rows, and are dropped. The columns
//! need no bits: a half is a block of inner rows on some of them, joined to outer rows on the rest.

use std::ops::Range;
use std::sync::Arc;

use backtrail::{Outcome, Reservation, Run};
use foldhash::HashMap;

use super::Routines;

const MOST_BLOCK_ROWS: usize = if cfg!(test) { 3 } else { 5 };

/// Every placement on a few rows, by its set of columns.
pub(super) struct Blocks {
    n: usize,
    rows: usize,
    places: HashMap<u32, Range<u32>>,
    placements: Vec<u64>,
    routines: Routines,
    _memory: Reservation,
}

impl Blocks {
    fn rows(n: usize) -> usize {
        (n / 2).div_ceil(2).min(MOST_BLOCK_ROWS)
    }

    /// The sets of columns, and a bound on their placements.
    fn sizes(n: usize) -> (usize, usize) {
        let sets = |rows| num_integer::binomial(n, rows);
        (1..=Self::rows(n)).fold((0, 0), |(all, placements), rows| {
            (all + sets(rows), placements + sets(rows) * (1..=rows).product::<usize>())
        })
    }

    pub(super) fn most_bytes(n: usize) -> usize {
        let (sets, placements) = Self::sizes(n);
        32 * sets + size_of::<u64>() * placements
    }

    pub(super) fn new(n: usize, routines: Routines, run: &Run) -> Outcome<Self> {
        let mut memory = Reservation::empty(run);
        memory.resize(Self::most_bytes(n))?;
        let placements = Vec::with_capacity(Self::sizes(n).1);
        let (rows, places) = (Self::rows(n), HashMap::default());
        let mut blocks = Self { n, rows, places, placements, routines, _memory: memory };
        let mut made = Vec::new();
        for size in 1..=rows {
            for columns in subsets((1 << n) - 1, size) {
                made.clear();
                for column in subsets(columns, 1) {
                    let own = blocks.queen(column);
                    let outer = if size == 1 { &[0] } else { blocks.on(columns ^ column) };
                    let outer = outer.iter().map(|&outer| moved_out(outer, 1));
                    made.extend(outer.filter(|outer| outer & own == 0).map(|outer| outer | own));
                }
                let start = blocks.placements.len() as u32;
                blocks.places.insert(columns, start..start + made.len() as u32);
                blocks.placements.extend(&made);
                run.check()?;
            }
        }
        Ok(blocks)
    }

    /// A queen of row 0 in the column that has this bit, or nothing if none has.
    fn queen(&self, column: u32) -> u64 {
        u64::from(column) | u64::from(column.reverse_bits() >> (32 - self.n)) << 32
    }

    fn on(&self, columns: u32) -> &[u64] {
        let Range { start, end } = self.places[&columns];
        &self.placements[start as usize..end as usize]
    }
}

/// The same queens, so many rows further from the middle.
fn moved_out(queens: u64, rows: usize) -> u64 {
    queens << rows & !(((1 << rows) - 1) << 32)
}

/// The subsets of `set` that have `size` members.
fn subsets(set: u32, size: usize) -> impl Iterator<Item = u32> {
    let members: arrayvec::ArrayVec<u32, 32> =
        (0..32).map(|bit| 1 << bit).filter(|bit| set & bit != 0).collect();
    // Gosper's step to the next number with as many ones.
    let next = |&chosen: &u32| {
        let carried = chosen + (chosen & chosen.wrapping_neg());
        Some(carried | (chosen ^ carried) >> (2 + chosen.trailing_zeros()))
    };
    let choices = std::iter::successors(Some((1 << size) - 1), next);
    choices.take_while(move |chosen| chosen >> set.count_ones() == 0).map(move |chosen| {
        let bits = std::iter::successors(Some(chosen), |rest| {
            Some(rest & (rest - 1)).filter(|&rest| rest != 0)
        });
        bits.fold(0, |subset, rest| subset | members[rest.trailing_zeros() as usize])
    })
}

/// Makes the halves for one side of the board.
pub(super) struct Halves {
    blocks: Arc<Blocks>,
    list_length: usize,
    list: Vec<u64>,
    inner: Vec<u64>,
    outer: Vec<u64>,
    /// Makes the outer rows, where those are more than a block.
    further: Option<Box<Self>>,
}

impl Halves {
    pub(super) fn new(blocks: Arc<Blocks>, list_length: usize) -> Self {
        Self {
            blocks,
            list_length,
            list: Vec::new(),
            inner: Vec::new(),
            outer: Vec::new(),
            further: None,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let own = self.list.capacity() + self.inner.capacity() + self.outer.capacity();
        size_of::<u64>() * own + self.further.as_ref().map_or(0, |further| further.bytes())
    }

    /// Hands `reader` the placements on `columns` that a queen in the `middle` row's column leaves, in
    /// lists of about the longest length. Both return whether to go on.
    pub(super) fn for_each_list(
        &mut self,
        columns: u32,
        middle: u32,
        reader: &mut dyn FnMut(&[u64]) -> bool,
    ) -> bool {
        let Self { blocks, list_length, list, inner, outer, further } = self;
        let Blocks { rows, routines, .. } = **blocks;
        let barred = blocks.queen(middle) >> 1 & !(1 << 31);
        list.clear();
        for chosen in subsets(columns, rows) {
            (routines.filter)(blocks.on(chosen), barred, inner);
            let mut join = |rest: &[u64]| {
                // So few at a time cannot carry the list far past its length.
                for rest in rest.chunks(128) {
                    outer.clear();
                    outer.extend(rest.iter().map(|&queens| moved_out(queens, rows)));
                    if barred != 0 {
                        outer.retain(|queens| queens & barred == 0);
                    }
                    (routines.join)(outer, inner, list);
                    if list.len() >= *list_length {
                        if !reader(list) {
                            return false;
                        }
                        list.clear();
                    }
                }
                true
            };
            let goes_on = if (columns ^ chosen).count_ones() as usize <= rows {
                join(blocks.on(columns ^ chosen))
            } else {
                let further = further
                    .get_or_insert_with(|| Box::new(Self::new(blocks.clone(), *list_length)));
                further.for_each_list(columns ^ chosen, 0, &mut join)
            };
            if !goes_on {
                return false;
            }
        }
        list.is_empty() || reader(list)
    }
}
