//! Exact counts: a machine integer until it would overflow, then a big one.

use std::borrow::Cow;
use std::fmt;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Mul, MulAssign};
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A natural number of any size.
///
/// ```
/// use backtrail::Count;
///
/// let factorial: Count = (1..=40u64).map(Count::from).product();
/// assert_eq!(factorial.to_string(), "815915283247897734345611269596115894272000000000");
/// assert_eq!(factorial.to_u64(), None);
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(Size);

/// `Big` holds only what `Small` cannot, which makes the derived comparisons right.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Size {
    Small(u128),
    Big(BigUint),
}

impl Count {
    /// No solutions.
    pub const ZERO: Self = Self(Size::Small(0));
    /// One solution.
    pub const ONE: Self = Self(Size::Small(1));

    /// Whether this is zero.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Size::Small(0))
    }

    /// The value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The value, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        match self.0 {
            Size::Small(value) => Some(value),
            Size::Big(_) => None,
        }
    }

    /// The nearest float; infinite past its range.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Size::Small(value) => *value as f64,
            Size::Big(value) => value.to_f64().unwrap_or(f64::INFINITY),
        }
    }

    /// The number with these 64-bit digits, least significant first.
    #[inline]
    pub fn from_words(words: &[u64]) -> Self {
        match *words {
            [] => Self::ZERO,
            [low] => low.into(),
            [low, high] => Self::from_u128(u128::from(high) << 64 | u128::from(low)),
            _ => Self::from_big(BigUint::new(
                words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect(),
            )),
        }
    }

    /// The 64-bit digits, least significant first, with no leading zero.
    pub fn to_words(&self) -> Vec<u64> {
        self.big().to_u64_digits()
    }

    /// The count with this value.
    #[inline]
    pub const fn from_u128(value: u128) -> Self {
        Self(Size::Small(value))
    }

    /// The bytes that it holds besides its own size.
    #[doc(hidden)]
    #[inline]
    pub fn heap_bytes(&self) -> usize {
        match &self.0 {
            Size::Big(big) => 48 + big.bits() as usize / 8,
            _ => 0,
        }
    }

    /// What is left without `part`, which is no more than this.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn minus(&self, part: &Self) -> Self {
        match (&self.0, &part.0) {
            (Size::Small(all), Size::Small(part)) => Self::from_u128(all - part),
            _ => Self::from_big(&*self.big() - &*part.big()),
        }
    }

    fn from_big(value: BigUint) -> Self {
        Self(value.to_u128().map_or(Size::Big(value), Size::Small))
    }

    fn big(&self) -> Cow<'_, BigUint> {
        match &self.0 {
            Size::Small(value) => Cow::Owned((*value).into()),
            Size::Big(value) => Cow::Borrowed(value),
        }
    }

    #[cold]
    fn widen(&mut self, other: &Self, operation: fn(BigUint, &BigUint) -> BigUint) {
        let own = match std::mem::take(self).0 {
            Size::Small(value) => value.into(),
            Size::Big(value) => value,
        };
        *self = Self::from_big(operation(own, &other.big()));
    }
}

impl Default for Count {
    #[inline]
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<u64> for Count {
    #[inline]
    fn from(value: u64) -> Self {
        Self::from_u128(value.into())
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u128() == Some((*other).into())
    }
}

macro_rules! arithmetic {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $checked:ident, $Fold:ident $fold:ident $unit:ident) => {
        impl $Assign<&Count> for Count {
            #[inline]
            fn $assign(&mut self, other: &Count) {
                if let (Size::Small(own), Size::Small(other)) = (&mut self.0, &other.0)
                    && let Some(result) = own.$checked(*other)
                {
                    *own = result;
                } else {
                    self.widen(other, |own, other| own.$op(other));
                }
            }
        }

        impl $Assign for Count {
            #[inline]
            fn $assign(&mut self, other: Count) {
                self.$assign(&other);
            }
        }

        impl $Assign<u64> for Count {
            #[inline]
            fn $assign(&mut self, other: u64) {
                self.$assign(Count::from(other));
            }
        }

        impl<T> $Op<T> for Count
        where
            Count: $Assign<T>,
        {
            type Output = Count;

            #[inline]
            fn $op(mut self, other: T) -> Count {
                self.$assign(other);
                self
            }
        }

        impl<T> $Fold<T> for Count
        where
            Count: $Assign<T>,
        {
            fn $fold<I: Iterator<Item = T>>(terms: I) -> Count {
                terms.fold(Count::$unit, $Op::$op)
            }
        }
    };
}

arithmetic!(Add add, AddAssign add_assign, checked_add, Sum sum ZERO);
arithmetic!(Mul mul, MulAssign mul_assign, checked_mul, Product product ONE);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Small(value) => value.fmt(f),
            Size::Big(value) => value.fmt(f),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The text was not a decimal natural number.
#[derive(Clone, Debug, thiserror::Error)]
#[error("not a decimal count")]
#[non_exhaustive]
pub struct ParseCountError;

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self::from_big).map_err(|_| ParseCountError)
    }
}
