//! Each pair of a verb and a problem, beside the count of that problem, on one thread.
//!
//! The rule: whatever is counted quickly answers every other question quickly.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::cnf::formulas::{self, Edges, grid, random_graph};
use super::subgraphs::irregular;
use crate::report::Bench;
use crate::{Result, measure, tools};

/// A verb may take this many times the count.
const MOST_COUNTS: f64 = 20.0;

pub(super) const SAMPLE: &str = "sample --samples 1000 --seed 1 --style line";

const VERBS: [&str; 8] = [
    "solve --any",
    "solve --any --seed 1",
    "unique",
    "list --limit 1000 --style line",
    SAMPLE,
    "marginals",
    "marginals --forced",
    "count --histogram",
];

const BEST: &[&str] = &["solve --best", "count --best"];
const EXTREMES: &[&str] = &["solve --best", "count --best", "solve --longest", "count --longest"];

/// Each problem's arguments, and the verbs that only some problems have. A file is in `inputs`, or
/// else `generated`.
const PROBLEMS: &[(&str, &[&str])] = &[
    ("queens 15", &[]),
    ("queens 17 --given 3,4", &[]),
    ("rooks holes.txt --k 9", &[]),
    ("permutations 40", &[]),
    ("permutations m i s s i s s i p p i r i v e r --k 12", &[]),
    ("combinations 200 --k 50", &[]),
    ("subsets 300", &[]),
    ("maze --open 13x13", EXTREMES),
    ("maze --open 7x7 --moves 8", EXTREMES),
    ("maze mazes/rand20_20x20.txt", EXTREMES),
    ("graph sparse.txt --from v0 --to v179", EXTREMES),
    ("graph verbs/dense19.txt --from 0 --to 18", EXTREMES),
    ("graph directed.txt --directed --from v0 --to v29", EXTREMES),
    ("graph weighted.txt --weights --from v0 --to v80", EXTREMES),
    ("knight 5x6", &[]),
    ("knight 5x7 --from 0,0", &[]),
    ("knight 6x7 --closed", &[]),
    ("subgraphs cycles --grid 11x11", EXTREMES),
    ("subgraphs cycles weighted.txt --weights", BEST),
    ("subgraphs trees weighted.txt --weights --visit-all", BEST),
    ("subgraphs matchings --grid 13x13", EXTREMES),
    ("subgraphs connected --grid 9x9 --visit-all", BEST),
    ("subgraphs links --grid 10x10 --pair 0,0 9,0 --pair 0,9 9,9", EXTREMES),
    ("subgraphs partitions --grid 6x6 --parts 4 --part-size 9..9", &[]),
    ("cover cover/domino14x14.dlx", &[]),
    ("cover cover/pent6x10.dlx", &[]),
    ("cover cover/langford12.dlx", &[]),
    ("cover cover/colour3_5x6.dlx", &[]),
    ("cover cover/mult_tetro5x8.dlx", &[]),
    ("pack 5x12 pentominoes", &[]),
    ("pack 6x8 tetrominoes --repeat", &[]),
    ("sudoku few_clues.txt", &[]),
    ("equation ABCD+EFGH=IJKL --base 14", &[]),
    ("equation A/BC+D/EF+G/HI=1 --digits 1..9", &[]),
    ("fill 10x10.txt --values 1..3 --repeat --rule a!=b", &[]),
    ("fill 3x4.txt --neighbours 8 --rule abs(a-b)>1", &[]),
    ("colouring --grid 8x8 --colours 4", BEST),
    ("colouring random.txt --colours 4", BEST),
    ("flatzinc models/queens12.mzn", &[]),
    ("flatzinc models/costas10.mzn", &[]),
    ("flatzinc verbs/latin6.mzn", &[]),
    ("flatzinc verbs/one_knapsack.mzn", BEST),
    ("flatzinc verbs/dominating_kings.mzn", BEST),
    ("cnf plain.cnf", &[]),
    ("cnf projected.cnf", &[]),
    ("cnf gates.cnf", &[]),
    ("cnf narrow.cnf", &[]),
    ("cnf colourings.cnf", &[]),
];

