//! What can keep a question from being answered.

use backtrail::{CheckpointError, Count, InputError, Reason, Stopped};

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
    #[doc(hidden)]
    pub fn into_stop(self) -> Stopped {
        match self {
            Self::Stopped(stopped) => stopped.with(()),
            other => Reason::failed(other).into(),
        }
    }
}
