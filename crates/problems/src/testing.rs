//! What the tests of every family share.

use std::ops::ControlFlow;

use backtrail::{Run, Shard};
use backtrail_view::{Event, Tracer};
use proptest::test_runner::{Config, RngSeed};

use crate::{Instance, Job, Method};

/// Seeded property tests that leave no files behind.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn job(method: Method, threads: usize) -> Job {
    let mut job = Job::new(&Run::new());
    (job.method, job.threads) = (method, threads);
    job
}

pub(crate) fn listed(instance: &Instance, job: &Job) -> Vec<Vec<i64>> {
    let mut all = Vec::new();
    let keep = |solution: &[i64]| {
        all.push(solution.to_vec());
        ControlFlow::Continue(())
    };
    instance.list(job, keep).unwrap();
    all
}

/// Asserts that every verb, by every method, agrees with the plain listing, and returns that.
pub(crate) fn agreed_solutions(instance: &Instance) -> Vec<Vec<i64>> {
    let all = listed(instance, &job(Method::Backtrack, 1));
    for (method, threads) in [(Method::Backtrack, 2), (Method::Auto, 1), (Method::Verify, 3)] {
        let job = job(method, threads);
        assert_eq!(listed(instance, &job), all, "list, {method:?}");
        assert_eq!(instance.count(&job).unwrap(), all.len() as u64, "count, {method:?}");
        let verdict = instance.unique(&job).unwrap();
        let witnesses: Vec<_> = verdict.witnesses().into_iter().map(<[i64]>::to_vec).collect();
        assert_eq!(witnesses.len(), all.len().min(2), "unique, {method:?}");
        let solved = instance.solve(&job).unwrap();
        assert_eq!(solved.is_some(), !all.is_empty(), "solve, {method:?}");
        assert!(witnesses.iter().chain(&solved).all(|found| all.contains(found)), "{method:?}");
    }

    let mut sharded = Vec::new();
    for index in 1..=2 {
        let mut job = job(Method::Auto, 1);
        job.shard = Shard::new(index, 2).ok();
        sharded.extend(listed(instance, &job));
    }
    let mut sorted = all.clone();
    sorted.sort();
    sharded.sort();
    assert_eq!(sharded, sorted, "shards");

    let mut traced = 0;
    let mut sink = |event| traced += usize::from(matches!(event, Event::Solution { .. }));
    if instance.trace(true, &mut Tracer::new(&Run::new().max_nodes(2000), &mut sink)).is_ok() {
        assert_eq!(traced, all.len(), "trace");
    }
    all
}
