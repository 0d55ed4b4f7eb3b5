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
        fs::copy(stored.join(table).with_file_name(name), &path).unwrap();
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
fn checkpoints_and_shards_of_format_2_are_completed() {
    each_stored("format-2/unfinished.tsv", |path, problem, count| {
        assert!(!Summary::read(path).unwrap().finished, "{problem}");
        assert_eq!(out(&saving(problem, path), "").trim(), count, "{problem}");
    });
    each_stored("format-2/shards.tsv", |old, problem, count| {
        assert_eq!(completed(old, ""), count, "{problem}");
    });
}

#[test]
fn a_count_under_a_former_default_is_resumed_by_the_command_that_its_refusal_prints() {
    each_stored("former-defaults/unfinished.tsv", |path, problem, count| {
        assert!(!Summary::read(path).unwrap().finished, "{problem}");
        let (stored, file) =
            (fs::read(path).unwrap(), problem.split(' ').find(|it| it.contains('/')));
        let text = fs::read(root().join(file.unwrap())).unwrap();
        for problem in [problem, &problem.replace(file.unwrap(), "-")] {
            fs::write(path, &stored).unwrap();
            let mut ran = run(&saving(problem, path), &text);
            // A count of all routes has nothing to do with their weights.
            if !path.ends_with("graph-all.ckpt") {
                assert!(ran.code == 2 && fs::read(path).unwrap() == stored, "{problem}: {ran:?}");
                ran = run(
                    ran.err.lines().last().unwrap().strip_prefix("  backtrail ").unwrap(),
                    &text,
                );
            }
            assert_eq!(ran.out.trim(), count, "{problem}: {ran:?}");
        }
        let other = run(&saving(&problem.replace(file.unwrap(), "-"), path), "v0 v1 3");
        assert!(other.code == 2 && !other.err.contains("resume"), "{other:?}");
    });
    each_stored("former-defaults/shards.tsv", |old, problem, count| {
        assert_eq!(completed(old, ""), count, "{problem}");
    });
}

/// Runs the command that `merge` gives for the one shard that `old` lacks, and merges the two.
fn completed(old: &Path, problem: &str) -> String {
    let (new, refusal) =
        (format!("{}.new", old.display()), run(&format!("merge '{}'", old.display()), ""));
    assert!(refusal.code == 2 && refusal.err.contains("missing: shard 2/2"), "{refusal:?}");
    let command = refusal.err.lines().last().unwrap().trim().strip_prefix("backtrail ").unwrap();
    let command = command.replace("PROBLEM", &problem.replace(" --method backtrack", ""));
    out(&command.replace("shard-2-of-2.ckpt", &format!("'{new}'")), "");
    out(&format!("merge '{}' '{new}'", old.display()), "").trim().into()
}

#[test]
fn merge_gives_the_command_for_a_missing_shard_of_either_format() {
    each_stored("shards.tsv", |old, problem, count| {
        assert_eq!(completed(old, problem), count, "{problem}");
        let own = old.with_extension("own");
        out(&format!("{} --shard=1/2 --threads 2 --json", saving(problem, &own)), "");
        assert_eq!(completed(&own, ""), count, "{problem}");
    });
}

#[test]
fn shards_that_are_cut_on_the_declaration_fit_any_method() {
    let folder = tempfile::tempdir().unwrap();
    let path = |index| folder.path().join(format!("part-{index}"));
    for (problem, methods, count) in [
        ("cover bench/inputs/cover/mult_tetro5x8.dlx", ["item-sweep", "fewest-options"], "3106"),
        ("cover bench/inputs/cover/soma.dlx", ["backtrack", "auto"], "11520"),
        ("flatzinc crates/cli/tests/checkpoints/model.fzn", ["backtrack", "parts@2"], "101588"),
    ] {
        for index in 1..=2 {
            let _ = fs::remove_file(path(index));
            let shard = format!("{} --shard {index}/2", saving(problem, &path(index)));
            // The methods take turns on one file, so each resumes a tree that is not its own.
            let sitting = |at: usize| {
                let (method, nodes) = (methods[(at + index) % 2], 1000 << at);
                run(&format!("{shard} --method {method} --max-nodes {nodes}"), "").code
            };
            let codes: Vec<_> = (0..30).map(sitting).take_while(|&code| code != 0).collect();
            assert!(
                !codes.is_empty() && codes.iter().all(|&code| code == 3),
                "{problem}: {codes:?}"
            );
        }
        let merged = out(&format!("merge '{}' '{}'", path(1).display(), path(2).display()), "");
        assert_eq!(merged.trim(), count, "{problem}");
    }
}

#[test]
fn every_stored_problem_resumes_from_its_decisions() {
    each_stored("unfinished.tsv", |old, problem, count| {
        let method = backtrail_problems::MethodId::of(&Summary::read(old).unwrap().label);
        let name = method.to_string().replace("@1", "");
        let command = format!("{} --method {name}", saving(problem, &old.with_extension("new")));
        let sitting = |at| run(&format!("{command} --max-nodes {}", 50u64 << (2 * at)), "");
        let last = (0..20).map(sitting).find(|ran| ran.code != 3).unwrap();
        assert_eq!(last.out.trim(), count, "{problem}: {last:?}");
    });
}

#[test]
fn a_fingerprint_is_of_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let command = saving("flatzinc -", &folder.path().join("count"));
    let model = "var 1..9: x :: output_var;\nconstraint int_le(x, 5);\nsolve satisfy;";
    assert_eq!(out(&command, model), "5\n");
    let spaced = format!("% a remark\r\n{}", model.replace(", ", ",").replace(";", " ;\n"));
    assert_eq!(out(&format!("{command} --max-nodes 0"), spaced), "5\n");
    refused(&command, model.replace("x, 5", "x, 6"), "another problem");
}

#[test]
fn a_method_is_named_with_or_without_its_revision() {
    for method in ["masks", "Kernel@1", "backtrack@1"] {
        assert_eq!(out(&format!("count queens 8 --method {method}"), ""), "92\n");
    }
    refused("count queens 8 --method kernel@7", "", "no method kernel@7");
    refused("count queens 8 --method sweep", "", "no method sweep");
    refused("list queens 8 --method kernel", "", "try auto, masks@1 or backtrack");
    refused("count queens 8 --method @1", "", "a name and perhaps a revision");
    refused("count queens 8 --shard 1/2 --cut 64", "", "a model or a cover");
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
