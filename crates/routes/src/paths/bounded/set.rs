//! A set of vertices in a fixed number of words.

use std::ops::{BitAnd, BitOr};

use backtrail_solver::word::positions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Set<const W: usize>(pub(super) [u64; W]);

impl<const W: usize> Set<W> {
    pub(super) const EMPTY: Self = Self([0; W]);

    pub(super) fn of(vertices: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        vertices.into_iter().for_each(|vertex| set.0[vertex / 64] |= 1 << (vertex % 64));
        set
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline(always)]
    pub(super) fn has(&self, vertex: usize) -> bool {
        self.0[vertex / 64 % W] >> (vertex % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(super) fn len(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline(always)]
    pub(super) fn for_each(self, mut visit: impl FnMut(usize)) {
        for (at, word) in self.0.into_iter().enumerate() {
            for bit in positions(word) {
                visit(64 * at + bit);
            }
        }
    }

    pub(super) fn members(self) -> impl Iterator<Item = usize> {
        (0..W).flat_map(move |at| positions(self.0[at]).map(move |bit| 64 * at + bit))
    }
}

impl<const W: usize> BitAnd for Set<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const W: usize> BitOr for Set<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}
