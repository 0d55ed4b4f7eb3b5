//! The benchmark: each piece of work beside its peer, in one run, as Markdown tables of ratios.

mod baselines;
mod measure;
mod report;
mod suites;
mod tools;

use std::process::{Command, ExitCode};

use clap::Parser;
use clap::builder::PossibleValuesParser;

use crate::report::Bench;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times Backtrail beside its peers
#[derive(Parser)]
struct Arguments {
    /// The suites to run [default: all but reach]
    #[arg(value_parser = PossibleValuesParser::new(suites::ALL.map(|(name, _)| name)))]
    suites: Vec<String>,
    /// Run each side once instead of taking the best of several
    #[arg(long)]
    once: bool,
    /// Run only the rows whose name holds this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
}

fn main() -> ExitCode {
    let Arguments { suites, once, only } = Arguments::parse();
    let is_wanted =
        |name| suites.iter().any(|it| it == name) || (suites.is_empty() && name != "reach");
    let mut failed = false;
    for (name, suite) in suites::ALL.into_iter().filter(|&(name, _)| is_wanted(name)) {
        let ran = if suites.len() == 1 {
            let bench = Bench::new(once, only.clone());
            bench.table(name);
            suite(&bench)
        } else {
            apart(name, once, only.as_deref())
        };
        if let Err(error) = ran {
            eprintln!("{name}: {error}");
            failed = true;
        }
    }
    u8::from(failed).into()
}

/// Runs a suite in a new process. A child's peak memory starts at its parent's, so one suite would
/// spoil the figures of the next.
fn apart(suite: &str, once: bool, only: Option<&str>) -> Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .arg(suite)
        .args(once.then_some("--once"))
        .args(only.map(|text| format!("--only={text}")));
    if command.status()?.success() { Ok(()) } else { Err("the suite failed".into()) }
}
