//! A MiniZinc model as a problem.

use std::path::{Path, PathBuf};

use backtrail::Run;
use backtrail_problems::Instance;
use backtrail_problems::flatzinc::{Options, Program};

use super::compiler::compile;
use super::library::{FULL, Library};
use super::sources;
use crate::failure::Failure;
use crate::legacy::minizinc::Pinned;
use crate::output::remark;
use crate::problems::source;

/// A program, and the compiler's warnings.
pub(crate) type Compiled = (Program, String);

pub(crate) fn load(
    model: &Path,
    data: &[PathBuf],
    pinned: Option<Pinned>,
    run: &Run,
) -> Result<Instance, Failure> {
    let by = |library| compiled((model, None), data, library, run);
    let (program, warnings) = pinned.map_or_else(|| by(FULL), |pinned| pinned.compile(by))?;
    if !warnings.is_empty() {
        remark(warnings);
    }
    Ok(program.instance().clone())
}

pub(super) fn compiled(
    (model, original): (&Path, Option<&Path>),
    data: &[PathBuf],
    library: Library,
    run: &Run,
) -> Result<Compiled, Failure> {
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
