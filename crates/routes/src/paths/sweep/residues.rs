//! Counting a part in several passes, where its counts are too wide for the memory.
//!
//! Each pass keeps one word for a count: its residue by that pass's modulus. The moduli have no common
//! factor, and their product exceeds a bound on the cycles, so the Chinese remainder theorem gives the counts.

use backtrail::Count;
use num_bigint::BigUint;
use num_integer::Integer;

use super::plan::{Part, Tally};

#[derive(Clone, Debug)]
pub(super) struct Residues {
    moduli: Vec<u64>,
    /// How many passes are done.
    pub(super) passes_done: usize,
    /// The cycles of each length, by the product of the moduli of those passes.
    pub(super) known: Tally,
}

impl Residues {
    /// Checkpoints depend on the moduli: each is the greatest number below 2^63 that is coprime to those before.
    pub(super) fn new(part: &Part) -> Self {
        let (bound, mut product, mut moduli) = (bound(part), BigUint::from(1u8), Vec::<u64>::new());
        for candidate in (0..1 << 63).rev() {
            if product > bound {
                break;
            } else if moduli.iter().all(|modulus| modulus.gcd(&candidate) == 1) {
                product *= candidate;
                moduli.push(candidate);
            }
        }
        Self { moduli, passes_done: 0, known: Tally::new() }
    }

    pub(super) fn passes(&self) -> usize {
        self.moduli.len()
    }

    pub(super) fn modulus(&self) -> u64 {
        self.moduli[self.passes_done]
    }

    /// Takes in the cycles that a pass has closed, by Garner's step. After the last, it returns their true counts.
    pub(super) fn add(&mut self, closed: &Tally) -> Option<Tally> {
        let modulus = BigUint::from(self.modulus());
        let product: BigUint = self.moduli[..self.passes_done].iter().product();
        let inverse = product.modinv(&modulus).expect("the moduli are coprime");
        let whole = |count: Option<&Count>| {
            count.map_or(BigUint::ZERO, |count| {
                count.to_words().iter().rfold(BigUint::ZERO, |high, &word| (high << 64u8) + word)
            })
        };
        let lengths: Vec<_> = self.known.keys().chain(closed.keys()).copied().collect();
        let combined = lengths.into_iter().map(|length| {
            let known = whole(self.known.get(&length));
            let lacking = whole(closed.get(&length)) + &modulus - &known % &modulus;
            (
                length,
                Count::from_words(
                    &(known + &product * (lacking * &inverse % &modulus)).to_u64_digits(),
                ),
            )
        });
        self.known = combined.collect();
        self.passes_done += 1;
        (self.passes_done == self.passes()).then(|| std::mem::take(&mut self.known))
    }
}

/// No part has more cycles than this. A cycle is one choice at each hub in turn. What the earlier ones
/// have chosen leaves the hub either one of its edges to take, or else two of them or none.
fn bound(part: &Part) -> BigUint {
    let hubs = part.multigraph.edges.chunk_by(|a, b| a.ends[0] == b.ends[0]);
    hubs.map(|edges| {
        let (mut one, mut two_or_none) = (0u128, 1u128);
        for edge in edges {
            two_or_none += one * u128::from(edge.ways);
            one += u128::from(edge.ways);
        }
        one.max(two_or_none)
    })
    .product()
}
