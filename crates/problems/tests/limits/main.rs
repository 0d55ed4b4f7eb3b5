//! Every verb keeps to its limits on a large instance of every family.
//!
//! All is measured on the one thread that searches, in processor time and in bytes allocated, so the
//! machine's load does not matter. `SEARCH_MS=2000` follows each search further, and `--nocapture` shows
//! the figures.

mod instances;
mod models;
mod verbs;

use std::cell::Cell;
use std::time::Duration;

use backtrail::Run;
use backtrail_problems::{Error, Instance, Job};
use cpu_time::ThreadTime;

use crate::verbs::{VERBS, Verb};

/// The processor time after which a search is cancelled.
const SEARCH: Duration = Duration::from_millis(50);
/// The most between two checks, or after a stop. This profile is several times slower than a release.
const LONGEST_GAP: Duration = Duration::from_millis(500);
const MEMORY: usize = 24 << 20;
/// A vector that doubles is counted at both its sizes, and in full before it is filled.
const MOST_ALLOCATED: u64 = 3 * MEMORY as u64;

#[derive(Clone, Copy, Default)]
struct Watch {
    deadline: Duration,
    checked: Duration,
    longest_gap: Duration,
}

thread_local!(static WATCH: Cell<Watch> = Cell::default());

fn on_check(run: &Run) {
    let (mut watch, now) = (WATCH.get(), ThreadTime::now().as_duration());
    if watch.checked < watch.deadline {
        watch.longest_gap = watch.longest_gap.max(now - watch.checked);
        watch.checked = now;
        WATCH.set(watch);
    }
    if watch.checked >= watch.deadline {
        run.stop_handle().cancel();
    }
}

/// What is wrong with how a verb keeps to the limits, if it is cancelled after `time`.
fn fault(name: &str, instance: &Instance, verb: &Verb, time: Duration) -> Option<String> {
    let time =
        std::env::var("SEARCH_MS").map_or(time, |ms| Duration::from_millis(ms.parse().unwrap()));
    let mut job = Job::new(&Run::new().memory(MEMORY).on_check(on_check));
    job.threads = 1;
    let (start, mut ended) = (ThreadTime::now().as_duration(), Ok(()));
    WATCH.set(Watch { deadline: start + time, checked: start, longest_gap: Duration::ZERO });
    let bytes = allocation_counter::measure(|| ended = verb.1(instance, job.clone())).bytes_max;
    let (watch, end) = (WATCH.get(), ThreadTime::now().as_duration());
    let gap = watch.longest_gap.max(end - watch.checked);
    let figures = format!(
        "{} {name}: {} ms unchecked of {}, {} MB, {:.40}",
        verb.0,
        gap.as_millis(),
        (end - start).as_millis(),
        bytes >> 20,
        ended.as_ref().map_or_else(Error::to_string, |()| "complete".into())
    );
    println!("{figures}");
    let has_failed = matches!(ended, Err(Error::Mismatch(_)));
    (gap > LONGEST_GAP || bytes > MOST_ALLOCATED || has_failed).then_some(figures)
}

fn assert_limited(instances: &[(&str, Instance)], verbs: &[Verb], time: Duration) {
    let pairs = instances.iter().flat_map(|own| verbs.iter().map(move |verb| (own, verb)));
    let faults = pairs.filter_map(|((name, instance), verb)| fault(name, instance, verb, time));
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}

#[test]
fn queens_rooks_and_arrangements() {
    assert_limited(&instances::classic(), &VERBS, SEARCH);
}

#[test]
fn routes_and_tours() {
    assert_limited(&instances::routes(), &VERBS, SEARCH);
}

#[test]
fn subgraphs() {
    assert_limited(&instances::subgraphs(), &VERBS, SEARCH);
}

#[test]
fn puzzles_covers_and_formulas() {
    assert_limited(&instances::puzzles(), &VERBS, SEARCH);
}

fn verbs(names: &[&str]) -> Vec<Verb> {
    VERBS.into_iter().filter(|verb| names.contains(&verb.0)).collect()
}

#[test]
fn global_constraints() {
    assert_limited(&models::all(false), &verbs(&["count", "best", "marginals"]), 2 * SEARCH);
}

/// The learning solver encodes a model only when the search has had its turn, so these get longer.
#[test]
fn encodings_of_global_constraints() {
    assert_limited(&models::all(true), &verbs(&["solve"]), 10 * SEARCH);
}
