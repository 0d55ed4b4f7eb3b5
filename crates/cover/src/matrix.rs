//! A validated instance: items, and options that use them.

use backtrail_graph::names::Names;
use backtrail_solver::Rows;

/// How often a primary item is to be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub least: u32,
    pub most: u32,
}

impl Bounds {
    pub const ONCE: Self = Self { least: 1, most: 1 };
}

/// An item as one option has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub item: u32,
    /// 0 for none.
    pub colour: u32,
}

/// Items and options, numbered as they were given.
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    pub items: Names,
    /// For each item its bounds, or none if it is secondary.
    pub bounds: Vec<Option<Bounds>>,
    /// Colour `c` is at `c - 1`.
    pub colours: Names,
    /// An option that was dropped keeps its number and has no items.
    pub options: Rows<Use>,
}

impl Matrix {
    pub fn is_primary(&self, item: u32) -> bool {
        self.bounds[item as usize].is_some()
    }

    pub fn primaries(&self) -> impl Iterator<Item = u32> {
        (0..self.items.len() as u32).filter(|&item| self.is_primary(item))
    }

    /// Checks increasing numbers of options against the rules.
    pub fn is_covered_by(&self, options: &[i64]) -> bool {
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
    pub fn without(&self, is_dropped: impl Fn(u32) -> bool) -> Self {
        let mut options = Rows::default();
        for (option, row) in (0..).zip(self.options.iter()) {
            options.cells.extend_from_slice(if is_dropped(option) { &[] } else { row });
            options.end_row();
        }
        self.with_options(options)
    }

    /// The same items, with other options.
    pub fn with_options(&self, options: Rows<Use>) -> Self {
        let Self { items, bounds, colours, .. } = self;
        Self { items: items.clone(), bounds: bounds.clone(), colours: colours.clone(), options }
    }

    /// For each item, the options that use it.
    pub fn options_by_item(&self) -> Rows<u32> {
        self.options.transposed(self.items.len(), |option, cell| (cell.item, option))
    }

    pub fn name(&self, item: u32) -> &str {
        self.items.text(item)
    }

    pub fn colour(&self, cell: Use) -> Option<&str> {
        cell.colour.checked_sub(1).map(|colour| self.colours.text(colour))
    }

    /// `item` or `item:colour`, in parts.
    pub fn spelling(&self, cell: Use) -> [&str; 3] {
        let name = self.name(cell.item);
        self.colour(cell).map_or([name, "", ""], |colour| [name, ":", colour])
    }

    /// The items of an option, as they were written.
    pub fn words(&self, option: u32) -> Vec<String> {
        self.options.row(option).iter().map(|&cell| self.spelling(cell).concat()).collect()
    }

    pub fn text(&self, option: u32) -> String {
        self.words(option).join(" ")
    }
}
