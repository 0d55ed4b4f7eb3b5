//! `result = operation(arguments)`, for every operation that is not linear.
//!
//! Bounds flow forward by the operation's own rule and backward by the rules here. Once a single
//! argument is open and has few values, each is simply tried.

use num_integer::{Integer, Roots};

use super::{Propagated, Scratch, Status};
use crate::constraints::element::pick;
use crate::expressions::operation::{
    Bounds, Operation, Rounding, corners, holds_zero, hull, magnitude, signed_parts,
};
use crate::propagation::store::{Narrowed, Store, Var, Wipeout};

/// An argument may appear twice; the result is not an argument unless it is a constant.
#[derive(Clone, Debug)]
pub struct Function {
    pub operation: Operation,
    pub arguments: Box<[Var]>,
    pub result: Var,
}

impl Function {
    pub(super) fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        let mut open = self.arguments.iter().copied().filter(|&var| !store.is_fixed(var));
        let Some(first) = open.next() else {
            self.load(store, scratch);
            store.assign(self.result, self.evaluate(scratch)?)?;
            return Ok(Status::Entailed);
        };
        if open.all(|var| var == first)
            && store.has_mask(first)
            && (store.size(first) <= 64 || store.is_fixed(self.result))
        {
            return self.try_each(first, store, scratch);
        }

        let of = |at: usize| store.bounds(self.arguments[at]);
        let (low, high) = self.operation.bounds(self.arguments.len(), of);
        store.restrict(self.result, (low, high))?;
        if low == high {
            return Ok(Status::Entailed);
        }
        self.narrow_arguments(store)?;
        Ok(Status::Unsettled)
    }

    fn load(&self, store: &Store, scratch: &mut Scratch) {
        scratch.values.clear();
        scratch.values.extend(self.arguments.iter().map(|&var| store.min(var)));
    }

    fn evaluate(&self, scratch: &mut Scratch) -> Result<i128, Wipeout> {
        let value = self.operation.apply(&scratch.values, &scratch.stop);
        scratch.stopped |= value.is_none();
        value.ok_or(Wipeout)
    }

    /// An element's value at an index, if nothing else is open.
    fn item(&self, index: i128, store: &Store) -> i128 {
        match usize::try_from(index).ok().and_then(|at| self.arguments[1..].get(at)) {
            Some(&item) if item == self.arguments[0] => index,
            item => item.map_or(0, |&item| store.min(item)),
        }
    }

    fn try_each(&self, open: Var, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        // An element's items may be far more than its index has values.
        let is_index = self.operation == Operation::Element && self.arguments[0] == open;
        let mut places = smallvec::SmallVec::<[usize; 4]>::new();
        if !is_index {
            self.load(store, scratch);
            places.extend((0..self.arguments.len()).filter(|&at| self.arguments[at] == open));
        }
        let (mut bits, mut reached) = (0, hull([]));
        let (low, high) = store.bounds(open);
        for value in low..=high {
            if !store.contains(open, value) {
                continue;
            }
            places.iter().for_each(|&at| scratch.values[at] = value);
            let result = if is_index { self.item(value, store) } else { self.evaluate(scratch)? };
            if store.contains(self.result, result) {
                reached = hull([reached, (result, result)]);
                bits |= 1u64.wrapping_shl((result - store.base(self.result)) as u32);
            } else {
                store.remove(open, value)?;
            }
        }
        match store.is_small(self.result) {
            true => store.keep(self.result, bits)?,
            false => store.restrict(self.result, reached)?,
        }
        Ok(if store.is_fixed(self.result) { Status::Entailed } else { Status::Stable })
    }

    fn narrow_arguments(&self, store: &mut Store) -> Narrowed {
        let result = store.bounds(self.result);
        match (&self.operation, &self.arguments[..]) {
            (Operation::Product, &[a, b]) => {
                factor(store, a, b, result)?;
                factor(store, b, a, result)
            }
            (Operation::Quotient(_), &[a, b]) if !store.contains(b, 0) => {
                let (low, high) = corners(result, store.bounds(b), i128::saturating_mul);
                let slack = magnitude(store.bounds(b)) - 1;
                store.restrict(a, (low.saturating_sub(slack), high.saturating_add(slack)))
            }
            (Operation::Remainder(rounding), &[a, b]) if store.is_fixed(b) && store.min(b) > 0 => {
                let (low, high) = store.bounds(a);
                if low < 0 && *rounding == Rounding::TowardZero {
                    return Ok(());
                }
                // Each bound moves to the nearest number that leaves a remainder in range.
                let (modulus, fits) = (store.min(b), result.0..=result.1);
                let step = |from: i128, gap: i128| match fits.contains(&from.rem_euclid(modulus)) {
                    true => 0,
                    false => gap.rem_euclid(modulus),
                };
                store.restrict(
                    a,
                    (low + step(low, result.0 - low), high - step(high, high - result.1)),
                )
            }
            (Operation::Power(cap), &[base, exponent]) if magnitude(result) < *cap => {
                root(store, base, exponent, magnitude(result))
            }
            (Operation::Abs, &[a]) => {
                let (low, high) = store.bounds(a);
                let low = if low > -result.0 { result.0 } else { -result.1 };
                store.restrict(a, (low, if high < result.0 { -result.0 } else { result.1 }))
            }
            (Operation::Max, items) => extreme(store, items, result, |b| b),
            (Operation::Min, items) => extreme(store, items, result, |(l, h)| (-h, -l)),
            (Operation::Element, &[index, ref items @ ..]) => {
                pick(store, index, items, self.result)
            }
            (Operation::Member(values), &[a]) if result.0 == result.1 => {
                let (low, high) = store.bounds(a);
                let (first, last) = (values.run_from(low), values.run_until(high));
                let bounds = if result.0 == 1 {
                    (first.ok_or(Wipeout)?.0, last.ok_or(Wipeout)?.1)
                } else {
                    let low = first.filter(|run| run.0 <= low).map_or(low, |run| run.1 + 1);
                    (low, last.filter(|run| run.1 >= high).map_or(high, |run| run.0 - 1))
                };
                store.restrict(a, bounds)
            }
            _ => Ok(()),
        }
    }
}

