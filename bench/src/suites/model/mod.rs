//! Counting constraint models, beside Gecode and toulbar2.

pub(super) mod built;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use backtrail::Run;
use backtrail_problems::Job;
use backtrail_problems::model::Model;

use crate::Result;
use crate::measure::{Measure, function, program, silenced};
use crate::report::Bench;
use crate::tools::{backtrail, file};

pub(super) fn run(bench: &Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut rows = Vec::new();
    for (name, model) in built::CLASSICS {
        let mut peer = Gecode::new(name, folder.path());
        let work = format!("{name}, built and counted");
        rows.push(bench.compare(&work, || count(model), "Gecode", || peer.count())?);
    }
    bench.mean("The four models", &rows);

    let network = folder.path().join("colour6x6.wcsp");
    std::fs::write(&network, colouring_network(6))?;
    let colour = |n: usize| {
        let grid = folder.path().join(format!("grid{n}.txt"));
        std::fs::write(&grid, (".".repeat(n) + "\n").repeat(n))?;
        program(backtrail("count fill --values 1..3 --repeat --rule a!=b --threads 1")?.arg(grid))
    };
    let ours = || count(|| built::colouring(6));
    bench.compare("colour6x6, built and counted", ours, "toulbar2", || toulbar2(&network))?;
    bench.compare("colour6x6, by `count fill`", || colour(6), "toulbar2", || toulbar2(&network))?;
    bench.alone("colour10x10, by `count fill`", || colour(10))
}

/// Builds a model and counts its solutions, on one thread.
pub(super) fn count(model: fn() -> Model) -> Result<Measure> {
    function(|| {
        let mut job = Job::new(&Run::new());
        job.threads = 1;
        Ok(model().build()?.count(&job)?)
    })
}

/// The rest of the first line of `text` that starts with `label`.
fn after(label: &str, text: &str) -> Result<String> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label));
    Ok(rest.ok_or(format!("no {label:?} in the output"))?.trim_matches([' ', ':', '=']).into())
}

pub(super) struct Gecode<'a> {
    name: &'a str,
    folder: &'a Path,
    /// The FlatZinc, and the number of solutions that Gecode finds in it.
    prepared: Option<(PathBuf, String)>,
}

impl<'a> Gecode<'a> {
    pub(super) fn new(name: &'a str, folder: &'a Path) -> Self {
        Self { name, folder, prepared: None }
    }

    /// Only the search is timed, with its output thrown away.
    pub(super) fn count(&mut self) -> Result<Measure> {
        let (flat, answer) = self.prepared()?;
        Ok(Measure { answer, ..silenced(Command::new("fzn-gecode").arg("-a").arg(flat))? })
    }

    pub(super) fn prepared(&mut self) -> Result<(PathBuf, String)> {
        let prepared = self.prepared.take().map_or_else(|| self.prepare(), Ok)?;
        Ok(self.prepared.insert(prepared).clone())
    }

    /// Compiles the model, and takes its output annotations out so that no values are printed.
    fn prepare(&self) -> Result<(PathBuf, String)> {
        let flat = self.folder.join(self.name).with_extension("fzn");
        let mut compile = Command::new("minizinc");
        compile.args(["-c", "--solver", "gecode", "--no-output-ozn", "--fzn"]).arg(&flat);
        program(
            compile.arg(file(&format!("inputs/models/{}.mzn", self.name))).stderr(Stdio::null()),
        )?;
        let text = std::fs::read_to_string(&flat)?;
        let quiet =
            text.replace("output_array", "unprinted_array").replace("output_var", "unprinted");
        std::fs::write(&flat, quiet)?;
        let report = program(Command::new("fzn-gecode").args(["-a", "-s"]).arg(&flat))?;
        Ok((flat, after("%%%mzn-stat: solutions", &report.answer)?))
    }
}

fn toulbar2(network: &Path) -> Result<Measure> {
    let measure =
        program(Command::new("toulbar2").arg(network).args(["-a", "-B=1", "-O=-3", "-hbfs:"]))?;
    Ok(Measure { answer: after("Number of solutions", &measure.answer)?, ..measure })
}

/// The colouring of a grid in toulbar2's own format, where a cost of 1 forbids a pair of values.
fn colouring_network(n: usize) -> String {
    let across = (0..n * n).filter(|cell| cell % n + 1 < n).map(|cell| (cell, cell + 1));
    let pairs = across.chain((n..n * n).map(|cell| (cell - n, cell)));
    let pairs: Vec<_> =
        pairs.map(|(a, b)| format!("2 {a} {b} 0 3\n0 0 1\n1 1 1\n2 2 1\n")).collect();
    format!("colour {} 3 {} 1\n{}\n{}", n * n, pairs.len(), "3 ".repeat(n * n), pairs.concat())
}
