//! A board with its pieces, and every way to lay one.

use std::ops::RangeInclusive;

use backtrail::InputError;
use backtrail_cover::matrix::{Bounds, Matrix, Use};
use backtrail_solver::Rows;

use super::shape::Shape;
use crate::families::isometry::Point;

const MOST_PLACEMENTS: usize = 2_000_000;
/// The cells of all the placements, and of those that are tried.
const MOST_USES: usize = 32_000_000;
const MOST_TRIES: usize = 1 << 28;
const NONE: u32 = u32::MAX;

/// The pieces of one shape, which are interchangeable; or the holes.
pub(super) struct Kind {
    /// Each name, with how often it is used.
    pub(super) names: Vec<(String, RangeInclusive<u32>)>,
    pub(super) orientations: Vec<Shape>,
    pub(super) is_hole: bool,
}

impl Kind {
    pub(super) fn name(&self) -> &str {
        &self.names[0].0
    }

    pub(super) fn size(&self) -> usize {
        self.orientations[0].0.len()
    }

    /// It may be used no more often than fits into `area`, or else than it must be.
    pub(super) fn bounds(&self, area: usize) -> Bounds {
        let sum = |end: fn(&RangeInclusive<u32>) -> &u32| {
            self.names.iter().fold(0u32, |sum, own| sum.saturating_add(*end(&own.1)))
        };
        let least = sum(RangeInclusive::start);
        Bounds { least, most: sum(RangeInclusive::end).min((area / self.size()) as u32).max(least) }
    }
}

pub(super) struct Puzzle {
    pub(super) sides: Point,
    /// The board, in order along its longest side, which keeps a sweep narrow. They are the first items.
    pub(super) cells: Vec<Point>,
    /// The holes come last, as do their placements.
    pub(super) kinds: Vec<Kind>,
    /// The cells of each placement, in reading order, and its kind.
    pub(super) placements: Rows<u32>,
    pub(super) kind_of: Vec<u32>,
}

impl Puzzle {
    pub(super) fn new(board: &Shape, kinds: Vec<Kind>) -> Result<Self, InputError> {
        let (sides, mut cells, mut axes) = (board.sides(), board.0.clone(), [0, 1, 2]);
        axes.sort_by_key(|&k| -sides[k]);
        cells.sort_by_key(|cell| axes.map(|k| cell[k]));
        let mut puzzle =
            Self { sides, cells, kinds, placements: Rows::default(), kind_of: Vec::new() };
        let mut numbers = vec![NONE; sides.iter().product::<i32>() as usize];
        (0..).zip(&puzzle.cells).for_each(|(number, &cell)| numbers[puzzle.place(cell)] = number);

        let (mut placements, mut kind_of, mut tries) = (Rows::default(), Vec::new(), 0);
        for is_hole in [false, true] {
            // Each orientation with its kind, its box, its first cell, and its cells' places from its corner.
            let kinds = (0..).zip(&puzzle.kinds).filter(|it| it.1.is_hole == is_hole);
            let shapes = kinds.flat_map(|(kind, own)| {
                own.orientations.iter().map(move |shape| (kind, shape, shape.sides()))
            });
            let shapes: Vec<(u32, Point, Point, Vec<_>)> = (shapes
                .filter(|it| (0..3).all(|k| it.2[k] <= sides[k])))
            .map(|(kind, Shape(own), size)| {
                let first = own.iter().min_by_key(|cell| axes.map(|k| cell[k])).copied();
                (
                    kind,
                    size,
                    first.unwrap_or_default(),
                    own.iter().map(|&it| puzzle.place(it)).collect(),
                )
            })
            .collect();
            for cell in &puzzle.cells {
                for (kind, size, first, places) in &shapes {
                    let corner = [0, 1, 2].map(|k| cell[k] - first[k]);
                    tries += 1;
                    if (0..3).all(|k| corner[k] >= 0 && corner[k] + size[k] <= sides[k]) {
                        let own = places.iter().map(|place| numbers[puzzle.place(corner) + place]);
                        if own.clone().inspect(|_| tries += 1).all(|number| number != NONE) {
                            placements.cells.extend(own);
                            placements.end_row();
                            kind_of.push(*kind);
                        }
                    }
                }
                if kind_of.len() > MOST_PLACEMENTS
                    || placements.cells.len() > MOST_USES
                    || tries > MOST_TRIES
                {
                    return Err(InputError::new(format!(
                        "there are too many ways to lay a piece; the limit is {MOST_PLACEMENTS}, of {MOST_USES} cells in all"
                    )));
                }
            }
        }
        (puzzle.placements, puzzle.kind_of) = (placements, kind_of);
        Ok(puzzle)
    }

    /// A cell's number in reading order, within the box around the board.
    pub(super) fn place(&self, [layer, row, column]: Point) -> usize {
        ((layer * self.sides[1] + row) * self.sides[2] + column) as usize
    }

    pub(super) fn is_solid(&self) -> bool {
        self.sides[0] > 1
    }

    pub(super) fn kind(&self, placement: u32) -> &Kind {
        &self.kinds[self.kind_of[placement as usize] as usize]
    }

    /// The placements that are not holes.
    pub(super) fn pieces(&self) -> usize {
        self.kind_of.partition_point(|&kind| !self.kinds[kind as usize].is_hole)
    }

    /// An item for each cell, and for each kind whose number the cells do not settle.
    pub(super) fn matrix(&self) -> Matrix {
        let (mut matrix, area) = (Matrix::default(), self.cells.len());
        for cell in 0..area as u32 {
            matrix.items.push(&self.cell_name(cell));
            matrix.bounds.push(Some(Bounds::ONCE));
        }
        let item = |kind: &Kind| {
            let (bounds, fitting) = (kind.bounds(area), (area / kind.size()) as u32);
            let is_free = bounds.most == fitting && (bounds.least == 0 || self.kinds.len() == 1);
            (!is_free).then(|| {
                matrix.bounds.push(Some(bounds));
                matrix.items.push(&if kind.is_hole {
                    "holes".into()
                } else {
                    format!("piece {}", kind.name())
                })
            })
        };
        let items: Vec<_> = self.kinds.iter().map(item).collect();
        matrix.options.cells.reserve_exact(self.placements.cells.len() + self.kind_of.len());
        for (cells, &kind) in self.placements.iter().zip(&self.kind_of) {
            let own = cells.iter().copied().chain(items[kind as usize]);
            matrix.options.cells.extend(own.map(|item| Use { item, colour: 0 }));
            matrix.options.end_row();
        }
        matrix
    }
}
