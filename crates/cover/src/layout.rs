//! The matrix as the fast searches want it, and the keys of its subproblems.
//!
//! Primary items come first, in the order that breaks ties between them. Each item has a field in a
//! string of bits, and the string is a subproblem's key:
//!
//! | The item                 | Its field                          |
//! | ------------------------ | ---------------------------------- |
//! | has no live option       | 0                                  |
//! | is primary               | how many more times it may be used |
//! | is secondary and free    | 1                                  |
//! | is bound to a colour     | that colour's number, from 2       |
//!
//! An option is live exactly if all its fields allow it, so equal keys mean equal subproblems,
//! however they were reached. The one exception is an item half way through taking and leaving out
//! its options; the key then also names the next of them.

use backtrail::{Outcome, Reservation, Run};
use backtrail_solver::Rows;

use super::matrix::{Bounds, Matrix, Use};

/// The field of a secondary item that any option may use.
pub(crate) const FREE: u32 = 1;

/// Where an item's field lies. It never straddles two words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    pub word: u32,
    pub shift: u8,
    bits: u8,
}

impl Field {
    #[inline]
    pub(crate) fn write(self, words: &mut [u64], value: u32) {
        let word = &mut words[self.word as usize];
        *word = *word & !(((1 << self.bits) - 1) << self.shift) | u64::from(value) << self.shift;
    }
}

/// What a key leaves out after its last word.
#[derive(Clone, Copy)]
pub(crate) enum Tail {
    Zeros,
    AsAtTheRoot,
}

/// Makes `key` of the words of a bit string from `first` on. `at_hand` is an item that is half way
/// through its options, and the next of them.
#[inline]
pub(crate) fn write_key(
    key: &mut Vec<u64>,
    (first, words, tail): (usize, &[u64], Tail),
    at_hand: Option<(u32, u32)>,
) {
    key.clear();
    key.push((first as u64) << 2 | (tail as u64) << 1 | u64::from(at_hand.is_some()));
    key.extend(at_hand.map(|(item, option)| u64::from(item) << 32 | u64::from(option)));
    key.extend_from_slice(words);
}

/// An option as one item has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Member {
    pub option: u32,
    pub colour: u32,
}

#[derive(Debug)]
pub struct Layout {
    /// Those of the primary items.
    pub bounds: Vec<Bounds>,
    /// Options keep their numbers and start with a primary item. Each item numbers its own colours.
    pub options: Rows<Use>,
    /// For each item, its options in order.
    pub members: Rows<Member>,
    pub fields: Vec<Field>,
    pub(crate) key_words: usize,
    _memory: Reservation,
}

impl Layout {
    /// `order` is the primary items. The memory reserved covers a search on each of `threads`.
    pub fn new(matrix: &Matrix, order: &[u32], threads: usize, run: &Run) -> Outcome<Self> {
        let (items, cells) = (matrix.items.len(), matrix.options.cells.len());
        let shared = 16 * cells + 4 * matrix.options.len() + 24 * items;
        let memory =
            run.reserve(shared + threads * (8 * cells + 5 * matrix.options.len() + 128 * items))?;

        let mut numbers = vec![0; items];
        let secondaries = (0..items as u32).filter(|&item| !matrix.is_primary(item));
        for (number, item) in (0..).zip(order.iter().copied().chain(secondaries)) {
            numbers[item as usize] = number;
        }
        let bounds: Vec<_> =
            order.iter().filter_map(|&item| matrix.bounds[item as usize]).collect();
        let mut largest: Vec<u32> = bounds.iter().map(|bounds| bounds.most).collect();
        largest.resize(items, FREE);

        let mut options = Rows::default();
        options.cells.reserve_exact(cells);
        let mut colours = foldhash::HashMap::default();
        for (option, row) in (0u32..).zip(matrix.options.iter()) {
            let start = options.cells.len();
            for cell in row {
                let item = numbers[cell.item as usize];
                let next_colour = || {
                    largest[item as usize] += 1;
                    largest[item as usize]
                };
                let colour = match cell.colour {
                    0 => 0,
                    colour => *colours.entry((item, colour)).or_insert_with(next_colour),
                };
                options.cells.push(Use { item, colour });
            }
            let own = &mut options.cells[start..];
            if own.iter().any(|cell| largest[cell.item as usize] == 0) {
                options.cells.truncate(start);
            } else if let Some(first) = (0..own.len()).min_by_key(|&at| own[at].item) {
                own.swap(0, first);
            }
            options.end_row();
            if option.is_multiple_of(1 << 12) {
                run.check()?;
            }
        }
        let members = options
            .transposed(items, |option, cell| (cell.item, Member { option, colour: cell.colour }));
        run.check()?;
        let (fields, key_words) = lay_fields(&options, &largest, bounds.len());
        Ok(Self { bounds, options, members, fields, key_words, _memory: memory })
    }

    #[inline]
    pub fn is_primary(&self, item: u32) -> bool {
        (item as usize) < self.bounds.len()
    }

    /// Whether a primary item is covered exactly once.
    #[inline]
    pub fn is_exact(&self, item: u32) -> bool {
        self.bounds[item as usize] == Bounds::ONCE
    }
}

/// A secondary item's field follows the last primary item that can start an option of it, so that
/// the fields which a sweep is changing lie close together.
fn lay_fields(options: &Rows<Use>, largest: &[u32], primaries: usize) -> (Vec<Field>, usize) {
    let mut places: Vec<u32> = (0..primaries as u32).collect();
    places.resize(largest.len(), 0);
    for row in options.iter() {
        for cell in row.iter().filter(|cell| cell.item as usize >= primaries) {
            places[cell.item as usize] = places[cell.item as usize].max(row[0].item);
        }
    }
    let mut items: Vec<usize> = (0..largest.len()).collect();
    items.sort_by_key(|&item| places[item]);
    let (mut fields, mut word, mut shift) = (vec![Field::default(); largest.len()], 0, 0);
    for item in items {
        let bits = largest[item].max(1).ilog2() as u8 + 1;
        if shift + bits > 64 {
            (word, shift) = (word + 1, 0);
        }
        fields[item] = Field { word, shift, bits };
        shift += bits;
    }
    (fields, word as usize + 1)
}
