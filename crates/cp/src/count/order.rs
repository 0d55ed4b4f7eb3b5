//! Choosing the order in which a count settles variables.
//!
//! A long, thin model, such as a grid, is best taken from one end to the other: what is left then
//! depends only on a narrow frontier, and the cache holds each state of it once. Any other model keeps
//! the order of the plain search, except that the variable in the most constraints wins a tie.

use std::cmp::Reverse;
use std::sync::OnceLock;

use backtrail::{Outcome, Run};
use backtrail_graph::order::greedy;

use super::definitions;
use super::definitions::Objective;
use super::symmetry::Symmetry;
use crate::propagation::network::Network;
use crate::propagation::store::{Store, Var};
use crate::propagators::{Locality, Propagator};
use crate::search::branching::{Order, Rule, VariableChoice};

/// Sizes of state spaces are logarithms, in sixteenths of a bit.
const BIT: u64 = 16;
const WIDEST_FRONTIER: u64 = 48 * BIT;
/// A longer sum joins no variables: only its running total crosses the frontier. The second length is
/// for a model with so many sums above the first that their totals make it seem wide.
const LONGEST_LOCAL_SUMS: [usize; 2] = [8, 25];
/// A model with more pairs of neighbours than this for each variable is not thin.
const MOST_NEIGHBOURS: usize = 256;
/// A stretch of the order that is no longer than this is never cut in two.
const SHORTEST_CUT: usize = 16;

/// A network's orders, each chosen when it is first wanted.
#[derive(Debug, Default)]
pub struct CountOrders([OnceLock<CountOrder>; 3]);

impl CountOrders {
    /// A run that is stopped part-way leaves the choice to the next.
    pub fn get(&self, network: &Network, objective: Objective, run: &Run) -> Outcome<&CountOrder> {
        let cell = &self.0[objective as usize];
        match cell.get() {
            Some(order) => Ok(order),
            None => {
                CountOrder::new(network, objective, run).map(|order| cell.get_or_init(|| order))
            }
        }
    }
}

#[derive(Debug)]
pub struct CountOrder {
    pub(super) order: Order,
    /// Whether it runs from one end of a thin model to the other.
    pub is_linear: bool,
    pub(super) objective: Objective,
    /// The variables that may be set aside.
    pub(super) defined: Vec<Var>,
    pub(super) symmetry: Option<Symmetry>,
}

impl CountOrder {
    fn new(network: &Network, objective: Objective, run: &Run) -> Outcome<Self> {
        let mut root = network.root.clone();
        let (mut defined, mut symmetry) = (Vec::new(), None);
        if !network.is_refuted {
            defined = definitions::candidates(network, &mut root, objective);
            // A definition that stays after all may tell values apart.
            symmetry = Symmetry::find(network, &network.root);
        }
        let mut linear = None;
        let [short, long] = LONGEST_LOCAL_SUMS;
        let mut lengths = network.constraints.iter().map(|constraint| constraint.scope.len());
        let tries = 1 + usize::from(lengths.any(|length| short < length && length <= long));
        for &longest_local in &LONGEST_LOCAL_SUMS[..tries] {
            if linear.is_none()
                && let Some(shape) = Shape::new(network, &root, longest_local)
            {
                linear = Self::linear(network, &shape, run)?;
            }
        }
        let busiest = |var: Var| Reverse(network.watches[var as usize].constraints.len());
        let is_linear = linear.is_some();
        let order = linear.unwrap_or_else(|| network.order.with_ties_by(busiest));
        Ok(Self { order, is_linear, objective, defined, symmetry })
    }

