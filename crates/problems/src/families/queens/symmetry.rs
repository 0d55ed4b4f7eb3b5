//! The eight rotations and reflections of a board.

use std::sync::Arc;

use crate::families::isometry;
use crate::family::{Points, Symmetries};
use crate::{Cell, Size};

/// A quarter turn clockwise of a board given as each row's column.
pub(super) fn turned(columns: &[i64]) -> Vec<i64> {
    let mut image = vec![0; columns.len()];
    for (from_bottom, &column) in columns.iter().rev().enumerate() {
        image[column as usize] = from_bottom as i64;
    }
    image
}

pub(super) fn mirrored(columns: &[i64]) -> Vec<i64> {
    columns.iter().map(|column| columns.len() as i64 - 1 - column).collect()
}

/// All eight images, the board itself first.
pub(super) fn images(columns: &[i64]) -> impl Iterator<Item = Vec<i64>> + use<> {
    let turns = std::iter::successors(Some(columns.to_vec()), |board| Some(turned(board)));
    turns.take(4).flat_map(|board| {
        let mirror = mirrored(&board);
        [board, mirror]
    })
}

/// Those that keep the givens, as permutations of decisions, for a board that is restricted by more.
pub(super) fn of_board(n: usize, givens: &[Cell]) -> Symmetries {
    let size = Size { rows: n, columns: n };
    let values = (0..n * n).map(|square| (square / n, (square % n) as i64));
    let all = isometry::of_squares(size, 0..n * n).filter(|it| {
        givens
            .iter()
            .all(|own| givens.contains(&size.cell(it.to[own.row * n + own.column] as usize)))
    });
    Symmetries::new(Points::Values(Arc::new(values.collect())), all)
}
