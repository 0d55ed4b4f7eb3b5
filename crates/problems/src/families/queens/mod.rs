//! `n` queens on an `n` by `n` board, no two attacking each other.
//!
//! A solution is each row's column, and solutions are listed in lexicographic order.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod borders;
mod buffer;
mod classes;
mod counter;
mod join;
mod kernel;
mod masks;
mod search;
mod shortcut;
mod symmetry;
#[cfg(test)]
mod tests;
mod trace;

use std::sync::Arc;

use backtrail::{Decision, InputError, Outcome, Reason};
use backtrail_circuit::Histogram;
use backtrail_formats::read::{Cell, Size};
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;
use backtrail_view::{Layout, Mark, Scene, Tone, Tracer};
use serde_json::Value;

use self::counter::Bordered;
use self::join::{JOIN, Joined, Routines, Splits};
use self::kernel::Kernel;
use self::masks::Masked;
use self::search::Placing;
use self::trace::Traced;
use super::isometry;
use crate::family::methods::{Tuned, Walked};
use crate::family::{
    Counting, Decisions, Family, Finding, Listing, Offered, Points, Premise, Premises,
    Presentation, Solver, Symmetric, Symmetries, Tree,
};
use crate::{Instance, Job, Style, show};

const LARGEST: usize = 1_000_000;
const LARGEST_DRAWN: usize = 2000;
/// The most rows without a given queen that an exhaustive search takes on.
const MOST_OPEN_ROWS: usize = 64;

/// An n-queens problem, to be made an [`Instance`].
///
/// ```
/// use backtrail_problems::{Cell, Job, queens::Queens};
///
/// let job = Job::new(&backtrail::Run::new());
/// assert_eq!(Queens::new(8).distinct(true).build()?.count(&job)?, 12);
/// assert_eq!(Queens::new(8).given(Cell { row: 0, column: 0 }).build()?.count(&job)?, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Queens {
    n: usize,
    distinct: bool,
    /// In reading order and without repeats, once this is an instance.
    givens: Vec<Cell>,
    /// Likewise the squares that must stay empty. Only a `distinct` problem has any.
    barred: Vec<Cell>,
}

impl Queens {
    /// `n` queens, for `n` up to a million.
    pub fn new(n: usize) -> Self {
        Self { n, distinct: false, givens: Vec::new(), barred: Vec::new() }
    }

    /// Of solutions that are rotations or reflections of each other, keeps only the first.
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// Requires a queen on `cell`.
    pub fn given(mut self, cell: Cell) -> Self {
        self.givens.push(cell);
        self
    }

    /// Checks the size and that the givens are on the board.
    pub fn build(self) -> Result<Instance, InputError> {
        if self.n > LARGEST {
            return Err(InputError::new(format!(
                "{} queens are too many; the most is {LARGEST}",
                self.n
            )));
        }
        let size = Size { rows: self.n, columns: self.n };
        self.givens.iter().try_for_each(|&cell| size.locate(cell, "the given queen").map(drop))?;
        let is_folded = self.distinct;
        let mut instance = Instance::new(self.tidied());
        instance.is_folded = is_folded;
        Ok(instance)
    }

    fn tidied(mut self) -> Self {
        for cells in [&mut self.givens, &mut self.barred] {
            cells.sort_unstable();
            cells.dedup();
        }
        self
    }

    /// Whether nothing is said of any square, so that every rotation and reflection keeps it.
    fn is_blank(&self) -> bool {
        self.givens.is_empty() && self.barred.is_empty()
    }

    /// Each square that is given or barred, and whether it has a queen.
    fn settled(&self) -> impl Iterator<Item = (Cell, bool)> {
        let givens = self.givens.iter().map(|&cell| (cell, true));
        givens.chain(self.barred.iter().map(|&cell| (cell, false)))
    }

    fn settling(mut self, squares: impl Iterator<Item = (Cell, bool)>) -> Arc<dyn Family> {
        for (cell, has_queen) in squares {
            if has_queen { &mut self.givens } else { &mut self.barred }.push(cell);
        }
        Arc::new(self.tidied())
    }

    fn given_in(&self, row: usize) -> Option<usize> {
        let at = self.givens.binary_search_by_key(&row, |cell| cell.row).ok()?;
        Some(self.givens[at].column)
    }

    fn agrees_with_givens(&self, columns: &[i64]) -> bool {
        self.settled()
            .all(|(cell, has_queen)| (columns[cell.row] == cell.column as i64) == has_queen)
    }

