//! Setting aside the variables that are only defined, such as an objective that nobody asked for.
//!
//! A variable that one constraint alone mentions, and fixes whatever the others are, changes no count.
//! Left in, it would join all those others into one component and put their running total in every key.

use crate::expressions::operation::{Bounds, Operation};
use crate::propagation::network::{Constraint, Network};
use crate::propagation::store::{Store, Var};
use crate::propagators::{Propagator, Relation};

/// What becomes of the objective.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// It is a variable like any other.
    Ignored,
    /// It is kept within bounds, so its definition stays.
    Bounded,
    /// It is multiplied out into `Gains`.
    Summed,
}

/// A score to be maximised: a constant, and a weight for each variable.
#[derive(Clone, Debug, Default)]
pub struct Gains {
    pub constant: i128,
    /// Empty if there is no score.
    pub(super) weights: Vec<i128>,
}

impl Gains {
    /// What a variable's value adds.
    pub fn of(&self, var: Var, value: i128) -> i128 {
        self.weights.get(var as usize).map_or(0, |weight| weight * value)
    }

    fn new(network: &Network, objective: Objective) -> Self {
        let mut gains = Self::default();
        if let (Some((var, maximize)), Objective::Summed) = (network.objective, objective) {
            gains.weights = vec![0; network.watches.len()];
            gains.weights[var as usize] = if maximize { 1 } else { -1 };
        }
        gains
    }

    /// Puts the definition of `var` in its place, unless a number would grow too large.
    fn substitute(&mut self, var: Var, (terms, constant): &Form) -> bool {
        let weight = self.weights[var as usize];
        let factors = terms.iter().map(|term| term.0).chain([*constant]);
        let is_small = |factor: i128| factor.saturating_mul(weight).saturating_abs() < 1 << 62;
        let fits = factors.into_iter().all(is_small);
        if fits {
            self.weights[var as usize] = 0;
            self.constant += weight * constant;
            terms.iter().for_each(|&(factor, var)| self.weights[var as usize] += weight * factor);
        }
        fits
    }
}

/// `Σ weight × variable + constant`.
type Form = (Vec<(i128, Var)>, i128);

/// The variables that can be set aside at the root, each before those that it is defined by. The
/// store is left without them.
pub(super) fn candidates(network: &Network, store: &mut Store, objective: Objective) -> Vec<Var> {
    let mut gains = Gains::new(network, objective);
    let (mut waiting, mut found) = (Vec::from_iter(0..network.watches.len() as Var), Vec::new());
    // A long constraint can define only its result or its widest variable, which spares trying each.
    let likeliest = |constraint: &Constraint| match &constraint.propagator {
        Propagator::Function(function) => Some(function.result),
        Propagator::Linear(linear) if !store.is_fixed(linear.truth) => Some(linear.truth),
        _ => constraint.scope.iter().copied().max_by_key(|&var| store.size(var)),
    };
    let likeliest: Vec<_> = network.constraints.iter().map(likeliest).collect();
    while let Some(var) = waiting.pop() {
        let has_hope = |&number: &u32| {
            store.cell(number) == 1
                || network.constraints[number as usize].scope.len() <= 8
                || likeliest[number as usize] == Some(var)
        };
        if network.watches[var as usize].constraints.iter().all(has_hope)
            && let Some(number) = try_one(network, store, (objective, &mut gains), var)
        {
            found.push(var);
            let scope = network.constraints[number as usize].scope.iter();
            // One with many constraints would be looked over again for each.
            let has_few = |other: &&Var| network.watches[**other as usize].constraints.len() <= 8;
            waiting.extend(scope.filter(has_few));
        }
    }
    found
}

/// Sets aside those of `candidates` that still can be: each gets some value, and its definition sleeps.
/// The store must be undone before it can show a solution.
pub(super) fn set_aside(
    network: &Network,
    store: &mut Store,
    candidates: &[Var],
    objective: Objective,
) -> Gains {
    let mut gains = Gains::new(network, objective);
    for &var in candidates {
        try_one(network, store, (objective, &mut gains), var);
    }
    gains
}

/// Returns the definition, if the variable was set aside.
fn try_one(
    network: &Network,
    store: &mut Store,
    (objective, gains): (Objective, &mut Gains),
    var: Var,
) -> Option<u32> {
    let watches = &network.watches[var as usize];
    let is_kept =
        objective == Objective::Bounded && network.objective.is_some_and(|it| it.0 == var);
    if is_kept || store.is_fixed(var) || !watches.links.is_empty() {
        return None;
    }
    let mut awake = watches.constraints.iter().filter(|&&number| store.cell(number) == 0);
    let (Some(&number), None) = (awake.next(), awake.next()) else { return None };
    let constraint = &network.constraints[number as usize];
    // An output that hidden variables define tells solutions apart.
    let is_shown = |&other: &Var| network.is_output(other) || store.is_fixed(other);
    if network.is_output(var) && !constraint.scope.iter().all(is_shown) {
        return None;
    }

    let form = linear_definition(&constraint.propagator, var, store);
    let (low, high) = match (&constraint.propagator, &form) {
        (_, Some(form)) => range(form, store),
        (Propagator::Linear(linear), _) if linear.truth == var => (0, 1),
        (Propagator::Function(function), _) if function.result == var => {
            use Operation::{Abs, Max, Min, Product};
            matches!(function.operation, Max | Min | Abs | Product).then_some(())?;
            let arguments = &function.arguments;
            function.operation.bounds(arguments.len(), |at| store.bounds(arguments[at]))
        }
        _ => return None,
    };
    let own = store.bounds(var);
    let has_room = own.0 <= low && high <= own.1 && store.size(var) == own.1.abs_diff(own.0) + 1;
    let has_gain = gains.weights.get(var as usize).is_some_and(|&weight| weight != 0);
    if !has_room || (has_gain && !form.is_some_and(|form| gains.substitute(var, &form))) {
        return None;
    }
    store.set_cell(number, 1);
    store.assign(var, own.0).ok()?;
    Some(number)
}

/// `var` as a sum of the others, if the propagator is an equation that can be solved for it.
fn linear_definition(propagator: &Propagator, var: Var, store: &Store) -> Option<Form> {
    let is_unit = |weight: i128, own: Var| own == var && weight.abs() == 1;
    let (mut terms, constant): Form = match propagator {
        Propagator::Sum(sum) if sum.equal => {
            let terms = sum.terms.iter().map(|&(weight, var)| (i128::from(weight), var));
            let bases: i128 = terms.clone().map(|(weight, var)| weight * store.base(var)).sum();
            (terms.collect(), i128::from(sum.constant) - bases)
        }
        Propagator::Linear(linear)
            if linear.relation == Relation::Zero && store.bounds(linear.truth) == (1, 1) =>
        {
            (linear.terms.to_vec(), linear.constant)
        }
        _ => return None,
    };
    let (sign, _) =
        terms.swap_remove(terms.iter().position(|&(weight, own)| is_unit(weight, own))?);
    terms.iter_mut().for_each(|term| term.0 *= -sign);
    Some((terms, constant * -sign))
}

fn range((terms, constant): &Form, store: &Store) -> Bounds {
    terms.iter().fold((*constant, *constant), |(least, most), &(weight, var)| {
        let (low, high) = store.bounds(var);
        (least + (weight * low).min(weight * high), most + (weight * low).max(weight * high))
    })
}
