//! The counts of components, by their whole keys, in the order in which they were stored.
//!
//! A key lists a component's variables, and the clauses that have lost a literal. The other clauses
//! follow from the variables. Entries lie end to end in a log, so the latest can be taken back:
//!
//! ```text
//! hash: u32 | bytes of the key: u32 | words of the count: u32 | key | count
//! ```

use std::hash::BuildHasher;

use backtrail::{Count, Reason, Reservation};
use backtrail_solver::{Budget, Tuning};
use foldhash::fast::FixedState;

const HEADER: usize = 12;
const FIRST_SLOTS: Tuning<usize> = Tuning::new(1 << 10).in_tests(4);
const MOST_SLOTS: u64 = 1 << 32;
/// A slot holds an entry's place in the log, plus one, below so many bits of its hash.
const PLACE_BITS: u32 = 40;
const BYTES_AT_ONCE: usize = 1 << 20;

/// Keys that are being looked up or counted, one after another.
#[derive(Clone, Default)]
pub(super) struct Keys {
    bytes: Vec<u8>,
    last: u32,
}

/// The end of [`Keys`], from `start` on.
#[derive(Clone, Copy)]
pub(super) struct Key {
    start: usize,
    hash: u32,
}

impl Keys {
    /// Appends a key. Both lists increase, and the numbers of clauses come after those of variables.
    #[inline]
    pub(super) fn push(
        &mut self,
        variables: impl Iterator<Item = u32>,
        clauses: impl Iterator<Item = u32>,
    ) -> Key {
        let start = self.bytes.len();
        self.last = 0;
        variables.for_each(|variable| self.put(variable));
        clauses.for_each(|clause| self.put(clause));
        Key { start, hash: (FixedState::default().hash_one(&self.bytes[start..]) >> 32) as u32 }
    }

    #[inline(always)]
    fn put(&mut self, number: u32) {
        let mut gap = number - std::mem::replace(&mut self.last, number);
        while gap >= 128 {
            self.bytes.push(gap as u8 | 128);
            gap >>= 7;
        }
        self.bytes.push(gap as u8);
    }

    #[inline]
    pub(super) fn pop(&mut self, key: Key) {
        self.bytes.truncate(key.start);
    }
}

pub(super) struct Cache {
    pub(super) keys: Keys,
    log: Vec<u8>,
    /// The bytes that have been dropped from the start of the log.
    dropped: u64,
    /// With linear probing, and filled in the order of the log.
    slots: Vec<u64>,
    entries: usize,
    memory: Reservation,
}

impl Cache {
    pub(super) fn new(budget: &Budget) -> Result<Self, Reason> {
        Ok(Self {
            memory: budget.run().reserve(24 * FIRST_SLOTS.get())?,
            keys: Keys::default(),
            log: Vec::with_capacity(16 * FIRST_SLOTS.get()),
            dropped: 0,
            slots: vec![0; FIRST_SLOTS.get()],
            entries: 0,
        })
    }

    /// The hash of an entry, where its key ends, and where it does.
    #[inline(always)]
    fn entry(&self, place: usize) -> (u32, usize, usize) {
        let (header, _) = self.log[place..place + HEADER].as_chunks();
        let [hash, bytes, words] = [0, 1, 2].map(|at| u32::from_le_bytes(header[at]));
        let count = place + HEADER + bytes as usize;
        (hash, count, count + 8 * words as usize)
    }

    #[inline(always)]
    fn slot(hash: u32, place: usize) -> u64 {
        u64::from(hash >> 8) << PLACE_BITS | (place as u64 + 1)
    }

    /// The first slot for this hash that `is_wanted`.
    #[inline(always)]
    fn find(&self, hash: u32, mut is_wanted: impl FnMut(u64) -> bool) -> usize {
        let mut at = hash as usize & (self.slots.len() - 1);
        while !is_wanted(self.slots[at]) {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    /// The words of the count for the last key, least significant first.
    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<impl ExactSizeIterator<Item = u64>> {
        let mut found = None;
        self.find(key.hash, |slot| {
            if slot != 0 && slot >> PLACE_BITS == u64::from(key.hash >> 8) {
                let place = (slot & ((1 << PLACE_BITS) - 1)) as usize - 1;
                let (_, count, end) = self.entry(place);
                let is_same = self.log[place + HEADER..count] == self.keys.bytes[key.start..];
                found = is_same.then(|| &self.log[count..end]);
            }
            slot == 0 || found.is_some()
        });
        Some(found?.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)))
    }

