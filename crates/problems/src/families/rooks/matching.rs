//! Listing without dead ends: a rook is placed only if the rest can still be.
//!
//! Rooks are a matching of rows to columns, so augmenting paths decide that in polynomial time.

use backtrail::Problem;
use backtrail_formats::read::Cell;
use backtrail_solver::Solution;

use super::search::Placing;
use super::{LONGEST_SIDE, Rooks, bits};

#[derive(Clone)]
pub(super) struct Guided<'a> {
    plain: Placing<'a>,
    feasible: bool,
}

impl<'a> Guided<'a> {
    pub(super) fn new(rooks: &'a Rooks) -> Self {
        Self { plain: Placing::new(rooks, true), feasible: can_place(&rooks.usable, 0, rooks.k) }
    }
}

/// Whether `wanted` rooks fit into `rows`, outside the `taken` columns.
fn can_place(rows: &[u128], taken: u128, wanted: usize) -> bool {
    let mut matching = Matching { rows, row_of: [0; LONGEST_SIDE], free: !taken };
    let mut placed = 0;
    for row in 0..rows.len() {
        if placed >= wanted {
            break;
        }
        placed += usize::from(matching.augment(row, &mut !taken));
    }
    placed >= wanted
}

struct Matching<'a> {
    rows: &'a [u128],
    row_of: [u8; LONGEST_SIDE],
    free: u128,
}

impl Matching<'_> {
    /// Gives `row` a column, moving other rows' rooks through `unseen` columns if it must.
    fn augment(&mut self, row: usize, unseen: &mut u128) -> bool {
        let column = bits(self.rows[row] & self.free).next().or_else(|| {
            let options = self.rows[row] & *unseen;
            *unseen &= !options;
            bits(options).find(|&column| self.augment(self.row_of[column].into(), unseen))
        });
        if let Some(column) = column {
            self.free &= !(1 << column);
            self.row_of[column] = row as u8;
        }
        column.is_some()
    }
}

impl Problem for Guided<'_> {
    type Move = Cell;
    type Moves = Vec<Cell>;
    type Solution = Solution;

    fn moves(&mut self) -> Vec<Cell> {
        if self.feasible { self.plain.moves() } else { Vec::new() }
    }

    fn make(&mut self, cell: Cell) -> bool {
        if !self.plain.make(cell) {
            return false;
        }
        let Placing { rooks, placed, taken_columns, .. } = &self.plain;
        let fits = can_place(&rooks.usable[cell.row + 1..], *taken_columns, rooks.k - placed.len());
        if !fits {
            self.plain.undo(cell);
        }
        fits
    }

    fn undo(&mut self, cell: Cell) {
        self.plain.undo(cell);
    }

    fn is_solution(&self) -> bool {
        self.plain.is_solution()
    }

    fn solution(&self) -> Solution {
        self.plain.solution()
    }
}
