//! Three readings of a formula: as expressions of a model, as exact numbers, and as bounds on those.

use backtrail_cp::expressions::builder::Model;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::fractions::{Arithmetic, Primitive};
use super::parser::Digit;
use crate::families::model::{Comparison, Expr, Rounding};

/// The most bits in a numerator or a denominator.
pub(super) const MOST_BITS: u64 = 16_384;

pub(super) struct Lowering<'a> {
    pub(super) model: &'a mut Model,
    pub(super) letters: &'a [Expr],
    pub(super) base: u32,
}

impl Arithmetic for Lowering<'_> {
    type Number = Expr;

    /// What saturates here, the model refuses.
    fn constant(&mut self, value: &BigInt) -> Expr {
        self.model.constant(value.to_i128().unwrap_or(i128::MAX))
    }

    fn word(&mut self, digits: &[Digit]) -> Expr {
        let weights =
            std::iter::successors(Some(1i128), |w| Some(w.saturating_mul(self.base.into())));
        let (mut terms, mut given) = (Vec::new(), 0i128);
        for (weight, digit) in weights.zip(digits.iter().rev()) {
            match *digit {
                Digit::Letter(at) => terms.push((weight, self.letters[at])),
                Digit::Given(value) => {
                    given = given.saturating_add(weight.saturating_mul(value.into()))
                }
            }
        }
        self.model.weighted(terms, given)
    }

    fn abs(&mut self, a: &Expr) -> Expr {
        self.model.abs(*a)
    }

    fn apply(&mut self, primitive: Primitive, &a: &Expr, &b: &Expr) -> Expr {
        let model = &mut *self.model;
        match primitive {
            Primitive::Add => model.sum(&[a, b]),
            Primitive::Subtract => model.difference(a, b),
            Primitive::Multiply => model.product(a, b),
            Primitive::Quotient if model.bounds(b) == Some((1, 1)) => a,
            Primitive::Quotient => model.quotient(a, b, Rounding::Down),
            Primitive::Remainder => model.remainder(a, b, Rounding::Down),
            Primitive::Power => model.power(a, b),
            Primitive::Max => model.max(&[a, b]),
            Primitive::Compare(comparison) => model.compare(a, comparison, b),
            Primitive::And => model.all(&[a, b]),
            Primitive::Or => model.any(&[a, b]),
        }
    }
}

/// For formulas that [`Magnitudes`] has passed.
pub(super) struct Exact<'a> {
    pub(super) letters: &'a [i64],
    pub(super) base: u32,
}

impl Arithmetic for Exact<'_> {
    type Number = BigInt;

    fn constant(&mut self, value: &BigInt) -> BigInt {
        value.clone()
    }

    fn word(&mut self, digits: &[Digit]) -> BigInt {
        digits.iter().fold(BigInt::ZERO, |value, digit| match *digit {
            Digit::Letter(at) => value * self.base + self.letters[at],
            Digit::Given(given) => value * self.base + given,
        })
    }

    fn abs(&mut self, a: &BigInt) -> BigInt {
        a.abs()
    }

    fn apply(&mut self, primitive: Primitive, a: &BigInt, b: &BigInt) -> BigInt {
        match primitive {
            Primitive::Add => a + b,
            Primitive::Subtract => a - b,
            Primitive::Multiply => a * b,
            Primitive::Quotient | Primitive::Remainder if b.is_zero() => BigInt::ZERO,
            Primitive::Quotient => a.div_floor(b),
            Primitive::Remainder => a.mod_floor(b),
            // Only 0, 1 and -1 get so large an exponent.
            Primitive::Power => a.pow(b.to_u32().unwrap_or(2 + u32::from(b.is_odd()))),
            Primitive::Max | Primitive::Or => a.max(b).clone(),
            Primitive::And => a.min(b).clone(),
            Primitive::Compare(comparison) => BigInt::from(match comparison {
                Comparison::Equal => a == b,
                Comparison::NotEqual => a != b,
                Comparison::Less => a < b,
                Comparison::AtMost => a <= b,
                Comparison::Greater => a > b,
                Comparison::AtLeast => a >= b,
            }),
        }
    }
}

/// Each number as bounds on its value, to see whether any could have more than [`MOST_BITS`].
pub(super) struct Magnitudes {
    pub(super) letter: (i64, i64),
    pub(super) base: u32,
    pub(super) is_exceeded: bool,
}

fn magnitude((low, high): &(BigInt, BigInt)) -> BigInt {
    low.abs().max(high.abs())
}

impl Magnitudes {
    fn checked(&mut self, bounds: (BigInt, BigInt)) -> (BigInt, BigInt) {
        self.is_exceeded |= magnitude(&bounds).bits() > MOST_BITS;
        if self.is_exceeded { Default::default() } else { bounds }
    }
}

impl Arithmetic for Magnitudes {
    type Number = (BigInt, BigInt);

    fn constant(&mut self, value: &BigInt) -> Self::Number {
        self.checked((value.clone(), value.clone()))
    }

    fn word(&mut self, digits: &[Digit]) -> Self::Number {
        digits.iter().fold(Default::default(), |(low, high): Self::Number, digit| {
            let (least, most) = match *digit {
                Digit::Letter(_) => self.letter,
                Digit::Given(given) => (given.into(), given.into()),
            };
            self.checked((low * self.base + least, high * self.base + most))
        })
    }

    fn abs(&mut self, a: &Self::Number) -> Self::Number {
        (BigInt::ZERO, magnitude(a))
    }

    fn apply(&mut self, primitive: Primitive, a: &Self::Number, b: &Self::Number) -> Self::Number {
        let within =
            |most: BigInt, is_signed: bool| (if is_signed { -&most } else { BigInt::ZERO }, most);
        let is_signed = a.0.is_negative() || b.0.is_negative();
        let bounds = match primitive {
            Primitive::Add => (&a.0 + &b.0, &a.1 + &b.1),
            Primitive::Subtract => (&a.0 - &b.1, &a.1 - &b.0),
            Primitive::Multiply => within(magnitude(a) * magnitude(b), is_signed),
            Primitive::Quotient => within(magnitude(a), is_signed),
            Primitive::Remainder => within(magnitude(b), is_signed),
            Primitive::Power if magnitude(a) <= BigInt::one() => within(BigInt::one(), is_signed),
            Primitive::Power => {
                let exponent = b.1.to_u32().unwrap_or(u32::MAX);
                self.is_exceeded |= (magnitude(a).bits() - 1) * u64::from(exponent) > MOST_BITS;
                within(magnitude(a).pow(if self.is_exceeded { 0 } else { exponent }), is_signed)
            }
            Primitive::Max => ((&a.0).max(&b.0).clone(), (&a.1).max(&b.1).clone()),
            // The sign of a divisor is found this way, and is best known when it can be.
            Primitive::Compare(Comparison::Less) if a.0 >= b.1 => Default::default(),
            Primitive::Compare(_) | Primitive::And | Primitive::Or => within(BigInt::one(), false),
        };
        self.checked(bounds)
    }
}
