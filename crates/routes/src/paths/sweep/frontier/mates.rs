//! Which ends of a pattern belong to the same fragment.
//!
//! The ends are numbered in the order of their seats, and a *mating* has a byte for each: the
//! number of its partner. Bytes are packed into words from the low end, and the rest are 0.
//!
//! ```text
//! ends     0 1 2 3 4 5
//!          ( ( ) ) ( )
//! bytes    3 2 1 0 5 4 0 0
//! ```
//!
//! A mating does not say where the ends are, so many patterns have the same ones. One of up to 16 ends is
//! *stored* in a single word, with the bytes of its second in the high halves of those of its first.

const ONES: u64 = u64::MAX / 0xff;
const NEW: u8 = 0x80;

const MOST_FOLDED: u32 = 16;

/// The words of a stored mating of this many ends.
pub(crate) const fn words(ends: u32) -> usize {
    if ends <= MOST_FOLDED { 1 } else { ends.div_ceil(8) as usize }
}

/// A mating as it is stored, and then zeros.
#[inline(always)]
pub(super) fn stored<const W: usize, const S: usize>(mating: [u64; W], ends: u32) -> [u64; S] {
    let word = |at: usize| mating.get(at).copied().unwrap_or(0);
    if W <= 2 || ends <= MOST_FOLDED {
        return std::array::from_fn(|at| if at == 0 { word(0) | word(1) << 4 } else { 0 });
    }
    std::array::from_fn(word)
}

/// The reverse, from exactly the stored words.
#[inline(always)]
pub(super) fn unfolded<const W: usize>(stored: &[u64]) -> [u64; W] {
    if W <= 2 || stored.len() == 1 {
        return std::array::from_fn(
            |at| if at < 2 { stored[0] >> (4 * at) & (ONES * 0xf) } else { 0 },
        );
    }
    std::array::from_fn(|at| stored.get(at).copied().unwrap_or(0))
}

/// One side of a new stretch of route: an end that it uses up, by its number before, or one that it
/// makes, by its number after.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side(u8);

impl Side {
    #[inline]
    pub(super) fn new(is_new: bool, number: u32) -> Self {
        Self(number as u8 | if is_new { NEW } else { 0 })
    }
}

/// What a move does to a mating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link(pub(super) u16);

impl Link {
    pub(super) const NONE: Self = Self(u16::MAX);

    #[inline]
    pub(super) fn new(a: Side, b: Side) -> Self {
        let (first, second) = (a.min(b).0, a.max(b).0);
        // An end that moves without passing another keeps its number.
        if first ^ second == NEW { Self::NONE } else { Self(u16::from_le_bytes([first, second])) }
    }

    /// Calls `found` with the index and the result for each mating that makes no cycle. The results
    /// have `ends` ends.
    #[inline(always)]
    pub(super) fn apply<const W: usize>(
        self,
        matings: impl Iterator<Item = [u64; W]>,
        ends: u32,
        mut found: impl FnMut(usize, [u64; W]),
    ) {
        let [a, b] = self.0.to_le_bytes().map(|side| side & !NEW);
        let (below_a, below_b, used) = (below(a), below(b), below::<W>(ends as u8));
        let trim = |mating: Mates<W>| std::array::from_fn(|at| mating.0[at] & used[at]);
        let matings = matings.map(Mates).enumerate();
        match self.0.to_le_bytes().map(|side| side & NEW != 0) {
            _ if self == Self::NONE => {
                for (at, mating) in matings {
                    found(at, mating.0);
                }
            }
            [false, false] => {
                for (at, mating) in matings.filter(|(_, mating)| mating.partner(a) != b) {
                    let joined = mating.rename(a, mating.partner(b), b, mating.partner(a));
                    found(at, trim(joined.remove(b, below_b).remove(a, below_a)));
                }
            }
            [true, _] => {
                for (at, mating) in matings {
                    let wider = mating.insert(a, below_a).insert(b, below_b);
                    found(at, trim(wider.fill(a, b).fill(b, a)));
                }
            }
            [false, true] => {
                for (at, mating) in matings {
                    let partner = mating.partner(a);
                    let partner = partner - u8::from(partner > a);
                    let partner = partner + u8::from(partner >= b);
                    let moved = mating.remove(a, below_a).insert(b, below_b);
                    found(at, trim(moved.clear(partner).fill(partner, b).fill(b, partner)));
                }
            }
        }
    }
}

/// The bytes before this one.
fn below<const W: usize>(byte: u8) -> [u64; W] {
    std::array::from_fn(|at| {
        let bytes = usize::from(byte).saturating_sub(8 * at).min(8);
        ((1u128 << (8 * bytes)) - 1) as u64
    })
}

