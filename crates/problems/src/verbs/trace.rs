//! Following the plain search.

use backtrail::{InputError, Reason};
use backtrail_view::Tracer;

use crate::{Error, Instance};

impl Instance {
    /// A heading for its trace, which says if only the [best](Self::best) solutions are sought.
    #[doc(hidden)]
    pub fn trace_title(&self, prune: bool) -> String {
        let best =
            self.exact_optimum().map(|(name, value)| format!(", only the best ({name}: {value})"));
        let title = self.presentation.heading().unwrap_or_else(|| self.title());
        title + &best.unwrap_or_default() + if prune { "" } else { ", without pruning" }
    }

    /// Has `tracer` follow the plain search, with the family's optional pruning or without.
    pub fn trace(&self, prune: bool, tracer: &mut Tracer) -> Result<(), Error> {
        self.refuse_factor("trace")?;
        let refused = |why| Err(Reason::failed(InputError::new(why)).into());
        if self.query.classes.is_some() {
            return refused("a trace follows the search for all solutions; leave out --distinct");
        } else if !self.query.rest.is_empty() {
            return refused("this restriction cannot be traced");
        } else if !prune && !self.solver.has_pruning() {
            let message = format!(
                "{} has no optional pruning to switch off; leave out --no-prune",
                self.title()
            );
            return Err(InputError::new(message).into());
        }
        if let Some(obstacle) = self.solver.obstacle() {
            tracer.refute(obstacle, Vec::new());
        }
        Ok(self.solver.trace(prune, tracer)?)
    }
}
