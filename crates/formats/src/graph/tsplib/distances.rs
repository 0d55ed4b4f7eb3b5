//! TSPLIB's distances: whole numbers that are listed in a matrix, or computed from coordinates by the
//! formulas of Reinelt's "TSPLIB 95".

use std::ops::Range;

/// A city's coordinates; the third is 0 in the plane.
pub(super) type Point = [f64; 3];

/// How a distance follows from coordinates.
#[derive(Clone, Copy)]
pub(super) struct Metric {
    pub(super) dimensions: usize,
    pub(super) distance: fn(Point, Point) -> f64,
}

fn gaps(one: Point, other: Point) -> impl Iterator<Item = f64> {
    (0..3).map(move |axis| (one[axis] - other[axis]).abs())
}

fn squared(one: Point, other: Point) -> f64 {
    gaps(one, other).map(|gap| gap * gap).sum()
}

fn nearest(distance: f64) -> f64 {
    (distance + 0.5).floor()
}

/// Coordinates are degrees and, after the point, minutes. The published optima rest on this value
/// of pi and on degrees that are cut off, not rounded.
#[allow(clippy::approx_constant)]
fn geographical(one: Point, other: Point) -> f64 {
    let radians = |angle: f64| 3.141592 * (angle.trunc() + 5.0 * angle.fract() / 3.0) / 180.0;
    let (one, other) = (one.map(radians), other.map(radians));
    let across = (one[1] - other[1]).cos();
    let (apart, together) = ((one[0] - other[0]).cos(), (one[0] + other[0]).cos());
    let cosine = 0.5 * ((1.0 + across) * apart - (1.0 - across) * together);
    (6378.388 * cosine.clamp(-1.0, 1.0).acos() + 1.0).floor()
}

impl Metric {
    pub(super) fn named(name: &str) -> Option<Self> {
        let distance: fn(Point, Point) -> f64 = match name {
            "EUC_2D" | "EUC_3D" => |a, b| nearest(squared(a, b).sqrt()),
            "CEIL_2D" => |a, b| squared(a, b).sqrt().ceil(),
            "MAN_2D" | "MAN_3D" => |a, b| nearest(gaps(a, b).sum()),
            "MAX_2D" | "MAX_3D" => |a, b| nearest(gaps(a, b).fold(0.0, f64::max)),
            "ATT" => |a, b| (squared(a, b) / 10.0).sqrt().ceil(),
            "GEO" => geographical,
            _ => return None,
        };
        Some(Self { dimensions: if name.ends_with("3D") { 3 } else { 2 }, distance })
    }
}

/// Which entries of a matrix are listed. A triangle by columns is the other triangle by rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listed {
    Full,
    Upper { diagonal: bool },
    Lower { diagonal: bool },
}

impl Listed {
    pub(super) fn named(name: &str) -> Option<Self> {
        let diagonal = name.contains("_DIAG");
        match &name.replace("_DIAG", "")[..] {
            "FULL_MATRIX" => Some(Self::Full),
            "UPPER_ROW" | "LOWER_COL" => Some(Self::Upper { diagonal }),
            "LOWER_ROW" | "UPPER_COL" => Some(Self::Lower { diagonal }),
            _ => None,
        }
    }

    fn columns(self, row: u32, side: u32) -> Range<u32> {
        match self {
            Self::Full => 0..side,
            Self::Upper { diagonal } => row + u32::from(!diagonal)..side,
            Self::Lower { diagonal } => 0..row + u32::from(diagonal),
        }
    }

    /// The row and the column of each entry, in the file's order.
    pub(super) fn places(self, side: u32) -> impl Iterator<Item = (u32, u32)> {
        (0..side).flat_map(move |row| self.columns(row, side).map(move |column| (row, column)))
    }
}
