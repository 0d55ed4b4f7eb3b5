//! The Python package beside other Python solvers, and on two Dask workers beside one.

use std::path::PathBuf;

use crate::measure::script;
use crate::report::Bench;
use crate::{Result, tools};

const HARD_MODELS: [&str; 10] = [
    "job_shop",
    "open_shop",
    "project",
    "rota",
    "salesman",
    "time_windows",
    "knight",
    "latin_holes",
    "nonogram",
    "golomb",
];

/// An interpreter that has the package and these peers.
pub(super) fn package(peers: &[&str]) -> Result<PathBuf> {
    let ours = format!("{}[dask]", tools::file("..").display());
    tools::python(&[&[&ours[..]], peers].concat())
}

fn python() -> Result<PathBuf> {
    package(&["python-constraint2", "ortools"])
}

/// One solution or the optimum, beside CP-SAT with one worker.
pub(super) fn hard_models(bench: &Bench) -> Result<()> {
    let (python, mut rows) = (&python()?, Vec::new());
    for model in HARD_MODELS {
        let by = |library| move || script(python, "peers/hard_models.py", &[library, model]);
        rows.push(bench.compare(model, by("backtrail"), "CP-SAT", by("cp-sat"))?);
    }
    bench.mean("Ten models", &rows);
    Ok(())
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let python = &python()?;
    for (peer, library) in
        [("python-constraint2", "constraint"), ("CP-SAT", "ortools.sat.python.cp_model")]
    {
        let mut rows = Vec::new();
        for model in ["queens12", "latin5", "costas10"] {
            let by = |library| move || script(python, "peers/python_models.py", &[library, model]);
            rows.push(bench.compare(model, by("backtrail"), peer, by(library))?);
        }
        bench.mean(&format!("beside {peer}"), &rows);
    }
    let on = |workers| move || script(python, "peers/dask_queens.py", &[workers]);
    bench.compare("18 queens, two Dask workers", on("2"), "one worker", on("1")).map(drop)
}