    pub(super) fn get_count(&self, key: Key) -> Option<Count> {
        Some(Count::from_words(&self.get(key)?.collect::<smallvec::SmallVec<[_; 8]>>()))
    }

    pub(super) fn put_count(
        &mut self,
        key: Key,
        count: &Count,
        budget: &mut Budget,
    ) -> Result<(), Reason> {
        match count.to_u128() {
            Some(small) => self.put(key, &[small as u64, (small >> 64) as u64], budget),
            None => self.put(key, &count.to_words(), budget),
        }
    }

    /// Stores the count for the last key, if there can be room.
    #[inline]
    pub(super) fn put(
        &mut self,
        key: Key,
        words: &[u64],
        budget: &mut Budget,
    ) -> Result<(), Reason> {
        let length = self.keys.bytes.len() - key.start;
        let bytes = HEADER + length + 8 * words.len();
        if !self.has_room(bytes) {
            self.make_room(bytes, budget)?;
            if !self.has_room(bytes) {
                return Ok(());
            }
        }
        self.index(key.hash, self.log.len());
        let header = [key.hash, length as u32, words.len() as u32].map(u32::to_le_bytes);
        self.log.extend_from_slice(header.as_flattened());
        self.log.extend_from_slice(&self.keys.bytes[key.start..]);
        words.iter().for_each(|word| self.log.extend_from_slice(&word.to_le_bytes()));
        Ok(())
    }

    #[inline(always)]
    fn has_room(&self, bytes: usize) -> bool {
        self.log.len() + bytes <= self.log.capacity() && 2 * self.entries < self.slots.len()
    }

    #[inline(always)]
    fn index(&mut self, hash: u32, place: usize) {
        let free = self.find(hash, |slot| slot == 0);
        self.slots[free] = Self::slot(hash, place);
        self.entries += 1;
    }

    /// Grows, or else forgets the older half.
    #[cold]
    fn make_room(&mut self, bytes: usize, budget: &mut Budget) -> Result<(), Reason> {
        let (mut capacity, mut slots) = (self.log.capacity(), self.slots.len());
        if self.log.len() + bytes > capacity {
            capacity += capacity / 4 + bytes;
        }
        if 2 * self.entries >= slots {
            slots *= 2;
        }
        let fits = slots as u64 <= MOST_SLOTS && (capacity as u64) >> PLACE_BITS == 0;
        if fits && self.memory.try_resize(capacity + 8 * slots) {
            self.log.reserve_exact(capacity - self.log.len());
            if slots == self.slots.len() {
                return Ok(());
            }
        } else {
            slots = self.slots.len();
            let mut start = 0;
            while start < self.log.len() / 2 {
                budget.tick(2)?;
                start = self.entry(start).2;
            }
            for from in (start..self.log.len()).step_by(BYTES_AT_ONCE) {
                budget.tick(BYTES_AT_ONCE / 64)?;
                let end = self.log.len().min(from + BYTES_AT_ONCE);
                self.log.copy_within(from..end, from - start);
            }
            self.log.truncate(self.log.len() - start);
            self.dropped += start as u64;
        }
        drop(std::mem::take(&mut self.slots));
        (self.slots, self.entries) = (vec![0; slots], 0);
        let mut place = 0;
        while place < self.log.len() {
            budget.tick(8)?;
            let (hash, _, end) = self.entry(place);
            self.index(hash, place);
            place = end;
        }
        Ok(())
    }

    /// The end of the log, to [truncate](Self::truncate) it to.
    pub(super) fn mark(&self) -> u64 {
        self.dropped + self.log.len() as u64
    }

    /// Forgets what was stored since the mark.
    pub(super) fn truncate(&mut self, mark: u64, budget: &mut Budget) -> Result<(), Reason> {
        let start = mark.saturating_sub(self.dropped) as usize;
        // No earlier entry was probed past a later one, so emptying their slots hides none.
        let mut place = start;
        while place < self.log.len() {
            budget.tick(8)?;
            let (hash, _, end) = self.entry(place);
            let own = self.find(hash, |slot| slot == Self::slot(hash, place));
            (self.slots[own], self.entries, place) = (0, self.entries - 1, end);
        }
        self.log.truncate(start);
        Ok(())
    }
}
