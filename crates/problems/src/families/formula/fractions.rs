//! What a formula means, in terms of whole numbers alone.
//!
//! A value is a numerator over a denominator, which is positive wherever the value is defined. The
//! rules are written once, for any [`Arithmetic`].

use num_bigint::BigInt;

use self::Primitive::{Add, And, Compare, Max, Multiply, Or, Power, Quotient, Remainder, Subtract};
use super::parser::{Digit, Instruction};
use crate::families::model::Comparison;
use crate::families::model::Comparison::{Equal, Less, NotEqual};

/// An operation on two whole numbers. Conditions are 0 or 1.
#[derive(Clone, Copy)]
pub(super) enum Primitive {
    Add,
    Subtract,
    Multiply,
    /// These two round down, and may give anything for a divisor of 0.
    Quotient,
    Remainder,
    /// The exponent is not negative.
    Power,
    Max,
    Compare(Comparison),
    And,
    Or,
}

/// A way to compute with whole numbers.
pub(super) trait Arithmetic {
    type Number: Clone;

    fn constant(&mut self, value: &BigInt) -> Self::Number;
    fn word(&mut self, digits: &[Digit]) -> Self::Number;
    fn abs(&mut self, a: &Self::Number) -> Self::Number;
    fn apply(&mut self, primitive: Primitive, a: &Self::Number, b: &Self::Number) -> Self::Number;
}

#[derive(Clone)]
struct Fraction<Number> {
    over: Number,
    under: Number,
    is_defined: Number,
}

struct Fractions<'a, A: Arithmetic> {
    numbers: &'a mut A,
    zero: A::Number,
    one: A::Number,
}

/// Whether the formula holds, as 0 or 1.
pub(super) fn interpret<A: Arithmetic>(steps: &[Instruction], numbers: &mut A) -> A::Number {
    let (zero, one) = (numbers.constant(&0.into()), numbers.constant(&1.into()));
    let mut fractions = Fractions { numbers, zero, one };
    let mut values = Vec::with_capacity(steps.len());
    for step in steps {
        values.push(fractions.step(step, &values));
    }
    values.pop().map_or(fractions.one, |whole| whole.over)
}

