//! The `fzn-backtrail` program, by which MiniZinc runs Backtrail as a solver.

mod protocol;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;

use self::protocol::Flags;
use crate::failure::Failure;
use crate::minizinc::library;
use crate::output::{Output, remark};

/// Backtrail as a MiniZinc solver. After --install, run `minizinc --solver backtrail model.mzn`.
#[derive(Parser)]
#[command(name = "fzn-backtrail", version, arg_required_else_help = true)]
struct Arguments {
    /// A FlatZinc file, or - for standard input
    #[arg(required_unless_present = "install")]
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    /// Make this program known to MiniZinc [default: ~/.minizinc/solvers]
    #[arg(long, value_name = "FOLDER", exclusive = true)]
    install: Option<Option<PathBuf>>,
}

/// Runs `fzn-backtrail` with these arguments, the program's name first, and returns its exit code.
///
/// It takes over the process's handling of Ctrl-C and other signals, so call it once, as a program's main.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut arguments = arguments.into_iter().peekable();
    let called = PathBuf::from(arguments.peek().cloned().unwrap_or_default());
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(usage) => return crate::host::end_with_usage(&usage),
    };
    let output = Output::new();
    let ended = match arguments.file {
        Some(file) => protocol::answer(file, &arguments.flags, &output),
        None => install(called, arguments.install.flatten(), &output),
    };
    let Err(failure) = output.flush().and(ended) else { return 0 };
    if let Some(message) = failure.message() {
        remark(format_args!("fzn-backtrail: {message}"));
    }
    failure.exit_code()
}

fn install(called: PathBuf, folder: Option<PathBuf>, output: &Output) -> Result<(), Failure> {
    // The running program is `backtrail` or Python, so `fzn-backtrail` gives its own whole path.
    let program = if called.is_absolute() { Ok(called) } else { std::env::current_exe() };
    let program =
        program.map_err(|error| Failure::input(format!("cannot find this program: {error}")))?;
    let configuration = library::install(&program, &folder.map_or_else(library::user_folder, Ok)?)?;
    output.line(format_args!("installed {}", configuration.display()))
}
