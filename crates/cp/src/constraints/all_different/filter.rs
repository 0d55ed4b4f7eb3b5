//! All-different, beyond what support masks do for it.

use backtrail_solver::word::positions;

use crate::propagation::store::{Narrowed, Store, Var, Wipeout, is_single};
use crate::propagators::{Propagated, Status};

/// The items, each a variable plus an offset, are all different.
#[derive(Clone, Debug)]
pub struct Distinct {
    pub items: Box<[(Var, i128)]>,
    /// Whether every variable can lose any value, so that `exclude` is all it takes.
    pub(crate) all_masked: bool,
    /// Whether any number of them may be 0.
    pub spares_zero: bool,
}

impl Distinct {
    /// Removes the value of an item that has just been fixed from the others.
    pub fn exclude(&self, item: usize, store: &mut Store) -> Narrowed {
        let (var, offset) = self.items[item];
        let value = store.min(var) + offset;
        if self.spares_zero && value == 0 {
            return Ok(());
        }
        let mut others = self.items[..item].iter().chain(&self.items[item + 1..]);
        others.try_for_each(|&(var, offset)| store.remove(var, value - offset))
    }

    /// Sees when the last open variable is clear of the others' values.
    pub(crate) fn propagate(&self, store: &mut Store) -> Propagated {
        let mut open = self.items.iter().filter(|item| !store.is_fixed(item.0));
        let (Some(&(last, own)), None) = (open.next(), open.next()) else {
            return Ok(Status::Stable);
        };
        let others = self.items.iter().filter(|item| item.0 != last);
        let mut values = others.map(|&(var, offset)| store.min(var) + offset);
        let clash =
            values.any(|it| (it != 0 || !self.spares_zero) && store.contains(last, it - own));
        Ok(if clash { Status::Stable } else { Status::Entailed })
    }
}

/// Items that differ, and have no more values between them than there are items. So every value is
/// used, and one that only one item can take goes to that item.
#[derive(Clone, Debug)]
pub struct Permutation {
    /// A small variable, and the shift that lines its word up with the others.
    pub items: Box<[(Var, u32)]>,
    /// The values, lined up in the same way.
    pub values: u64,
}

impl Permutation {
    #[inline]
    pub(crate) fn propagate(&self, store: &mut Store) -> Propagated {
        let (mut once, mut twice, mut open) = (0, 0, 0);
        for &(var, shift) in &self.items {
            let word = store.word(var);
            // A value that is already placed needs no placing.
            twice |= (once | 0u64.wrapping_sub(is_single(word).into())) & word << shift;
            once |= word << shift;
            open += usize::from(!is_single(word));
        }
        if once != self.values {
            return Err(Wipeout);
        }
        let lonely = once & !twice;
        if lonely == 0 {
            // It only adds to the items' own differing, and for two open items it adds nothing.
            return Ok(if open <= 2 { Status::Entailed } else { Status::Stable });
        }
        for &(var, shift) in &self.items {
            let own = store.word(var) & lonely >> shift;
            if own != 0 {
                store.keep(var, if is_single(own) { own } else { 0 })?;
            }
        }
        Ok(Status::Unsettled)
    }

    /// Whether each item can have a value of its own, by augmenting paths.
    pub(crate) fn can_match(&self, store: &Store) -> bool {
        // For each value, the domain of the item that holds it.
        let mut holders = [0; 64];
        let mut open = self.items.iter().filter(|item| !store.is_fixed(item.0));
        open.all(|&(var, shift)| place(store.word(var) << shift, &mut holders, &mut 0))
    }
}

/// Gives an item one of the values in `domain`, moving others if need be. It recurses at most 64 deep.
fn place(domain: u64, holders: &mut [u64; 64], tried: &mut u64) -> bool {
    let untried = domain & !*tried;
    *tried |= domain;
    let free = positions(untried).find(|&value| holders[value] == 0);
    let found =
        free.or_else(|| positions(untried).find(|&value| place(holders[value], holders, tried)));
    found.map(|value| holders[value] = domain).is_some()
}