    fn linear(network: &Network, shape: &Shape, run: &Run) -> Outcome<Option<Order>> {
        run.check()?;
        let grown = shape.grown_order(run)?;
        // The model's own order wins a tie: on a grid, a row has fewer states than a diagonal.
        let orders =
            [shape.open.clone()].into_iter().chain(grown).map(|line| (shape.width(&line), line));
        let total: u64 = shape.open.iter().map(|&var| shape.bits[var as usize]).sum();
        let best = orders.min_by_key(|(width, _)| *width);
        // Without an order from end to end, the states of a global constraint hardly ever merge.
        let share = if shape.wholes.is_empty() { total / 3 } else { total * 2 / 3 };
        let best = best.filter(|(width, _)| *width <= WIDEST_FRONTIER.min(share));
        let line = best.map(|(width, line)| {
            let line = shape.dissected(line, width);
            let rule = Rule { variable: VariableChoice::InputOrder, ..Rule::default() };
            let mut order = Order::new(network.watches.len());
            order.add(line.iter().copied().filter(|&var| network.is_output(var)), rule);
            order.add(network.order.variables[..network.cut].iter().copied(), rule);
            order.add(network.order.variables[network.cut..].iter().copied(), Rule::default());
            order
        });
        Ok(line)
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
    /// The variables of each global constraint that has a small residue, and the size of that.
    wholes: Vec<(Vec<Var>, u64)>,
}

fn logarithm(size: u128) -> u64 {
    size.checked_pow(BIT as u32).map_or(BIT * u64::from(size.ilog2()), |power| power.ilog2().into())
}

impl Shape {
    fn new(network: &Network, root: &Store, longest_local: usize) -> Option<Self> {
        let all = 0..network.watches.len() as Var;
        let open: Vec<_> = all.clone().filter(|&var| !root.is_fixed(var)).collect();
        let linked = network
            .watches
            .iter()
            .map(|watches| watches.links.iter().map(|link| link.to).collect());
        let mut neighbours: Vec<Vec<_>> = linked.collect();
        let (mut pairs_left, mut total_bits) = (MOST_NEIGHBOURS * open.len(), 0);
        let mut wholes = Vec::new();
        for (number, constraint) in (0..).zip(&network.constraints) {
            let scope = &constraint.scope;
            match &constraint.propagator {
                _ if root.cell(number) == 1 => {}
                Propagator::Sum(sum) if scope.len() > longest_local => {
                    let spans = sum
                        .terms
                        .iter()
                        .map(|&(w, var)| u128::from(w.unsigned_abs()) * (root.size(var) - 1));
                    total_bits += logarithm(spans.sum::<u128>() + 1);
                }
                Propagator::Linear(linear) if scope.len() > longest_local => {
                    let spans = linear.terms.iter().map(|&(weight, var)| {
                        weight.unsigned_abs() * root.bounds(var).1.abs_diff(root.min(var))
                    });
                    total_bits += logarithm(spans.sum::<u128>() + 1);
                }
                propagator => {
                    if let Propagator::Global(whole) = propagator
                        && let Some(Locality { pairs, states }) =
                            whole.locality(root, longest_local, pairs_left / 2)
                    {
                        pairs_left = pairs_left.saturating_sub(2 * pairs.len());
                        for (a, b) in pairs {
                            let (a, b) = (whole.items[a].var, whole.items[b].var);
                            neighbours[a as usize].push(b);
                            neighbours[b as usize].push(a);
                        }
                        let open = scope.iter().copied().filter(|&var| !root.is_fixed(var));
                        wholes.push((open.collect(), states.into_iter().map(logarithm).sum()));
                        continue;
                    }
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
        Some(Self { open, neighbours, bits, total_bits, wholes })
    }

    fn around(&self, var: Var) -> &[Var] {
        &self.neighbours[var as usize]
    }

    fn places(&self, line: &[Var]) -> Vec<usize> {
        let mut places = vec![0; self.neighbours.len()];
        line.iter().enumerate().for_each(|(place, &var)| places[var as usize] = place);
        places
    }

    /// For each variable of a linear order, the place of its last neighbour or else its own.
    fn reaches(&self, line: &[Var]) -> Vec<usize> {
        let places = self.places(line);
        let last =
            |&var: &Var| self.around(var).iter().chain([&var]).map(|&v| places[v as usize]).max();
        line.iter().filter_map(last).collect()
    }

    /// The most that is ever settled and next to something that is not.
    fn width(&self, line: &[Var]) -> u64 {
        let (mut leaving, mut width, mut widest) = (vec![0; line.len()], 0, 0);
        let (places, mut entering) = (self.places(line), vec![0; line.len()]);
        for (scope, bits) in &self.wholes {
            let places = scope.iter().map(|&var| places[var as usize]);
            if let Some((first, last)) = places.clone().min().zip(places.max()) {
                entering[first] += bits;
                leaving[last] += bits;
            }
        }
        for (place, (&var, reach)) in line.iter().zip(self.reaches(line)).enumerate() {
            leaving[reach] += self.bits[var as usize];
            width = width + entering[place] + self.bits[var as usize] - leaving[place];
            widest = widest.max(width);
        }
        widest + self.total_bits
    }

    /// Grows a region from a variable of few neighbours.
    fn grown_order(&self, run: &Run) -> Outcome<Option<Vec<Var>>> {
        let mut seeds = self.open.clone();
        seeds.sort_by_key(|&var| self.around(var).len());
        let neighbours = |var| [var].into_iter().chain(self.around(var).iter().copied());
        greedy::order(self.neighbours.len(), |_| true, neighbours, seeds.into_iter(), run)
    }

    /// A node of a count takes time in proportion to its component, so an order far longer than its frontier
    /// has states would take quadratic time. It starts in the middle instead, and so on in each half.
    fn dissected(&self, line: Vec<Var>, width: u64) -> Vec<Var> {
        let never_splits = self.total_bits > 0 || !self.wholes.is_empty();
        if never_splits || (line.len() as u64) < 64 << (width / BIT) {
            return line;
        }
        let reaches = self.reaches(&line);
        let (mut order, mut stretches) = (Vec::new(), vec![(0, line.len())]);
        // A variable may come up again later; only its first place counts.
        while let Some((start, end)) = stretches.pop() {
            if end - start <= SHORTEST_CUT {
                order.extend(&line[start..end]);
            } else {
                let middle = start.midpoint(end);
                order
                    .extend((start..middle).filter(|&at| reaches[at] >= middle).map(|at| line[at]));
                stretches.extend([(middle, end), (start, middle)]);
            }
        }
        order
    }
}
