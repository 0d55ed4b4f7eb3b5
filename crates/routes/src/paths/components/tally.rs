//! Numbers of routes by their length, as far as the question needs the lengths.

use backtrail::Count;
use smallvec::SmallVec;

/// Which lengths are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lengths {
    /// None: all are taken to be 0.
    Ignored,
    /// The longest, and the others are dropped.
    Longest,
    /// Each up to a bound.
    UpTo(u32),
}

/// In ascending order of length, and with no zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(pub(super) SmallVec<[(u32, Count); 1]>);

impl Tally {
    /// One route of no moves.
    pub(super) fn unit() -> Self {
        Self([(0, Count::ONE)].into())
    }

    /// Adds the routes of `other`, each after any of so many `ways` to make so many `moves`.
    pub(super) fn add(&mut self, other: &Self, (moves, ways): (u32, u128), lengths: Lengths) {
        for (length, count) in other.0.iter().filter(|_| ways > 0) {
            let length = match (lengths, length + moves, self.0.first()) {
                (Lengths::Ignored, ..) => 0,
                (Lengths::UpTo(most), length, _) if length > most => return,
                (Lengths::Longest, length, Some(own)) if length < own.0 => continue,
                (Lengths::Longest, length, Some(own)) if length > own.0 => {
                    self.0.clear();
                    length
                }
                (_, length, _) => length,
            };
            let product = || count.clone() * Count::from_u128(ways);
            match self.0.binary_search_by_key(&length, |own| own.0) {
                Ok(at) if ways == 1 => self.0[at].1 += count,
                Ok(at) => self.0[at].1 += product(),
                Err(at) if ways == 1 => self.0.insert(at, (length, count.clone())),
                Err(at) => self.0.insert(at, (length, product())),
            }
        }
    }

    /// About what it holds on the heap.
    pub(super) fn bytes(&self) -> usize {
        let digits = |(_, count): &(u32, Count)| match count.to_u128() {
            Some(_) => 0,
            None => 8 * count.to_words().len(),
        };
        let entries = if self.0.spilled() { self.0.capacity() } else { 0 };
        entries * size_of::<(u32, Count)>() + self.0.iter().map(digits).sum::<usize>()
    }
}
