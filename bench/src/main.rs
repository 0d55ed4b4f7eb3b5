//! The benchmark: each piece of work beside its peer, in one run, as Markdown tables of ratios.

mod baselines;
mod measure;
mod report;
mod suites;
mod tools;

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

fn main() -> std::process::ExitCode {
    let Arguments { suites, once, only } = Arguments::parse();
    let bench = Bench::new(once, only);
    let mut failed = false;
    for (name, suite) in suites::ALL {
        if suites.iter().any(|wanted| wanted == name) || (suites.is_empty() && name != "reach") {
            bench.table(name);
            if let Err(error) = suite(&bench) {
                eprintln!("{name}: {error}");
                failed = true;
            }
        }
    }
    u8::from(failed).into()
}
