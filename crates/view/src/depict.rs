//! What a problem shows of itself in a trace.

use backtrail::Explain;

use crate::{Deduction, Layout, Mark, Prospect, Scene};

/// A problem that can show its states, for traces. With the defaults a trace has a tree and reasons,
/// and no board.
#[allow(unused_variables)]
pub trait Depict: Explain {
    /// The scene at the root.
    fn scene(&self) -> Scene {
        Scene::new(Layout::Table { labels: Vec::new() })
    }

    /// The places that a move is aimed at. Called just before it is tried.
    fn targets(&self, m: Self::Move) -> Vec<usize> {
        Vec::new()
    }

    /// The places whose marks a move changed. Called just after it was accepted.
    fn changes(&self, m: Self::Move) -> Vec<(usize, Mark)> {
        Vec::new()
    }

    /// The places that a move clashed with. Called just after it was refused.
    fn conflicts(&self, m: Self::Move) -> Vec<usize> {
        Vec::new()
    }

    /// What was forced, in order: at the root, or just after a move was tried. After a refusal it is
    /// the chain that leads to the reason, and its first link also carries the move's own marks.
    ///
    /// Only a trace that shows deductions asks, so [`scene`](Self::scene) and
    /// [`changes`](Self::changes) have the forced marks too.
    fn deductions(&self, m: Option<Self::Move>) -> Vec<Deduction> {
        Vec::new()
    }

    /// The line of the viewer's pseudocode at which a move is checked, such as "check that it is safe".
    fn check(&self) -> String {
        "check the move".into()
    }

    /// What is still possible: all of it at the root, or what has changed just after a move was
    /// tried. `is_made` is false after a refusal, whose prospects last for its own steps alone.
    ///
    /// The first list is for the root or the move itself, and a further one may follow for each of its
    /// [`deductions`](Self::deductions). Only the viewer asks.
    fn prospects(&self, m: Option<Self::Move>, is_made: bool) -> Vec<Vec<Prospect>> {
        Vec::new()
    }
}

impl<P: backtrail::states::Space<State: std::fmt::Debug>> Depict for backtrail::states::Plain<P> {}
