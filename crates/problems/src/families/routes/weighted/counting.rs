//! Counting the cheapest routes as cycles.
//!
//! A checkpoint of the sweep or the search of those cycles holds that method's state, so each has a name
//! of its own.

use backtrail::{Checkpoint, Count, Outcome};
use backtrail_solver::Estimate;

use super::cheapest::{CYCLES, Cheapest};
use super::closed::Closed;
use crate::Job;
use crate::families::subgraphs::FRONTIER;
use crate::family::methods::{BACKTRACK, Formula};
use crate::family::{Counting, Offered};

/// The methods for subgraphs that save as they go, each after its name here.
const SAVING: [(&str, &str); 2] = [("cycle frontier", FRONTIER), ("cycle search", BACKTRACK)];

impl Cheapest {
    pub(super) fn counting_cycles(&self, job: &Job) -> Offered<Box<dyn Counting + '_>> {
        let named = SAVING.iter().find(|names| job.names(names.0));
        if job.shard.is_some() || named.is_none() && !job.allows(CYCLES) {
            return Ok(None);
        }
        // No cycles come with an optimum that is read from a checkpoint.
        if job.method_id.is_some()
            && self.closed.get().is_none()
            && let Some(closed) = Closed::new(&self.routes.problem, &self.costs)
            && let Some(kept) = closed.kept_to(self.optimum)
        {
            self.closed.get_or_init(|| kept);
        }
        let Some(closed) = self.closed.get() else { return Ok(None) };
        let mut own = job.aside();
        let is_saved = named.is_some() || job.checkpoint.is_some() && !job.names(CYCLES);
        if let Some(cycles) = closed.subgraphs().filter(|_| is_saved) {
            own.method_id = named.and_then(|names| names.1.parse().ok());
            let fast = if own.is_plain() { None } else { cycles.counting(&own)? };
            let counting = fast.map_or_else(|| cycles.plain(&own).map(|plain| plain as _), Ok)?;
            if let Some(&(name, _)) = SAVING.iter().find(|names| names.1 == counting.method().0) {
                return Ok(Some(Box::new(Renamed { name, counting })));
            }
        }
        Ok(Some(Formula::named(CYCLES, move |run| {
            own.run = run.clone();
            closed.count(&own)
        })))
    }
}

struct Renamed<'a> {
    name: &'static str,
    counting: Box<dyn Counting + 'a>,
}

impl Counting for Renamed<'_> {
    fn method(&self) -> (&'static str, u32) {
        (self.name, self.counting.method().1)
    }

    fn count(self: Box<Self>, job: &Job, checkpoint: Option<&Checkpoint>) -> Outcome<Count, Count> {
        self.counting.count(job, checkpoint)
    }

    fn estimate(self: Box<Self>, job: &Job, seed: u64) -> Outcome<Estimate> {
        self.counting.estimate(job, seed)
    }
}
