//! An instance of any family, as the command and Python hold it.

use std::fmt;
use std::sync::Arc;

use backtrail::{Decision, InputError, Label};
use backtrail_formats::Decimal;
use backtrail_formats::read::quoted;
use backtrail_view::Scene;
use serde_json::Value;

use super::{Classes, Family, Symmetries, restricted};
use crate::Goal;
use crate::verbs::Factor;

/// What the label of a checkpoint of classes ends with.
pub(crate) const DISTINCT: &str = ", distinct";

/// A validated problem of any family. Clones are cheap.
///
/// Its solutions are lists of numbers that only this instance interprets: show them with a
/// [`Printer`](crate::Printer), or turn them into [`data`](Self::data) or a [`scene`](Self::scene).
#[derive(Clone)]
pub struct Instance {
    /// The problem as it was read.
    pub(crate) original: Arc<dyn Family>,
    /// The same, kept to its optimal solutions or by decisions.
    pub(crate) family: Arc<dyn Family>,
    pub(crate) optimised: Option<Optimised>,
    /// Each decision, whether it holds, and whether it came after the optimum.
    pub(crate) restrictions: Vec<(Decision, bool, bool)>,
    /// The symmetries that were declared, and the group that they generate.
    pub(crate) declared: Option<Arc<(Symmetries, Symmetries)>>,
    /// If `family` has one solution of each class: that family, and the one that has them all.
    pub(crate) classes: Option<(Arc<Classes>, Arc<dyn Family>)>,
    /// How many solutions each of `family` stands for, if that is not 1.
    pub(crate) factor: Option<Arc<Factor>>,
    /// Whether `original` has one solution of each class by methods of its own.
    pub(crate) is_folded: bool,
    pub(crate) objective: Objective,
    remarks: Vec<String>,
    reading: Option<Arc<str>>,
}

/// What the input says about an objective.
#[derive(Clone, Default)]
pub(crate) struct Objective {
    /// Whether it asks for the optimum, as a model's `minimize` does and a column of weights does not.
    pub(crate) is_stated: bool,
    /// Why the input's weights cannot be used. Only a question that needs them is refused.
    pub(crate) fault: Option<InputError>,
    /// The family for [`Goal::Longest`], where that takes the heaviest of parallel edges.
    pub(crate) heaviest: Option<Arc<dyn Family>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Optimised {
    pub(crate) goal: Goal,
    pub(crate) name: &'static str,
    /// `None` if there is no solution at all.
    pub(crate) optimum: Option<i128>,
    /// How many of its digits follow the decimal point.
    pub(crate) places: u32,
}

impl Instance {
    pub(crate) fn new(family: impl Family + 'static) -> Self {
        let family = Arc::new(family);
        Self {
            original: family.clone(),
            family,
            optimised: None,
            restrictions: Vec::new(),
            declared: None,
            classes: None,
            factor: None,
            is_folded: false,
            objective: Objective::default(),
            remarks: Vec::new(),
            reading: None,
        }
    }

    /// Says whether the input states an objective.
    pub(crate) fn with_objective(mut self, is_stated: bool) -> Self {
        self.objective.is_stated = is_stated;
        self
    }

    /// Adds what the reader has to say, such as that it skipped a title.
    pub(crate) fn with_remarks(mut self, remarks: impl IntoIterator<Item = String>) -> Self {
        self.remarks.extend(remarks);
        self
    }

    /// Adds what the reader took its input to be.
    pub(crate) fn with_reading(self, reading: impl Into<Arc<str>>) -> Self {
        Self { reading: Some(reading.into()), ..self }
    }

    /// What the input was understood to be, such as "edge list, 34 vertices, 78 edges, undirected".
    /// The instances of one file all speak of the whole file. With nothing read, it is the title.
    pub fn reading(&self) -> String {
        self.reading.as_deref().map_or_else(|| self.title(), String::from)
    }

    /// The instance in a few words, such as "queens 8".
    pub fn title(&self) -> String {
        self.original.title()
    }

    /// What the user should hear about the input: a title that was skipped, givens that clash.
    pub fn remarks(&self) -> Vec<String> {
        let obstacle = self.original.obstacle().map(|why| format!("no solution: {why}"));
        self.remarks.iter().cloned().chain(obstacle).collect()
    }

    /// After [`best`](Self::best): what the optimum is called, and its value. A total weight may be
    /// no `i64`; then only [`exact_optimum`](Self::exact_optimum) has it.
    pub fn optimum(&self) -> Option<(&'static str, i64)> {
        self.exact_optimum().and_then(|(name, value)| Some((name, value.to_i64()?)))
    }

    /// After [`best`](Self::best): what the optimum is called, and its value, whole or not.
    pub fn exact_optimum(&self) -> Option<(&'static str, Decimal)> {
        let Optimised { name, optimum, places, .. } = self.optimised?;
        Some((name, Decimal::new(optimum?, places)))
    }

    /// One of this instance's solutions as plain data: lists, numbers and names.
    ///
    /// # Panics
    ///
    /// It may, like every way to show a solution, on numbers that this instance did not give.
    pub fn data(&self, solution: &[i64]) -> Value {
        self.family.data(solution)
    }

