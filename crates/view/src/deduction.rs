//! What follows without a choice.

use crate::Mark;

/// Something that the rules force, or that there is no solution, with the reason for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deduction {
    /// What follows, in the words of a move: `M = 1`.
    pub name: String,
    /// The rule that forces it.
    pub reason: String,
    /// The facts that the rule was applied to, such as `3,0=1`.
    pub given: Vec<String>,
    /// The places of those facts.
    pub causes: Vec<usize>,
    /// The places whose marks it changes.
    pub changes: Vec<(usize, Mark)>,
}

impl Deduction {
    /// One that rests on no other facts and changes no marks.
    pub fn new(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { name: name.into(), reason: reason.into(), ..Self::default() }
    }

    /// The reason, with the facts.
    pub(crate) fn argument(&self) -> String {
        match &self.given[..] {
            [] => self.reason.clone(),
            given => format!("{} (given {})", self.reason, given.join(", ")),
        }
    }
}
