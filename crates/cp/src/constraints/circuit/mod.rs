//! Circuits: each argument is the next position on one cycle.

mod arborescence;
mod encode;
mod explain;
mod filter;
mod tour_cost;

use super::prelude::*;

impl Model {
    /// Whether going from each position `i` to `next[i]` makes one cycle through them all.
    pub fn circuit(&mut self, next: &[Expr]) -> Expr {
        self.global(Circuit { is_partial: false }, next)
    }

    /// A [`circuit`](Self::circuit) that leaves out each position that is its own `next`. It may leave
    /// out all.
    pub fn subcircuit(&mut self, next: &[Expr]) -> Expr {
        self.global(Circuit { is_partial: true }, next)
    }
}

/// If it is partial, a position that is its own next is left out. All may be.
#[derive(Debug)]
struct Circuit {
    is_partial: bool,
}

impl Definition for Circuit {
    fn kind(&self) -> Kind {
        if self.is_partial { Kind::Subcircuit } else { Kind::Circuit }
    }

    fn holds(&self, of: &[i128]) -> bool {
        if !self.is_partial {
            return is_cycle(of, 0, of.len());
        }
        let mut moved = (0..).zip(of).filter(|&(at, &next)| at != next);
        moved.next().is_none_or(|(start, _)| is_cycle(of, start, moved.count() + 1))
    }

    fn compile(&self, items: &[Item], compiler: &mut Compiler) -> bool {
        compiler.hall(shifted(items), false, true);
        false
    }

    fn work(&self, items: usize) -> usize {
        24 * items
    }

    fn filter(&self, posted: &Posted, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        filter::filter(&posted.items, self.is_partial, store, scratch)?;
        Ok(Status::Stable)
    }

    /// The two ends of each chain that has a fixed item.
    fn residue(&self, posted: &Posted, store: &Store, key: &mut Vec<u64>) {
        let items = &posted.items[..];
        let mut is_used: smallvec::SmallVec<[bool; 256]> = smallvec::smallvec![false; items.len()];
        items
            .iter()
            .filter_map(|item| item.value(store))
            .for_each(|it| is_used[it as usize] = true);
        let starts = (0..items.len()).filter(|&at| !is_used[at] && items[at].is_fixed(store));
        key.extend(
            starts.map(|start| (start as u64) << 32 | filter::chain(items, start, store).0 as u64),
        );
    }

    /// The pairs of a position and what may follow it.
    fn locality(&self, posted: &Posted, store: &Store, limits: Limits) -> Option<Locality> {
        let items = &posted.items[..];
        let arcs: u128 = items.iter().map(|item| store.size(item.var)).sum();
        let leaving = |(at, item): (usize, &Item)| {
            let ((low, high), item) = (item.bounds(store), *item);
            let positions = low.max(0)..=high.min(items.len() as i128 - 1);
            positions.filter(move |&to| item.contains(store, to)).map(move |to| (at, to as usize))
        };
        let pairs = items.iter().enumerate().flat_map(leaving);
        (arcs <= limits.most_pairs as u128)
            .then(|| Locality { pairs: pairs.collect(), states: Vec::new() })
    }

    fn encode(&self, arguments: &[NodeId], encoder: &mut Encoder) {
        let next = encoder.views_of(arguments);
        encoder.circuit(&next, !self.is_partial);
    }
}

/// Whether the way from `start` first comes back to it after `length` steps.
fn is_cycle(next: &[i128], start: i128, length: usize) -> bool {
    let after = |at: i128| next.get(usize::try_from(at).ok()?).copied();
    let way = std::iter::successors(after(start), |&at| after(at));
    way.take(length).position(|at| at == start) == length.checked_sub(1)
}
