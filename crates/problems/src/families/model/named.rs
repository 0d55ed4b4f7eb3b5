//! The front of a model that is built directly: a solution is a value for each name.

use backtrail_view::{Picture, Tone};
use foldhash::HashSet;
use serde_json::Value;

use super::modelled::Modelled;
use super::presentation::{Prepared, Presentation};
use crate::solvers::model::expressions::builder::Model;
use crate::solvers::model::expressions::graph::NodeId;
use crate::solvers::model::expressions::operation::Operation;
use crate::{InputError, Instance};

impl Model {
    /// The finished problem, or the model's first fault. A solution is the value of each output.
    pub fn build(self) -> Result<Instance, InputError> {
        let has_objective = self.objective.is_some();
        Ok(Instance::new(self.into_family()?).with_objective(has_objective))
    }

    pub(crate) fn into_family(self) -> Result<Modelled, InputError> {
        let outputs = self.output_nodes().into_iter().enumerate().map(|(at, node)| Output {
            node,
            name: self.names.get(&node).cloned().unwrap_or_else(|| format!("x{at}")),
            is_boolean: matches!(self.graph.node(node).operation,
                Operation::Variable(number) if self.variables[number as usize].is_boolean),
        });
        let outputs: Vec<_> = outputs.collect();
        let prepared = Prepared::new(self)?;
        let mut names = HashSet::default();
        if let Some(twice) = outputs.iter().find(|output| !names.insert(&output.name)) {
            return Err(InputError::new(format!("two outputs are named {:?}", twice.name)));
        }
        Ok(Modelled::new(Named { prepared, outputs }))
    }
}

struct Output {
    node: NodeId,
    name: String,
    is_boolean: bool,
}

struct Named {
    prepared: Prepared,
    outputs: Vec<Output>,
}

impl Presentation for Named {
    fn prepared(&self) -> &Prepared {
        &self.prepared
    }

    fn input(&self) -> Vec<i64> {
        vec![self.prepared.model.digest.0 as i64]
    }

    fn title(&self) -> String {
        let variables = self.prepared.model.variables.len();
        format!("model of {variables} variable{}", if variables == 1 { "" } else { "s" })
    }

    fn name(&self, output: usize) -> String {
        self.outputs[output].name.clone()
    }

    fn constraint_name(&self, constraint: usize) -> Option<String> {
        let name = self.prepared.model.constraint_names.get(&constraint).cloned();
        name.or_else(|| Some(format!("constraint {}", constraint + 1)))
    }

    fn text(&self, output: usize, value: i64) -> String {
        let Output { node, is_boolean, .. } = self.outputs[output];
        match self.prepared.model.value_names.get(&node).and_then(|names| names.get(&value)) {
            Some(name) => name.clone(),
            None if is_boolean => (value == 1).to_string(),
            None => value.to_string(),
        }
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        let mut picture = Picture::default();
        for (at, &value) in solution.iter().enumerate() {
            picture.push(&format!("{} = ", self.outputs[at].name), Tone::Plain);
            picture.push(&self.text(at, value), Tone::Chosen);
            picture.newline();
        }
        picture
    }

    fn data(&self, solution: &[i64]) -> Value {
        let entries = self.outputs.iter().zip(solution).map(|(output, &value)| {
            (
                output.name.clone(),
                if output.is_boolean { (value == 1).into() } else { value.into() },
            )
        });
        Value::Object(entries.collect())
    }
}
