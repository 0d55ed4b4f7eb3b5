//! Propagation of bounds that may be infinite. It may stop short of a fixed point, and rounds outward,
//! so it never loses a solution.

use std::collections::VecDeque;

use backtrail_cp::expressions::operation::{
    Bounds, Operation, corners, holds_zero, hull, magnitude,
};
use num_integer::Integer;

use super::relaxation::{Constraint, Inequality, Relation, Relaxation};
use super::{INFINITY, rounded_out};
use crate::families::flatzinc::syntax::{Control, Function, Term};

/// Bounds can creep for ever, so one propagation looks at each constraint this often, on average.
const ROUNDS: usize = 32;

/// `None` means that there is no solution within the bounds.
type Narrowed = Option<()>;

pub(super) struct Intervals<'a> {
    pub(super) relaxation: &'a Relaxation,
    pub(super) bounds: Vec<Bounds>,
    /// The entries of constraints that have been looked at.
    pub(super) work: usize,
    trail: Vec<(usize, Bounds)>,
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl<'a> Intervals<'a> {
    /// The declared domains, with every constraint waiting.
    pub(super) fn new(relaxation: &'a Relaxation) -> Self {
        let (bounds, constraints) = (relaxation.domains.clone(), relaxation.constraints.len());
        let (queue, is_queued) = ((0..constraints).collect(), vec![true; constraints]);
        Self { relaxation, bounds, work: 0, trail: Vec::new(), queue, is_queued }
    }

    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        self.trail.drain(mark..).rev().for_each(|(variable, old)| self.bounds[variable] = old);
    }

    pub(super) fn of(&self, term: Term) -> Bounds {
        match term {
            Term::Constant(value) => (value.into(), value.into()),
            Term::Variable(variable) => self.bounds[variable],
        }
    }

    /// Keeps a term within bounds, and propagates.
    pub(super) fn assume(&mut self, term: Term, bounds: Bounds) -> Narrowed {
        self.narrow(term, bounds)?;
        self.propagate()
    }

    pub(super) fn propagate(&mut self) -> Narrowed {
        let constraints = &self.relaxation.constraints;
        let mut outcome = Some(());
        for _ in 0..ROUNDS * constraints.len() {
            let Some(number) = outcome.and_then(|()| self.queue.pop_front()) else { break };
            self.is_queued[number] = false;
            self.work += constraints[number].size;
            outcome = self.revise(&constraints[number]);
        }
        self.queue.drain(..).for_each(|number| self.is_queued[number] = false);
        outcome
    }

    /// Whether a constraint's relation must hold or must fail, if its control is settled.
    pub(super) fn demand(&self, constraint: &Constraint) -> Option<bool> {
        match constraint.control.map(|(control, truth)| (control, self.of(truth))) {
            None | Some((_, (1, 1))) => Some(true),
            Some((Control::Reified, (0, 0))) => Some(false),
            Some(_) => None,
        }
    }

    /// Whether a relation holds throughout the bounds, or fails throughout, where that is plain.
    pub(super) fn truth(&self, relation: &Relation) -> Option<bool> {
        let always = |sum: &Inequality| self.is_impossible(&sum.negation());
        match relation {
            Relation::AtMost(sum) if self.is_impossible(sum) => Some(false),
            Relation::AtMost(sum) => always(sum).then_some(true),
            Relation::Equal(sum, is_equal) => {
                let at_least = sum.at_least(sum.limit);
                if self.is_impossible(sum) || self.is_impossible(&at_least) {
                    return Some(!is_equal);
                }
                (always(sum) && always(&at_least)).then_some(*is_equal)
            }
            Relation::Member(term, inside, outside) => {
                let misses = |runs| common(runs, self.of(*term)).is_none();
                if misses(inside) { Some(false) } else { misses(outside).then_some(true) }
            }
            Relation::Function(..) | Relation::Within(_) => None,
        }
    }

    fn narrow(&mut self, term: Term, bounds: Bounds) -> Narrowed {
        let (old, bounds) = (self.of(term), rounded_out(bounds));
        let new = (old.0.max(bounds.0), old.1.min(bounds.1));
        if new.0 > new.1 {
            return None;
        }
        if let Some(variable) = term.variable().filter(|_| new != old) {
            self.trail.push((variable, old));
            self.bounds[variable] = new;
            for &number in &self.relaxation.watchers[variable] {
                if !std::mem::replace(&mut self.is_queued[number], true) {
                    self.queue.push_back(number);
                }
            }
        }
        Some(())
    }

    fn revise(&mut self, constraint: &Constraint) -> Narrowed {
        let Some(holds) = self.demand(constraint) else {
            return match (constraint.control, self.truth(&constraint.relation)) {
                (Some((_, truth)), Some(false)) => self.narrow(truth, (0, 0)),
                (Some((Control::Reified, truth)), Some(true)) => self.narrow(truth, (1, 1)),
                _ => Some(()),
            };
        };
        match &constraint.relation {
            Relation::AtMost(sum) if holds => self.at_most(sum),
            Relation::AtMost(sum) => self.at_most(&sum.negation()),
            Relation::Equal(sum, is_equal) if *is_equal == holds => {
                self.at_most(sum)?;
                self.at_most(&sum.at_least(sum.limit))
            }
            Relation::Equal(sum, _) => {
                let below = Inequality { limit: sum.limit - 1, ..sum.clone() };
                match sum.negation() {
                    above if self.is_impossible(&below) => self.at_most(&above),
                    above if self.is_impossible(&above) => self.at_most(&below),
                    _ => Some(()),
                }
            }
            Relation::Member(term, inside, outside) => {
                self.narrow(*term, common(if holds { inside } else { outside }, self.of(*term))?)
            }
            Relation::Function(function, terms) if holds => self.function(*function, terms),
            Relation::Within(each) if holds => {
                each.iter().try_for_each(|&(term, bounds)| self.narrow(term, bounds))
            }
            Relation::Function(..) | Relation::Within(_) => Some(()),
        }
    }

    /// The least value of a weighted variable, if it has one.
    pub(super) fn least(&self, (variable, weight): (usize, i128)) -> Option<i128> {
        let product = corners((weight, weight), self.bounds[variable], i128::saturating_mul);
        Some(rounded_out(product).0).filter(|&least| least > -INFINITY)
    }

    fn is_impossible(&self, sum: &Inequality) -> bool {
        let least: Option<i128> = sum.terms.iter().map(|&term| self.least(term)).sum();
        least.is_some_and(|least| least > sum.limit)
    }

    fn at_most(&mut self, sum: &Inequality) -> Narrowed {
        let leasts: Vec<_> = sum.terms.iter().map(|&term| self.least(term)).collect();
        let unbounded = leasts.iter().filter(|least| least.is_none()).count();
        let slack = sum.limit - leasts.iter().flatten().sum::<i128>();
        if unbounded == 0 && slack < 0 {
            return None;
        }
        for (&(variable, weight), least) in sum.terms.iter().zip(leasts) {
            if unbounded == usize::from(least.is_none()) {
                let most = Integer::div_floor(&(slack + least.unwrap_or(0)), &weight.abs());
                let bounds = if weight > 0 { (-INFINITY, most) } else { (-most, INFINITY) };
                self.narrow(Term::Variable(variable), bounds)?;
            }
        }
        Some(())
    }

    fn function(&mut self, function: Function, terms: &[Term]) -> Narrowed {
        let (&result, inputs) = terms.split_last()?;
        if let (Function::Div | Function::Mod, &[_, divisor]) = (function, inputs) {
            self.narrow(divisor, common(&[(-INFINITY, -1), (1, INFINITY)], self.of(divisor))?)?;
        }
        let of: Vec<_> = inputs.iter().map(|&input| self.of(input)).collect();
        let (&first, target) = (of.first()?, self.of(result));
        let image = |operation: Operation| operation.bounds(of.len(), |at| of[at]);
        let around_zero = |most: i128| (-most, most);
        let value = match function {
            Function::Abs => {
                self.narrow(inputs[0], around_zero(magnitude(target)))?;
                image(Operation::Abs)
            }
            Function::Times if inputs[0] == inputs[1] => {
                self.narrow(inputs[0], around_zero(shrunk(magnitude(target), i128::isqrt)))?;
                let size = Operation::Abs.bounds(1, |_| first);
                corners(size, size, i128::saturating_mul)
            }
            Function::Times => {
                for (factor, other) in [(inputs[0], of[1]), (inputs[1], first)] {
                    if !holds_zero(other) || !holds_zero(target) {
                        let most = shrunk(magnitude(target), |most| most / least_divisor(other));
                        self.narrow(factor, around_zero(most))?;
                    }
                }
                image(Operation::Product)
            }
            Function::Div => {
                let most = magnitude(target).saturating_add(1).saturating_mul(magnitude(of[1]));
                self.narrow(inputs[0], around_zero(most))?;
                let most = shrunk(magnitude(first), |most| most / least_divisor(of[1]));
                if !holds_zero(target) {
                    self.narrow(inputs[1], around_zero(magnitude(first)))?;
                }
                let signs = corners(first, of[1], |a, b| a.signum() * b.signum());
                (signs.0.min(0) * most, signs.1.max(0) * most)
            }
            Function::Mod => {
                let most = shrunk(magnitude(of[1]), |most| (most - 1).max(0));
                (first.0.clamp(-most, 0), first.1.clamp(0, most))
            }
            Function::Pow => {
                let fractions = (of[1].0 < 0).then_some((-1, 1));
                hull(fractions.into_iter().chain([image(Operation::Power(INFINITY))]))
            }
            Function::Min => {
                inputs.iter().try_for_each(|&input| self.narrow(input, (target.0, INFINITY)))?;
                if let Some(least) = only(inputs, &of, |bounds| bounds.0 <= target.1) {
                    self.narrow(least, target)?;
                }
                image(Operation::Min)
            }
            Function::Max => {
                inputs.iter().try_for_each(|&input| self.narrow(input, (-INFINITY, target.1)))?;
                if let Some(greatest) = only(inputs, &of, |bounds| bounds.1 >= target.0) {
                    self.narrow(greatest, target)?;
                }
                image(Operation::Max)
            }
            Function::Element => {
                self.narrow(inputs[0], (1, of.len() as i128 - 1))?;
                let (low, high) = self.of(inputs[0]);
                if low == high {
                    self.narrow(inputs[low as usize], target)?;
                }
                hull(of[low as usize..=high as usize].iter().copied())
            }
            Function::Plus | Function::Minus => unreachable!("a sum is an inequality"),
        };
        self.narrow(result, value)
    }
}

/// The term whose bounds pass a test, if no other's do.
fn only(terms: &[Term], bounds: &[Bounds], passes: impl Fn(Bounds) -> bool) -> Option<Term> {
    let mut passed = terms.iter().zip(bounds).filter(|(_, bounds)| passes(**bounds));
    let (&first, _) = passed.next()?;
    passed.all(|(&other, _)| other == first).then_some(first)
}

/// A magnitude after `shrink`, unless it is infinite.
fn shrunk(most: i128, shrink: impl FnOnce(i128) -> i128) -> i128 {
    if most == INFINITY { most } else { shrink(most) }
}

/// The least distance from zero of the values other than zero.
fn least_divisor((low, high): Bounds) -> i128 {
    low.max(-high).max(1)
}

/// Bounds on what `runs` have within `bounds`, if anything.
fn common(runs: &[Bounds], (low, high): Bounds) -> Option<Bounds> {
    let parts = runs.iter().map(|run| (run.0.max(low), run.1.min(high)));
    parts.filter(|part| part.0 <= part.1).reduce(|first, last| (first.0, last.1))
}
