//! All the placements at once, by rook polynomials of what is left of the board.

use backtrail::{Count, Decision, Outcome, Run};
use backtrail_circuit::{Draws, Histogram, Tally, gathered};
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;

use super::{Rooks, bits, polynomial};
use crate::family::{Offered, Population};

/// Some rooks, and the board that they leave for the others, unless they cannot stand so.
#[derive(Clone)]
pub(super) struct Placed {
    squares: Solution,
    rest: Option<Rooks>,
}

impl Placed {
    pub(super) fn new(rooks: &Rooks, within: &[(Decision, bool)]) -> Self {
        let mut rest = rooks.clone();
        for cell in
            within.iter().filter(|it| !it.1).map(|it| rooks.size.cell(!it.0.variable as usize))
        {
            rest.usable[cell.row] &= !(1 << cell.column);
        }
        let required = within.iter().filter(|it| it.1).map(|it| !it.0.variable as usize);
        required.fold(Self { squares: Vec::new(), rest: Some(rest) }, |placed, square| {
            placed.with(square)
        })
    }

    fn with(&self, square: usize) -> Self {
        let rest = self.rest.clone().filter(|rest| rest.k > 0 && rest.is_usable(square)).map(
            |mut rest| {
                let cell = rest.size.cell(square);
                rest.usable.iter_mut().for_each(|row| *row &= !(1 << cell.column));
                (rest.usable[cell.row], rest.k) = (0, rest.k - 1);
                rest
            },
        );
        Self { squares: [&self.squares[..], &[square as i64]].concat(), rest }
    }

    fn ways(&self, run: &Run) -> Outcome<Count> {
        self.rest.as_ref().map_or(Ok(Count::ZERO), |rest| polynomial::coefficient(rest, run))
    }

    /// The squares of a row that are still free.
    fn free(&self, row: usize) -> Vec<usize> {
        let of = |rest: &Rooks| {
            Vec::from_iter(bits(rest.usable[row]).map(|column| row * rest.size.columns + column))
        };
        self.rest.as_ref().map_or(Vec::new(), of)
    }

    fn rows(&self) -> std::ops::Range<usize> {
        0..self.rest.as_ref().map_or(0, |rest| rest.size.rows)
    }

    /// The placement of this rank, where a row's rooks come before its staying empty.
    fn unrank(&self, mut rank: Count, run: &Run) -> Outcome<Solution> {
        let mut placed = self.clone();
        for row in self.rows() {
            for square in placed.free(row) {
                let with = placed.with(square);
                let ways = with.ways(run)?;
                if rank < ways {
                    placed = with;
                    break;
                }
                rank = rank.minus(&ways);
            }
            placed.rest.iter_mut().for_each(|rest| rest.usable[row] = 0);
        }
        placed.squares.sort_unstable();
        Ok(placed.squares)
    }
}

impl Population for Placed {
    fn name(&self) -> &'static str {
        "rook polynomial"
    }

    fn count(&self, run: &Run) -> Offered<Count> {
        self.ways(run).map(Some)
    }

    fn marginals(&self, run: &Run) -> Offered<Tally> {
        let (total, used) = (self.ways(run)?, |square: usize| Variable::Copies(square).is(1));
        let mut counts: Vec<_> =
            self.squares.iter().map(|&it| (used(it as usize), total.clone())).collect();
        for square in self.rows().flat_map(|row| self.free(row)) {
            counts.push((used(square), self.with(square).ways(run)?));
        }
        Ok(Some((total, counts)))
    }

    fn histogram(&self, run: &Run) -> Offered<Histogram> {
        let rooks = self.squares.len() + self.rest.as_ref().map_or(0, |rest| rest.k);
        Ok(Some(Histogram::of(rooks as i128, self.ways(run)?)))
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        let total = self.ways(run)?;
        let samples = if total.is_zero() { 0 } else { samples };
        gathered((0..samples).map(|_| self.unrank(draws.below(&total), run)), run).map(Some)
    }
}
