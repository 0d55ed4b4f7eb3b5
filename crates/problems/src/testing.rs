//! What the tests of every family share.

use std::ops::ControlFlow;

use backtrail::{Count, Reason, Run, Shard, Stopped};
use backtrail_formats::Decimal;
use backtrail_solver::variables;
use backtrail_view::{Event, Tracer};
use proptest::test_runner::{Config, RngSeed};

use crate::{Error, Goal, Instance, Job, Method};

/// Seeded property tests that leave no files behind.
pub(crate) fn seeded(cases: u32) -> Config {
    let usual = Config::default();
    // `PROPTEST_RNG_SEED` asks for other cases.
    let rng_seed =
        if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { usual.rng_seed };
    Config { cases, rng_seed, failure_persistence: None, ..usual }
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
    let instance = &instance.any();
    let all = listed(instance, &job(Method::Backtrack, 1));
    let alone = job(Method::Auto, 1);
    let chosen = (instance.solve(&alone).unwrap(), instance.unique(&alone).unwrap());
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
        assert!(method == Method::Backtrack || (solved, verdict) == chosen, "{threads} threads");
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

    assert_counted_shards(instance, all.len());
    assert_decisions(instance, &all);
    assert_hints(instance, &all);
    crate::verbs::tests::assert_populations(instance, &all);
    crate::verbs::ranked::tests::assert_ranked(instance, all.len());

    let mut traced = 0;
    let mut sink = |event| traced += usize::from(matches!(event, Event::Solution { .. }));
    match instance.trace(true, &mut Tracer::new(&Run::new().max_nodes(2000), &mut sink)) {
        Ok(()) => assert_eq!(traced, all.len(), "trace"),
        Err(Error::Stopped(Stopped { reason: Reason::NodeLimit, .. })) => {
            assert!(traced <= all.len(), "trace");
        }
        Err(error) => panic!("trace: {error}"),
    }
    all
}

/// Asserts that `solve` gives one of the `best`, with any seed, and that each has the `optimum`.
pub(crate) fn assert_optimal(instance: &Instance, best: &[Vec<i64>], optimum: Option<Decimal>) {
    let job = job(Method::Auto, 1);
    for found in [instance.solve(&job).unwrap(), instance.solve_varied(7, &job).unwrap()] {
        assert!(found.as_ref().map_or(best.is_empty(), |it| best.contains(it)), "{found:?}");
        assert_eq!(found.and_then(|it| instance.objective(&it, &job).unwrap()), optimum);
    }
}

/// A hint that is a solution comes back, unless another is better, and one at random changes no answer.
fn assert_hints(instance: &Instance, all: &[Vec<i64>]) {
    let decisions: Vec<_> = instance.decisions().take(1000).collect();
    if decisions.is_empty() || instance.query.classes.is_some() || instance.is_folded {
        return;
    }
    let (mut rng, job) = (fastrand::Rng::with_seed(all.len() as u64), job(Method::Auto, 1));
    let random =
        Vec::from_iter((0..3).map(|_| (decisions[rng.usize(..decisions.len())], rng.bool())));
    let follows = |it: &Vec<i64>| random.iter().all(|own| variables::holds(own.0, it) == own.1);
    let found = instance.hinted(random.clone()).solve(&job).unwrap();
    assert!(found.as_ref().map_or(all.is_empty(), |it| all.contains(it)), "{instance:?}");
    assert_eq!(found.as_ref().is_some_and(follows), all.iter().any(follows), "{instance:?}");

    let Some(whole) = rng.choice(all) else { return };
    let made = instance.decisions_of(whole);
    let hinted = instance.hinted(made.iter().map(|&it| (it, true)));
    let found = hinted.solve(&job).unwrap().unwrap();
    assert!(all.contains(&found) && made.iter().all(|&it| variables::holds(it, &found)));
    let Some(value) = instance.objective(whole, &job).ok().flatten() else { return };
    if !made.is_empty()
        && let Ok(best) = instance.best(Goal::Best, &job)
    {
        let heard = std::sync::Arc::new(parking_lot::Mutex::new(Vec::new()));
        let hear = heard.clone();
        job.on_improvement(move |it| {
            hear.lock().push((it.solution.clone(), it.exact_value.clone()))
        });
        assert_eq!(hinted.best(Goal::Best, &job).unwrap().exact_optimum(), best.exact_optimum());
        assert_eq!(heard.lock()[0], (whole.clone(), value), "{instance:?}");
    }
}

