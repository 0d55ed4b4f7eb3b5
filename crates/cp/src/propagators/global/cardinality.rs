//! Global cardinality: each count lies between the items that have its value and those that may, and
//! the counts add up to the items that have any of the values.

use std::ops::Range;

use super::Item;
use crate::propagation::store::{Narrowed, Store};
use crate::propagators::Scratch;

#[derive(Clone, Debug)]
pub(super) struct Cardinality {
    /// Each once, in order.
    values: Box<[i64]>,
    /// For each count, the place of its value.
    places: Box<[usize]>,
    /// For each value, one of its counts.
    counts: Box<[usize]>,
}

impl Cardinality {
    pub(super) fn new(listed: &[i64]) -> Self {
        let mut values = listed.to_vec();
        values.sort_unstable();
        values.dedup();
        let place = |value: &i64| values.partition_point(|other| other < value);
        let places: Box<[_]> = listed.iter().map(place).collect();
        let mut counts = vec![0; values.len()];
        places.iter().enumerate().for_each(|(count, &place)| counts[place] = count);
        Self { values: values.into(), places, counts: counts.into() }
    }

    fn parts<'a>(&self, items: &'a [Item]) -> (&'a [Item], &'a [Item]) {
        items.split_at(items.len() - self.places.len())
    }

    /// The places of the values within an item's bounds.
    #[inline]
    fn within(&self, item: &Item, store: &Store) -> Range<usize> {
        let (low, high) = item.bounds(store);
        self.values.partition_point(|&value| value < low as i64)
            ..self.values.partition_point(|&value| value <= high as i64)
    }

    pub(super) fn filter(
        &self,
        all: &[Item],
        store: &mut Store,
        scratch: &mut Scratch,
    ) -> Narrowed {
        let ((items, counts), values) = (self.parts(all), self.values.len());
        // For each value the fixed items that have it, and then the open ones.
        scratch.space.numbers.clear();
        scratch.space.numbers.resize(2 * values, 0);
        let (mut inside, mut touching) = (0, 0);
        for item in items {
            let (within, mut had) = (self.within(item, store), 0);
            scratch.tick(within.len())?;
            let half = if item.is_fixed(store) { 0 } else { values };
            for place in within.filter(|&at| item.contains(store, self.values[at].into())) {
                scratch.space.numbers[half + place] += 1;
                had += 1;
            }
            inside += i128::from(had == store.size(item.var));
            touching += i128::from(had > 0);
        }

        let tally = |scratch: &Scratch, place: usize| {
            let numbers = &scratch.space.numbers;
            (i128::from(numbers[place]), i128::from(numbers[place] + numbers[values + place]))
        };
        for (count, &place) in counts.iter().zip(&self.places) {
            count.restrict(store, tally(scratch, place))?;
        }
        let each = self.counts.iter().map(|&at| counts[at].bounds(store));
        let (least, most) = each.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        for count in self.counts.iter().map(|&at| &counts[at]) {
            let (low, high) = count.bounds(store);
            count.restrict(store, (high - (most - inside), low + (touching - least)))?;
        }

        for (count, &place) in counts.iter().zip(&self.places) {
            let ((fixed, possible), (low, high)) = (tally(scratch, place), count.bounds(store));
            if fixed == possible || (fixed < high && low < possible) {
                continue;
            }
            scratch.tick(items.len())?;
            let value = self.values[place].into();
            for item in items {
                if !item.is_fixed(store) && item.contains(store, value) {
                    match high == fixed {
                        true => item.remove(store, value)?,
                        false => item.assign(store, value)?,
                    }
                }
            }
        }
        Ok(())
    }

    /// What each fixed count still lacks, and the tally of each open one.
    pub(super) fn residue(&self, all: &[Item], store: &Store, key: &mut Vec<u64>) {
        let (items, counts) = self.parts(all);
        let mut tallies: smallvec::SmallVec<[i64; 32]> = smallvec::smallvec![0; self.values.len()];
        for item in items.iter().filter(|item| item.is_fixed(store)) {
            self.within(item, store).for_each(|place| tallies[place] += 1);
        }
        let lacking = |at: usize| match counts.get(at) {
            Some(count) => {
                (count.value(store).unwrap_or(0) as i64 - tallies[self.places[at]]) as u32
            }
            None => 0,
        };
        let pairs = (0..counts.len()).step_by(2);
        key.extend(pairs.map(|at| u64::from(lacking(at)) << 32 | u64::from(lacking(at + 1))));
    }

    /// How many tallies each value can have, unless the items are few.
    pub(super) fn tallies(&self, all: &[Item], store: &Store, few: usize) -> Option<Vec<u128>> {
        let (items, counts) = self.parts(all);
        let open = items.iter().filter(|item| !item.is_fixed(store)).count();
        let tallies =
            counts.iter().map(|count| count.max(store).clamp(0, open as i128) as u128 + 1);
        (open > few).then(|| tallies.collect())
    }
}
