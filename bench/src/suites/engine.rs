//! What the engine costs beside recursion, and what a second thread gains.

use std::hint::black_box;

use backtrail::Search;

use crate::Result;
use crate::baselines::knight::Knight;
use crate::baselines::queens::Queens;
use crate::baselines::{ForCrate, Unrefused, recursion};
use crate::measure::function;
use crate::report::Bench;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let bench = &bench.patient();
    overhead(bench, "14 queens", &Queens::new(14))?;
    overhead(bench, "5x5 knight's tours", &Knight::new(5, 5, u64::MAX))?;
    scaling(bench, "15 queens", &Queens::new(15))?;
    scaling(bench, "5x6 tours from a corner (uneven)", &Knight::new(5, 6, 1))
}

fn overhead<P: Unrefused + Clone>(bench: &Bench, work: &str, problem: &P) -> Result<()> {
    let fresh = || black_box(problem.clone());
    let engine = || function(|| Ok(Search::new(fresh()).count()?));
    bench.compare(work, engine, "recursion", || function(|| Ok(recursion(&mut fresh()))))?;
    let peer = || function(|| Ok(backtracking::Solutions::new(ForCrate(fresh())).count()));
    bench.compare(work, engine, "`backtracking` 0.1", peer).map(drop)
}

fn scaling<P: Unrefused + Clone + Send>(bench: &Bench, work: &str, problem: &P) -> Result<()> {
    let on =
        |threads| move || function(|| Ok(Search::new(problem.clone()).threads(threads).count()?));
    bench.compare(&format!("{work}, two threads"), on(2), "one thread", on(1)).map(drop)
}
