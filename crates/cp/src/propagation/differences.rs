//! Bounds that creep through chains and cycles of constraints like `x + 3 <= y`.
//!
//! The queue moves such a bound one constraint a round, and round a cycle that cannot hold it moves it
//! until a domain is empty. Bellman and Ford's passes, in depth-first order, do a chain at once and see
//! the cycle. They only hasten the fixed point that the propagators would reach, so no tree changes.

use super::network::Network;
use super::solver::Conflict;
use super::store::{Store, Var};
use crate::propagators::{Propagator, Relation};

/// A longer sum has too many pairs of terms.
const MOST_TERMS: usize = 4;
const MOST_PASSES: usize = 8;
const NONE: u32 = u32::MAX;

/// `from + gap <= to`.
#[derive(Clone, Copy)]
struct Difference {
    from: Var,
    to: Var,
    gap: i128,
    constraint: u32,
}

/// Tightens the bounds by the differences that now hold.
#[cold]
pub(super) fn settle(network: &Network, store: &mut Store) -> Result<(), Conflict> {
    let mut all = differences(network, store);
    raise(&mut all, store, 1)?;
    all.iter_mut().for_each(|each| (each.from, each.to) = (each.to, each.from));
    raise(&mut all, store, -1)
}

/// Each pair of opposite terms of a short linear constraint, with its other terms at their bounds.
fn differences(network: &Network, store: &Store) -> Vec<Difference> {
    let mut all = Vec::new();
    for (number, constraint) in (0..).zip(&network.constraints) {
        let Propagator::Linear(linear) = &constraint.propagator else { continue };
        // One that sleeps may be a definition that was set aside, whose variable has any value.
        if store.cell(number) == 1
            || linear.terms.len() > MOST_TERMS
            || !store.is_fixed(linear.truth)
        {
            continue;
        }
        // `sign × sum + extra <= 0`
        let sides: &[(i128, i128)] = match (linear.relation, store.min(linear.truth)) {
            (Relation::AtMostZero, 1) => &[(1, 0)],
            (Relation::AtMostZero, _) => &[(-1, 1)],
            (Relation::Zero, 1) => &[(1, 0), (-1, 0)],
            (Relation::Zero, _) => &[],
        };
        for &(sign, extra) in sides {
            let terms = || linear.terms.iter().map(|&(weight, var)| (sign * weight, var));
            let least = |(weight, var): (i128, Var)| {
                let (low, high) = store.bounds(var);
                weight * if weight > 0 { low } else { high }
            };
            for (weight, from) in terms().filter(|term| term.0 > 0) {
                for (_, to) in terms().filter(|term| term.0 == -weight) {
                    let others = terms().filter(|term| term.1 != from && term.1 != to);
                    let rest = sign * linear.constant + extra + others.map(least).sum::<i128>();
                    let gap = num_integer::Integer::div_ceil(&rest, &weight);
                    all.push(Difference { from, to, gap, constraint: number });
                }
            }
        }
    }
    all
}

/// Raises the lower bounds of `sign` times each variable.
fn raise(all: &mut [Difference], store: &mut Store, sign: i128) -> Result<(), Conflict> {
    let variables = store.variables();
    all.sort_by_key(|each| each.from);
    let ranks = ranks(all, variables);
    all.sort_by_key(|each| ranks[each.from as usize]);
    let turned = |(low, high): (i128, i128)| if sign > 0 { (low, high) } else { (-high, -low) };
    // For each variable, the difference that last raised it.
    let mut causes = vec![NONE; variables];
    for pass in 0..MOST_PASSES {
        let mut has_moved = false;
        for step in 0..all.len() {
            let at = if pass % 2 == 0 { step } else { all.len() - 1 - step };
            let Difference { from, to, gap, constraint } = all[at];
            let (low, high) = turned(store.bounds(to));
            let least = turned(store.bounds(from)).0 + gap;
            if least > low {
                store
                    .restrict(to, turned((least, high)))
                    .map_err(|_| Conflict::Constraint(constraint))?;
                (causes[to as usize], has_moved) = (at as u32, true);
            }
        }
        if let Some(constraint) = rising_cycle(all, &causes) {
            return Err(Conflict::Constraint(constraint));
        } else if !has_moved {
            break;
        }
    }
    Ok(())
}

/// Each variable's place in reverse postorder, in which a difference that is on no cycle leads forward.
fn ranks(sorted: &[Difference], variables: usize) -> Vec<u32> {
    let first = |var: Var| sorted.partition_point(|each| each.from < var);
    let (mut ranks, mut is_seen) = (vec![0; variables], vec![false; variables]);
    let (mut rank, mut stack) = (variables as u32, Vec::new());
    for root in sorted.iter().map(|each| each.from) {
        let mut next = Some(root);
        loop {
            if let Some(var) =
                next.filter(|&var| !std::mem::replace(&mut is_seen[var as usize], true))
            {
                stack.push((var, first(var)));
            }
            let Some((var, at)) = stack.last_mut() else { break };
            next = sorted.get(*at).filter(|each| each.from == *var).map(|each| each.to);
            *at += 1;
            if next.is_none() {
                rank -= 1;
                ranks[*var as usize] = rank;
                stack.pop();
            }
        }
    }
    ranks
}

/// A constraint on a cycle of causes whose gaps add up to more than nothing.
fn rising_cycle(all: &[Difference], causes: &[u32]) -> Option<u32> {
    let cause = |var: Var| all.get(causes[var as usize] as usize);
    let mut walks = vec![NONE; causes.len()];
    for start in 0..causes.len() as Var {
        let mut var = start;
        while walks[var as usize] == NONE
            && let Some(each) = cause(var)
        {
            (walks[var as usize], var) = (start, each.from);
        }
        if walks[var as usize] == start {
            let onward = |each: &&Difference| cause(each.from).filter(|_| each.from != var);
            let cycle = std::iter::successors(cause(var), onward);
            if cycle.fold(0i128, |sum, each| sum.saturating_add(each.gap)) > 0 {
                return cause(var).map(|each| each.constraint);
            }
        }
    }
    None
}