fn generated(name: &str) -> Option<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let lines = |edges: Edges| edges.into_iter().map(|(a, b)| format!("v{a} v{b}"));
    Some(match name {
        "holes.txt" => {
            let mut square = || if rng.u8(..3) == 0 { '.' } else { '#' };
            (0..16).map(|_| (0..16).map(|_| square()).join("")).join("\n")
        }
        "sparse.txt" => irregular(180),
        "random.txt" => lines(random_graph(40, 85, 1)).join("\n"),
        "directed.txt" => {
            let back = random_graph(30, 55, 2).into_iter().map(|(a, b)| (b, a));
            lines(random_graph(30, 55, 1).into_iter().chain(back).collect()).join("\n")
        }
        "weighted.txt" => lines(grid(10)).map(|it| format!("{it} {}", rng.u8(1..10))).join("\n"),
        "few_clues.txt" => {
            format!("{:.<81}", "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6")
        }
        "10x10.txt" => "..........\n".repeat(10),
        "3x4.txt" => "....\n".repeat(3),
        "plain.cnf" => formulas::random(3, 50, 110, 1).dimacs(),
        "projected.cnf" => formulas::random(3, 60, 160, 1).projected(20).dimacs(),
        "gates.cnf" => formulas::circuit(30, 200, 18, 1).dimacs(),
        "narrow.cnf" => formulas::independent_sets(&grid(14)).dimacs(),
        "colourings.cnf" => formulas::colourings(&random_graph(30, 60, 1), 4).dimacs(),
        _ => return None,
    })
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    // The inputs outlast the run, so that a miss can be looked into.
    let (folder, scratch) = (tools::built("bench-pairs")?, tempfile::tempdir()?);
    fs::create_dir_all(&folder)?;
    let mut tally = Tally::new(MOST_COUNTS);
    println!("| Problem | count | {} | With a goal |", VERBS.join(" | "));
    println!("|{}", " --- |".repeat(VERBS.len() + 3));
    for (problem, goals) in PROBLEMS.iter().filter(|(problem, _)| bench.wants(problem)) {
        let words = problem.split(' ').map(|word| prepared(word, &folder, scratch.path()));
        let words: Vec<_> = words.collect::<Result<_>>()?;
        let cells = tally.row(bench, &folder, &words, &[&VERBS, *goals].concat())?;
        let (usual, goals) = cells.split_at(VERBS.len() + 1);
        println!("| `{problem}` | {} | {} |", usual.join(" | "), goals.join(", "));
    }
    tally.print(&folder);
    Ok(())
}

/// An argument as the command gets it. If it names an input, that is put in `folder`.
fn prepared(word: &str, folder: &Path, scratch: &Path) -> Result<String> {
    let (mut name, stored) = (word.replace('/', "-"), format!("inputs/{word}"));
    if let Some(text) = generated(word) {
        fs::write(folder.join(&name), text)?;
    } else if word.ends_with(".mzn") {
        name = name.replace(".mzn", ".fzn");
        fs::copy(tools::compiled(&stored, scratch)?, folder.join(&name))?;
    } else if tools::file(&stored).is_file() {
        fs::copy(tools::file(&stored), folder.join(&name))?;
    } else {
        name = word.into();
    }
    Ok(name)
}

/// The pairs that were tried, and those that took over `most_counts` times their count.
pub(super) struct Tally {
    most_counts: f64,
    tried: usize,
    misses: Vec<String>,
}

impl Tally {
    /// No pair that takes less than this misses.
    const FLOOR_SECONDS: f64 = 0.5;
    /// A run is cut off at this many times its target.
    const PATIENCE: f64 = 1.5;
    const COUNT_SECONDS: f64 = 60.0;

    pub(super) fn new(most_counts: f64) -> Self {
        Self { most_counts, tried: 0, misses: Vec::new() }
    }

    /// Times the count of `problem` and then each of `verbs`, in `folder`, and gives a cell for each.
    pub(super) fn row(
        &mut self,
        bench: &Bench,
        folder: &Path,
        problem: &[String],
        verbs: &[&str],
    ) -> Result<Vec<String>> {
        let arguments = |verb: &str| {
            let mut verb = verb.split(' ').chain(["--threads", "1"]).map(String::from);
            verb.next().into_iter().chain(problem.to_vec()).chain(verb).collect::<Vec<_>>()
        };
        // The best time. Only a run that is quick is repeated.
        let timed = |verb: &str, limit: f64| -> Result<Option<f64>> {
            let (mut best, mut spent) = (f64::INFINITY, 0.0);
            for _ in 0..bench.most_runs() {
                let mut command = std::process::Command::new(tools::ours("backtrail")?);
                let ran = measure::within(command.args(arguments(verb)).current_dir(folder), limit);
                let seconds = ran?.unwrap_or(f64::INFINITY);
                (best, spent) = (best.min(seconds), spent + seconds);
                if spent > 0.1 {
                    break;
                }
            }
            Ok(best.is_finite().then_some(best))
        };
        let count = timed("count", Self::COUNT_SECONDS)?
            .ok_or_else(|| format!("{} is not counted in time", problem.join(" ")))?;
        let target = (count * self.most_counts).max(Self::FLOOR_SECONDS);
        let mut cells = vec![format!("{count:.3}")];
        for verb in verbs {
            let limit = target * Self::PATIENCE;
            let (seconds, sign) = timed(verb, limit)?.map_or((limit, "over "), |it| (it, ""));
            let cell = format!("{sign}{seconds:.3} ({:.1})", seconds / count);
            self.tried += 1;
            if seconds > target {
                let command = arguments(verb).iter().map(|word| quoted(word)).join(" ");
                self.misses.push(format!("- `backtrail {command}`: {cell}"));
            }
            cells.push(cell);
        }
        Ok(cells)
    }

    pub(super) fn print(&self, folder: &Path) {
        let Self { most_counts, tried, misses } = self;
        println!("\nEach cell is the seconds, and in brackets the multiple of the count.");
        println!("The inputs are in {}.", folder.display());
        let (missed, floor) = (misses.len(), Self::FLOOR_SECONDS);
        println!("{missed} of {tried} pairs take over {most_counts} counts and over {floor} s.\n");
        misses.iter().for_each(|miss| println!("{miss}"));
    }
}

fn quoted(word: &str) -> String {
    if word.contains([' ', '!', '(', '<', '>', '*']) { format!("'{word}'") } else { word.into() }
}
