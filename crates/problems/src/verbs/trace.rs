//! Following the plain search.

use backtrail_view::Tracer;

use crate::{Error, InputError, Instance};

impl Instance {
    /// Has `tracer` follow the plain search, with the family's optional pruning or without.
    pub fn trace(&self, prune: bool, tracer: &mut Tracer) -> Result<(), Error> {
        if !prune && !self.family.has_pruning() {
            let message = format!("{} has no optional pruning to switch off", self.title());
            return Err(InputError::new(message).into());
        }
        Ok(self.family.trace(prune, tracer)?)
    }
}
