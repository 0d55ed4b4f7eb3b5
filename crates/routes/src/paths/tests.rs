//! Each fast method against the plain search without pruning, on seeded random problems of every kind.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use backtrail::{Meter, Run, Search};
use backtrail_circuit::diagram::Diagram;
use backtrail_graph::Graph;
use backtrail_solver::{Budget, Resources, Solution, StopCheck};
use fastrand::Rng;
use parking_lot::Mutex;

use super::components::Components;
use super::diagram::{Builder, Built};
use super::guided::{Guides, list_tours};
use super::longest::detours::Detours;
use super::longest::{Legs, Progress, can_split, count};
use super::pace::Pace;
use super::problem::PathProblem;
use super::query::{Ends, Query};
use super::search::{Touring, Walking, solution};
use super::sweep::{Counted, Recorded, SweepInTurns};
use super::tours::forcing::Forcing;
use super::tours::patching::Patching;
use super::tours::{Found, branching};
use super::{longest, part, tours};

/// Rounds so short that the methods take many turns, with and without a fair share for the search.
const PACES: [Pace; 2] =
    [Pace { first: (1, 0), handicap: 1 }, Pace { first: (1, 0), handicap: 1 << 12 }];
const AMPLE: u64 = 1 << 30;

fn graph(vertices: u32, edges: &[(u32, u32)], directed: bool) -> Graph {
    let both = |&(a, b): &(u32, u32)| [(a, b), (b, a)].into_iter().take(2 - usize::from(directed));
    Graph::from_arcs(vertices as usize, edges.iter().flat_map(both))
}

/// Sparse, dense, bipartite, long and thin, or nearly acyclic. Its start is no goal.
fn random(seed: u64, visit_all: bool) -> PathProblem {
    let mut rng = Rng::with_seed(seed);
    let (vertices, directed, shape) = (rng.u32(3..13), rng.u8(..3) == 0, rng.u8(..5));
    let mut edges = Vec::new();
    if rng.bool() {
        edges.extend((1..vertices).map(|to| (to - 1, to)));
    }
    for _ in 0..rng.u32(vertices..vertices * (2 + u32::from(directed)) + 3) {
        let (a, b) = (rng.u32(..vertices), rng.u32(..vertices));
        edges.push(match shape {
            0 if (a + b) % 2 == 0 => (a, (b + 1) % (vertices & !1)),
            1 => (a, (a + b % 7).saturating_sub(3).min(vertices - 1)),
            2 if rng.u8(..8) > 0 => (a.min(b), a.max(b)),
            _ => (a, b),
        });
    }
    rng.shuffle(&mut edges);
    let start = if rng.bool() { 0 } else { rng.u32(..vertices) };
    let other = |rng: &mut Rng| (start + rng.u32(1..vertices)) % vertices;
    let ends = match rng.u8(..8) {
        0 => Ends::Between { start, goals: vec![(start + vertices - 1) % vertices] },
        1 | 2 => Ends::Between { start, goals: vec![other(&mut rng)] },
        3 => Ends::Between { start, goals: vec![other(&mut rng), other(&mut rng)] },
        4 => Ends::From(start),
        5 if visit_all && !directed => Ends::Closed,
        _ => Ends::Anywhere { both_ways: directed || rng.u8(..4) == 0 },
    };
    let max_length = (!visit_all && rng.u8(..4) == 0).then(|| rng.u32(1..vertices));
    PathProblem::new(
        graph(vertices, &edges, directed),
        directed,
        Query { ends, visit_all, max_length },
    )
}

fn plain(problem: &PathProblem) -> Vec<Solution> {
    if problem.query.visit_all {
        Search::new(Touring::new(problem, false)).solutions().map(Result::unwrap).collect()
    } else {
        Search::new(Walking::new(problem, false)).solutions().map(Result::unwrap).collect()
    }
}

/// Random problems of tours, with those.
fn with_tours() -> impl Iterator<Item = (u64, PathProblem, Vec<Solution>)> {
    (0..600).map(|seed| (seed, random(seed, true))).map(|(seed, problem)| {
        let tours = plain(&problem);
        (seed, problem, tours)
    })
}

/// Random problems that are kept to their longest routes, with those.
fn with_longest() -> impl Iterator<Item = (u64, PathProblem, Vec<Solution>)> {
    (0..600).filter_map(|seed| {
        let problem = random(seed, false);
        let mut routes = plain(&problem);
        let most = routes.iter().map(Vec::len).max()?;
        routes.retain(|route| route.len() == most);
        Some((seed, problem.at_least(most as u32 - 1), routes))
    })
}

