//! A board as a graph.

use arrayvec::ArrayVec;
use backtrail_formats::board;
use backtrail_formats::board::KNIGHT;
use backtrail_formats::read::Size;
use backtrail_graph::Graph;
use backtrail_routes::paths::problem::PathProblem;
use backtrail_routes::paths::query::{Ends, Query};

/// The tours of a board. Leaps away from the centre come first: that is Roth's way to break the ties
/// of Warnsdorff's rule, with which the search seldom has to turn back.
pub(super) fn tours(size: Size, ends: Ends) -> PathProblem {
    let graph = Graph::new((0..size.rows * size.columns).map(|square| {
        let cell = size.cell(square);
        let off_centre = |at: usize, side: usize| (2 * at + 1) as isize - side as isize;
        let (below, beyond) =
            (off_centre(cell.row, size.rows), off_centre(cell.column, size.columns));
        // All leaps are equally long, so the one that points most outwards lands furthest out.
        let mut keys: [_; 8] = std::array::from_fn(|at| {
            at as isize - 8 * (below * KNIGHT[at].0 + beyond * KNIGHT[at].1)
        });
        keys.sort_unstable();
        let steps = keys.map(|key| KNIGHT[key.rem_euclid(8) as usize]);
        board::neighbours(size, cell, &steps).collect::<ArrayVec<_, 8>>()
    }));
    PathProblem::new(graph, false, Query { ends, visit_all: true, max_length: None })
}
