//! Boards and pieces to be packed, as drawings or as lists of coordinates.

pub mod coordinates;
pub mod drawing;
mod headings;

use std::collections::BTreeSet;

/// The most cells of a board, or of all the pieces.
pub const MOST_CELLS: usize = 1 << 14;

/// A layer, a row and a column.
pub type Point = [i32; 3];

/// The least corner of the box around some points, and its sides.
pub fn bounding_box(points: &[Point]) -> (Point, Point) {
    let along = |k: usize| points.iter().map(move |point| point[k]);
    let corner = [0, 1, 2].map(|k| along(k).min().unwrap_or(0));
    (corner, [0, 1, 2].map(|k| along(k).max().map_or(0, |most| most - corner[k] + 1)))
}

/// The cells that share a side with this one.
pub fn neighbours(cell: Point) -> impl Iterator<Item = Point> {
    (0..6).map(move |step| {
        let mut next = cell;
        next[2 - step / 2] += if step % 2 == 0 { 1 } else { -1 };
        next
    })
}

/// The connected sets of cells, in reading order of their first.
fn regions(
    mut left: BTreeSet<Point>,
    is_joined: impl Fn(&Point, &Point) -> bool,
) -> Vec<Vec<Point>> {
    let mut regions = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut region, mut done) = (vec![first], 0);
        while let Some(&cell) = region.get(done) {
            region.extend(
                neighbours(cell)
                    .filter(|it| left.contains(it) && is_joined(&cell, it) && left.remove(it)),
            );
            done += 1;
        }
        regions.push(region);
    }
    regions
}
