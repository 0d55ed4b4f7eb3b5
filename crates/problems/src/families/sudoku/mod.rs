//! Sudoku of 4x4, 6x6, 9x9, 16x16 and 25x25.
//!
//! All the puzzles of one size share one compiled model, and each is only its clues, so a large batch
//! is light. Those of 9x9 have a search of their own. A solution is the value of each cell in reading order.

mod ahead;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod lanes;
#[cfg(test)]
mod tests;
mod triads;
mod vector;

use std::sync::{Arc, OnceLock};

use backtrail::{InputError, Meter, Outcome};
use backtrail_cp::expressions::builder::Model;
use backtrail_formats::read::{Size, counted};
use backtrail_formats::sudoku::reader;
use backtrail_formats::sudoku::reader::Clues;
pub use backtrail_formats::sudoku::symbols::Symbols;
use backtrail_solver::Solution;
use backtrail_view::{Layout, Mark, Picture, Scene, Tone};
use serde_json::Value;

use self::ahead::Ahead;
use crate::families::model::{Front, Modelled, Obstacle, Prepared, Wording};
use crate::family::{Finding, Offered};
use crate::{Instance, Job};

const LANES: &str = "lanes";

/// The puzzles of one text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzles {
    /// At least one.
    pub instances: Vec<Instance>,
    /// Whether each was one line, and not a grid.
    pub one_per_line: bool,
}

/// Reads one or more grids, or one puzzle on each line. `size` is the side of a grid, and is needed
/// only where sixteen lines of sixteen cells could be either.
///
/// ```
/// # use backtrail_problems::{Job, model::sudoku};
/// let puzzles = sudoku::read("....\n....\n....\n....", None)?;
/// assert_eq!(puzzles.instances[0].count(&Job::new(&backtrail::Run::new()))?, 288);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(text: &str, size: Option<usize>) -> Result<Puzzles, InputError> {
    read_as(text, size, None)
}

/// As [`read`], for a text whose `symbols` may not be plain to see.
///
/// ```
/// # use backtrail_problems::{Job, model::sudoku};
/// let puzzles = sudoku::read_as("0...\n....\n....\n....", None, Some(sudoku::Symbols::ZeroBased))?;
/// assert_eq!(puzzles.instances[0].count(&Job::new(&backtrail::Run::new()))?, 72);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_as(
    text: &str,
    size: Option<usize>,
    symbols: Option<Symbols>,
) -> Result<Puzzles, InputError> {
    let reader::Sheet { side, one_per_line, symbols, puzzles, mut remarks } =
        reader::read(text, size, symbols)?;
    let reading: Arc<str> = format!(
        "{}, {} of {side}x{side}, values {}, {}",
        if one_per_line { "lines" } else { "grids" },
        counted(puzzles.len(), "puzzle", "puzzles"),
        symbols.range(side, puzzles.iter().any(|clues| clues.has_letters)),
        counted(
            puzzles
                .iter()
                .map(|clues| clues.values.iter().filter(|&&value| value > 0).count())
                .sum(),
            "clue",
            "clues"
        )
    )
    .into();
    let sheet =
        Arc::new(Shared { rules: Rules::new(side)?, symbols, puzzles, ahead: Ahead::default() });
    let instances = (0..sheet.puzzles.len()).map(|number| {
        let sudoku = Sudoku { shared: sheet.clone(), number, has_clash: OnceLock::new() };
        let instance = Instance::new(Modelled::new(sudoku)).with_reading(reading.clone());
        instance.with_remarks(std::mem::take(&mut remarks))
    });
    Ok(Puzzles { instances: instances.collect(), one_per_line })
}

struct Rules {
    size: Size,
    /// The rows and columns of a box.
    boxes: (usize, usize),
    /// The cells of each row, then of each column, then of each box.
    units: Vec<Vec<usize>>,
    /// The three units of each cell.
    units_of: Vec<[u8; 3]>,
    prepared: Prepared,
}

impl Rules {
    fn new(side: usize) -> Result<Self, InputError> {
        let (size, boxes) =
            (Size { rows: side, columns: side }, (side.isqrt(), side / side.isqrt()));
        let (mut units, mut units_of) = (vec![Vec::new(); 3 * side], Vec::new());
        for square in 0..side * side {
            let cell = size.cell(square);
            let in_box = cell.row / boxes.0 * boxes.0 + cell.column / boxes.1;
            let own = [cell.row, side + cell.column, 2 * side + in_box];
            own.iter().for_each(|&unit| units[unit].push(square));
            units_of.push(own.map(|unit| unit as u8));
        }
        let mut model = Model::new();
        let cells: Vec<_> = (0..side * side).map(|_| model.int(1..=side as i64)).collect();
        for unit in &units {
            let members: Vec<_> = unit.iter().map(|&square| cells[square]).collect();
            let distinct = model.all_different(&members);
            model.require(distinct);
        }
        Ok(Self { size, boxes, units, units_of, prepared: Prepared::new(model)? })
    }

    fn unit_name(&self, unit: usize) -> String {
        match (unit / self.size.rows, unit % self.size.rows) {
            (0, row) => format!("row {row}"),
            (1, column) => format!("column {column}"),
            _ => format!("the box at {}", self.size.cell(self.units[unit][0])),
        }
    }
}

