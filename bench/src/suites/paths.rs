//! The frontier sweep beside Graphillion, each on one thread. Graphillion is given its edges in row
//! order; the sweep's time includes its search for an order.

use std::process::Command;

use crate::report::Bench;
use crate::{Result, measure, tools};

pub(super) fn run(bench: &Bench) -> Result<()> {
    let python = tools::python(&["graphillion==2.1"])?;
    let graphillion = |arguments: &[&str]| {
        let mut peer = Command::new(&python);
        peer.arg("peers/graphillion_count.py").args(arguments);
        peer.current_dir(tools::file("")).env("OMP_NUM_THREADS", "1");
        peer
    };
    let compare = |ours: &str, theirs: [&str; 2]| {
        bench.compare(
            &format!("`count {ours}`"),
            || measure::program(&mut tools::backtrail(&format!("count {ours} --threads 1"))?),
            "Graphillion",
            || measure::program(&mut graphillion(&theirs)),
        )
    };

    for size in ["13x13", "14x14"] {
        compare(&format!("maze --open {size}"), ["open", size])?;
    }
    let mut mazes = Vec::new();
    for name in ["rand30_28x28", "rand10_15x15", "rand20_20x20"] {
        let file = format!("inputs/mazes/{name}.txt");
        mazes.push(compare(&format!("maze {file}"), ["maze", &file])?);
    }
    bench.mean("Three mazes", &mazes);
    compare("knight 6x7 --closed", ["knight", "6x7"])?;

    let sample = "sample maze --open 12x12 --samples 10000 --seed 1 --style line --threads 1";
    let ours = || measure::silenced(&mut tools::backtrail(sample)?);
    let peer = || measure::silenced(&mut graphillion(&["open", "12x12", "10000"]));
    bench.compare("10,000 samples of the routes on 12x12", ours, "Graphillion", peer).map(drop)
}
