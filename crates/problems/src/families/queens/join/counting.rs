//! The join as the verbs want it: a count, of classes too, and an estimate.

use std::time::Duration;

use backtrail::{Checkpoint, Count, Figure, Meter, Outcome};
use backtrail_solver::Estimate;
use web_time::Instant;

use super::Splits;
use crate::Job;
use crate::families::queens::symmetry::fixed_by_turns;
use crate::family::Counting;
use crate::family::methods::search;

pub(in crate::families::queens) const JOIN: &str = "join";

/// Boards up to this size are counted sooner than estimated.
const LARGEST_COUNTED: usize = 16;
/// An estimate times random splits for so long, and at least so many.
const SAMPLING: Duration = Duration::from_millis(700);
const FEWEST_SAMPLES: usize = 3;

pub(in crate::families::queens) struct Joined {
    pub(in crate::families::queens) splits: Splits,
    /// Whether to count classes, by Burnside's lemma. Such a count is whole and unsaved.
    pub(in crate::families::queens) is_distinct: bool,
}

impl Counting for Joined {
    fn method(&self) -> (&'static str, u32) {
        (JOIN, 1)
    }

    fn can_shard(&self) -> bool {
        !self.is_distinct
    }

    fn count(
        mut self: Box<Self>,
        job: &Job,
        checkpoint: Option<&Checkpoint>,
    ) -> Outcome<Count, Count> {
        let n = self.splits.n;
        self.splits.shard = job.shard;
        let all = search(self.splits, job, checkpoint).cases([Vec::new()]).count_tuned();
        if !self.is_distinct {
            return all;
        }
        let classes = |all: &Count, turning| {
            Count::from_u128((all.to_u128().expect("there are under 25! solutions") + turning) / 8)
        };
        let all = all.map_err(|stopped| {
            let partial = classes(&stopped.partial, 0);
            stopped.with(partial)
        })?;
        let mut meter = Meter::new(&job.run);
        let found = classes(&all, fixed_by_turns(n, &mut meter));
        match job.run.check() {
            Err(reason) if meter.is_interrupted() => {
                Err(backtrail::Stopped::<()>::from(reason).with(found))
            }
            _ => Ok(found),
        }
    }

    fn estimate(mut self: Box<Self>, job: &Job, seed: u64) -> Outcome<Estimate> {
        let n = self.splits.n;
        if n <= LARGEST_COUNTED {
            let (twin, mut nodes) = (Box::new(Self { splits: self.splits.clone(), ..*self }), 0);
            let mut trial = Estimate::by_trial(&job.run, |run| {
                let mut own = job.clone();
                own.run = run.clone();
                let count = twin.count(&own, None).map_err(|stopped| stopped.with(()));
                nodes = run.stats().nodes;
                count
            })?;
            if trial.exact.is_some() {
                trial.nodes = Some(Figure::new(nodes as f64, 0.0));
                return Ok(trial);
            }
        }

        let (mut random, mut meter) = (fastrand::Rng::with_seed(seed), Meter::new(&job.run));
        let (started, mut samples) = (Instant::now(), Vec::new());
        while samples.len() < FEWEST_SAMPLES || started.elapsed() < SAMPLING {
            let since = Instant::now();
            let (nodes, found) = self.splits.count_random(&mut random, &mut meter);
            job.run.check()?;
            samples.push([nodes as f64, found as f64, since.elapsed().as_secs_f64()]);
        }
        let of_job = 1.0 / job.shard.map_or(1, backtrail::Shard::count) as f64;
        let splits =
            of_job * (num_integer::binomial(n - n % 2, n / 2) * n.pow(n as u32 % 2)) as f64;
        let total = |kind: usize, share: f64| {
            let (size, values) = (samples.len() as f64, samples.iter().map(|sample| sample[kind]));
            let mean = values.clone().sum::<f64>() / size;
            let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / (size - 1.0);
            Some(Figure::new(share * splits * mean, share * splits * (variance / size).sqrt()))
        };
        let mut estimate = Estimate::default();
        (estimate.nodes, estimate.probes) = (total(0, 0.25), samples.len() as u64);
        estimate.solutions = total(1, if self.is_distinct { 0.125 } else { 1.0 });
        estimate.seconds = total(2, 0.25 / job.threads.max(1) as f64);
        Ok(estimate)
    }
}
