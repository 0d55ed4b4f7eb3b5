//! Running `minizinc` for a user who has just installed the solver.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

pub(crate) const BACKTRAIL: [&str; 2] = ["--solver", "backtrail"];
/// Debian's library for Gecode is older than its `globals.mzn`.
const GECODE: [&str; 4] = ["--solver", "gecode", "-G", "std"];

pub(crate) const COMPLETE: &str = "==========";

pub(crate) struct User(TempDir);

impl User {
    pub(crate) fn new() -> Self {
        let user = Self(tempfile::Builder::new().prefix("a home ").tempdir().unwrap());
        user.run(Command::new(env!("CARGO_BIN_EXE_fzn-backtrail")).arg("--install"));
        user
    }

    pub(crate) fn home(&self) -> &Path {
        self.0.path()
    }

    /// The standard output of a command that must succeed.
    pub(crate) fn run(&self, command: &mut Command) -> String {
        let ended = command.env("HOME", self.home()).output().unwrap();
        assert!(ended.status.success(), "{command:?}: {ended:?}");
        String::from_utf8(ended.stdout).unwrap()
    }

    pub(crate) fn minizinc(&self, solver: &[&str], flags: &[&str], file: &Path) -> String {
        self.run(Command::new("minizinc").args(solver).args(flags).arg(file))
    }

    pub(crate) fn backtrail(&self, verb: &str, file: &Path) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_backtrail"));
        command.args([verb, "flatzinc"]).arg(file);
        command
    }

    /// Asserts that both solvers find the same solutions, that Backtrail finds each once, and that it
    /// counts as many. Returns their number.
    pub(crate) fn compare_solutions(&self, file: &Path) -> usize {
        let text = std::fs::read_to_string(file).unwrap();
        let [mut ours, theirs] = [&BACKTRAIL[..], &GECODE]
            .map(|solver| solutions(&self.minizinc(solver, &["-a", "--non-unique"], file)));
        ours.sort();
        assert_eq!(ours, Vec::from_iter(BTreeSet::from_iter(theirs)), "{text}");
        let count = self.run(&mut self.backtrail("count", file));
        assert_eq!(count.trim(), ours.len().to_string(), "{text}");
        ours.len()
    }

    /// Asserts that both solvers prove the same optimum, which a line that starts with `label` shows.
    pub(crate) fn compare_optima(&self, file: &Path, flags: &[&str], label: &str) {
        let [ours, theirs] = [&BACKTRAIL[..], &GECODE].map(|solver| {
            let best = solutions(&self.minizinc(solver, flags, file)).pop();
            best.map(|best| best.lines().find(|line| line.starts_with(label)).unwrap().to_string())
        });
        assert_eq!(ours, theirs, "{}", std::fs::read_to_string(file).unwrap());
    }
}

/// The solutions in the output of a search that must be complete, each with its lines sorted.
fn solutions(output: &str) -> Vec<String> {
    let mut blocks: Vec<_> = output.split("----------\n").collect();
    let verdict = if blocks.len() == 1 { "=====UNSATISFIABLE=====" } else { COMPLETE };
    assert_eq!(blocks.pop().map(str::trim), Some(verdict));
    let sorted = |block: &str| Vec::from_iter(BTreeSet::from_iter(block.lines())).join("\n");
    blocks.into_iter().map(sorted).collect()
}
