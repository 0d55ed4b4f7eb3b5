//! Variables without a bound. The solver needs one, so the translation cuts their range short.
//!
//! A solution that is found is one of the file. But that there is no other, or no better, is said only
//! once it is proved that none lies beyond a cut. The proof reasons over all the integers.

mod elimination;
mod guarded;
mod proof;
mod propagation;
mod relaxation;

use backtrail_cp::expressions::operation::Bounds;

pub(super) use self::guarded::Guarded;
pub(super) use self::proof::{Cuts, Scope};

/// An end of a variable's range that the file does not give.
#[derive(Clone, Debug)]
pub(super) struct Cut {
    pub(super) variable: usize,
    pub(super) is_upper: bool,
    /// The last value that is searched.
    pub(super) end: i64,
}

impl Cut {
    /// The values that are not searched.
    fn beyond(&self) -> Bounds {
        let end = i128::from(self.end);
        if self.is_upper { (end + 1, INFINITY) } else { (-INFINITY, end - 1) }
    }

    fn shortens(&self, (low, high): Bounds) -> bool {
        if self.is_upper { high > self.end.into() } else { low < self.end.into() }
    }
}

/// The end of bounds that have none.
const INFINITY: i128 = i128::MAX;
/// No finite bound is further from zero, so the sums of a file cannot overflow.
const FAR: i128 = 1 << 100;

/// Bounds around those given, which may have saturated, with each end infinite or within [`FAR`].
fn rounded_out((low, high): Bounds) -> Bounds {
    let low = if low < -FAR { -INFINITY } else { low.min(FAR) };
    (low, if high > FAR { INFINITY } else { high.max(-FAR) })
}

fn is_finite((low, high): Bounds) -> bool {
    -INFINITY < low && high < INFINITY
}
