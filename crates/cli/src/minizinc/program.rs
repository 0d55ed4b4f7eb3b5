//! A MiniZinc model as a problem, by the full library unless a promise of compatibility needs the base.

use std::path::{Path, PathBuf};

use backtrail::{Run, Summary};
use backtrail_problems::flatzinc::{Options, Program};
use backtrail_problems::{Instance, Job};

use super::compiler::compile;
use super::library::Library;
use super::sources;
use crate::failure::Failure;
use crate::options::Verb;
use crate::output::remark;
use crate::problems::source;

/// What must be as the base library makes it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Pinned {
    #[default]
    Nothing,
    /// The variables that the compiler marks for output, which checkpoints and shards speak of.
    Outputs,
    /// Those, and the order of the solutions.
    Order,
    /// The whole tree of the plain search.
    Tree,
}

impl Pinned {
    pub(crate) fn by(verb: Verb, job: &Job) -> Self {
        let saved = job.checkpoint.iter().filter(|path| path.is_file());
        let is_first_revision =
            job.method_id.as_ref().is_some_and(|id| id.to_string().ends_with("@1"))
                || saved.flat_map(Summary::read).any(|saved| saved.label.revision == 1);
        match verb {
            Verb::Trace => Self::Tree,
            Verb::List if job.shard.is_some() => Self::Tree,
            Verb::List => Self::Order,
            Verb::Count | Verb::Estimate if is_first_revision => Self::Tree,
            _ if job.checkpoint.is_some() || job.shard.is_some() => Self::Outputs,
            _ => Self::Nothing,
        }
    }
}

pub(crate) fn load(
    model: &Path,
    data: &[PathBuf],
    pinned: Pinned,
    run: &Run,
) -> Result<Instance, Failure> {
    let full = || compiled((model, None), data, Library::Full, run);
    // What the base library cannot compile, such as a reified circuit, is bound by no promise.
    let base = || match compiled((model, None), data, Library::Base, run) {
        Err(Failure::Input(_)) => Ok(None),
        other => other.map(Some),
    };
    let (program, warnings) = if pinned == Pinned::Tree {
        base()?.map_or_else(full, Ok)?
    } else {
        let full = full()?;
        let is_bound = pinned != Pinned::Nothing && full.0.has_whole_globals();
        let differs = |(base, _): &(Program, String)| match pinned {
            Pinned::Order => true,
            _ => !base.has_outputs_of(&full.0),
        };
        if is_bound { base()?.filter(differs) } else { None }.unwrap_or(full)
    };
    if !warnings.is_empty() {
        remark(warnings);
    }
    Ok(program.instance().clone())
}

/// The program, and the compiler's warnings.
pub(super) fn compiled(
    (model, original): (&Path, Option<&Path>),
    data: &[PathBuf],
    library: Library,
    run: &Run,
) -> Result<(Program, String), Failure> {
    let folder =
        tempfile::tempdir().map_err(|error| Failure::writing("a temporary folder", &error))?;
    let (flat, warnings) = compile((model, original), data, library, folder.path(), run)?;
    let sources = sources::read(model, data);
    // MiniZinc unmarks an output that it has fixed, and then its helpers must not take their place.
    let mut options = Options::default();
    options.marked_only = true;
    let parse = |text: &str| {
        // A stop does not wait for the parser, so the folder goes first.
        drop(folder);
        Ok(match &sources {
            Some(texts) => Program::read_compiled(
                text,
                &Vec::from_iter(texts.iter().map(String::as_str)),
                options,
            ),
            None => Program::read(text, options),
        })
    };
    match source::read(&flat, parse)? {
        Ok(program) => Ok((program, warnings)),
        Err(error) => Err(Failure::input(format!("{}, as FlatZinc: {error}", model.display()))),
    }
}