/// Narrows `a`, given that `a × b` is within `product`.
fn factor(store: &mut Store, a: Var, b: Var, product: Bounds) -> Narrowed {
    if !holds_zero(product) {
        store.remove(a, 0)?;
    } else if store.contains(b, 0) {
        return Ok(());
    }
    let quotients = signed_parts(store.bounds(b)).map(|(least, most)| {
        // With a positive divisor, each end of the quotient comes from one known corner.
        let ((low, high), least, most) = match least > 0 {
            true => (product, least, most),
            false => ((-product.1, -product.0), -most, -least),
        };
        let low = Integer::div_ceil(&low, if low > 0 { &most } else { &least });
        (low, Integer::div_floor(&high, if high > 0 { &least } else { &most }))
    });
    store.restrict(a, hull(quotients))
}

/// Narrows a power's arguments, given that it is at most `most` from zero.
fn root(store: &mut Store, base: Var, exponent: Var, most: i128) -> Narrowed {
    if store.min(exponent) >= 1 {
        let root = most.nth_root(store.min(exponent).min(128) as u32);
        store.restrict(base, (-root, root))?;
    }
    let (low, high) = store.bounds(base);
    match low.max(-high) {
        nearest @ 2.. => store.restrict(exponent, (i128::MIN, most.max(1).ilog(nearest).into())),
        _ => Ok(()),
    }
}

/// Narrows the items of a maximum, or of a minimum if `view` turns the numbers round.
fn extreme(
    store: &mut Store,
    items: &[Var],
    result: Bounds,
    view: fn(Bounds) -> Bounds,
) -> Narrowed {
    let (least, most) = view(result);
    for &item in items {
        store.restrict(item, view((-i128::MAX, most)))?;
    }
    let mut able = items.iter().filter(|&&item| view(store.bounds(item)).1 >= least);
    match (able.next(), able.next()) {
        (Some(&only), None) => store.restrict(only, result),
        _ => Ok(()),
    }
}
