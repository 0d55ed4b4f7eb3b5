//! Values in a grid of any shape, with a rule for each pair of neighbours.
//!
//! A solution is the value of each cell in reading order, givens included.

mod symmetry;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use backtrail::InputError;
use backtrail_cp::expressions::builder::Model;
use backtrail_formats::fill::{self as reader, Square};
use backtrail_formats::read::{Cell, Grid, Size};
use backtrail_view::{Layout, Mark, Picture, Scene, Tone};
use foldhash::HashMap;
use serde_json::Value;

use super::model::Written;
use crate::families::formula::{Digit, Formula};
use crate::families::model::{Expr, Front, Modelled, Obstacle, Prepared, Wording};
use crate::family::{Offered, Symmetries};
use crate::{Error, Instance, Job};

/// The settings of a grid fill.
///
/// ```
/// # use backtrail_problems::{Job, model::fill::Fill};
/// let apart = Fill::new().values(0..=9).neighbours(8)?.rule("abs(a - b) != 1")?;
/// let instance = apart.read("#...\n....\n...#")?;
/// assert_eq!(instance.count(&Job::new(&backtrail::Run::new()))?, 1580);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Fill {
    values: Option<RangeInclusive<i64>>,
    rules: Vec<Formula>,
    diagonals: bool,
    repeat: bool,
}

impl Fill {
    /// The values from 1 to the number of cells, all different, with no rule.
    pub fn new() -> Self {
        Self::default()
    }

    /// The values that a cell may hold.
    #[must_use]
    pub fn values(self, values: RangeInclusive<i64>) -> Self {
        Self { values: Some(values), ..self }
    }

    /// Adds a condition on each pair of neighbours, where `a` comes before `b` in reading order.
    pub fn rule(mut self, rule: &str) -> Result<Self, InputError> {
        let formula = Formula::parse(rule, |word| {
            let letter = ["A", "B"].iter().position(|name| word.is(name));
            letter.map(|letter| vec![Digit::Letter(letter)]).ok_or(
                "a rule knows only the neighbours a and b; a product is written with *".into(),
            )
        });
        self.rules.push(formula.map_err(|fault| InputError::new(format!("in the rule, {fault}")))?);
        Ok(self)
    }

    /// How many neighbours a cell has: 4, as at first, or 8 with those that touch it at a corner.
    pub fn neighbours(self, neighbours: usize) -> Result<Self, InputError> {
        match neighbours {
            4 | 8 => Ok(Self { diagonals: neighbours == 8, ..self }),
            _ => Err(InputError::new(format!("a cell has 4 or 8 neighbours, not {neighbours}"))),
        }
    }

    /// Whether a value may be used more than once.
    #[must_use]
    pub fn repeat(self, repeat: bool) -> Self {
        Self { repeat, ..self }
    }

    /// The problem for a grid in which `.` is a cell, `#` is none, and a number is given.
    pub fn read(&self, text: &str) -> Result<Instance, InputError> {
        // A header or an index by itself may be givens.
        let text = &*backtrail_formats::read::without_labels(text, |_, has_both| has_both);
        let (grid, remarks) = reader::read(text)?;
        let squares = (0..grid.cells.len()).filter(|&square| grid.cells[square] != Square::Absent);
        let mut board =
            Board { squares: squares.collect(), grid, pairs: Vec::new(), obstacle: None };
        let values = self.values.clone().unwrap_or(1..=board.squares.len() as i64);
        reader::check_givens(text, &board.grid, &values)?;
        let mut input =
            vec![*values.start(), *values.end(), self.diagonals.into(), self.repeat.into()];
        input.extend([board.grid.rows, board.grid.columns].map(|side| side as i64));
        input.extend(board.grid.cells.iter().flat_map(|square| match *square {
            Square::Absent => [0, 0],
            Square::Open => [1, 0],
            Square::Given(value) => [2, value],
        }));
        input.extend(self.rules.iter().flat_map(Formula::digest));
        let givens = board.grid.cells.iter().filter(|square| matches!(square, Square::Given(_)));
        let reading = format!(
            "grid, {}, {}, {} given, values {} to {}",
            board.size(),
            backtrail_formats::read::counted(board.squares.len(), "cell", "cells"),
            givens.count(),
            values.start(),
            values.end()
        );
        let prepared = Prepared::new(self.model(&mut board, values.clone())?)?;
        let puzzle = Puzzle { prepared, input, board, rules: self.clone(), values };
        let instance = Instance::new(Modelled::new(puzzle));
        Ok(instance.with_remarks(remarks).with_reading(reading))
    }

