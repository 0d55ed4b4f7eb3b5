//! Packs the twelve pentominoes into a rectangle, draws one packing and counts them all.
//!
//! `cargo run --release --example polyominoes -- 5x12`
//!
//! There is an item for each piece and for each cell, and an option for each way to lay a piece.

use std::collections::BTreeSet;

use backtrail::Run;
use backtrail_problems::cover::Builder;
use backtrail_problems::{Job, Size};

type Shape = Vec<(usize, usize)>;

const PIECES: [(&str, &str); 12] = [
    ("F", ".##/##./.#."),
    ("I", "#####"),
    ("L", "####/#..."),
    ("N", "###./..##"),
    ("P", "###/##."),
    ("T", "###/.#./.#."),
    ("U", "#.#/###"),
    ("V", "#../#../###"),
    ("W", "#../##./.##"),
    ("X", ".#./###/.#."),
    ("Y", "####/.#.."),
    ("Z", "##./.#./.##"),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Size { rows, columns } = std::env::args().nth(1).as_deref().unwrap_or("6x10").parse()?;
    if rows.checked_mul(columns) != Some(60) {
        return Err("the pentominoes cover 60 cells: try 6x10, 5x12, 4x15 or 3x20".into());
    }
    let cell_name = |&(row, column): &(usize, usize)| format!("{row},{column}");
    let board: Shape = (0..rows * columns).map(|at| (at / columns, at % columns)).collect();

    let mut builder = Builder::new();
    for cell in &board {
        builder.primary(&cell_name(cell))?;
    }
    // Options are numbered in the order in which they are added, and so is this.
    let mut placements = Vec::new();
    for (piece, drawing) in PIECES {
        builder.primary(piece)?;
        for shape in orientations(drawing) {
            for (top, left) in &board {
                let cells: Shape = shape.iter().map(|(r, c)| (top + r, left + c)).collect();
                if cells.iter().all(|cell| board.contains(cell)) {
                    builder.option(cells.iter().map(cell_name).chain([piece.into()]))?;
                    placements.push((piece, cells));
                }
            }
        }
    }
    let packing = builder.build();

    let job = Job::new(&Run::new());
    if let Some(solution) = packing.solve(&job)? {
        let mut grid = vec![vec![""; columns]; rows];
        for (piece, cells) in solution.iter().map(|&option| &placements[option as usize]) {
            cells.iter().for_each(|&(row, column)| grid[row][column] = piece);
        }
        draw(&grid);
    }
    println!("{} packings, counting rotations and reflections", packing.count(&job)?);
    Ok(())
}

/// The distinct rotations and reflections of a piece, each pushed against the top and the left.
fn orientations(drawing: &str) -> BTreeSet<Shape> {
    let lines = drawing.split('/').enumerate();
    let mut shape: Shape =
        lines.flat_map(|(r, line)| line.match_indices('#').map(move |(c, _)| (r, c))).collect();
    let mut all = BTreeSet::new();
    // Transposing and flipping in turn passes through all eight symmetries of the square.
    for step in 0..8 {
        let bottom = shape.iter().map(|&(r, _)| r).max().unwrap_or(0);
        for (r, c) in &mut shape {
            (*r, *c) = if step % 2 == 0 { (*c, *r) } else { (bottom - *r, *c) };
        }
        shape.sort_unstable();
        all.insert(shape.clone());
    }
    all
}

/// Prints the letters of the pieces, with a line wherever two pieces meet.
fn draw(grid: &[Vec<&str>]) {
    const JOINTS: [char; 16] =
        [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];
    // Counted from 1, so that the margin all round is `None`.
    let at = |r: usize, c: usize| grid.get(r.checked_sub(1)?)?.get(c.checked_sub(1)?);
    for r in 0..=grid.len() {
        let (mut rule, mut letters) = (String::new(), String::new());
        for c in 0..=grid[0].len() {
            let [nw, ne, sw, se] = [at(r, c), at(r, c + 1), at(r + 1, c), at(r + 1, c + 1)];
            let [up, down, left, right] = [nw != ne, sw != se, nw != sw, ne != se].map(usize::from);
            rule.push(JOINTS[up | down << 1 | left << 2 | right << 3]);
            rule += ["   ", "───"][right];
            letters += &format!("{} {} ", [' ', '│'][down], se.unwrap_or(&" "));
        }
        println!("{}\n{}", rule.trim_end(), letters.trim_end());
    }
}
