//! What a front supplies: a model, and its own words and pictures for it.

use std::sync::OnceLock;

use backtrail::{InputError, Outcome, Run};
use backtrail_cp::compile::compile;
use backtrail_cp::count::CountOrders;
use backtrail_cp::expressions::builder::Model;
use backtrail_cp::propagation::network::Network;
use backtrail_formats::read;
use backtrail_solver::Solution;
use backtrail_view::{Layout, Mark, Picture, Scene, Tone};
use serde_json::Value;

use super::{Modelled, Written};
use crate::family::{Finding, Offered, Optimising, Symmetries};
use crate::{Job, Style, show};

/// A finished model, which is compiled when it is first searched.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub(crate) model: Model,
    network: OnceLock<Network>,
    pub(super) orders: CountOrders,
}

impl Prepared {
    /// Fails with the model's first fault, if it has one.
    pub(crate) fn new(model: Model) -> Result<Self, InputError> {
        model.check().map(|()| Self::of_checked(model))
    }

    /// For a model that is no larger than one that was checked.
    pub(crate) fn of_checked(model: Model) -> Self {
        Self { model, network: OnceLock::new(), orders: CountOrders::default() }
    }

    /// A run that is stopped part-way leaves the compiling to the next.
    pub(super) fn network(&self, run: &Run) -> Outcome<&Network> {
        match self.network.get() {
            Some(network) => Ok(network),
            None => compile(&self.model, run).map(|made| self.network.get_or_init(|| made)),
        }
    }
}

/// Why there can be no solution, and the places that show it.
#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    pub(crate) reason: String,
    pub(crate) places: Vec<usize>,
}

/// A kind of problem that is solved as a model. [`Modelled`] makes a family of it.
///
/// A solution is the value of each output, and `output` is a position in that list.
pub(crate) trait Front: Send + Sync + 'static {
    /// The model. Many instances may share one, and differ in their givens.
    fn prepared(&self) -> &Prepared;

    /// The outputs that this instance fixes, with their values.
    fn givens(&self) -> Vec<(usize, i64)> {
        Vec::new()
    }

    /// Numbers that tell what the user wrote from any other input, the givens aside. Checkpoints hold
    /// their hash, however the input is translated.
    fn input(&self) -> Vec<i64>;

    /// Why there can be no solution, where that is plain at a glance.
    fn obstacle(&self) -> Option<Obstacle> {
        None
    }

    /// Why no question can be asked of it as it stands.
    fn refusal(&self) -> Option<InputError> {
        None
    }

    /// A way to one solution that may use a symmetry, which a restriction would break.
    fn finding(&self) -> Option<&dyn Finding> {
        None
    }

    /// The name of a method that quickly shows there to be one solution at most, and that solution.
    fn at_most_one(&self, _job: &Job) -> Offered<(&'static str, Option<Solution>)> {
        Ok(None)
    }

    /// The rotations and reflections that map it to itself, if it lies on a board.
    fn symmetries(&self, _job: &Job) -> Offered<Symmetries> {
        Ok(None)
    }

    /// An objective of its own, in place of the model's. `family` is this, perhaps restricted.
    fn optimising<'a>(&'a self, _family: &'a Modelled) -> Option<Box<dyn Optimising + 'a>> {
        None
    }

    /// Whether that objective is the greatest output.
    fn is_scored_by_highest(&self) -> bool {
        false
    }

    /// The name that a conflict gives a constraint, unless that is one of the rules.
    fn constraint_name(&self, _constraint: usize) -> Option<String> {
        None
    }

    /// What a conflict may be made of.
    fn written(&self) -> Written {
        let (model, mut named) =
            (self.prepared().model.clone(), indexmap::IndexMap::<_, Vec<_>>::new());
        for constraint in 0..model.constraints.len() {
            self.constraint_name(constraint)
                .into_iter()
                .for_each(|it| named.entry(it).or_default().push(constraint));
        }
        Written { model, givens: self.givens(), constraints: named.into_iter().collect() }
    }
}

/// A front's own words and pictures.
pub(crate) trait Wording: Front {
    /// The instance in a few words. The first names the family.
    fn title(&self) -> String;

    /// A title that leaves nothing out, for a page.
    fn heading(&self) -> String {
        self.title()
    }

    /// What a decision calls an output.
    fn subject(&self, output: usize) -> String {
        let name = self.name(output);
        name.strip_prefix("cell ").map_or_else(|| name.clone(), String::from)
    }

    /// What a trace calls an output.
    fn name(&self, output: usize) -> String;

    /// A value of an output, as text.
    fn text(&self, _output: usize, value: i64) -> String {
        value.to_string()
    }

    /// A value of an output, as a mark on a scene.
    fn mark(&self, output: usize, value: i64) -> Mark {
        Mark::new(self.text(output, value), Tone::Chosen)
    }

    /// What a trace calls a constraint. They are numbered from 0, by calls of `require`.
    fn rule(&self, constraint: usize) -> String {
        let name = self.prepared().model.constraint_names.get(&constraint);
        name.map_or_else(|| format!("constraint {}", constraint + 1), |name| read::quoted(name))
    }

    /// What a trace calls the items of an all-different, as the places of a value.
    fn unit(&self, constraint: usize) -> String {
        self.rule(constraint)
    }

    /// What a trace says when a constraint fails.
    fn breach(&self, constraint: usize) -> String {
        format!("{} can no longer hold", self.rule(constraint))
    }

    /// The givens by which a constraint rules a value out, where the model has them as mere numbers.
    fn givens_against(&self, _constraint: usize, _value: i64) -> Vec<usize> {
        Vec::new()
    }

    /// The scene with nothing chosen, for a model with this many outputs.
    fn empty_scene(&self, outputs: usize) -> Scene {
        Scene::new(Layout::Table { labels: (0..outputs).map(|output| self.name(output)).collect() })
    }

    /// An output's place in the scene.
    fn place(&self, output: usize) -> usize {
        output
    }

    /// The styles that a solution can be shown in, the default first.
    fn styles(&self) -> &'static [Style] {
        &[Style::Picture, Style::Line]
    }

    /// Appends a solution as UTF-8, without a line's end.
    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        show::spaced(solution.iter().copied(), out, show::number);
    }

    /// A solution as marks on the empty scene.
    fn scene(&self, solution: &[i64]) -> Scene {
        let mut scene = self.empty_scene(solution.len());
        for (output, &value) in solution.iter().enumerate() {
            if scene.marks()[self.place(output)].tone != Tone::Given {
                scene.set(self.place(output), self.mark(output, value));
            }
        }
        scene
    }

    /// A solution drawn in text.
    fn picture(&self, solution: &[i64]) -> Picture;

    /// A solution as plain data, for JSON and Python.
    fn data(&self, solution: &[i64]) -> Value;
}
