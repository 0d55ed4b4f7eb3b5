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

use backtrail_solver::cache_policy::{CachePolicy, Size};

use super::bits::{Bits, both, clear, lowest, meet, ones};
use super::cpu::Instructions;
use super::residue::{Columns, MOST_PRIMARIES, Residue, Row};

/// The widths, in words, for which the kernels are compiled. See [`with_width`].
pub(super) const WIDTHS: [usize; 10] = [1, 2, 3, 4, 8, 12, 16, 24, 32, 64];
pub(super) const WIDEST: usize = WIDTHS[WIDTHS.len() - 1];
/// How many of the next open items a sweep checks for having an option left.
const LOOKAHEAD: usize = 24;

/// Evaluates `$body` with the constant `$W` set to `WIDTHS[$index]`.
macro_rules! with_width {
    ($index:expr, $W:ident => $body:expr) => {
        with_width!($index, $W => $body, 0 1 2 3 4 5 6 7 8 9)
    };
    ($index:expr, $W:ident => $body:expr, $($each:literal)*) => {
        match $index {
            $($each => {
                const $W: usize = $crate::masks::sheet::WIDTHS[$each];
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
pub(super) type Room = [u32; MOST_PRIMARIES];

#[derive(Clone, Debug)]
#[repr(C, align(32))]
pub(super) struct Node {
    pub(super) live: [u64; WIDEST],
    /// The open exact items.
    pub(super) open: Columns,
    /// The ways to go on, none at a solution, and the column to branch on.
    pub(super) ways: u32,
    pub(super) column: u8,
    pub(super) exact: bool,
    /// Whether that column has already taken or left out an option.
    pub(super) half_way: bool,
}

impl Node {
    pub(super) const BLANK: Self =
        Self { live: [0; WIDEST], open: [0; _], ways: 0, column: 0, exact: true, half_way: false };

    #[inline(always)]
    pub(super) fn live<const W: usize>(&self) -> &[u64; W] {
        self.live.first_chunk().expect("no sheet is wider")
    }
}

/// A node that has been reached, and is still to be expanded.
pub(super) struct Draft<const W: usize> {
    pub(super) live: [u64; W],
    pub(super) open: Columns,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    /// The columns, end to end. There is one for each byte, which spares checking a primary's index.
    words: Vec<u64>,
    /// For each bit, its row of the residue.
    pub(super) rows: Vec<u16>,
    /// The columns that were still of use when it was last redrawn. The others are blank.
    columns: Vec<u16>,
}

impl Sheet {
    fn resize(&mut self, residue: &Residue, width: usize) {
        let words = residue.items.len().max(MOST_PRIMARIES) * width;
        self.words.resize(self.words.len().max(words), 0);
    }

    /// Draws all of the residue.
    pub(super) fn draw(&mut self, residue: &Residue, width: usize) {
        self.resize(residue, width);
        self.rows.clear();
        self.rows.extend(0..residue.rows.len() as u16);
        let words = &mut self.words[..residue.items.len() * width];
        words.fill(0);
        for (bit, row) in residue.rows.iter().enumerate() {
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
    pub(super) fn column(&self, column: usize, width: usize) -> &[u64] {
        &self.words[column * width..][..width]
    }

    /// Draws the node's live options from a wider sheet, and moves the node here.
    #[inline(always)]
    pub(super) fn redraw<I: Instructions>(
        &mut self,
        (wider, from): (&Sheet, usize),
        width: usize,
        node: &mut Node,
        (residue, instructions): (&Residue, I),
    ) {
        instructions.run(
            #[inline(always)]
            move || {
                self.resize(residue, width);
                self.rows.clear();
                self.columns.clear();
                for column in Bits::of(&node.open[..residue.exact_words]) {
                    self.columns.push(column as u16);
                }
                self.columns.extend(residue.multiples.iter().map(|item| u16::from(item.column)));
                self.columns.extend(residue.room.len() as u16..residue.items.len() as u16);
                self.words[..residue.items.len() * width].fill(0);

                for (word, &live) in node.live[..from].iter().enumerate() {
                    if live == 0 {
                        continue;
                    }
                    let (at, shift) = (self.rows.len() / 64, self.rows.len() % 64);
                    let spills = shift + live.count_ones() as usize > 64;
                    let (old, new) = (&wider.words[word..], &mut self.words[at..]);
                    for column in self.columns.iter().map(|&column| usize::from(column)) {
                        let packed = instructions.extract(old[column * from], live);
                        new[column * width] |= packed << shift;
                        if spills {
                            new[column * width + 1] = packed >> (64 - shift);
                        }
                    }
                    let (rows, mut rest) = (&wider.rows[64 * word..], live);
                    self.rows.extend((0..live.count_ones()).map(|_| {
                        let bit = rest.trailing_zeros();
                        rest &= rest - 1;
                        rows[bit as usize]
                    }));
                }
                for (word, live) in node.live[..width].iter_mut().enumerate() {
                    [*live] = lowest(self.rows.len().saturating_sub(64 * word));
                }
            },
        );
    }

    #[inline(always)]
    pub(super) fn view<'a, const W: usize>(&'a self, residue: &'a Residue) -> View<'a, W> {
        let columns = self.words.as_chunks().0;
        let primaries = columns.first_chunk().expect("a sheet has a column for each byte");
        View { sheet: self, residue, columns, primaries }
    }
}

/// A sheet whose width is known.
#[derive(Clone, Copy)]
pub(super) struct View<'a, const W: usize> {
    pub(super) sheet: &'a Sheet,
    residue: &'a Residue,
    columns: &'a [[u64; W]],
    primaries: &'a [[u64; W]; MOST_PRIMARIES],
}

impl<'a, const W: usize> View<'a, W> {
    /// The live options of the node's column.
    #[inline(always)]
    pub(super) fn choices(&self, node: &Node) -> [u64; W] {
        both(node.live(), &self.primaries[usize::from(node.column)])
    }

    #[inline(always)]
    pub(super) fn row(&self, bit: usize) -> &'a Row {
        &self.residue.rows[usize::from(self.sheet.rows[bit])]
    }

    /// Clears what the row covers and rules out. [`give_back`] undoes the change to `room`.
    #[inline(always)]
    pub(super) fn take(&self, row: &Row, draft: &mut Draft<W>, room: &mut Room) {
        let cells = &self.residue.cells;
        clear(&mut draft.open, &row.exact);
        for &column in &cells[row.start as usize..row.multiples as usize] {
            clear(&mut draft.live, &self.columns[usize::from(column)]);
        }
        if row.multiples < row.end {
            for &column in &cells[row.multiples as usize..row.end as usize] {
                let column = usize::from(column as u8);
                room[column] -= 1;
                if room[column] == 0 {
                    clear(&mut draft.live, &self.primaries[column]);
                }
            }
        }
    }

    /// Makes `child` of the draft, branching on the item with the fewest ways or, in a `sweep`, the
    /// first. Says whether every item can still be covered, though a sweep looks only at the next.
    #[inline(always)]
    pub(super) fn expand(
        &self,
        parent: &Node,
        (Draft { live, open }, room): (&Draft<W>, &Room),
        sweep: bool,
        child: &mut Node,
    ) -> bool {
        let size = |column: usize| ones(&both(live, &self.primaries[column % MOST_PRIMARIES]));
        let is_dead = |column: usize| !meet(live, &self.primaries[column % MOST_PRIMARIES]);
        let columns = || Bits::of(&open[..self.residue.exact_words]);
        // Most children are dead ends, and on a wide sheet it is quicker to see that than to count.
        if sweep {
            for column in columns().take(LOOKAHEAD) {
                if is_dead(column) {
                    return false;
                }
            }
        } else if W >= 4 {
            for column in columns() {
                if is_dead(column) {
                    return false;
                }
            }
        }
        // `ways << 8 | column`
        let mut best = u32::MAX;
        for column in columns() {
            best = best.min(size(column) << 8 | column as u32);
            if sweep || W >= 4 && best >> 8 == 1 {
                break;
            }
        }
        if best >> 8 == 0 {
            return false;
        }
        (child.exact, child.half_way) = (true, false);
        for multiple in &self.residue.multiples {
            let column = usize::from(multiple.column);
            let (size, need) = (size(column), room[column].saturating_sub(multiple.slack));
            let Some(spare) = size.checked_sub(need) else { return false };
            let own = (spare + 1) << 8 | u32::from(multiple.column);
            let at_hand = !parent.exact && parent.column == multiple.column;
            let better = if sweep { multiple.column <= best as u8 } else { own < best };
            if size > 0 && !child.half_way && (at_hand || better) {
                (best, child.exact, child.half_way) = (own, false, at_hand);
            }
        }
        child.live[..W].copy_from_slice(live);
        child.open = *open;
        child.column = best as u8;
        child.ways = if best == u32::MAX { 0 } else { best >> 8 };
        true
    }

    /// The index of a narrower width, if drawing a sheet of it for the node is likely to pay.
    #[inline(always)]
    pub(super) fn narrower(
        &self,
        (node, live): (&Node, u32),
        policy: &CachePolicy,
        instructions: impl Instructions,
    ) -> Option<usize> {
        let (index, residue) = (width_for(live), self.residue);
        if W == 1 || WIDTHS[index] == W {
            return None;
        }
        // Both in words scanned.
        let primaries = ones(&node.open) as usize + residue.multiples.len();
        let columns = primaries + residue.items.len() - residue.room.len();
        let (per_word, per_option) =
            if instructions.extracts_quickly() { (10, 8) } else { (24, 40) };
        let price = 400 + per_word * columns * W + per_option * live as usize;
        let saving =
            policy.expected(Size::of(live)) * (primaries * (W - WIDTHS[index])) as i32 as f32;
        (saving > price as i32 as f32).then_some(index)
    }
}

/// Undoes what taking a row did to `room`.
#[inline(always)]
pub(super) fn give_back(residue: &Residue, row: &Row, room: &mut Room) {
    if row.multiples < row.end {
        for &column in &residue.cells[row.multiples as usize..row.end as usize] {
            room[usize::from(column as u8)] += 1;
        }
    }
}
