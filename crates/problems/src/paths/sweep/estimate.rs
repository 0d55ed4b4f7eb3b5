//! What a sweep would take: its prediction, corrected by the first steps of the real thing.

use std::time::{Duration, Instant};

use backtrail::{Figure, Reason};

use super::choice::Prepared;
use super::forecast::time_of;
use crate::{Forecast, Job};

const TRIAL: Duration = Duration::from_millis(700);
/// The error that is stated, as a share of the figure. It reflects the model, not a sample.
const ERROR: f64 = 0.5;

impl Prepared {
    pub(super) fn estimate(self, job: &Job) -> Result<Forecast, Reason> {
        let Self { mut sweeper, outlook } = self;
        let frontier = Some(outlook.width);
        let trial = job.run.trial(TRIAL);
        // What the trial saw, and what was predicted for the same steps.
        let (mut steps, mut states, mut bytes) = (0, 0.0, 0.0);
        let (mut work, mut seconds, started) = (0.0, 0.0, Instant::now());
        if !outlook.is_too_wide {
            let swept = sweeper.sweep(job.threads, &trial, |_, level| {
                (steps, states, bytes) = (steps + 1, level.states() as f64, level.bytes() as f64);
                (work, seconds) = (work + time_of(level), started.elapsed().as_secs_f64());
                Ok(true)
            });
            job.run.check()?;
            if swept.is_ok() {
                let (count, stats) = (sweeper.found(), trial.stats());
                let sure = |value| Some(Figure::new(value, 0.0));
                return Ok(Forecast {
                    nodes: sure((stats.nodes + job.run.stats().nodes) as f64),
                    solutions: sure(count.to_f64()),
                    seconds: sure(job.run.stats().elapsed.as_secs_f64()),
                    memory: sure(stats.peak_memory.max(job.run.stats().peak_memory) as f64),
                    exact: Some(count),
                    frontier,
                    ..Forecast::default()
                });
            }
        }

        let total = outlook.total();
        let seen = &outlook.steps[..steps.min(outlook.steps.len())];
        let predicted: f64 = seen.iter().map(|step| step.nanoseconds).sum();
        let scale = seen.last().map_or(1.0, |last| states / last.states);
        let pace = if seen.is_empty() { 1e-9 } else { seconds / predicted };
        let _ = (work, bytes);
        let rough = |value: f64| Some(Figure::new(value, value * ERROR));
        Ok(Forecast {
            nodes: rough(total.states * scale),
            seconds: rough(total.nanoseconds * pace),
            memory: rough(total.bytes * scale),
            frontier,
            ..Forecast::default()
        })
    }
}
