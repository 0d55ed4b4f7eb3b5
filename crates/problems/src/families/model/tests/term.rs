//! Random expressions, with a plain evaluator that shares nothing with the solver.

use fastrand::Rng;

use super::rule::Rule;
use crate::families::model::{Comparison, Expr, Predicate, Rounding, Table, Values};
use crate::model::Model;

const COMPARISONS: [Comparison; 6] = {
    use Comparison::*;
    [Equal, NotEqual, Less, AtMost, Greater, AtLeast]
};

pub(super) const NUMBERS: usize = 9;
pub(super) const CONDITIONS: usize = 10;

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Variable(usize),
    Linear(Vec<i64>, i64),
    Product,
    Quotient(Rounding),
    Remainder(Rounding),
    Power,
    Abs,
    Min,
    Max,
    Element,
    Compare(Comparison),
    Member(Vec<i64>),
    AllDifferent,
    Table(Vec<Vec<i64>>),
    /// A function that is true unless a weighted sum is a multiple of 3.
    Predicate,
    Not,
    All,
    Any,
    Xor,
    Implies,
    Global(Rule),
}

#[derive(Clone, Debug)]
pub(super) struct Term(pub(super) Kind, pub(super) Vec<Term>);

/// Draws terms over some of the variables.
pub(super) struct Source<'a> {
    pub(super) rng: &'a mut Rng,
    pub(super) variables: std::ops::Range<usize>,
}

impl Source<'_> {
    pub(super) fn variable(&mut self) -> Term {
        Term(Kind::Variable(self.rng.usize(self.variables.clone())), vec![])
    }

    fn numbers(&mut self, count: usize, depth: u32) -> Vec<Term> {
        (0..count).map(|_| self.number(depth)).collect()
    }

    pub(super) fn number(&mut self, depth: u32) -> Term {
        let kind = self.rng.usize(..NUMBERS);
        match self.rng.u8(..12) {
            0 => Term(Kind::Linear(vec![], self.rng.i64(-3..=4)), vec![]),
            1 => Term(Kind::Linear(vec![1], self.rng.i64(-2..=2)), vec![self.variable()]),
            2 if depth > 0 => self.condition(depth - 1),
            3..8 if depth > 0 => self.number_of(kind, depth - 1),
            _ => self.variable(),
        }
    }

    pub(super) fn number_of(&mut self, kind: usize, depth: u32) -> Term {
        let rounding = [Rounding::Down, Rounding::TowardZero][self.rng.usize(..2)];
        let (some, most) = (self.rng.usize(1..5), self.rng.i64(1..4));
        let (kind, count) = match kind {
            0 => {
                let weights = (0..some).map(|_| self.rng.i64(-most..=most)).collect();
                (Kind::Linear(weights, self.rng.i64(-4..=4)), some)
            }
            1 => (Kind::Product, 2),
            2 => (Kind::Quotient(rounding), 2),
            3 => (Kind::Remainder(rounding), 2),
            4 => (Kind::Power, 2),
            5 => (Kind::Abs, 1),
            6 => (Kind::Min, some),
            7 => (Kind::Max, some),
            _ => (Kind::Element, some + 1),
        };
        Term(kind, self.numbers(count, depth))
    }

    pub(super) fn condition(&mut self, depth: u32) -> Term {
        let kind = self.rng.usize(..if depth == 0 { 5 } else { CONDITIONS });
        let kind = if self.rng.bool() { 0 } else { kind };
        self.condition_of(kind, depth)
    }

    pub(super) fn comparison(&mut self) -> Kind {
        Kind::Compare(COMPARISONS[self.rng.usize(..6)])
    }

    pub(super) fn condition_of(&mut self, kind: usize, depth: u32) -> Term {
        let some = self.rng.usize(..5);
        let mut row = |length| (0..length).map(|_| self.rng.i64(-2..=3)).collect::<Vec<_>>();
        let (operator, count) = match kind {
            0 => (self.comparison(), 2),
            1 => (Kind::Member(row(some + 1)), 1),
            2 => (Kind::AllDifferent, some),
            3 => (Kind::Table((0..3usize.pow(some as u32 + 1)).map(|_| row(some)).collect()), some),
            4 => (Kind::Predicate, some),
            5 => (Kind::Not, 1),
            6 => (Kind::All, some),
            7 => (Kind::Any, some),
            8 => (Kind::Xor, some),
            _ => (Kind::Implies, 2),
        };
        match kind {
            0..5 => Term(operator, self.numbers(count, depth)),
            _ => Term(operator, (0..count).map(|_| self.condition(depth.max(1) - 1)).collect()),
        }
    }
}

fn is_no_multiple(values: impl Iterator<Item = i128>) -> bool {
    values.zip(1..).map(|(value, weight)| value * weight).sum::<i128>() % 3 != 0
}

