//! Sets of options as bit masks of `W` words, and the step from a node to its child.
//!
//! ```text
//!              bit: 0 1 2 3 4 5    a bit for each option that was live when the sheet was drawn
//! item a            1 . 1 . . 1    the options that use it
//! item s            . 1 1 1 . .
//! colour s:red      . . 1 . . .    the options that use s otherwise
//! live              1 1 . 1 . 1    one mask for each node
//! ```
//!
//! Taking an option clears its columns from the live mask, and an item's options are counted by a
//! population count, so nothing has to be undone. As the live bits thin out, a narrower sheet is
//! drawn for them.

use super::residue::{MOST_PRIMARIES, Residue};
use crate::cover::ledger::{Ledger, Size};

/// The widths, in words, for which the kernels are compiled. See [`with_width`].
pub(super) const WIDTHS: [usize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 32, 64];
pub(super) const WIDEST: usize = WIDTHS[WIDTHS.len() - 1];
/// A byte is always a valid index of a primary column, which spares checking it.
const BYTES: usize = MOST_PRIMARIES + 1;
/// What drawing one bit costs, in words scanned.
const DRAWING_PRICE: f32 = 3.0;

/// Evaluates `$body` with the constant `$W` set to `WIDTHS[$index]`.
macro_rules! with_width {
    ($index:expr, $W:ident => $body:expr) => {
        with_width!($index, $W => $body, 0 1 2 3 4 5 6 7 8 9)
    };
    ($index:expr, $W:ident => $body:expr, $($each:literal)*) => {
        match $index {
            $($each => {
                const $W: usize = $crate::cover::masks::sheet::WIDTHS[$each];
                $body
            })*
            _ => unreachable!("an index into WIDTHS"),
        }
    };
}
pub(super) use with_width;

/// The index of the narrowest width that holds so many options.
#[inline(always)]
pub(super) fn width_for(options: u32) -> usize {
    const BY_WORDS: [u8; WIDEST + 1] = {
        let (mut table, mut words) = ([0; WIDEST + 1], 1);
        while words <= WIDEST {
            let narrower = table[words - 1];
            table[words] = narrower + (WIDTHS[narrower as usize] < words) as u8;
            words += 1;
        }
        table
    };
    BY_WORDS[options.div_ceil(64) as usize].into()
}

/// For each primary column of a multiple item, how many more times it may be covered.
pub(super) type Room = [u32; BYTES];

#[derive(Clone, Debug)]
pub(super) struct Node {
    live: [u64; WIDEST],
    /// The columns of the open exact items, in order.
    open: [u8; BYTES],
    open_count: usize,
    /// The column to branch on, and its ways to go on: none at a solution.
    pub(super) column: u8,
    pub(super) ways: u32,
    pub(super) exact: bool,
    /// Whether that column has already taken or left out an option.
    pub(super) half_way: bool,
}

impl Node {
    pub(super) const BLANK: Self = Self {
        live: [0; WIDEST],
        open: [0; BYTES],
        open_count: 0,
        column: 0,
        ways: 0,
        exact: true,
        half_way: false,
    };

    /// The node at which `residue` was loaded, still to be surveyed.
    pub(super) fn root(residue: &Residue) -> Self {
        let mut node = Self { open_count: residue.exact.len(), ..Self::BLANK };
        node.open[..node.open_count].copy_from_slice(&residue.exact);
        node.fill(residue.rows.len(), WIDEST);
        node
    }

    #[inline(always)]
    pub(super) fn live<const W: usize>(&self) -> [u64; W] {
        std::array::from_fn(|word| self.live[word])
    }

    #[inline(always)]
    pub(super) fn open(&self) -> &[u8] {
        &self.open[..self.open_count]
    }

    #[inline(always)]
    fn fill(&mut self, options: usize, words: usize) {
        for (word, live) in self.live[..words].iter_mut().enumerate() {
            *live = !u64::MAX.unbounded_shl(options.saturating_sub(64 * word) as u32);
        }
    }
}

