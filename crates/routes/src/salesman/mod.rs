//! The cheapest Hamiltonian cycles of a graph with exact weights, directed or not.
//!
//! A tour is the places of its edges in the caller's list, ascending. An undirected cycle has three
//! vertices or more, and counts once. For the heaviest tours, negate the weights.

mod any_tour;
mod cycle;
mod edges;
mod local_search;
mod marginal;
mod one_tree;
mod optimiser;
mod search;
mod small;
pub mod subsets;
mod symmetric;
#[cfg(test)]
mod tests;
mod ties;

use std::sync::Arc;

use backtrail::{Reason, Run};
use backtrail_solver::{Budget, portfolio};
use num_integer::Integer;
use parking_lot::Mutex;

use self::optimiser::Root;
pub use self::optimiser::{Listeners, Optimiser};
use self::symmetric::{Symmetric, Tour};

/// Clones are cheap, and share what was found.
#[derive(Clone, Debug)]
pub struct Salesman {
    graph: Arc<Symmetric>,
    is_directed: bool,
    /// How many of the graph's edges are the caller's. They come first.
    edges: usize,
    /// A tour's own weight is the first, plus the second times its weight in the graph.
    shift: (i128, i128),
    /// The edges that every tour uses, or none does.
    fixed: Vec<(u32, bool)>,
    solved: Arc<Mutex<Option<Arc<Solved>>>>,
}

/// What is known of the tours of one weight, which stays true as more edges are fixed.
#[derive(Debug)]
struct Solved {
    root: Root,
    weight: i128,
    tour: Option<Tour>,
}

impl Salesman {
    /// There must be a vertex, and no loop or repeated edge.
    pub fn new(vertices: usize, edges: &[(u32, u32)], weights: &[i128], directed: bool) -> Self {
        let least = weights.iter().copied().min().unwrap_or(0);
        let divisor =
            |unit: i128, weight: &i128| if unit == 1 { 1 } else { unit.gcd(&(weight - least)) };
        let unit = weights.iter().fold(0, divisor).max(1);
        let mut weights: Vec<_> = weights.iter().map(|weight| (weight - least) / unit).collect();
        let ends =
            |&(from, to): &(u32, u32)| if directed { [2 * from + 1, 2 * to] } else { [from, to] };
        let pairs = (0..vertices as u32).filter(|_| directed).map(|city| [2 * city, 2 * city + 1]);
        let ends: Vec<_> = edges.iter().map(ends).chain(pairs).collect();
        weights.resize(ends.len(), 0);
        let ids: Vec<_> = (0..ends.len() as u32).collect();
        Self {
            fixed: ids[edges.len()..].iter().map(|&pair| (pair, true)).collect(),
            graph: Arc::new(Symmetric::new(vertices << usize::from(directed), ends, weights, ids)),
            is_directed: directed,
            edges: edges.len(),
            shift: (least.saturating_mul(vertices as i128), unit),
            solved: Arc::default(),
        }
    }

    /// The same, with only the tours that use an edge, or that do not.
    pub fn with(&self, edge: usize, is_used: bool) -> Self {
        self.with_all(&[(edge as u32, is_used)])
    }

    fn with_all(&self, decisions: &[(u32, bool)]) -> Self {
        let solved = Arc::new(Mutex::new(self.solved.lock().clone()));
        Self {
            fixed: [&self.fixed, decisions].concat(),
            solved,
            graph: self.graph.clone(),
            ..*self
        }
    }

    /// The least weight of a tour, if there is one.
    pub fn optimum(
        &self,
        run: &Run,
        on_solution: &dyn Fn(&[u32], i128),
        on_bound: &dyn Fn(i128),
    ) -> Result<Option<i128>, Reason> {
        let mut optimiser = Optimiser::new(self, Listeners { on_solution, on_bound }, run)?;
        let (mut rounds, budget) =
            (portfolio::rounds(optimiser.first_round(), 1.5), &mut Budget::new(run));
        rounds.find_map(|work| optimiser.turn(work, budget).transpose()).unwrap_or(Ok(None))
    }

    fn remember(&self, root: Root, weight: i128, tour: Option<Tour>) {
        *self.solved.lock() = Some(Arc::new(Solved { root, weight, tour }));
    }

    fn bytes(&self) -> usize {
        (self.graph.ends.len() + 2 * self.graph.vertices()) * Symmetric::EDGE_BYTES
    }

    fn own_edges<'a>(&self, tour: &'a [u32]) -> &'a [u32] {
        &tour[..tour.partition_point(|&edge| (edge as usize) < self.edges)]
    }

    fn own_weight(&self, weight: i128) -> i128 {
        self.shift.0 + self.shift.1 * weight
    }

    /// The weight in the graph of a tour of this own weight, if one can have it.
    fn shifted(&self, weight: i128) -> Option<i128> {
        let (quotient, remainder) = (weight - self.shift.0).div_rem(&self.shift.1);
        (remainder == 0 && quotient >= 0).then_some(quotient)
    }
}
