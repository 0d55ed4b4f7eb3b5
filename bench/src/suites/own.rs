//! The caller's own search in each of its forms, beside what they would write without Backtrail.

use std::process::Command;

use super::python::package;
use crate::measure::{self, Measure, function, script};
use crate::own::{Rivals, states, steps};
use crate::report::Bench;
use crate::{Result, tools};

const PYTHON: &str = "peers/own_search.py";

fn titled(rivals: &Rivals) -> String {
    format!("{} (lines: {} against {})", rivals.name, rivals.lines("ours"), rivals.lines("theirs"))
}

/// Runs one side of a state space: ours on so many threads, or for 0 theirs. It prints the answer and the seconds.
pub(crate) fn side(place: usize, threads: usize) -> Result<()> {
    let Rivals { ours, theirs, .. } = states::ALL.get(place).ok_or("no such problem")?;
    let ran = function(|| if threads == 0 { Ok(theirs()) } else { ours(threads) })?;
    println!("{} {}", ran.answer, ran.seconds);
    Ok(())
}

/// In a process of its own, so that its memory can be measured.
fn apart(place: usize, threads: usize) -> Result<Measure> {
    let side = [place, threads].map(|it| it.to_string());
    measure::self_timed(Command::new(std::env::current_exe()?).arg("--side").args(side))
}

pub(super) fn rust(bench: &Bench) -> Result<()> {
    let mut rows = Vec::new();
    for rivals in steps::ALL {
        let (ours, theirs) =
            (|| function(|| (rivals.ours)(1)), || function(|| Ok((rivals.theirs)())));
        rows.push(bench.compare(&titled(rivals), ours, "recursion", theirs)?);
    }
    bench.mean("Four steps", &rows);
    for (threads, on) in [(1, "one thread"), (2, "two threads")] {
        let row = |(place, rivals)| {
            let work = format!("{}, {on}", titled(rivals));
            bench.compare(&work, || apart(place, threads), "`pathfinding`", || apart(place, 0))
        };
        let rows: Vec<_> = states::ALL.iter().enumerate().map(row).collect::<Result<_>>()?;
        bench.mean(&format!("States on {on}"), &rows);
    }
    Ok(())
}

pub(super) fn python(bench: &Bench) -> Result<()> {
    let python = &package(&[])?;
    for (form, peer) in [("states", "plain Python"), ("steps", "recursion")] {
        let all = measure::program(Command::new(python).arg(tools::file(PYTHON)).arg(form))?.answer;
        let row = |(place, work): (usize, &str)| {
            let by = |side| move || script(python, PYTHON, &[form, &place.to_string(), side]);
            bench.compare(work, by("ours"), peer, by("theirs"))
        };
        let rows: Vec<_> = all.lines().enumerate().map(row).collect::<Result<_>>()?;
        bench.mean(&format!("As {form}"), &rows);
    }
    Ok(())
}
