//! Mazes: a grid of free cells and walls, as a graph with a vertex for every cell.

mod ends;

use backtrail::InputError;
use backtrail_formats::board;
use backtrail_formats::board::{DIAGONAL, KNIGHT, STRAIGHT};
use backtrail_formats::maze::drawing::Drawing;
use backtrail_formats::maze::reader::MazeFormat;
use backtrail_formats::maze::{MOST_CELLS, digits, reader};
use backtrail_formats::read::{Cell, Grid, Size, counted};
use backtrail_graph::Graph;
use backtrail_routes::paths::problem::PathProblem;
use backtrail_routes::paths::query::{Ends, Query};
use backtrail_view::{Layout, Mark, Picture, Scene, Tone};
use serde_json::Value;

use crate::families::routes::front::Front;
use crate::families::routes::methods::Routes;
use crate::{Instance, Style, show};

/// The moves that a route through a maze may make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moves {
    /// Right, down, left and up, tried in that order.
    #[default]
    Four,
    /// Those, then the diagonals, clockwise from down and right. Only the target has to be free.
    Eight,
    /// A knight's leaps, clockwise from one down and two right.
    Knight,
}

/// Which routes through a maze are wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MazeOptions {
    /// The start; otherwise the marked one, or the top left cell, or a gap in the outer wall.
    pub from: Option<Cell>,
    /// The goal; otherwise the first marked one that a route enters, or the bottom right cell, or
    /// the other gap.
    pub to: Option<Cell>,
    /// More goals. A route ends at the first goal that it enters.
    pub also_to: Vec<Cell>,
    /// The moves.
    pub moves: Moves,
    /// The most moves that a route may have.
    pub max_length: Option<usize>,
    /// What the text is, where that cannot be told.
    pub format: Option<MazeFormat>,
}

/// Reads a maze: a grid of 0 (free) and 1 (wall), a drawing with `#` for walls, a drawing with walls
/// between the cells, or a Moving AI map.
///
/// ```
/// # use backtrail_problems::{Job, paths};
/// let maze = paths::maze("S..\n.#.\n..E", &paths::MazeOptions::default())?;
/// assert_eq!(maze.count(&Job::new(&backtrail::Run::new()))?, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn maze(text: &str, options: &MazeOptions) -> Result<Instance, InputError> {
    let (drawing, kind) = reader::read(text, options.format)?;
    instance(drawing, kind, options)
}

/// A maze from its rows of 0 (free) and 1 (wall).
///
/// ```
/// # use backtrail_problems::{Job, paths};
/// let maze = paths::maze_from_rows(&[[0, 1], [0, 0]], &paths::MazeOptions::default())?;
/// assert_eq!(maze.solve(&Job::new(&backtrail::Run::new()))?, Some(vec![0, 2, 3]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn maze_from_rows(
    rows: &[impl AsRef<[u8]>],
    options: &MazeOptions,
) -> Result<Instance, InputError> {
    let size = Size { rows: rows.len(), columns: rows.first().map_or(0, |row| row.as_ref().len()) };
    let mut cells = Vec::with_capacity(board::area(size, MOST_CELLS)?);
    for (row, values) in rows.iter().map(AsRef::as_ref).enumerate() {
        if values.len() != size.columns {
            let (length, columns) = (values.len(), size.columns);
            return Err(InputError::new(format!(
                "row {row} has {length} cells, but row 0 has {columns}"
            )));
        }
        if let Some(column) = values.iter().position(|&value| value > 1) {
            let (cell, value) = (Cell { row, column }, values[column]);
            return Err(InputError::new(format!(
                "cell {cell} is {value}; expected {}",
                digits::EXPECTED
            )));
        }
        cells.extend(values.iter().map(|value| b'0' + value));
    }
    instance(
        digits::drawing(Grid { rows: size.rows, columns: size.columns, cells }, Vec::new())?,
        digits::KIND,
        options,
    )
}

