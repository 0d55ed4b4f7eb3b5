//! Packings beside the first release's `count cover` on the same placements, on one thread.

use std::collections::BTreeSet;
use std::process::Command;

use backtrail_problems::pack::{PackOptions, pack};

use crate::Result;
use crate::measure::{Measure, program};
use crate::report::Bench;
use crate::tools::{backtrail, released};

/// Each with its number of symmetries, none of which fixes a solution.
const PUZZLES: [(&str, &str, u64); 4] = [
    ("6x10", "pentominoes", 4),
    ("5x12", "pentominoes", 4),
    ("3x3x3", "soma", 48),
    ("3x4x5", "pentominoes", 8),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let (folder, bench) = (tempfile::tempdir()?, bench.patient());
    let path = folder.path().join("input");
    for (board, pieces, symmetries) in PUZZLES {
        std::fs::write(&path, placements(board, pieces)?)?;
        for (option, times) in [("", 1), (" --distinct", symmetries)] {
            let work = format!("count pack {board} {pieces}{option}");
            let ours = || {
                let measure = program(backtrail(&work)?.args(["--threads", "1"]))?;
                Ok(Measure {
                    answer: (measure.answer.parse::<u64>()? * times).to_string(),
                    ..measure
                })
            };
            let peer = || {
                program(
                    Command::new(released()?).args(["count", "--threads", "1", "cover"]).arg(&path),
                )
            };
            bench.compare(&format!("`{work}`"), ours, "the first release", peer)?;
        }
    }
    let triangle = (1..=20).map(|row| "#".repeat(row) + "\n").collect::<String>();
    let frame = |row| if (6..9).contains(&row) { "#####.....#####\n" } else { "###############\n" };
    for (name, board) in
        [("a triangle", triangle), ("15x15 less 3x5", (0..15).map(frame).collect())]
    {
        std::fs::write(&path, board)?;
        bench.alone(&format!("The hexominoes in {name}"), || {
            let measure = program(
                backtrail("solve --threads 1 --style line pack")?.arg(&path).arg("hexominoes"),
            )?;
            Ok(Measure {
                answer: format!("{} pieces", measure.answer.split('|').count()),
                ..measure
            })
        })?;
    }
    Ok(())
}

/// The puzzle in the DLX format.
fn placements(board: &str, pieces: &str) -> Result<String> {
    let puzzle = pack(&board.parse()?, &pieces.parse()?, &PackOptions::default())?;
    let options: Vec<_> = puzzle.decisions().map(|it| puzzle.decision_name(it)).collect();
    let items: BTreeSet<_> = options.iter().flat_map(|option| option.split(' ')).collect();
    Ok(Vec::from_iter(items).join(" ") + "\n" + &options.join("\n"))
}
