//! The plain search: a queen for each row in turn, trying every column.

use std::ops::Range;

use backtrail::{Decision, Problem};
use backtrail_formats::read::Cell;
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;

use super::Queens;

#[derive(Clone, Debug)]
pub(super) struct Placing<'a> {
    queens: &'a Queens,
    pub(super) columns: Vec<i64>,
    /// How many queens, given or placed, stand on each column and diagonal.
    lines: Vec<u32>,
}

/// The numbers of the column and the two diagonals through a cell, all below `5 * n`.
pub(super) fn lines(n: usize, cell: Cell) -> [usize; 3] {
    [cell.column, n + cell.row + cell.column, 4 * n + cell.row - cell.column]
}

impl<'a> Placing<'a> {
    pub(super) fn new(queens: &'a Queens) -> Self {
        let mut taken = vec![0; 5 * queens.n];
        queens.givens.iter().flat_map(|&cell| lines(queens.n, cell)).for_each(|at| taken[at] += 1);
        Self { queens, columns: Vec::new(), lines: taken }
    }

    pub(super) fn next(&self, column: usize) -> Cell {
        Cell { row: self.columns.len(), column }
    }

    /// Puts the next queen down, attacked or not.
    #[inline]
    pub(super) fn place(&mut self, column: usize) {
        lines(self.queens.n, self.next(column)).iter().for_each(|&line| self.lines[line] += 1);
        self.columns.push(column as i64);
    }
}

impl Problem for Placing<'_> {
    type Move = usize;
    type Moves = Range<usize>;
    type Solution = Solution;

    fn moves(&mut self) -> Range<usize> {
        match self.queens.given_in(self.columns.len()) {
            Some(column) => column..column + 1,
            None if self.columns.len() < self.queens.n => 0..self.queens.n,
            None => 0..0,
        }
    }

    fn make(&mut self, column: usize) -> bool {
        let cell = self.next(column);
        let own = lines(self.queens.n, cell);
        let itself = u32::from(self.queens.given_in(cell.row).is_some());
        let row_is_shared = itself > 0
            && self.queens.givens.iter().filter(|given| given.row == cell.row).count() > 1;
        if row_is_shared || own.iter().any(|&line| self.lines[line] > itself) {
            return false;
        }
        self.place(column);
        true
    }

    fn undo(&mut self, column: usize) {
        self.columns.pop();
        lines(self.queens.n, self.next(column)).iter().for_each(|&line| self.lines[line] -= 1);
    }

    fn is_solution(&self) -> bool {
        self.columns.len() == self.queens.n && self.queens.keeps(&self.columns)
    }

    fn solution(&self) -> Solution {
        self.columns.clone()
    }

    fn decision_of(&mut self, column: usize) -> Option<Decision> {
        Some(Variable::Entry(self.columns.len()).is(column as i64))
    }
}
