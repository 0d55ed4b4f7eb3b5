//! Knight's tours of a rectangle.

mod leaps;
mod splice;
mod theory;

use backtrail::{InputError, Outcome};
use backtrail_formats::board;
use backtrail_formats::read::{Cell, Size};
use backtrail_routes::paths::problem::PathProblem;
use backtrail_routes::paths::query::Ends;
use backtrail_solver::Solution;
use backtrail_view::{Layout, Scene};
use serde_json::Value;

use self::leaps::tours;
use crate::families::isometry;
use crate::families::routes::front::Front;
use crate::families::routes::methods::Routes;
use crate::family::symmetry::write_from;
use crate::family::{Finding, Points, Symmetries};
use crate::{Instance, Job, show};

/// The most squares on a board: 2048 by 2048.
const MOST_SQUARES: usize = 1 << 22;

/// The knight's tours of a board, from one square or from all.
///
/// A tour and its reverse are two. With `closed`, the last square is a move from the first, and each
/// cycle counts once; `from` then only says where it is written from.
///
/// ```
/// # use backtrail_problems::{Job, paths};
/// let tours = paths::knight("5x5".parse()?, Some("0,0".parse()?), false)?;
/// assert_eq!(tours.count(&Job::new(&backtrail::Run::new()))?, 304);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn knight(size: Size, from: Option<Cell>, closed: bool) -> Result<Instance, InputError> {
    board::area(size, MOST_SQUARES)?;
    let start =
        from.map(|cell| size.locate(cell, "the start")).transpose()?.map(|start| start as u32);
    let ends = match start {
        _ if closed => Ends::Closed,
        Some(start) => Ends::From(start),
        None => Ends::Anywhere { both_ways: true },
    };
    let mut problem = tours(size, ends);
    problem.anchor = start.unwrap_or(0);
    Ok(Routes::instance(problem.clone(), Knight { size, from, closed, problem }))
}

struct Knight {
    size: Size,
    from: Option<Cell>,
    closed: bool,
    problem: PathProblem,
}

impl Knight {
    /// A closed tour as the search writes it: from the anchor, and towards its lower neighbour.
    fn as_listed(&self, mut cycle: Solution) -> Solution {
        write_from(self.problem.anchor, &mut cycle);
        cycle
    }
}

impl Front for Knight {
    fn title(&self) -> String {
        let from = self.from.map(|cell| format!(" from {cell}")).unwrap_or_default();
        format!("knight {}{from}{}", self.size, if self.closed { ", closed" } else { "" })
    }

    fn noun(&self) -> &'static str {
        "square"
    }

    fn name(&self, vertex: u32) -> String {
        self.size.cell(vertex as usize).to_string()
    }

    fn obstacle(&self) -> Option<String> {
        if self.closed {
            theory::against_closed(self.size)
        } else {
            theory::against_open(self.size, self.from)
        }
    }

    fn finding(&self) -> Option<&dyn Finding> {
        Some(self)
    }

    fn symmetries(&self) -> Option<Symmetries> {
        let all = isometry::of_squares(self.size, 0..self.size.rows * self.size.columns);
        let start = self.problem.anchor;
        Some(match self.closed {
            true => Symmetries::new(Points::Cycle(start), all),
            false => Symmetries::new(
                Points::Route,
                all.filter(|it| self.from.is_none() || it.of(start) == start),
            ),
        })
    }

    fn scene(&self, _: &PathProblem) -> Scene {
        Scene::new(Layout::chessboard(self.size.rows, self.size.columns))
    }

    fn line(&self, route: &[i64], out: &mut Vec<u8>) {
        show::cell_line(route, self.size.columns, out);
    }

    fn data(&self, route: &[i64]) -> Value {
        show::cell_data(route, self.size.columns)
    }
}

impl Knight {
    fn another(&self, first: &[i64]) -> Option<Solution> {
        if self.closed {
            let (last, columns) = (first.len() as i64 - 1, self.size.columns as i64);
            let mirrored = |&square: &i64| square + columns - 1 - 2 * (square % columns);
            let images = [
                first.iter().map(mirrored).collect(),
                first.iter().map(|square| last - square).collect(),
            ];
            return images
                .into_iter()
                .map(|image| self.as_listed(image))
                .find(|image| image != first);
        }
        // Pósa's rotation: leap from an earlier square to the last, and walk the rest backwards.
        let [earlier @ .., _, last] = first else { return None };
        let leaps = self.problem.graph.neighbours(*last as u32);
        let turn = earlier.iter().position(|&square| leaps.contains(&(square as u32)))?;
        let mut other = first.to_vec();
        other[turn + 1..].reverse();
        Some(other)
    }
}

impl Finding for Knight {
    fn name(&self) -> &'static str {
        "splicing"
    }

    fn find(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        let tour = splice::tour(self.size, self.from.unwrap_or(self.size.cell(0)), &job.run)?;
        let first = tour.map(|tour| if self.closed { self.as_listed(tour) } else { tour });
        let second = first.as_deref().filter(|_| wanted > 1).and_then(|first| self.another(first));
        Ok(first.into_iter().chain(second).collect())
    }

    fn is_exhaustive(&self) -> bool {
        false
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.problem.is_route(solution)
    }
}
