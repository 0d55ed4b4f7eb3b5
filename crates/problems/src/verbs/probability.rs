//! The chance of a solution, which stands in place of a count.

use backtrail::InputError;
use backtrail_formats::Decimal;

use crate::family::methods::BACKTRACK;
use crate::{Error, Instance, Job, Method};

impl Instance {
    /// Whether it was given chances, so that it has a [`probability`](Self::probability) in place of
    /// a count.
    pub fn has_probability(&self) -> bool {
        self.solver.probability().is_some()
    }

    /// The exact chance that keeping each edge with its own chance gives a solution.
    pub fn probability(&self, job: &Job) -> Result<Decimal, Error> {
        let refused = |why: String| Err(InputError::new(why).into());
        let Some(probability) = self.solver.probability() else {
            return refused(format!("{} was given no probability", self.title()));
        };
        if job.checkpoint.is_some() || job.shard.is_some() {
            return refused(
                "a probability is computed whole, without checkpoints or shards".into(),
            );
        }
        let name = if job.is_plain() { BACKTRACK } else { probability.name() };
        self.refuse_other(job, (name, 1))?;
        job.note("method", name);
        let chance = probability.compute(job, job.is_plain())?;
        if job.method == Method::Verify {
            job.note("verified by", BACKTRACK);
            let plain = probability.compute(job, true)?;
            if plain != chance {
                return Err(Error::Mismatch(format!("{name} gives {chance}, {BACKTRACK} {plain}")));
            }
        }
        Ok(chance)
    }
}
