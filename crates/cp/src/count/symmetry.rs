//! Values that are interchangeable, such as colours.
//!
//! Where every constraint says only that variables are equal or differ, renaming the values in all the
//! domains at once leaves the count as it is. So a key lists, for each value, which variables have lost
//! it, and sorts that list. States that differ only by a renaming are then counted once.

use backtrail_solver::word::positions;

use crate::propagation::network::{Link, Network};
use crate::propagation::store::{Store, Var};
use crate::propagators::Propagator;

/// The shift of a variable whose constraints tell values apart.
const NONE: u8 = u8::MAX;

#[derive(Debug)]
pub(super) struct Symmetry {
    /// For each variable, the shift that lines its word up with the others'.
    shifts: Vec<u8>,
    /// All their values, lined up.
    values: u64,
}

impl Symmetry {
    /// `None` if too few variables have interchangeable values for it to pay.
    pub(super) fn find(network: &Network, root: &Store) -> Option<Self> {
        let is_blind = |var: Var| {
            let watches = &network.watches[var as usize];
            let is_blind = |&number: &u32| match &network.constraints[number as usize].propagator {
                _ if root.cell(number) == 1 => true,
                Propagator::Distinct(all) if all.spares_zero => false,
                Propagator::Distinct(all) => all.items.iter().all(|item| item.1 == all.items[0].1),
                // It only follows from other constraints.
                Propagator::Permutation(_) => true,
                _ => false,
            };
            !root.is_fixed(var)
                && root.is_small(var)
                && watches.constraints.iter().all(is_blind)
                && watches.links.iter().all(|&link| is_equality_or_not(network, var, link))
        };
        let blind: Vec<_> =
            (0..network.watches.len() as Var).filter(|&var| is_blind(var)).collect();
        let least = blind.iter().map(|&var| root.base(var)).min()?;
        let mut symmetry = Self { shifts: vec![NONE; network.watches.len()], values: 0 };
        for var in blind.into_iter().filter(|&var| root.bounds(var).1 - least < 64) {
            symmetry.shifts[var as usize] = (root.base(var) - least) as u8;
            symmetry.values |= root.word(var) << (root.base(var) - least);
        }
        (symmetry.values.count_ones() > 2).then_some(symmetry)
    }

    /// How many values there are. Their *positions* count them from the least.
    pub(super) fn values(&self) -> usize {
        self.values.count_ones() as usize
    }

    /// All the values, if a variable's are interchangeable.
    pub(super) fn values_of(
        &self,
        var: Var,
        store: &Store,
    ) -> Option<impl Iterator<Item = i128> + Clone + use<>> {
        let shift = Some(self.shifts[var as usize]).filter(|&shift| shift != NONE)?;
        let (least, values) = (store.base(var) - i128::from(shift), self.values);
        Some(
            (0..64 - values.leading_zeros())
                .filter(move |bit| values >> bit & 1 == 1)
                .map(move |bit| least + i128::from(bit)),
        )
    }

    /// The positions of the values, sorted by which variables have lost them. In two states with one key,
    /// the values of equal rank stand for each other.
    pub(super) fn ranking(&self, store: &Store, open: &[Var]) -> Vec<u8> {
        let mut losers = [0u64; 64];
        let lost = |&var: &Var| {
            self.values & !store.word(var).unbounded_shl(self.shifts[var as usize].into())
        };
        for (listed, lost) in open.iter().map(lost).filter(|&lost| lost != 0).enumerate() {
            positions(lost).for_each(|value| losers[value] |= 1 << listed);
        }
        let mut ranked: smallvec::SmallVec<[_; 8]> =
            positions(self.values).map(|value| losers[value]).zip(0..).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, position)| position).collect()
    }

    /// Appends words that fix the domains of the `open` variables of a component up to a renaming.
    /// `false` means that it cannot, and has appended nothing.
    #[inline]
    pub(super) fn key(
        &self,
        store: &Store,
        open: impl Iterator<Item = Var>,
        key: &mut Vec<u64>,
    ) -> bool {
        let (start, mut losers, mut listed) = (key.len(), [0u64; 64], 0);
        key.push(!1);
        for var in open {
            let shift = self.shifts[var as usize];
            let lost = self.values & !store.word(var).unbounded_shl(shift.into());
            if shift == NONE || (lost != 0 && listed == 64) {
                key.truncate(start);
                return false;
            } else if lost != 0 {
                positions(lost).for_each(|value| losers[value] |= 1 << listed);
                match key.last_mut().filter(|_| listed % 2 == 1) {
                    Some(pair) => *pair |= u64::from(var) << 32,
                    None => key.push(var.into()),
                }
                listed += 1;
            }
        }
        key.push(!0);
        let first = key.len();
        key.extend(positions(self.values).map(|value| losers[value]).filter(|&losers| losers != 0));
        key[first..].sort_unstable();
        true
    }
}

/// Whether a link allows exactly the pairs of equal values, or exactly the others.
fn is_equality_or_not(network: &Network, from: Var, link: Link) -> bool {
    let (root, to) = (&network.root, link.to);
    [0, !0].into_iter().any(|flip: u64| {
        positions(root.word(from)).all(|position| {
            let same = u32::try_from(root.base(from) + position as i128 - root.base(to));
            let expected = same.map_or(0, |same| 1u64.unbounded_shl(same)) ^ flip;
            (network.masks[link.masks as usize + position] ^ expected) & root.word(to) == 0
        })
    })
}
