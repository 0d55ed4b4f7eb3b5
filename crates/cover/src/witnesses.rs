//! The first solutions that a count meets, written down as its recursion returns through them.

use backtrail::Count;
use backtrail_solver::Solution;

/// The default wants none, and leaves the count to run to its end.
#[derive(Clone, Debug, Default)]
pub(super) struct Witnesses {
    wanted: usize,
    found: Vec<Solution>,
}

impl Witnesses {
    pub(super) fn wanting(wanted: usize) -> Self {
        Self { wanted, found: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.found.len()
    }

    /// A solution has been reached.
    #[inline(always)]
    pub(super) fn begin(&mut self) {
        if self.found.len() < self.wanted {
            self.found.push(Vec::new());
        }
    }

    /// Adds options to the solutions from number `first` on, and says whether there are enough.
    #[inline]
    pub(super) fn extend(&mut self, first: usize, options: &[u32]) -> bool {
        for solution in &mut self.found[first..] {
            solution.extend(options.iter().map(|&option| i64::from(option)));
        }
        self.is_enough()
    }

    #[inline(always)]
    pub(super) fn is_enough(&self) -> bool {
        self.wanted > 0 && self.found.len() == self.wanted
    }

    /// A count that is looked up has no solutions to show, so only a 0 will do.
    #[inline(always)]
    pub(super) fn may_remember(&self, count: &Count) -> bool {
        self.wanted == 0 || count.is_zero()
    }

    pub(super) fn into_solutions(mut self) -> Vec<Solution> {
        self.found.iter_mut().for_each(|solution| solution.sort_unstable());
        self.found
    }
}
