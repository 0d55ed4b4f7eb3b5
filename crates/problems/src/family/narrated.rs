//! A solver's search with a family's words and pictures, for traces.

use backtrail::{Explain, Problem, Stop};
use backtrail_view::{Depict, Mark, Scene};

/// [`Explain`] and [`Depict`], for a search of another crate.
pub(crate) trait Narrator<S: Problem> {
    fn describe(&self, search: &S, m: S::Move) -> String;

    fn refusal(&self, search: &S, m: S::Move) -> String;

    fn scene(&self, search: &S) -> Scene;

    fn targets(&self, search: &S, m: S::Move) -> Vec<usize>;

    fn changes(&self, search: &S, m: S::Move) -> Vec<(usize, Mark)>;

    fn conflicts(&self, search: &S, m: S::Move) -> Vec<usize>;
}

pub(crate) struct Narrated<S, N>(pub(crate) S, pub(crate) N);

impl<S: Problem, N> Problem for Narrated<S, N> {
    type Move = S::Move;
    type Moves = S::Moves;
    type Solution = S::Solution;

    fn moves(&mut self) -> S::Moves {
        self.0.moves()
    }

    fn make(&mut self, m: S::Move) -> bool {
        self.0.make(m)
    }

    fn undo(&mut self, m: S::Move) {
        self.0.undo(m);
    }

    fn is_solution(&self) -> bool {
        self.0.is_solution()
    }

    fn solution(&self) -> S::Solution {
        self.0.solution()
    }

    fn attach(&mut self, stop: Stop) {
        self.0.attach(stop);
    }
}

impl<S: Problem, N: Narrator<S>> Explain for Narrated<S, N> {
    fn describe(&self, m: S::Move) -> String {
        self.1.describe(&self.0, m)
    }

    fn refusal(&self, m: S::Move) -> String {
        self.1.refusal(&self.0, m)
    }
}

impl<S: Problem, N: Narrator<S>> Depict for Narrated<S, N> {
    fn scene(&self) -> Scene {
        self.1.scene(&self.0)
    }

    fn targets(&self, m: S::Move) -> Vec<usize> {
        self.1.targets(&self.0, m)
    }

    fn changes(&self, m: S::Move) -> Vec<(usize, Mark)> {
        self.1.changes(&self.0, m)
    }

    fn conflicts(&self, m: S::Move) -> Vec<usize> {
        self.1.conflicts(&self.0, m)
    }
}
