//! Signals, pipes and full disks.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};

use crate::program::{finish, start};

pub(crate) fn signal(child: &Child, name: &str) {
    let command = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

/// A run that has printed its first line, and so is searching.
fn searching(arguments: &str) -> Child {
    let mut child = start(arguments);
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn signals_stop_a_count_with_their_own_codes() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let child = searching("count queens 14..30");
        signal(&child, name);
        let ran = finish(child);
        assert!(ran.code == code && ran.err.contains("interrupted; at least"), "{ran:?}");
    }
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
