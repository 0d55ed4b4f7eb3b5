//! The verbs, written once for every family: which method runs, and how two are compared.

mod best;
mod count;
mod estimate;
mod list;
mod solve;
mod trace;

pub use self::solve::Verdict;
use crate::{InputError, Job};

/// Refuses the settings that `verb` would otherwise ignore.
fn refuse_unused(job: &Job, verb: &str, can_shard: bool) -> Result<(), InputError> {
    if job.checkpoint.is_some() {
        Err(InputError::new(format!("a checkpoint is for count, not for {verb}")))
    } else if job.shard.is_some() && !can_shard {
        Err(InputError::new(format!("a shard is for count, list and estimate, not for {verb}")))
    } else {
        Ok(())
    }
}
