//! The plain search in a presentation's own words, for traces.

use backtrail::{Explain, Problem};
use backtrail_view::{Depict, Mark, Scene, Tone};

use super::presentation::Presentation;
use crate::family::Solution;
use crate::solvers::model::propagation::network::NO_ORIGIN;
use crate::solvers::model::propagation::solver::Conflict;
use crate::solvers::model::propagation::store::Var;
use crate::solvers::model::search::branching::{Branch, Branches};
use crate::solvers::model::search::plain::{ModelSearch, Refusal};

pub(super) struct Explained<'a> {
    search: ModelSearch<'a>,
    presentation: &'a dyn Presentation,
    /// For each variable, the outputs that it is.
    outputs: Vec<Vec<usize>>,
}

impl<'a> Explained<'a> {
    pub(super) fn new(search: ModelSearch<'a>, presentation: &'a dyn Presentation) -> Self {
        let mut outputs = vec![Vec::new(); search.solver.store.variables()];
        for (output, &var) in search.solver.network.outputs.iter().enumerate() {
            outputs[var as usize].push(output);
        }
        Self { search, presentation, outputs }
    }

    fn output(&self, var: Var) -> Option<usize> {
        self.outputs[var as usize].first().copied()
    }

    fn places(&self, var: Var) -> impl Iterator<Item = usize> {
        self.outputs[var as usize].iter().map(|&output| self.presentation.place(output))
    }

    fn marks(&self, var: Var) -> impl Iterator<Item = (usize, Mark)> {
        let value = self.search.solver.store.min(var) as i64;
        self.outputs[var as usize].iter().map(move |&output| {
            (self.presentation.place(output), self.presentation.mark(output, value))
        })
    }

    fn setting(&self, output: usize, value: i128) -> String {
        format!(
            "{} = {}",
            self.presentation.name(output),
            self.presentation.text(output, value as i64)
        )
    }

    fn breach(&self, origin: u32) -> String {
        match origin {
            NO_ORIGIN => "it leaves some variable no value".into(),
            origin => self.presentation.breach(origin as usize),
        }
    }
}

impl Problem for Explained<'_> {
    type Move = Branch;
    type Moves = Branches;
    type Solution = Solution;

    fn moves(&mut self) -> Branches {
        self.search.moves()
    }

    fn make(&mut self, branch: Branch) -> bool {
        self.search.make(branch)
    }

    fn undo(&mut self, branch: Branch) {
        self.search.undo(branch);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        self.search.solution()
    }
}

impl Explain for Explained<'_> {
    fn describe(&self, branch: Branch) -> String {
        let output = self.output(branch.var()).unwrap_or_default();
        match branch.bounds(&self.search.solver.store) {
            (low, high) if low == high => self.setting(output, low),
            (low, high) => format!("{} in {low}..{high}", self.presentation.name(output)),
        }
    }

    fn refusal(&self, branch: Branch) -> String {
        let network = self.search.solver.network;
        let Refusal::Conflict(conflict, value) = self.search.refusal else {
            return "no values of the other variables fit".into();
        };
        match conflict {
            Conflict::Gone => "already ruled out".into(),
            Conflict::Stopped => "the run has stopped".into(),
            Conflict::Constraint(number) => {
                self.breach(network.constraints[number as usize].origin)
            }
            Conflict::Link(from, to) => {
                let Some(starved) = self.output(to).map(|output| self.presentation.name(output))
                else {
                    return self.breach(network.origins[to as usize]);
                };
                match self.output(from).zip(value).filter(|_| from != branch.var()) {
                    Some((forced, value)) => {
                        let forced = self.setting(forced, value);
                        format!("it forces {forced}, which leaves no value for {starved}")
                    }
                    None => format!("it leaves no value for {starved}"),
                }
            }
        }
    }
}

impl Depict for Explained<'_> {
    fn scene(&self) -> Scene {
        let solver = &self.search.solver;
        let mut scene = self.presentation.empty_scene(solver.network.outputs.len());
        let fixed = solver.network.outputs.iter().filter(|&&var| solver.store.is_fixed(var));
        for (place, mark) in fixed.flat_map(|&var| self.marks(var)) {
            if !self.search.is_refuted && scene.marks()[place].tone != Tone::Given {
                scene.set(place, mark);
            }
        }
        scene
    }

    fn targets(&self, branch: Branch) -> Vec<usize> {
        self.places(branch.var()).collect()
    }

    fn changes(&self, _: Branch) -> Vec<(usize, Mark)> {
        let since = self.search.made.last().map_or(0, |(mark, _)| mark.changes);
        let changes = self.search.solver.store.changes()[since..].iter();
        let fixed = changes.filter(|change| change.new.is_power_of_two());
        fixed.flat_map(|change| self.marks(change.var)).collect()
    }

    fn conflicts(&self, branch: Branch) -> Vec<usize> {
        let involved: &[Var] = match self.search.refusal {
            Refusal::Conflict(Conflict::Link(from, to), _) => &[from, to],
            Refusal::Conflict(Conflict::Constraint(number), _) => {
                &self.search.solver.network.constraints[number as usize].scope
            }
            _ => &[],
        };
        let others = involved.iter().filter(|&&var| var != branch.var());
        others.flat_map(|&var| self.places(var)).collect()
    }
}
