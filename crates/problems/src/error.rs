//! What can keep a question from being answered.

use std::fmt;

use backtrail::{CheckpointError, Count, Reason, Stopped};

/// Input that cannot be used, with the cause and, where there is one, the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    line: Option<usize>,
    message: String,
}

impl InputError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    pub(crate) fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub(crate) fn followed_by(self, more: &str) -> Self {
        Self { message: self.message + more, ..self }
    }

    /// For a fault in weights that nobody asked for.
    pub(crate) fn unweighable(self) -> Self {
        self.followed_by("; --unweighted does without the weights")
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// Why a verb gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is bad, or the options make no sense for it.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The run stopped. The count is a lower bound on the number of solutions.
    #[error(transparent)]
    Stopped(#[from] Stopped<Count>),
    /// A checkpoint could not be opened or finished.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// A trace could not be written.
    #[error(transparent)]
    Write(#[from] std::io::Error),
    /// Verification found that two methods disagree.
    #[error("the methods disagree: {0}")]
    Mismatch(String),
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Self {
        stopped.with(Count::ZERO).into()
    }
}

impl From<Reason> for Error {
    fn from(reason: Reason) -> Self {
        Self::Stopped(reason.into())
    }
}

impl Error {
    /// As the stop of a method that asked a question on the side.
    pub(crate) fn into_stop(self) -> Stopped {
        match self {
            Self::Stopped(stopped) => stopped.with(()),
            other => Reason::failed(other).into(),
        }
    }
}
