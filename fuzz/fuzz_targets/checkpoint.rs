//! Checkpoints, as they are and with their checksum made good, so that the state is read too. Such a
//! file may give any count, but never a panic.
#![no_main]

use std::sync::LazyLock;

use backtrail::Summary;
use backtrail_problems::arrange::{Items, subsets};
use backtrail_problems::paths::{MazeOptions, knight, open_maze};
use backtrail_problems::queens::Queens;
use backtrail_problems::{Instance, Size, cover, flatzinc};
use sha2::{Digest, Sha256};

/// The length of the checksum's line, with the line break before it.
const TRAILER_BYTES: usize = 73;

/// Problems for which the command's tests keep checkpoints, which are this target's seeds.
static INSTANCES: LazyLock<Vec<Instance>> = LazyLock::new(|| {
    let size = |rows, columns| Size { rows, columns };
    let mut bounded = MazeOptions::default();
    bounded.max_length = Some(34);
    let instances = [
        Queens::new(11).build(),
        Queens::new(15).build(),
        Items::up_to(17).map(subsets),
        open_maze(size(5, 6), &MazeOptions::default()),
        open_maze(size(9, 9), &MazeOptions::default()),
        open_maze(size(10, 10), &bounded),
        knight(size(5, 5), None, false),
        knight(size(5, 6), None, false),
        knight(size(5, 8), None, true),
        cover::read(include_str!("../../bench/inputs/cover/domino8x8.dlx")),
        flatzinc::read(include_str!("../../crates/cli/tests/checkpoints/model.fzn")),
    ];
    instances.map(Result::unwrap).into()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("count");
    std::fs::write(&path, bytes).unwrap();
    let _ = Summary::read(&path);

    let body = &bytes[..bytes.len().saturating_sub(TRAILER_BYTES)];
    let trailer = format!("\nsha256 {:x}\n", Sha256::digest(body));
    std::fs::write(&path, [body, trailer.as_bytes()].concat()).unwrap();
    let _ = backtrail::merge(&[&path]);
    let Ok(Summary { label, .. }) = Summary::read(&path) else { return };
    for instance in INSTANCES.iter().filter(|instance| instance.title() == label.problem) {
        let mut job = backtrail_fuzz::brief_job();
        job.run = job.run.max_nodes(300);
        (job.checkpoint, job.shard) = (Some(path.clone()), label.shard);
        let _ = instance.count(&job);
    }
});
