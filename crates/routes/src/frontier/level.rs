//! The states after so many steps, each with its value.

use backtrail::{Reason, Reservation, Run};

/// Words within the memory limit.
pub(super) struct Rows {
    pub(super) words: Vec<u64>,
    memory: Reservation,
}

impl Rows {
    pub(super) fn new(run: &Run) -> Self {
        Self { words: Vec::new(), memory: Reservation::empty(run) }
    }

    pub(super) fn copy_of(words: &[u64], run: &Run) -> Result<Self, Reason> {
        Ok(Self { memory: run.reserve(size_of_val(words))?, words: words.to_vec() })
    }

    /// Lengthens it to `words`, with zeros.
    #[inline]
    pub(super) fn lengthen(&mut self, words: usize) -> Result<(), Reason> {
        if words > self.words.capacity() {
            let capacity = words + words / 4;
            self.memory.resize(capacity * size_of::<u64>())?;
            self.words.reserve_exact(capacity - self.words.len());
        }
        self.words.resize(words.max(self.words.len()), 0);
        Ok(())
    }
}

/// The words of a row: a key, and then a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub(super) key: usize,
    pub(super) row: usize,
}

/// No key is there twice. How the rows fall into shards means nothing.
pub(super) struct Level {
    pub(super) shape: Shape,
    pub(super) shards: Vec<Rows>,
}

impl Level {
    pub(super) fn first(key: &[u64], value: &[u64], run: &Run) -> Result<Self, Reason> {
        let shape = Shape { key: key.len(), row: key.len() + value.len() };
        Ok(Self { shape, shards: vec![Rows::copy_of(&[key, value].concat(), run)?] })
    }

    pub(super) fn states(&self) -> usize {
        self.shards.iter().map(|shard| shard.words.len()).sum::<usize>() / self.shape.row
    }

    /// Each key with its value. A stop cuts them short.
    pub(super) fn rows(&self, run: &Run) -> impl Iterator<Item = (&[u64], &[u64])> {
        let shards = self.shards.iter().take_while(|_| run.check().is_ok());
        let rows = shards.flat_map(|shard| shard.words.chunks_exact(self.shape.row));
        rows.map(|row| row.split_at(self.shape.key))
    }

    /// Its rows, so many at a time.
    pub(super) fn chunks(&self, rows: usize) -> impl Iterator<Item = &[u64]> {
        self.shards.iter().flat_map(move |shard| shard.words.chunks(rows * self.shape.row))
    }
}
