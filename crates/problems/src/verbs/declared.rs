//! Symmetries that a user declares.

use std::sync::Arc;

use backtrail::InputError;
use backtrail_formats::read::quoted;
use backtrail_solver::symmetry::{Element, Group};
use backtrail_solver::variables::Variable;
use indexmap::IndexSet;

use crate::family::symmetry::undeclarable;
use crate::family::{Points, Symmetries};
use crate::{Error, Instance, Job};

const MOST_DECISIONS: usize = 1 << 22;
const MOST_SYMMETRIES: usize = 50_000;
/// The decisions times the symmetries.
const MOST_IMAGES: usize = 1 << 26;

impl Instance {
    /// Adds a symmetry of a model or a cover, and all its products with those before, for
    /// [`distinct`](Self::distinct) and to shorten a count.
    ///
    /// `image` is given the number of a model's output and one of its values, and says which output has
    /// which value in the image of such a solution. For a cover it maps `(option, 1)` to the same.
    ///
    /// It is refused unless it maps every solution to a solution with the same objective or, in a cover,
    /// the options of each item to those of an item with the same bounds. The proof is within the job's
    /// limits; for a model with hidden variables it takes two counts.
    ///
    /// ```
    /// use backtrail_problems::{Job, model::Model};
    ///
    /// let (mut model, job) = (Model::new(), Job::new(&backtrail::Run::new()));
    /// (0..6).for_each(|_| _ = model.int(0..=1));
    /// let turn = |bead, colour| ((bead + 1) % 6, colour);
    /// let necklaces = model.build()?.with_symmetry(turn, &job)?;
    /// assert_eq!(necklaces.distinct(&job)?.count(&job)?, 14);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_symmetry(
        &self,
        mut image: impl FnMut(usize, i64) -> (usize, i64),
        job: &Job,
    ) -> Result<Self, Error> {
        let refused = |why: String| Error::from(InputError::new(why));
        let decisions: Vec<_> = self.decisions().take(MOST_DECISIONS + 1).collect();
        if decisions.len() > MOST_DECISIONS {
            return Err(refused(format!(
                "a symmetry can permute up to {MOST_DECISIONS} decisions"
            )));
        }
        let pair = |it: &backtrail::Decision| (it.variable.max(!it.variable) as usize, it.low);
        let values: Arc<IndexSet<_>> = Arc::new(decisions.iter().map(pair).collect());
        let name = |at: usize| quoted(&self.decision_name(decisions[at]));
        let (mut to, mut sources) = (Vec::new(), vec![None; values.len()]);
        for (at, &(variable, value)) in values.iter().enumerate() {
            let Some(target) = values.get_index_of(&image(variable, value)) else {
                return Err(refused(format!(
                    "this is no symmetry: it maps {} to no decision",
                    name(at)
                )));
            };
            if let Some(other) = sources[target].replace(at) {
                let [first, second, both] = [other, at, target].map(name);
                return Err(refused(format!(
                    "this is no symmetry: it maps both {first} and {second} to {both}"
                )));
            }
            to.push(target as u32);
        }
        let points = match decisions.last().map(|&last| Variable::of(last)) {
            Some(Variable::Copies(last)) => {
                let mut members = Vec::from_iter(0..=last as u32);
                values
                    .iter()
                    .zip(&to)
                    .for_each(|(own, &to)| members[own.0] = values[to as usize].0 as u32);
                to = members;
                Points::Members
            }
            _ => Points::Values(values),
        };

        let mut generators =
            self.declared.as_ref().map_or(Vec::new(), |it| it.0.group.elements().to_vec());
        let element = Element::new(&format!("symmetry {}", generators.len() + 1), to);
        self.original.symmetric().ok_or_else(undeclarable)?.check_symmetry(
            &points,
            &element,
            &job.aside(),
        )?;
        let most = MOST_SYMMETRIES.min(MOST_IMAGES / element.to.len().max(1));
        generators.push(element);
        let group = Group::generated(&generators, most).ok_or_else(|| {
            refused(format!(
                "the symmetries and their products are over {most}, the limit for this problem"
            ))
        })?;
        let mut declared = self.unfolded();
        declared.declared = Some(Arc::new((
            Symmetries::new(points.clone(), generators),
            Symmetries { points, group },
        )));
        if self.query.classes.is_some() { declared.distinct(job) } else { Ok(declared) }
    }
}