    /// One of this instance's solutions as a scene, to be drawn.
    pub fn scene(&self, solution: &[i64]) -> Scene {
        self.family.scene(solution)
    }

    /// The decisions that a solution may make, in the problem's own order: that a cell or an option
    /// is used, or that a variable has a value.
    pub fn decisions(&self) -> impl Iterator<Item = Decision> {
        self.original.decisions()
    }

    /// One of its [`decisions`](Self::decisions) as a user writes it, such as `3,4` or `S=9`.
    pub fn decision_name(&self, decision: Decision) -> String {
        self.original.decision_name(decision)
    }

    /// The instance with only the solutions for which one of its [`decisions`](Self::decisions)
    /// `holds`, or with only those for which it fails. It makes no difference whether this comes
    /// before [`distinct`](Self::distinct) or after.
    ///
    /// ```
    /// use backtrail_problems::{Job, queens::Queens};
    ///
    /// let (queens, job) = (Queens::new(8).build()?, Job::new(&backtrail::Run::new()));
    /// let corner = queens.decisions().find(|&it| queens.decision_name(it) == "0,0").unwrap();
    /// assert_eq!(queens.restricted(corner, true).count(&job)?, 4);
    /// assert_eq!(queens.restricted(corner, false).count(&job)?, 88);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// It may, on a decision that is not this instance's.
    #[must_use]
    pub fn restricted(&self, decision: Decision, holds: bool) -> Self {
        let folded = self.is_folded.then(|| self.original.folded(&[(decision, holds)])).flatten();
        folded.map_or_else(|| self.part(decision, holds), |folded| self.refolded(folded))
    }

    /// With a family that has taken in the restrictions, and keeps one solution of each class.
    pub(crate) fn refolded(&self, folded: Arc<dyn Family>) -> Self {
        let (original, restrictions) = (folded.clone(), Vec::new());
        Self { original, family: folded, restrictions, is_folded: true, ..self.clone() }
    }

    /// One of the two parts into which a decision divides the family's solutions.
    pub(crate) fn part(&self, decision: Decision, holds: bool) -> Self {
        let mut kept = self.unfolded();
        kept.family = restricted(&kept.family, decision, holds);
        kept.restrictions.push((decision, holds, self.optimised.is_some()));
        kept.folded_like(self)
    }

    /// The decision that has this [name](Self::decision_name).
    pub fn decision(&self, name: &str) -> Result<Decision, InputError> {
        self.original.decision_named(name).ok_or_else(|| {
            let first = self.decisions().next().map(|it| quoted(&self.decision_name(it)));
            let hint = first.map_or(String::new(), |first| format!("; its first is {first}"));
            InputError::new(format!("{} has no decision {}{hint}", self.title(), quoted(name)))
        })
    }

    /// Whether it is known without a search that there is no solution.
    pub(crate) fn is_hopeless(&self) -> bool {
        self.optimised.is_some_and(|optimised| optimised.optimum.is_none())
            || self.family.obstacle().is_some()
    }

    /// Whether a checkpoint with this label is of its solutions, or of its optimal ones.
    #[doc(hidden)]
    pub fn is_saved_as(&self, saved: &Label) -> bool {
        let goals = [None, Some(Goal::Best), Some(Goal::Longest)];
        goals.iter().any(|&goal| self.label(goal, saved.revision).fingerprint == saved.fingerprint)
    }

    /// The label of a checkpoint for the solutions that reach `goal`, or for all.
    pub(crate) fn label(&self, goal: Option<Goal>, revision: u32) -> Label {
        let title = self.title();
        let weights = goal.and_then(|goal| self.original.weighing(goal)).map(|it| it.identity());
        let (goal, suffix) = match goal {
            None => (0, ""),
            Some(Goal::Best) => (1, ", best"),
            Some(Goal::Longest) => (2, ", longest"),
        };
        // The title's first word names the family; the rest is free to be reworded.
        let mut bytes = title.split(' ').next().unwrap_or_default().as_bytes().to_vec();
        bytes.push(goal);
        let identity = self.original.identity(revision).into_iter();
        bytes.extend(identity.chain(weights.into_iter().flatten()).flat_map(i64::to_le_bytes));
        for &(decision, holds, is_late) in &self.restrictions {
            let numbers =
                <[i64; 3]>::from(decision).into_iter().chain([holds, is_late].map(i64::from));
            bytes.extend(b"restricted".iter().copied().chain(numbers.flat_map(i64::to_le_bytes)));
        }
        let distinct = if self.classes.is_some() { DISTINCT } else { "" };
        bytes.extend(distinct.bytes());
        for element in self.declared.iter().flat_map(|declared| declared.0.group.elements()) {
            bytes.extend(
                b"symmetry"
                    .iter()
                    .copied()
                    .chain(element.to.iter().flat_map(|to| to.to_le_bytes())),
            );
        }
        Label::new(title + suffix + distinct, bytes)
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Instance").field(&self.title()).finish()
    }
}
