//! The plain search: each rook goes on a usable square in a later row than the last.

use backtrail::{Decision, Explain, Problem};
use backtrail_formats::read::Cell;
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;
use backtrail_view::{Depict, Mark, Prospect, Scene, Tone};

use super::{Rooks, bits};

#[derive(Clone, Debug)]
pub(super) struct Placing<'a> {
    pub(super) rooks: &'a Rooks,
    /// Whether to refuse a rook that leaves too few rows for the others.
    prune: bool,
    pub(super) placed: Vec<Cell>,
    pub(super) taken_columns: u128,
}

impl<'a> Placing<'a> {
    pub(super) fn new(rooks: &'a Rooks, prune: bool) -> Self {
        Self { rooks, prune, placed: Vec::new(), taken_columns: 0 }
    }

    fn square(&self, cell: Cell) -> usize {
        cell.row * self.rooks.size.columns + cell.column
    }

    fn attacker(&self, cell: Cell) -> Option<Cell> {
        self.placed.iter().copied().find(|rook| rook.column == cell.column)
    }
}

impl Problem for Placing<'_> {
    type Move = Cell;
    type Moves = Vec<Cell>;
    type Solution = Solution;

    fn moves(&mut self) -> Vec<Cell> {
        if self.is_solution() {
            return Vec::new();
        }
        let rows = self.placed.last().map_or(0, |rook| rook.row + 1)..self.rooks.size.rows;
        rows.flat_map(|row| bits(self.rooks.usable[row]).map(move |column| Cell { row, column }))
            .collect()
    }

    fn make(&mut self, cell: Cell) -> bool {
        let too_low = self.rooks.size.rows - cell.row < self.rooks.k - self.placed.len();
        if self.taken_columns >> cell.column & 1 == 1 || (self.prune && too_low) {
            return false;
        }
        self.taken_columns |= 1 << cell.column;
        self.placed.push(cell);
        true
    }

    fn undo(&mut self, cell: Cell) {
        self.taken_columns &= !(1 << cell.column);
        self.placed.pop();
    }

    fn is_solution(&self) -> bool {
        self.placed.len() == self.rooks.k
    }

    fn solution(&self) -> Solution {
        self.placed.iter().map(|&cell| self.square(cell) as i64).collect()
    }

    fn decision_of(&mut self, cell: Cell) -> Option<Decision> {
        Some(Variable::Entry(self.placed.len()).is(self.square(cell) as i64))
    }
}

impl Explain for Placing<'_> {
    fn describe(&self, cell: Cell) -> String {
        format!("row {}, column {}", cell.row, cell.column)
    }

    fn refusal(&self, cell: Cell) -> String {
        match self.attacker(cell) {
            Some(rook) => format!("same column as the rook at {rook}"),
            None => {
                let more = self.rooks.k - self.placed.len() - 1;
                format!(
                    "too few rows left for {more} more rook{}",
                    if more == 1 { "" } else { "s" }
                )
            }
        }
    }
}

impl Depict for Placing<'_> {
    fn scene(&self) -> Scene {
        self.rooks.empty_scene()
    }

    fn targets(&self, cell: Cell) -> Vec<usize> {
        vec![self.square(cell)]
    }

    fn changes(&self, cell: Cell) -> Vec<(usize, Mark)> {
        vec![(self.square(cell), Mark::new("R", Tone::Chosen))]
    }

    fn conflicts(&self, cell: Cell) -> Vec<usize> {
        self.attacker(cell).map(|rook| self.square(rook)).into_iter().collect()
    }

    fn prospects(&self, rook: Option<Cell>, is_made: bool) -> Vec<Vec<Prospect>> {
        let Some(rook) = rook.filter(|_| is_made) else { return Vec::new() };
        let across = (0..self.rooks.size.columns).map(|column| Cell { column, ..rook });
        let down = (0..self.rooks.size.rows).map(|row| Cell { row, ..rook });
        let squares = across.chain(down).filter(|&cell| cell != rook).map(|it| self.square(it));
        vec![squares.filter(|&it| self.rooks.is_usable(it)).map(Prospect::Attacked).collect()]
    }
}
