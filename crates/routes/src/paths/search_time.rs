//! Predicting a search's time from seeded probes, in nanoseconds of a typical core.

use backtrail::{Prober, Problem, Reason, Run};

/// A move of the search.
pub const MOVE_TIME: f64 = 30.0;
/// Past this, some months, a search is no alternative to anything.
pub const LONGEST_SEARCH: f64 = 1e16;

/// Knuth's estimate of the search's time. It is infinite once it is far above that of the `other` method.
pub fn search_time<P: Problem>(problem: &mut P, other: f64, run: &Run) -> Result<f64, Reason> {
    const MOST_PROBES: f64 = 2000.0;
    problem.attach(run.stop_handle());
    let budget = (other / (32.0 * MOVE_TIME)).min(200_000.0);
    let enough = (16.0 * other).min(LONGEST_SEARCH) / MOVE_TIME * MOST_PROBES;
    let (mut prober, mut probes, mut tried, mut moves) = (Prober::new(0), 0.0, 0.0, 0.0);
    while probes < MOST_PROBES && (probes == 0.0 || tried < budget) && moves < enough {
        probes += 1.0;
        prober.descend(problem, |weight, offered| {
            (tried, moves) = (tried + offered as f64, moves + weight * offered as f64);
            moves < enough && run.check().is_ok()
        });
        run.check()?;
    }
    Ok(if moves < enough { moves / probes * MOVE_TIME } else { f64::INFINITY })
}
