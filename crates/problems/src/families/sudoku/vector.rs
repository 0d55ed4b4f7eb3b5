//! Sixteen numbers of sixteen bits, one for each of the grids that are searched together.

use std::ops::{BitAnd, BitOr, BitXor};

pub(super) const LANES: usize = 16;

/// The numbers in memory.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Lanes(pub(super) [u16; LANES]);

/// The numbers in a register. Every operation works lane by lane.
pub(super) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn load(lanes: &Lanes) -> Self;
    fn lanes(self) -> Lanes;
    fn all(value: u16) -> Self;
    /// A sum that wraps.
    fn plus(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    fn greatest(self, other: Self) -> Self;
    /// Its bits that `other` lacks.
    fn without(self, other: Self) -> Self;
    /// All ones where it is zero, and zero elsewhere.
    fn zeros(self) -> Self;
    /// A bit for each lane that is not zero.
    fn occupied(self) -> u32;

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.plus(Self::all(u16::MAX))
    }
}

/// The vector of any processor.
pub(super) type Portable = Lanes;

impl Lanes {
    #[inline(always)]
    fn with(self, other: Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        Self(std::array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }
}

macro_rules! lane_by_lane {
    ($($method:ident: $combine:expr),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            self.with(other, $combine)
        }
    )*};
}

impl BitAnd for Lanes {
    type Output = Self;
    lane_by_lane!(bitand: u16::bitand);
}

impl BitOr for Lanes {
    type Output = Self;
    lane_by_lane!(bitor: u16::bitor);
}

impl BitXor for Lanes {
    type Output = Self;
    lane_by_lane!(bitxor: u16::bitxor);
}

impl Vector for Lanes {
    lane_by_lane!(plus: u16::wrapping_add, least: u16::min, greatest: u16::max, without: |a, b| a & !b);

    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        *lanes
    }

    #[inline(always)]
    fn lanes(self) -> Lanes {
        self
    }

    #[inline(always)]
    fn all(value: u16) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn zeros(self) -> Self {
        self.with(self, |own, _| if own == 0 { u16::MAX } else { 0 })
    }

    #[inline(always)]
    fn occupied(self) -> u32 {
        (0..LANES).fold(0, |mask, lane| mask | u32::from(self.0[lane] != 0) << lane)
    }
}
