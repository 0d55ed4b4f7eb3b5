//! What is still possible at a step of a search.

use crate::Fill;

/// A fact about what is still possible. It stands until a later one about the same place or item
/// replaces it, or until its move is taken back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Prospect {
    /// A piece attacks this place.
    Attacked(usize),
    /// At the root: names the values that a place is chosen from, [at most](Self::MOST_VALUES) 25.
    Values { place: usize, names: Vec<String> },
    /// Which of its values a place may still have, with a bit for each, the first lowest.
    Candidates { place: usize, left: u32 },
    /// The same in a few characters, such as `3..900`, where the values are too many to name.
    Range { place: usize, text: String },
    /// At the root: adds something that moves use up. Items are numbered from 0 in this order.
    /// `squares` are the rows and columns of its shape, if it has one.
    Item { name: String, squares: Vec<(usize, usize)>, fill: Option<Fill> },
    /// How many copies of an item can still be used.
    Copies { item: usize, left: u32 },
}

impl Prospect {
    /// More values than this cannot be read in one place.
    pub const MOST_VALUES: usize = 25;
    /// More items than this cannot be taken in at a glance.
    pub const MOST_ITEMS: usize = 64;

    pub(crate) fn place(&self) -> Option<usize> {
        match *self {
            Self::Attacked(place)
            | Self::Values { place, .. }
            | Self::Candidates { place, .. }
            | Self::Range { place, .. } => Some(place),
            Self::Item { .. } | Self::Copies { .. } => None,
        }
    }
}
