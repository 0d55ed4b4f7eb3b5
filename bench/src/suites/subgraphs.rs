//! Each kind of subgraph, on a grid and on an irregular graph, beside Graphillion.

use std::process::Command;

use crate::report::Bench;
use crate::{Result, measure, tools};

/// A size that takes Graphillion 2 to 30 s, with the best of its orders there.
type Size = (usize, &'static str);

/// Each kind with its options, the side of its grid, and the vertices of its irregular graph.
const KINDS: [(&str, &str, Size, Size); 6] = [
    ("cycles", "", (12, "as-is"), (130, "as-is")),
    ("trees", " --visit-all", (11, "bfs"), (120, "greedy")),
    ("connected", " --visit-all", (11, "bfs"), (120, "greedy")),
    ("matchings", "", (16, "bfs"), (250, "as-is")),
    ("links", "", (12, "as-is"), (130, "as-is")),
    ("partitions", " --parts 2", (8, "bfs"), (60, "as-is")),
];

/// The Gabriel graph of random points, numbered from left to right: two are joined if no other lies in
/// the circle between them. Like a map of roads, it is planar.
pub(super) fn irregular(vertices: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut points: Vec<_> =
        (0..vertices).map(|_| (rng.i64(0..1 << 20), rng.i64(0..1 << 20))).collect();
    points.sort_unstable();
    let are_joined = |&(a, b): &(usize, usize)| {
        let (a, b) = (points[a], points[b]);
        points.iter().all(|c| (a.0 - c.0) * (b.0 - c.0) + (a.1 - c.1) * (b.1 - c.1) >= 0)
    };
    let pairs = (0..vertices).flat_map(|a| (a + 1..vertices).map(move |b| (a, b)));
    pairs.filter(are_joined).map(|(a, b)| format!("v{a} v{b}\n")).collect()
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let (python, folder) = (tools::python(&["graphillion"])?, tempfile::tempdir()?);
    let (path, mut rows) = (folder.path().join("graph.txt").display().to_string(), Vec::new());
    for (kind, options, (side, grid_order), (vertices, order)) in KINDS {
        std::fs::write(&path, irregular(vertices))?;
        let (grid, last) = (format!("{side}x{side}"), side - 1);
        let corners = [(0, 0), (last, 0), (0, last), (last, last)].map(|(r, c)| format!("{r},{c}"));
        let ends = [0, vertices - 1, 1, vertices - 2].map(|vertex| format!("v{vertex}"));
        for (name, source, order, ends) in [
            (format!("{grid} grid"), vec!["--grid", &grid], grid_order, corners),
            (format!("{vertices} random points"), vec![&path], order, ends),
        ] {
            let pairs = ends.chunks(2).filter(|_| kind == "links");
            let ours = || {
                let mut command =
                    tools::backtrail(&format!("count subgraphs {kind}{options} --threads 1"))?;
                pairs.clone().for_each(|pair| _ = command.arg("--pair").args(pair));
                measure::program(command.args(&source))
            };
            let peer = || {
                let mut command = Command::new(&python);
                command
                    .env("OMP_NUM_THREADS", "1")
                    .arg(tools::file("peers/graphillion_subgraphs.py"));
                measure::program(
                    command
                        .args([kind, source[source.len() - 1], order])
                        .args(pairs.clone().flatten()),
                )
            };
            rows.push(bench.compare(&format!("{kind}, {name}"), ours, "Graphillion", peer)?);
        }
    }
    bench.mean("Twelve counts", &rows);
    Ok(())
}
