//! A translated file as the solver's front: its own names and lines, for solutions and traces.

use std::sync::Arc;

use backtrail_view::Picture;
use serde_json::Value;

use super::outputs::Outputs;
use crate::families::model::source::{self, Comments};
use crate::families::model::{Front, Prepared, Wording};

/// Clones share the model.
#[derive(Clone)]
pub(super) struct Flat {
    pub(super) prepared: Arc<Prepared>,
    pub(super) outputs: Arc<Outputs>,
    /// The predicate and the line of each of the model's constraints.
    pub(super) origins: Arc<[(Box<str>, usize)]>,
    pub(super) variables: usize,
    /// The digest of what the user wrote.
    pub(super) source: [i64; 4],
    /// The values that the first outputs are kept to.
    pub(super) givens: Vec<i64>,
}

impl Front for Flat {
    fn prepared(&self) -> &Prepared {
        &self.prepared
    }

    fn input(&self) -> Vec<i64> {
        // What a compiler marks for output is its choice, and decisions are about those variables.
        let outputs = self.prepared.model.output_nodes().len();
        let names: Vec<_> = (0..outputs).map(|output| self.name(output)).collect();
        [self.source, source::digest(names.iter().map(String::as_str), Comments::None)].concat()
    }

    fn givens(&self) -> Vec<(usize, i64)> {
        self.givens.iter().copied().enumerate().collect()
    }

    fn constraint_name(&self, constraint: usize) -> Option<String> {
        self.origins.get(constraint).map(|(predicate, line)| format!("line {line}: {predicate}"))
    }
}

impl Wording for Flat {
    fn title(&self) -> String {
        let plural = if self.variables == 1 { "" } else { "s" };
        format!("flatzinc model of {} variable{plural}", self.variables)
    }

    fn name(&self, output: usize) -> String {
        self.outputs.name(output)
    }

    fn text(&self, output: usize, value: i64) -> String {
        self.outputs.text(output, value)
    }

    fn rule(&self, constraint: usize) -> String {
        let (predicate, line) = &self.origins[constraint];
        format!("{predicate} on line {line}")
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        self.outputs.picture(solution)
    }

    fn data(&self, solution: &[i64]) -> Value {
        self.outputs.data(solution)
    }
}
