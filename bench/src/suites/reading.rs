//! How the time to read a file grows with its size. Each question is answered as soon as the file is read.

use std::fmt::Write;

use crate::Result;
use crate::measure::program;
use crate::report::Bench;
use crate::tools::backtrail;

const LINES: usize = 100_000;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let kinds = [
        ("edges", "count graph --from s --to t", edge_list as fn(_) -> _),
        ("options", "count cover", cover),
    ];
    for (what, arguments, text) in kinds {
        let [small, large] = ["small", "large"].map(|name| folder.path().join(name));
        std::fs::write(&small, text(LINES)?)?;
        std::fs::write(&large, text(10 * LINES)?)?;
        let read = |path| program(backtrail(arguments)?.arg(path).args(["--threads", "1"]));
        bench.compare(
            &format!("Reading {LINES} {what}"),
            || read(&small),
            "Ten times as many",
            || read(&large),
        )?;
    }
    Ok(())
}

/// Random edges among a third as many vertices, with the two ends beside them.
fn edge_list(lines: usize) -> Result<String> {
    let (mut random, mut text) = (fastrand::Rng::with_seed(1), String::from("v0 s\ns t\n"));
    for line in 0..lines {
        // No edge comes twice, which would be remarked on. Multiplying by a prime scatters the vertices.
        let (from, vertices) = (line / 3, lines.div_ceil(3));
        let to = from + 1 + line % 3 + 3 * random.usize(..vertices / 7);
        writeln!(text, "v{} v{}", from * 7919 % vertices, to * 7919 % vertices)?;
    }
    Ok(text)
}

/// Random options of four among a fifth as many items, with one item that none covers.
fn cover(lines: usize) -> Result<String> {
    let (mut random, mut text, quarter) =
        (fastrand::Rng::with_seed(1), String::from("never"), lines / 20);
    (0..4 * quarter).try_for_each(|item| write!(text, " i{item}"))?;
    for _ in 0..lines {
        text.push('\n');
        (0..4)
            .try_for_each(|part| write!(text, "i{} ", part * quarter + random.usize(..quarter)))?;
    }
    Ok(text)
}
