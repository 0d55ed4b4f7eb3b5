//! The playground in Chromium: its size, its start, and its counts beside the command's portable path.

use crate::measure::{self, Measure};
use crate::report::Bench;
use crate::{Result, tools};

/// The command's arguments, and the same as fields of the page, separated by `;`.
const COUNTS: [(&str, &str); 11] = [
    ("queens 15", "size=15"),
    ("queens 16", "size=16"),
    ("queens 18", "size=18"),
    ("maze inputs/mazes/rand10_15x15.txt", "maze=@inputs/mazes/rand10_15x15.txt"),
    ("maze inputs/mazes/open15x15.txt", "maze=@inputs/mazes/open15x15.txt"),
    ("knight 6x8 --closed", "size=6x8;from=;closed=yes"),
    ("sudoku inputs/sparse.sudoku", "puzzle=@inputs/sparse.sudoku"),
    (
        "fill inputs/square4x4.txt --rule abs(a-b)>4",
        "grid=@inputs/square4x4.txt;rule=abs(a-b)>4;neighbours=4",
    ),
    ("equation ABCDE*F>GHIJK --base 11", "equations=ABCDE*F>GHIJK;base=11"),
    ("cover inputs/cover/pent6x10.dlx", "cover=@inputs/cover/pent6x10.dlx"),
    ("colouring inputs/verbs/cubic100.txt --colours 3", "graph=@inputs/verbs/cubic100.txt"),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let site = tools::built("playground")?;
    measure::silenced(std::process::Command::new(tools::file("../web/build")).arg(&site))?;
    let in_page = |fields: &[&str]| {
        let visit =
            measure::self_timed(tools::node("web/tests/measure.js")?.arg(&site).args(fields))?;
        Ok(Measure { bytes: None, ..visit })
    };
    bench.alone("Ready to play four queens", || {
        let visit = in_page(&[])?;
        let megabytes = visit.answer.parse::<f64>()? / 1e6;
        Ok(Measure { answer: format!("a site of {megabytes:.2} MB, compressed"), ..visit })
    })?;

    let mut rows = Vec::new();
    for (problem, fields) in COUNTS {
        let fields = Vec::from_iter(problem.split(' ').take(1).chain(fields.split(';')));
        let portable = || {
            let mut count = tools::backtrail(&format!("count {problem} --threads 1"))?;
            measure::program(count.env("BACKTRAIL_PORTABLE", "1"))
        };
        let work = format!("`count {problem}`");
        rows.push(bench.compare(&work, || in_page(&fields), "The command", portable)?);
    }
    bench.mean("Counts", &rows);
    Ok(())
}
