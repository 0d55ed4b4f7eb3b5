//! The cheapest and the costliest covers against brute force, and against other methods where there
//! are too many to list.

use backtrail_formats::Decimal;
use fastrand::Rng;

use super::samples::Sample;
use crate::families::cover::{Builder, read};
use crate::testing::{agreed_solutions, assert_optimal, job};
use crate::{Goal, Instance, Method};

fn with_costs(sample: &Sample, costs: &[i64]) -> Instance {
    let text = sample.text();
    let costs = [String::new()].into_iter().chain(costs.iter().map(|cost| format!("|{cost}")));
    let lines = text.lines().zip(costs).map(|(line, cost)| format!("{line} {cost}\n"));
    read(&lines.collect::<String>()).unwrap()
}

#[test]
fn optima_agree_with_brute_force() {
    let mut several = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let (primaries, options) = (rng.usize(1..=5), rng.usize(6..=12));
        let sample = Sample::random(&mut rng, primaries, options, 3);
        let highest = [1, 3, 100, 1 << 58][rng.usize(..4)];
        let costs: Vec<_> = (0..options).map(|_| rng.i64(0..=highest)).collect();
        let (instance, all) = (with_costs(&sample, &costs), sample.brute_force());
        let total = |cover: &Vec<i64>| cover.iter().map(|&it| costs[it as usize]).sum::<i64>();
        several += usize::from(all.len() > 1);
        println!("seed {seed}");
        assert_eq!(agreed_solutions(&instance).len(), all.len());
        let totals = || all.iter().map(total);
        for (goal, optimum) in [(Goal::Best, totals().min()), (Goal::Longest, totals().max())] {
            let kept = instance.best(goal, &job(Method::Verify, 1)).unwrap();
            assert_eq!(kept.optimum().map(|it| it.1), optimum);
            let best = Vec::from_iter(all.iter().filter(|it| Some(total(it)) == optimum).cloned());
            let mut found = agreed_solutions(&kept);
            found.sort();
            assert_eq!(found, best);
            if goal == Goal::Best {
                assert_optimal(&instance, &best, optimum.map(Decimal::from));
            }
        }
    }
    assert!(several > 150, "{several}");
}

#[test]
fn optima_are_the_ends_of_the_histogram() {
    let trominoes: [&[_]; 3] =
        [&[(0, 0), (0, 1), (0, 2)], &[(0, 0), (1, 0), (1, 1)], &[(0, 0), (1, 0)]];
    let samples =
        [Sample::dominoes(8, 8), Sample::permutations(11), Sample::tiling(7, 7, &trominoes)];
    for (seed, sample) in (0..).zip(samples.iter().cycle().take(9)) {
        let (mut rng, job) = (Rng::with_seed(seed), job(Method::Auto, 2));
        let costs = Vec::from_iter(sample.options.iter().map(|_| rng.i64(0..=1 << (seed / 3 * 2))));
        let instance = with_costs(sample, &costs);
        let bars = instance.histogram(&job).unwrap();
        for (goal, bar) in [(Goal::Best, &bars[0]), (Goal::Longest, &bars[bars.len() - 1])] {
            let kept = instance.best(goal, &job).unwrap();
            assert_eq!(
                &(kept.exact_optimum().unwrap().1, kept.count(&job).unwrap()),
                bar,
                "{seed}"
            );
        }
    }
}

#[test]
fn costs_are_added_up_and_may_be_negative_or_decimal() {
    let job = job(Method::Verify, 1);
    let optimum = |it: &Instance| it.best(Goal::Best, &job).unwrap().exact_optimum().unwrap().1;
    assert_eq!(optimum(&read("a b\na b |2 |2\n|3 a\na |3\nb").unwrap()), 3.into());
    let mut builder = Builder::inferring();
    builder.option(["a"]).unwrap();
    builder.option(["a"]).unwrap();
    let costs = ["-0.25", "-0.5"].map(|it| it.parse().unwrap());
    assert_eq!(optimum(&builder.clone().build_with_costs(&costs).unwrap()), costs[1]);
    for (costs, cause) in
        [(&costs[..1], "2 options have 1"), (&["1e30".parse().unwrap(), 0.into()], "19 digits")]
    {
        assert!(builder.clone().build_with_costs(costs).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_symmetry_must_keep_the_costs() {
    let (swap, job) = (|option: usize, taken| (1 - option, taken), job(Method::Auto, 1));
    assert!(read("a\na |1\na |1").unwrap().with_symmetry(swap, &job).is_ok());
    let error = read("a\na |1\na |2").unwrap().with_symmetry(swap, &job).unwrap_err();
    assert!(error.to_string().contains("another cost"), "{error}");
}
