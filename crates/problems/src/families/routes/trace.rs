//! A search told in the words and pictures of its front, for traces.

use backtrail_routes::paths::query::Ends;
use backtrail_routes::paths::search::{Fault, Stepping};
use backtrail_view::{Mark, Scene};

use super::methods::Routes;
use crate::families::costs::Optimum;
use crate::family::Narrator;

pub(super) struct Moves<'a> {
    pub(super) routes: &'a Routes,
    pub(super) optimum: Option<Optimum>,
}

/// A search looks at the cost first, but a bound means nothing for a vertex that is entered twice.
fn fault(search: &impl Stepping, m: u32) -> Fault {
    match search.fault() {
        Fault::TooCostly if search.route().contains(&search.target(m)) => Fault::Visited,
        fault => fault,
    }
}

impl<S: Stepping> Narrator<S> for Moves<'_> {
    fn describe(&self, search: &S, m: u32) -> String {
        let verb = if search.route().is_empty() { "start at" } else { "go to" };
        format!("{verb} {}", self.routes.front.name(search.target(m)))
    }

    fn refusal(&self, search: &S, m: u32) -> String {
        let (noun, name) = (self.routes.front.noun(), |vertex| self.routes.front.name(vertex));
        let query = &self.routes.whole.query;
        match fault(search, m) {
            Fault::Visited => "already on the route".into(),
            Fault::CutOff => "the goal cannot be reached from there".into(),
            Fault::TooLong => {
                format!("the route would be longer than {}", query.max_length.unwrap_or(0))
            }
            Fault::TooShort => {
                format!("the route would be shorter than {}", self.routes.whole.min_length)
            }
            Fault::TooCostly => match self.optimum.zip(search.overrun(m)) {
                Some((optimum, costs)) => optimum.missed(costs),
                None => "no route could be finished from there".into(),
            },
            Fault::Stranded(vertex) => format!("{noun} {} could never be reached", name(vertex)),
            Fault::DeadEnd(vertex) => {
                format!(
                    "{noun} {} would be a dead end, and the tour cannot end there",
                    name(vertex)
                )
            }
            Fault::TwoDeadEnds(one, other) => {
                format!("{} and {} would both be dead ends", name(one), name(other))
            }
            Fault::EndsEarly => "a dead end, and the tour is not complete".into(),
            Fault::Colours => {
                "moves alternate between two colours, which would not come out even".into()
            }
            Fault::NoEnd => match query.ends {
                Ends::Between { .. } => "the tour could not end at the goal".into(),
                Ends::Closed => "the tour could not close, except as the reverse of another".into(),
                Ends::Anywhere { both_ways: false } => {
                    "the tour could not end, except as the reverse of another".into()
                }
                _ => format!("no {noun} of the right colour would be left to end on"),
            },
        }
    }

    fn scene(&self, _: &S) -> Scene {
        self.routes.weighted_scene()
    }

    fn targets(&self, search: &S, m: u32) -> Vec<usize> {
        vec![search.target(m) as usize]
    }

    fn changes(&self, search: &S, _: u32) -> Vec<(usize, Mark)> {
        let Some((&head, before)) = search.route().split_last() else { return Vec::new() };
        let mut mark = self.routes.front.mark(&self.routes.whole, head, before.len());
        mark.from = before.last().map(|&vertex| vertex as usize);
        vec![(head as usize, mark)]
    }

    fn conflicts(&self, search: &S, m: u32) -> Vec<usize> {
        let vertices = match fault(search, m) {
            Fault::Visited => vec![search.target(m)],
            Fault::Stranded(vertex) | Fault::DeadEnd(vertex) => vec![vertex],
            Fault::TwoDeadEnds(one, other) => vec![one, other],
            Fault::TooCostly => Vec::new(),
            _ => self.routes.whole.goals().to_vec(),
        };
        vertices.into_iter().map(|vertex| vertex as usize).collect()
    }
}
