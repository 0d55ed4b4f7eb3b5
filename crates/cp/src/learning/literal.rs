//! Literals. Every one is a lower bound on a variable or on its negative, and a Boolean is a variable
//! from 0 to 1.
//!
//! ```text
//!  63        41   40   39              0
//! | variable    | sign | bound + BIAS    |
//! ```
//!
//! So of two literals on one side the stronger is the greater word, and negation flips the low 41 bits.

use std::ops::{Add, Neg, Not};

const BOUND_BITS: u32 = 40;
const BIAS: i64 = (1 << (BOUND_BITS - 1)) - 1;

/// No variable has a value further from zero.
pub(crate) const LARGEST: i64 = 1 << 38;
pub(crate) const MOST_VARIABLES: usize = 1 << (63 - BOUND_BITS);

/// A variable, or its negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Side(u32);

impl Side {
    /// The variable that is always 0.
    pub(crate) const ZERO: Self = Self(0);

    #[inline(always)]
    pub(crate) fn of(variable: usize) -> Self {
        Self(2 * variable as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) fn variable(self) -> usize {
        self.index() / 2
    }

    #[inline(always)]
    pub(crate) fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn at_least(self, bound: i64) -> Literal {
        let biased = bound.clamp(-BIAS, BIAS) + BIAS;
        Literal(u64::from(self.0) << BOUND_BITS | biased as u64)
    }
}

impl Neg for Side {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Literal(pub(crate) u64);

pub(crate) const TRUE: Literal = Literal(BIAS as u64);
pub(crate) const FALSE: Literal = Literal(TRUE.0 ^ ((2 << BOUND_BITS) - 1));

impl Literal {
    #[inline(always)]
    pub(crate) fn side(self) -> Side {
        Side((self.0 >> BOUND_BITS) as u32)
    }

    #[inline(always)]
    pub(crate) fn bound(self) -> i64 {
        (self.0 & ((1 << BOUND_BITS) - 1)) as i64 - BIAS
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ ((2 << BOUND_BITS) - 1))
    }
}

impl std::fmt::Debug for Literal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.side().is_negative() {
            false => write!(f, "x{}>={}", self.side().variable(), self.bound()),
            true => write!(f, "x{}<={}", self.side().variable(), -self.bound()),
        }
    }
}

/// A side plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct View {
    pub(crate) side: Side,
    pub(crate) offset: i64,
}

impl View {
    pub(crate) fn constant(value: i64) -> Self {
        Self { side: Side::ZERO, offset: value }
    }

    #[inline(always)]
    pub(crate) fn at_least(self, bound: i64) -> Literal {
        self.side.at_least(bound.saturating_sub(self.offset))
    }

    #[inline(always)]
    pub(crate) fn at_most(self, bound: i64) -> Literal {
        (-self.side).at_least(self.offset.saturating_sub(bound))
    }
}

impl From<Side> for View {
    #[inline(always)]
    fn from(side: Side) -> Self {
        Self { side, offset: 0 }
    }
}

impl Neg for View {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { side: -self.side, offset: -self.offset }
    }
}

impl Add<i64> for View {
    type Output = Self;

    #[inline(always)]
    fn add(self, more: i64) -> Self {
        Self { offset: self.offset + more, ..self }
    }
}