#[inline(always)]
pub(super) fn both<const W: usize>(one: &[u64; W], other: &[u64; W]) -> [u64; W] {
    let mut both = *one;
    (0..W).for_each(|word| both[word] &= other[word]);
    both
}

#[inline(always)]
pub(super) fn clear<const W: usize>(mask: &mut [u64; W], gone: &[u64; W]) {
    (0..W).for_each(|word| mask[word] &= !gone[word]);
}

#[inline(always)]
pub(super) fn ones<const W: usize>(mask: &[u64; W]) -> u32 {
    let mut ones = 0;
    for word in mask {
        ones += word.count_ones();
    }
    ones
}

#[inline(always)]
pub(super) fn meet<const W: usize>(one: &[u64; W], other: &[u64; W]) -> bool {
    let mut any = 0;
    (0..W).for_each(|word| any |= one[word] & other[word]);
    any != 0
}

/// The positions of the set bits, lowest first.
pub(super) struct Bits<const W: usize> {
    mask: [u64; W],
    /// A bit for each word of `mask` that is not zero.
    words: u64,
}

impl<const W: usize> Bits<W> {
    #[inline(always)]
    pub(super) fn of(mask: [u64; W]) -> Self {
        let mut words = 0;
        (0..W).for_each(|word| words |= u64::from(mask[word] != 0) << word);
        Self { mask, words }
    }
}

impl<const W: usize> Iterator for Bits<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let at = self.words.trailing_zeros() as usize;
        let word = self.mask.get_mut(at)?;
        let bit = word.trailing_zeros() as usize;
        *word &= word.wrapping_sub(1);
        self.words &= self.words.wrapping_sub(u64::from(*word == 0));
        Some(64 * at + bit)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    /// The columns, end to end.
    words: Vec<u64>,
    /// For each bit, its row of the residue.
    pub(super) rows: Vec<u16>,
}

impl Sheet {
    /// Draws the columns for `self.rows`.
    pub(super) fn draw(&mut self, residue: &Residue, width: usize) {
        self.words.resize(self.words.len().max(residue.items.len().max(BYTES) * width), 0);
        let words = &mut self.words[..residue.items.len() * width];
        words.fill(0);
        for (bit, &row) in self.rows.iter().enumerate() {
            let row = residue.rows[usize::from(row)];
            for &column in &residue.cells[row.start as usize..row.end as usize] {
                words[usize::from(column) * width + bit / 64] |= 1 << (bit % 64);
            }
        }
        let pairs = residue.colours.iter().flat_map(|colour| {
            let (item, own) = (usize::from(colour.item), usize::from(colour.column));
            (0..width).map(move |word| (item * width + word, own * width + word))
        });
        pairs.clone().for_each(|(item, own)| words[item] |= words[own]);
        pairs.for_each(|(item, own)| words[own] ^= words[item]);
    }

    #[inline(always)]
    pub(super) fn view<'a, const W: usize>(&'a self, residue: &'a Residue) -> View<'a, W> {
        let columns = self.words.as_chunks().0;
        let primaries = columns.first_chunk().expect("a sheet has a column for each byte");
        View { residue, columns, primaries, rows: &self.rows }
    }
}

/// A sheet whose width is known.
#[derive(Clone, Copy)]
pub(super) struct View<'a, const W: usize> {
    pub(super) residue: &'a Residue,
    pub(super) columns: &'a [[u64; W]],
    primaries: &'a [[u64; W]; BYTES],
    pub(super) rows: &'a [u16],
}

