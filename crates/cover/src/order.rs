//! An order of the primary items in which subproblems recur.
//!
//! Cover the items in some order. At each point, the frontier is the items that an earlier choice may
//! have used and a later one may still use, and what is left to do depends on their states alone. So
//! the narrower the frontier, the fewer subproblems there are. It is measured in the bits that
//! those states take, roughly.

use backtrail::{Outcome, Run};
use backtrail_graph::order::greedy;

use super::matrix::Matrix;

/// The given order is kept if it is this narrow.
const NARROW_ENOUGH: u32 = 8;

pub struct Order {
    pub items: Vec<u32>,
    /// The frontier at its widest.
    pub width: u32,
    /// The width of all the items together.
    pub whole: u32,
    /// The sum of the frontier's fourth powers, which the wide stretches dominate.
    weight: u128,
}

impl Order {
    /// The given order or, if clearly narrower, one that is grown from an end of the instance.
    pub fn narrowest(matrix: &Matrix, run: &Run) -> Outcome<Self> {
        let mut best = Self::measure(matrix, matrix.primaries().collect());
        if best.width <= NARROW_ENOUGH {
            return Ok(best);
        }
        let _memory = run.reserve(4 * matrix.options.cells.len() + 48 * matrix.items.len())?;
        let options_of = matrix.options_by_item();
        let mut start = matrix.primaries().min_by_key(|&item| options_of.row(item).len());
        let neighbours = |item| {
            let options = options_of.row(item).iter();
            options.flat_map(|&option| matrix.options.row(option)).map(|cell| cell.item)
        };
        // The first growth may have begun in the middle, but it finishes at an end.
        for _ in 0..2 {
            let Some(first) = start else { break };
            let seeds = [first].into_iter().chain(matrix.primaries());
            let is_primary = |item| matrix.is_primary(item);
            let grown = greedy::order(matrix.items.len(), is_primary, neighbours, seeds, run)?;
            let Some(items) = grown else { break };
            start = items.last().copied();
            let grown = Self::measure(matrix, items);
            if grown.weight * 4 < best.weight * 3 {
                best = grown;
            }
        }
        Ok(best)
    }

    fn measure(matrix: &Matrix, items: Vec<u32>) -> Self {
        let mut ranks = vec![u32::MAX; matrix.items.len()];
        (0..).zip(&items).for_each(|(rank, &item)| ranks[item as usize] = rank);
        // An option is decided with its first item. These are each item's first and last decisions.
        let mut spans = vec![(u32::MAX, 0); ranks.len()];
        let mut states = vec![0; ranks.len()];
        for row in matrix.options.iter() {
            let decided = row.iter().map(|cell| ranks[cell.item as usize]).min().unwrap_or(0);
            for cell in row {
                let (first, last) = &mut spans[cell.item as usize];
                (*first, *last) = (decided.min(*first), decided.max(*last));
                let colours = if cell.colour == 0 { 1 } else { matrix.colours.len() as u32 };
                let most = matrix.bounds[cell.item as usize].map_or(colours, |bounds| bounds.most);
                let states = &mut states[cell.item as usize];
                *states += u32::from(*states < most);
            }
        }
        let mut changes = vec![0; items.len()];
        let bits = states.iter().map(|&states| states.max(1).ilog2() + 1);
        for ((first, last), bits) in spans.into_iter().zip(bits.clone()) {
            if first < last {
                changes[first as usize] += bits as i32;
                changes[last as usize] -= bits as i32;
            }
        }
        let (mut frontier, mut width, mut weight) = (0u32, 0, 0);
        for change in changes {
            frontier = frontier.wrapping_add_signed(change);
            width = width.max(frontier);
            weight += u128::from(frontier.min(1 << 16)).pow(4);
        }
        Self { items, width, whole: bits.sum(), weight }
    }
}
