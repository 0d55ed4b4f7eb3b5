//! Operations on one 64-bit word.

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn positions(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = word.trailing_zeros() as usize;
        word &= word.checked_sub(1)?;
        Some(position)
    })
}

/// Folds a word into a hash. Shards are dealt by it.
#[inline(always)]
pub fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
