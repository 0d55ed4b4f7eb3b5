//! Packing polyominoes and polycubes into a board, on the cover solver.
//!
//! A solution is the numbers of its placements, ascending. Its [data](crate::Instance::data) gives each
//! piece with its cells.
//!
//! ```
//! use backtrail_problems::Job;
//! use backtrail_problems::pack::{Board, PackOptions, Pieces, pack};
//!
//! let (board, pieces): (Board, Pieces) = ("3x3x3".parse()?, "soma".parse()?);
//! let (cubes, job) = (pack(&board, &pieces, &PackOptions::default())?, Job::new(&backtrail::Run::new()));
//! assert_eq!(cubes.distinct(&job)?.count(&job)?, 240);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod drawing;
mod methods;
mod obstacle;
mod presentation;
mod puzzle;
mod shape;
mod symmetry;
#[cfg(test)]
mod tests;
mod trace;

use std::ops::RangeInclusive;
use std::str::FromStr;

use indexmap::IndexMap;

use self::drawing::{Drawing, Drawn};
use self::methods::Packing;
use self::puzzle::{Kind, Puzzle};
use self::shape::Shape;
use crate::families::isometry::Point;
use crate::read::{counted, quoted};
use crate::{InputError, Instance};

/// The most cells of a board, or of all the pieces.
const MOST_CELLS: usize = 1 << 14;
/// The most cells of the box around a board or a piece.
const MOST_VOLUME: u64 = 1 << 20;

const SETS: [&str; 4] = ["tetrominoes", "pentominoes", "hexominoes", "soma"];

fn shape(cells: Vec<Point>, what: &str) -> Result<Shape, InputError> {
    let side = |k: usize| {
        let along = || cells.iter().map(|cell| cell[k]);
        along()
            .min()
            .zip(along().max())
            .map_or(0, |(least, most)| u64::from(most.abs_diff(least)) + 1)
    };
    Err(InputError::new(match (0..3).map(side).fold(1, u64::saturating_mul) {
        0 => format!("{what} has no cell"),
        _ if cells.len() > MOST_CELLS => format!("{what} has over {MOST_CELLS} cells"),
        1..=MOST_VOLUME => return Ok(Shape::new(cells)),
        _ => format!("the box around {what} has over {MOST_VOLUME} cells"),
    }))
}

/// The cells that are to be covered. It is parsed from a size: `ROWSxCOLUMNS`, or `LAYERSxROWSxCOLUMNS`.
#[derive(Clone, Debug)]
pub struct Board {
    shape: Shape,
    remarks: Vec<String>,
}

impl Board {
    /// A drawing, in which `.` and a space are empty and blank lines part the layers of a solid.
    pub fn read(text: &str) -> Result<Self, InputError> {
        let mut drawing = Drawing::read(text)?;
        Ok(Self { shape: shape(drawing.board()?, "the board")?, remarks: drawing.remarks })
    }

    /// Each cell is a layer, a row and a column. Solutions count each of those from the least.
    pub fn from_cells(cells: impl IntoIterator<Item = [i32; 3]>) -> Result<Self, InputError> {
        let cells = cells.into_iter().take(MOST_CELLS + 1).collect();
        Ok(Self { shape: shape(cells, "the board")?, remarks: Vec::new() })
    }
}

impl FromStr for Board {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let sides: Result<Vec<u32>, _> =
            text.split(['x', 'X', '×']).map(|it| it.trim().parse()).collect();
        let [layers, rows, columns] = match sides.as_deref() {
            Ok(&[rows, columns]) => [1, rows, columns],
            Ok(&[layers, rows, columns]) => [layers, rows, columns],
            _ => {
                return Err(InputError::new(
                    "a size is ROWSxCOLUMNS or LAYERSxROWSxCOLUMNS, such as 6x10 or 3x4x5",
                ));
            }
        }
        .map(|side| u64::from(side).min(MOST_CELLS as u64 + 1));
        let cell =
            |at: u64| [at / columns / rows, at / columns % rows, at % columns].map(|it| it as i32);
        Self::from_cells((0..layers * rows * columns).map(cell))
    }
}

/// What a board is packed with. It is parsed from the name of a set: `tetrominoes`, `pentominoes`,
/// `hexominoes` or `soma`.
#[derive(Clone, Debug)]
pub struct Pieces(Source);

#[derive(Clone, Debug)]
enum Source {
    Set(&'static str),
    Given { pieces: Vec<(String, Shape)>, joins_layers_at: Option<usize>, remarks: Vec<String> },
}

impl Pieces {
    /// A drawing. Each letter or digit is one piece, and so is each connected region of `#`.
    pub fn read(text: &str) -> Result<Self, InputError> {
        let mut drawing = Drawing::read(text)?;
        let drawn = drawing.pieces();
        let joins_layers_at = drawn.iter().find_map(|piece| piece.joins_layers_at);
        let taken: foldhash::HashSet<_> = drawn.iter().filter_map(|it| it.name.clone()).collect();
        let names = ('A'..='Z').map(String::from).chain((27..).map(|it: u32| it.to_string()));
        let mut free = names.filter(|name| !taken.contains(name));
        let named =
            |Drawn { name, cells, .. }| (name.or_else(|| free.next()).unwrap_or_default(), cells);
        let pieces = shapes(drawn.into_iter().map(named))?;
        Ok(Self(Source::Given { pieces, joins_layers_at, remarks: drawing.remarks }))
    }

