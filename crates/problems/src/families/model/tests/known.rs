//! Models whose answers are known, at sizes that brute force cannot reach.

use std::ops::ControlFlow;
use std::time::Duration;

use backtrail::{Count, Reason, Run};

use crate::families::model::Comparison::*;
use crate::families::model::{Comparison, Expr, Predicate, Rounding, Table};
use crate::model::Model;
use crate::testing::{job, listed};
use crate::{Error, Goal, Job, Method};

fn count(model: Model) -> Count {
    model.build().unwrap().count(&job(Method::Auto, 2)).unwrap()
}

fn ints(model: &mut Model, count: usize, low: i64, high: i64) -> Vec<Expr> {
    (0..count).map(|_| model.int(low..=high)).collect()
}

fn relate(model: &mut Model, a: Expr, comparison: Comparison, b: Expr) {
    let condition = model.compare(a, comparison, b);
    model.require(condition);
}

fn fix(model: &mut Model, a: Expr, value: impl Into<i128>) {
    let value = model.constant(value);
    relate(model, a, Equal, value);
}

fn differ(model: &mut Model, items: &[Expr]) {
    let condition = model.all_different(items);
    model.require(condition);
}

fn colouring(rows: usize, columns: usize) -> Model {
    let mut model = Model::new();
    let cells = ints(&mut model, rows * columns, 1, 3);
    for at in 0..cells.len() {
        let right = (at % columns + 1 < columns).then_some(at + 1);
        for next in right.into_iter().chain((at + columns < cells.len()).then_some(at + columns)) {
            relate(&mut model, cells[at], NotEqual, cells[next]);
        }
    }
    model
}

fn queens(n: i64) -> Model {
    let mut model = Model::new();
    let queens = ints(&mut model, n as usize, 1, n);
    for slope in [0, 1, -1] {
        let lines =
            (0..).zip(&queens).map(|(row, &queen)| model.linear(&[(1, queen)], slope * row));
        let lines: Vec<_> = lines.collect();
        differ(&mut model, &lines);
    }
    model
}

#[test]
fn grids_and_chains_are_counted_by_parts() {
    assert_eq!(count(colouring(6, 6)), 101_596_896);
    assert_eq!(count(colouring(10, 10)).to_string(), "508279521493590763140");
    assert_eq!(count(colouring(3, 40)), count(colouring(40, 3)));
    let doubled = (1..5000).fold(Count::from(3), |count, _| count * 2);
    assert_eq!(count(colouring(1, 5000)), doubled);
}

#[test]
fn a_sweep_is_estimated_by_trying_it() {
    let forecast = colouring(4, 4).build().unwrap().estimate(&job(Method::Auto, 1), 0).unwrap();
    assert_eq!((forecast.exact, forecast.probes), (Some(7812.into()), 0));
}

#[test]
fn a_chain_of_bounds_is_settled_at_the_root() {
    let mut model = Model::new();
    let x = ints(&mut model, 30_000, 1, 30_000);
    x.windows(2).for_each(|pair| relate(&mut model, pair[0], Less, pair[1]));
    assert_eq!(count(model), 1);
}

#[test]
fn classic_models_give_known_counts() {
    assert_eq!(count(queens(9)), 352);

    let mut costas = Model::new();
    let x = ints(&mut costas, 8, 1, 8);
    differ(&mut costas, &x);
    for gap in 1..7 {
        let steps: Vec<_> =
            x.iter().zip(&x[gap..]).map(|(&a, &b)| costas.difference(b, a)).collect();
        differ(&mut costas, &steps);
    }
    assert_eq!(count(costas), 444);

    let mut permutations = Model::new();
    let x = ints(&mut permutations, 15, 1, 15);
    differ(&mut permutations, &x);
    assert_eq!(count(permutations), 1_307_674_368_000);

    let mut coins = Model::new();
    let x = ints(&mut coins, 100, 0, 1);
    let heads = coins.sum(&x);
    fix(&mut coins, heads, 50);
    assert_eq!(count(coins).to_string(), "100891344545564193334812497256");
}

#[test]
fn a_long_all_different_works_on_wide_variables() {
    let placed = queens(70).build().unwrap().solve(&job(Method::Auto, 1)).unwrap().unwrap();
    for (row, column) in placed.iter().enumerate() {
        assert!(
            (1..)
                .zip(&placed[row + 1..])
                .all(|(gap, other)| ![0, gap].contains(&(column - other).abs()))
        );
    }

    let mut model = Model::new();
    let mut items = ints(&mut model, 1, 0, 999_999_999);
    items.extend(ints(&mut model, 2, 500, 599));
    differ(&mut model, &items);
    assert_eq!(count(model), 100 * 99 * 999_999_998);
}

