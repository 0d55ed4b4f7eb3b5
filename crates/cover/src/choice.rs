//! Which rule a count branches by.
//!
//! The item with the fewest options gives the smallest tree. A sweep gives a larger one, but if its
//! frontier is narrow, so many of its subtrees are alike that it wins by any margin. The choice
//! depends on the instance alone.

use backtrail::{Outcome, Prober};
use backtrail_solver::Resources;

use super::layout::Layout;
use super::masks::Cpu;
use super::matrix::Matrix;
use super::order::Order;
use super::sparse::{Rule, Sparse};
use super::tree::Tree;

/// A sweep this narrow has few subproblems, whatever its tree is like.
const ALWAYS_NARROW: u32 = 16;
/// A frontier is wide past this, or past a third of the items.
const ALWAYS_WIDE: u32 = 512;
/// The sweep gets a few probes. The other tree gets many before it is believed to be tiny.
const FEW_PROBES: usize = 12;
const MANY_PROBES: usize = 256;
const MOST_PROBING_MOVES: u64 = 10_000;

/// The root of the tree that `rule` gives.
pub fn root(matrix: &Matrix, rule: Rule, resources: Resources) -> Outcome<Tree> {
    let order = match rule {
        Rule::Fewest => matrix.primaries().collect(),
        Rule::Sweep => Order::narrowest(matrix, resources.run)?.items,
    };
    root_in_order(matrix, &order, rule, resources)
}

/// The root of the tree that is likely to be counted soonest.
pub fn best_root(matrix: &Matrix, resources: Resources) -> Outcome<Tree> {
    best_root_and_order(matrix, resources).map(|best| best.0)
}

/// The same, with the order of its items.
pub fn best_root_and_order(matrix: &Matrix, resources: Resources) -> Outcome<(Tree, Vec<u32>)> {
    let Order { items, width, whole, .. } = Order::narrowest(matrix, resources.run)?;
    let given = matrix.primaries().collect();
    if width > ALWAYS_WIDE || 3 * width > whole {
        return Ok((root(matrix, Rule::Fewest, resources)?, given));
    }
    let mut sweep = root_in_order(matrix, &items, Rule::Sweep, resources)?;
    if width <= ALWAYS_NARROW {
        return Ok((sweep, items));
    }
    // Scattered clues can keep the other tree tiny while a sweep guesses its way towards them.
    let mut fewest = root(matrix, Rule::Fewest, resources)?;
    let subproblems = width.min(magnitude(&mut sweep, FEW_PROBES, u32::MAX) * 2 / 3);
    let nodes = magnitude(&mut fewest, MANY_PROBES, subproblems.saturating_sub(4));
    resources.run.check()?;
    Ok(if nodes + 4 < subproblems { (fewest, given) } else { (sweep, items) })
}

pub fn root_in_order(
    matrix: &Matrix,
    order: &[u32],
    rule: Rule,
    resources: Resources,
) -> Outcome<Tree> {
    let layout = Layout::new(matrix, order, resources.threads, resources.run)?;
    Ok(Tree::new(Sparse::new(layout, rule, resources.run)?, Cpu::detect()))
}

/// Roughly the binary logarithm of the tree's width, from fixed descents that end once it is `enough`.
fn magnitude(tree: &mut Tree, probes: usize, enough: u32) -> u32 {
    let (mut prober, mut widest, mut moves) = (Prober::new(0), 0, 0);
    for _ in 0..probes {
        if moves < MOST_PROBING_MOVES && widest < enough {
            prober.descend(tree, |width, offered| {
                // The exponent, which unlike a library's logarithm is the same everywhere.
                widest = widest.max((width.to_bits() >> 52) as u32 - 1023);
                moves += offered;
                moves < MOST_PROBING_MOVES
            });
        }
    }
    widest
}
