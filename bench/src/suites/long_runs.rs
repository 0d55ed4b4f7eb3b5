//! What progress and checkpoints cost, how even shards are, and how close estimates come.

use std::time::Duration;

use backtrail::Run;
use backtrail_problems::queens::Queens;
use backtrail_problems::{Job, Method};

use crate::Result;
use crate::measure::{Measure, function, program};
use crate::report::Bench;
use crate::tools::backtrail;

const SHARDS: u32 = 64;

pub(super) fn run(bench: &Bench) -> Result<()> {
    for (work, n, method) in
        [("queens 18", 18, Method::Auto), ("queens 14, plain search", 14, Method::Backtrack)]
    {
        let work = format!("{work}, with progress and a checkpoint each second");
        bench.patient().compare(
            &work,
            || count(n, method, true),
            "with neither",
            || count(n, method, false),
        )?;
    }
    for problem in ["queens 17", "cover inputs/cover/pent6x10.dlx"] {
        bench.alone(&format!("the slowest of {SHARDS} shards of `{problem}`"), || {
            slowest_shard(problem)
        })?;
    }
    for problem in [
        "queens 17",
        "queens 14 --method backtrack",
        "knight 6x6 --method backtrack",
        "knight 6x8 --closed",
        "maze --open 15x15",
        "maze --open 6x7 --method backtrack",
        "cover inputs/cover/pent6x10.dlx",
        "cover inputs/cover/ypent15x15.dlx",
        "fill inputs/square4x4.txt --values 1..16 --rule abs(a-b)>4",
        "sudoku inputs/sparse.sudoku",
    ] {
        bench.alone(&format!("`count {problem}`"), || estimate_beside_truth(problem))?;
    }
    Ok(())
}

fn count(n: usize, method: Method, attended: bool) -> Result<Measure> {
    let folder = tempfile::tempdir()?;
    let mut job = Job::new(&if attended { Run::new().watched() } else { Run::new() });
    (job.threads, job.method, job.checkpoint_every) = (1, method, Duration::from_secs(1));
    job.checkpoint = attended.then(|| folder.path().join("count"));
    function(|| Ok(Queens::new(n).build()?.count(&job)?))
}

fn slowest_shard(problem: &str) -> Result<Measure> {
    let mut times = Vec::new();
    for index in 1..=SHARDS {
        let mut shard =
            backtrail(&format!("count {problem} --threads 1 --shard {index}/{SHARDS}"))?;
        // The best of three, since a shard takes only milliseconds.
        let runs = [(); 3].map(|()| program(&mut shard).map(|run| run.seconds));
        times.push(runs.into_iter().try_fold(f64::MAX, |best, run| run.map(|run| best.min(run)))?);
    }
    let seconds = times.iter().copied().fold(0.0, f64::max);
    let ratio = seconds * f64::from(SHARDS) / times.iter().sum::<f64>();
    Ok(Measure { seconds, bytes: None, answer: format!("{ratio:.2} times the mean") })
}

fn estimate_beside_truth(problem: &str) -> Result<Measure> {
    let ask = |verb| program(&mut backtrail(&format!("{verb} {problem} --threads 1 --json"))?);
    let (estimate, truth) = (ask("estimate")?, ask("count")?);
    let [said, found] =
        [&estimate, &truth].map(|run| serde_json::from_str::<serde_json::Value>(&run.answer));
    let (said, count) = (said?, found?["count"].as_str().ok_or("no count")?.parse::<f64>()?);
    let ratio = |name: &str, truth: f64| {
        let figure = &said["estimate"][name];
        let bound = if figure["error"].is_null() { "at least " } else { "" };
        figure["value"]
            .as_f64()
            .map_or("none".into(), |value| format!("{bound}{:.2}", value / truth))
    };
    let (time, solutions) = (ratio("seconds", truth.seconds), ratio("solutions", count));
    Ok(Measure { answer: format!("estimate / truth: time {time}, solutions {solutions}"), ..truth })
}
