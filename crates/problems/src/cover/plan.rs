//! Which rule a count branches by.
//!
//! The item with the fewest options gives the smallest tree. A sweep gives a larger one, but if its
//! frontier is narrow, so many of its subtrees are alike that it wins by any margin. The choice
//! depends on the instance alone.

use backtrail::Outcome;

use super::layout::Layout;
use super::matrix::Matrix;
use super::order::Order;
use super::sparse::{Rule, Sparse};
use crate::Job;

/// A sweep this narrow has few subproblems, whatever its tree is like.
const ALWAYS_NARROW: u32 = 16;
/// A frontier is wide past this, or past a third of the items.
const ALWAYS_WIDE: u32 = 512;
const PROBES: usize = 12;
const MOST_PROBING_MOVES: u32 = 10_000;

/// The root of the tree that `rule` gives.
pub(super) fn root(matrix: &Matrix, rule: Rule, job: &Job) -> Outcome<Sparse> {
    let order = match rule {
        Rule::Fewest => matrix.primaries().collect(),
        Rule::Sweep => Order::narrowest(matrix, &job.run)?.items,
    };
    root_in_order(matrix, &order, rule, job)
}

/// The root of the tree that is likely to be counted soonest.
pub(super) fn best_root(matrix: &Matrix, job: &Job) -> Outcome<Sparse> {
    let Order { items, width, whole, .. } = Order::narrowest(matrix, &job.run)?;
    if width > ALWAYS_WIDE || 3 * width > whole {
        return root(matrix, Rule::Fewest, job);
    }
    let mut sweep = root_in_order(matrix, &items, Rule::Sweep, job)?;
    if width <= ALWAYS_NARROW {
        return Ok(sweep);
    }
    // Scattered clues can keep the other tree tiny while a sweep guesses its way towards them.
    let mut fewest = root(matrix, Rule::Fewest, job)?;
    let subproblems = width.min(magnitude(&mut sweep) * 2 / 3);
    let nodes = magnitude(&mut fewest);
    job.run.check()?;
    Ok(if nodes + 4 < subproblems { fewest } else { sweep })
}

fn root_in_order(matrix: &Matrix, order: &[u32], rule: Rule, job: &Job) -> Outcome<Sparse> {
    Sparse::new(Layout::new(matrix, order, job.threads, &job.run)?, rule, &job.run)
}

/// Roughly the binary logarithm of the tree's width, from a few fixed descents.
fn magnitude(tree: &mut Sparse) -> u32 {
    let (mut widest, mut moves, mut noise) = (1f64, 0, 0u64);
    let mut viable = Vec::new();
    for _ in 0..PROBES {
        let (mut width, mut depth) = (1.0, 0);
        while moves < MOST_PROBING_MOVES {
            viable.clear();
            for child in 0..tree.children() {
                if tree.make(child) {
                    tree.undo();
                    viable.push(child);
                }
            }
            moves += tree.children();
            noise = noise.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
            let pick = ((noise >> 32) * viable.len() as u64) >> 32;
            if !viable.get(pick as usize).is_some_and(|&child| tree.make(child)) {
                break;
            }
            (width, depth) = (width * viable.len() as f64, depth + 1);
        }
        (0..depth).for_each(|_| tree.undo());
        widest = widest.max(width);
    }
    // The exponent, which unlike a library's logarithm is the same everywhere.
    (widest.to_bits() >> 52) as u32 - 1023
}
