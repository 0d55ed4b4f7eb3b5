//! The plain search in words and pictures. Without pruning it is generate and test: every queen is
//! placed unchecked, and the last one checks the whole board.

use std::ops::Range;

use backtrail::{Explain, Problem};
use backtrail_formats::read::Cell;
use backtrail_solver::Solution;
use backtrail_view::{Depict, Mark, Prospect, Scene};

use super::classes::Classes;
use super::search::Placing;
use super::{Queens, attack, cells};

/// A larger board does not show the squares that are attacked.
const LARGEST_SHADED: usize = 64;

pub(super) struct Traced<'a> {
    queens: &'a Queens,
    search: Placing<'a>,
    prune: bool,
    classes: Classes,
    /// Why the last move was refused, if that was not for an attack.
    objection: Option<String>,
}

impl<'a> Traced<'a> {
    pub(super) fn new(queens: &'a Queens, prune: bool) -> Self {
        Self {
            queens,
            search: Placing::new(queens),
            prune,
            classes: Classes::default(),
            objection: None,
        }
    }

    /// The queens of the first rows, and the other givens.
    fn on_board(&self, rows: usize) -> impl Iterator<Item = Cell> + Clone {
        let placed = &self.search.columns[..rows];
        let is_apart = |given: &Cell| placed.get(given.row) != Some(&(given.column as i64));
        cells(placed).chain(self.queens.givens.iter().copied().filter(is_apart))
    }

    fn attackers(&self, column: usize) -> impl Iterator<Item = (Cell, &'static str)> {
        let (others, cell) = (self.on_board(self.search.columns.len()), self.search.next(column));
        others.filter_map(move |other| Some((other, attack(other, cell)?)))
    }

    /// The first two queens that attack each other, with one more in this column.
    fn clash(&self, column: usize) -> Option<([Cell; 2], &'static str)> {
        let all = self.on_board(self.search.columns.len()).chain([self.search.next(column)]);
        all.clone()
            .enumerate()
            .find_map(|(at, b)| all.clone().take(at).find_map(|a| Some(([a, b], attack(a, b)?))))
    }

    fn try_to_place(&mut self, column: usize) -> bool {
        if self.prune {
            return self.search.make(column);
        }
        let fits = self.search.columns.len() + 1 < self.queens.n || self.clash(column).is_none();
        if fits {
            self.search.place(column);
        }
        fits
    }

    fn place(&self, cell: Cell) -> usize {
        self.queens.mark(cell).0
    }
}

impl Problem for Traced<'_> {
    type Move = usize;
    type Moves = Range<usize>;
    type Solution = Solution;

    fn moves(&mut self) -> Range<usize> {
        self.search.moves()
    }

    fn make(&mut self, column: usize) -> bool {
        let barred = (self.search.next(column), false);
        let is_barred = self.queens.settled().any(|square| square == barred);
        self.objection = is_barred.then(|| "it is given that this square has no queen".into());
        if is_barred || !self.try_to_place(column) {
            return false;
        } else if self.queens.distinct && self.search.columns.len() == self.queens.n {
            self.objection = self.classes.meet(self.queens, &self.search.columns);
        }
        if self.objection.is_some() {
            self.search.undo(column);
        }
        self.objection.is_none()
    }

    fn undo(&mut self, column: usize) {
        self.search.undo(column);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        self.search.solution()
    }
}

impl Explain for Traced<'_> {
    fn describe(&self, column: usize) -> String {
        format!("row {}, column {column}", self.search.columns.len())
    }

    fn refusal(&self, column: usize) -> String {
        let reason = if self.prune {
            let first = self.attackers(column).next();
            first.map(|(other, line)| format!("same {line} as the queen at {other}"))
        } else {
            let clash = self.clash(column);
            clash.map(|([a, b], line)| format!("the queens at {a} and {b} share a {line}"))
        };
        self.objection.clone().or(reason).unwrap_or_default()
    }
}

impl Depict for Traced<'_> {
    fn scene(&self) -> Scene {
        self.queens.board(self.queens.givens.iter().copied())
    }

    fn targets(&self, column: usize) -> Vec<usize> {
        vec![self.place(self.search.next(column))]
    }

    fn changes(&self, column: usize) -> Vec<(usize, Mark)> {
        vec![self.queens.mark(Cell { row: self.search.columns.len() - 1, column })]
    }

    fn conflicts(&self, column: usize) -> Vec<usize> {
        if self.prune {
            return self.attackers(column).map(|(other, _)| self.place(other)).collect();
        }
        let pair = self.clash(column).into_iter().flat_map(|(pair, _)| pair);
        pair.filter(|&cell| cell != self.search.next(column)).map(|it| self.place(it)).collect()
    }

    fn check(&self) -> String {
        if self.prune { "check that it is safe" } else { "check only a full board" }.into()
    }

    fn prospects(&self, column: Option<usize>, is_made: bool) -> Vec<Vec<Prospect>> {
        let (n, rows) = (self.queens.n, self.search.columns.len());
        if n > LARGEST_SHADED || !is_made {
            return Vec::new();
        }
        let is_attacked =
            |cell, rows| self.on_board(rows).any(|queen| attack(queen, cell).is_some());
        let is_new = |&cell: &Cell| match column {
            Some(column) => {
                attack(Cell { row: rows - 1, column }, cell).is_some()
                    && !is_attacked(cell, rows - 1)
            }
            None => is_attacked(cell, 0),
        };
        let squares = (0..n).flat_map(|row| (0..n).map(move |column| Cell { row, column }));
        vec![squares.filter(is_new).map(|cell| Prospect::Attacked(self.place(cell))).collect()]
    }
}