#[test]
fn products_past_64_bits_are_exact() {
    let mut model = Model::new();
    let x = ints(&mut model, 2, 1 << 61, (1 << 61) + 9);
    let product = model.product(x[0], x[1]);
    let ten = model.constant(10);
    let last_digit = model.remainder(product, ten, Rounding::Down);
    fix(&mut model, last_digit, 1);
    assert_eq!(count(model.clone()), 4);

    let square = model.product(product, product);
    fix(&mut model, square, 0);
    assert!(model.build().unwrap_err().to_string().contains("2^124"));

    let mut model = Model::new();
    let x = ints(&mut model, 2, i64::MIN, i64::MAX);
    assert_eq!(count(model.clone()).to_string(), "340282366920938463463374607431768211456");
    let gap = model.difference(x[0], x[1]);
    fix(&mut model, gap, u64::MAX - 1);
    assert_eq!(count(model), 2);
}

#[test]
fn an_objective_does_not_creep_up_a_wide_range() {
    let mut model = Model::new();
    let x = ints(&mut model, 2, 0, 1 << 40);
    let load = model.linear(&[(1, x[0]), (1, x[1])], 0);
    let limit = model.constant(1_000_000_000_000i64);
    relate(&mut model, load, AtMost, limit);
    let gain = model.linear(&[(1, x[0]), (-1, x[1])], 0);
    model.maximize(gain);
    let mut gains = Vec::new();
    let family = crate::model::Modelled::named(crate::model::ModelBuilder::clone(&model)).unwrap();
    let optimum = family.improve(job(Method::Auto, 1).resources(), drop, |_, gain| {
        gains.push(gain);
        ControlFlow::Continue(())
    });
    assert_eq!(optimum.unwrap(), Some(1_000_000_000_000));
    assert!(gains.is_sorted_by(|a, b| a < b) && gains.len() < 5000);

    let job = job(Method::Verify, 1);
    let best = model.build().unwrap().best(Goal::Best, &job).unwrap();
    assert_eq!(listed(&best, &job), [[1_000_000_000_000, 0]]);
}

#[test]
fn deep_expressions_need_no_stack() {
    let mut model = Model::new();
    let x = ints(&mut model, 3, 0, 9);
    let one = model.constant(1);
    let deep = (0..50_000).fold(x[0], |inner, at| {
        let next = model.sum(&[inner, one]);
        model.max(&[next, x[1 + at % 2]])
    });
    fix(&mut model, deep, 50_000);
    assert_eq!(count(model), 2 * 3);
}

#[test]
fn a_failing_predicate_ends_the_run_with_its_error() {
    for variables in [2, 3] {
        let mut model = Model::new();
        let x = ints(&mut model, variables, 0, 3);
        let test = |values: &[i64]| if values[0] == 2 { Err("no twos".into()) } else { Ok(true) };
        let condition = model.predicate(&x, &Predicate::new("fussy", test));
        model.require(condition);
        for method in [Method::Auto, Method::Backtrack] {
            let error = model.clone().build().unwrap().count(&job(method, 1)).unwrap_err();
            assert_eq!(error.to_string(), "stopped: no twos");
        }
    }
}

#[test]
fn a_stop_gives_a_lower_bound_even_in_endless_propagation() {
    let mut model = Model::new();
    let x = ints(&mut model, 3, 0, 1 << 60);
    let greater = model.max(&x[1..]);
    relate(&mut model, x[0], Less, greater);
    x[1..].iter().for_each(|&other| relate(&mut model, other, Less, x[0]));
    let run = Run::new().timeout(Duration::from_millis(20));
    let error = model.build().unwrap().count(&Job::new(&run)).unwrap_err();
    assert!(matches!(error, Error::Stopped(stop) if matches!(stop.reason, Reason::TimeLimit)));

    for nodes in [1, 30, 300] {
        let error = colouring(6, 6).build().unwrap().count(&Job::new(&Run::new().max_nodes(nodes)));
        assert!(matches!(error, Err(Error::Stopped(stop)) if stop.partial < 101_596_896.into()));
    }
}