/// A maze with no walls.
///
/// ```
/// # use backtrail_problems::{Job, paths};
/// let open = paths::open_maze("4x4".parse()?, &paths::MazeOptions::default())?;
/// assert_eq!(open.count(&Job::new(&backtrail::Run::new()))?, 184);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn open_maze(size: Size, options: &MazeOptions) -> Result<Instance, InputError> {
    let cells = vec![b'0'; board::area(size, MOST_CELLS)?];
    instance(
        digits::drawing(Grid { rows: size.rows, columns: size.columns, cells }, Vec::new())?,
        "open grid",
        options,
    )
}

fn instance(
    mut drawing: Drawing,
    kind: &str,
    options: &MazeOptions,
) -> Result<Instance, InputError> {
    let size = drawing.size;
    let (start, goals) = ends::ends(&mut drawing, options)?;
    let steps = match options.moves {
        Moves::Four => STRAIGHT.to_vec(),
        _ if drawing.is_fenced() => {
            return Err(InputError::new(
                "a maze with walls between its cells takes only --moves 4",
            ));
        }
        Moves::Eight => [STRAIGHT, DIAGONAL].concat(),
        Moves::Knight => KNIGHT.to_vec(),
    };
    let graph = Graph::new((0..size.rows * size.columns).map(|from| {
        let drawing = &drawing;
        let steps = if drawing.is_wall(from) { &[][..] } else { &steps };
        let cell = size.cell(from);
        board::neighbours(size, cell, steps).filter(move |&to| drawing.lets_pass(from, to as usize))
    }));
    let reading = format!(
        "{kind}, {size}, {}, from {} to {}",
        counted(
            (0..size.rows * size.columns).filter(|&cell| !drawing.is_wall(cell)).count(),
            "free cell",
            "free cells"
        ),
        size.cell(start as usize),
        match goals[..] {
            [goal] => size.cell(goal as usize).to_string(),
            _ => format!("any of {} goals", goals.len()),
        }
    );
    let max_length = options.max_length.and_then(|most| most.try_into().ok());
    let query = Query { ends: Ends::Between { start, goals }, visit_all: false, max_length };
    let remarks = std::mem::take(&mut drawing.remarks);
    let instance = Routes::instance(PathProblem::new(graph, false, query), drawing);
    Ok(instance.with_remarks(remarks).with_reading(reading))
}

impl Front for Drawing {
    fn title(&self) -> String {
        format!("maze {}", self.size)
    }

    fn solves_in_order(&self) -> bool {
        true
    }

    fn noun(&self) -> &'static str {
        "cell"
    }

    fn name(&self, vertex: u32) -> String {
        self.size.cell(vertex as usize).to_string()
    }

    fn scene(&self, problem: &PathProblem) -> Scene {
        let Size { rows, columns } = self.size;
        let mut layout = Layout::board(rows, columns);
        if let Layout::Board { fences, .. } = &mut layout
            && self.is_fenced()
        {
            for from in 0..rows * columns {
                let onward = board::neighbours(self.size, self.size.cell(from), &STRAIGHT[..2]);
                let pairs = onward.map(|to| (from, to as usize));
                fences.extend(pairs.filter(|&(from, to)| !self.lets_pass(from, to)));
            }
        }
        let mut scene = Scene::new(layout);
        for cell in (0..rows * columns).filter(|&cell| self.is_wall(cell)) {
            scene.set(cell, Mark::new("", Tone::Wall));
        }
        for end in problem.goals().iter().copied().chain(problem.start()) {
            scene.set(end as usize, self.mark(problem, end, 0));
        }
        scene
    }

    fn mark(&self, problem: &PathProblem, vertex: u32, _: usize) -> Mark {
        if problem.start() == Some(vertex) {
            Mark::new("S", Tone::Given)
        } else if problem.is_goal(vertex) {
            Mark::new("G", Tone::Given)
        } else {
            Mark::new("", Tone::Chosen)
        }
    }

    fn styles(&self) -> &'static [Style] {
        &[Style::Picture, Style::Line, Style::Bits]
    }

    fn picture(&self, route: &[i64]) -> Option<Picture> {
        Some(self.redraw(route))
    }

    fn line(&self, route: &[i64], out: &mut Vec<u8>) {
        show::cell_line(route, self.size.columns, out);
    }

    fn data(&self, route: &[i64]) -> Value {
        show::cell_data(route, self.size.columns)
    }
}
