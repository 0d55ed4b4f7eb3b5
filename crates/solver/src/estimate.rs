//! What a count would take.

use std::time::Duration;

use backtrail::{Count, Figure, Outcome, Reason, Run};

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
    /// Of a count that was simply run.
    #[doc(hidden)]
    pub fn finished(count: Count, seconds: f64) -> Self {
        let sure = |value| Some(Figure::new(value, 0.0));
        let (solutions, seconds) = (sure(count.to_f64()), sure(seconds));
        Self { solutions, seconds, exact: Some(count), ..Self::default() }
    }

    /// Tries the count for a second. If that is not enough, nothing is known.
    #[doc(hidden)]
    pub fn by_trial(run: &Run, count: impl FnOnce(&Run) -> Outcome<Count>) -> Outcome<Self> {
        run.check()?;
        let trial = run.trial(Duration::from_secs(1));
        let counted = count(&trial);
        run.charge(&trial)?;
        match counted {
            Ok(count) => Ok(Self::finished(count, trial.stats().elapsed.as_secs_f64())),
            Err(stopped) => match stopped.reason {
                Reason::TimeLimit => Ok(Self::default()),
                _ => Err(stopped),
            },
        }
    }
}
