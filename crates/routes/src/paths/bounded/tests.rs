use backtrail::{Run, Search};
use backtrail_graph::Graph;
use backtrail_solver::Resources;
use fastrand::Rng;

use super::Bounded;
use crate::paths::problem::PathProblem;
use crate::paths::query::{Ends, Query};
use crate::paths::search::Walking;

/// A random graph whose vertices are blown up into twins of both kinds, with a few edges more.
fn with_twins(random: &mut Rng) -> Graph {
    let (kinds, width) = (random.usize(2..14), random.usize(1..5));
    let of: Vec<_> =
        (0..kinds).flat_map(|kind| vec![kind; [1, 1, 1, 2, 3][random.usize(..5)]]).collect();
    let is_joined: Vec<Vec<_>> = (0..kinds)
        .map(|a| (0..=a).map(|b| a - b <= width && random.u8(..) < 170).collect())
        .collect();
    let pairs = (0..of.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges: Vec<_> =
        pairs.filter(|&(a, b)| is_joined[of[a]][of[b]] || random.u8(..) < 3).collect();
    let arcs = edges.iter().flat_map(|&(a, b)| [(a as u32, b as u32), (b as u32, a as u32)]);
    Graph::from_arcs(of.len(), arcs)
}

fn check(problem: &PathProblem, threads: usize) -> bool {
    let run = Run::new();
    let Some(bounded) = Bounded::new(problem) else { return false };
    let count =
        bounded.count(problem, &Bounded::memo(&run), Resources { run: &run, threads }).unwrap();
    assert_eq!(count, Search::new(Walking::new(problem, true)).count().unwrap(), "{problem:?}");
    count > 9.into()
}

#[test]
fn every_kind_of_end_agrees_with_the_search() {
    let (mut random, mut with_routes) = (Rng::with_seed(1), 0);
    for case in 0..2500 {
        let graph = with_twins(&mut random);
        let vertices = graph.vertices() as u32;
        let ends = match case % 6 {
            0 => Ends::From(random.u32(..vertices)),
            1 => Ends::Anywhere { both_ways: random.bool() },
            kind => Ends::Between {
                start: random.u32(..vertices),
                goals: (0..1 + kind / 4).map(|_| random.u32(..vertices)).collect(),
            },
        };
        let max_length = Some(random.u32(..if case % 6 < 2 { 7 } else { 10 }));
        let problem = PathProblem::new(graph, false, Query { ends, visit_all: false, max_length });
        with_routes += usize::from(check(&problem, 1 + case % 5 / 4));
    }
    assert!(with_routes > 700, "{with_routes}");
}

#[test]
fn every_width_of_set_agrees_with_the_search() {
    let mut random = Rng::with_seed(2);
    for vertices in [65, 128, 200, 700, 1500] {
        let chords = (0..vertices)
            .flat_map(|a| [(a, (a + 1) % vertices), (a, (a + random.u32(2..5)) % vertices)]);
        let edges: Vec<_> = chords.collect();
        let graph =
            Graph::from_arcs(vertices as usize, edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]));
        let query = Query {
            ends: Ends::Anywhere { both_ways: false },
            visit_all: false,
            max_length: Some(5),
        };
        assert!(check(&PathProblem::new(graph, false, query), 2));
    }
}
