//! Inverse permutations: an item that loses a position is lost to the item at that position.
//!
//! Each item has a cell for every 64 positions, with those whose loss has been passed on.

use backtrail_solver::word::positions;

use super::Item;
use crate::propagation::store::{Narrowed, Store, bits_between};
use crate::propagators::Scratch;

pub(super) fn cells(items: usize) -> usize {
    items * (items / 2).div_ceil(64)
}

pub(super) fn filter(
    items: &[Item],
    cell: u32,
    store: &mut Store,
    scratch: &mut Scratch,
) -> Narrowed {
    let half = items.len() / 2;
    let words = half.div_ceil(64);
    for (at, item) in items.iter().enumerate() {
        let (partners, own) = if at < half { (&items[half..], at) } else { (items, at - half) };
        item.restrict(store, (0, half as i128 - 1))?;
        if let Some(position) = item.value(store) {
            partners[position as usize].assign(store, own as i128)?;
        }
        for word in 0..words {
            let cell = cell + (at * words + word) as u32;
            let lost = !item.word(store, word) & bits_between(0, (half - 1 - 64 * word) as i64);
            let new = lost & !store.cell(cell);
            scratch.tick(1 + 4 * new.count_ones() as usize)?;
            if new != 0 {
                store.set_cell(cell, lost);
                positions(new)
                    .try_for_each(|bit| partners[64 * word + bit].remove(store, own as i128))?;
            }
        }
    }
    Ok(())
}
