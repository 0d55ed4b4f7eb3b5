//! What is left of an instance at one node, with its items renumbered as columns.
//!
//! The open primary items come first, in order. Then there is a column for each secondary item and
//! for each of its colours that a live option uses.

use crate::layout::Field;
use crate::sparse::Sparse;

/// A primary column fits in a byte.
pub(super) const MOST_PRIMARIES: usize = 256;

const MOST_COLUMNS: usize = 2048;
/// Counting recurses once for each option of a solution, with a few masks in each frame. This bounds
/// the depth times the size of a frame, in masks' words, which keeps it well within a megabyte.
const MOST_STACK: u64 = 12_000;
const FRAME: u64 = 16;

/// A set of primary columns.
pub(super) type Columns = [u64; MOST_PRIMARIES / 64];

/// A live option.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) option: u32,
    /// Its columns are `start..end` of the cells, those of multiple items from `multiples` on.
    pub(super) start: u32,
    pub(super) multiples: u32,
    pub(super) end: u32,
    /// The exact items that it covers.
    pub(super) exact: Columns,
}

/// A primary item that is not covered exactly once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Multiple {
    pub(super) column: u8,
    /// The difference between its bounds.
    pub(super) slack: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Colour {
    pub(super) column: u16,
    /// The column of its item.
    pub(super) item: u16,
    pub(super) number: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Residue {
    pub(super) rows: Vec<Row>,
    pub(super) cells: Vec<u16>,
    /// For each column, its item and that item's field.
    pub(super) items: Vec<(u32, Field)>,
    pub(super) exact: Columns,
    /// The words of a set of primary columns that are in use.
    pub(super) exact_words: usize,
    pub(super) multiples: Vec<Multiple>,
    pub(super) secondaries: Vec<u16>,
    pub(super) colours: Vec<Colour>,
    /// For each primary column, how many more times it could be covered when this was loaded.
    pub(super) room: Vec<u32>,
    /// For each item of the layout, its column; stale unless `items` agrees.
    columns: Vec<u16>,
    colour_columns: foldhash::HashMap<(u16, u32), u16>,
}

impl Residue {
    /// Takes over the current node of `sparse`, or says that it is too large.
    pub(super) fn load(&mut self, sparse: &mut Sparse) -> bool {
        let open = sparse.open_items();
        let layout = &*sparse.layout;
        self.clear(layout.fields.len());
        let (mut options, mut own) = (Vec::with_capacity(sparse.live() as usize), Vec::new());
        let mut depth = 0;
        for item in open {
            let state = sparse.sets.item(item);
            let column = self.add_column(item, layout.fields[item as usize]) as u8;
            self.columns[item as usize] = column.into();
            self.room.push(state.state);
            depth += u64::from(state.state.min(state.size));
            if layout.is_exact(item) {
                self.exact[usize::from(column / 64)] |= 1 << (column % 64);
                self.exact_words = usize::from(column / 64) + 1;
            } else {
                let bounds = layout.bounds[item as usize];
                self.multiples.push(Multiple { column, slack: bounds.most - bounds.least });
            }
            own.clear();
            sparse.sets.options_of(item, &mut own);
            options
                .extend(own.iter().filter(|&&option| layout.options.row(option)[0].item == item));
        }
        if depth * (FRAME + u64::from(sparse.live() / 64)) > MOST_STACK {
            return false;
        }
        options.sort_unstable();

        for option in options {
            let (start, mut exact) = (self.cells.len() as u32, Columns::default());
            let row = layout.options.row(option);
            for cell in row {
                if !layout.is_primary(cell.item) {
                    let column =
                        self.secondary(cell.item, cell.colour, layout.fields[cell.item as usize]);
                    self.cells.push(column);
                    if self.items.len() > MOST_COLUMNS {
                        return false;
                    }
                } else if layout.is_exact(cell.item) {
                    let column = self.columns[cell.item as usize];
                    self.cells.push(column);
                    exact[usize::from(column / 64)] |= 1 << (column % 64);
                }
            }
            let multiples = self.cells.len() as u32;
            if (multiples - start) < row.len() as u32 {
                let items = row.iter().map(|cell| cell.item);
                let items = items.filter(|&item| layout.is_primary(item) && !layout.is_exact(item));
                self.cells.extend(items.map(|item| self.columns[item as usize]));
            }
            self.rows.push(Row { option, start, multiples, end: self.cells.len() as u32, exact });
        }
        true
    }

    fn clear(&mut self, items: usize) {
        self.rows.clear();
        self.cells.clear();
        self.items.clear();
        (self.exact, self.exact_words) = Default::default();
        self.multiples.clear();
        self.secondaries.clear();
        self.colours.clear();
        self.room.clear();
        self.colour_columns.clear();
        self.columns.resize(items, 0);
    }

    fn add_column(&mut self, item: u32, field: Field) -> u16 {
        self.items.push((item, field));
        self.items.len() as u16 - 1
    }

    fn secondary(&mut self, item: u32, colour: u32, field: Field) -> u16 {
        // A stale column is never one of the item's colours, since those come after its own.
        let mut own = self.columns[item as usize];
        if self.items.get(usize::from(own)).is_none_or(|&(found, _)| found != item) {
            own = self.add_column(item, field);
            self.columns[item as usize] = own;
            self.secondaries.push(own);
        }
        if colour == 0 {
            return own;
        }
        let next = self.items.len() as u16;
        let column = *self.colour_columns.entry((own, colour)).or_insert(next);
        if column == next {
            self.add_column(item, field);
            self.colours.push(Colour { column, item: own, number: colour });
        }
        column
    }
}
