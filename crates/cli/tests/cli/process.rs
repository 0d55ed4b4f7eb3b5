//! Signals, pipes and full disks.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::program::{finish, start};

pub(crate) fn signal(child: &Child, name: &str) {
    let command = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

/// The signals that stop a run, with their exit codes.
const STOPPING: [(&str, i32); 5] = [
    ("INT", 130),
    ("TERM", 143),
    ("HUP", 129),
    ("USR1", 128 + libc::SIGUSR1),
    ("XCPU", 128 + libc::SIGXCPU),
];

/// A run that has printed its first line, and so is searching.
fn searching(arguments: &str) -> Child {
    let mut child = start(arguments);
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn signals_stop_a_count_with_their_own_codes() {
    for (name, code) in STOPPING {
        let child = searching("count queens 14..30");
        signal(&child, name);
        let ran = finish(child);
        assert!(ran.code == code && ran.err.contains("interrupted; at least"), "{ran:?}");
    }
}

/// A count that saves only when it is stopped, and has begun. The shell first runs `setup`.
fn saving(setup: &str, path: &Path) -> Child {
    let script = format!(r#"{setup}; exec "$0" count queens 24 --method masks --json "$@""#);
    let child = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_backtrail"), "--threads", "1", "--checkpoint"])
        .arg(path)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !path.exists() {
        sleep(Duration::from_millis(5));
    }
    sleep(Duration::from_millis(250));
    child
}

fn has_saved_work(path: &Path) -> bool {
    std::fs::read_to_string(path).unwrap().contains(r#"{"pieces":[{"#)
}

#[test]
fn each_signal_saves_though_the_terminal_has_gone() {
    let folder = tempfile::tempdir().unwrap();
    for (name, code) in STOPPING {
        let path = folder.path().join(name);
        let mut child = saving(":", &path);
        drop((child.stdout.take(), child.stderr.take()));
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), Some(code), "{name}");
        assert!(has_saved_work(&path), "{name}");
    }
}

#[test]
fn a_hangup_that_was_ignored_stays_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("count");
    let mut child = saving("trap '' HUP", &path);
    signal(&child, "HUP");
    sleep(Duration::from_millis(200));
    assert!(child.try_wait().unwrap().is_none() && !has_saved_work(&path));
    signal(&child, "TERM");
    assert_eq!(finish(child).code, 143);
}

#[test]
fn a_stop_ends_the_writing_of_a_long_answer() {
    // Found at once, and 80 MB to write, of which none is read until the time is up.
    let child = start("marginals permutations 350 --timeout 1");
    sleep(Duration::from_millis(1100));
    let ran = finish(child);
    assert!(ran.code == 3 && ran.out.lines().count() < 350 * 350, "{}", ran.err);
}

#[test]
fn a_signal_ends_a_listing_that_nobody_reads() {
    let mut child = searching("list permutations 20");
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_stop_does_not_wait_for_the_input() {
    let mut child = start("count cover - --timeout 0.05 --json");
    let _unfinished = child.stdin.take();
    let ran = finish(child);
    assert_eq!(ran.out, "{\"status\":\"stopped\",\"at_least\":\"0\",\"reason\":\"timeout\"}\n");
    assert_eq!(ran.code, 3);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for arguments in ["list permutations 20", "list queens 24", "count queens 13..30"] {
        let mut child = searching(arguments);
        drop(child.stdout.take());
        let ran = finish(child);
        assert_eq!((ran.code, &*ran.err), (0, ""), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_exit_5() {
    for arguments in ["count queens 8", "list permutations 20", "trace queens 6", "man"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_backtrail"));
        command.args(arguments.split(' ')).stdout(std::fs::File::create("/dev/full").unwrap());
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(5), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
    }
}
