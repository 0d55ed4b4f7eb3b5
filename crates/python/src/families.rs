//! Each family's constructor, over plain data that pickles.

use std::path::PathBuf;
use std::str::FromStr;

use backtrail_problems::arrange::{self, Items};
use backtrail_problems::model::equation::Equation;
use backtrail_problems::model::fill::Fill;
use backtrail_problems::paths::{
    self, Decimal, GraphFormat, GraphOptions, MazeOptions, Moves, NamedGraph, ReadOptions,
};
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

fn parsed<Format: FromStr<Err = InputError>>(name: Option<&str>) -> PyResult<Option<Format>> {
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

/// The most edges, whether they are directed, and whether to visit every vertex.
type Wanted = (Option<usize>, bool, bool);

fn graph_options<V: Default>(
    start: Option<V>,
    goal: Option<V>,
    wanted: Wanted,
    goals: Option<Vec<V>>,
) -> GraphOptions<V> {
    let mut options = GraphOptions::default();
    (options.from, options.to, options.also_to) = (start, goal, goals.unwrap_or_default());
    (options.max_length, options.directed, options.visit_all) = wanted;
    options
}

#[pyfunction(signature = (names, edges, start, goal, wanted, goals = None, weights = None))]
pub(crate) fn graph(
    names: Vec<String>,
    edges: Vec<(usize, usize)>,
    start: Option<usize>,
    goal: Option<usize>,
    wanted: Wanted,
    goals: Option<Vec<usize>>,
    weights: Option<Vec<String>>,
) -> PyResult<Instance> {
    let options = graph_options(start, goal, wanted, goals);
    made(match decimals(weights)? {
        Some(weights) => paths::graph_from_weighted_edges(names, &edges, &weights, &options),
        None => paths::graph_from_edges(names, &edges, &options),
    })
}

/// Whether every edge leads both ways, the name of the format, and the name of the file.
type Reading = (bool, Option<String>, Option<PathBuf>);

#[pyfunction(signature = (text, start, goal, wanted, goals = None, reading = None, weights = false))]
pub(crate) fn graph_text(
    text: &str,
    start: Option<String>,
    goal: Option<String>,
    wanted: Wanted,
    goals: Option<Vec<String>>,
    reading: Option<Reading>,
    weights: bool,
) -> PyResult<Instance> {
    let (undirected, format, path) = reading.unwrap_or_default();
    let mut options = graph_options(start, goal, wanted, goals);
    (options.undirected, options.weights) = (undirected, weights);
    options.format = parsed(format.as_deref())?;
    options.extension = path.and_then(GraphFormat::of_path);
    made(paths::graph(text, &options))
}

/// An undirected graph, as `_graphs.py` hands it over.
#[derive(FromPyObject)]
pub(crate) enum GraphData {
    Grid(usize, usize),
    /// The names, the edges and the weights.
    Edges(Vec<String>, Vec<(usize, usize)>, Option<Vec<String>>),
    /// The text, how to read it, and whether it has weights.
    Text(String, Reading, bool),
}

fn decimals(weights: Option<Vec<String>>) -> PyResult<Option<Vec<Decimal>>> {
    let parsed = weights.map(|weights| weights.iter().map(|weight| weight.parse()).collect());
    parsed.transpose().map_err(|error: InputError| invalid(error))
}

impl GraphData {
    pub(crate) fn load(self) -> PyResult<NamedGraph> {
        let graph = match self {
            Self::Grid(rows, columns) => NamedGraph::grid(Size { rows, columns }),
            Self::Edges(names, edges, weights) => {
                NamedGraph::from_edges(names, &edges, decimals(weights)?.as_deref())
            }
            Self::Text(text, (undirected, format, path), weights) => {
                let mut options = ReadOptions::default();
                (options.weights, options.undirected) = (weights, undirected);
                options.format = parsed(format.as_deref())?;
                options.extension = path.and_then(GraphFormat::of_path);
                NamedGraph::read(&text, &options)
            }
        };
        graph.map_err(invalid)
    }
}

/// The ends and the weight of each edge, in the order of their numbers.
#[pyfunction]
pub(crate) fn edges(graph: GraphData) -> PyResult<Vec<(String, String, Option<String>)>> {
    let graph = graph.load()?;
    let name = |vertex: usize| graph.names()[vertex].clone();
    Ok(graph
        .edges()
        .map(|(a, b, weight)| (name(a), name(b), weight.map(|it| it.to_string())))
        .collect())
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
    Ok(builder.build().into())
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
