use backtrail_formats::graph::{NamedGraph, ReadOptions};
use backtrail_formats::read::Size;
use proptest::prelude::*;

use super::colouring;
use crate::testing::{agreed_solutions, job, seeded};
use crate::{Goal, Method};

fn graph(vertices: usize, edges: &[(usize, usize)]) -> NamedGraph {
    let names = (0..vertices).map(|it| format!("v{it}")).collect();
    let mut options = ReadOptions::default();
    options.ignore_loops = true;
    NamedGraph::from_edges_with(names, edges, None, &options).unwrap()
}

fn brute_force(vertices: usize, edges: &[(usize, usize)], colours: i64) -> Vec<Vec<i64>> {
    let nth =
        |n: i64| (0..vertices as u32).rev().map(|at| n / colours.pow(at) % colours + 1).collect();
    let is_proper = |all: &Vec<i64>| edges.iter().all(|&(a, b)| a == b || all[a] != all[b]);
    (0..colours.pow(vertices as u32)).map(nth).filter(is_proper).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn colourings_are_those_of_brute_force(
        (vertices, edges) in (1..7usize).prop_flat_map(|n| (Just(n), prop::collection::vec((0..n, 0..n), 0..24))),
        colours in 1..5usize,
    ) {
        let instance = colouring(graph(vertices, &edges), Some(colours)).unwrap();
        let mut all = agreed_solutions(&instance);
        all.sort();
        prop_assert_eq!(&all, &brute_force(vertices, &edges, colours as i64));

        let verify = job(Method::Verify, 1);
        let fewest = (1..).find(|&it| !brute_force(vertices, &edges, it).is_empty()).unwrap();
        let best = colouring(graph(vertices, &edges), None).unwrap().best(Goal::Best, &verify).unwrap();
        prop_assert_eq!(best.optimum(), Some(("fewest colours", fewest)));
        prop_assert_eq!(agreed_solutions(&best).len(), brute_force(vertices, &edges, fewest).len());

        let last = instance.decisions().nth(colours - 1).unwrap();
        let least = all.iter().filter(|it| it[0] == colours as i64).filter_map(|it| it.iter().copied().max()).min();
        let kept = instance.restricted(last, true).best(Goal::Best, &verify).unwrap();
        prop_assert_eq!(kept.optimum().map(|it| it.1), least);
    }
}

#[test]
fn queens_on_a_board_of_six_need_seven_colours() {
    let attacks = |&(a, b): &(usize, usize)| {
        let (down, across) = ((a / 6).abs_diff(b / 6), (a % 6).abs_diff(b % 6));
        down == 0 || across == 0 || down == across
    };
    let edges: Vec<_> = (0..36).flat_map(|a| (0..a).map(move |b| (a, b))).filter(attacks).collect();
    let job = job(Method::Auto, 1);
    let best = colouring(graph(36, &edges), None).unwrap().best(Goal::Best, &job).unwrap();
    assert_eq!(best.optimum(), Some(("fewest colours", 7)));
    assert_eq!(best.unique(&job).unwrap().word(), "several");
}

#[test]
fn without_colours_only_the_best_can_be_asked_for() {
    let open = colouring(NamedGraph::grid(Size { rows: 2, columns: 2 }).unwrap(), None).unwrap();
    let job = job(Method::Auto, 1);
    for error in [open.count(&job).unwrap_err(), open.solve(&job).unwrap_err()] {
        assert!(error.to_string().contains("--colours K"), "{error}");
    }
}

#[test]
fn a_loop_leaves_no_colouring() {
    let looped = NamedGraph::read("a b\nb c\nb b", &ReadOptions::default()).unwrap();
    assert!(agreed_solutions(&colouring(looped.clone(), Some(3)).unwrap()).is_empty());
    let best = colouring(looped, None).unwrap().best(Goal::Best, &job(Method::Verify, 1)).unwrap();
    assert_eq!(best.optimum(), None);
}
