//! Every verb on problems that were not tuned for, beside the first release.
//!
//! The rule: `solve` and `unique` take at most about three times the better of the release's search and
//! its count. A run that has no answer within the time limit counts as that long.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::report::Bench;
use crate::{Result, tools};

const LIMIT_SECONDS: f64 = 3.0;
/// Added to both sides of a ratio, since shorter times are mostly the start of a process.
const FLOOR_SECONDS: f64 = 0.01;

/// Each problem's arguments, and its goal if it has one. Files are in `inputs/verbs`.
const PROBLEMS: &[(&str, &str)] = &[
    ("flatzinc too_many_apart.mzn", ""),
    ("flatzinc most_apart.mzn", "--best"),
    ("flatzinc one_knapsack.mzn", "--best"),
    ("flatzinc declared_total.mzn", "--best"),
    ("flatzinc two_knapsacks.mzn", "--best"),
    ("flatzinc dominating_kings.mzn", "--best"),
    ("flatzinc lot_sizes.mzn", "--best"),
    ("flatzinc assignment.mzn", "--best"),
    ("flatzinc golomb9.mzn", "--best"),
    ("flatzinc pigeons_by_pairs.mzn", ""),
    ("flatzinc pigeons_by_booleans.mzn", ""),
    ("flatzinc exact_change.mzn", ""),
    ("flatzinc clusters.mzn", ""),
    ("flatzinc no_three_in_a_row.mzn", ""),
    ("flatzinc annotated_needle.mzn", ""),
    ("flatzinc hidden_work.mzn", ""),
    ("flatzinc shuffled_chain.mzn", ""),
    ("flatzinc latin6.mzn", ""),
    ("flatzinc ten_colours.mzn", ""),
    ("flatzinc queen_colours.mzn", ""),
    ("flatzinc langford10.mzn", ""),
    ("equation A/BC+D/EF+G/HI=1 --digits 1..9", ""),
    ("sudoku ../sparse.sudoku", ""),
    ("cover pigeons13.dlx", ""),
    ("cover mutilated12x12.dlx", ""),
    ("cover langford13.dlx", ""),
    ("cover ../cover/ypent15x15.dlx", ""),
    ("cover ../cover/pent6x10.dlx", ""),
    ("cover ../cover/mult_tetro5x8.dlx", ""),
    ("maze thin4x100.txt", "--longest"),
    ("maze ../mazes/rand20_20x20.txt", "--longest"),
    ("graph cubic100.txt", "--longest"),
    ("graph dense19.txt --from 0 --to 18", "--longest"),
    ("graph lattice.txt --directed --from 0 --to 399", "--longest"),
    ("maze three_goals.txt", "--longest"),
    ("graph chained_clusters.txt --directed", "--longest"),
    ("graph planted1000.txt --visit-all", ""),
    ("graph petersen101.txt --visit-all --from v0 --to v1", ""),
    ("knight 4x9 --from 1,1", ""),
    ("knight 5x7", ""),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let (folder, program) = (tempfile::tempdir()?, tools::ours("backtrail")?);
    let release = (!bench.is_alone).then(tools::released).transpose()?;
    let mut worst = (0.0, String::new());
    println!("| Problem | solve | unique | count | solve, best | count, best | Against the rule |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (problem, goal) in PROBLEMS.iter().filter(|(problem, _)| bench.wants(problem)) {
        let arguments = problem.split(' ').map(|word| prepared(word, folder.path()));
        let arguments: Vec<_> = arguments.collect::<Result<_>>()?;
        let (mut row, mut times) = (format!("| `{problem}` |"), Vec::new());
        for (at, verb) in ["solve", "unique", "count", "solve", "count"].into_iter().enumerate() {
            if at >= 3 && goal.is_empty() {
                row += " |";
                continue;
            }
            let ask = |asked: &_| {
                // The release takes any solution unless it is asked for the best.
                let any = (at == 0 && asked == &program).then_some("--any");
                timed(
                    Command::new(asked)
                        .arg(verb)
                        .args(&arguments)
                        .args(any)
                        .args((at >= 3).then_some(goal)),
                    bench,
                )
            };
            let (ours, answer) = ask(&program)?;
            let (theirs, expected) = release.as_ref().map_or(Ok((LIMIT_SECONDS, None)), ask)?;
            if answer.is_some() && expected.is_some() && answer != expected {
                return Err(
                    format!("{verb} {problem}: {answer:?}, but the release {expected:?}").into()
                );
            }
            let shown =
                |time: f64| if time < LIMIT_SECONDS { format!("{time:.2}") } else { "-".into() };
            write!(row, " {} ({}) |", shown(ours), shown(theirs))?;
            times.push([ours, theirs].map(|time| time + FLOOR_SECONDS));
        }
        let against = |verb: usize| times[verb][0] / times[verb][1].min(times[2][1]);
        let ratio = against(0).max(against(1));
        println!("{row} {ratio:.2} |");
        if ratio > worst.0 {
            worst = (ratio, problem.to_string());
        }
    }
    println!("| The worst, `{}` | | | | | | {:.2} |", worst.1, worst.0);
    Ok(())
}

/// The best time of a few runs, and the summary's claims if it finished.
fn timed(command: &mut Command, bench: &Bench) -> Result<(f64, Option<String>)> {
    command.args(["--json", "--timeout", &LIMIT_SECONDS.to_string()]).stderr(Stdio::null());
    let (mut best, begun) = (LIMIT_SECONDS, Instant::now());
    for run in 1.. {
        let started = Instant::now();
        let ended = command.current_dir(tools::file("inputs/verbs")).output()?;
        match ended.status.code() {
            Some(0 | 1) => best = best.min(started.elapsed().as_secs_f64()),
            Some(3) => break,
            _ => return Err(format!("{command:?} ended with {}", ended.status).into()),
        }
        if run >= bench.most_runs() || begun.elapsed().as_secs_f64() > 1.0 {
            return Ok((best, String::from_utf8(ended.stdout)?.lines().last().map(String::from)));
        }
    }
    Ok((best, None))
}

/// An argument as both programs get it: a MiniZinc model is compiled first, and some covers are made.
fn prepared(word: &str, folder: &Path) -> Result<PathBuf> {
    let text = match word {
        "mutilated12x12.dlx" => mutilated(12),
        "langford13.dlx" => langford(13),
        _ if word.ends_with(".mzn") => {
            return tools::compiled(&format!("inputs/verbs/{word}"), folder);
        }
        _ => return Ok(word.into()),
    };
    std::fs::write(folder.join(word), text)?;
    Ok(folder.join(word))
}

/// Dominoes on a board without two opposite corners.
fn mutilated(side: usize) -> String {
    let cells = 1..side * side - 1;
    let pairs = cells
        .clone()
        .flat_map(|at| [(at, at + side), (at, if (at + 1) % side > 0 { at + 1 } else { 0 })]);
    let options =
        pairs.filter(|(_, other)| cells.contains(other)).map(|(a, b)| format!("\n{a} {b}"));
    cells.clone().map(|cell| format!("{cell} ")).chain(options).collect()
}

/// Two of each number, as many places apart as the number says.
fn langford(order: usize) -> String {
    let items = (1..=order).map(|k| format!("n{k} s{k} s{} ", order + k));
    let places =
        |k: usize| (1..2 * order - k).map(move |at| format!("\nn{k} s{at} s{}", at + k + 1));
    items.chain((1..=order).flat_map(places)).collect()
}
