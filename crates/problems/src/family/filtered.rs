//! What the families share that keep some of another's solutions: its words, and a filtered listing.

use std::ops::ControlFlow;

use backtrail::{Checkpoint, Count, Outcome};
use backtrail_solver::Estimate;

use super::{Counting, Keeps, Listing, Reader, Tree};
use crate::Job;

/// The methods of a family that are those of its field `whole`.
macro_rules! shown_as_whole {
    () => {
        fn title(&self) -> String {
            self.whole.title()
        }

        fn identity(&self, revision: u32) -> Vec<i64> {
            self.whole.identity(revision)
        }

        fn decisions(&self) -> $crate::family::Decisions<'_> {
            self.whole.decisions()
        }

        fn decision_name(&self, decision: backtrail::Decision) -> String {
            self.whole.decision_name(decision)
        }

        fn decision_named(&self, name: &str) -> Option<backtrail::Decision> {
            self.whole.decision_named(name)
        }

        fn decision_order(&self, decision: backtrail::Decision) -> (i64, i64) {
            self.whole.decision_order(decision)
        }

        fn value(&self, solution: &[i64]) -> i128 {
            self.whole.value(solution)
        }

        fn value_places(&self) -> u32 {
            self.whole.value_places()
        }

        fn obstacle(&self) -> Option<String> {
            self.whole.obstacle()
        }

        fn styles(&self) -> &'static [$crate::Style] {
            self.whole.styles()
        }

        fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
            self.whole.line(solution, out);
        }

        fn scene(&self, solution: &[i64]) -> backtrail_view::Scene {
            self.whole.scene(solution)
        }

        fn picture(&self, solution: &[i64]) -> backtrail_view::Picture {
            self.whole.picture(solution)
        }

        fn pictures_are_blocks(&self) -> bool {
            self.whole.pictures_are_blocks()
        }

        fn bits(&self, solution: &[i64]) -> backtrail_view::Picture {
            self.whole.bits(solution)
        }

        fn data(&self, solution: &[i64]) -> serde_json::Value {
            self.whole.data(solution)
        }
    };
}
pub(crate) use shown_as_whole;

pub(super) trait Filter: Sync {
    fn allows(&self, solution: &[i64]) -> bool;
}

pub(super) struct Filtered<'a> {
    pub(super) listing: Box<dyn Listing + 'a>,
    pub(super) by: &'a dyn Filter,
}

impl Listing for Filtered<'_> {
    fn name(&self) -> &'static str {
        self.listing.name()
    }

    fn can_shard(&self) -> bool {
        self.listing.can_shard()
    }

    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()> {
        let by = self.by;
        self.listing.list(job, &mut |solution| match by.allows(solution) {
            true => reader(solution),
            false => ControlFlow::Continue(()),
        })
    }

    fn count_kept(
        self: Box<Self>,
        keeps: Keeps,
        job: &Job,
        checkpoint: Option<&Checkpoint>,
    ) -> Outcome<Count, Count> {
        let by = self.by;
        self.listing.count_kept(&|solution| by.allows(solution) && keeps(solution), job, checkpoint)
    }
}

impl Counting for Filtered<'_> {
    fn method(&self) -> (&'static str, u32) {
        (self.listing.name(), 1)
    }

    fn can_shard(&self) -> bool {
        true
    }

    fn count(self: Box<Self>, job: &Job, checkpoint: Option<&Checkpoint>) -> Outcome<Count, Count> {
        self.count_kept(&|_| true, job, checkpoint)
    }

    fn estimate(self: Box<Self>, job: &Job, _: u64) -> Outcome<Estimate> {
        Estimate::by_trial(&job.run, |trial| {
            let mut job = job.clone();
            job.run = trial.clone();
            self.count(&job, None).map_err(|stopped| stopped.with(()))
        })
    }
}

impl Tree for Filtered<'_> {}