/// A 1 in each byte of `word` that is at least `number`.
#[inline(always)]
fn at_least(word: u64, number: u8) -> u64 {
    (word + ONES * u64::from(0x80 - number)) >> 7 & ONES
}

#[derive(Clone, Copy)]
struct Mates<const W: usize>([u64; W]);

impl<const W: usize> Mates<W> {
    #[inline(always)]
    fn each(change: impl FnMut(usize) -> u64) -> Self {
        Self(std::array::from_fn(change))
    }

    #[inline(always)]
    fn partner(self, end: u8) -> u8 {
        (self.0[usize::from(end / 8) % W] >> (end % 8 * 8)) as u8
    }

    /// `value` in the byte of `end`, as it appears in the word `at`.
    #[inline(always)]
    fn byte(at: usize, end: u8, value: u8) -> u64 {
        if W == 1 || at == usize::from(end / 8) { u64::from(value) << (end % 8 * 8) } else { 0 }
    }

    #[inline(always)]
    fn clear(self, end: u8) -> Self {
        Self::each(|at| self.0[at] & !Self::byte(at, end, 0xff))
    }

    #[inline(always)]
    fn fill(self, end: u8, partner: u8) -> Self {
        Self::each(|at| self.0[at] | Self::byte(at, end, partner))
    }

    /// Gives the partner of `a` the partner `for_a`, and likewise for `b`. These are each other.
    #[inline(always)]
    fn rename(self, a: u8, for_a: u8, b: u8, for_b: u8) -> Self {
        Self::each(|at| {
            self.0[at] ^ Self::byte(at, for_b, a ^ for_a) ^ Self::byte(at, for_a, b ^ for_b)
        })
    }

    #[inline(always)]
    fn remove(self, end: u8, below: [u64; W]) -> Self {
        Self::each(|at| {
            let shifted = self.0[at] >> 8 | self.0.get(at + 1).map_or(0, |next| next << 56);
            let word = self.0[at] & below[at] | shifted & !below[at];
            word - at_least(word, end + 1)
        })
    }

    /// Makes room for an end, and leaves its byte 0.
    #[inline(always)]
    fn insert(self, end: u8, below: [u64; W]) -> Self {
        let raised = self.0.map(|word| word + at_least(word, end));
        let moving = |at: usize| raised[at] & !below[at];
        Self::each(|at| {
            raised[at] & below[at] | moving(at) << 8 | if at > 0 { moving(at - 1) >> 56 } else { 0 }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Joins ends by their names, in a plain list of pairs.
    fn by_names(pairs: &[[u8; 2]], [a, b]: [u8; 2]) -> Option<Vec<[u8; 2]>> {
        let pair_of = |end| pairs.iter().find(|pair| pair.contains(&end));
        let far_end = |end| pair_of(end).map_or(end, |pair| pair[0] ^ pair[1] ^ end);
        let others = pairs.iter().copied().filter(|pair| !pair.contains(&a) && !pair.contains(&b));
        (far_end(a) != b).then(|| others.chain([[far_end(a), far_end(b)]]).collect())
    }

    fn number(pairs: &[[u8; 2]], name: u8) -> u8 {
        pairs.iter().flatten().filter(|&&other| other < name).count() as u8
    }

    fn packed<const W: usize>(pairs: &[[u8; 2]]) -> [u64; W] {
        let mut mating = [0; W];
        for [end, partner] in pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            let at = usize::from(number(pairs, end));
            mating[at / 8] |= u64::from(number(pairs, partner)) << (at % 8 * 8);
        }
        mating
    }

    fn check<const W: usize>() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut names: Vec<_> = (0..8 * W as u8).collect();
        for _ in 0..3000 {
            rng.shuffle(&mut names);
            let before = names.as_chunks::<2>().0[..rng.usize(..=4 * W)].to_vec();
            rng.shuffle(&mut names);
            let joined = [names[0], names[1]];
            let after = by_names(&before, joined);
            let side =
                |name| match after.as_ref().filter(|_| !before.as_flattened().contains(&name)) {
                    Some(after) => Side::new(true, number(after, name).into()),
                    None => Side::new(false, number(&before, name).into()),
                };
            let (link, mut found) = (Link::new(side(joined[0]), side(joined[1])), None);
            let ends = after.as_ref().map_or(0, |after| 2 * after.len() as u32);
            link.apply([packed::<W>(&before)].into_iter(), ends, |_, mating| found = Some(mating));
            assert_eq!(found, after.map(|after| packed(&after)), "{before:?} {joined:?}");
        }
    }

    #[test]
    fn links_agree_with_a_list_of_pairs_at_every_width() {
        check::<1>();
        check::<2>();
        check::<3>();
        check::<8>();
    }
}
