//! The eight rotations and reflections of a board.

use backtrail::Meter;

use super::masks::Squares;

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

/// The solutions that each of the three turns leaves in place, added up. No reflection leaves any.
pub(super) fn fixed_by_turns(n: usize, meter: &mut Meter) -> u128 {
    let centre = (n % 2) as u64;
    fill_opposite_rows(
        &mut vec![n as i64 / 2; n],
        0,
        [n / 2, n - 1, n - 1].map(|at| centre << at),
        meter,
    )
}

/// The same from `row` inwards, given the columns and the two kinds of diagonal that are taken.
fn fill_opposite_rows(board: &mut [i64], row: usize, taken: [u64; 3], meter: &mut Meter) -> u128 {
    let last = board.len() - 1;
    if row == board.len() / 2 {
        return if turned(board) == board { 3 } else { 1 };
    }
    let lines = |row: usize, column: usize| {
        [column, row + column, last - row + column].map(|at| 1u64 << at)
    };
    let attacked = taken[0] | taken[1] >> row | taken[2] >> (last - row);
    let mut found = 0;
    for bit in Squares(!attacked & ((2 << last) - 1)) {
        let column = bit.trailing_zeros() as usize;
        let (own, opposite) = (lines(row, column), lines(last - row, last - column));
        if (0..3).all(|kind| own[kind] != opposite[kind]) && meter.tick(1) {
            (board[row], board[last - row]) = (column as i64, (last - column) as i64);
            let taken = [0, 1, 2].map(|kind| taken[kind] | own[kind] | opposite[kind]);
            found += fill_opposite_rows(board, row + 1, taken, meter);
        }
    }
    found
}
