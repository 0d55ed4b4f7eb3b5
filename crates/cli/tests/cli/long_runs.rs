//! Checkpoints, shards, merging and estimates.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use backtrail::Summary;

use crate::program::{finish, out, refused, root, run, start};

fn saving(problem: &str, path: &Path) -> String {
    format!("count {problem} --checkpoint '{}'", path.display())
}

/// Kills the count at random moments, each a little later, until a sitting gets to the end.
fn survives_kills(problem: &str, expected: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("count");
    let (mut rng, mut states) = (fastrand::Rng::with_seed(1), Vec::new());
    for sitting in 1.. {
        let threads = rng.u8(1..4);
        let mut child = start(&format!(
            "{} --checkpoint-every 0.002 --threads {threads}",
            saving(problem, &path)
        ));
        sleep(Duration::from_micros(rng.u64(..6000 * sitting)));
        child.kill().unwrap();
        let ran = finish(child);
        if ran.code == 0 {
            assert_eq!(ran.out.trim(), expected);
            break;
        }
        assert_eq!(ran.err, "");
        states.extend(fs::read(&path));
    }
    states.dedup();
    assert!(states.len() >= 3, "{problem} was resumed from only {} states", states.len());
}

#[test]
fn a_search_survives_kills() {
    survives_kills("queens 12 --method backtrack", "14200");
}

#[test]
fn the_queens_kernel_survives_kills() {
    survives_kills("queens 16", "14772512");
}

#[test]
fn a_sweep_survives_kills() {
    survives_kills("maze --open 13x13", "64528039343270018963357185158482118");
}

/// Gives `check` a copy of each stored checkpoint in a table, with its problem and its count.
fn each_stored(table: &str, check: impl Fn(&Path, &str, &str)) {
    let stored = root().join("crates/cli/tests/checkpoints");
    let folder = tempfile::tempdir().unwrap();
    for row in fs::read_to_string(stored.join(table)).unwrap().lines() {
        let [name, problem, count] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let path = folder.path().join(name);
        fs::copy(stored.join(name), &path).unwrap();
        check(&path, problem, count);
    }
}

#[test]
fn checkpoints_of_format_1_resume() {
    each_stored("unfinished.tsv", |path, problem, count| {
        assert!(!Summary::read(path).unwrap().finished, "{problem}");
        assert_eq!(out(&saving(problem, path), "").trim(), count, "{problem}");
    });
}

#[test]
fn shards_of_format_1_fit_new_ones() {
    each_stored("shards.tsv", |old, problem, count| {
        let new = old.with_extension("new");
        out(&format!("{} --shard 2/2", saving(problem, &new)), "");
        let merged = out(&format!("merge '{}' '{}'", old.display(), new.display()), "");
        assert_eq!(merged.trim(), count, "{problem}");
    });
}

#[test]
fn a_limit_saves_and_the_method_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("count");
    let command = saving("queens 10", &path);
    let stopped = run(&format!("{command} --method backtrack --max-nodes 9000"), "");
    assert_eq!((stopped.code, &*stopped.out), (3, ""));
    assert!(!Summary::read(&path).unwrap().counted.is_zero());

    let saved = fs::read(&path).unwrap();
    refused(&saving("queens 11", &path), "", "another problem (queens 10)");
    refused(&format!("{command} --distinct"), "", "another problem");
    refused(&format!("{command} --shard 1/2"), "", "not shard 1/2");
    assert_eq!(fs::read(&path).unwrap(), saved);

    let resumed = run(&format!("{command} --stats"), "");
    assert!(resumed.out == "724\n" && resumed.err.contains("method: backtrack"), "{resumed:?}");
    assert_eq!(out(&format!("{command} --max-nodes 0"), ""), "724\n");
}

#[test]
#[cfg(unix)]
fn a_signal_saves_and_a_second_process_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("count");
    let command = saving("queens 22", &path);
    let child = start(&format!("{command} --checkpoint-every 0.05"));
    while !Summary::read(&path).is_ok_and(|saved| !saved.counted.is_zero()) {
        sleep(Duration::from_millis(10));
    }
    refused(&command, "", "in use by another process");
    crate::process::signal(&child, "TERM");
    assert_eq!(finish(child).code, 143);
    assert!(!Summary::read(&path).unwrap().finished);
}

#[test]
fn files_that_are_no_checkpoints_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.txt");
    fs::write(&path, "my notes").unwrap();
    refused(&saving("queens 8", &path), "", "not a Backtrail checkpoint");
    assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");
    assert_eq!(run(&saving("queens 8", &folder.path().join("no/such")), "").code, 5);
}

#[test]
fn shards_merge_only_when_they_make_a_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = |index: u32| folder.path().join(format!("part-{index}"));
    let merge = |indexes: &[u32]| {
        indexes.iter().fold("merge".to_owned(), |all, &i| format!("{all} '{}'", path(i).display()))
    };
    let count = |i| out(&format!("{} --shard {i}/3", saving("queens 12", &path(i))), "");
    let sum: u64 = (1..=3).map(|index| count(index).trim().parse::<u64>().unwrap()).sum();
    assert_eq!((sum, out(&merge(&[3, 1, 2]), "")), (14200, "14200\n".into()));
    let again = format!("{} --shard 1/3 --method backtrack", saving("queens 12", &path(1)));
    refused(&again, "", "another method");
    refused(&merge(&[1, 3]), "", "missing: shard 2/3");
    refused(&merge(&[1, 2, 3, 1]), "", "shard 1/3 is repeated");

    let summary = out("count queens 8 --shard 1/2 --json", "");
    assert!(summary.contains(r#""shard":"1/2","shard_count":"#) && !summary.contains(r#""count""#));
    refused("count maze --open 12x12 --shard 1/2", "", "--method backtrack");
    refused("count queens 8 --shard 0/2", "", "1 <= I <= N");
}

#[test]
fn an_estimate_brackets_the_truth() {
    let line = out("estimate queens 20 --json --seed 5", "");
    let summary: serde_json::Value = serde_json::from_str(&line).unwrap();
    let solutions = summary["estimate"]["solutions"]["value"].as_f64().unwrap();
    assert!((solutions / 39_029_188_884.0 - 1.0).abs() < 0.5, "{line}");
    assert!(out("estimate queens 8", "").contains("92 (exact"));
}

#[test]
fn an_estimate_keeps_to_the_node_limit() {
    for problem in ["queens 10", "knight 6x6", "maze --open 12x12", "maze --open 40x40 --best"] {
        assert_eq!(run(&format!("estimate {problem} --max-nodes 10"), "").code, 3, "{problem}");
    }
}
