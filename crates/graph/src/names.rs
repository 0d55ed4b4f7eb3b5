//! Distinct names, numbered in the order in which they came.
//!
//! Reading a large file is mostly looking names up, and that is mostly waiting for memory. So a short
//! name is found in one slot, without following any pointer, and a reader can [ask](Names::expect) for the
//! slots of the next few lines ahead of time.

use std::hash::BuildHasher;

use backtrail_solver::prefetch::prefetch;
use foldhash::fast::RandomState;

/// Readers look so many lines ahead.
pub const LINES_AHEAD: usize = 16;
const LONGEST_SHORT: usize = 11;
/// With fewer slots, the table stays in the cache.
const MANY_SLOTS: usize = 1 << 15;

/// From the low bits up: a short name's bytes, or a long one's hash; its length and one, or 255 for a long
/// one; and in the last 32 bits its number. A vacant slot is all zeros.
type Slot = [u64; 2];

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// The names end to end, and where each ends.
    text: String,
    ends: Vec<usize>,
    /// Linear probing, in a power of two of slots. Names go in by their numbers, so the last can be taken out.
    slots: Vec<Slot>,
    hasher: RandomState,
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn text(&self, number: u32) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[number as usize]]
    }

    /// The name's slot, less its number, and the first place to look for it.
    #[inline]
    fn key(&self, name: &str) -> (Slot, usize) {
        let key = if name.len() <= LONGEST_SHORT {
            let (low, high) = name.as_bytes().split_at(name.len().min(8));
            let word =
                |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
            [word(low), word(high) | (name.len() as u64 + 1) << 24]
        } else {
            [self.hasher.hash_one(name), 0xff << 24]
        };
        (key, self.hasher.hash_one((key[0], key[1])) as usize & self.slots.len().wrapping_sub(1))
    }

    /// The name's place, or the vacant one where it belongs. There must be slots.
    #[inline]
    fn seek(&self, name: &str) -> (Slot, usize) {
        let (key, mut place) = self.key(name);
        loop {
            let [low, high] = self.slots[place];
            let is_same = [low, high & u64::from(u32::MAX)] == key
                && (name.len() <= LONGEST_SHORT || self.text((high >> 32) as u32) == name);
            if is_same || high == 0 {
                return (key, place);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    /// Has the slots of these names fetched, where that pays.
    #[inline]
    pub fn expect<'a>(&self, names: impl Iterator<Item = &'a str>) {
        if self.slots.len() >= MANY_SLOTS {
            names.for_each(|name| prefetch(&self.slots[self.key(name).1]));
        }
    }

    #[inline]
    pub fn number(&self, name: &str) -> Option<u32> {
        let [_, high] = (!self.slots.is_empty()).then(|| self.slots[self.seek(name).1])?;
        (high != 0).then_some((high >> 32) as u32)
    }

    /// Adds a name that is not yet here.
    pub fn push(&mut self, name: &str) -> u32 {
        let number = self.len() as u32;
        if 3 * self.len() >= 2 * self.slots.len() {
            self.slots = vec![[0; 2]; (2 * self.slots.len()).max(8)];
            for known in 0..number {
                self.expect(
                    (known + LINES_AHEAD as u32..number).take(1).map(|later| self.text(later)),
                );
                self.enter(known);
            }
        }
        self.text.push_str(name);
        self.ends.push(self.text.len());
        self.enter(number);
        number
    }

    fn enter(&mut self, number: u32) {
        let ([low, high], place) = self.seek(self.text(number));
        self.slots[place] = [low, high | u64::from(number) << 32];
    }

    pub fn truncate(&mut self, length: usize) {
        for number in (length..self.len()).rev() {
            let (_, place) = self.seek(self.text(number as u32));
            self.slots[place] = [0; 2];
        }
        self.ends.truncate(length);
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn it_agrees_with_a_list() {
        let (mut random, mut names, mut list) =
            (fastrand::Rng::with_seed(1), Names::default(), Vec::new());
        for _ in 0..20_000 {
            let name: String = (0..random.usize(..15))
                .map(|_| ['\0', 'a', 'a', 'a', 'é'][random.usize(..5)])
                .collect();
            let known = list.iter().position(|other| *other == name);
            assert_eq!(names.number(&name), known.map(|number| number as u32), "{name:?}");
            if known.is_none() {
                assert_eq!(names.push(&name) as usize, list.len());
                list.push(name);
            } else if random.u8(..) < 4 {
                list.truncate(list.len().saturating_sub(random.usize(..40)));
                names.truncate(list.len());
            }
        }
        assert!(
            list.len() > 500 && (0..).zip(&list).all(|(number, name)| names.text(number) == name)
        );
    }
}