fn listed(list: impl FnOnce(&mut dyn FnMut(&[i64]) -> ControlFlow<()>)) -> Vec<Solution> {
    let mut all = Vec::new();
    list(&mut |route| {
        all.push(route.to_vec());
        ControlFlow::Continue(())
    });
    all
}

/// `some` are different ones of `all`, and as many as `wanted` if there are so many.
fn assert_some(some: &[Solution], wanted: usize, all: &[Solution], seed: u64) {
    assert_eq!(some.len(), all.len().min(wanted), "seed {seed}");
    assert!(some.iter().all(|one| all.contains(one)), "seed {seed}");
    assert!(some.len() < 2 || some[0] != some[1], "seed {seed}");
}

#[test]
fn components_count_as_the_plain_search_does() {
    let (run, all) = (Run::new(), (0..600).map(|seed| random(seed, false)));
    let every_route =
        (0..).zip(all).map(|(seed, problem)| (seed, problem.clone(), plain(&problem)));
    for (seed, problem, routes) in every_route.chain(with_longest()).chain(with_tours()) {
        let components = Components::new(&problem, &mut Budget::new(&run)).unwrap().unwrap();
        assert_eq!(components.count(&run).unwrap(), routes.len() as u64, "seed {seed}");
    }
}

#[test]
fn components_too_large_for_subsets_are_searched() {
    for seed in 0..40 {
        let (mut rng, run) = (Rng::with_seed(seed), Run::new());
        let mut edges: Vec<_> = (0..60).map(|at| (at, at / 30 * 30 + (at + 1) % 30)).collect();
        edges.extend((0..12).map(|_| (rng.u32(..30), rng.u32(..60))));
        edges.extend((0..6).map(|_| (rng.u32(30..60), rng.u32(30..60))));
        let ends = [
            Ends::Between { start: 0, goals: vec![45] },
            Ends::From(3),
            Ends::Anywhere { both_ways: true },
        ];
        let (ends, max_length) = (rng.choice(ends).unwrap(), rng.bool().then(|| rng.u32(5..40)));
        let problem = PathProblem::new(
            graph(60, &edges, true),
            true,
            Query { ends, visit_all: false, max_length },
        );
        let components = Components::new(&problem, &mut Budget::new(&run)).unwrap().unwrap();
        assert_eq!(components.count(&run).unwrap(), plain(&problem).len() as u64, "seed {seed}");
    }
}

#[test]
fn a_whole_diagram_counts_and_leads_the_search_and_a_narrow_one_gives_true_routes() {
    let (run, mut narrow) = (Run::new(), 0);
    let (resources, budget) = (Resources { run: &run, threads: 1 }, &mut Budget::new(&run));
    for (seed, problem, routes) in with_longest().chain(with_tours()) {
        let least = if problem.query.visit_all { problem.least() } else { 1 };
        let work = 50 * problem.graph.size() as u64;
        if let Built::Route(route) = Builder::default().turn(&problem, least, work, budget).unwrap()
        {
            assert!(problem.at_least(0).is_route(&solution(&route)), "seed {seed}");
            narrow += 1;
        }
        let Built::Exact(diagram) =
            Builder::default().turn(&problem, least, AMPLE, budget).unwrap()
        else {
            panic!("seed {seed}");
        };
        assert_eq!(diagram.is_none(), routes.is_empty(), "seed {seed}");
        let Some(diagram) = diagram else { continue };
        assert_eq!(diagram.length, problem.least(), "seed {seed}");
        assert_eq!(diagram.count(&problem, &run).unwrap(), routes.len() as u64, "seed {seed}");
        assert!(routes.contains(&solution(&diagram.route(&problem))), "seed {seed}");

        let (guides, own) = (Guides { diagram: Some(Arc::new(diagram)), onward: None }, Run::new());
        let led: Vec<_> = if problem.query.visit_all {
            let guided = guides.guide(Touring::new(&problem, false), &problem, resources, PACES[0]);
            Search::within(guided, &own).solutions().map(Result::unwrap).collect()
        } else {
            let guided = guides.guide(Walking::new(&problem, false), &problem, resources, PACES[0]);
            Search::within(guided, &own).solutions().map(Result::unwrap).collect()
        };
        assert_eq!(led, routes, "seed {seed}");
        let prefixes = routes.iter().flat_map(|route| (1..=route.len()).map(|end| &route[..end]));
        let prefixes: std::collections::HashSet<_> = prefixes.collect();
        assert_eq!(own.stats().nodes, prefixes.len() as u64, "seed {seed}");
    }
    assert!(narrow > 100, "{narrow}");
}

