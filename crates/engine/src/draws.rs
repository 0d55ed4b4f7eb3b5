//! Exactly uniform random numbers of any size.

use fastrand::Rng;

use crate::Count;

/// The same seed gives the same draws on every machine.
pub struct Draws(Rng);

impl Draws {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// A number below `count`, which is not 0. Random bits are drawn until they make one.
    pub fn below(&mut self, count: &Count) -> Count {
        if let Some(small) = count.to_u64() {
            return self.0.u64(..small).into();
        }
        let mut words = count.to_words();
        let (last, spare) = (words.len() - 1, words[words.len() - 1].leading_zeros());
        loop {
            words.fill_with(|| self.0.u64(..));
            words[last] >>= spare;
            let drawn = Count::from_words(&words);
            if drawn < *count {
                return drawn;
            }
        }
    }

    pub fn word(&mut self) -> u64 {
        self.0.u64(..)
    }

    pub fn index(&mut self, length: usize) -> usize {
        self.0.u64(..length as u64) as usize
    }

    pub fn within(&mut self, low: i64, high: i64) -> i64 {
        self.0.i64(low..=high)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|at| items.swap(at, self.index(at + 1)));
    }
}
