//! What makes a problem a maze, a graph or a knight's board: its words and its pictures.

use backtrail_routes::paths::problem::PathProblem;
use backtrail_view::{Mark, Picture, Scene, Tone};
use serde_json::Value;

use crate::Style;
use crate::family::{Finding, Symmetries};

pub(crate) trait Front: Send + Sync {
    /// As [`Presentation::title`](crate::family::Presentation::title).
    fn title(&self) -> String;

    /// What a vertex is called: "cell", "square" or "vertex".
    fn noun(&self) -> &'static str;

    fn name(&self, vertex: u32) -> String;

    /// Why there is no route, where this kind of problem has a theory of its own.
    fn obstacle(&self) -> Option<String> {
        None
    }

    /// A way to one route that needs no search of the whole problem.
    fn finding(&self) -> Option<&dyn Finding> {
        None
    }

    /// The symmetries of a problem whose routes visit every vertex.
    fn symmetries(&self) -> Option<Symmetries> {
        None
    }

    /// Whether `solve` must give the first longest route of the listing, as a maze promises.
    fn solves_in_order(&self) -> bool {
        false
    }

    /// The problem with no route on it.
    fn scene(&self, problem: &PathProblem) -> Scene;

    /// The mark on a route's vertex number `step`, from 0, without its line.
    fn mark(&self, _problem: &PathProblem, _vertex: u32, step: usize) -> Mark {
        Mark::new((step + 1).to_string(), if step == 0 { Tone::Given } else { Tone::Chosen })
    }

    fn styles(&self) -> &'static [Style] {
        &[Style::Picture, Style::Line]
    }

    /// A route drawn in text, where its framed scene is not the way to draw it.
    fn picture(&self, _route: &[i64]) -> Option<Picture> {
        None
    }

    fn line(&self, route: &[i64], out: &mut Vec<u8>);

    fn data(&self, route: &[i64]) -> Value;
}

/// Whether an arc is one of a scene's edges. Without a direction, one edge stands for two arcs.
pub(crate) fn is_drawn(problem: &PathProblem, (from, to): (u32, u32)) -> bool {
    problem.is_directed() || from < to
}
