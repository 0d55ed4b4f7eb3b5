//! Choosing the order in which a count settles variables.
//!
//! A long, thin model, such as a grid, is best swept from one end to the other: what is left then
//! depends only on a narrow frontier, and the cache holds each state of it once. Any other model keeps
//! the order of the plain search, except that the variable in the most constraints wins a tie.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use backtrail::{Outcome, Run};

use crate::model::branching::{Order, Rule, VariableChoice};
use crate::model::network::Network;
use crate::model::propagators::Propagator;
use crate::model::store::Var;

/// Sizes of state spaces are logarithms, in sixteenths of a bit.
const BIT: u64 = 16;
const WIDEST_FRONTIER: u64 = 48 * BIT;
/// A longer sum joins no variables: only its running total crosses the frontier.
const LONGEST_LOCAL_SUM: usize = 8;
/// A model with more pairs of neighbours than this for each variable is not thin.
const MOST_NEIGHBOURS: usize = 256;
/// A stretch of a sweep that is no longer than this is never cut in two.
const SHORTEST_CUT: usize = 16;

#[derive(Debug)]
pub(in crate::model) struct Plan {
    pub(super) order: Order,
    pub(in crate::model) is_sweep: bool,
}

impl Plan {
    pub(in crate::model) fn new(network: &Network, run: &Run) -> Outcome<Self> {
        let sweep = Self::sweep(network, run)?;
        let busiest = |var: Var| Reverse(network.hooks[var as usize].constraints.len());
        let is_sweep = sweep.is_some();
        Ok(Self { order: sweep.unwrap_or_else(|| network.order.with_ties_by(busiest)), is_sweep })
    }

    fn sweep(network: &Network, run: &Run) -> Outcome<Option<Order>> {
        let Some(shape) = Shape::new(network) else { return Ok(None) };
        run.check()?;
        let grown = shape.grown_order();
        run.check()?;
        // The model's own order wins a tie: on a grid, a row has fewer states than a diagonal.
        let sweeps = [shape.open.clone(), grown].map(|sweep| (shape.width(&sweep), sweep));
        let total: u64 = shape.open.iter().map(|&var| shape.bits[var as usize]).sum();
        let best = sweeps.into_iter().min_by_key(|(width, _)| *width);
        let best = best.filter(|(width, _)| *width <= WIDEST_FRONTIER.min(total / 3));
        let sweep = best.map(|(width, sweep)| {
            let sweep = shape.dissected(sweep, width);
            let rule = Rule { variable: VariableChoice::InputOrder, ..Rule::default() };
            let mut order = Order::new(network.hooks.len());
            order.add(sweep.iter().copied().filter(|&var| network.is_output(var)), rule);
            order.add(network.order.variables[network.cut..].iter().copied(), Rule::default());
            order
        });
        Ok(sweep)
    }
}

/// Which open variables share a constraint.
struct Shape {
    open: Vec<Var>,
    neighbours: Vec<Vec<Var>>,
    /// The size of each domain.
    bits: Vec<u64>,
    /// The size of the running totals of the long sums.
    total_bits: u64,
}

fn logarithm(size: u128) -> u64 {
    size.checked_pow(BIT as u32).map_or(BIT * u64::from(size.ilog2()), |power| power.ilog2().into())
}

impl Shape {
    fn new(network: &Network) -> Option<Self> {
        let root = &network.root;
        let all = 0..network.hooks.len() as Var;
        let open: Vec<_> = all.clone().filter(|&var| !root.is_fixed(var)).collect();
        let linked =
            network.hooks.iter().map(|hooks| hooks.links.iter().map(|link| link.to).collect());
        let mut neighbours: Vec<Vec<_>> = linked.collect();
        let (mut pairs_left, mut total_bits) = (MOST_NEIGHBOURS * open.len(), 0);
        for (number, constraint) in (0..).zip(&network.constraints) {
            let scope = &constraint.scope;
            match &constraint.propagator {
                _ if root.cell(number) == 1 => {}
                Propagator::Sum(sum) if scope.len() > LONGEST_LOCAL_SUM => {
                    let spans = sum
                        .terms
                        .iter()
                        .map(|&(w, var)| u128::from(w.unsigned_abs()) * (root.size(var) - 1));
                    total_bits += logarithm(spans.sum::<u128>() + 1);
                }
                _ => {
                    pairs_left = pairs_left.checked_sub(scope.len() * scope.len())?;
                    scope.iter().for_each(|&var| neighbours[var as usize].extend(scope));
                }
            }
        }
        for (var, around) in (0..).zip(&mut neighbours) {
            around.retain(|&other| other != var && !root.is_fixed(other));
            around.sort_unstable();
            around.dedup();
        }
        let bits = all.map(|var| logarithm(root.size(var))).collect();
        Some(Self { open, neighbours, bits, total_bits })
    }

