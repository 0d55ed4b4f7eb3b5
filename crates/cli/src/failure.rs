//! How the command ends, and with which exit code.

use std::fmt::Display;
use std::io;

use backtrail::{CheckpointError, Reason, Stopped};
use backtrail_problems::{Error, InputError};

use crate::host;

/// An answer, as the exit code sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes,
    /// There is no solution, or not exactly one where that was the question.
    No,
    /// One for which a competition sets the exit code.
    Code(u8),
}

#[derive(Debug)]
pub(crate) enum Failure {
    Input(String),
    Stopped(Stopped<backtrail::Count>),
    Mismatch(String),
    Write(String),
    /// The reader of the output has gone, which is no fault.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// A failure to write to `target`, a file's name or "the output".
    pub(crate) fn writing(target: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Write(format!("cannot write {target}: {error}")),
        }
    }

    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::Input(_) => 2,
            Self::Stopped(stopped) => match stopped.reason {
                Reason::Cancelled => host::signal_exit_code().unwrap_or(3),
                _ => 3,
            },
            Self::Mismatch(_) => 4,
            Self::Write(_) => 5,
        }
    }

    pub(crate) fn message(&self) -> Option<String> {
        match self {
            Self::Input(text) | Self::Mismatch(text) | Self::Write(text) => Some(text.clone()),
            Self::Stopped(Stopped { reason, partial, .. }) => {
                let why = match reason {
                    Reason::Cancelled => "interrupted".into(),
                    _ => reason.to_string(),
                };
                let solutions = if *partial == 1 { "solution" } else { "solutions" };
                Some(format!("stopped: {why}; at least {partial} {solutions}"))
            }
            Self::ClosedPipe => None,
        }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::input(error)
    }
}

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Self {
        Error::from(reason).into()
    }
}

impl From<&CheckpointError> for Failure {
    fn from(error: &CheckpointError) -> Self {
        match error {
            CheckpointError::Write { .. } => Self::Write(error.to_string()),
            _ => Self::input(error),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(Stopped { reason: Reason::Failed(error), .. }) => error
                .downcast_ref::<CheckpointError>()
                .map_or_else(|| Self::input(&error), Self::from),
            Error::Stopped(stopped) => Self::Stopped(stopped),
            Error::Checkpoint(error) => Self::from(&error),
            Error::Mismatch(_) => Self::Mismatch(error.to_string()),
            _ => Self::input(error),
        }
    }
}
