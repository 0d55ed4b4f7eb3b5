//! Compiling a MiniZinc model with the installed `minizinc`, and Backtrail's own library.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use backtrail::Run;

use super::library::{self, Library};
use crate::failure::Failure;

const MISSING: &str = "a .mzn model needs the minizinc program, which is not on the PATH; install \
                       it with `apt install minizinc` or `brew install minizinc`, or from \
                       https://www.minizinc.org/software.html";

/// Returns the path of the FlatZinc, and the compiler's warnings. The file and the library go into
/// `folder`, so no configuration need be installed. A model that was rewritten includes files from the
/// folder of its `original`.
pub(crate) fn compile(
    (model, original): (&Path, Option<&Path>),
    data: &[PathBuf],
    library: Library,
    folder: &Path,
    run: &Run,
) -> Result<(PathBuf, String), Failure> {
    let name = model.display();
    let flat = folder.join("model.fzn");
    let mut command = Command::new("minizinc");
    command.arg("--solver").arg(library::for_compiling(library, folder)?);
    command.args(["--compile", "--no-output-ozn", "--fzn"]).arg(&flat);
    if let Some(Ok(original)) = original.map(std::path::absolute) {
        command.arg("-I").arg(original.with_file_name("."));
    }
    for path in [model].into_iter().chain(data.iter().map(PathBuf::as_path)) {
        let unreadable = |error| Failure::input(format!("cannot read {}: {error}", path.display()));
        // An absolute path cannot be taken for an option.
        command.arg(path.metadata().and_then(|_| std::path::absolute(path)).map_err(unreadable)?);
    }

    let log = folder.join("messages");
    let messages = File::create(&log).map_err(|error| Failure::writing(log.display(), &error))?;
    let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(messages).spawn();
    let status = wait(child.map_err(not_running)?, run)?;
    let said = fs::read(log).map_err(not_running)?;
    let said = String::from_utf8_lossy(&said);
    let said = said.trim();
    if !status.success() {
        return Err(Failure::input(format!("minizinc cannot compile {name}:\n{said}")));
    }
    Ok((flat, said.into()))
}

/// Waits for the compiler, and kills it if the run stops.
fn wait(mut child: Child, run: &Run) -> Result<ExitStatus, Failure> {
    loop {
        let status = child.try_wait().map_err(not_running)?;
        // Ctrl-C at a terminal reaches the compiler too, and that is no fault of the model.
        if let Err(reason) = run.check().and(crate::host::check_signals()) {
            child.kill().and_then(|()| child.wait()).map_err(not_running)?;
            return Err(reason.into());
        }
        match status {
            Some(status) => return Ok(status),
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

fn not_running(error: io::Error) -> Failure {
    match error.kind() {
        ErrorKind::NotFound => Failure::input(MISSING),
        _ => Failure::input(format!("cannot run minizinc: {error}")),
    }
}