    /// Each piece is a name and some cells: a layer, a row and a column.
    pub fn from_cells(
        pieces: impl IntoIterator<Item = (String, Vec<[i32; 3]>)>,
    ) -> Result<Self, InputError> {
        Ok(Self(Source::Given {
            pieces: shapes(pieces)?,
            joins_layers_at: None,
            remarks: Vec::new(),
        }))
    }
}

fn shapes(
    pieces: impl IntoIterator<Item = (String, Vec<Point>)>,
) -> Result<Vec<(String, Shape)>, InputError> {
    let (mut all, mut cells) = (Vec::new(), 0);
    for (name, own) in pieces {
        cells += own.len();
        if cells > MOST_CELLS {
            return Err(InputError::new(format!("the pieces have over {MOST_CELLS} cells")));
        }
        let shape = shape(own, &format!("piece {}", quoted(&name)))?;
        all.push((name, shape));
    }
    Ok(all)
}

impl FromStr for Pieces {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        let set = SETS.into_iter().find(|set| set.eq_ignore_ascii_case(name));
        set.map(|set| Self(Source::Set(set))).ok_or_else(|| {
            InputError::new(format!("a set of pieces is one of {}", SETS.join(", ")))
        })
    }
}

/// How the pieces may be used. At first each is used once, and may be turned over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackOptions {
    /// Whether each piece may be used any number of times.
    pub repeat: bool,
    /// How often the pieces with these names are used, whatever `repeat` says.
    pub copies: Vec<(String, RangeInclusive<u32>)>,
    /// Whether pieces on a flat board stay face up. A named set is then the one-sided set.
    pub no_flip: bool,
    /// Exactly so many cells stay empty.
    pub holes: u32,
}

/// The packings of a board. Pieces of one shape are interchangeable. A solid is rotated, never mirrored.
pub fn pack(
    board: &Board,
    Pieces(source): &Pieces,
    options: &PackOptions,
) -> Result<Instance, InputError> {
    let (is_flat, may_flip) = (board.shape.sides()[0] == 1, !options.no_flip);
    let (pieces, remarks) = match source {
        Source::Set(name) => (shape::named_set(name, may_flip).unwrap_or_default(), &[][..]),
        &Source::Given { joins_layers_at: Some(line), .. } if is_flat => {
            let why = "a blank line parts layers, so this piece is solid and the board is flat";
            return Err(InputError::at(line, format!("{why}; part flat pieces by a row of dots")));
        }
        Source::Given { pieces, remarks, .. } => (pieces.clone(), &remarks[..]),
    };
    if options.no_flip && (!is_flat || pieces.iter().any(|it| it.1.sides()[0] > 1)) {
        return Err(InputError::new(
            "--no-flip is for flat boards and pieces; a solid is never mirrored",
        ));
    }
    let (cells, count) =
        (counted(board.shape.0.len(), "cell", "cells"), counted(pieces.len(), "piece", "pieces"));
    let puzzle = Puzzle::new(&board.shape, options.kinds(pieces)?)?;
    let shapes =
        counted(puzzle.kinds.iter().filter(|kind| !kind.is_hole).count(), "shape", "shapes");
    let placements = counted(puzzle.pieces(), "placement", "placements");
    let reading =
        format!("board {}, {cells}; {count} of {shapes}, {placements}", puzzle.size_name());
    let remarks = board.remarks.iter().chain(remarks).cloned();
    Ok(Instance::new(Packing::new(puzzle)).with_remarks(remarks).with_reading(reading))
}

impl PackOptions {
    fn kinds(&self, pieces: Vec<(String, Shape)>) -> Result<Vec<Kind>, InputError> {
        for (at, (name, copies)) in self.copies.iter().enumerate() {
            let fault = if pieces.iter().all(|piece| piece.0 != *name) {
                let names =
                    Vec::from_iter(pieces.iter().take(60).map(|piece| &piece.0[..])).join(" ");
                format!("is not one of {names}")
            } else if copies.is_empty() {
                "has a range of copies that ends before it starts".into()
            } else if self.copies[..at].iter().any(|earlier| earlier.0 == *name) {
                "has its copies given twice".into()
            } else {
                continue;
            };
            return Err(InputError::new(format!("piece {} {fault}", quoted(name))));
        }
        let usual = if self.repeat { 0..=u32::MAX } else { 1..=1 };
        let mut kinds = IndexMap::<_, Vec<_>>::new();
        for (name, shape) in pieces {
            let copies = self.copies.iter().find(|own| own.0 == name).map_or(&usual, |own| &own.1);
            if *copies.end() > 0 {
                kinds
                    .entry(shape.orientations(!self.no_flip))
                    .or_default()
                    .push((name, copies.clone()));
            }
        }
        let holes = (self.holes > 0).then(|| Kind {
            names: vec![("hole".into(), self.holes..=self.holes)],
            orientations: vec![Shape::new([[0; 3]])],
            is_hole: true,
        });
        Ok(kinds
            .into_iter()
            .map(|(orientations, names)| Kind { names, orientations, is_hole: false })
            .chain(holes)
            .collect())
    }
}
