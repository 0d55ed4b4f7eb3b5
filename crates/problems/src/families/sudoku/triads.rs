//! Propagation on sixteen 9x9 grids at once, one in each lane of a vector.
//!
//! A *triad* is the three cells that a box shares with a row or a column, as in Tom Dillon's tdoku. A
//! value is *required* in a triad if one of its cells is down to that value, if its cells have
//! only three between them, or if the rest of its line or of its box has no place for it. It then leaves
//! the rest of both, and where two triads that require it cross, it takes the cell. That covers naked
//! and hidden singles and locked candidates.

use super::vector::{Lanes, Vector};

pub(super) const CELLS: usize = 81;
/// A set of values has bit 0 for 1, up to bit 8 for 9.
pub(super) const ALL: u16 = 0x1ff;

/// After the cells in reading order come the values that each triad requires, and then those that it
/// has no place for. Triads go by direction (across, down), by box, and by their place in the box.
const REQUIRED: usize = CELLS;
const ABSENT: usize = REQUIRED + 54;
pub(super) const SETS: usize = ABSENT + 54;

pub(super) type Grids = [Lanes; SETS];

/// What one pass showed, with a bit for each grid.
pub(super) struct Pass {
    /// Another pass may deduce more. Otherwise no two solved cells clash.
    pub(super) changed: u32,
    /// There is no solution.
    pub(super) failed: u32,
}

/// Forgets what the triads say of the grids that have all ones in `replaced`, whose cells are new.
#[inline(always)]
pub(super) fn reset_triads<V: Vector>(grids: &mut Grids, replaced: &Lanes) {
    for set in &mut grids[CELLS..] {
        *set = V::load(set).without(V::load(replaced)).lanes();
    }
}

/// Revises each box in turn.
#[inline(always)]
pub(super) fn propagate<V: Vector>(grids: &mut Grids) -> Pass {
    let (mut changed, mut failed) = (V::all(0), V::all(0));
    for band in 0..3 {
        revise(grids, band, 0, &mut changed, &mut failed);
        revise(grids, band, 1, &mut changed, &mut failed);
        revise(grids, band, 2, &mut changed, &mut failed);
    }
    Pass { changed: changed.occupied(), failed: failed.occupied() }
}

#[inline(always)]
fn revise<V: Vector>(
    grids: &mut Grids,
    band: usize,
    stack: usize,
    changed: &mut V,
    failed: &mut V,
) {
    let triads =
        |down: usize, band: usize, stack: usize| 27 * down + 9 * (band % 3) + 3 * (stack % 3);
    let own = [triads(0, band, stack), triads(1, band, stack)];
    let in_line = [
        [triads(0, band, stack + 1), triads(0, band, stack + 2)],
        [triads(1, band + 1, stack), triads(1, band + 2, stack)],
    ];
    let none = [[V::all(0); 3]; 2];
    let (mut required, mut barred) = (none, none);
    for down in 0..2 {
        let [a, b] = in_line[down];
        for at in 0..3 {
            required[down][at] = V::load(&grids[REQUIRED + own[down] + at])
                | V::load(&grids[ABSENT + a + at]) & V::load(&grids[ABSENT + b + at]);
        }
        for at in 0..3 {
            barred[down][at] = V::load(&grids[REQUIRED + a + at])
                | V::load(&grids[REQUIRED + b + at])
                | required[down][(at + 1) % 3]
                | required[down][(at + 2) % 3];
        }
    }

    let (mut present, mut solved, mut least) = (none, none, V::all(ALL));
    for row in 0..3 {
        for column in 0..3 {
            let cell = &mut grids[27 * band + 9 * row + 3 * stack + column];
            let hidden = required[0][row] & required[1][column];
            let values = (V::load(cell) & (hidden | hidden.zeros()))
                .without(barred[0][row] | barred[1][column]);
            (*cell, least) = (values.lanes(), least.least(values));
            let single = values & values.without_lowest().zeros();
            (present[0][row], solved[0][row]) = (present[0][row] | values, solved[0][row] | single);
            (present[1][column], solved[1][column]) =
                (present[1][column] | values, solved[1][column] | single);
        }
    }

    *failed = *failed | least.zeros();
    for down in 0..2 {
        let [a, b, c] = present[down];
        let absent = [a ^ V::all(ALL), b ^ V::all(ALL), c ^ V::all(ALL)];
        for at in 0..3 {
            let present = present[down][at];
            let is_triple = present.without_lowest().without_lowest().without_lowest().zeros();
            let now = required[down][at]
                | solved[down][at]
                | present & is_triple
                | absent[(at + 1) % 3] & absent[(at + 2) % 3];
            *failed = *failed | now & absent[at];
            *changed = *changed | now ^ V::load(&grids[REQUIRED + own[down] + at]);
            grids[REQUIRED + own[down] + at] = now.lanes();
            grids[ABSENT + own[down] + at] = absent[at].lanes();
        }
    }
}

/// What stands in place of a branching cell for a grid that is solved, and for one with no cell of two values.
pub(super) const SOLVED: u16 = 127;
const NO_PAIR: u16 = SOLVED - 1;

/// For each grid, the cell of two values whose row, column and box have the most unsolved cells.
#[inline(always)]
pub(super) fn branching_cells<V: Vector>(grids: &Grids) -> Lanes {
    // A cell's rank has that number above the cell's own seven bits.
    let (mut rows, mut columns, mut boxes) = ([V::all(0); 9], [V::all(0); 9], [V::all(0); 9]);
    let mut pairs = [V::all(0); CELLS];
    for row in 0..9 {
        for column in 0..9 {
            let rest = V::load(&grids[9 * row + column]).without_lowest();
            pairs[9 * row + column] = rest.without_lowest().zeros().without(rest.zeros());
            let open = V::all(128).without(rest.zeros());
            let in_box = row / 3 * 3 + column / 3;
            (rows[row], columns[column]) = (rows[row].plus(open), columns[column].plus(open));
            boxes[in_box] = boxes[in_box].plus(open);
        }
    }
    let mut open = V::all(0);
    for row in rows {
        open = open | row;
    }
    let (mut best, mut cell) = (V::all(NO_PAIR) | open.zeros() & V::all(SOLVED), V::all(0));
    for row in 0..9 {
        for column in 0..9 {
            let rank = rows[row].plus(columns[column]).plus(boxes[row / 3 * 3 + column / 3]) | cell;
            (best, cell) = (best.greatest(rank & pairs[9 * row + column]), cell.plus(V::all(1)));
        }
    }
    (best & V::all(127)).lanes()
}
