//! Compiling a MiniZinc model with the installed `minizinc`, and Backtrail's own library.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::library;
use crate::failure::Failure;
use crate::output::remark;

const MISSING: &str = "a .mzn model needs the minizinc program, which is not on the PATH; install \
                       it with `apt install minizinc` or `brew install minizinc`, or from \
                       https://www.minizinc.org/software.html";

/// Returns the path of the FlatZinc. That and the library go into `folder`, so no configuration need
/// be installed.
pub(crate) fn compile(model: &Path, data: &[PathBuf], folder: &Path) -> Result<PathBuf, Failure> {
    let name = model.display();
    let flat = folder.join("model.fzn");
    let mut command = Command::new("minizinc");
    command.arg("--solver").arg(library::install(folder)?);
    command.args(["--compile", "--no-output-ozn", "--fzn"]).arg(&flat);
    for path in [model].into_iter().chain(data.iter().map(PathBuf::as_path)) {
        let unreadable = |error| Failure::input(format!("cannot read {}: {error}", path.display()));
        // An absolute path cannot be taken for an option.
        command.arg(path.metadata().and_then(|_| std::path::absolute(path)).map_err(unreadable)?);
    }

    let ended = command.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Failure::input(MISSING),
        _ => Failure::input(format!("cannot run minizinc: {error}")),
    })?;
    let said = String::from_utf8_lossy(&ended.stderr);
    let said = said.trim();
    if !ended.status.success() {
        return Err(Failure::input(format!("minizinc cannot compile {name}:\n{said}")));
    }
    if !said.is_empty() {
        remark(said);
    }
    Ok(flat)
}