/// What the puzzles of one text have between them.
struct Shared {
    rules: Rules,
    symbols: Symbols,
    puzzles: Vec<Clues>,
    ahead: Ahead,
}

#[derive(Clone)]
struct Sudoku {
    shared: Arc<Shared>,
    number: usize,
    has_clash: OnceLock<bool>,
}

impl Sudoku {
    fn clues(&self) -> &Clues {
        &self.shared.puzzles[self.number]
    }

    /// Whether a value is given twice in a unit.
    fn has_clash(&self) -> bool {
        let (mut seen, mut twice) = ([0u32; 256], 0);
        for (chunk, values) in self.clues().values.chunks(64).enumerate() {
            let mut given =
                values.iter().rfold(0u64, |given, &value| given << 1 | u64::from(value > 0));
            while given != 0 {
                let at = given.trailing_zeros() as usize;
                given &= given - 1;
                for unit in self.shared.rules.units_of[64 * chunk + at] {
                    twice |= seen[usize::from(unit)] & 1 << values[at];
                    seen[usize::from(unit)] |= 1 << values[at];
                }
            }
        }
        twice != 0
    }

    /// Up to one solution of a 9x9 puzzle, or two, unless its search gives up.
    fn search(&self, wants_two: bool, job: &Job) -> Offered<Vec<Solution>> {
        let Shared { puzzles, ahead, .. } = &*self.shared;
        let found = ahead.found(puzzles, self.number, wants_two, job.resources());
        if found.guesses > 0 && !Meter::new(&job.run).tick(found.guesses) {
            job.run.check()?;
        }
        let grids = found.first.iter().chain(found.second.as_deref());
        let solutions = grids.map(|grid| grid.iter().map(|&value| value.into()).collect());
        Ok((!found.is_given_up()).then(|| solutions.collect()))
    }
}

impl Finding for Sudoku {
    fn name(&self) -> &'static str {
        LANES
    }

    fn find(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        self.search(wanted > 1, job)?
            .map_or_else(|| Modelled::new(self.clone()).find(wanted, job), Ok)
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        Modelled::new(self.clone()).accepts(solution)
    }
}

impl Front for Sudoku {
    fn prepared(&self) -> &Prepared {
        &self.shared.rules.prepared
    }

    fn givens(&self) -> Vec<(usize, i64)> {
        let clues = self.clues().values.iter().enumerate().filter(|(_, value)| **value > 0);
        clues.map(|(square, &value)| (square, value.into())).collect()
    }

    fn input(&self) -> Vec<i64> {
        vec![self.shared.rules.size.rows as i64]
    }

    fn finding(&self) -> Option<&dyn Finding> {
        (self.shared.rules.size.rows == 9).then_some(self)
    }

    fn at_most_one(&self, job: &Job) -> Offered<(&'static str, Option<Solution>)> {
        let found = self.finding().map(|_| self.search(true, job)).transpose()?.flatten();
        Ok(found.filter(|found| found.len() < 2).map(|mut found| (LANES, found.pop())))
    }

    fn obstacle(&self) -> Option<Obstacle> {
        if !self.has_clash.get_or_init(|| self.has_clash()) {
            return None;
        }
        self.shared.rules.units.iter().enumerate().find_map(|(unit, squares)| {
            let mut seen = 0u32;
            let value = |square: usize| self.clues().values[square];
            let &second = squares.iter().find(|&&square| {
                let bit = 1 << value(square) & !1;
                seen ^= bit;
                bit & !seen != 0
            })?;
            let &first = squares.iter().find(|&&square| value(square) == value(second))?;
            let (value, unit) =
                (self.text(first, value(first).into()), self.shared.rules.unit_name(unit));
            let places = vec![first, second];
            let [first, second] = [first, second].map(|square| self.shared.rules.size.cell(square));
            let reason =
                format!("the clues at {first} and {second} clash: {value} is twice in {unit}");
            Some(Obstacle { reason, places })
        })
    }
}

impl Wording for Sudoku {
    fn title(&self) -> String {
        format!("sudoku {}", self.shared.rules.size)
    }

    fn name(&self, output: usize) -> String {
        format!("cell {}", self.shared.rules.size.cell(output))
    }

    fn text(&self, _: usize, value: i64) -> String {
        self.shared.symbols.text(value, self.clues().has_letters)
    }

    fn rule(&self, constraint: usize) -> String {
        self.shared.rules.unit_name(constraint)
    }

    fn breach(&self, constraint: usize) -> String {
        format!("{} can no longer be filled", self.rule(constraint))
    }

    fn empty_scene(&self, _: usize) -> Scene {
        let (Size { rows, columns }, boxes) =
            (self.shared.rules.size, Some(self.shared.rules.boxes));
        let mut scene = Scene::new(Layout::Board {
            rows,
            columns,
            checkered: false,
            boxes,
            fences: Vec::new(),
        });
        for (square, value) in self.givens() {
            scene.set(square, Mark::new(self.text(square, value), Tone::Given));
        }
        scene
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        let characters = self.shared.symbols.characters();
        out.extend(solution.iter().map(|&value| characters[value as usize - 1]));
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        Picture::framed(&self.scene(solution))
    }

    fn data(&self, solution: &[i64]) -> Value {
        let row = |row: &[i64]| {
            row.iter().map(|&value| self.shared.symbols.number(value)).collect::<Value>()
        };
        solution.chunks(self.shared.rules.size.columns).map(row).collect()
    }
}
