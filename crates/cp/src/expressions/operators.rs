//! The builder's arithmetic, comparisons and logic.
//!
//! A number carries the condition under which it is defined, its guard. Arithmetic joins the guards
//! of its arguments, and a condition takes them in, so that conditions themselves are always defined.

use smallvec::SmallVec;

use super::builder::{Expr, Model};
use super::digest::Digest;
use super::graph::{FALSE, NodeId};
use super::operation::{LARGEST, Operation, Rounding};
use super::values::Values;

/// How two numbers are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `≠`
    NotEqual,
    /// `<`
    Less,
    /// `≤`
    AtMost,
    /// `>`
    Greater,
    /// `≥`
    AtLeast,
}

/// Arithmetic.
impl Model {
    /// A number. 0 and 1 also serve as false and true.
    pub fn constant(&mut self, value: impl Into<i128>) -> Expr {
        let value = value.into();
        let digest = Digest::of("constant", &[]).with([value as i64, (value >> 64) as i64]);
        let node = self.node(Operation::Constant(value), &[]);
        digest.on(self.total(node))
    }

    /// `a * b`.
    pub fn product(&mut self, a: Expr, b: Expr) -> Expr {
        let digest = Digest::of("product", &[a, b]);
        let (a, b) = (self.own(a), self.own(b));
        digest.on(match (self.graph.value(a.node), self.graph.value(b.node)) {
            (Some(weight), _) => self.weighted([(0, a), (weight, b)], 0),
            (_, Some(weight)) => self.weighted([(weight, a), (0, b)], 0),
            _ if a == b => {
                let two = self.constant(2);
                self.power(a, two)
            }
            _ => self.number(Operation::Product, &[a, b]),
        })
    }

    /// `a / b`, rounded. It is undefined where `b` is 0.
    pub fn quotient(&mut self, a: Expr, b: Expr, rounding: Rounding) -> Expr {
        let digest = Digest::of("quotient", &[a, b]).with([rounding as i64]);
        digest.on(self.divided(Operation::Quotient(rounding), a, b))
    }

    /// What the [`quotient`](Self::quotient) leaves of `a`. It is undefined where `b` is 0.
    pub fn remainder(&mut self, a: Expr, b: Expr, rounding: Rounding) -> Expr {
        let digest = Digest::of("remainder", &[a, b]).with([rounding as i64]);
        digest.on(self.divided(Operation::Remainder(rounding), a, b))
    }

    /// `base` to the power `exponent`, where 0 to the power 0 is 1. It is undefined where the
    /// exponent is negative.
    pub fn power(&mut self, base: Expr, exponent: Expr) -> Expr {
        let digest = Digest::of("power", &[base, exponent]);
        digest.on(self.raised(base, exponent, LARGEST + 1))
    }

    /// A [`power`](Self::power) that is also undefined where it does not fit in 64 bits. No ranges
    /// are too wide for it, so it suits a power that must equal a variable.
    #[doc(hidden)]
    pub fn power_in_64_bits(&mut self, base: Expr, exponent: Expr) -> Expr {
        let power = self.raised(base, exponent, 1 << 64);
        let fits = self.member(power, i64::MIN..=i64::MAX);
        self.defined_if(power, fits)
    }

    /// The absolute value.
    pub fn abs(&mut self, a: Expr) -> Expr {
        let digest = Digest::of("abs", &[a]);
        digest.on(match self.bounds(a) {
            Some((0.., _)) => a,
            _ => self.number(Operation::Abs, &[a]),
        })
    }

    /// The least of `items`. It is undefined if there are none.
    pub fn min(&mut self, items: &[Expr]) -> Expr {
        Digest::of("min", items).on(self.number(Operation::Min, items))
    }

    /// The greatest of `items`. It is undefined if there are none.
    pub fn max(&mut self, items: &[Expr]) -> Expr {
        Digest::of("max", items).on(self.number(Operation::Max, items))
    }

    /// `value`, undefined also where `condition` fails.
    pub(crate) fn defined_if(&mut self, value: Expr, condition: Expr) -> Expr {
        let condition = self.truth(condition);
        Expr { guard: self.conjunction([value.guard, condition]), ..value }
    }

    fn divided(&mut self, operation: Operation, a: Expr, b: Expr) -> Expr {
        let (value, zero) = (self.number(operation, &[a, b]), self.constant(0));
        let divisible = self.compare(b, Comparison::NotEqual, zero);
        self.defined_if(value, divisible)
    }

