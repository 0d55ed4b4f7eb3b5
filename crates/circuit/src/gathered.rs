//! Collecting samples.

use backtrail::{Outcome, Reservation, Run};
use backtrail_solver::{Solution, StopCheck};

/// Collects samples within the run's limits.
pub fn gathered(
    samples: impl Iterator<Item = Outcome<Solution>>,
    run: &Run,
) -> Outcome<Vec<Solution>> {
    let (mut memory, mut stop) = (Reservation::empty(run), StopCheck::new(run));
    let kept = |sample: Outcome<Solution>| {
        let sample = sample?;
        stop.tick(16 + 8 * sample.len())?;
        memory.grow(8 * sample.capacity())?;
        Ok(sample)
    };
    samples.map(kept).collect()
}
