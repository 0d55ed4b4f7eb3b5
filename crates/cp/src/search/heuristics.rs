//! Choices of variable and value that only a depth-first search makes.
//!
//! They may depend on what the search has met so far. No listing or checkpoint names their tree.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use arrayvec::ArrayVec;
use foldhash::quality::FixedState;

use super::branching::Branch;
use crate::expressions::operation::Operation;
use crate::expressions::values::Values;
use crate::propagation::network::Network;
use crate::propagation::solver::{Conflict, Solver};
use crate::propagation::store::Var;
use crate::propagators::Propagator;

/// Where they are set, they take the place of a rule's own choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heuristics {
    pub variable: Option<VariableHeuristic>,
    pub value: Option<ValueHeuristic>,
    pub seed: u64,
}

/// The earliest variable wins a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableHeuristic {
    /// The widest gap between the two least values.
    Regret,
    /// The fewest values for its constraints, each counted once more whenever it has failed.
    WeightedDegree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueHeuristic {
    /// This value, then the others.
    Assign(Pick),
    /// The others, then this value.
    Exclude(Pick),
    /// The first run of consecutive values, or the lower half if there is only one.
    FirstInterval,
    /// Either half first.
    RandomHalf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// The nearest to the mean of the bounds; the lower of two.
    Middle,
    Median,
    Random,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    Take(Branch),
    Exclude(Var, i128),
}

/// What the heuristics know of the search so far.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// For each variable, its weighted degree. It is empty until a choice needs it.
    weights: Vec<u64>,
    draws: u64,
}

impl History {
    #[inline]
    pub(super) fn record(&mut self, conflict: Conflict, network: &Network) {
        if self.weights.is_empty() {
            return;
        }
        let culprits: &[Var] = match conflict {
            Conflict::Link(from, to) => &[from, to],
            Conflict::Constraint(number) => &network.constraints[number as usize].scope,
            Conflict::Gone | Conflict::Stopped => &[],
        };
        culprits.iter().for_each(|&var| self.weights[var as usize] += 1);
    }

    pub(super) fn variable(
        &mut self,
        heuristic: VariableHeuristic,
        solver: &Solver,
        rivals: impl Iterator<Item = Var>,
    ) -> Option<Var> {
        match heuristic {
            VariableHeuristic::Regret => rivals.min_by_key(|&var| {
                let domain = Domain::of(solver, var);
                Reverse(domain.at_least(domain.low + 1) - domain.low)
            }),
            VariableHeuristic::WeightedDegree => {
                if self.weights.is_empty() {
                    let watches = solver.network.watches.iter();
                    let degrees = watches.map(|it| (it.links.len() + it.constraints.len()) as u64);
                    self.weights = degrees.collect();
                }
                let ratio = |var| solver.store.size(var) as f64 / self.weights[var as usize] as f64;
                rivals.min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)))
            }
        }
    }

    /// The decisions that part the domain of an open variable, in order.
    pub(super) fn decisions(
        &mut self,
        heuristic: ValueHeuristic,
        seed: u64,
        solver: &Solver,
        var: Var,
    ) -> ArrayVec<Move, 3> {
        self.draws += 1;
        let draw = FixedState::with_seed(seed).hash_one(self.draws);
        let domain @ Domain { low, high, .. } = Domain::of(solver, var);
        let within =
            |low, high| (low <= high).then_some(Move::Take(Branch::Within(var, (low, high))));
        let halves = |end| [within(low, end), within(end + 1, high), None];
        let around = |pick| {
            let value = domain.pick(pick, draw);
            match solver.store.has_mask(var) {
                true => [within(value, value), Some(Move::Exclude(var, value)), None],
                false => [within(value, value), within(low, value - 1), within(value + 1, high)],
            }
        };
        let middle = (low + high) >> 1;
        let (mut decisions, is_reversed) = match heuristic {
            ValueHeuristic::Assign(pick) => (around(pick), false),
            ValueHeuristic::Exclude(pick) => (around(pick), true),
            ValueHeuristic::FirstInterval => {
                (halves(domain.first_gap().map_or(middle, |gap| gap - 1)), false)
            }
            ValueHeuristic::RandomHalf => (halves(middle), draw & 1 == 1),
        };
        if is_reversed {
            decisions.reverse();
        }
        decisions.into_iter().flatten().collect()
    }
}

/// The values that a variable has left.
#[derive(Clone, Copy)]
struct Domain<'a> {
    solver: &'a Solver<'a>,
    var: Var,
    low: i128,
    high: i128,
    /// The set that a constraint keeps it to. A wide variable's gaps are known only from there.
    members: Option<&'a Values>,
}

impl<'a> Domain<'a> {
    fn of(solver: &'a Solver<'a>, var: Var) -> Self {
        let Solver { network, store, .. } = solver;
        let set = |&number: &u32| match &network.constraints[number as usize].propagator {
            Propagator::Function(function) => match &function.operation {
                Operation::Member(values) if store.bounds(function.result) == (1, 1) => {
                    (*function.arguments == [var]).then_some(values)
                }
                _ => None,
            },
            _ => None,
        };
        let constraints = &network.watches[var as usize].constraints;
        let members = if store.is_small(var) { None } else { constraints.iter().find_map(set) };
        let (low, high) = store.bounds(var);
        Self { solver, var, low, high, members }
    }

    fn contains(self, value: i128) -> bool {
        self.solver.store.contains(self.var, value)
            && self.members.is_none_or(|members| members.contains(value))
    }

    fn at_least(self, value: i128) -> i128 {
        let run = self.members.and_then(|members| members.run_from(value));
        let start = run.map_or(value, |run| run.0.max(value));
        (start..self.high).find(|&value| self.contains(value)).unwrap_or(self.high)
    }

    fn at_most(self, value: i128) -> i128 {
        let run = self.members.and_then(|members| members.run_until(value));
        let start = run.map_or(value, |run| run.1.min(value));
        (self.low..=start).rev().find(|&value| self.contains(value)).unwrap_or(self.low)
    }

    /// The least value that is missing between the bounds.
    fn first_gap(self) -> Option<i128> {
        if self.solver.store.has_mask(self.var) {
            return (self.low..self.high).find(|&value| !self.contains(value));
        }
        Some(self.members?.run_from(self.low)?.1 + 1).filter(|&gap| gap < self.high)
    }

    fn pick(self, pick: Pick, draw: u64) -> i128 {
        let (store, twice_mean) = (&self.solver.store, self.low + self.high);
        let place = match pick {
            Pick::Middle => {
                let below = self.at_most(twice_mean >> 1);
                let above = self.at_least((twice_mean >> 1) + 1);
                return if below + above >= twice_mean { below } else { above };
            }
            Pick::Median => (store.size(self.var) - 1) / 2,
            Pick::Random => u128::from(draw) % store.size(self.var),
        };
        if !store.has_mask(self.var) {
            return self.at_least(self.low + place as i128);
        }
        let mut values = (self.low..=self.high).filter(|&value| store.contains(self.var, value));
        values.nth(place as usize).unwrap_or(self.low)
    }
}
