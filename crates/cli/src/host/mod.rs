//! What the command needs of its surroundings: files, streams, signals and work in the background.
//!
//! It runs as a process, or as WebAssembly in the playground's page. Both offer the same names.

#[cfg(target_family = "wasm")]
mod page;
#[cfg(not(target_family = "wasm"))]
mod process;

#[cfg(target_family = "wasm")]
pub(crate) use self::page::*;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::process::*;

/// Fails once a signal has come, a moment before the run hears of it.
pub(crate) fn check_signals() -> Result<(), backtrail::Reason> {
    signal_exit_code().map_or(Ok(()), |_| Err(backtrail::Reason::Cancelled))
}

/// Writes the help, or what is wrong with the arguments, and returns the exit code.
pub(crate) fn end_with_usage(usage: &clap::Error) -> u8 {
    print_usage(usage);
    if usage.use_stderr() { 2 } else { 0 }
}
