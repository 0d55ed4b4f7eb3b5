//! A trace of which only the figures are kept, so that it may have any size.

use backtrail::Run;

use crate::{Ending, Summary, Tracer};

impl Summary {
    /// The figures of a whole search, or of what `run` allows. `search` is as for
    /// [`Trace::write_with`](crate::Trace::write_with).
    pub fn of<E>(run: &Run, search: impl FnOnce(&mut Tracer) -> Result<(), E>) -> Result<Self, E> {
        let mut summary = Self::new();
        if let Err(error) = search(&mut Tracer::new(run, &mut |event| summary.add(&event))) {
            summary.ending = Ending::Stopped(run.check().err().ok_or(error)?);
        }
        Ok(summary)
    }
}
