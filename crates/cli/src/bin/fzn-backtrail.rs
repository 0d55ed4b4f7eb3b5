//! `fzn-backtrail`, the program that MiniZinc runs. It hands over to the `backtrail` beside it, so
//! that the solver is linked once.

use std::path::PathBuf;
use std::process::{Command, exit};
use std::{env, io};

fn main() {
    exit(hand_over().unwrap_or_else(|message| {
        eprintln!("fzn-backtrail: {message}");
        2
    }));
}

fn hand_over() -> Result<i32, String> {
    let lost = |error| format!("cannot find this program: {error}");
    let own = env::current_exe().map_err(lost)?;
    let name = format!("backtrail{}", env::consts::EXE_SUFFIX);
    let solver = own.canonicalize().as_ref().unwrap_or(&own).with_file_name(name);

    // `--install` records this path. A link is kept, since it may outlive what it points to.
    let mut arguments = env::args_os();
    let called = arguments.next().map(PathBuf::from).filter(|path| path.is_absolute());
    let mut command = Command::new(&solver);
    command.arg("--as-fzn-backtrail").arg(called.unwrap_or(own)).args(arguments);
    run(&mut command).map_err(|error| {
        format!("cannot run {}: {error}; install both programs in one folder", solver.display())
    })
}

/// The process becomes the solver, so signals and the exit code are the solver's own.
#[cfg(unix)]
fn run(solver: &mut Command) -> io::Result<i32> {
    Err(std::os::unix::process::CommandExt::exec(solver))
}

/// Ctrl-C reaches both processes. This one outlasts it, to pass on the solver's exit code.
#[cfg(not(unix))]
fn run(solver: &mut Command) -> io::Result<i32> {
    let heard = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    signal_hook::flag::register(signal_hook::consts::SIGINT, heard)?;
    Ok(solver.status()?.code().unwrap_or(3))
}
