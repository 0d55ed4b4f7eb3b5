//! Following the plain search.

use backtrail::InputError;
use backtrail_view::Tracer;

use crate::{Error, Instance};

impl Instance {
    /// A heading for its trace, which says if only the [best](Self::best) solutions are sought.
    #[doc(hidden)]
    pub fn trace_title(&self, prune: bool) -> String {
        let best =
            self.exact_optimum().map(|(name, value)| format!(", only the best ({name}: {value})"));
        let title = self.original.heading().unwrap_or_else(|| self.title());
        title + &best.unwrap_or_default() + if prune { "" } else { ", without pruning" }
    }

    /// Has `tracer` follow the plain search, with the family's optional pruning or without.
    pub fn trace(&self, prune: bool, tracer: &mut Tracer) -> Result<(), Error> {
        self.refuse_factor("trace")?;
        if !prune && !self.family.has_pruning() {
            let message = format!(
                "{} has no optional pruning to switch off; leave out --no-prune",
                self.title()
            );
            return Err(InputError::new(message).into());
        }
        if let Some(obstacle) = self.family.obstacle() {
            tracer.refute(obstacle, Vec::new());
        }
        Ok(self.family.trace(prune, tracer)?)
    }
}
