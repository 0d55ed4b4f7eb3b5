//! Answers for all the solutions at once: from a circuit, or from formulas.

use backtrail::{Count, Run};
use backtrail_circuit::{Compiled, Draws, Histogram, Tally};
use backtrail_solver::Solution;

use super::Offered;

/// What a circuit's labels must tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// Enough to work a solution out.
    Samples,
    Decisions,
    Values,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub(crate) need: Need,
    /// Whether the solutions have been seen to be too many for a quick listing.
    pub(crate) are_many: bool,
}

/// Each answer takes about the time of one count, and does not depend on the number of threads. Listings and
/// restricted counts are their reference implementation.
pub(crate) trait Population {
    fn name(&self) -> &'static str;

    fn count(&self, _run: &Run) -> Offered<Count> {
        Ok(None)
    }

    fn marginals(&self, _run: &Run) -> Offered<Tally> {
        Ok(None)
    }

    fn histogram(&self, _run: &Run) -> Offered<Histogram> {
        Ok(None)
    }

    /// So many independent, uniform solutions, or none if there is none.
    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>>;
}

impl Population for Compiled {
    fn name(&self) -> &'static str {
        self.name
    }

    fn count(&self, run: &Run) -> Offered<Count> {
        self.count(run).map(Some)
    }

    fn marginals(&self, run: &Run) -> Offered<Tally> {
        self.marginals(run)
    }

    fn histogram(&self, run: &Run) -> Offered<Histogram> {
        self.histogram(run)
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        self.sample(samples, draws, run).map(Some)
    }
}
