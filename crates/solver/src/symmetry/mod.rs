//! Groups of permutations, and the counts that they shorten.

mod cases;
mod group;
mod weighted;

pub use self::cases::{anchor, cases};
pub use self::group::{Element, Group, orbits};
pub use self::weighted::Weighted;
