//! Which boards and starting squares have no tour. Every other has one, which `splice` builds.
//!
//! The closed case is Schwenk's theorem (1991).

use backtrail_formats::read::{Cell, Size};

/// The shorter side and the longer.
fn sides(size: Size) -> (usize, usize) {
    (size.rows.min(size.columns), size.rows.max(size.columns))
}

pub(super) fn against_closed(size: Size) -> Option<String> {
    let why = match sides(size) {
        (1, 1) => "the knight cannot move",
        (1 | 2, _) => "the knight cannot reach every square",
        (short, long) if short % 2 == 1 && long % 2 == 1 => {
            "every move changes colour, so a cycle needs an even number of squares"
        }
        (4, _) | (_, 4) => "a side of 4 allows no cycle (Schwenk's theorem)",
        (3, 6 | 8) => "a side of 3 needs another of at least 10 (Schwenk's theorem)",
        _ => return None,
    };
    Some(format!("a {size} board has no closed tour: {why}"))
}

pub(super) fn against_open(size: Size, from: Option<Cell>) -> Option<String> {
    match sides(size) {
        (1, 1) => return None,
        (1 | 2, _) | (3, 3) => {
            return Some(format!("a knight cannot reach every square of a {size} board"));
        }
        (3, 5 | 6) | (4, 4) => return Some(format!("a {size} board is too small for a tour")),
        _ => {}
    }
    let cell = from?;
    let (across, along) =
        if size.rows <= size.columns { (cell.row, cell.column) } else { (cell.column, cell.row) };
    let is_inner = |at, side| side == 4 && matches!(at, 1 | 2);
    let why = match (sides(size), across, along) {
        ((short, long), ..) if short % 2 == 1 && long % 2 == 1 && (across + along) % 2 == 1 => {
            "every move changes colour, so it must start on the corners' colour, which has one square more"
        }
        ((short, long), ..) if is_inner(across, short) || is_inner(along, long) => {
            "with a side of 4, it must start on one of the two outer lines"
        }
        ((3, 7), 1, 3) | ((3, 8), 1, 2 | 5) => "the board is too narrow",
        _ => return None,
    };
    Some(format!("no tour of a {size} board starts at {cell}: {why}"))
}