    fn raised(&mut self, base: Expr, exponent: Expr, cap: i128) -> Expr {
        let (value, zero) =
            (self.number(Operation::Power(cap), &[base, exponent]), self.constant(0));
        let whole = self.compare(exponent, Comparison::AtLeast, zero);
        self.defined_if(value, whole)
    }

    /// An operation that is defined where all its arguments are, if it has any.
    fn number(&mut self, operation: Operation, arguments: &[Expr]) -> Expr {
        if arguments.is_empty() {
            return Expr { guard: FALSE, ..self.total(FALSE) };
        }
        self.applied(operation, arguments)
    }

    fn applied(&mut self, operation: Operation, arguments: &[Expr]) -> Expr {
        let arguments: SmallVec<[Expr; 4]> = arguments.iter().map(|&a| self.own(a)).collect();
        let nodes: SmallVec<[NodeId; 4]> = arguments.iter().map(|a| a.node).collect();
        let node = self.node(operation, &nodes);
        Expr { guard: self.conjunction(arguments.iter().map(|a| a.guard)), ..self.total(node) }
    }
}

/// Conditions. Any of them can be required, combined with others, or used as the number 0 or 1:
/// to reify one, require that it equals a Boolean variable.
impl Model {
    /// Whether `a` and `b` compare like this.
    pub fn compare(&mut self, a: Expr, comparison: Comparison, b: Expr) -> Expr {
        let digest = Digest::of("compare", &[a, b]).with([comparison as i64]);
        let (operation, sign, constant) = match comparison {
            Comparison::Equal | Comparison::NotEqual => (Operation::IsZero, 1, 0),
            Comparison::AtMost => (Operation::AtMostZero, 1, 0),
            Comparison::Less => (Operation::AtMostZero, 1, 1),
            Comparison::AtLeast => (Operation::AtMostZero, -1, 0),
            Comparison::Greater => (Operation::AtMostZero, -1, 1),
        };
        let gap = self.weighted([(sign, a), (-sign, b)], constant);
        let mut node = self.node(operation, &[gap.node]);
        if comparison == Comparison::NotEqual {
            node = self.negation(node);
        }
        let node = self.conjunction([gap.guard, node]);
        digest.on(self.total(node))
    }

    /// Whether `condition` fails.
    pub fn not(&mut self, condition: Expr) -> Expr {
        let digest = Digest::of("not", &[condition]);
        let node = self.truth(condition);
        let node = self.negation(node);
        digest.on(self.total(node))
    }

    /// Whether all of `conditions` hold.
    pub fn all(&mut self, conditions: &[Expr]) -> Expr {
        let digest = Digest::of("all", conditions);
        let nodes: Vec<_> = conditions.iter().map(|&condition| self.truth(condition)).collect();
        let node = self.conjunction(nodes);
        digest.on(self.total(node))
    }

    /// Whether at least one of `conditions` holds.
    pub fn any(&mut self, conditions: &[Expr]) -> Expr {
        let digest = Digest::of("any", conditions);
        let failures: Vec<_> = conditions.iter().map(|&condition| self.not(condition)).collect();
        let none = self.all(&failures);
        digest.on(self.not(none))
    }

    /// Whether `then` holds or `premise` fails.
    pub fn implies(&mut self, premise: Expr, then: Expr) -> Expr {
        let digest = Digest::of("implies", &[premise, then]);
        let excused = self.not(premise);
        digest.on(self.any(&[excused, then]))
    }

    /// Whether an odd number of `conditions` hold.
    pub fn xor(&mut self, conditions: &[Expr]) -> Expr {
        let digest = Digest::of("xor", conditions);
        digest.on(conditions.iter().fold(self.total(FALSE), |odd, &condition| {
            let next = self.truth(condition);
            self.compare(odd, Comparison::NotEqual, self.total(next))
        }))
    }

    /// Whether `a` is one of `values`.
    pub fn member(&mut self, a: Expr, values: impl Into<Values>) -> Expr {
        let values = values.into();
        let digest = Digest::of("member", &[a]).with(values.ends());
        digest.on(self.condition(Operation::Member(values), &[a]))
    }

    pub(crate) fn condition(&mut self, operation: Operation, arguments: &[Expr]) -> Expr {
        let partial = self.applied(operation, arguments);
        let node = self.truth(partial);
        self.total(node)
    }

    fn negation(&mut self, condition: NodeId) -> NodeId {
        let node = self.graph.node(condition);
        match node.operation {
            Operation::Not => node.arguments[0],
            _ => self.node(Operation::Not, &[condition]),
        }
    }
}