impl<const W: usize> View<'_, W> {
    /// The live options of the node's column.
    #[inline(always)]
    pub(super) fn choices(&self, node: &Node) -> [u64; W] {
        both(&node.live(), &self.primaries[usize::from(node.column)])
    }

    /// Clears what the option at `bit` rules out, and returns its row. [`give_back`] undoes it.
    #[inline(always)]
    pub(super) fn take(&self, bit: usize, live: &mut [u64; W], room: &mut Room) -> usize {
        let at = usize::from(self.rows[bit]);
        let (row, cells) = (&self.residue.rows[at], &self.residue.cells);
        for &column in &cells[row.start as usize..row.multiples as usize] {
            clear(live, &self.columns[usize::from(column)]);
        }
        if row.multiples < row.end {
            for &column in &cells[row.multiples as usize..row.end as usize] {
                let column = usize::from(column as u8);
                room[column] -= 1;
                if room[column] == 0 {
                    clear(live, &self.primaries[column]);
                }
            }
        }
        at
    }

    /// Makes `child` the node with these live options, after a move from `parent` that covered
    /// `covered` exact items. Says whether every item can still be covered.
    #[inline(always)]
    pub(super) fn survey(
        &self,
        (parent, covered): (&Node, u32),
        (live, room): (&[u64; W], &Room),
        child: &mut Node,
    ) -> bool {
        // `ways << 8 | column`, less one way, so that an item with none comes last.
        let mut best = u32::MAX;
        let mut kept = 0u8;
        for &column in parent.open() {
            let ways = ones(&both(live, &self.primaries[usize::from(column)]));
            child.open[usize::from(kept)] = column;
            kept = kept.wrapping_add(u8::from(ways > 0));
            best = best.min(ways.wrapping_sub(1) << 8 | u32::from(column));
        }
        // The items just covered have no options left, and no others may be without.
        if usize::from(kept) + covered as usize != parent.open_count {
            return false;
        }
        best = if kept == 0 { u32::MAX } else { best };
        (child.exact, child.half_way) = (true, false);
        for multiple in &self.residue.multiples {
            let column = usize::from(multiple.column);
            let size = ones(&both(live, &self.primaries[column]));
            let Some(spare) = size.checked_sub(room[column].saturating_sub(multiple.slack)) else {
                return false;
            };
            let own = spare << 8 | u32::from(multiple.column);
            let at_hand = !parent.exact && parent.column == multiple.column;
            if size > 0 && !child.half_way && (at_hand || own < best) {
                (best, child.exact, child.half_way) = (own, false, at_hand);
            }
        }
        child.live[..W].copy_from_slice(live);
        child.open_count = kept.into();
        child.column = best as u8;
        child.ways = if best == u32::MAX { 0 } else { (best >> 8) + 1 };
        true
    }

    /// The index of a narrower width, if drawing a sheet of it for the node is likely to pay.
    #[inline(always)]
    pub(super) fn narrower(&self, node: &Node, live: u32, ledger: &Ledger) -> Option<usize> {
        let (index, residue) = (width_for(live), self.residue);
        let scanned = (node.open_count + residue.multiples.len()) * (W - WIDTHS[index]);
        let drawn = live as usize * residue.mean_length + residue.items.len() * WIDTHS[index] / 4;
        let saving = ledger.expected(Size::of(live)) * scanned as i32 as f32;
        (saving > DRAWING_PRICE * drawn as i32 as f32).then_some(index)
    }

    /// Draws `sheet` for the node's live options, and moves the node to it.
    #[inline(always)]
    pub(super) fn redraw(&self, node: &mut Node, sheet: &mut Sheet, width: usize) {
        sheet.rows.clear();
        for bit in Bits::of(node.live::<W>()) {
            sheet.rows.push(self.rows[bit]);
        }
        sheet.draw(self.residue, width);
        node.fill(sheet.rows.len(), width);
    }
}

/// Undoes what taking a row did to `room`.
#[inline(always)]
pub(super) fn give_back(residue: &Residue, row: usize, room: &mut Room) {
    let row = &residue.rows[row];
    if row.multiples < row.end {
        for &column in &residue.cells[row.multiples as usize..row.end as usize] {
            room[usize::from(column as u8)] += 1;
        }
    }
}
