//! The surroundings of a process.

mod bar;
mod loading;
mod signals;

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write, stderr, stdout};
use std::path::Path;
use std::time::Duration;

use backtrail::Run;
use backtrail_problems::MOST_INPUT_BYTES;

pub(crate) use self::bar::{clear_progress, show_progress};
pub(crate) use self::loading::load_within;
pub(crate) use self::signals::{catch_signals, signal_exit_code};

/// Whether it can start other programs, and keep files from one run to the next.
pub(crate) const IS_PROCESS: bool = true;

/// A file, or for `-` standard input. It reads just past the limit, for the decoder to refuse.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MOST_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

/// Fails if the folder of a file is missing.
pub(crate) fn check_folder(file: &Path) -> io::Result<()> {
    fs::metadata(file.with_file_name(".")).map(drop)
}

pub(crate) fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)
}

/// Writes to standard output.
pub(crate) fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush())
}

/// Writes to standard error. If that fails there is nowhere left to say so.
pub(crate) fn print_remark(text: &str) {
    bar::without(|| drop(stderr().write_all(text.as_bytes())));
}

/// Writes the help, or what is wrong with the arguments.
pub(crate) fn print_usage(usage: &clap::Error) {
    let _ = usage.print();
}

/// Whether standard output takes colours.
pub(crate) fn takes_colour() -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let dumb = set("TERM").is_some_and(|term| term == "dumb");
    stdout().is_terminal() && set("NO_COLOR").is_none() && !dumb
}

/// Whether there is a terminal for progress, which a listing may take up.
pub(crate) fn shows_progress(is_listing: bool) -> bool {
    stderr().is_terminal() && !(is_listing && stdout().is_terminal())
}

/// Repeats `task` beside the run, for as long as it returns `true`.
pub(crate) fn every(pause: Duration, _: &Run, mut task: impl FnMut() -> bool + Send + 'static) {
    std::thread::spawn(move || {
        while task() {
            std::thread::sleep(pause);
        }
    });
}
