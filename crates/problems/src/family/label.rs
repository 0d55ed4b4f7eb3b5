//! What a checkpoint recognises its problem by.

use backtrail::Label;

use crate::{Goal, Instance, legacy};

/// What the label of a checkpoint of classes ends with.
pub(crate) const DISTINCT: &str = ", distinct";

impl Instance {
    /// Whether a checkpoint with this label is of its solutions, or of its optimal ones.
    #[doc(hidden)]
    pub fn is_saved_as(&self, saved: &Label) -> bool {
        let goals = [None, Some(Goal::Best), Some(Goal::Longest)];
        goals.iter().any(|&goal| self.label(goal, saved.revision).fingerprint == saved.fingerprint)
    }

    /// The label of a checkpoint for the solutions that reach `goal`, or for all.
    pub(crate) fn label(&self, goal: Option<Goal>, revision: u32) -> Label {
        let title = self.title();
        let weights = goal.and_then(|goal| self.original.optimising(goal)).map(|it| it.identity());
        let (goal, suffix) = match goal {
            None => (0, ""),
            Some(Goal::Best) => (1, ", best"),
            Some(Goal::Longest) => (2, ", longest"),
        };
        // The title's first word names the family; the rest is free to be reworded.
        let mut bytes = title.split(' ').next().unwrap_or_default().as_bytes().to_vec();
        bytes.push(goal);
        let identity = legacy::identity(&*self.presentation, revision).into_iter();
        bytes.extend(identity.chain(weights.into_iter().flatten()).flat_map(i64::to_le_bytes));
        let decisions = self.query.decisions().into_iter().zip([false, true]);
        for ((decision, holds), is_late) in
            decisions.flat_map(|(own, is_late)| own.into_iter().map(move |it| (it, is_late)))
        {
            let numbers =
                <[i64; 3]>::from(decision).into_iter().chain([holds, is_late].map(i64::from));
            bytes.extend(b"restricted".iter().copied().chain(numbers.flat_map(i64::to_le_bytes)));
        }
        let distinct = if self.query.classes.is_some() { DISTINCT } else { "" };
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
