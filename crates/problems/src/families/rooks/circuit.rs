//! The placements as a circuit, row by row, whose labels are squares.
//!
//! Unlike the rook polynomial it tells like columns apart, so it is for boards that leave few in play.

use std::sync::Arc;

use backtrail_circuit::levels::{Stage, keyed};
use backtrail_circuit::{Circuit, Compiled, Draws, Says, ascending};
use backtrail_solver::variables::Variable;

use super::{Rooks, bits, polynomial};

/// The formulas take a polynomial for each square, so the circuit may have so many times the states of one.
const MOST_STATES_FOR_EACH: f64 = 256.0;
/// With its arcs and its count.
const STATE_BYTES: f64 = 512.0;

struct Row {
    rooks: Arc<Rooks>,
    number: usize,
    /// The columns of the later rows, and how many of those rows have one.
    later: (u128, usize),
}

impl Row {
    fn new(rooks: Arc<Rooks>, number: usize) -> Option<Self> {
        let later = rooks.usable.get(number + 1..)?.iter();
        let later =
            later.fold((0, 0), |(all, rows), &row| (all | row, rows + usize::from(row != 0)));
        Some(Self { rooks, number, later })
    }

    /// A bound on the states after it.
    fn states(&self) -> f64 {
        let earlier = self.rooks.usable[..=self.number].iter().fold(0, |all, row| all | row);
        let columns = f64::from((earlier & self.later.0).count_ones());
        let most = self.rooks.k.min(self.number + 1) as u32;
        let choose = |ways: &mut f64, taken: u32| {
            *ways *= (columns + 1.0 - f64::from(taken)) / f64::from(taken);
            Some(*ways)
        };
        1.0 + (1..=most).scan(1.0, choose).sum::<f64>()
    }
}

impl Stage for Row {
    /// The taken columns that still matter, and the rooks that are still to be placed.
    type State = (u128, usize);

    /// A column, or after those none.
    fn choices(&self) -> Vec<Vec<u32>> {
        let columns = self.rooks.size.columns;
        let squares = (0..columns).map(|column| vec![(self.number * columns + column) as u32]);
        squares.chain([Vec::new()]).collect()
    }

    fn expand(&self, (taken, left): Self::State, mut each: impl FnMut(usize, Option<Self::State>)) {
        let (columns, rows) = self.later;
        if left <= rows {
            each(self.rooks.size.columns, (left > 0).then_some((taken & columns, left)));
        }
        for column in
            bits(self.rooks.usable[self.number] & !taken).filter(|_| (1..=rows + 1).contains(&left))
        {
            each(column, (left > 1).then_some(((taken | 1 << column) & columns, left - 1)));
        }
    }

    fn following(&self) -> Option<Self> {
        Self::new(self.rooks.clone(), self.number + 1)
    }
}

impl Rooks {
    pub(super) fn compiled(&self, memory: usize) -> Option<Compiled> {
        let first = || Row::new(self.clone().into(), 0);
        let states = || std::iter::successors(first(), Row::following).map(|it| it.states());
        if states().sum::<f64>() > MOST_STATES_FOR_EACH * polynomial::least_work(self)
            || states().any(|level| level * STATE_BYTES > memory as f64)
        {
            return None;
        }
        let (levels, squares) =
            (keyed(Some(first()?), (0, self.k)), self.size.rows * self.size.columns);
        let decode = |own: &[u32], _: &mut Draws| ascending(own);
        let says = (0..squares).map(|square| Says::new(square, Variable::Copies(square).is(1)));
        Some(
            Compiled::new("recorded rows", (Circuit::Levels(levels), squares), decode)
                .saying(says)
                .valued(|_| 1, 0),
        )
    }
}
