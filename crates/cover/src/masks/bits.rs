//! Masks of `W` words.

/// The mask of the lowest `ones` bits.
#[inline(always)]
pub(super) fn lowest<const W: usize>(ones: usize) -> [u64; W] {
    std::array::from_fn(|word| !u64::MAX.unbounded_shl(ones.saturating_sub(64 * word) as u32))
}

#[inline(always)]
pub(super) fn both<const W: usize>(one: &[u64; W], other: &[u64; W]) -> [u64; W] {
    let mut both = *one;
    for word in 0..W {
        both[word] &= other[word];
    }
    both
}

#[inline(always)]
pub(super) fn clear<const W: usize>(mask: &mut [u64; W], gone: &[u64; W]) {
    for word in 0..W {
        mask[word] &= !gone[word];
    }
}

#[inline(always)]
pub(super) fn ones(mask: &[u64]) -> u32 {
    let mut ones = 0;
    for word in mask {
        ones += word.count_ones();
    }
    ones
}

/// Whether they have a bit in common.
#[inline(always)]
pub(super) fn meet(one: &[u64], other: &[u64]) -> bool {
    let mut any = 0;
    for (one, other) in one.iter().zip(other) {
        any |= one & other;
    }
    any != 0
}

/// The bits of `word` that `mask` selects, packed together. It is quick if they are mostly zero.
#[inline(always)]
pub(super) fn extract(word: u64, mask: u64) -> u64 {
    let (mut rest, mut packed) = (word & mask, 0);
    while rest != 0 {
        packed |= 1 << (mask & !rest & (rest - 1)).count_ones();
        rest &= rest - 1;
    }
    packed
}

/// The positions of the set bits, lowest first.
pub(super) struct Bits<'a> {
    mask: &'a [u64],
    at: usize,
    /// What is left of the word at `at`.
    word: u64,
}

impl<'a> Bits<'a> {
    #[inline(always)]
    pub(super) fn of(mask: &'a [u64]) -> Self {
        Self { mask, at: 0, word: mask.first().copied().unwrap_or(0) }
    }
}

impl Iterator for Bits<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.at += 1;
            self.word = *self.mask.get(self.at)?;
        }
        let bit = self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(64 * self.at + bit)
    }
}

/// As [`Bits`], with no branch on where they lie, which is quicker for a few scattered ones.
pub(super) struct FewBits<const W: usize> {
    mask: [u64; W],
    /// A bit for each word of `mask` that is not zero.
    words: u64,
}

impl<const W: usize> FewBits<W> {
    #[inline(always)]
    pub(super) fn of(mask: [u64; W]) -> Self {
        let mut words = 0;
        for (at, &word) in mask.iter().enumerate() {
            words |= u64::from(word != 0) << at;
        }
        Self { mask, words }
    }
}

impl<const W: usize> Iterator for FewBits<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let at = self.words.trailing_zeros() as usize;
        let word = self.mask.get_mut(at)?;
        let bit = word.trailing_zeros() as usize;
        *word &= word.wrapping_sub(1);
        self.words &= self.words.wrapping_sub(u64::from(*word == 0));
        Some(64 * at + bit)
    }
}
