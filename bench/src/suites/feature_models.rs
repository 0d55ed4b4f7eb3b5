//! Samples and marginals of real feature models, beside our own count and beside ddnnife.
//!
//! The models are not part of the project: they are the `*.dimacs` of the folder that
//! `BACKTRAIL_FEATURE_MODELS` names. The peer needs `d4` and `ddnnife` in the folder of `--peers`.

use std::path::Path;
use std::process::{Command, Stdio};

use super::pairs::{SAMPLE, Tally};
use crate::report::Bench;
use crate::{Result, measure, tools};

/// A verb may take this many times the count.
const MOST_COUNTS: f64 = 5.0;
/// For each of the peer's programs.
const LIMIT_SECONDS: f64 = 30.0;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let Some(folder) = std::env::var_os("BACKTRAIL_FEATURE_MODELS") else {
        println!("Left out: BACKTRAIL_FEATURE_MODELS names no folder.");
        return Ok(());
    };
    let (folder, mut tally) = (Path::new(&folder), Tally::new(MOST_COUNTS));
    let peers = bench.peers.as_ref().filter(|it| !bench.is_alone && it.join("ddnnife").exists());
    println!("| Model | count | 1,000 samples | marginals | The same by d4 and ddnnife |");
    println!("| --- | --- | --- | --- | --- |");
    for path in tools::files(folder, "dimacs")? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if bench.wants(&name) {
            let problem = ["cnf".into(), name.clone()];
            let ours = tally.row(bench, folder, &problem, &[SAMPLE, "marginals"])?.join(" | ");
            let theirs = peers.map(|peers| ddnnife(peers, &path)).transpose()?;
            println!("| `{name}` | {ours} | {} |", theirs.unwrap_or_default());
        }
    }
    tally.print(folder);
    Ok(())
}

/// The peer's seconds for a count, the samples and the marginals, each with compiling included.
fn ddnnife(peers: &Path, model: &Path) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let circuit = folder.path().join("model.nnf");
    let mut d4 = Command::new(peers.join("d4"));
    d4.arg("-dDNNF").arg(model).arg(format!("-out={}", circuit.display()));
    let Some(compiling) = measure::within(&mut d4, LIMIT_SECONDS)? else {
        return Ok(format!("over {LIMIT_SECONDS}"));
    };
    let text = std::fs::read_to_string(model)?;
    let header = text.lines().find_map(|line| line.strip_prefix("p cnf"));
    let variables = header.and_then(|it| it.split_whitespace().next()).ok_or("no header")?;
    let ask = |question: &str| {
        let mut command = Command::new(peers.join("ddnnife"));
        command.arg("-i").arg(&circuit).args(["-t", variables]).args(question.split(' '));
        command
    };
    let ours = measure::program(tools::backtrail("count cnf")?.arg(model.canonicalize()?))?.answer;
    let theirs = measure::program(ask("count").stderr(Stdio::null()))?.answer;
    if ours != theirs {
        return Err(format!("{}: {ours}, but ddnnife {theirs}", model.display()).into());
    }
    let cells = ["count", "urs -n 1000 -s 1", "count-features"].map(|question| {
        let seconds = measure::within(&mut ask(question), LIMIT_SECONDS)?;
        Ok(seconds.map_or(format!("over {LIMIT_SECONDS}"), |it| format!("{:.3}", compiling + it)))
    });
    Ok(cells.into_iter().collect::<Result<Vec<_>>>()?.join(", "))
}
