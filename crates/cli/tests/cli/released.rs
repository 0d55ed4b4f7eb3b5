//! The counts, identities and shards of the first release, on instances of every family.
//!
//! `released/trees.jsonl` was recorded from commit 2a4dd64. Users' stored files rely on what it pins.

use std::collections::BTreeMap;

use backtrail::Summary;
use serde::Deserialize;

use crate::program::out;

#[derive(Deserialize)]
struct Recorded {
    problem: String,
    input: String,
    count: String,
    /// The start of the fingerprint.
    identity: String,
    /// For each method, the counts of shards 1 and 2 of 3, which depend on the whole tree.
    methods: BTreeMap<String, [String; 2]>,
}

fn recorded() -> impl Iterator<Item = Recorded> {
    let rows = include_str!("../released/trees.jsonl").lines();
    rows.map(|row| serde_json::from_str(row).unwrap())
}

#[test]
fn counts_stay() {
    for Recorded { problem, input, count, .. } in recorded() {
        assert_eq!(out(&format!("count {problem}"), &input).trim(), count, "{problem}\n{input}");
    }
}

#[test]
fn identities_and_shards_stay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shard");
    for Recorded { problem, input, identity, methods, .. } in recorded() {
        for (method, [first, second]) in methods {
            let command = format!("count {problem} --method {method}");
            let saving = format!("{command} --shard 1/3 --checkpoint '{}'", path.display());
            let counts = [out(&saving, &input), out(&format!("{command} --shard 2/3"), &input)];
            assert_eq!(counts.map(|count| count.trim().to_owned()), [first, second], "{command}");
            let fingerprint = Summary::read(&path).unwrap().label.fingerprint;
            assert_eq!(fingerprint[..16], identity, "{command}\n{input}");
            std::fs::remove_file(&path).unwrap();
        }
    }
}
