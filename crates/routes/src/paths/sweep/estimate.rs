//! What a sweep would take: its prediction, corrected by the first steps of the real thing.

use std::time::Duration;

use backtrail::{Figure, Reason};
use backtrail_solver::{Estimate, Resources};
use web_time::Instant;

use super::choice::PlannedSweep;
use super::forecast::Size;

const TRIAL: Duration = Duration::from_millis(700);
/// The error that is stated, as a share of the figure. It reflects the model, not a sample.
const ERROR: f64 = 0.5;
const MOST_CORRECTION: f64 = 1.5;

impl PlannedSweep {
    pub(super) fn estimate(self, resources: Resources) -> Result<Estimate, Reason> {
        let Self { mut sweeper, cost } = self;
        let frontier = Some(cost.width);
        let trial = resources.run.trial(TRIAL);
        let (mut steps, mut seen, started) = (0, Size::default(), Instant::now());
        if !cost.is_too_wide {
            let swept = sweeper.sweep(resources.threads, &trial, |_, level| {
                steps += 1;
                seen = Size {
                    states: seen.states + level.states() as f64,
                    nanoseconds: started.elapsed().as_nanos() as f64,
                    bytes: trial.stats().peak_memory as f64,
                    ..seen
                };
                Ok(true)
            });
            resources.run.charge(&trial)?;
            if swept.is_ok() {
                let (stats, sure) = (resources.run.stats(), |value| Some(Figure::new(value, 0.0)));
                let mut estimate = Estimate::finished(sweeper.found(), stats.elapsed.as_secs_f64());
                (estimate.nodes, estimate.frontier) = (sure(stats.nodes as f64), frontier);
                estimate.memory = sure(trial.stats().peak_memory.max(stats.peak_memory) as f64);
                return Ok(estimate);
            }
        }

        let (total, predicted) = (cost.total(), cost.of_first(steps));
        let ratio = |of: fn(Size) -> f64| if steps > 0 { of(seen) / of(predicted) } else { 1.0 };
        // Early levels that outgrow the prediction only reach the same upper bound sooner.
        let damping = (MOST_CORRECTION / ratio(|size| size.states)).min(1.0);
        let corrected = |of: fn(Size) -> f64, unit: f64| {
            let value = unit * (of(total) * ratio(of) * damping).max(of(seen));
            Some(Figure::new(value, value * ERROR))
        };
        let mut estimate = Estimate::default();
        (estimate.nodes, estimate.frontier) = (corrected(|size| size.states, 1.0), frontier);
        estimate.seconds = corrected(|size| size.nanoseconds, 1e-9);
        estimate.memory = corrected(|size| size.bytes, 1.0);
        Ok(estimate)
    }
}
