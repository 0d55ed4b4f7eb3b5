//! What is kept only so that the files of revision 1 still open. Only the code that opens a file imports it.

mod model_identity;

use std::any::Any;

use crate::Job;
use crate::family::{DECLARED_CUT, Presentation};
use crate::model::Modelled;

/// What a checkpoint of this revision holds the hash of. Revision 1 knew a model by its simplified expressions.
pub(crate) fn identity(presentation: &dyn Presentation, revision: u32) -> Vec<i64> {
    match (presentation as &dyn Any).downcast_ref::<Modelled>() {
        Some(model) if revision == 1 => {
            model.with_givens(model_identity::simplified_identity(&model.prepared().model))
        }
        _ => presentation.identity(),
    }
}

/// Whether the job's shard is cut on its method's own tree, though the solver could cut it on what was declared.
/// Formulas were cut that way from their first revision.
pub(crate) fn cuts_tree(presentation: &dyn Presentation, job: &Job) -> bool {
    job.revision(DECLARED_CUT) < DECLARED_CUT && !presentation.title().starts_with("cnf")
}
