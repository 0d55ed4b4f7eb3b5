//! What a count would take.

use std::time::Duration;

use backtrail::{Count, Figure, Outcome, Reason, Run};

use crate::Job;

/// What a count would take, as far as its method can tell.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The method that would run.
    pub method: &'static str,
    /// The nodes of a search, or the states of a sweep.
    pub nodes: Option<Figure>,
    /// The solutions.
    pub solutions: Option<Figure>,
    /// The seconds, on the job's threads.
    pub seconds: Option<Figure>,
    /// The random probes that the figures rest on.
    pub probes: u64,
    /// The count, if it was so quick that it was simply run.
    pub exact: Option<Count>,
    /// The width of a sweep's frontier.
    pub frontier: Option<usize>,
    /// The bytes that a sweep needs at its widest.
    pub memory: Option<Figure>,
}

impl From<backtrail::Estimate> for Estimate {
    fn from(estimate: backtrail::Estimate) -> Self {
        Self {
            nodes: Some(estimate.nodes),
            solutions: Some(estimate.solutions),
            seconds: Some(estimate.seconds),
            probes: estimate.probes,
            exact: estimate.exact,
            ..Self::default()
        }
    }
}

impl Estimate {
    /// Tries the count for a second. If that is not enough, nothing is known.
    pub(crate) fn by_trial(job: &Job, count: impl FnOnce(&Run) -> Outcome<Count>) -> Outcome<Self> {
        job.run.check()?;
        let trial = job.run.trial(Duration::from_secs(1));
        let counted = count(&trial);
        job.run.charge(&trial)?;
        match counted {
            Ok(count) => Ok(Self {
                solutions: Some(Figure::new(count.to_f64(), 0.0)),
                seconds: Some(Figure::new(trial.stats().elapsed.as_secs_f64(), 0.0)),
                exact: Some(count),
                ..Self::default()
            }),
            Err(stopped) => match stopped.reason {
                Reason::TimeLimit => Ok(Self::default()),
                _ => Err(stopped),
            },
        }
    }
}