#[test]
fn the_diagram_of_a_sweep_counts_and_lists_the_edges_of_every_route() {
    let (run, mut listed) = (Run::new(), 0);
    let sorted = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    for (seed, problem) in (0..600).map(|seed| (seed, random(seed, seed % 2 == 0))) {
        if problem.is_directed() || !matches!(problem.query.ends, Ends::Between { .. }) {
            continue;
        }
        let recorded = Recorded::new(&problem.graph, Counted::Routes(&problem.query), &run);
        let Some(Recorded { levels, edges }) = recorded.unwrap() else { continue };
        assert!(Diagram::of(levels.clone(), &Run::new().memory(16)).unwrap().is_none());
        let (diagram, mut found) = (Diagram::of(levels, &run).unwrap().unwrap(), Vec::new());
        let keep = |labels: &[u32]| {
            found.push(BTreeSet::from_iter(labels.iter().map(|&it| sorted(edges[it as usize]))));
            ControlFlow::Continue(())
        };
        diagram.for_each(&run, keep).unwrap();
        let edges = |route: &Solution| {
            route.windows(2).map(|it| sorted([it[0] as u32, it[1] as u32])).collect()
        };
        let mut expected: Vec<BTreeSet<_>> = plain(&problem).iter().map(edges).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "seed {seed}");
        assert_eq!(diagram.count(&run).unwrap(), found.len() as u64, "seed {seed}");
        listed += found.len();
    }
    assert!(listed > 500, "{listed}");
}

#[test]
fn the_search_over_edges_finds_every_tour_and_rotations_find_one() {
    let budget = &mut Budget::new(&Run::new());
    for (seed, problem, tours) in with_tours().filter(|(_, problem, _)| problem.goals().len() < 2) {
        let Some(mut forcing) = Forcing::new(&problem, budget).unwrap() else {
            assert!(tours.is_empty(), "seed {seed}");
            continue;
        };
        let (mut one, mut all) = (Found::new(&problem, 1), Found::new(&problem, 200));
        let may_exist =
            Patching::new(&forcing, budget).unwrap().turn(&mut one, 1 << 20, budget).unwrap();
        assert!(may_exist || tours.is_empty(), "seed {seed}");
        let is_exhausted = branching::search(&mut forcing, &mut all, AMPLE, budget).unwrap();
        assert!(is_exhausted || tours.len() >= 200, "seed {seed}");
        for (found, wanted) in [(one, 1), (all, 200)] {
            let found: Vec<_> = found.tours.iter().map(|tour| solution(tour)).collect();
            assert_some(&found, wanted, &tours, seed);
        }
    }
}

#[test]
fn the_counters_that_take_turns_agree_with_the_plain_search() {
    let run = Run::new();
    let (resources, budget) = (Resources { run: &run, threads: 1 }, &mut Budget::new(&run));
    for (seed, problem, tours) in with_tours().filter(|(_, problem, _)| !problem.is_directed()) {
        let mut sweep = SweepInTurns::new(&run);
        let swept =
            (0..100_000).find_map(|_| sweep.turn(&problem, 1500, resources, budget).unwrap());
        assert_eq!(swept.unwrap(), tours.len() as u64, "seed {seed}");
        let packed = Touring::new(&problem, true).count_packed(&mut Meter::new(&run));
        assert_eq!(packed, tours.len() as u64, "seed {seed}");
    }
}

#[test]
fn tours_are_found_and_listed_whichever_method_is_ahead() {
    let run = Run::new();
    for (seed, problem, tours) in with_tours() {
        for (pace, threads) in PACES.into_iter().zip([1, 3]) {
            let resources = Resources { run: &run, threads };
            for wanted in [1, 2] {
                let found = tours::find(&problem, wanted, resources, pace).unwrap();
                assert_some(&found, wanted, &tours, seed);
                let other = Resources { threads: 2, ..resources };
                assert_eq!(
                    tours::find(&problem, wanted, other, pace).unwrap(),
                    found,
                    "seed {seed}"
                );
            }
            let list = listed(|reader| {
                list_tours(&problem, seed % 2 == 0, (resources, pace), reader).unwrap()
            });
            assert_eq!(list, tours, "seed {seed}");
        }
    }
}

