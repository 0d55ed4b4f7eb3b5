//! The plain search, with a deducer that follows it move by move and says why.

use backtrail::{Explain, Problem};
use backtrail_cp::propagation::deducer::Deducer;
use backtrail_cp::search::branching::{Branch, Branches};
use backtrail_cp::search::plain::ModelSearch;
use backtrail_solver::Solution;
use backtrail_view::{Deduction, Depict, Mark, Prospect, Scene, Tone};

use super::candidates::has_candidates;
use super::reasons::{Reasons, Story};
use super::words::Words;

pub(super) struct Propagating<'a> {
    search: ModelSearch<'a>,
    deducer: Deducer<'a>,
    words: Words<'a>,
    /// The deducer keeps a refused move until the next step, for the questions about it.
    is_refused: bool,
    /// Whether the givens clash as they stand, so that nothing need be deduced.
    has_obstacle: bool,
}

impl<'a> Propagating<'a> {
    pub(super) fn new(
        search: ModelSearch<'a>,
        deducer: Deducer<'a>,
        words: Words<'a>,
        has_obstacle: bool,
    ) -> Self {
        Self { search, deducer, words, is_refused: false, has_obstacle }
    }

    fn reasons(&self) -> Reasons<'_> {
        Reasons { deducer: &self.deducer, words: &self.words }
    }

    /// Why the root has failed, if it has, and where.
    pub(super) fn refutation(&self) -> Option<(String, Vec<usize>)> {
        let conflict = self.search.is_refuted.then(|| self.reasons().conflict(None))?;
        Some((conflict.reason, conflict.places))
    }

    /// What the last move has forced, or the root; after a failure, only what leads to it.
    fn story(&self, branch: Option<Branch>) -> Story {
        match self.is_refused || self.search.is_refuted {
            true => self.reasons().chain(branch.map(Branch::var)),
            false => self.reasons().story(),
        }
    }

    fn forget_refusal(&mut self) {
        if std::mem::take(&mut self.is_refused) {
            self.deducer.pop();
        }
    }
}

impl Problem for Propagating<'_> {
    type Move = Branch;
    type Moves = Branches;
    type Solution = Solution;

    fn moves(&mut self) -> Branches {
        self.search.moves()
    }

    fn make(&mut self, branch: Branch) -> bool {
        self.forget_refusal();
        self.deducer.push(branch.var(), branch.bounds(&self.search.solver.store));
        self.is_refused = !self.search.make(branch);
        !self.is_refused
    }

    fn undo(&mut self, branch: Branch) {
        self.forget_refusal();
        self.deducer.pop();
        self.search.undo(branch);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        self.search.solution()
    }
}

impl Explain for Propagating<'_> {
    fn describe(&self, branch: Branch) -> String {
        self.words.setting(branch.var(), branch.bounds(&self.search.solver.store))
    }

    fn refusal(&self, branch: Branch) -> String {
        self.reasons().conflict(Some(branch.var())).reason
    }
}

impl Depict for Propagating<'_> {
    fn scene(&self) -> Scene {
        let (store, outputs) = (&self.search.solver.store, &self.search.solver.network.outputs);
        let mut scene = self.words.presentation.empty_scene(outputs.len());
        let fixed = outputs.iter().filter(|&&var| store.is_fixed(var));
        for (place, mark) in fixed.flat_map(|&var| self.words.marks(var, store.min(var))) {
            if !self.search.is_refuted && scene.marks()[place].tone != Tone::Given {
                scene.set(place, mark);
            }
        }
        scene
    }

    fn targets(&self, branch: Branch) -> Vec<usize> {
        self.words.places(branch.var()).collect()
    }

    fn changes(&self, _: Branch) -> Vec<(usize, Mark)> {
        let (since, store) = (
            self.search.made.last().map_or(0, |(mark, _)| mark.changes),
            &self.search.solver.store,
        );
        let fixed = store.changes()[since..].iter().filter(|change| change.new.is_power_of_two());
        fixed.flat_map(|change| self.words.marks(change.var, store.min(change.var))).collect()
    }

    fn conflicts(&self, branch: Branch) -> Vec<usize> {
        let (mut places, own) =
            (self.reasons().conflict(Some(branch.var())).places, self.targets(branch));
        places.retain(|place| !own.contains(place));
        places
    }

    fn deductions(&self, branch: Option<Branch>) -> Vec<Deduction> {
        if self.has_obstacle {
            return Vec::new();
        }
        let mut all = self.reasons().deductions(&self.story(branch));
        if let Some((first, branch)) = all.first_mut().zip(branch).filter(|_| self.is_refused) {
            let (low, high) = branch.bounds(&self.search.solver.store);
            first.changes.splice(0..0, self.words.marks(branch.var(), low).filter(|_| low == high));
        }
        all
    }

    fn prospects(&self, branch: Option<Branch>, _: bool) -> Vec<Vec<Prospect>> {
        if self.has_obstacle || !has_candidates(self.deducer.network) {
            return Vec::new();
        }
        self.reasons().prospects(&self.story(branch), branch.is_none())
    }
}
