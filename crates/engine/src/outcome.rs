//! How a run ends: complete, or stopped for a reason.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

/// A complete answer, or a stop with whatever was known by then.
pub type Outcome<T, Partial = ()> = Result<T, Stopped<Partial>>;

/// Why a run stopped before it had its answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// The time limit passed.
    TimeLimit,
    /// The search needed more nodes than its limit.
    NodeLimit,
    /// The search needed more memory than its limit.
    MemoryLimit,
    /// [`Stop::cancel`](crate::Stop::cancel) was called.
    Cancelled,
    /// The problem ended the run with this error, or a checkpoint could not be used.
    Failed(Arc<dyn Error + Send + Sync>),
}

impl Reason {
    /// Wraps an error, or a message, as [`Reason::Failed`].
    pub fn failed(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Failed(error.into().into())
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TimeLimit => f.write_str("the time limit was reached"),
            Self::NodeLimit => f.write_str("the node limit was reached"),
            Self::MemoryLimit => f.write_str("the memory limit was reached"),
            Self::Cancelled => f.write_str("the run was cancelled"),
            Self::Failed(error) => error.fmt(f),
        }
    }
}

/// A run that ended early. It proves nothing about the part that was not searched.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stopped<Partial = ()> {
    /// Why it stopped.
    pub reason: Reason,
    /// What was known by then: a lower bound on a count, or the best solution so far.
    pub partial: Partial,
}

impl<Partial> Stopped<Partial> {
    /// The same stop with another partial result.
    pub fn with<Other>(self, partial: Other) -> Stopped<Other> {
        Stopped { reason: self.reason, partial }
    }
}

/// A stop at which nothing is known yet.
impl<Partial: Default> From<Reason> for Stopped<Partial> {
    fn from(reason: Reason) -> Self {
        Self { reason, partial: Partial::default() }
    }
}

impl<Partial> fmt::Display for Stopped<Partial> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stopped: {}", self.reason)
    }
}

impl<Partial: fmt::Debug> Error for Stopped<Partial> {}
