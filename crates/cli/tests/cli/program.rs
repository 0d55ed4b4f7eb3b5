//! Running the program from the repository's root.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// `arguments` are split as a shell would.
pub(crate) fn start(arguments: &str) -> Child {
    start_in(&root(), arguments)
}

pub(crate) fn start_in(folder: &Path, arguments: &str) -> Child {
    Command::new(env!("CARGO_BIN_EXE_backtrail"))
        .args(shlex::split(arguments).unwrap())
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub(crate) fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap_or(-1), out, err }
}

pub(crate) fn run(arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    let mut child = start(arguments);
    // The program may refuse its arguments without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    finish(child)
}

/// The standard output of a run that must succeed.
#[track_caller]
pub(crate) fn out(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let ran = run(arguments, input);
    assert_eq!(ran.code, 0, "{arguments}: {ran:?}");
    ran.out
}

/// Asserts exit 2, no output, and a message that holds `cause`.
#[track_caller]
pub(crate) fn refused(arguments: &str, input: impl AsRef<[u8]>, cause: &str) {
    let ran = run(arguments, input);
    assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(cause), "{arguments}: {ran:?}");
}
