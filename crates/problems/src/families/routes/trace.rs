//! A search told in the words and pictures of its presentation, for traces.

use backtrail::{Explain, Problem, Stop};
use backtrail_view::{Depict, Mark, Scene};

use super::presentation::Presentation;
use crate::solvers::paths::problem::PathProblem;
use crate::solvers::paths::query::Ends;
use crate::solvers::paths::search::{Fault, Stepping};

pub(super) struct TraceAdapter<'a, S> {
    pub(super) search: S,
    pub(super) problem: &'a PathProblem,
    pub(super) presentation: &'a dyn Presentation,
}

impl<S: Stepping> Problem for TraceAdapter<'_, S> {
    type Move = u32;
    type Moves = S::Moves;
    type Solution = S::Solution;

    fn moves(&mut self) -> S::Moves {
        self.search.moves()
    }

    fn make(&mut self, m: u32) -> bool {
        self.search.make(m)
    }

    fn undo(&mut self, m: u32) {
        self.search.undo(m);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> S::Solution {
        self.search.solution()
    }

    fn attach(&mut self, stop: Stop) {
        self.search.attach(stop);
    }
}

impl<S: Stepping> Explain for TraceAdapter<'_, S> {
    fn describe(&self, m: u32) -> String {
        let verb = if self.search.route().is_empty() { "start at" } else { "go to" };
        format!("{verb} {}", self.presentation.name(self.search.target(m)))
    }

    fn refusal(&self, _: u32) -> String {
        let (noun, name) = (self.presentation.noun(), |vertex| self.presentation.name(vertex));
        let query = &self.problem.query;
        match self.search.fault() {
            Fault::Visited => "already on the route".into(),
            Fault::CutOff => "the goal cannot be reached from there".into(),
            Fault::TooLong => {
                format!("the route would be longer than {}", query.max_length.unwrap_or(0))
            }
            Fault::TooShort => {
                format!("the route would be shorter than {}", self.problem.min_length)
            }
            Fault::TooDear => "the optimum would be out of reach".into(),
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
}

impl<S: Stepping> Depict for TraceAdapter<'_, S> {
    fn scene(&self) -> Scene {
        self.presentation.scene(self.problem)
    }

    fn targets(&self, m: u32) -> Vec<usize> {
        vec![self.search.target(m) as usize]
    }

    fn changes(&self, _: u32) -> Vec<(usize, Mark)> {
        let Some((&head, before)) = self.search.route().split_last() else { return Vec::new() };
        let mut mark = self.presentation.mark(self.problem, head, before.len());
        mark.from = before.last().map(|&vertex| vertex as usize);
        vec![(head as usize, mark)]
    }

    fn conflicts(&self, m: u32) -> Vec<usize> {
        let vertices = match self.search.fault() {
            Fault::Visited => vec![self.search.target(m)],
            Fault::Stranded(vertex) | Fault::DeadEnd(vertex) => vec![vertex],
            Fault::TwoDeadEnds(one, other) => vec![one, other],
            _ => self.problem.goals().to_vec(),
        };
        vertices.into_iter().map(|vertex| vertex as usize).collect()
    }
}
