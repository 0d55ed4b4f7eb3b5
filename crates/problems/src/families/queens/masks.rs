//! The search on bit masks, for listing: the same order, offering only the safe columns.

use backtrail::{Decision, Problem};
use backtrail_formats::read::Cell;
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;

use super::Queens;

/// From this size on, it pays to look for a later row with no safe square.
const LOOK_AHEAD_FROM: usize = 18;

/// The squares of one row that earlier queens attack: bit `c` is column `c`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attacks {
    pub(super) columns: u64,
    /// Along diagonals that run down to the right, and down to the left.
    pub(super) rightward: u64,
    pub(super) leftward: u64,
}

impl Attacks {
    /// The attacks `gap` rows on, with a queen added on the square `bit` of this row.
    #[inline]
    pub(super) fn after(self, bit: u64, gap: u32) -> Self {
        Self {
            columns: self.columns | bit,
            rightward: (self.rightward | bit) << gap,
            leftward: (self.leftward | bit) >> gap,
        }
    }

    #[inline]
    pub(super) fn all(self) -> u64 {
        self.columns | self.rightward | self.leftward
    }
}

/// The squares of `row` that none of the `fixed` queens in other rows attacks.
pub(super) fn safe_squares(n: usize, row: usize, fixed: &[Cell]) -> u64 {
    let others = fixed.iter().filter(|queen| queen.row != row);
    others.fold(u64::MAX >> (64 - n), |safe, queen| {
        let gap = queen.row.abs_diff(row) as u32;
        safe & !Attacks::default().after(1 << queen.column, gap).all()
    })
}

/// The set bits of a mask, lowest first, each as a mask of its own.
pub(super) struct Squares(pub(super) u64);

impl Iterator for Squares {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        let lowest = self.0 & self.0.wrapping_neg();
        self.0 ^= lowest;
        (lowest != 0).then_some(lowest)
    }
}

#[derive(Clone)]
pub(super) struct Masked<'a> {
    queens: &'a Queens,
    row: usize,
    /// For each row, and one past the last: the squares that the givens leave, and the attacks.
    rows: Vec<(u64, Attacks)>,
}

impl<'a> Masked<'a> {
    /// For boards of 1 to 64 rows whose givens do not clash.
    pub(super) fn new(queens: &'a Queens) -> Option<Self> {
        let n = queens.n;
        let allowed = |row| match queens.given_in(row) {
            Some(column) => 1 << column,
            None if row < n => safe_squares(n, row, &queens.givens),
            None => 0,
        };
        let rows = (0..=n).map(|row| (allowed(row), Attacks::default()));
        (1..=64).contains(&n).then(|| Self { queens, row: 0, rows: rows.collect() })
    }
}

impl Problem for Masked<'_> {
    type Move = u64;
    type Moves = Squares;
    type Solution = Solution;

    #[inline]
    fn moves(&mut self) -> Squares {
        let (allowed, attacks) = self.rows[self.row];
        Squares(allowed & !attacks.all())
    }

    #[inline(always)]
    fn make(&mut self, bit: u64) -> bool {
        let attacks = self.rows[self.row].1.after(bit, 1);
        if self.queens.n >= LOOK_AHEAD_FROM {
            let later = self.rows[self.row + 1..self.queens.n].iter().zip(0..);
            let mut safe = later.map(|((allowed, _), gap)| allowed & !attacks.after(0, gap).all());
            if safe.any(|squares| squares == 0) {
                return false;
            }
        }
        self.row += 1;
        self.rows[self.row].1 = attacks;
        true
    }

    #[inline]
    fn undo(&mut self, _: u64) {
        self.row -= 1;
    }

    #[inline(always)]
    fn is_solution(&self) -> bool {
        self.row == self.queens.n && (!self.queens.distinct || self.queens.keeps(&self.solution()))
    }

    fn solution(&self) -> Solution {
        let placed = self.rows.windows(2).map(|pair| pair[0].1.columns ^ pair[1].1.columns);
        placed.map(|bit| bit.trailing_zeros().into()).collect()
    }

    fn decision_of(&mut self, bit: u64) -> Option<Decision> {
        Some(Variable::Entry(self.row).is(bit.trailing_zeros().into()))
    }
}
