//! Constant sets of integers, as sorted runs with a gap between each and the next.

use std::ops::RangeInclusive;
use std::sync::Arc;

/// A set of integers: a variable's domain, or the right side of [`member`](crate::expressions::builder::Model::member).
///
/// Make one from a range, or collect it from numbers or ranges in any order. Clones are cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Values(Arc<[(i64, i64)]>);

impl Values {
    #[doc(hidden)]
    pub fn runs(&self) -> &[(i64, i64)] {
        &self.0
    }

    /// The two ends of each run.
    #[doc(hidden)]
    pub fn ends(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|&(low, high)| [low, high])
    }

    /// The least and the greatest member.
    #[doc(hidden)]
    pub fn hull(&self) -> Option<(i128, i128)> {
        Some((self.0.first()?.0.into(), self.0.last()?.1.into()))
    }

    /// The first run that reaches `value` or lies above it.
    pub(crate) fn run_from(&self, value: i128) -> Option<(i128, i128)> {
        let at = self.0.partition_point(|run| i128::from(run.1) < value);
        self.0.get(at).map(|&(low, high)| (low.into(), high.into()))
    }

    /// The last run that reaches `value` or lies below it.
    pub(crate) fn run_until(&self, value: i128) -> Option<(i128, i128)> {
        let at = self.0.partition_point(|run| i128::from(run.0) <= value);
        self.0[..at].last().map(|&(low, high)| (low.into(), high.into()))
    }

    #[doc(hidden)]
    pub fn contains(&self, value: i128) -> bool {
        self.run_from(value).is_some_and(|(low, _)| low <= value)
    }
}

impl FromIterator<RangeInclusive<i64>> for Values {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<i64>>>(ranges: I) -> Self {
        let ranges = ranges.into_iter().filter(|range| !range.is_empty());
        let mut runs: Vec<_> = ranges.map(RangeInclusive::into_inner).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let touches = next.0 <= run.1.saturating_add(1);
            if touches {
                run.1 = run.1.max(next.1);
            }
            touches
        });
        Self(runs.into())
    }
}

impl FromIterator<i64> for Values {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        values.into_iter().map(|value| value..=value).collect()
    }
}

impl From<RangeInclusive<i64>> for Values {
    fn from(range: RangeInclusive<i64>) -> Self {
        std::iter::once(range).collect()
    }
}