#[test]
fn what_is_left_of_a_route_can_be_finished_exactly_if_it_begins_a_solution() {
    let run = Run::new();
    let (resources, budget) = (Resources { run: &run, threads: 1 }, &mut Budget::new(&run));
    for (seed, problem, routes) in with_longest().chain(with_tours()) {
        let mut rng = Rng::with_seed(seed);
        let mut route = vec![rng.u32(problem.starts())];
        while route.len() <= problem.least() as usize {
            let means = (resources, PACES[route.len() % 2]);
            let answer = match part::rest(&problem, &route, &mut StopCheck::default()).unwrap() {
                None => Ok(Some(false)),
                Some(rest) if rest.query.visit_all => tours::exists(&rest, means, u64::MAX, budget),
                Some(rest) => longest::exists(&rest, means, u64::MAX, budget),
            };
            let begins = routes.iter().any(|whole| whole.starts_with(&solution(&route)));
            assert_eq!(answer.unwrap(), Some(begins), "seed {seed}, {route:?}");
            let head = route[route.len() - 1];
            let free = problem.graph.neighbours(head).iter().filter(|to| !route.contains(to));
            let Some(&next) =
                rng.choice(free.collect::<Vec<_>>()).filter(|_| !problem.is_goal(head))
            else {
                break;
            };
            route.push(next);
        }
    }
}

#[test]
fn the_longest_routes_are_the_same_whichever_method_is_ahead() {
    let run = Run::new();
    for (seed, problem, routes) in with_longest() {
        for (pace, threads) in PACES.into_iter().zip([1, 3]) {
            let (resources, heard) = (Resources { run: &run, threads }, Mutex::new(0));
            let progress = Progress {
                route: &|route| {
                    assert!(problem.at_least(0).is_route(route), "seed {seed}");
                    *heard.lock() += 1;
                },
                bound: &|bound| assert!(bound >= problem.min_length, "seed {seed}"),
            };
            let legs = Legs::find(&problem, resources, pace, progress).unwrap();
            assert!(*heard.lock() > 1, "seed {seed}");
            assert_eq!(legs.length(), problem.min_length, "seed {seed}");
            assert_eq!(legs.count(resources).unwrap(), routes.len() as u64, "seed {seed}");
            assert_eq!(
                count::count(&problem, resources, pace).unwrap(),
                routes.len() as u64,
                "seed {seed}"
            );
            assert_eq!(
                listed(|reader| legs.list(resources, reader).unwrap()),
                routes,
                "seed {seed}"
            );
            for wanted in [1, 2] {
                assert_some(&legs.some(wanted, false, resources).unwrap(), wanted, &routes, seed);
                assert_eq!(
                    legs.some(wanted, true, resources).unwrap(),
                    routes[..wanted.min(routes.len())]
                );
            }
            let guided =
                Guides::default().guide(Walking::new(&problem, true), &problem, resources, pace);
            let list =
                listed(|reader| resources.search(guided).for_each(|route| reader(&route)).unwrap());
            assert_eq!(list, routes, "seed {seed}");
        }
        if can_split(&problem) {
            let swept = count::by_sweeps(&problem, Resources { run: &run, threads: 1 }).unwrap();
            assert_eq!(swept, Some((routes.len() as u64).into()), "seed {seed}");
        }
    }
}

#[test]
fn local_search_keeps_a_route_and_mostly_reaches_the_longest() {
    let (budget, mut reached, mut tried) = (&mut Budget::new(&Run::new()), 0, 0);
    for (seed, problem, _) in with_longest() {
        let all = problem.at_least(0);
        let mut detours = Detours::new(&all, all.short_route().unwrap());
        detours.turn(problem.min_length, 50_000, budget).unwrap();
        assert!(all.is_route(&solution(&all.oriented(detours.route.clone()))), "seed {seed}");
        (reached, tried) =
            (reached + usize::from(detours.route.len() > problem.min_length as usize), tried + 1);
    }
    assert!(4 * reached > 3 * tried, "{reached} of {tried}");
}

#[test]
fn a_tour_planted_among_a_thousand_vertices_is_found() {
    for (seed, directed, extra) in
        [(0, false, 500), (1, false, 1000), (2, true, 1000), (3, true, 2000)]
    {
        let (mut rng, mut order) = (Rng::with_seed(seed), Vec::from_iter(0..1000));
        rng.shuffle(&mut order);
        let mut edges: Vec<_> = order.windows(2).map(|pair| (pair[0], pair[1])).collect();
        edges.extend((0..extra).map(|_| (rng.u32(..1000), rng.u32(..1000))));
        rng.shuffle(&mut edges);
        let between = Ends::Between { start: order[0], goals: vec![order[999]] };
        for ends in [between, Ends::From(order[0]), Ends::Anywhere { both_ways: directed }] {
            let query = Query { ends, visit_all: true, max_length: None };
            let problem = PathProblem::new(graph(1000, &edges, directed), directed, query);
            let resources = Resources { run: &Run::new().max_nodes(50_000_000), threads: 1 };
            assert!(
                problem.is_route(&tours::find(&problem, 1, resources, Pace::USUAL).unwrap()[0])
            );
        }
    }
}
