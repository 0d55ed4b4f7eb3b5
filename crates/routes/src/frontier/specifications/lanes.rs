//! A byte for each slot, eight to a word, lowest first.

const ONES: u64 = 0x0101_0101_0101_0101;
const LOW_BITS: u64 = 0x7f * ONES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Lanes<const N: usize>(pub(super) [u64; N]);

/// Evaluates to `Some` of an expression with `N` the words that so many slots need, if that is few.
macro_rules! with_lanes {
    ($slots:expr, $n:ident => $make:expr) => {
        with_lanes!($slots, $n => $make; 1, 2, 3, 4, 8)
    };
    ($slots:expr, $n:ident => $make:expr; $($words:literal),*) => {
        $(if $slots <= 8 * $words {
            const $n: usize = $words;
            Some($make)
        } else)* {
            None
        }
    };
}
pub(super) use with_lanes;

/// The top bit of each byte of `word` that equals `value`.
#[inline(always)]
fn equal(word: u64, value: u8) -> u64 {
    let difference = word ^ (u64::from(value) * ONES);
    !(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS)
}

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    pub(super) fn read(words: &[u64]) -> Self {
        let words = &words[..N];
        Self(std::array::from_fn(|at| words[at]))
    }

    #[inline(always)]
    pub(super) fn write(&self, words: &mut [u64]) {
        words[..N].copy_from_slice(&self.0);
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: usize) -> u8 {
        // Selecting, where indexing would do, keeps the words in registers.
        let word =
            (1..N).fold(self.0[0], |word, at| if at == slot / 8 { self.0[at] } else { word });
        (word >> (slot % 8 * 8)) as u8
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: usize, value: u8) {
        for (at, word) in self.0.iter_mut().enumerate() {
            let lane = u64::from(at == slot / 8) * (0xff << (slot % 8 * 8));
            *word ^= (*word ^ (u64::from(value) * ONES)) & lane;
        }
    }

    #[inline(always)]
    pub(super) fn replace(&mut self, from: u8, to: u8) {
        for word in &mut self.0 {
            *word ^= (equal(*word, from) >> 7) * u64::from(from ^ to);
        }
    }

    /// The first slot that holds `value`.
    #[inline(always)]
    pub(super) fn find(&self, value: u8) -> Option<usize> {
        let slot = (0..N).rev().fold(8 * N, |later, at| match equal(self.0[at], value) {
            0 => later,
            bits => 8 * at + bits.trailing_zeros() as usize / 8,
        });
        (slot < 8 * N).then_some(slot)
    }

    /// Whether some lane has one of `bits`.
    #[inline(always)]
    pub(super) fn has_any(&self, bits: u8) -> bool {
        self.0.iter().fold(0, |all, word| all | word) & (u64::from(bits) * ONES) != 0
    }
}