#[test]
fn solutions_carry_their_names() {
    let mut model = Model::new();
    let (size, lit) = (model.int(7..=7), model.bool());
    model.name(size, "size");
    model.require(lit);
    let instance = model.build().unwrap();
    let solution = instance.solve(&job(Method::Auto, 1)).unwrap().unwrap();
    assert_eq!(instance.data(&solution).to_string(), r#"{"size":7,"x1":true}"#);
}

#[test]
fn misuse_is_reported() {
    let fault = |misuse: fn(&mut Model, Expr)| {
        let mut model = Model::new();
        let x = model.int(0..=5);
        misuse(&mut model, x);
        model.build().unwrap_err().to_string()
    };
    assert!(fault(|model, x| model.require(x)).contains("a condition is needed"));
    assert!(fault(|model, _| model.require(Model::new().bool())).contains("another model"));
    assert!(fault(|model, x| _ = model.table(&[x], &Table::new([[1, 2]]))).contains("row of 2"));
    let twins = |model: &mut Model, x| {
        model.bool();
        model.name(x, "x1");
    };
    assert!(fault(twins).contains("two outputs"));
}

#[test]
fn a_chain_of_bounds_takes_linear_work_in_any_order() {
    let mut model = Model::new();
    let x = ints(&mut model, 3000, 1, 3001);
    let mut links: Vec<_> = x.windows(2).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut links);
    links.iter().for_each(|pair| relate(&mut model, pair[0], Less, pair[1]));
    let top = model.constant(2);
    let family = crate::model::Modelled::named(crate::model::ModelBuilder::clone(&model)).unwrap();
    let mut search = family.search(&Run::new()).unwrap();
    let outputs = &search.solver.network.outputs;
    assert_eq!(search.solver.store.bounds(outputs[1499]), (1500, 1501));
    search.solver.assume([(outputs[0], (2, 2))]).unwrap();
    assert!(search.solver.work < 100 * 3000, "{}", search.solver.work);
    relate(&mut model, x[0], AtLeast, top);
    assert_eq!(count(model), 1);
}

#[test]
fn a_cycle_of_bounds_fails_at_once() {
    for (length, is_optional) in [(2, false), (500, false), (3, true)] {
        let mut model = Model::new();
        let (x, on) = (ints(&mut model, length, 0, 1 << 50), model.bool());
        for at in 0..length {
            let less = model.compare(x[at], Less, x[(at + 1) % length]);
            let link = if is_optional { model.implies(on, less) } else { less };
            model.require(link);
        }
        model.outputs(&[on]);
        assert_eq!(count(model), u64::from(is_optional));
    }
}

#[test]
fn interchangeable_values_are_counted_once() {
    let mut model = Model::new();
    let cells = ints(&mut model, 25, 1, 5);
    for line in 0..5 {
        differ(&mut model, &cells[5 * line..][..5]);
        differ(&mut model, &Vec::from_iter(cells[line..].iter().copied().step_by(5)));
    }
    let job = job(Method::Auto, 1);
    assert_eq!(model.build().unwrap().count(&job).unwrap(), 161_280);
    assert!(job.run.stats().nodes < 20_000, "{:?}", job.run.stats());
}

/// Few nodes, for questions that the search alone would never finish.
fn limited(threads: usize) -> Job {
    let mut job = job(Method::Auto, threads);
    job.run = job.run.max_nodes(3_000_000);
    job
}

#[test]
fn every_verb_merges_states() {
    let mut model = Model::new();
    let x = ints(&mut model, 64, 0, 1);
    let (one, total) = (model.constant(1), model.sum(&x));
    for (a, b) in (0..64).flat_map(|at| [(at, at + 8), (at, if at % 8 < 7 { at + 1 } else { 64 })])
    {
        if let Some(&other) = x.get(b) {
            let pair = model.sum(&[x[a], other]);
            relate(&mut model, pair, AtMost, one);
        }
    }
    let mut crowded = model.clone();
    model.maximize(total);
    let limit = crowded.constant(32);
    relate(&mut crowded, total, Greater, limit);
    let (instance, crowded) = (model.build().unwrap(), crowded.build().unwrap());
    for threads in 1..=2 {
        assert_eq!(crowded.solve(&limited(threads)).unwrap(), None);
        assert!(listed(&crowded, &limited(threads)).is_empty());
        assert_eq!(instance.count(&limited(threads)).unwrap(), 660_647_962_955);
        let best = instance.best(Goal::Best, &limited(threads)).unwrap();
        assert_eq!(best.optimum(), Some(("maximum", 32)));
        assert_eq!(best.count(&limited(threads)).unwrap(), 2);
        assert_eq!(listed(&best, &limited(threads)).len(), 2);
    }
}

#[test]
fn a_fingerprint_is_of_the_calls_and_not_of_their_simplified_form() {
    let identity = |write: fn(&mut Model, Expr, Expr) -> Expr| {
        let mut model = Model::new();
        let x = ints(&mut model, 2, 0, 9);
        let condition = write(&mut model, x[0], x[1]);
        model.require(condition);
        let family =
            crate::model::Modelled::named(crate::model::ModelBuilder::clone(&model)).unwrap();
        <(_, _)>::from([1, 2].map(|revision| crate::legacy::identity(&family, revision)))
    };
    let less = identity(|model, a, b| model.compare(a, Less, b));
    let with_a_stray_sum = identity(|model, a, b| {
        model.sum(&[a, b]);
        model.compare(a, Less, b)
    });
    assert!(less.0 != with_a_stray_sum.0 && less.1 == with_a_stray_sum.1);
    assert_ne!(less.1, identity(|model, a, b| model.compare(b, Less, a)).1);
    assert_ne!(less.1, identity(|model, a, b| model.compare(a, AtMost, b)).1);
}
