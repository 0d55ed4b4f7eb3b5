//! What each operation means: its value at a point, and bounds on its value over a box.
//!
//! Every operation is total. Where mathematics gives no value (a zero divisor, an index out of range)
//! it gives 0, and the builder makes the enclosing condition false. Conditions are 0 or 1.

use backtrail::Stop;
use num_integer::Integer;

use super::values::Values;
use crate::constraints::global::Global;
use crate::constraints::{Predicate, Table};

/// No value in a model, nor any partial sum, is further from zero. The room above it in an `i128`
/// is what lets the propagators add and subtract without checks.
pub const LARGEST: i128 = 1 << 124;

/// The least and the greatest value.
pub type Bounds = (i128, i128);

/// Which way a quotient is rounded. The remainder is whatever that leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounding {
    /// As in Python: a remainder has the sign of the divisor.
    Down,
    /// As in Rust and FlatZinc: a remainder has the sign of the dividend.
    TowardZero,
}

impl Rounding {
    fn divide(self, dividend: i128, divisor: i128) -> i128 {
        match self {
            Self::Down => Integer::div_floor(&dividend, &divisor),
            Self::TowardZero => dividend / divisor,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// The declared variable with this number.
    Variable(u32),
    Constant(i128),
    /// A weight for each argument, and a constant.
    Linear(Box<[i128]>, i128),
    Product,
    Quotient(Rounding),
    Remainder(Rounding),
    /// A power, held to within this distance of zero.
    Power(i128),
    Abs,
    Min,
    Max,
    /// The first argument, counted from 0, picks one of the others.
    Element,
    IsZero,
    AtMostZero,
    Not,
    All,
    AllDifferent,
    Member(Values),
    Table(Table),
    Predicate(Predicate),
    Global(Global),
}

impl Operation {
    /// The value for these arguments. A variable's one argument is its value. `None` means that the
    /// run has stopped.
    pub fn apply(&self, of: &[i128], stop: &Stop) -> Option<i128> {
        Some(match self {
            Self::Variable(_) => of[0],
            Self::Constant(value) => *value,
            Self::Linear(weights, constant) => {
                constant + weights.iter().zip(of).map(|(w, value)| w * value).sum::<i128>()
            }
            Self::Product => of[0] * of[1],
            Self::Quotient(_) | Self::Remainder(_) if of[1] == 0 => 0,
            Self::Quotient(rounding) => rounding.divide(of[0], of[1]),
            Self::Remainder(rounding) => of[0] - rounding.divide(of[0], of[1]) * of[1],
            Self::Power(cap) => power(of[0], of[1]).clamp(-cap, *cap),
            Self::Abs => of[0].abs(),
            Self::Min => of.iter().copied().fold(i128::MAX, i128::min),
            Self::Max => of.iter().copied().fold(i128::MIN, i128::max),
            Self::Element => {
                *usize::try_from(of[0]).ok().and_then(|at| of[1..].get(at)).unwrap_or(&0)
            }
            Self::IsZero | Self::Not => (of[0] == 0).into(),
            Self::AtMostZero => (of[0] <= 0).into(),
            Self::All => (!of.contains(&0)).into(),
            Self::AllDifferent => (1..of.len()).all(|at| !of[..at].contains(&of[at])).into(),
            Self::Member(values) => values.contains(of[0]).into(),
            Self::Table(table) => table.contains(of).into(),
            Self::Predicate(predicate) => predicate.ask(of, stop)?.into(),
            Self::Global(global) => global.definition.holds(of).into(),
        })
    }

    /// Bounds on the value, given bounds on each of `arity` arguments. They saturate.
    pub fn bounds(&self, arity: usize, of: impl Fn(usize) -> Bounds) -> Bounds {
        let each = || (0..arity).map(&of);
        let truth = |surely: bool, possibly: bool| (surely.into(), possibly.into());
        match self {
            Self::Variable(_) => of(0),
            Self::Constant(value) => (*value, *value),
            Self::Linear(weights, constant) => {
                weights.iter().zip(each()).fold((*constant, *constant), |sum, (&weight, term)| {
                    let (low, high) = corners((weight, weight), term, i128::saturating_mul);
                    (sum.0.saturating_add(low), sum.1.saturating_add(high))
                })
            }
            Self::Product => corners(of(0), of(1), i128::saturating_mul),
            Self::Quotient(rounding) => quotient(of(0), of(1), *rounding),
            Self::Remainder(rounding) => remainder(of(0), of(1), *rounding),
            Self::Power(cap) => {
                let (low, high) = powers(of(0), of(1));
                (low.clamp(-cap, *cap), high.clamp(-cap, *cap))
            }
            Self::Abs => (of(0).0.max(-of(0).1).max(0), magnitude(of(0))),
            Self::Min => each().fold(of(0), |a, b| (a.0.min(b.0), a.1.min(b.1))),
            Self::Max => each().fold(of(0), |a, b| (a.0.max(b.0), a.1.max(b.1))),
            Self::Element => {
                let ((low, high), last) = (of(0), arity as i128 - 2);
                let items = (low.max(0)..=high.min(last)).map(|at| of(at as usize + 1));
                hull(items.chain((low < 0 || high > last).then_some((0, 0))))
            }
            Self::IsZero | Self::Not => truth(of(0) == (0, 0), holds_zero(of(0))),
            Self::AtMostZero => truth(of(0).1 <= 0, of(0).0 <= 0),
            Self::All => truth(each().all(|b| b.0 == 1), each().all(|b| b.1 == 1)),
            Self::Member(values) => {
                let (low, high) = of(0);
                let run = values.run_from(low);
                let surely = run.is_some_and(|run| run.0 <= low && high <= run.1);
                truth(surely, run.is_some_and(|run| run.0 <= high))
            }
            Self::Global(global) if each().all(|(low, high)| low == high) => {
                let holds =
                    global.definition.holds(&each().map(|(low, _)| low).collect::<Vec<_>>());
                truth(holds, holds)
            }
            Self::AllDifferent | Self::Table(_) | Self::Predicate(_) | Self::Global(_) => (0, 1),
        }
    }
}

/// The greatest distance from zero.
pub fn magnitude((low, high): Bounds) -> i128 {
    low.saturating_abs().max(high.saturating_abs())
}

pub fn holds_zero((low, high): Bounds) -> bool {
    low <= 0 && 0 <= high
}

/// The least bounds around all of `parts`; crossed if there are none.
pub fn hull(parts: impl IntoIterator<Item = Bounds>) -> Bounds {
    parts.into_iter().fold((i128::MAX, i128::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Bounds on a function that is monotone in each argument.
pub fn corners(a: Bounds, b: Bounds, f: impl Fn(i128, i128) -> i128) -> Bounds {
    let (w, x, y, z) = (f(a.0, b.0), f(a.0, b.1), f(a.1, b.0), f(a.1, b.1));
    (w.min(x).min(y).min(z), w.max(x).max(y).max(z))
}

/// The negative part and the positive part, where there are any.
pub(crate) fn signed_parts((low, high): Bounds) -> impl Iterator<Item = Bounds> {
    [(low, high.min(-1)), (low.max(1), high)].into_iter().filter(|(low, high)| low <= high)
}

fn quotient(dividend: Bounds, divisor: Bounds, rounding: Rounding) -> Bounds {
    let parts =
        signed_parts(divisor).map(|part| corners(dividend, part, |a, b| rounding.divide(a, b)));
    hull(parts.chain(holds_zero(divisor).then_some((0, 0))))
}

fn remainder(dividend: Bounds, divisor: Bounds, rounding: Rounding) -> Bounds {
    if divisor.0 == divisor.1 && divisor.0 != 0 {
        let (least, most) = quotient(dividend, divisor, rounding);
        if least == most {
            return (dividend.0 - least * divisor.0, dividend.1 - least * divisor.0);
        }
    }
    let most = (magnitude(divisor) - 1).max(0);
    if rounding == Rounding::TowardZero || (dividend.0 >= 0 && divisor.0 >= 0) {
        (dividend.0.clamp(-most, 0), dividend.1.clamp(0, most))
    } else {
        ((divisor.0 + 1).min(0), (divisor.1 - 1).max(0))
    }
}

/// It saturates, and is 0 for a negative exponent.
fn power(base: i128, exponent: i128) -> i128 {
    // Past 128, only the parity of an exponent can still make a difference.
    let exponent = exponent.min(128 + (exponent & 1));
    u32::try_from(exponent).map_or(0, |exponent| base.saturating_pow(exponent))
}

fn powers(base: Bounds, (least, most): Bounds) -> Bounds {
    // The extremes are at the ends of both ranges, with either parity, or at a base of 0.
    let exponents = [least, least.max(0), least.max(0) + 1, most - 1, most];
    let exponents = exponents.map(|exponent| exponent.clamp(least, most));
    let bases = [base.0, 0.clamp(base.0, base.1), base.1];
    let values = bases.into_iter().flat_map(|base| exponents.map(|e| power(base, e)));
    hull(values.map(|value| (value, value)))
}
