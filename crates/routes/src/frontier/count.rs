//! A sweep as a long run: with progress and checkpoints, or as an estimate.

use std::time::Duration;

use backtrail::{Checkpoint, Count, Figure, Reason, Run};
use backtrail_solver::Estimate;
use web_time::Instant;

use super::forecast::Forecast;
use super::sums::Sum;
use super::sweep::Sweep;

const REPORT_EVERY: Duration = Duration::from_millis(100);
const TRIAL: Duration = Duration::from_millis(700);
/// The error that is stated, as a share of the figure. It reflects the model, not a sample.
const ERROR: f64 = 0.9;

impl<S: Sum> Sweep<S> {
    /// Sweeps to the end, saving when that is due and at a stop. Returns the total value.
    pub fn finish(
        mut self,
        threads: usize,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Vec<u64>, Reason> {
        let (forecast, mut reported) = (Forecast::new(&self.plan), Instant::now());
        // A resumed sweep is credited with what the earlier sittings were expected to take.
        let expected = forecast.after(0, 1, self.level.shape.row).nanoseconds;
        let earlier = (expected - self.rest_by(&forecast).nanoseconds).max(0.0);
        let earlier = if self.steps_done > 0 && self.spent == 0.0 { earlier } else { 0.0 };
        while !self.is_finished() {
            let advanced = self.advance(threads);
            if let Some(checkpoint) = checkpoint.filter(|it| advanced.is_err() || it.is_due()) {
                self.save(checkpoint)?;
            }
            advanced?;
            if reported.elapsed() >= REPORT_EVERY {
                let (done, rest) = (earlier + self.spent, self.rest_by(&forecast).nanoseconds);
                self.run.report_progress(done / (done + rest), Count::ZERO);
                reported = Instant::now();
            }
        }
        self.total()
    }

    /// What a new sweep would take: its forecast, corrected by the first passes of the real thing.
    /// `start` makes it for a trial run, and `count` reads its total.
    pub fn estimate(
        start: impl FnOnce(&Run) -> Result<Self, Reason>,
        count: impl FnOnce(&[u64]) -> Count,
        (run, threads): (&Run, usize),
    ) -> Result<Estimate, Reason> {
        let trial = run.trial(TRIAL);
        let (mut sweep, mut seconds) = (start(&trial)?, 0.0);
        while !sweep.is_finished() && sweep.advance(threads).is_ok() {
            seconds = trial.stats().elapsed.as_secs_f64();
        }
        let exact = sweep.is_finished().then(|| sweep.total().ok()).flatten().map(|it| count(&it));
        run.charge(&trial)?;
        let (rest, stats) = (sweep.rest(), trial.stats());
        let error = if exact.is_some() { 0.0 } else { ERROR };
        let figure = |value: f64| Some(Figure::new(value, value * error));
        let mut estimate =
            exact.map_or_else(Estimate::default, |count| Estimate::finished(count, seconds));
        estimate.nodes = figure(stats.nodes as f64 + rest.states);
        estimate.seconds = figure(seconds * (1.0 + rest.nanoseconds / sweep.spent.max(1.0)));
        estimate.memory = figure(rest.bytes.max(stats.peak_memory as f64));
        estimate.frontier = Some(sweep.plan.schedule.width());
        Ok(estimate)
    }
}
