//! The plain search in words and pictures, for traces.

use backtrail::{Explain, Problem};
use backtrail_sat::formula::{Formula, Lit};
use backtrail_sat::plain::Backtracking;
use backtrail_solver::Solution;
use backtrail_view::{Deduction, Depict, Layout, Mark, Scene, Tone};
use foldhash::HashSet;

/// A longer clause is cut short.
const MOST_LITERALS: usize = 12;

pub(super) struct Traced<'a> {
    search: Backtracking,
    shown: &'a [usize],
    /// After a conflict: the forced literals that it needs, each with the rest of its clause.
    chain: Option<Vec<(Lit, Vec<Lit>)>>,
}

fn written(clause: &[Lit]) -> String {
    let words = clause.iter().take(MOST_LITERALS).map(|lit| lit.dimacs().to_string());
    let words: Vec<_> = words.chain((clause.len() > MOST_LITERALS).then(|| "…".into())).collect();
    format!("the clause ({})", words.join(" "))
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

impl<'a> Traced<'a> {
    /// With the reason why the root has failed, if a clause is false there.
    pub(super) fn new(
        search: Backtracking,
        formula: &Formula,
        shown: &'a [usize],
    ) -> (Self, Option<(String, Vec<usize>)>) {
        let mut traced = Self { search, shown, chain: None };
        let is_false = |lit: &Lit| traced.search.value(lit.variable()) == Some(!lit.value());
        let clause = formula.clauses.iter().find(|clause| clause.iter().all(is_false));
        traced.chain = clause.map(|clause| traced.needed_by(clause));
        let refutation = clause.map(|it| (format!("{} is false", written(it)), traced.places(it)));
        (traced, refutation)
    }

    fn needed_by(&self, clause: &[Lit]) -> Vec<(Lit, Vec<Lit>)> {
        let (mut needed, mut chain) = (HashSet::from_iter(clause.iter().copied()), Vec::new());
        for (lit, others) in self.search.forced().into_iter().rev() {
            if needed.contains(&!lit) {
                needed.extend(&others);
                chain.push((lit, others));
            }
        }
        chain.reverse();
        chain
    }

    fn places(&self, lits: &[Lit]) -> Vec<usize> {
        lits.iter().filter_map(|&lit| self.place(lit)).collect()
    }

    fn change(&self, lit: Lit) -> Option<(usize, Mark)> {
        Some((self.place(lit)?, mark(lit.value())))
    }

    fn deduction(&self, (lit, mut others): (Lit, Vec<Lit>)) -> Deduction {
        others.sort_unstable();
        let mut clause = [&others[..], &[lit]].concat();
        clause.sort_unstable();
        let mut deduction = Deduction::new(
            self.describe(lit),
            format!("the only literal left in {}", written(&clause)),
        );
        let given =
            others.iter().take(MOST_LITERALS).map(|&it| self.describe(!it).replace(' ', ""));
        (deduction.given, deduction.causes) = (given.collect(), self.places(&others));
        deduction.changes.extend(self.change(lit));
        deduction
    }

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
        let is_accepted = self.search.attempt(lit);
        self.chain =
            (!is_accepted).then(|| self.needed_by(&self.search.falsified().unwrap_or_default()));
        if !is_accepted {
            self.search.undo(lit);
        }
        is_accepted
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
        format!("what follows makes {} false", written(&clause))
    }
}

impl Depict for Traced<'_> {
    fn scene(&self) -> Scene {
        let value =
            |&variable: &usize| self.search.value(variable).filter(|_| self.chain.is_none());
        table(self.shown, self.shown.iter().map(value))
    }

    fn targets(&self, lit: Lit) -> Vec<usize> {
        Vec::from_iter(self.place(lit))
    }

    fn changes(&self, _: Lit) -> Vec<(usize, Mark)> {
        self.search.latest().iter().filter_map(|&lit| self.change(lit)).collect()
    }

    fn conflicts(&self, _: Lit) -> Vec<usize> {
        self.places(&self.search.falsified().unwrap_or_default())
    }

    fn deductions(&self, lit: Option<Lit>) -> Vec<Deduction> {
        let forced = self.chain.clone().unwrap_or_else(|| self.search.forced());
        let mut all: Vec<_> = forced.into_iter().map(|it| self.deduction(it)).collect();
        if let Some((first, lit)) = all.first_mut().zip(lit).filter(|_| self.chain.is_some()) {
            first.changes.splice(0..0, self.change(lit));
        }
        all
    }
}