    /// Whether a solution is wanted: always, or under `distinct` if it is the first of its kind.
    fn keeps(&self, columns: &[i64]) -> bool {
        !self.distinct || self.first_of_its_kind(columns) == columns
    }

    fn first_of_its_kind(&self, columns: &[i64]) -> Vec<i64> {
        let images = symmetry::images(columns).filter(|image| self.agrees_with_givens(image));
        images.min().unwrap_or_default()
    }

    /// Whether the count is a join. Every shard of a count must choose alike, whatever its memory.
    fn is_joined(&self, job: &Job) -> bool {
        let is_whole = job.shard.is_none() && job.checkpoint.is_none();
        let fits = || {
            job.shard.is_some()
                || Splits::least_memory(self.n, job.threads) <= job.run.memory_limit()
        };
        self.is_blank()
            && join::SIZES.contains(&self.n)
            && (is_whole || !self.distinct)
            && (job.names(JOIN) || job.method_id.is_none() && join::pays(self.n) && fits())
    }

    fn check_searchable(&self) -> Result<(), Reason> {
        if self.n.saturating_sub(self.givens.len()) <= MOST_OPEN_ROWS {
            return Ok(());
        }
        Err(Reason::failed(InputError::new(format!(
            "{} is too large to search: the most is {MOST_OPEN_ROWS} open rows, though solve \
             finds one solution at any size",
            self.title()
        ))))
    }

    fn board(&self, queens: impl IntoIterator<Item = Cell>) -> Scene {
        let n = self.n;
        let mut scene = Scene::new(match n {
            ..=LARGEST_DRAWN => Layout::chessboard(n, n),
            _ => Layout::Table { labels: (0..n).map(|row| format!("row {row}")).collect() },
        });
        for cell in queens {
            let (place, mark) = self.mark(cell);
            scene.set(place, mark);
        }
        scene
    }

    fn mark(&self, cell: Cell) -> (usize, Mark) {
        let tone =
            if self.givens.binary_search(&cell).is_ok() { Tone::Given } else { Tone::Chosen };
        match self.n {
            ..=LARGEST_DRAWN => (cell.row * self.n + cell.column, Mark::new("Q", tone)),
            _ => (cell.row, Mark::new(cell.column.to_string(), tone)),
        }
    }
}

/// The line on which two queens attack each other, if they do.
fn attack(a: Cell, b: Cell) -> Option<&'static str> {
    match (a.row.abs_diff(b.row), a.column.abs_diff(b.column)) {
        (0, 0) => None,
        (0, _) => Some("row"),
        (_, 0) => Some("column"),
        (rows, columns) => (rows == columns).then_some("diagonal"),
    }
}

fn square(decision: Decision) -> Cell {
    Cell { row: decision.variable as usize, column: decision.low as usize }
}

fn cells(columns: &[i64]) -> impl Iterator<Item = Cell> + Clone {
    columns.iter().enumerate().map(|(row, &column)| Cell { row, column: column as usize })
}

impl Presentation for Queens {
    fn title(&self) -> String {
        let distinct = if self.distinct { ", distinct" } else { "" };
        match self.givens.len() {
            0 => format!("queens {}{distinct}", self.n),
            given => format!("queens {}{distinct}, {given} given", self.n),
        }
    }

    fn identity(&self) -> Vec<i64> {
        let row = |cell: Cell, has_queen| if has_queen { cell.row } else { !cell.row };
        let givens =
            self.settled().flat_map(|(cell, has_queen)| [row(cell, has_queen), cell.column]);
        [self.n, self.distinct.into()].into_iter().chain(givens).map(|x| x as i64).collect()
    }

    fn decisions(&self) -> Decisions<'_> {
        let row = |row| (0..self.n as i64).map(move |column| Variable::Entry(row).is(column));
        Box::new((0..self.n).flat_map(row))
    }

    fn decision_name(&self, decision: Decision) -> String {
        format!("{},{}", decision.variable, decision.low)
    }

    fn decisions_named(&self, names: &[&str]) -> Vec<Option<Decision>> {
        let named = |name: &&str| {
            let cell =
                name.parse::<Cell>().ok().filter(|cell| cell.row.max(cell.column) < self.n)?;
            Some(Variable::Entry(cell.row).is(cell.column as i64))
        };
        names.iter().map(named).collect()
    }

    fn board(&self) -> Option<Scene> {
        (self.n <= LARGEST_DRAWN).then(|| Queens::board(self, self.givens.iter().copied()))
    }

    fn places(&self, decision: Decision) -> Vec<(usize, Option<String>)> {
        vec![(decision.variable as usize * self.n + decision.low as usize, None)]
    }

    fn styles(&self) -> &'static [Style] {
        match self.n {
            ..=LARGEST_DRAWN => &[Style::Picture, Style::Line, Style::Bits],
            _ => &[Style::Line],
        }
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        show::spaced(solution.iter().copied(), out, show::number);
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        self.board(cells(solution))
    }

    fn data(&self, solution: &[i64]) -> Value {
        solution.into()
    }
}

