//! The base MiniZinc library, which keeps only all-different and tables whole, and when to use it.
//!
//! Stored files speak of what it makes of a model: all of them of the variables that it marks for
//! output, and those of revision 1 of the whole tree.

use backtrail::Summary;
use backtrail_problems::Job;

use crate::failure::Failure;
use crate::minizinc::library::{FULL, Library, embedded};
use crate::minizinc::program::Compiled;
use crate::options::Verb;

const BASE: Library = embedded![
    "fzn_all_different_int.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_bool_reif.mzn",
    "fzn_table_int.mzn",
    "fzn_table_int_reif.mzn",
    "redefinitions.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions-2.2.1.mzn",
];

/// What must be as the base library makes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pinned {
    /// The variables that the compiler marks for output.
    Outputs,
    /// The whole tree of the plain search.
    Tree,
}

impl Pinned {
    /// `None` for a question that has nothing to do with stored files.
    pub(crate) fn by(verb: Verb, job: &Job) -> Option<Self> {
        let saved = job.checkpoint.iter().filter(|path| path.is_file());
        let is_first_revision =
            job.method_id.as_ref().is_some_and(|id| id.to_string().ends_with("@1"))
                || saved.flat_map(Summary::read).any(|saved| saved.label.revision == 1);
        match verb {
            Verb::Count | Verb::Estimate if is_first_revision => Some(Self::Tree),
            Verb::Count | Verb::Estimate if job.checkpoint.is_some() || job.shard.is_some() => {
                Some(Self::Outputs)
            }
            _ => None,
        }
    }

    /// The model by the full library if that keeps what is pinned, and otherwise by the base.
    pub(crate) fn compile(
        self,
        by: impl Fn(Library) -> Result<Compiled, Failure>,
    ) -> Result<Compiled, Failure> {
        // No stored file rests on what the base library cannot compile, such as a reified circuit.
        let base = || match by(BASE) {
            Err(Failure::Input(_)) => Ok(None),
            other => other.map(Some),
        };
        if self == Self::Tree {
            return base()?.map_or_else(|| by(FULL), Ok);
        }
        let full = by(FULL)?;
        let base = if full.0.has_whole_globals() { base()? } else { None };
        Ok(base.filter(|base| !base.0.has_outputs_of(&full.0)).unwrap_or(full))
    }
}
