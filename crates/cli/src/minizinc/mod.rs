//! What MiniZinc needs in order to compile a model for Backtrail, and having it do so.

mod compiler;
pub(crate) mod conflict;
pub(crate) mod library;
pub(crate) mod program;
mod sources;
