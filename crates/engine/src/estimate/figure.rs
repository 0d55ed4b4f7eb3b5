//! What some unbiased samples of a size say, and when they say too little.
//!
//! The samples of an uneven tree have a heavy tail: most are far too low, and so is their spread. The sign of that is
//! a sum that rests on a few of them. Then only Markov's inequality is trusted, which needs nothing but their mean.

/// The fewest samples that the sum must rest on, by Kish's effective number.
const ENOUGH: f64 = 16.0;
const SKEW: f64 = 3.0;
/// The chance that a lower bound is too high.
const RISK: f64 = 1e-3;

/// An estimated quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The mean over the probes, or a [lower bound](Self::is_lower_bound); infinite past the range of a float.
    pub value: f64,
    /// Its standard error, on the safe side. It is infinite for a lower bound.
    pub error: f64,
}

impl Figure {
    /// A value with its standard error.
    pub fn new(value: f64, error: f64) -> Self {
        Self { value, error }
    }

    /// Whether the probes disagreed too much for an estimate. The truth may then be any amount more than the value.
    pub fn is_lower_bound(&self) -> bool {
        self.error == f64::INFINITY
    }

    /// From `samples` of a size that is known to be at least so much. They may be doubted for another reason.
    pub(super) fn of(samples: &[f64], least: f64, may_be_trusted: bool) -> Self {
        let (n, value) = (samples.len() as f64, mean(samples));
        // Relative sizes, whose squares cannot overflow.
        let squares: f64 = samples.iter().map(|sample| (sample / value).powi(2)).sum();
        let effective = n * n / squares;
        // Skewed samples understate their spread, by a share that falls with the root of their number. And they miss
        // by a factor, so three errors are made to reach as far up as three would on a scale of logarithms.
        let spread =
            ((squares / n - 1.0).max(0.0) / (n - 1.0)).sqrt() * (1.0 + SKEW / effective.sqrt());
        let error = value * (3.0 * spread).exp_m1() / 3.0;
        if may_be_trusted && effective >= ENOUGH && value + 3.0 * error >= least {
            return Self::new(value.max(least), error);
        }
        // Each group's mean is over k times the truth with a chance of 1/k at most.
        let groups = samples.chunks_exact((samples.len() / 4).max(1));
        let k = RISK.powf(-1.0 / groups.len() as f64);
        let bound = groups.map(mean).reduce(f64::min).map_or(0.0, |lowest| lowest / k);
        Self::new(bound.max(least), f64::INFINITY)
    }
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().map(|sample| sample / samples.len() as f64).sum()
}
