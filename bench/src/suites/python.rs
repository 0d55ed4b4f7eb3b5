//! The Python package beside other Python solvers, and on two Dask workers beside one.

use std::process::Command;

use crate::measure::{Measure, program};
use crate::report::Bench;
use crate::{Result, tools};

pub(super) fn run(bench: &Bench) -> Result<()> {
    let ours = format!("{}[dask]", tools::file("..").display());
    let python = tools::python(&[&ours, "python-constraint2", "ortools"])?;
    // Each script prints its count and its own timing.
    let script = |name: &str, arguments: &[&str]| {
        let ran = program(Command::new(&python).arg(tools::file(name)).args(arguments))?;
        let (answer, seconds) = ran.answer.split_once(' ').ok_or("no timing")?;
        Ok(Measure { seconds: seconds.parse()?, bytes: None, answer: answer.into() })
    };

    for (peer, library) in
        [("python-constraint2", "constraint"), ("CP-SAT", "ortools.sat.python.cp_model")]
    {
        let mut rows = Vec::new();
        for model in ["queens12", "latin5", "costas10"] {
            let by = |library| move || script("peers/python_models.py", &[library, model]);
            rows.push(bench.compare(model, by("backtrail"), peer, by(library))?);
        }
        bench.mean(&format!("beside {peer}"), &rows);
    }
    let on = |workers| move || script("peers/dask_queens.py", &[workers]);
    bench.compare("18 queens, two Dask workers", on("2"), "one worker", on("1")).map(drop)
}
