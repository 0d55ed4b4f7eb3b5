//! Groups of permutations, and the counts that they shorten.

mod cases;
mod group;
mod weighted;

pub(crate) use self::cases::{anchor, cases};
pub(crate) use self::group::{Element, Group, orbits};
pub(crate) use self::weighted::Weighted;
