//! Listing without a search: each arrangement is turned into the next, in place.

use backtrail::{Meter, Outcome};

use super::{Arrangements, Shape};
use crate::Job;
use crate::family::{Listing, Reader};

/// For arrangements that exist: no more are to be chosen than there are.
pub(super) struct Successors<'a>(pub(super) &'a Arrangements);

impl Listing for Successors<'_> {
    fn name(&self) -> &'static str {
        "successor"
    }

    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()> {
        let (all, shape) = (self.0.items.each(), self.0.shape);
        let mut meter = Meter::new(&job.run);
        let mut current = match shape {
            Shape::Permutations(_) => all.clone(),
            _ => all[..shape.length().unwrap_or(0)].to_vec(),
        };
        // For each kind, where the next one starts among all the items.
        let ends = self.0.items.copies().iter().scan(0, |end, copies| {
            *end += copies;
            Some(*end)
        });
        let ends: Vec<_> = ends.collect();
        loop {
            if !meter.tick(1) {
                job.run.check()?;
            }
            let shown = &current[..shape.length().unwrap_or(current.len())];
            let more = reader(shown).is_continue()
                && match shape {
                    Shape::Permutations(k) => next_permutation(&mut current, k),
                    Shape::Combinations(_) => next_combination(&mut current, &all, &ends),
                    Shape::Subsets => next_subset(&mut current, &all, &ends),
                };
            if !more {
                return Ok(());
            }
        }
    }
}

/// The first `k` items are the permutation, and the rest follow in ascending order.
fn next_permutation(items: &mut [i64], k: usize) -> bool {
    let (chosen, rest) = items.split_at_mut(k);
    if let Some(last) = chosen.last_mut()
        && let Some(larger) = rest.get_mut(rest.partition_point(|item| item <= last))
    {
        std::mem::swap(last, larger);
        return true;
    }
    rest.reverse();
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = items.iter().rposition(|&item| item > items[pivot]).unwrap_or(pivot);
    items.swap(pivot, larger);
    items[pivot + 1..].reverse();
    true
}

fn next_combination(chosen: &mut [i64], all: &[i64], ends: &[usize]) -> bool {
    (0..chosen.len()).rev().any(|at| {
        let refill = all[ends[chosen[at] as usize]..].get(..chosen.len() - at);
        refill.map(|refill| chosen[at..].copy_from_slice(refill)).is_some()
    })
}

fn next_subset(chosen: &mut Vec<i64>, all: &[i64], ends: &[usize]) -> bool {
    let mut next = chosen.last().map_or(0, |&last| {
        let used = chosen.len() - chosen.partition_point(|&kind| kind < last);
        (last as usize).checked_sub(1).map_or(0, |before| ends[before]) + used
    });
    while next == all.len() {
        let Some(last) = chosen.pop() else { return false };
        next = ends[last as usize];
    }
    chosen.push(all[next]);
    true
}
