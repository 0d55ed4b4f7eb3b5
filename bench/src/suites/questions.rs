//! Marginals, histograms and samples beside our own count, and samples beside Graphillion's.

use std::process::Command;

use crate::report::Bench;
use crate::{Result, measure, tools};

pub(super) fn run(bench: &Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let grid = folder.path().join("grid.txt");
    std::fs::write(&grid, "..........\n".repeat(10))?;
    let colourings = format!("fill {} --values 1..3 --repeat --rule a!=b", grid.display());
    let ask = |verb: &str, problem: &str| {
        let (verb, options) = verb.split_once(' ').unwrap_or((verb, "--json"));
        measure::silenced(&mut tools::backtrail(&format!(
            "{verb} {problem} {options} --threads 1"
        ))?)
    };
    for (name, problem) in [
        ("13x13 maze", "maze --open 13x13"),
        ("domino14x14", "cover inputs/cover/domino14x14.dlx"),
        ("3-colourings of 10x10", &colourings),
        ("pent6x10", "cover inputs/cover/pent6x10.dlx"),
    ] {
        for verb in
            ["marginals", "count --histogram", "sample --samples 1000 --seed 1 --style line"]
        {
            bench.compare(
                &format!("`{verb}`, {name}"),
                || ask(verb, problem),
                "`count`",
                || ask("count", problem),
            )?;
        }
    }
    let ours = || ask("sample --samples 10000 --seed 1 --style line", "maze --open 12x12");
    let peer = || {
        let mut command = Command::new(tools::python(&["graphillion"])?);
        command.env("OMP_NUM_THREADS", "1").arg(tools::file("peers/graphillion_count.py"));
        measure::silenced(command.args(["open", "12x12", "10000"]))
    };
    bench.compare("10,000 routes on 12x12", ours, "Graphillion", peer).map(drop)
}
