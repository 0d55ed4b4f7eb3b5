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

mod methods;
mod obstacle;
mod presentation;
mod puzzle;
mod readings;
mod shape;
mod symmetry;
#[cfg(test)]
mod tests;
mod trace;

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::str::FromStr;

use backtrail::InputError;
use backtrail_formats::pack::drawing::{Drawing, Drawn};
use backtrail_formats::pack::{MOST_CELLS, coordinates};
use backtrail_formats::read::{counted, quoted, without_labels};
use indexmap::IndexMap;

use self::methods::Packing;
use self::puzzle::{Kind, Puzzle};
use self::readings::Readings;
use self::shape::Shape;
use crate::Instance;
use crate::families::isometry::Point;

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

/// A header or an index by itself may be pieces, unless the rest is drawn in `#`.
fn unlabelled(text: &str) -> Cow<'_, str> {
    without_labels(text, |_, has_both| has_both || text.contains('#'))
}

/// The cells that are to be covered. It is parsed from a size: `ROWSxCOLUMNS`, or `LAYERSxROWSxCOLUMNS`.
#[derive(Clone, Debug)]
pub struct Board {
    shape: Shape,
    remarks: Vec<String>,
}

impl Board {
    /// A drawing, in which `.` and a space are empty and blank lines part the layers of a solid; or
    /// a list of coordinates.
    pub fn read(text: &str) -> Result<Self, InputError> {
        if let Some(listed) = coordinates::read(text, true)? {
            return Self::from_cells(listed.into_iter().flat_map(|it| it.cells));
        }
        let text = unlabelled(text);
        let mut drawing = Drawing::read(&text)?;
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
    Given(Vec<(String, Shape)>),
    Drawn(Readings),
}

impl Pieces {
    /// A drawing, or a line of coordinates for each piece. In a drawing, each letter or digit is one
    /// piece, and so is each connected region of `#`. Where one letter or 0 and 1 draw them all, [`pack`]
    /// tells the pieces apart by the board.
    pub fn read(text: &str) -> Result<Self, InputError> {
        Ok(Self(match coordinates::read(text, false)? {
            Some(listed) => Source::Given(named(&listed)?),
            None => Source::Drawn(Readings::of(Drawing::read(&unlabelled(text))?)),
        }))
    }

    /// Each piece is a name and some cells: a layer, a row and a column.
    pub fn from_cells(
        pieces: impl IntoIterator<Item = (String, Vec<[i32; 3]>)>,
    ) -> Result<Self, InputError> {
        Ok(Self(Source::Given(shapes(pieces)?)))
    }
}

/// A piece without a name gets the next that is free.
fn named(drawn: &[Drawn]) -> Result<Vec<(String, Shape)>, InputError> {
    let taken: foldhash::HashSet<_> = drawn.iter().filter_map(|it| it.name.as_ref()).collect();
    let names = ('A'..='Z').map(String::from).chain((27..).map(|it: u32| it.to_string()));
    let mut free = names.filter(|name| !taken.contains(name));
    shapes(
        drawn.iter().map(|it| {
            (it.name.clone().or_else(|| free.next()).unwrap_or_default(), it.cells.clone())
        }),
    )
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
    let mut remarks = board.remarks.clone();
    let pieces = match source {
        Source::Set(name) => shape::named_set(name, may_flip).unwrap_or_default(),
        Source::Given(pieces) => pieces.clone(),
        Source::Drawn(readings) => {
            let drawn = readings.choose(&board.shape, options)?;
            let in_parts = drawn.iter().filter_map(|it| it.parts_at.zip(it.name.as_ref())).take(3);
            remarks.extend(readings.remarks.iter().cloned().chain(in_parts.map(|(line, name)| {
                format!("line {line}: {name} is drawn in parts, which are one piece")
            })));
            named(drawn)?
        }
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
