//! An argument of a global constraint: a variable plus an offset.

use backtrail_solver::word::positions;

use crate::expressions::operation::Bounds;
use crate::propagation::store::{Narrowed, Store, Var, bits_between};

/// Beyond any bound, with room for an offset.
pub(crate) const FAR: i128 = i128::MAX / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub var: Var,
    pub(crate) offset: i128,
    /// Whether it never had a second value.
    pub is_constant: bool,
}

impl Item {
    #[inline]
    pub(crate) fn is_fixed(&self, store: &Store) -> bool {
        store.is_fixed(self.var)
    }

    #[inline]
    pub(crate) fn bounds(&self, store: &Store) -> Bounds {
        let (low, high) = store.bounds(self.var);
        (low + self.offset, high + self.offset)
    }

    #[inline]
    pub(crate) fn min(&self, store: &Store) -> i128 {
        self.bounds(store).0
    }

    #[inline]
    pub(crate) fn max(&self, store: &Store) -> i128 {
        self.bounds(store).1
    }

    #[inline]
    pub(crate) fn value(&self, store: &Store) -> Option<i128> {
        self.is_fixed(store).then(|| self.min(store))
    }

    #[inline]
    pub(crate) fn contains(&self, store: &Store, value: i128) -> bool {
        store.contains(self.var, value - self.offset)
    }

    /// Which of the values from `64 × word` on it has.
    #[inline]
    pub(crate) fn word(&self, store: &Store, word: usize) -> u64 {
        store.window(self.var, 64 * word as i128 - self.offset)
    }

    /// The words that may hold its values, of which none is negative.
    #[inline]
    pub(crate) fn words(&self, store: &Store) -> std::ops::Range<usize> {
        let (low, high) = self.bounds(store);
        low as usize / 64..high as usize / 64 + 1
    }

    #[inline]
    pub(crate) fn restrict(&self, store: &mut Store, (low, high): Bounds) -> Narrowed {
        store.restrict(self.var, (low - self.offset, high - self.offset))
    }

    #[inline]
    pub(crate) fn assign(&self, store: &mut Store, value: i128) -> Narrowed {
        self.restrict(store, (value, value))
    }

    #[inline]
    pub(crate) fn remove(&self, store: &mut Store, value: i128) -> Narrowed {
        store.remove(self.var, value - self.offset)
    }

    /// Removes the values of these bits of a [`word`](Self::word).
    #[inline]
    pub(crate) fn remove_bits(&self, store: &mut Store, word: usize, bits: u64) -> Narrowed {
        positions(bits).try_for_each(|bit| self.remove(store, (64 * word + bit) as i128))
    }

    /// Removes the values within bounds. A wide variable loses them only at an end.
    #[inline]
    pub(crate) fn remove_range(&self, store: &mut Store, (low, high): Bounds) -> Narrowed {
        let (least, most) = self.bounds(store);
        if low > high || high < least || most < low {
            Ok(())
        } else if low <= least {
            self.restrict(store, (high + 1, most))
        } else if most <= high {
            self.restrict(store, (least, low - 1))
        } else if store.is_small(self.var) {
            let base = store.base(self.var) + self.offset;
            store.keep(self.var, !bits_between((low - base) as i64, (high - base) as i64))
        } else {
            Ok(())
        }
    }
}

/// Appends the value of each item that has become fixed.
pub(crate) fn fixed_values<'a>(
    items: impl IntoIterator<Item = &'a Item>,
    store: &Store,
    key: &mut Vec<u64>,
) {
    let values = items.into_iter().filter(|it| !it.is_constant).filter_map(|it| it.value(store));
    key.extend(values.map(|value| value as u64));
}

/// The variable and the offset of each item.
pub(crate) fn shifted(items: &[Item]) -> Vec<(Var, i128)> {
    items.iter().map(|item| (item.var, item.offset)).collect()
}

/// The position of each open item, with that of the next.
pub(crate) fn chain(items: &[Item], store: &Store) -> Vec<(usize, usize)> {
    let open = (0..items.len()).filter(|&at| !items[at].is_fixed(store));
    open.clone().zip(open.skip(1)).collect()
}
