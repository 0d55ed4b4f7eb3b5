//! Exact cover beside dancing links, on one thread. Both sides read the file while timed.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use xcov::{DlxBuilder, ExactCoverProblem, MrvExactCoverSearch};

use crate::Result;
use crate::measure::{Measure, function, program};
use crate::report::Bench;
use crate::tools::{backtrail, file};

const PEER: &str = "`xcov` 0.3";

pub(super) fn run(bench: &Bench) -> Result<()> {
    let input = |name| file(&format!("inputs/cover/{name}.dlx"));
    let mut rows = Vec::new();
    for name in ["pent6x10", "pent8x8", "ypent10x15", "langford12", "queens13", "soma"] {
        let (work, path) = (format!("`count cover` {name}"), input(name));
        rows.push(bench.compare(&work, || ours("count", &path), PEER, || peer_count(&path))?);
    }
    bench.mean("`count cover`", &rows);

    let path = input("pent8x8");
    let listed = || Ok(tally(ours("list --style line", &path)?, '\n'));
    bench.compare("`list cover` pent8x8", listed, PEER, || peer_count(&path))?;
    for name in ["domino14x14", "colour3_5x6", "mult_tetro5x8"] {
        bench.alone(&format!("`count cover` {name}"), || ours("count", &input(name)))?;
    }

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("wide.dlx");
    std::fs::write(&path, planted(100_000, 1_000_000)?)?;
    let work = "`count cover` wide: 100,000 items, a million random options";
    bench.compare(work, || ours("count", &path), PEER, || peer_count(&path))?;

    std::fs::write(&path, floor(316)?)?;
    let solved = || Ok(tally(ours("solve", &path)?, '\n'));
    let work = "`solve cover` wide: ten small tiles on 316x316";
    bench.compare(work, solved, PEER, || peer_solve(&path)).map(drop)
}

fn ours(verb: &str, path: &Path) -> Result<Measure> {
    program(backtrail(&format!("{verb} --threads 1 cover"))?.arg(path))
}

/// Replaces the answer by the number of its parts.
fn tally(measure: Measure, separator: char) -> Measure {
    Measure { answer: measure.answer.split(separator).count().to_string(), ..measure }
}

fn peer_count(path: &Path) -> Result<Measure> {
    function(|| {
        let mut search = dancing_links(path)?;
        Ok(std::iter::from_fn(|| search.search().then_some(())).count())
    })
}

/// Answers with the number of options in the first solution.
fn peer_solve(path: &Path) -> Result<Measure> {
    function(|| {
        let mut search = dancing_links(path)?;
        search.search();
        Ok(search.current_solution().ok_or("no solution")?.into_iter().count())
    })
}

/// Reads a DLX file with no colours or multiplicities, which `xcov` does not have.
fn dancing_links(path: &Path) -> Result<MrvExactCoverSearch> {
    let text = std::fs::read_to_string(path)?;
    let mut lines = text.lines().filter(|line| !line.starts_with('|'));
    let header = lines.next().ok_or("no items")?.split_whitespace();
    let primary = header.clone().take_while(|&word| word != "|").count();
    let items: HashMap<_, _> = header.filter(|&word| word != "|").zip(1..).collect();
    let mut builder = DlxBuilder::new(primary, items.len() - primary);
    let mut option = Vec::new();
    for line in lines {
        option.clear();
        option.extend(line.split_whitespace().map(|name| items[name]));
        option.sort_unstable();
        builder.add_option(&option);
    }
    Ok(MrvExactCoverSearch::new(builder.build()))
}

fn dlx(items: usize, options: &[Vec<usize>]) -> Result<String> {
    let mut text = String::new();
    for line in std::iter::once(&(0..items).collect()).chain(options) {
        line.iter().try_for_each(|item| write!(text, "{item} "))?;
        text.push('\n');
    }
    Ok(text)
}

/// A hidden partition into blocks of five, among random options. An option has a block's first item
/// only together with an item of an earlier block, which keeps the search short enough to finish.
fn planted(items: usize, options: usize) -> Result<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut all: Vec<Vec<_>> = (0..items).step_by(5).map(|at| (at..at + 5).collect()).collect();
    while all.len() < options {
        let mut option: Vec<_> = (0..5).map(|_| rng.usize(..items)).collect();
        option.sort_unstable();
        option.dedup();
        if option[0] % 5 != 0 {
            all.push(option);
        }
    }
    let mut names: Vec<_> = (0..items).collect();
    rng.shuffle(&mut names);
    rng.shuffle(&mut all);
    all.iter_mut().flatten().for_each(|item| *item = names[*item]);
    dlx(items, &all)
}

/// A square floor, for a 2x2 tile and every tile of up to three cells.
fn floor(side: usize) -> Result<String> {
    const TILES: [&[(usize, usize)]; 10] = [
        &[(0, 0), (0, 1), (1, 0), (1, 1)],
        &[(0, 0), (0, 1), (0, 2)],
        &[(0, 0), (1, 0), (2, 0)],
        &[(0, 0), (0, 1), (1, 0)],
        &[(0, 0), (0, 1), (1, 1)],
        &[(0, 0), (1, 0), (1, 1)],
        &[(0, 1), (1, 0), (1, 1)],
        &[(0, 0), (0, 1)],
        &[(0, 0), (1, 0)],
        &[(0, 0)],
    ];
    let place = |at: usize, tile: &[(usize, usize)]| -> Option<Vec<_>> {
        let cells = tile.iter().map(|(down, right)| (at / side + down, at % side + right));
        cells.map(|(row, column)| (row.max(column) < side).then_some(row * side + column)).collect()
    };
    let options = (0..side * side).flat_map(|at| TILES.map(|tile| place(at, tile))).flatten();
    dlx(side * side, &options.collect::<Vec<_>>())
}