impl<A: Arithmetic> Fractions<'_, A> {
    fn step(&mut self, step: &Instruction, values: &[Fraction<A::Number>]) -> Fraction<A::Number> {
        let over = match *step {
            Instruction::Number(ref over, ref under) => {
                let (over, under) = (self.numbers.constant(over), self.numbers.constant(under));
                return Fraction { over, under, is_defined: self.one.clone() };
            }
            Instruction::Negate(a) => {
                let over = self.numbers.apply(Subtract, &self.zero, &values[a].over);
                return Fraction { over, ..values[a].clone() };
            }
            Instruction::Abs(a) => {
                return Fraction { over: self.numbers.abs(&values[a].over), ..values[a].clone() };
            }
            Instruction::Add(a, b) => return self.level(Add, &values[a], &values[b]),
            Instruction::Subtract(a, b) => return self.level(Subtract, &values[a], &values[b]),
            Instruction::Multiply(a, b) => return self.product(&values[a], &values[b]),
            Instruction::Divide(a, b) => return self.ratio(&values[a], &values[b]),
            Instruction::FloorDivide(a, b) => {
                let Fraction { over, under, is_defined } = self.ratio(&values[a], &values[b]);
                let over = self.numbers.apply(Quotient, &over, &under);
                return Fraction { over, under: self.one.clone(), is_defined };
            }
            Instruction::Modulo(a, b) => {
                let divisor = self.nonzero(&values[b]);
                return self.level(Remainder, &values[a], &divisor);
            }
            Instruction::Power(a, b) => return self.power(&values[a], &values[b]),
            Instruction::Word(ref digits) => self.numbers.word(digits),
            Instruction::Compare(a, comparison, b) => {
                let (holds, is_defined) = self.crossed(Compare(comparison), &values[a], &values[b]);
                self.numbers.apply(And, &is_defined, &holds)
            }
            Instruction::And(a, b) => self.numbers.apply(And, &values[a].over, &values[b].over),
            Instruction::Or(a, b) => self.numbers.apply(Or, &values[a].over, &values[b].over),
            Instruction::Not(a) => self.numbers.apply(Compare(Equal), &values[a].over, &self.zero),
        };
        Fraction { over, under: self.one.clone(), is_defined: self.one.clone() }
    }

    /// An operation on the numerators over a common denominator, and whether both are defined.
    fn crossed(
        &mut self,
        primitive: Primitive,
        a: &Fraction<A::Number>,
        b: &Fraction<A::Number>,
    ) -> (A::Number, A::Number) {
        let left = self.numbers.apply(Multiply, &a.over, &b.under);
        let right = self.numbers.apply(Multiply, &b.over, &a.under);
        (
            self.numbers.apply(primitive, &left, &right),
            self.numbers.apply(And, &a.is_defined, &b.is_defined),
        )
    }

    /// An operation whose result is over the common denominator too.
    fn level(
        &mut self,
        primitive: Primitive,
        a: &Fraction<A::Number>,
        b: &Fraction<A::Number>,
    ) -> Fraction<A::Number> {
        let (over, is_defined) = self.crossed(primitive, a, b);
        Fraction { over, under: self.numbers.apply(Multiply, &a.under, &b.under), is_defined }
    }

    fn product(&mut self, a: &Fraction<A::Number>, b: &Fraction<A::Number>) -> Fraction<A::Number> {
        Fraction {
            over: self.numbers.apply(Multiply, &a.over, &b.over),
            under: self.numbers.apply(Multiply, &a.under, &b.under),
            is_defined: self.numbers.apply(And, &a.is_defined, &b.is_defined),
        }
    }

    /// The same value, undefined where it is 0.
    fn nonzero(&mut self, a: &Fraction<A::Number>) -> Fraction<A::Number> {
        let differs = self.numbers.apply(Compare(NotEqual), &a.over, &self.zero);
        Fraction { is_defined: self.numbers.apply(And, &a.is_defined, &differs), ..a.clone() }
    }

    fn ratio(&mut self, a: &Fraction<A::Number>, b: &Fraction<A::Number>) -> Fraction<A::Number> {
        let Fraction { over, under, is_defined } = self.nonzero(b);
        let is_negative = self.numbers.apply(Compare(Less), &over, &self.zero);
        let twice = self.numbers.apply(Add, &is_negative, &is_negative);
        let sign = self.numbers.apply(Subtract, &self.one, &twice);
        let (over, under) = (self.numbers.apply(Multiply, &sign, &under), self.numbers.abs(&over));
        self.product(a, &Fraction { over, under, is_defined })
    }

    /// `base^exponent` is `base^up / base^down`, where one of the two is 0.
    fn power(
        &mut self,
        base: &Fraction<A::Number>,
        exponent: &Fraction<A::Number>,
    ) -> Fraction<A::Number> {
        let rest = self.numbers.apply(Remainder, &exponent.over, &exponent.under);
        let is_whole = self.numbers.apply(Compare(Equal), &rest, &self.zero);
        let both = self.numbers.apply(And, &base.is_defined, &exponent.is_defined);
        let is_defined = self.numbers.apply(And, &both, &is_whole);
        let exponent = self.numbers.apply(Quotient, &exponent.over, &exponent.under);
        let opposite = self.numbers.apply(Subtract, &self.zero, &exponent);
        let [up, down] = [exponent, opposite].map(|exponent| {
            let exponent = self.numbers.apply(Max, &exponent, &self.zero);
            let [over, under] =
                [&base.over, &base.under].map(|part| self.numbers.apply(Power, part, &exponent));
            Fraction { over, under, is_defined: is_defined.clone() }
        });
        self.ratio(&up, &down)
    }
}
