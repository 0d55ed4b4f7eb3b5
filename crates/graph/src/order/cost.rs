//! What an order costs: the sum, over its steps, of a product over the frontier.
//!
//! Weights are logarithms, in sixteenths of a bit. Only exactly rounded arithmetic is used, so every
//! machine finds the same order.

use backtrail::Reason;
use backtrail_solver::StopCheck;

use crate::Graph;

/// The weight of a vertex that is not yet a hub. With one edge on either side of the frontier it is
/// unused, or the left or right end of a fragment; with more it may also be used up.
#[inline]
pub fn weight(decided: u32, degree: u32) -> i32 {
    match decided.min((degree - decided).max(1)) {
        0 => 0,
        1 => 25,
        2 => 31,
        _ => 33,
    }
}

/// About how many states a frontier of this weight has, up to a constant factor.
#[inline]
pub fn states(weight: i32) -> f64 {
    const HEAVIEST: i32 = 900 * 16;
    // Sixteenths of the exponent go to the top of the mantissa, which interpolates linearly.
    f64::from_bits((weight.min(HEAVIEST) as u64 + 1023 * 16) << 48)
}

/// An order with its price.
#[derive(Clone)]
pub struct Priced {
    pub order: Vec<u32>,
    /// The frontier's weight before each vertex, and after the last.
    pub weights: Vec<i32>,
    pub cost: f64,
}

impl Priced {
    pub fn new(graph: &Graph, order: Vec<u32>, stop: &mut StopCheck) -> Result<Self, Reason> {
        const DONE: u32 = u32::MAX;
        let degree = |vertex| graph.neighbours(vertex).len() as u32;
        let (mut decided, mut weights) = (vec![0; order.len()], vec![0]);
        let (mut total, mut cost) = (0, 0.0);
        for &hub in &order {
            stop.tick(degree(hub) as usize)?;
            total -= weight(std::mem::replace(&mut decided[hub as usize], DONE), degree(hub));
            for &next in graph.neighbours(hub) {
                let edges = &mut decided[next as usize];
                if *edges != DONE {
                    total += weight(*edges + 1, degree(next)) - weight(*edges, degree(next));
                    *edges += 1;
                }
            }
            weights.push(total);
            cost += states(total);
        }
        Ok(Self { order, weights, cost })
    }
}

/// Where each vertex stands in an order.
pub fn positions(order: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&vertex, position)| positions[vertex as usize] = position);
    positions
}
