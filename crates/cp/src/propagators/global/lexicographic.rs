//! Dictionary order. Only the first pair that is not yet equal can lose values (Frisch and others, 2002).

use super::item;
use super::item::{FAR, Item};
use crate::expressions::operation::Bounds;
use crate::propagation::store::{Store, Wipeout};
use crate::propagators::{Propagated, Status};

fn pairs(items: &[Item]) -> impl Iterator<Item = (&Item, &Item)> {
    items.iter().zip(&items[items.len() / 2..])
}

/// Bounds on how far the second of a pair is above the first.
fn lead((first, second): (&Item, &Item), store: &Store) -> Bounds {
    if first.var == second.var {
        return (second.offset - first.offset, second.offset - first.offset);
    }
    (second.min(store) - first.max(store), second.max(store) - first.min(store))
}

pub(super) fn filter(items: &[Item], is_strict: bool, store: &mut Store) -> Propagated {
    let mut rest = pairs(items);
    let Some((first, second)) = rest.find(|&pair| lead(pair, store) != (0, 0)) else {
        return if is_strict { Err(Wipeout) } else { Ok(Status::Entailed) };
    };
    match lead((first, second), store) {
        (1.., _) => return Ok(Status::Entailed),
        (_, ..0) => return Err(Wipeout),
        _ => {}
    }
    // They may be equal only if the later pairs can then be in order.
    let later = rest.map(|pair| lead(pair, store).1).find(|&most| most != 0);
    let gap = i128::from(later.map_or(is_strict, |most| most < 0));
    first.restrict(store, (-FAR, second.max(store) - gap))?;
    second.restrict(store, (first.min(store) + gap, FAR))?;
    Ok(Status::Stable)
}

/// The first pair that is sure to differ, and which way; and what is half fixed before it.
pub(super) fn residue(items: &[Item], store: &Store, key: &mut Vec<u64>) {
    for (at, pair) in (0..).zip(pairs(items)) {
        let (least, most) = lead(pair, store);
        if least > 0 || most < 0 {
            return key.push(2 * at + u64::from(least > 0));
        } else if least < most {
            item::fixed_values([pair.0, pair.1], store, key);
        }
    }
    key.push(!0);
}
