//! The plain search in words and pictures, for traces.

use backtrail::{Explain, Problem};
use backtrail_view::{Depict, Layout, Mark, Scene, Tone};

use crate::solvers::Solution;
use crate::solvers::cnf::formula::Lit;
use crate::solvers::cnf::plain::Backtracking;

/// A longer clause is cut short.
const MOST_LITERALS: usize = 12;

pub(super) struct Traced<'a> {
    pub(super) search: Backtracking,
    pub(super) shown: &'a [usize],
}

fn mark(value: bool) -> Mark {
    Mark::new(if value { "1" } else { "0" }, Tone::Chosen)
}

/// A table of the shown variables, each with its value if it has one.
pub(super) fn table(shown: &[usize], values: impl Iterator<Item = Option<bool>>) -> Scene {
    let labels = shown.iter().map(|variable| (variable + 1).to_string()).collect();
    let mut scene = Scene::new(Layout::Table { labels });
    for (place, value) in values.enumerate() {
        value.into_iter().for_each(|value| scene.set(place, mark(value)));
    }
    scene
}

impl Traced<'_> {
    fn place(&self, lit: Lit) -> Option<usize> {
        self.shown.binary_search(&lit.variable()).ok()
    }
}

impl Problem for Traced<'_> {
    type Move = Lit;
    type Moves = <Backtracking as Problem>::Moves;
    type Solution = Solution;

    fn moves(&mut self) -> Self::Moves {
        self.search.moves()
    }

    fn make(&mut self, lit: Lit) -> bool {
        self.search.make(lit)
    }

    fn undo(&mut self, lit: Lit) {
        self.search.undo(lit);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        self.search.solution()
    }
}

impl Explain for Traced<'_> {
    fn describe(&self, lit: Lit) -> String {
        format!("{} = {}", lit.variable() + 1, u8::from(lit.value()))
    }

    fn refusal(&self, _: Lit) -> String {
        let Some(clause) = self.search.falsified() else {
            return "no values of the other variables satisfy every clause".into();
        };
        let words = clause.iter().take(MOST_LITERALS).map(|lit| lit.dimacs().to_string());
        let words: Vec<_> =
            words.chain((clause.len() > MOST_LITERALS).then(|| "…".into())).collect();
        format!("what follows makes the clause ({}) false", words.join(" "))
    }
}

impl Depict for Traced<'_> {
    fn scene(&self) -> Scene {
        table(self.shown, self.shown.iter().map(|&variable| self.search.value(variable)))
    }

    fn targets(&self, lit: Lit) -> Vec<usize> {
        Vec::from_iter(self.place(lit))
    }

    fn changes(&self, _: Lit) -> Vec<(usize, Mark)> {
        let change = |&lit: &Lit| Some((self.place(lit)?, mark(lit.value())));
        self.search.latest().iter().filter_map(change).collect()
    }

    fn conflicts(&self, _: Lit) -> Vec<usize> {
        self.search.falsified().into_iter().flatten().filter_map(|lit| self.place(lit)).collect()
    }
}
