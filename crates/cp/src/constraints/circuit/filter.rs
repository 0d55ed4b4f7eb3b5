//! The fixed items form chains, each from a position that nothing leads to yet, to an open item.
//!
//! No two items share a value; no chain closes too early; and whatever cannot both reach and be reached
//! from a position that is on the circuit must be left out of it.

use backtrail_solver::word::positions;

use crate::propagation::store::{Narrowed, Store, Wipeout, bits_between};
use crate::propagators::Scratch;
use crate::propagators::item::Item;

pub(super) fn filter(
    items: &[Item],
    is_partial: bool,
    store: &mut Store,
    scratch: &mut Scratch,
) -> Narrowed {
    let before = store.events();
    for (at, item) in (0..).zip(items) {
        item.restrict(store, (0, items.len() as i128 - 1))?;
        if !is_partial && items.len() > 1 {
            item.remove(store, at)?;
        }
    }
    permute(items, store, scratch)?;
    if store.events() != before {
        return Ok(());
    }

    // `permute` has left the values of the fixed items here.
    let used = &scratch.space.words;
    let starts = (0..items.len()).filter(|&at| used[at / 64] >> (at % 64) & 1 == 0);
    let is_visited =
        |at: usize, store: &Store| !is_partial || !items[at].contains(store, at as i128);
    let visited = (0..items.len()).filter(|&at| is_visited(at, store)).count();
    let mut root = None;
    for start in starts {
        let (end, length) = chain(items, start, store);
        // A start is in the most domains, which keeps the search below short.
        root = root.or(is_visited(start, store).then_some(start));
        if length < visited && (length > 1 || !is_partial) {
            items[end].remove(store, start as i128)?;
        }
        if store.events() != before && items[end].is_fixed(store) {
            return Ok(());
        }
    }
    match root.or_else(|| (0..items.len()).find(|&at| is_visited(at, store))) {
        Some(root) => connect(items, root, is_partial, store, scratch),
        None => Ok(()),
    }
}

/// The open item that the chain from `start` ends in, and how many positions the chain has.
pub(super) fn chain(items: &[Item], start: usize, store: &Store) -> (usize, usize) {
    let (mut end, mut length) = (start, 1);
    while let Some(next) = items[end].value(store) {
        (end, length) = (next as usize, length + 1);
    }
    (end, length)
}

/// Takes the fixed items' values from the open ones, and places a value that only one can have.
fn permute(items: &[Item], store: &mut Store, scratch: &mut Scratch) -> Narrowed {
    let words = items.len().div_ceil(64);
    scratch.space.words.clear();
    scratch.space.words.resize(3 * words, 0);
    // Three sets of values: those that are used, that an open item has, and that two have.
    let (once, twice) = (words, 2 * words);
    for value in items.iter().filter_map(|item| item.value(store)) {
        let (used, bit) = (&mut scratch.space.words[value as usize / 64], 1 << (value % 64));
        if *used & bit != 0 {
            return Err(Wipeout);
        }
        *used |= bit;
    }
    let before = store.events();
    for item in items {
        if !item.is_fixed(store) {
            scratch.tick(words)?;
            let sets = &mut scratch.space.words;
            for word in item.words(store) {
                let bits = item.word(store, word);
                item.remove_bits(store, word, bits & sets[word])?;
                sets[twice + word] |= sets[once + word] & bits;
                sets[once + word] |= bits;
            }
        }
    }
    if store.events() != before {
        return Ok(());
    }
    let sets = &scratch.space.words;
    for word in 0..words {
        let wanted = bits_between(0, (items.len() - 1 - 64 * word) as i64) & !sets[word];
        if wanted & !sets[once + word] != 0 {
            return Err(Wipeout);
        }
        for value in positions(wanted & !sets[twice + word]).map(|bit| (64 * word + bit) as i128) {
            let holder = items.iter().find(|item| item.contains(store, value));
            holder.ok_or(Wipeout)?.assign(store, value)?;
        }
    }
    Ok(())
}

/// A depth-first search from `root`, with Tarjan's low numbers.
fn connect(
    items: &[Item],
    root: usize,
    is_partial: bool,
    store: &mut Store,
    scratch: &mut Scratch,
) -> Narrowed {
    let size = items.len();
    // For each position: when it was reached, from 1; the least such that it leads to; and its parent.
    let (low, parent) = (size, 2 * size);
    scratch.space.numbers.clear();
    scratch.space.numbers.resize(3 * size, 0);
    scratch.space.words.fill(0);
    let leave_out = |at: usize, store: &mut Store| match is_partial {
        true => items[at].assign(store, at as i128),
        false => Err(Wipeout),
    };

    let (mut at, mut clock) = (root, 0);
    loop {
        let (item, words) = (&items[at], items[at].words(store));
        scratch.tick(8 + words.len())?;
        let (numbers, reached) = (&mut scratch.space.numbers, &mut scratch.space.words);
        if numbers[at] == 0 {
            clock += 1;
            (numbers[at], numbers[low + at]) = (clock, clock);
            reached[at / 64] |= 1 << (at % 64);
        }
        let successors = |word: usize, among: u64| {
            positions(item.word(store, word) & among).map(move |bit| 64 * word + bit)
        };
        if let Some(next) = words.clone().find_map(|word| successors(word, !reached[word]).next()) {
            (numbers[parent + next], at) = (at as u32, next);
            continue;
        } else if at == root {
            break;
        }
        let own = numbers[low + at];
        let least = match own == 1 || item.contains(store, root as i128) {
            true => 1,
            false => words.flat_map(|it| successors(it, !0)).fold(own, |a, b| a.min(numbers[b])),
        };
        if least == numbers[at] {
            leave_out(at, store)?;
        }
        at = numbers[parent + at] as usize;
        numbers[low + at] = numbers[low + at].min(least);
    }
    let mut unreached = (0..size).filter(|&at| scratch.space.numbers[at] == 0);
    unreached.try_for_each(|at| leave_out(at, store))
}