/// The shards of a count add up, unless its method has none.
fn assert_counted_shards(instance: &Instance, solutions: usize) {
    for method in [Method::Auto, Method::Backtrack] {
        let shard = |index| {
            let mut job = job(method, 1);
            job.shard = Shard::new(index, 2).ok();
            instance.count(&job)
        };
        match (1..=2).map(shard).sum::<Result<Count, _>>() {
            Ok(total) => assert_eq!(total, solutions as u64, "counted shards, {method:?}"),
            Err(error) => assert!(error.to_string().contains("cannot be cut"), "{error}"),
        }
    }
}

/// A decision and its opposite part the solutions between them, and then so does a second.
fn assert_decisions(instance: &Instance, all: &[Vec<i64>]) {
    let decisions: Vec<_> = instance.decisions().take(1000).collect();
    let (mut rng, job) = (fastrand::Rng::with_seed(all.len() as u64), job(Method::Auto, 1));
    let (mut instance, mut all) = (instance.clone(), all.to_vec());
    all.sort();
    for _ in 0..decisions.len().min(2) {
        let decision = decisions[rng.usize(..decisions.len())];
        let name = instance.decision_name(decision);
        let [with, without] = [true, false].map(|holds| {
            let part = instance.part(decision, holds);
            let mut solutions = listed(&part, &job);
            solutions.sort();
            let expected = all.iter().filter(|one| variables::holds(decision, one) == holds);
            assert!(solutions.iter().eq(expected), "{name} is {holds}");
            (part.count(&job).unwrap(), part, solutions)
        });
        assert_eq!(with.0 + without.0, all.len() as u64, "{name} and its opposite");
        (instance, all) = if rng.bool() { (with.1, with.2) } else { (without.1, without.2) };
    }
}

/// Asserts that every verb on the distinct solutions agrees with the listing of all, folded by `class`.
pub(crate) fn assert_classes<K: Ord + std::fmt::Debug>(
    instance: &Instance,
    class: impl Fn(&[i64]) -> K,
) {
    let (auto, all) = (job(Method::Auto, 2), listed(instance, &job(Method::Backtrack, 1)));
    let expected =
        Vec::from_iter(std::collections::BTreeSet::from_iter(all.iter().map(|it| class(it))));
    let distinct = instance.distinct(&auto).unwrap();
    let kept = listed(&distinct, &job(Method::Verify, 2));
    let mut classes: Vec<_> = kept.iter().map(|it| class(it)).collect();
    classes.sort();
    assert_eq!(classes, expected);
    assert!(kept.iter().all(|own| all.contains(own)));

    let mut orbits = auto.clone();
    orbits.method_id = "orbits".parse().ok();
    assert!(instance.count(&orbits).map_or(true, |count| count == all.len() as u64), "orbits");
    assert_eq!(instance.count(&auto).unwrap(), all.len() as u64);
    assert_counted_shards(instance, all.len());
    assert_counted_shards(&distinct, kept.len());
    for job in [job(Method::Verify, 2), job(Method::Backtrack, 1)] {
        assert_eq!(distinct.count(&job).unwrap(), kept.len() as u64);
        let verdict = distinct.unique(&job).unwrap();
        assert_eq!(verdict.witnesses().len(), kept.len().min(2));
        assert!(verdict.witnesses().iter().all(|it| kept.contains(&it.to_vec())));
    }
    let some = [distinct.solve(&auto).unwrap(), distinct.solve_varied(1, &auto).unwrap()];
    let some: Vec<_> =
        some.into_iter().flatten().chain(distinct.sample(2, 1, &auto).unwrap()).collect();
    assert!(some.len() == 4 * kept.len().min(1) && some.iter().all(|it| kept.contains(it)));
    let bars = distinct.histogram(&auto).unwrap().into_iter().map(|bar| bar.1);
    assert_eq!(bars.sum::<Count>(), kept.len() as u64);
}

/// The events of a whole trace.
pub(crate) fn traced(instance: &Instance) -> Vec<Event> {
    let mut events = Vec::new();
    instance.trace(true, &mut Tracer::new(&Run::new(), &mut |it| events.push(it))).unwrap();
    events
}

/// Each refused move of a trace, with its reason.
pub(crate) fn refusals(events: &[Event]) -> Vec<String> {
    let refusal = |event: &Event| match event {
        Event::Reject { name, reason, .. } => Some(format!("{name}: {reason}")),
        _ => None,
    };
    events.iter().filter_map(refusal).collect()
}
