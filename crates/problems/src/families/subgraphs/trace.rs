//! The plain search in words and pictures, for traces.

use backtrail::{Explain, Problem, Stop};
use backtrail_view::{Depict, Mark, Scene};

use super::presentation::Presentation;
use super::search::{EdgeSearch, Fault, Move};
use crate::family::Solution;

pub(super) struct Traced<'a> {
    search: EdgeSearch<'a>,
    presentation: &'a Presentation,
}

impl<'a> Traced<'a> {
    pub(super) fn new(search: EdgeSearch<'a>, presentation: &'a Presentation) -> Self {
        Self { search, presentation }
    }

    fn ends(&self, edge: u32) -> Vec<usize> {
        self.search.wanted.graph.ends[edge as usize].map(|end| end as usize).into()
    }
}

impl<'a> Problem for Traced<'a> {
    type Move = Move;
    type Moves = <EdgeSearch<'a> as Problem>::Moves;
    type Solution = Solution;

    fn moves(&mut self) -> Self::Moves {
        self.search.moves()
    }

    fn make(&mut self, m: Move) -> bool {
        self.search.make(m)
    }

    fn undo(&mut self, m: Move) {
        self.search.undo(m);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        self.search.solution()
    }

    fn attach(&mut self, stop: Stop) {
        self.search.attach(stop);
    }
}

impl Explain for Traced<'_> {
    fn describe(&self, m: Move) -> String {
        format!("{} {}", if m.is_taken { "take" } else { "leave" }, self.presentation.edge(m.edge))
    }

    fn refusal(&self, _: Move) -> String {
        let words = |fault| self.presentation.refusal(fault, self.search.wanted);
        self.search.fault.map(words).unwrap_or_default()
    }
}

impl Depict for Traced<'_> {
    fn scene(&self) -> Scene {
        let mut scene = self.presentation.empty_scene();
        let marks = self.search.edges().into_iter().flat_map(|edge| self.presentation.marks(edge));
        marks.for_each(|(place, mark)| scene.set(place, mark));
        scene
    }

    fn targets(&self, m: Move) -> Vec<usize> {
        self.ends(m.edge)
    }

    fn changes(&self, m: Move) -> Vec<(usize, Mark)> {
        if m.is_taken { self.presentation.marks(m.edge).into() } else { Vec::new() }
    }

    fn conflicts(&self, _: Move) -> Vec<usize> {
        match self.search.fault {
            Some(Fault::TooManyAt(at) | Fault::TooFewAt(at) | Fault::DeadEnd(at)) => {
                vec![at as usize]
            }
            Some(Fault::Apart(ends)) => ends.map(|end| end as usize).into(),
            Some(Fault::Inside(edge)) => self.ends(edge),
            _ => Vec::new(),
        }
    }
}