    fn model(&self, board: &mut Board, values: RangeInclusive<i64>) -> Result<Model, InputError> {
        let mut model = Model::new();
        let Size { rows, columns } = board.size();
        // A count sweeps the variables in the order of their making, and a short frontier is best.
        let mut sweep = board.squares.clone();
        sweep.sort_by_key(|square| if columns > rows { square % columns } else { 0 });
        let mut cells: Vec<Option<Expr>> = vec![None; rows * columns];
        for square in sweep {
            cells[square] = Some(match board.grid.cells[square] {
                Square::Given(value) => model.int(value..=value),
                _ => model.int(values.clone()),
            });
        }
        let outputs: Vec<_> = cells.iter().copied().flatten().collect();
        model.outputs(&outputs);

        for formula in &self.rules {
            let condition = formula.condition(2, values.clone().into_inner(), 10)?;
            for (first, second) in board.neighbours(self.diagonals) {
                let Some((a, b)) = cells[first].zip(cells[second]) else { continue };
                let holds = condition.on(&[a, b], &mut model);
                model.require(holds);
                let pair = [first, second].map(|square| board.size().cell(square));
                board.pairs.push(pair);
                if [first, second].iter().all(|&square| board.grid.cells[square] != Square::Open)
                    && model.bounds(holds) == Some((0, 0))
                {
                    let reason =
                        format!("the givens at {} and {} break the rule", pair[0], pair[1]);
                    board.obstacle.get_or_insert(Obstacle { reason, places: vec![first, second] });
                }
            }
        }
        if !self.repeat {
            let distinct = model.all_different(&outputs);
            model.require(distinct);
            board.obstacle = board.repetition(&values).or(board.obstacle.take());
        }
        Ok(model)
    }
}

#[derive(Clone)]
struct Board {
    grid: Grid<Square>,
    /// The squares that are cells.
    squares: Vec<usize>,
    /// The two cells of each constraint that a rule made.
    pairs: Vec<[Cell; 2]>,
    obstacle: Option<Obstacle>,
}

impl Board {
    fn size(&self) -> Size {
        Size { rows: self.grid.rows, columns: self.grid.columns }
    }

    /// Each cell with each later square that it touches.
    fn neighbours(&self, diagonals: bool) -> Vec<(usize, usize)> {
        let Size { rows, columns } = self.size();
        let steps = &[(0, 1), (1, 0), (1, -1), (1, 1)][..if diagonals { 4 } else { 2 }];
        let pairs = self.squares.iter().flat_map(|&square| {
            steps.iter().filter_map(move |&(down, across)| {
                let (row, column) =
                    (square / columns + down, (square % columns).checked_add_signed(across)?);
                (row < rows && column < columns).then_some((square, row * columns + column))
            })
        });
        pairs.collect()
    }

    /// Why some value must be used twice, if that is plain.
    fn repetition(&self, values: &RangeInclusive<i64>) -> Option<Obstacle> {
        let mut seen = HashMap::default();
        for &square in &self.squares {
            if let Square::Given(value) = self.grid.cells[square]
                && let Some(earlier) = seen.insert(value, square)
            {
                let [first, second] = [earlier, square].map(|square| self.size().cell(square));
                let reason = format!("{value} is given at both {first} and {second}");
                return Some(Obstacle { reason, places: vec![earlier, square] });
            }
        }
        let (cells, values) = (self.squares.len(), values.clone().take(self.squares.len()).count());
        (values < cells).then(|| Obstacle {
            reason: format!(
                "{cells} cells need more than {values} values, unless values may repeat"
            ),
            places: Vec::new(),
        })
    }
}