impl Solver for Queens {
    fn histogram(&self, job: &Job) -> Offered<Histogram> {
        crate::family::methods::one_bar(self, self.n as i128, job)
    }

    /// The kernel is so much faster than a listing that a count for each square beats one.
    fn counts_one_by_one(&self) -> bool {
        self.distinct || self.n > kernel::WIDEST
    }

    fn varied(&self, seed: u64, job: &Job) -> Offered<Solution> {
        if self.barred.is_empty() { self.repaired(seed, job) } else { Ok(None) }
    }

    fn premises(&self, _: bool) -> Option<Box<dyn Premises + '_>> {
        Some(Box::new(self))
    }

    /// Under `distinct`, a given would change which solution stands for its kind.
    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Solver>> {
        (holds && !self.distinct)
            .then(|| self.clone().settling([(square(decision), true)].into_iter()) as _)
    }

    fn plain(&self, _: &Job) -> Outcome<Box<dyn Tree + '_>> {
        self.check_searchable()?;
        Ok(Walked::plain(1, Placing::new(self)))
    }

    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()> {
        tracer.follow(Traced::new(self, prune))
    }

    fn has_pruning(&self) -> bool {
        true
    }

    fn obstacle(&self) -> Option<String> {
        let mut lines = std::collections::HashMap::new();
        self.givens.iter().find_map(|&b| {
            let own = [b.row, b.column, b.row + b.column, b.row + self.n - b.column];
            let a = own.into_iter().enumerate().find_map(|line| lines.insert(line, b))?;
            Some(format!("the given queens at {a} and {b} share a {}", attack(a, b)?))
        })
    }

    fn counting(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        if self.is_joined(job) {
            let routines = Routines::available().next().expect("the portable ones run anywhere");
            job.note("instructions", routines.instructions);
            let splits = Splits::new(self.n, routines, job.resources())?;
            return Ok(Some(Box::new(Joined { splits, is_distinct: self.distinct })));
        }
        let counter = job.allows("kernel").then(|| Bordered::new(self, Kernel::fastest()));
        let Some(counter) = counter.flatten() else {
            return Ok(Masked::new(self).map(|masked| Walked::named("masks", 1, masked) as _));
        };
        job.note("instructions", counter.instructions());
        Ok(Some(Tuned::named("kernel", 1, counter)))
    }

    fn listing(&self, _: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        Ok(Masked::new(self).map(|masked| Walked::named("masks", 1, masked) as _))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        (self.n > shortcut::LARGEST_SEARCHED && self.barred.is_empty()).then_some(self)
    }

    fn symmetric(&self) -> Option<&dyn Symmetric> {
        Some(self)
    }
}

impl Symmetric for Queens {
    fn symmetries(&self, _: &Job) -> Offered<Symmetries> {
        let size = Size { rows: self.n, columns: self.n };
        let squares =
            || (0..self.n * self.n).map(|it| (it / self.n, (it % self.n) as i64)).collect();
        let all = || {
            Symmetries::new(
                Points::Values(Arc::new(squares())),
                isometry::of_squares(size, 0..self.n * self.n),
            )
        };
        Ok((self.is_blank() && !self.distinct && self.n <= MOST_OPEN_ROWS).then(all))
    }

    fn folded(&self, decisions: &[(Decision, bool)]) -> Option<Arc<dyn Family>> {
        let squares = decisions.iter().map(|&(decision, holds)| (square(decision), holds));
        Some(self.clone().distinct(true).settling(squares))
    }
}

impl Premises for &Queens {
    fn all(&self) -> Vec<Premise> {
        let premise = |(cell, has_queen): (Cell, bool)| {
            Premise::Decided(Variable::Entry(cell.row).is(cell.column as i64), has_queen)
        };
        self.settled().map(premise).collect()
    }

    fn keeping(&self, kept: &[usize]) -> Outcome<Arc<dyn Solver>> {
        let all: Vec<_> = self.settled().collect();
        Ok(Queens::new(self.n).distinct(self.distinct).settling(kept.iter().map(|&at| all[at])))
    }
}
