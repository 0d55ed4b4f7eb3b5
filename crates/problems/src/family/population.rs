//! Answers for all the solutions at once: from a circuit, or from formulas.

use std::ops::ControlFlow;

use backtrail::{Count, Run};
use backtrail_circuit::{Compiled, Draws, Histogram, Tally};
use backtrail_solver::Solution;

use super::{Instance, Offered, Reader};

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

    /// Hands `reader` each solution, in no special order, if that is quicker than a listing.
    fn for_each(&self, _run: &Run, _reader: Reader) -> Offered<()> {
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

    fn for_each(&self, run: &Run, reader: Reader) -> Offered<()> {
        self.for_each(run, reader)
    }
}

/// A circuit whose labels do not tell what an instance is restricted by, such as the steps of a tour. Its solutions
/// are gone through, which is still far quicker than a search for them.
pub(super) struct Sifted<'a>(pub(super) Compiled, pub(super) &'a Instance);

impl Population for Sifted<'_> {
    fn name(&self) -> &'static str {
        self.0.name
    }

    fn count(&self, run: &Run) -> Offered<Count> {
        let mut count = 0u64;
        let each = self.for_each(run, &mut |_| {
            count += 1;
            ControlFlow::Continue(())
        });
        Ok(each?.map(|()| count.into()))
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        let Some(total) = self.count(run)?.and_then(|total| total.to_u64()) else {
            return Ok(None);
        };
        let _memory = run.reserve(samples.saturating_mul(8 * self.0.labels))?;
        let mut ranks = Vec::from_iter(
            (0..samples).take_while(|_| total > 0).map(|at| (draws.index(total as usize), at)),
        );
        ranks.sort_unstable_by(|a, b| b.cmp(a));
        let (mut found, mut passed) = (vec![Vec::new(); ranks.len()], 0);
        let each = self.for_each(run, &mut |solution| {
            while let Some((_, at)) = ranks.pop_if(|rank| rank.0 == passed) {
                found[at] = solution.into();
            }
            passed += 1;
            if ranks.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(each?.map(|()| found))
    }

    fn for_each(&self, run: &Run, reader: Reader) -> Offered<()> {
        self.0.for_each(
            run,
            |it| if self.1.allows(it) { reader(it) } else { ControlFlow::Continue(()) },
        )
    }
}
