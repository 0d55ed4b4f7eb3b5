//! A table of counts by exact key, shared between threads and held within the memory limit.
//!
//! Entries lie end to end in an arena of words: `[key length << 32 | count length] [key] [count]`.
//! An index finds them by hash, and every hit compares the whole key. When a stripe of the table may
//! not grow, it forgets its older half.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use parking_lot::Mutex;

use crate::{Count, Reservation, Run};

const STRIPES: usize = 32;
/// A slot of the index with its control byte, at the index's lowest load just after growing.
const INDEX_BYTES_PER_ENTRY: usize = 11;

/// Counts of subproblems by exact key. It may forget an entry, but never returns a wrong one.
/// Clones share one table.
///
/// Store only counts that were finished: see [`Meter::is_interrupted`](crate::Meter::is_interrupted).
///
/// ```
/// use backtrail::{Count, Memo, Run};
///
/// let memo = Memo::new(&Run::new());
/// memo.insert(&[3, 1, 4], &Count::from(15));
/// assert_eq!(memo.get(&[3, 1, 4]), Some(Count::from(15)));
/// assert_eq!(memo.get(&[3, 1]), None);
/// ```
#[derive(Clone)]
pub struct Memo(Arc<[Stripe]>);

#[repr(align(128))]
struct Stripe(Mutex<Table>);

struct Table {
    /// The hash's low half, and the entry's place in the arena.
    index: HashTable<(u32, u32)>,
    arena: Vec<u64>,
    memory: Reservation,
    most_bytes: usize,
}

impl Memo {
    /// An empty table that grows as far as the run's memory limit allows.
    pub fn new(run: &Run) -> Self {
        Self::with_limit(run, usize::MAX)
    }

    /// An empty table that also stays within `bytes`.
    pub fn with_limit(run: &Run, bytes: usize) -> Self {
        let table = |_| Table {
            index: HashTable::new(),
            arena: Vec::new(),
            memory: Reservation::empty(run),
            most_bytes: bytes / STRIPES,
        };
        Self((0..STRIPES).map(table).map(|table| Stripe(Mutex::new(table))).collect())
    }

    /// The count stored for exactly this key.
    #[inline]
    pub fn get(&self, key: &[u64]) -> Option<Count> {
        let (stripe, hash) = self.locate(key);
        stripe.lock().find(hash, key).map(Count::from_words)
    }

    /// Stores a count, if there is room or room can be made.
    #[inline]
    pub fn insert(&self, key: &[u64], count: &Count) {
        let (stripe, hash) = self.locate(key);
        match count.to_u128() {
            Some(small) => {
                let words = [small as u64, (small >> 64) as u64];
                let length = (128 - small.leading_zeros()).div_ceil(64) as usize;
                stripe.lock().insert(hash, key, &words[..length]);
            }
            None => stripe.lock().insert(hash, key, &count.to_words()),
        }
    }

    #[inline]
    fn locate(&self, key: &[u64]) -> (&Mutex<Table>, u32) {
        let hash = FixedState::default().hash_one(key);
        (&self.0[(hash >> 32) as usize % STRIPES].0, hash as u32)
    }
}

impl std::fmt::Debug for Memo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Memo").finish_non_exhaustive()
    }
}

/// The index takes its bucket from the low bits and its tag from the high ones.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline]
fn lengths(header: u64) -> (usize, usize) {
    ((header >> 32) as usize, header as u32 as usize)
}

impl Table {
    #[inline]
    fn find(&self, hash: u32, key: &[u64]) -> Option<&[u64]> {
        let entry = |at: u32| {
            let (key, count) = lengths(self.arena[at as usize]);
            self.arena[at as usize + 1..][..key + count].split_at(key)
        };
        let found = self.index.find(spread(hash), |&(own, at)| own == hash && entry(at).0 == key);
        found.map(|&(_, at)| entry(at).1)
    }

    fn insert(&mut self, hash: u32, key: &[u64], count: &[u64]) {
        let words = 1 + key.len() + count.len();
        if self.find(hash, key).is_some() {
            return;
        }
        if !self.has_room(words) && !self.grow(words) {
            self.forget_older_half();
        }
        if self.has_room(words) {
            let at = self.arena.len() as u32;
            self.arena.push((key.len() as u64) << 32 | count.len() as u64);
            self.arena.extend_from_slice(key);
            self.arena.extend_from_slice(count);
            self.index.insert_unique(spread(hash), (hash, at), |&(hash, _)| spread(hash));
        }
    }

    fn has_room(&self, words: usize) -> bool {
        self.index.len() < self.index.capacity()
            && self.arena.len() + words <= self.arena.capacity()
    }

    #[cold]
    fn grow(&mut self, words: usize) -> bool {
        let (mut arena, mut entries) = (self.arena.capacity(), self.index.capacity());
        if self.arena.len() + words > arena {
            arena += (arena / 4).max(4 * words);
        }
        if self.index.len() == entries {
            entries = (2 * entries).max(7);
        }
        let bytes = arena * size_of::<u64>() + entries * INDEX_BYTES_PER_ENTRY;
        let granted =
            arena <= u32::MAX as usize && bytes <= self.most_bytes && self.memory.try_resize(bytes);
        if granted {
            self.arena.reserve_exact(arena - self.arena.len());
            self.index.reserve(entries - self.index.len(), |&(hash, _)| spread(hash));
        }
        granted
    }

    #[cold]
    fn forget_older_half(&mut self) {
        let size = |header| {
            let (key, count) = lengths(header);
            1 + key + count
        };
        let mut cut = 0;
        while cut < self.arena.len() / 2 {
            cut += size(self.arena[cut]);
        }
        self.arena.drain(..cut);
        self.index.clear();
        let mut at = 0;
        while let Some(&header) = self.arena.get(at) {
            let key = &self.arena[at + 1..][..lengths(header).0];
            let hash = FixedState::default().hash_one(key) as u32;
            self.index.insert_unique(spread(hash), (hash, at as u32), |&(hash, _)| spread(hash));
            at += size(header);
        }
    }
}
