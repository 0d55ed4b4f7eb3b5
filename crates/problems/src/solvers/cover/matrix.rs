//! A validated instance: items, and options that use them.

use std::ops::Range;

use crate::names::Names;

/// How often a primary item is to be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) least: u32,
    pub(crate) most: u32,
}

impl Bounds {
    pub(crate) const ONCE: Self = Self { least: 1, most: 1 };
}

/// An item as one option has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Use {
    pub(crate) item: u32,
    /// 0 for none.
    pub(crate) colour: u32,
}

/// Lists that lie end to end.
#[derive(Clone, Debug)]
pub(crate) struct Rows<T> {
    starts: Vec<u32>,
    pub(crate) cells: Vec<T>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { starts: vec![0], cells: Vec::new() }
    }
}

impl<T> Rows<T> {
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn span(&self, row: u32) -> Range<usize> {
        self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize
    }

    #[inline]
    pub(crate) fn row(&self, row: u32) -> &[T] {
        &self.cells[self.span(row)]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len() as u32).map(|row| self.row(row))
    }

    /// Makes a row of the cells pushed since the last.
    pub(crate) fn end_row(&mut self) {
        self.starts.push(self.cells.len() as u32);
    }
}

impl Rows<Use> {
    /// For each item, `label(option, use)` of each of its uses, in order.
    pub(crate) fn by_item<T: Clone + Default>(
        &self,
        items: usize,
        label: impl Fn(u32, Use) -> T,
    ) -> Rows<T> {
        let mut starts = vec![0; items + 1];
        self.cells.iter().for_each(|cell| starts[cell.item as usize + 1] += 1);
        (0..items).for_each(|item| starts[item + 1] += starts[item]);
        let (mut next, mut cells) = (starts.clone(), vec![T::default(); self.cells.len()]);
        for option in 0..self.len() as u32 {
            for &cell in self.row(option) {
                let next = &mut next[cell.item as usize];
                cells[*next as usize] = label(option, cell);
                *next += 1;
            }
        }
        Rows { starts, cells }
    }
}

/// Items and options, numbered as they were given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matrix {
    pub(crate) items: Names,
    /// For each item its bounds, or none if it is secondary.
    pub(crate) bounds: Vec<Option<Bounds>>,
    /// Colour `c` is at `c - 1`.
    pub(crate) colours: Names,
    /// An option that was dropped keeps its number and has no items.
    pub(crate) options: Rows<Use>,
}

impl Matrix {
    pub(crate) fn is_primary(&self, item: u32) -> bool {
        self.bounds[item as usize].is_some()
    }

    pub(crate) fn primaries(&self) -> impl Iterator<Item = u32> {
        (0..self.items.len() as u32).filter(|&item| self.is_primary(item))
    }

    /// Checks increasing numbers of options against the rules.
    pub(crate) fn is_covered_by(&self, options: &[i64]) -> bool {
        let mut colours = vec![Vec::new(); self.items.len()];
        for cell in options.iter().flat_map(|&option| self.options.row(option as u32)) {
            colours[cell.item as usize].push(cell.colour);
        }
        let fits = |(colours, bounds): (&Vec<u32>, &Option<Bounds>)| match bounds {
            Some(bounds) => (bounds.least..=bounds.most).contains(&(colours.len() as u32)),
            None => colours.windows(2).all(|two| two[0] == two[1] && two[0] != 0),
        };
        options.is_sorted_by(|a, b| a < b) && colours.iter().zip(&self.bounds).all(fits)
    }

    /// The same, with some options dropped.
    pub(crate) fn without(&self, is_dropped: impl Fn(u32) -> bool) -> Self {
        let mut options = Rows::default();
        for (option, row) in (0..).zip(self.options.iter()) {
            options.cells.extend_from_slice(if is_dropped(option) { &[] } else { row });
            options.end_row();
        }
        self.with_options(options)
    }

    /// The same items, with other options.
    pub(crate) fn with_options(&self, options: Rows<Use>) -> Self {
        let Self { items, bounds, colours, .. } = self;
        Self { items: items.clone(), bounds: bounds.clone(), colours: colours.clone(), options }
    }

    /// For each item, the options that use it.
    pub(crate) fn options_by_item(&self) -> Rows<u32> {
        self.options.by_item(self.items.len(), |option, _| option)
    }

    pub(crate) fn name(&self, item: u32) -> &str {
        self.items.text(item)
    }

    pub(crate) fn colour(&self, cell: Use) -> Option<&str> {
        cell.colour.checked_sub(1).map(|colour| self.colours.text(colour))
    }

    /// `item` or `item:colour`, in parts.
    pub(crate) fn spelling(&self, cell: Use) -> [&str; 3] {
        let name = self.name(cell.item);
        self.colour(cell).map_or([name, "", ""], |colour| [name, ":", colour])
    }

    /// The items of an option, as they were written.
    pub(crate) fn words(&self, option: u32) -> Vec<String> {
        self.options.row(option).iter().map(|&cell| self.spelling(cell).concat()).collect()
    }

    pub(crate) fn text(&self, option: u32) -> String {
        self.words(option).join(" ")
    }
}
