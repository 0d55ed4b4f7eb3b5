//! A board as a graph.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::Size;
use crate::paths::board::{self, KNIGHT};
use crate::paths::course::Course;
use crate::paths::graph::Graph;
use crate::paths::query::{Ends, Query};

/// The tours of a board. Leaps away from the centre come first: that is Roth's way to break the ties
/// of Warnsdorff's rule, with which the search seldom has to turn back.
pub(super) fn tours(size: Size, ends: Ends) -> Course {
    let graph = Graph::new((0..size.rows * size.columns).map(|square| {
        let cell = size.cell(square);
        let mut steps = KNIGHT;
        let off_centre = |at: usize, step: isize, side: usize| {
            (2 * (at as i64 + step as i64) + 1 - side as i64).pow(2)
        };
        steps.sort_by_key(|&(down, right)| {
            Reverse(
                off_centre(cell.row, down, size.rows)
                    + off_centre(cell.column, right, size.columns),
            )
        });
        board::neighbours(size, cell, &steps).collect::<ArrayVec<_, 8>>()
    }));
    Course::new(graph, false, Query { ends, visit_all: true, max_length: None })
}