impl Term {
    pub(super) fn build(&self, model: &mut Model, variables: &[Expr]) -> Expr {
        let of: Vec<_> = self.1.iter().map(|term| term.build(model, variables)).collect();
        match &self.0 {
            Kind::Variable(at) => variables[*at],
            Kind::Linear(weights, constant) => {
                model.linear(&weights.iter().copied().zip(of).collect::<Vec<_>>(), *constant)
            }
            Kind::Product => model.product(of[0], of[1]),
            Kind::Quotient(rounding) => model.quotient(of[0], of[1], *rounding),
            Kind::Remainder(rounding) => model.remainder(of[0], of[1], *rounding),
            Kind::Power => model.power_in_64_bits(of[0], of[1]),
            Kind::Abs => model.abs(of[0]),
            Kind::Min => model.min(&of),
            Kind::Max => model.max(&of),
            Kind::Element => model.element(of[0], &of[1..]),
            Kind::Compare(comparison) => model.compare(of[0], *comparison, of[1]),
            Kind::Member(values) => model.member(of[0], Values::from_iter(values.iter().copied())),
            Kind::AllDifferent => model.all_different(&of),
            Kind::Table(rows) => model.table(&of, &Table::new(rows)),
            Kind::Predicate => {
                let test = |values: &[i64]| Ok(is_no_multiple(values.iter().map(|&v| v.into())));
                model.predicate(&of, &Predicate::new("no multiple", test))
            }
            Kind::Not => model.not(of[0]),
            Kind::All => model.all(&of),
            Kind::Any => model.any(&of),
            Kind::Xor => model.xor(&of),
            Kind::Implies => model.implies(of[0], of[1]),
            Kind::Global(rule) => rule.build(model, &of),
        }
    }

    /// `None` where it is undefined.
    pub(super) fn value(&self, point: &[i64]) -> Option<i128> {
        let parts: Vec<_> = self.1.iter().map(|term| term.value(point)).collect();
        let all: Option<Vec<_>> = parts.iter().copied().collect();
        let holds = |test: &dyn Fn(&[i128]) -> bool| Some(all.as_deref().is_some_and(test).into());
        let rounded = |rounding: &Rounding| {
            let (a, b) = (parts[0]?, parts[1]?);
            let down = *rounding == Rounding::Down && a.checked_rem(b)? != 0 && (a < 0) != (b < 0);
            Some(a.checked_div(b)? - i128::from(down))
        };
        match &self.0 {
            Kind::Variable(at) => Some(point[*at].into()),
            Kind::Linear(weights, constant) => {
                let terms = all?.into_iter().zip(weights).map(|(v, &w)| v * i128::from(w));
                Some(terms.sum::<i128>() + i128::from(*constant))
            }
            Kind::Product => Some(parts[0]? * parts[1]?),
            Kind::Quotient(rounding) => rounded(rounding),
            Kind::Remainder(rounding) => Some(parts[0]? - rounded(rounding)? * parts[1]?),
            Kind::Power => {
                let (base, exponent) = (parts[0]?, parts[1].filter(|&e| e >= 0)?);
                let exponent = if exponent > 999 { 1000 + exponent % 2 } else { exponent };
                Some(i64::try_from(base.checked_pow(exponent as u32)?).ok()?.into())
            }
            Kind::Abs => Some(parts[0]?.abs()),
            Kind::Min => all?.into_iter().min(),
            Kind::Max => all?.into_iter().max(),
            Kind::Element => *parts[1..].get(usize::try_from(parts[0]?).ok()?)?,
            Kind::Compare(comparison) => holds(&|of| match comparison {
                Comparison::Equal => of[0] == of[1],
                Comparison::NotEqual => of[0] != of[1],
                Comparison::Less => of[0] < of[1],
                Comparison::AtMost => of[0] <= of[1],
                Comparison::Greater => of[0] > of[1],
                Comparison::AtLeast => of[0] >= of[1],
            }),
            Kind::Member(values) => holds(&|of| values.iter().any(|&v| of[0] == v.into())),
            Kind::AllDifferent => {
                holds(&|of| of.iter().collect::<std::collections::HashSet<_>>().len() == of.len())
            }
            Kind::Table(rows) => {
                holds(&|of| rows.iter().any(|row| row.iter().zip(of).all(|(&a, &b)| b == a.into())))
            }
            Kind::Predicate => holds(&|of| is_no_multiple(of.iter().copied())),
            Kind::Not => holds(&|of| of[0] == 0),
            Kind::All => holds(&|of| !of.contains(&0)),
            Kind::Any => holds(&|of| of.contains(&1)),
            Kind::Xor => holds(&|of| of.iter().sum::<i128>() % 2 == 1),
            Kind::Implies => holds(&|of| of[0] <= of[1]),
            Kind::Global(rule) => holds(&|of| rule.holds(of)),
        }
    }
}
