//! The command beside programs that do one thing. They and the public collections are not part of the
//! project: each row needs its file in the folder that `--peers`, `--puzzles` or `--graphs` names.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::measure::{Measure, program};
use crate::report::Bench;
use crate::tools::{backtrail, file, files, released};

/// The time for each graph, in seconds.
const PATIENCE: u32 = 30;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let peer = |name: &str| Some(bench.peers.as_ref()?.join(name)).filter(|path| path.exists());
    let count = |problem: &str| program(&mut backtrail(&format!("count {problem} --threads 1"))?);
    if let Some(sudoku) = peer("sudoku-crate") {
        sudokus(bench, &sudoku)?;
    }

    let release =
        || program(Command::new(released()?).args(["count", "queens", "18", "--threads", "1"]));
    bench.compare("`count queens 18`", || count("queens 18"), "The first release", release)?;
    for n in [18, 20] {
        let Some(kluev) = peer(&format!("kluev{n}")) else { continue };
        let theirs = || {
            program(Command::new(&kluev).arg("1"))
                .map(|it| answering(it, |text| text.split_whitespace().nth(1)))
        };
        bench.compare(
            &format!("`count queens {n}`"),
            || count(&format!("queens {n}")),
            "Kluev's program",
            theirs,
        )?;
    }
    if let Some(ggcount) = peer("ggcount_single") {
        let theirs = || {
            program(Command::new(&ggcount).arg("15"))
                .map(|it| answering(it, |text| text.lines().last()))
        };
        bench.compare(
            "`count maze --open 16x16`",
            || count("maze --open 16x16"),
            "GGCount",
            theirs,
        )?;
    }
    bench.graphs.iter().try_for_each(|folder| graphs(bench, folder))
}

fn answering(measure: Measure, part: impl Fn(&str) -> Option<&str>) -> Measure {
    Measure { answer: part(&measure.answer).unwrap_or_default().into(), ..measure }
}

fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// `peer` takes a verb and a file of one puzzle on each line, and answers as the command does.
fn sudokus(bench: &Bench, peer: &Path) -> Result<()> {
    let ours = |verb: &str, path: &Path, threads: u8| {
        program(backtrail(&format!("{verb} sudoku --threads {threads}"))?.arg(path.canonicalize()?))
    };
    let theirs = |verb: &str, path: &Path| program(Command::new(peer).arg(verb).arg(path));
    let lists = bench.puzzles.as_deref().map(|folder| files(folder, "txt")).transpose()?;
    for path in lists.iter().flatten().filter(|path| name(path).contains("sudoku")) {
        for verb in ["solve", "unique"] {
            let (work, bench) = (format!("`{verb}` of `{}`", name(path)), bench.patient());
            bench.compare(
                &work,
                || ours(verb, path, 1),
                "The crate `sudoku`",
                || theirs(verb, path),
            )?;
            bench.compare(
                &format!("{work}, two threads"),
                || ours(verb, path, 2),
                "One thread",
                || ours(verb, path, 1),
            )?;
        }
    }
    let line = tempfile::NamedTempFile::new()?;
    fs::write(&line, fs::read_to_string(file("inputs/sparse.sudoku"))?.replace('\n', ""))?;
    let path = line.path();
    bench
        .compare(
            "`count` of `sparse.sudoku`",
            || ours("count", path, 1),
            "The crate `sudoku`",
            || theirs("count", path),
        )
        .map(drop)
}

/// Counts the routes of each `NAME.col`. A `NAME.count` beside it has the answer, if one is known.
fn graphs(bench: &Bench, folder: &Path) -> Result<()> {
    let (mut known, mut seconds) = (0, Vec::new());
    for path in
        files(folder, "col")?.iter().filter(|path| bench.wants(&format!("graph {}", name(path))))
    {
        let Ok(answer) = fs::read_to_string(path.with_extension("count")) else { continue };
        let mut command = backtrail(&format!("count graph --threads 1 --timeout {PATIENCE}"))?;
        known += 1;
        match program(command.arg(path.canonicalize()?)) {
            Ok(ours) if ours.answer == answer.trim() => seconds.push(ours.seconds),
            Ok(ours) => return Err(format!("{}: {}, not {answer}", name(path), ours.answer).into()),
            Err(_) => println!("| Graph `{}` | over {PATIENCE} s | | | |", name(path)),
        }
    }
    let quick = seconds.iter().filter(|&&seconds| seconds < 2.0).count();
    println!("| {known} graphs | {} finish, {quick} within 2 s | | | |", seconds.len());
    Ok(())
}
