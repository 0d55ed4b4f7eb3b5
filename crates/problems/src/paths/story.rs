//! A search told in the words and pictures of its front, for traces.

use backtrail::{Explain, Problem, Stop};
use backtrail_view::{Depict, Mark, Scene};

use super::course::Course;
use super::front::Front;
use super::query::Ends;
use super::search::{Fault, Stepping};

pub(super) struct Story<'a, S> {
    pub(super) search: S,
    pub(super) course: &'a Course,
    pub(super) front: &'a dyn Front,
}

impl<S: Stepping> Problem for Story<'_, S> {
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

impl<S: Stepping> Explain for Story<'_, S> {
    fn describe(&self, m: u32) -> String {
        let verb = if self.search.route().is_empty() { "start at" } else { "go to" };
        format!("{verb} {}", self.front.name(self.search.target(m)))
    }

    fn refusal(&self, _: u32) -> String {
        let (noun, name) = (self.front.noun(), |vertex| self.front.name(vertex));
        let query = &self.course.query;
        match self.search.fault() {
            Fault::Visited => "already on the route".into(),
            Fault::CutOff => "the goal cannot be reached from there".into(),
            Fault::TooLong => {
                format!("the route would be longer than {}", query.max_length.unwrap_or(0))
            }
            Fault::TooShort => {
                format!("the route would be shorter than {}", self.course.min_length)
            }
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

impl<S: Stepping> Depict for Story<'_, S> {
    fn scene(&self) -> Scene {
        self.front.scene(self.course)
    }

    fn targets(&self, m: u32) -> Vec<usize> {
        vec![self.search.target(m) as usize]
    }

    fn changes(&self, _: u32) -> Vec<(usize, Mark)> {
        let Some((&head, before)) = self.search.route().split_last() else { return Vec::new() };
        let mut mark = self.front.mark(self.course, head, before.len());
        mark.from = before.last().map(|&vertex| vertex as usize);
        vec![(head as usize, mark)]
    }

    fn conflicts(&self, m: u32) -> Vec<usize> {
        let vertices = match self.search.fault() {
            Fault::Visited => vec![self.search.target(m)],
            Fault::Stranded(vertex) | Fault::DeadEnd(vertex) => vec![vertex],
            Fault::TwoDeadEnds(one, other) => vec![one, other],
            _ => self.course.goals().to_vec(),
        };
        vertices.into_iter().map(|vertex| vertex as usize).collect()
    }
}