struct Puzzle {
    prepared: Prepared,
    input: Vec<i64>,
    board: Board,
    rules: Fill,
    values: RangeInclusive<i64>,
}

impl Front for Puzzle {
    fn prepared(&self) -> &Prepared {
        &self.prepared
    }

    fn input(&self) -> Vec<i64> {
        self.input.clone()
    }

    fn obstacle(&self) -> Option<Obstacle> {
        self.board.obstacle.clone()
    }

    fn symmetries(&self, job: &Job) -> Offered<Symmetries> {
        self.grid_symmetries(job).map(Some).map_err(Error::into_stop)
    }

    fn written(&self) -> Written {
        let (mut board, mut givens) = (self.board.clone(), Vec::new());
        for (output, &square) in self.board.squares.iter().enumerate() {
            if let Square::Given(value) =
                std::mem::replace(&mut board.grid.cells[square], Square::Open)
            {
                givens.push((output, value));
            }
        }
        // Arithmetic that the givens kept in range may not be without them. They are then rules.
        match self.rules.model(&mut board, self.values.clone()).ok().filter(|it| it.check().is_ok())
        {
            Some(model) => Written { model, givens, constraints: Vec::new() },
            None => Written {
                model: self.prepared.model.clone(),
                givens: Vec::new(),
                constraints: Vec::new(),
            },
        }
    }
}

impl Wording for Puzzle {
    fn title(&self) -> String {
        format!("fill {}", self.board.size())
    }

    fn name(&self, output: usize) -> String {
        format!("cell {}", self.board.size().cell(self.place(output)))
    }

    fn rule(&self, constraint: usize) -> String {
        match self.board.pairs.get(constraint) {
            Some([first, second]) => format!("the rule for {first} and {second}"),
            None => "the rule that cells differ".into(),
        }
    }

    fn unit(&self, _: usize) -> String {
        "the grid".into()
    }

    fn givens_against(&self, constraint: usize, value: i64) -> Vec<usize> {
        let Board { grid, squares, pairs, .. } = &self.board;
        let is_against = |&square: &usize| match (grid.cells[square], pairs.get(constraint)) {
            (Square::Given(_), Some(pair)) => pair.contains(&self.board.size().cell(square)),
            (Square::Given(given), None) => given == value,
            _ => false,
        };
        (0..squares.len()).filter(|&output| is_against(&squares[output])).collect()
    }

    fn breach(&self, constraint: usize) -> String {
        match self.board.pairs.get(constraint) {
            Some([first, second]) => {
                format!("the rule can no longer hold for {first} and {second}")
            }
            None => "the cells can no longer all differ".into(),
        }
    }

    fn empty_scene(&self, _: usize) -> Scene {
        let mut scene = Scene::new(Layout::board(self.board.grid.rows, self.board.grid.columns));
        for (place, square) in self.board.grid.cells.iter().enumerate() {
            match square {
                Square::Open => {}
                Square::Absent => scene.set(place, Mark::new("", Tone::Wall)),
                Square::Given(value) => scene.set(place, Mark::new(value.to_string(), Tone::Given)),
            }
        }
        scene
    }

    fn place(&self, output: usize) -> usize {
        self.board.squares[output]
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        Picture::framed(&self.scene(solution))
    }

    fn data(&self, solution: &[i64]) -> Value {
        let mut squares = vec![None; self.board.grid.cells.len()];
        self.board.squares.iter().zip(solution).for_each(|(&at, &value)| squares[at] = Some(value));
        squares.chunks(self.board.grid.columns).collect()
    }
}
