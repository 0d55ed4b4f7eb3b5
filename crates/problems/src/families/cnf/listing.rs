//! The plain search and the guided listing, as the verbs want them.

use backtrail::{Checkpoint, Count, Outcome};
use backtrail_sat::listing::guided;
use backtrail_sat::plain::Backtracking;
use backtrail_solver::Estimate;

use super::Clauses;
use crate::Job;
use crate::family::methods::{BACKTRACK, Walked};
use crate::family::{Counting, Listing, Reader, Tree};

const GUIDED: &str = "guided";

/// The plain search. Only its listing needs the order.
pub(super) struct Plain<'a>(pub(super) &'a Clauses);

impl Plain<'_> {
    fn walked(&self, job: &Job) -> Outcome<Box<Walked<Backtracking>>> {
        Ok(Walked::plain(1, Backtracking::new(&self.0.formula, &job.run)?))
    }
}

impl Counting for Plain<'_> {
    fn method(&self) -> (&'static str, u32) {
        (BACKTRACK, 1)
    }

    fn can_shard(&self) -> bool {
        true
    }

    fn count(self: Box<Self>, job: &Job, checkpoint: Option<&Checkpoint>) -> Outcome<Count, Count> {
        self.walked(job).map_err(|stopped| stopped.with(Count::ZERO))?.count(job, checkpoint)
    }

    fn estimate(self: Box<Self>, job: &Job, seed: u64) -> Outcome<Estimate> {
        self.walked(job)?.estimate(job, seed)
    }
}

impl Listing for Plain<'_> {
    fn name(&self) -> &'static str {
        BACKTRACK
    }

    fn can_shard(&self) -> bool {
        true
    }

    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()> {
        let formula = &self.0.formula;
        let order = self.0.order(&job.run)?.unwrap_or_else(|| Backtracking::false_first(formula));
        Walked::plain(1, Backtracking::ordered(formula, order, true, &job.run)?).list(job, reader)
    }
}

impl Tree for Plain<'_> {}

/// The same listing, with an oracle that keeps it out of empty subtrees.
pub(super) struct ByOracle<'a>(pub(super) &'a Clauses);

impl Listing for ByOracle<'_> {
    fn name(&self) -> &'static str {
        GUIDED
    }

    fn can_shard(&self) -> bool {
        true
    }

    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()> {
        let Some(order) = self.0.order(&job.run)? else { return Ok(()) };
        Walked::named(GUIDED, 1, guided(&self.0.formula, order, &job.run)?).list(job, reader)
    }
}
