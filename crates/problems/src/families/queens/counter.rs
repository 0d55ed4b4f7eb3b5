//! The tuned count: first a border, then the open rows from the top, by the kernel.
//!
//! With givens there is no symmetry to use, and they take the border's place.

use std::ops::Range;
use std::sync::Arc;

use backtrail::{Approach, Count, Counter, Decision, Meter, Problem};
use backtrail_formats::read::Cell;
use backtrail_solver::variables::Variable;

use super::borders::Border;
use super::buffer::Row;
use super::kernel::{Kernel, WIDEST};
use super::masks::{Attacks, safe_squares};
use super::{Queens, symmetry};

#[derive(Clone)]
pub(super) struct Bordered<'a> {
    queens: &'a Queens,
    /// The first move picks one of these; with givens there are none, and one first move.
    classes: Arc<[(Border, u8)]>,
    /// The queens of the first move, the rows that they leave open, and their class's size.
    fixed: Vec<Cell>,
    rows: Vec<Row>,
    class_size: u8,
    /// The attacks on each open row up to the current one; empty at the root.
    trail: Vec<Attacks>,
    kernel: Kernel,
}

impl<'a> Bordered<'a> {
    /// For boards that fit the kernel and whose givens do not clash.
    pub(super) fn new(queens: &'a Queens, kernel: Kernel) -> Option<Self> {
        let symmetric = queens.is_blank();
        ((2..=WIDEST).contains(&queens.n) && (symmetric || !queens.distinct)).then(|| Self {
            queens,
            classes: if symmetric { Border::classes(queens.n).into() } else { [].into() },
            fixed: Vec::new(),
            rows: Vec::new(),
            class_size: 1,
            trail: Vec::new(),
            kernel,
        })
    }

    pub(super) fn instructions(&self) -> &'static str {
        self.kernel.instructions()
    }

    fn fix(&mut self, class: usize) {
        let n = self.queens.n;
        (self.fixed, self.class_size) = match self.classes.get(class) {
            Some(&(border, size)) => (border.queens(n).to_vec(), size),
            None => (self.queens.givens.clone(), 1),
        };
        let open: Vec<_> = (0..n).filter(|&row| self.fixed.iter().all(|q| q.row != row)).collect();
        let row = |(at, &number): (usize, &usize)| Row {
            number,
            allowed: safe_squares(n, number, &self.fixed) as u32,
            gap: open.get(at + 1).map_or(0, |next| (next - number) as u32),
        };
        self.rows = open.iter().enumerate().map(row).collect();
        let columns = self.fixed.iter().fold(u64::MAX << n, |all, queen| all | 1 << queen.column);
        self.trail.push(Attacks { columns, ..Attacks::default() });
    }

    /// The current row and the attacks on it, if there is one.
    fn here(&self) -> Option<(Row, Attacks)> {
        let attacks = *self.trail.last()?;
        Some((*self.rows.get(self.trail.len() - 1)?, attacks))
    }

    /// Whether a border that some rotation leaves in place has several completions of one kind.
    fn needs_sifting(&self) -> bool {
        self.queens.distinct && self.class_size < 8
    }

    fn is_first_under_rotation(&self) -> bool {
        let mut board = vec![0; self.queens.n];
        self.fixed.iter().for_each(|queen| board[queen.row] = queen.column as i64);
        for (row, pair) in self.rows.iter().zip(self.trail.windows(2)) {
            board[row.number] = (pair[0].columns ^ pair[1].columns).trailing_zeros().into();
        }
        let same_border =
            |image: &Vec<i64>| self.fixed.iter().all(|q| image[q.row] == q.column as i64);
        symmetry::images(&board).filter(same_border).all(|image| board <= image)
    }

    fn sift(&mut self, meter: &mut Meter) -> u64 {
        let mut found = u64::from(self.is_solution());
        let Some((row, attacks)) = self.here() else { return found };
        for bit in super::masks::Squares(u64::from(row.allowed) & !attacks.all()) {
            if !meter.tick(1) {
                break;
            }
            self.trail.push(attacks.after(bit, row.gap));
            found += self.sift(meter);
            self.trail.pop();
        }
        found
    }
}

impl Problem for Bordered<'_> {
    /// A class of borders at the root, and then a column.
    type Move = usize;
    type Moves = Range<usize>;
    type Solution = ();

    fn moves(&mut self) -> Range<usize> {
        match self.here() {
            Some(_) => 0..self.queens.n,
            None if self.trail.is_empty() && self.queens.givens.is_empty() => 0..self.classes.len(),
            None => 0..self.trail.is_empty().into(),
        }
    }

    fn make(&mut self, m: usize) -> bool {
        match self.here() {
            None => self.fix(m),
            Some((row, attacks)) if (u64::from(row.allowed) & !attacks.all()) >> m & 1 == 1 => {
                self.trail.push(attacks.after(1 << m, row.gap));
            }
            Some(_) => return false,
        }
        true
    }

    fn undo(&mut self, _: usize) {
        self.trail.pop();
    }

    fn is_solution(&self) -> bool {
        self.trail.len() == self.rows.len() + 1
            && (!self.needs_sifting() || self.is_first_under_rotation())
    }

    fn solution(&self) {}

    /// Entry `n`, past the last row, is the border that stands for the class of a solution's border.
    /// Later decisions are about the solution as it is turned to have that border.
    fn decision_of(&mut self, m: usize) -> Option<Decision> {
        let n = self.queens.n;
        let border = || self.classes.get(m).map_or(0, |(border, _)| border.code(n));
        Some(match self.here() {
            Some((row, _)) => Variable::Entry(row.number).is(m as i64),
            None => Variable::Entry(n).is(border()),
        })
    }
}

impl Counter for Bordered<'_> {
    fn approach(&mut self) -> Approach {
        if self.here().is_some() { Approach::Either } else { Approach::Descend }
    }

    fn weight(&self) -> Count {
        if self.queens.distinct { Count::ONE } else { u64::from(self.class_size).into() }
    }

    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        match self.here() {
            Some((_, attacks)) if !self.needs_sifting() => {
                self.kernel.count(&self.rows[self.trail.len() - 1..], attacks, meter)
                    * self.weight()
            }
            _ => self.weight() * self.sift(meter),
        }
    }
}
