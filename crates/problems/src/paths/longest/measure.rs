//! Questions about long routes, put first to a short search and then to the sweep.
//!
//! The search is at once right where a route can come close to the ceiling, as on an open grid. The
//! sweep is not troubled by the walls that keep routes well below it.

use std::time::Duration;

use backtrail::{Count, Outcome, Search};
use num_bigint::BigUint;

use crate::Job;
use crate::paths::course::Course;
use crate::paths::search::{Ceiling, Walking, Watch};
use crate::paths::sweep;

/// How many nodes a search gets before the sweep is asked. Each looks at every vertex, and a search
/// that never turns back takes one for each.
pub(super) fn patience(course: &Course) -> u64 {
    let vertices = course.graph.vertices() as u64;
    500_000 / vertices + 4 * vertices
}

/// Tries each length from the ceiling down, since the search prunes best when it must waste nothing.
pub(super) fn longest(block: &Course, job: &Job) -> Outcome<u32> {
    let (vertices, start) = (block.graph.vertices(), block.starts().start);
    let ceiling =
        Ceiling::new(vertices).above(block, &vec![false; vertices], start, &mut Watch::default());
    let stride = if block.colours().is_some() { 2 } else { 1 };
    let shortest = block.distance(start);
    let mut patience = patience(block);
    for length in (shortest + 1..=ceiling.unwrap_or(0)).rev().step_by(stride) {
        if has_route(&block.at_least(length), &mut patience, job)? {
            return Ok(length);
        }
    }
    Ok(shortest)
}

pub(super) fn has_route(course: &Course, patience: &mut u64, job: &Job) -> Outcome<bool> {
    if let Some(route) = attempt(course, patience, job, |mut search| search.first().ok())? {
        return Ok(route.is_some());
    }
    Ok(match by_sweeps(course, job)? {
        Some(count) => !count.is_zero(),
        None => job.search(Walking::new(course, true)).first()?.is_some(),
    })
}

pub(super) fn count(course: &Course, job: &Job) -> Outcome<Count> {
    if let Some(count) =
        attempt(course, &mut patience(course), job, |mut search| search.count().ok())?
    {
        return Ok(count);
    }
    match by_sweeps(course, job)? {
        Some(count) => Ok(count),
        None => job.search(Walking::new(course, true)).count().map_err(|stopped| stopped.with(())),
    }
}

/// Asks a search that may use up `nodes`. `None` if they are too few.
fn attempt<T>(
    course: &Course,
    nodes: &mut u64,
    job: &Job,
    ask: impl FnOnce(Search<Walking>) -> Option<T>,
) -> Outcome<Option<T>> {
    let trial = job.run.trial(Duration::MAX).max_nodes(*nodes);
    let answer = ask(Search::within(Walking::new(course, true), &trial));
    *nodes -= trial.stats().nodes;
    job.run.charge(&trial)?;
    Ok(answer)
}

/// The routes of at least the course's length, as all routes less the shorter ones, if the sweep pays.
pub(super) fn by_sweeps(course: &Course, job: &Job) -> Outcome<Option<Count>> {
    // A job of its own keeps the frontiers of all these sweeps out of the statistics.
    let mut quiet = Job::new(&job.run);
    quiet.threads = job.threads;
    let (all, job) = (course.at_least(0), &quiet);
    let mut counts = Vec::new();
    for part in [&all.at_most(course.min_length.saturating_sub(1)), &all] {
        let search = || Walking::new(part, true);
        let Some(sweep) = sweep::counting(&part.graph, &part.query, search, job, None)? else {
            return Ok(None);
        };
        let count = sweep.count(job, None).map_err(|stopped| stopped.with(()))?;
        counts.push(
            count.to_words().iter().rev().fold(BigUint::ZERO, |high, &word| (high << 64) + word),
        );
    }
    Ok(Some(Count::from_words(&(&counts[1] - &counts[0]).to_u64_digits())))
}
