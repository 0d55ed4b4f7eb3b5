//! Each family's constructor, over plain data that pickles.

use std::str::FromStr;

use backtrail_problems::arrange::{self, Items};
use backtrail_problems::model::equation::Equation;
use backtrail_problems::model::fill::Fill;
use backtrail_problems::paths::{self, Decimal, MazeOptions, Moves};
use backtrail_problems::queens::Queens;
use backtrail_problems::{self as problems, Cell, InputError, Size};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::invalid;
use crate::instance::Instance;

/// A tuple or a list of two.
type Pair<T = usize> = [T; 2];

fn cell([row, column]: Pair) -> Cell {
    Cell { row, column }
}

fn size([rows, columns]: Pair) -> Size {
    Size { rows, columns }
}

pub(crate) fn made(instance: Result<problems::Instance, InputError>) -> PyResult<Instance> {
    instance.map(Instance::from).map_err(invalid)
}

pub(crate) fn parsed<T: FromStr<Err = InputError>>(name: Option<&str>) -> PyResult<Option<T>> {
    name.map(str::parse).transpose().map_err(invalid)
}

#[pyfunction]
pub(crate) fn decode(data: &[u8]) -> PyResult<String> {
    problems::decode(data).map_err(invalid)
}

#[pyfunction]
pub(crate) fn queens(n: usize, distinct: bool, given: Vec<Pair>) -> PyResult<Instance> {
    made(given.into_iter().map(cell).fold(Queens::new(n).distinct(distinct), Queens::given).build())
}

#[pyfunction]
pub(crate) fn rooks(text: &str, k: usize) -> PyResult<Instance> {
    made(problems::rooks::board(text, k))
}

/// `items` is their number, or their names.
#[pyfunction]
pub(crate) fn arrangements(
    items: &Bound<'_, PyAny>,
    ordered: bool,
    k: Option<usize>,
) -> PyResult<Instance> {
    let items = match items.extract::<Vec<String>>() {
        Ok(names) => Items::named(names),
        Err(_) => Items::up_to(items.extract()?),
    };
    made(items.map(|items| match (ordered, k) {
        (true, k) => arrange::permutations(items, k),
        (false, Some(k)) => arrange::combinations(items, k),
        (false, None) => arrange::subsets(items),
    }))
}

/// `grid` is text, a list of rows as bytes, or the size of an open grid as a tuple.
#[pyfunction(signature = (grid, start, goal, moves, max_length, goals = None, format = None))]
pub(crate) fn maze(
    grid: &Bound<'_, PyAny>,
    start: Option<Pair>,
    goal: Option<Pair>,
    moves: &str,
    max_length: Option<usize>,
    goals: Option<Vec<Pair>>,
    format: Option<&str>,
) -> PyResult<Instance> {
    let mut options = MazeOptions::default();
    (options.from, options.to, options.max_length) = (start.map(cell), goal.map(cell), max_length);
    options.also_to = goals.into_iter().flatten().map(cell).collect();
    options.format = parsed(format)?;
    options.moves = match moves {
        "4" => Moves::Four,
        "8" => Moves::Eight,
        "knight" => Moves::Knight,
        _ => return Err(invalid("moves must be 4, 8 or 'knight'")),
    };
    made(if let Ok(text) = grid.cast::<PyString>() {
        paths::maze(text.to_str()?, &options)
    } else if let Ok(rows) = grid.extract::<Vec<Vec<u8>>>() {
        paths::maze_from_rows(&rows, &options)
    } else {
        paths::open_maze(size(grid.extract()?), &options)
    })
}

pub(crate) fn decimals(numbers: Option<Vec<String>>) -> PyResult<Option<Vec<Decimal>>> {
    let parsed = numbers.map(|numbers| numbers.iter().map(|number| number.parse()).collect());
    parsed.transpose().map_err(|error: InputError| invalid(error))
}

#[pyfunction]
pub(crate) fn knight(board: Pair, start: Option<Pair>, closed: bool) -> PyResult<Instance> {
    made(paths::knight(size(board), start.map(cell), closed))
}

#[pyfunction]
pub(crate) fn cover(
    primary: Vec<(String, Pair<u32>)>,
    secondary: Vec<String>,
    options: Vec<Vec<(String, Option<String>)>>,
    costs: Option<Vec<String>>,
) -> PyResult<Instance> {
    let mut builder = problems::cover::Builder::new();
    for (name, [least, most]) in primary {
        builder.primary_within(&name, least..=most).map_err(invalid)?;
    }
    for name in secondary {
        builder.secondary(&name).map_err(invalid)?;
    }
    for option in options {
        let uses = option.iter().map(|(item, colour)| (item.as_str(), colour.as_deref()));
        builder.coloured_option(uses).map_err(invalid)?;
    }
    match decimals(costs)? {
        Some(costs) => made(builder.build_with_costs(&costs)),
        None => Ok(builder.build().into()),
    }
}

#[pyfunction]
pub(crate) fn cover_text(text: &str) -> PyResult<Instance> {
    made(problems::cover::read(text))
}

#[pyfunction]
pub(crate) fn equation(
    texts: Vec<String>,
    digits: Option<Pair<i64>>,
    base: u32,
    leading_zeros: bool,
) -> PyResult<Instance> {
    let equation = Equation::new(texts).base(base).leading_zeros(leading_zeros);
    made(digits.map(|[low, high]| low..=high).into_iter().fold(equation, Equation::digits).build())
}

#[pyfunction]
pub(crate) fn fill(
    text: &str,
    values: Option<Pair<i64>>,
    rules: Vec<String>,
    neighbours: usize,
    repeat: bool,
) -> PyResult<Instance> {
    let fill = Fill::new().neighbours(neighbours).map_err(invalid)?.repeat(repeat);
    let fill = values.map(|[low, high]| low..=high).into_iter().fold(fill, Fill::values);
    made(rules.iter().try_fold(fill, |fill, rule| fill.rule(rule)).and_then(|fill| fill.read(text)))
}

#[pyfunction(signature = (text, size, format = None))]
pub(crate) fn sudoku(text: &str, size: Option<usize>, format: Option<&str>) -> PyResult<Instance> {
    let puzzles = problems::model::sudoku::read_as(text, size, parsed(format)?);
    let puzzles = puzzles.map_err(invalid)?.instances;
    match <[_; 1]>::try_from(puzzles) {
        Ok([only]) => Ok(only.into()),
        Err(several) => {
            Err(invalid(format!("there are {} puzzles; give one at a time", several.len())))
        }
    }
}

#[pyfunction]
pub(crate) fn flatzinc(text: &str) -> PyResult<Instance> {
    made(problems::flatzinc::read(text))
}