    fn around(&self, var: Var) -> &[Var] {
        &self.neighbours[var as usize]
    }

    /// For each variable of a sweep, the place of its last neighbour or else its own.
    fn reaches(&self, sweep: &[Var]) -> Vec<usize> {
        let mut places = vec![0; self.neighbours.len()];
        sweep.iter().enumerate().for_each(|(place, &var)| places[var as usize] = place);
        let last =
            |&var: &Var| self.around(var).iter().chain([&var]).map(|&v| places[v as usize]).max();
        sweep.iter().filter_map(last).collect()
    }

    /// The most that is ever settled and next to something that is not.
    fn width(&self, sweep: &[Var]) -> u64 {
        let (mut leaving, mut width, mut widest) = (vec![0; sweep.len()], 0, 0);
        for (place, (&var, reach)) in sweep.iter().zip(self.reaches(sweep)).enumerate() {
            leaving[reach] += self.bits[var as usize];
            width = width + self.bits[var as usize] - leaving[place];
            widest = widest.max(width);
        }
        widest + self.total_bits
    }

    /// Grows a region from a variable of few neighbours, always by the one that brings the fewest
    /// new variables into view, and among those by the one that has been in view longest.
    fn grown_order(&self) -> Vec<Var> {
        let mut unseen: Vec<_> = self.neighbours.iter().map(Vec::len).collect();
        let mut seen_at = vec![usize::MAX; unseen.len()];
        let mut is_placed = vec![false; unseen.len()];
        let (mut sweep, mut view, mut seeds) = (Vec::new(), BinaryHeap::new(), self.open.clone());
        seeds.sort_by_key(|&var| self.around(var).len());
        let mut seeds = seeds.into_iter();
        while let Some(var) = view.pop().map(|Reverse((_, _, var))| var).or_else(|| seeds.next()) {
            if std::mem::replace(&mut is_placed[var as usize], true) {
                continue;
            }
            sweep.push(var);
            for &new in self.around(var).iter().chain([&var]) {
                if seen_at[new as usize] != usize::MAX {
                    continue;
                }
                seen_at[new as usize] = sweep.len();
                self.around(new).iter().for_each(|&other| unseen[other as usize] -= 1);
                for &other in self.around(new).iter().chain([&new]) {
                    let at = other as usize;
                    if seen_at[at] != usize::MAX && !is_placed[at] {
                        view.push(Reverse((unseen[at], seen_at[at], other)));
                    }
                }
            }
        }
        sweep
    }

    /// A node of a count takes time in proportion to its part, so a sweep far longer than its frontier
    /// has states would take quadratic time. It starts in the middle instead, and so on in each half.
    fn dissected(&self, sweep: Vec<Var>, width: u64) -> Vec<Var> {
        if self.total_bits > 0 || (sweep.len() as u64) < 64 << (width / BIT) {
            return sweep;
        }
        let reaches = self.reaches(&sweep);
        let (mut order, mut stretches) = (Vec::new(), vec![(0, sweep.len())]);
        // A variable may come up again later; only its first place counts.
        while let Some((start, end)) = stretches.pop() {
            if end - start <= SHORTEST_CUT {
                order.extend(&sweep[start..end]);
            } else {
                let middle = start.midpoint(end);
                order.extend(
                    (start..middle).filter(|&at| reaches[at] >= middle).map(|at| sweep[at]),
                );
                stretches.extend([(middle, end), (start, middle)]);
            }
        }
        order
    }
}
