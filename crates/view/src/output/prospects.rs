//! What is still possible, as the viewer's `page/prospects.js` reads it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Fill, Prospect};

/// A key is four times a place or an item, and one of these.
const ATTACKED: u32 = 0;
const CANDIDATES: u32 = 1;
const RANGE: u32 = 2;
const COPIES: u32 = 3;

#[derive(Serialize)]
struct Item {
    name: String,
    squares: Vec<(usize, usize)>,
    fill: Option<String>,
}

#[derive(Default, Serialize)]
pub(super) struct Prospects {
    values: BTreeMap<usize, Vec<String>>,
    items: Vec<Item>,
    /// For each node that changes something: its offset, a number of changes, and each key and value.
    changes: Vec<u32>,
    /// The offset of the last node that they are known for.
    last: u32,
}

impl Prospects {
    /// Adds those of the node with this offset. `number` gives a text its number.
    pub(super) fn add(
        &mut self,
        offset: u32,
        prospects: Vec<Prospect>,
        mut number: impl FnMut(String) -> u32,
    ) {
        let mut changes = Vec::new();
        for prospect in prospects {
            let (kind, subject, value) = match prospect {
                Prospect::Attacked(place) => (ATTACKED, place, 1),
                Prospect::Candidates { place, left } => (CANDIDATES, place, left),
                Prospect::Range { place, text } => (RANGE, place, number(text)),
                Prospect::Copies { item, left } => (COPIES, item, left),
                Prospect::Values { place, mut names } => {
                    names.truncate(Prospect::MOST_VALUES);
                    self.values.insert(place, names);
                    continue;
                }
                Prospect::Item { name, squares, fill } => {
                    self.items.push(Item { name, squares, fill: fill.map(Fill::style) });
                    continue;
                }
            };
            let key = u32::try_from(subject).ok().and_then(|subject| subject.checked_mul(4));
            changes.extend(key.into_iter().flat_map(|key| [key + kind, value]));
        }
        if !changes.is_empty() {
            self.changes.extend([offset, changes.len() as u32 / 2]);
            self.changes.extend(changes);
        }
        self.last = offset;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.changes[..])
    }
}
