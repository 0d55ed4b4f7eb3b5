//! Non-attacking rooks on a board of any shape.
//!
//! `#` is a usable square and `.` is not. A rook attacks along its whole row and column, across
//! unusable squares too. A solution is its squares in reading order, and solutions are listed in
//! lexicographic order.

mod circuit;
mod matching;
mod polynomial;
mod population;
mod reader;
mod search;
mod symmetry;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use backtrail::{Count, Decision, Outcome};
use backtrail_circuit::Compiled;
use backtrail_formats::read::Size;
use backtrail_solver::symmetry::Element;
use backtrail_solver::variables::Variable;
use backtrail_view::{Layout, Mark, Scene, Tone, Tracer};
use serde_json::Value;

pub use self::reader::{batch, board};
use self::search::Placing;
use crate::family::methods::{Formula, Walked};
use crate::family::{
    Counting, Decisions, Listing, Need, Offered, Points, Population, Presentation, Restriction,
    Scope, Solver, Symmetric, Symmetries, Tree,
};
use crate::{Job, Style, show};

/// The most rows, and the most columns.
const LONGEST_SIDE: usize = 128;

#[derive(Clone, Debug)]
struct Rooks {
    size: Size,
    /// For each row, a bit for each usable column.
    usable: Vec<u128>,
    k: usize,
}

impl Rooks {
    fn empty_scene(&self) -> Scene {
        let mut scene = Scene::new(Layout::board(self.size.rows, self.size.columns));
        for square in (0..self.size.rows * self.size.columns).filter(|&s| !self.is_usable(s)) {
            scene.set(square, Mark::new("", Tone::Wall));
        }
        scene
    }

    fn is_usable(&self, square: usize) -> bool {
        let cell = self.size.cell(square);
        self.usable.get(cell.row).is_some_and(|row| row >> cell.column & 1 == 1)
    }
}

/// The positions of the set bits, lowest first.
fn bits(mut mask: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = mask.trailing_zeros() as usize;
        mask &= mask.checked_sub(1)?;
        Some(bit)
    })
}

impl Presentation for Rooks {
    fn title(&self) -> String {
        format!("rooks {}, k = {}", self.size, self.k)
    }

    fn identity(&self) -> Vec<i64> {
        let rows = self.usable.iter().flat_map(|&row| [row as i64, (row >> 64) as i64]);
        [self.size.columns as i64, self.k as i64].into_iter().chain(rows).collect()
    }

    fn decisions(&self) -> Decisions<'_> {
        let squares =
            (0..self.size.rows * self.size.columns).filter(|&square| self.is_usable(square));
        Box::new(squares.map(|square| Variable::Copies(square).is(1)))
    }

    fn decision_name(&self, decision: Decision) -> String {
        self.size.cell(!decision.variable as usize).to_string()
    }

    fn board(&self) -> Option<Scene> {
        Some(self.empty_scene())
    }

    fn styles(&self) -> &'static [Style] {
        &[Style::Picture, Style::Line, Style::Bits]
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        show::cell_line(solution, self.size.columns, out);
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        let mut scene = self.empty_scene();
        for &square in solution {
            scene.set(square as usize, Mark::new("R", Tone::Chosen));
        }
        scene
    }

    fn data(&self, solution: &[i64]) -> Value {
        show::cell_data(solution, self.size.columns)
    }
}

impl Solver for Rooks {
    /// The one bar of a histogram is left to the formulas.
    fn circuit(&self, scope: Scope, job: &Job) -> Offered<Compiled> {
        let is_wanted = scope.are_many && scope.need != Need::Values;
        Ok(is_wanted.then(|| self.compiled(job.run.memory_limit())).flatten())
    }

    fn population(&self, within: &[Restriction], scope: Scope) -> Option<Box<dyn Population + '_>> {
        let within = Restriction::decisions(within).filter(|_| scope.are_many)?;
        Some(Box::new(population::Placed::new(self, &within)))
    }

    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Solver>> {
        let (mut narrowed, cell) = (self.clone(), self.size.cell(!decision.variable as usize));
        narrowed.usable[cell.row] &= !(1 << cell.column);
        (!holds).then(|| Arc::new(narrowed) as _)
    }

    fn plain(&self, _: &Job) -> Outcome<Box<dyn Tree + '_>> {
        Ok(Walked::plain(1, Placing::new(self, true)))
    }

    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()> {
        tracer.follow(Placing::new(self, prune))
    }

    fn has_pruning(&self) -> bool {
        true
    }

    fn counting(&self, _: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        Ok(Some(Formula::named("rook polynomial", |run| polynomial::coefficient(self, run))))
    }

    fn listing(&self, _: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        Ok(Some(Walked::named("matching", 1, matching::Guided::new(self))))
    }

    fn symmetric(&self) -> Option<&dyn Symmetric> {
        Some(self)
    }
}

impl Symmetric for Rooks {
    fn symmetries(&self, _: &Job) -> Offered<Symmetries> {
        Ok(Some(self.board_symmetries()))
    }

    fn count_fixed(
        &self,
        (_, element): (&Points, &Element),
        _: &Count,
        job: &Job,
    ) -> Offered<Count> {
        self.fixed_placements(element, &job.run).map(Some)
    }
}
