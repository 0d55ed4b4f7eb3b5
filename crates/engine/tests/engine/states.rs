//! Every method for state spaces, against all the routes of an explicit graph.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use backtrail::states::{Graph, Space};
use backtrail::{Count, Reason, Run, Search, States};
use fastrand::Rng;

type Route = Vec<usize>;

/// Its successors may repeat, and may be the state itself.
struct Explicit {
    successors: Vec<Vec<usize>>,
    goals: Vec<bool>,
    costs: Vec<Vec<i64>>,
}

impl Explicit {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (is_acyclic, least) = (rng.bool(), *rng.choice(&[-3, 0, 0, 1]).unwrap());
        let states = rng.usize(1..if is_acyclic { 15 } else { 10 });
        let successors = |from: usize| {
            let first = if is_acyclic { from } else { 0 };
            (0..rng.usize(..5)).map(|_| rng.usize(first..states)).collect()
        };
        let mut successors: Vec<Vec<_>> = (0..states).map(successors).collect();
        // A long detour makes a cycle too large to unroll.
        let all = states + if !is_acyclic && rng.bool() { 64 } else { 0 };
        if all > states {
            successors[rng.usize(..states)].push(states);
            successors
                .extend((states + 1..all).chain([rng.usize(..states)]).map(|next| vec![next]));
        }
        Self {
            successors,
            goals: (0..all)
                .map(|it| it < states && rng.usize(..if it == 0 { 30 } else { 4 }) == 0)
                .collect(),
            costs: (0..all).map(|_| (0..all).map(|_| rng.i64(least..4)).collect()).collect(),
        }
    }

    fn routes_after(&self, route: Route) -> Vec<Route> {
        let (last, mut tried) = (route[route.len() - 1], BTreeSet::from_iter(route.clone()));
        if self.goals[last] {
            return vec![route];
        }
        let new = self.successors[last].iter().filter(|&&it| tried.insert(it));
        new.flat_map(|&it| self.routes_after([&route[..], &[it]].concat())).collect()
    }

    fn cost(&self, route: &[usize]) -> i64 {
        route.windows(2).map(|it| self.costs[it[0]][it[1]]).sum()
    }

    fn states(&self) -> States<impl Space<State = usize, Cost = i64> + Sync> {
        States::new(0, |&it: &usize| self.successors[it].clone(), |&it| self.goals[it])
            .cost(|&from, &to| self.costs[from][to])
    }

    fn optimal(&self, all: &[Route], sign: i64) -> Vec<Route> {
        let best = all.iter().map(|it| sign * self.cost(it)).min();
        all.iter().filter(|it| Some(sign * self.cost(it)) == best).cloned().collect()
    }

    fn assert_holds(&self, graph: &Graph<usize, i64>, all: &[Route]) {
        let listed: Vec<_> = graph.solutions().map(Result::unwrap).collect();
        assert_eq!((listed.len(), BTreeSet::from_iter(&listed)), (all.len(), all.iter().collect()));
        assert_eq!(graph.count().unwrap(), all.len() as u64);
        assert_eq!(graph.histogram().unwrap(), tally(all.iter().map(|it| self.cost(it))));
        assert_eq!(BTreeMap::from_iter(graph.marginals().unwrap()), tally(all.concat()));
        let drawn = graph.sample(5, 1).unwrap();
        assert!(drawn.len() == 5 * all.len().min(1) && drawn.iter().all(|it| all.contains(it)));
    }
}

fn tally<K: Ord>(keys: impl IntoIterator<Item = K>) -> BTreeMap<K, Count> {
    let mut counts = BTreeMap::<K, Count>::new();
    keys.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

#[test]
fn the_lazy_methods_agree_with_all_the_routes() {
    for seed in 0..1500 {
        let space = Explicit::random(seed);
        let all = space.routes_after(vec![0]);
        assert_eq!(Vec::from_iter(space.states().solutions().map(Result::unwrap)), all, "{seed}");
        assert_eq!(Vec::from_iter(Search::new(space.states().plain()).solutions().flatten()), all);
        assert_eq!(space.states().count().unwrap(), all.len() as u64, "{seed}");
        assert!(space.states().solve().unwrap().map_or(all.is_empty(), |it| all.contains(&it)));

        // The exact cost that is left, lowered at random, is a heuristic that is seldom consistent.
        let heuristic = |&from: &usize| {
            let left = space.routes_after(vec![from]).iter().map(|it| space.cost(it)).min();
            left.unwrap_or(50) - Rng::with_seed(seed + from as u64).i64(0..5)
        };
        let successors = |&it: &usize| space.successors[it].clone();
        let unit = States::new(0, successors, |&it| space.goals[it]);
        let shortest = all.iter().map(|it| it.len() as u64 - 1).min();
        assert_eq!(unit.best().unwrap().map(|it| it.cost), shortest, "{seed}");
        let guided = unit.cost(|&from, &to| space.costs[from][to]).heuristic(heuristic);
        let (cheapest, longest) = (space.optimal(&all, 1), space.optimal(&all, -1));
        let states = space.states();
        for (best, optimal) in [
            (states.best().unwrap(), &cheapest),
            (guided.best().unwrap(), &cheapest),
            (states.longest().unwrap(), &longest),
        ] {
            assert_eq!(
                best.as_ref().map(|it| it.cost),
                optimal.first().map(|it| space.cost(it)),
                "{seed}"
            );
            assert!(best.is_none_or(|it| optimal.contains(&it.solution)), "{seed}");
        }
        space.assert_holds(&states.all_best().unwrap(), &cheapest);
        space.assert_holds(&guided.all_best().unwrap(), &cheapest);
    }
}

#[test]
fn restrictions_of_a_graph_compose() {
    for seed in 0..700 {
        let (space, mut rng) = (Explicit::random(seed), Rng::with_seed(seed));
        let (mut graph, mut all) = (space.states().explore().unwrap(), space.routes_after(vec![0]));
        for _ in 0..4 {
            space.assert_holds(&graph, &all);
            let (state, is_visited) = (rng.usize(..=space.goals.len().min(15)), rng.bool());
            (graph, all) = match rng.u8(..5) {
                0 => (graph.all_best().unwrap(), space.optimal(&all, 1)),
                1 => (graph.all_longest().unwrap(), space.optimal(&all, -1)),
                _ => {
                    all.retain(|it| it.contains(&state) == is_visited);
                    (graph.given(&state, is_visited).unwrap(), all)
                }
            };
        }
    }
}

#[test]
fn samples_are_uniform_with_cycles_and_without() {
    for steps in [&[1, 2, 3][..], &[1, 2, -1]] {
        let next = |&at: &i32| steps.iter().map(move |it| at + it).filter(|it| (0..7).contains(it));
        let graph = States::new(0, next, |&at| at == 6).explore().unwrap();
        let routes = graph.count().unwrap().to_f64();
        let drawn = tally(graph.sample(400 * routes as usize, 1).unwrap());
        let squares: f64 = drawn.values().map(|it| (it.to_f64() - 400.0).powi(2) / 400.0).sum();
        assert!(drawn.len() as f64 == routes && squares < 2.0 * routes, "{squares} of {routes}");
    }
}

/// A large grid with walls and tolls, from one corner to the other.
fn terrain(
    seed: u64,
    side: i32,
    most: u32,
) -> States<impl Space<State = (i32, i32), Cost = u32> + Sync> {
    let noise =
        move |&(x, y): &(i32, i32)| Rng::with_seed(seed << 32 | (x * side + y) as u64).u32(..);
    let next = move |&(x, y): &(i32, i32)| {
        let is_open = move |at: &(i32, i32)| {
            at.0.min(at.1) >= 0 && at.0.max(at.1) < side && noise(at) % 9 > 0
        };
        [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter().filter(is_open)
    };
    States::new((0, 0), next, move |at| at.0 + at.1 >= 2 * side - 4)
        .cost(move |_, to| noise(to) / 9 % most + 1)
}

#[test]
fn deepening_finds_the_same_optimum_in_little_memory() {
    let mut deepened = 0;
    for seed in 0..24 {
        let (roomy, tight) = (
            terrain(seed, 30, 1 + seed as u32 % 5),
            terrain(seed, 30, 1 + seed as u32 % 5).memory(40_000),
        );
        assert_eq!(
            tight.best().unwrap().map(|it| it.cost),
            roomy.best().unwrap().map(|it| it.cost),
            "{seed}"
        );
        assert!(tight.stats().peak_memory <= 40_000);
        deepened += usize::from(tight.stats().nodes > roomy.stats().nodes);
    }
    assert!(deepened > 12);
    let numbers = States::new(1u64, |&n| [n + 1, 2 * n, 3 * n], |&n| n == 96_234).memory(100_000);
    assert_eq!(numbers.best().unwrap().map(|it| it.cost), Some(14));
}

#[test]
fn threads_change_no_answer() {
    let slow = |&n: &u64| {
        (0..50).for_each(|_| std::hint::spin_loop());
        [n + 1, 2 * n, 3 * n].into_iter().filter(|&it| it <= 20_011)
    };
    let answers = |threads| {
        let unit = States::new(1, slow, |&n| n == 20_011).threads(threads);
        let (shortest, count, route) =
            (unit.best().unwrap(), unit.count().unwrap(), unit.solve().unwrap());
        let priced = unit.cost(|a, b| (a ^ b) % 3);
        (
            shortest,
            count,
            route,
            priced.best().unwrap(),
            priced.all_best().unwrap().sample(3, 1).unwrap(),
        )
    };
    assert_eq!(answers(3), answers(1));
}

#[test]
fn solve_expands_each_state_once_and_reaches_both_near_and_deep_goals() {
    let calls = AtomicUsize::new(0);
    let ring = |&n: &u32| {
        calls.fetch_add(1, Relaxed);
        [(n + 1) % 5000, (n + 4999) % 5000, n * 7 % 5000]
    };
    assert_eq!(
        (States::new(0, ring, |_| false).solve().unwrap(), calls.load(Relaxed)),
        (None, 5000)
    );
    let plane = |&(x, y): &(i32, i32)| [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
    let near = States::new((0, 0), plane, |&at| at == (-3, -2)).max_nodes(1000);
    assert_eq!(near.solve().unwrap().unwrap().len(), 6);
    let bits = States::new(1u64, |&n| [2 * n, 2 * n + 1], |&n| n >> 50 > 0).max_nodes(1000);
    assert_eq!(bits.solve().unwrap().unwrap().len(), 51);
}

#[test]
fn an_endless_space_is_listed_and_a_deep_one_has_each_route_once() {
    let numbers = || States::new(1u64, |&n| [n + 1, 2 * n, 3 * n], |&n| n == 14);
    let finite = States::new(
        1u64,
        |&n| [n + 1, 2 * n, 3 * n].into_iter().filter(|&it| it <= 14),
        |&n| n == 14,
    );
    let all = BTreeSet::from_iter(finite.solutions().flatten());
    assert_eq!(BTreeSet::from_iter(numbers().solutions().take(all.len()).flatten()), all);
    assert!(matches!(numbers().memory(1 << 20).solutions().nth(all.len()), Some(Err(_))));

    // A long corridor hangs on one state of a random space, and leads back to another.
    for seed in 0..300 {
        let (mut space, mut rng) = (Explicit::random(seed), Rng::with_seed(seed));
        let (states, mut expected) = (space.goals.len(), BTreeSet::new());
        let (from, to) = (rng.usize(..states), rng.usize(..states));
        let place = rng.usize(..=space.successors[from].len());
        space.successors[from].insert(place, states);
        (space.successors, space.goals) =
            ([space.successors, vec![vec![to]]].concat(), [space.goals, vec![false]].concat());
        expected.extend(space.routes_after(vec![0]));
        let next = |&it: &usize| match it.checked_sub(states) {
            Some(0..1100) => vec![it + 1],
            _ => space.successors[it.min(states)].clone(),
        };
        let listed = States::new(0, next, |&it| it < states && space.goals[it]).solutions();
        let listed = Vec::from_iter(
            listed.map(|it| Vec::from_iter(it.unwrap().into_iter().filter(|&it| it <= states))),
        );
        assert_eq!(
            (listed.len(), BTreeSet::from_iter(listed)),
            (expected.len(), expected),
            "{seed}"
        );
    }
}

#[test]
fn a_listing_forgets_states_and_a_tree_is_counted_beyond_the_memory() {
    let tree = States::new(1u32, |&n| [2 * n, 2 * n + 1], |&n| n >> 15 > 0);
    assert_eq!(tree.memory(50_000).count().unwrap(), 1 << 15);
    let side = 40;
    let next = |&(x, y): &(i32, i32)| {
        [(x + 1, y), (x, y + 1), (x - 1, y)]
            .into_iter()
            .filter(move |it| (0..side).contains(&it.0) && it.1 < side)
    };
    let routes = |bytes| {
        Vec::from_iter(
            States::new((0, 0), next, |&at| at == (1, 2))
                .memory(bytes)
                .solutions()
                .take(500)
                .map(Result::unwrap),
        )
    };
    assert_eq!(routes(1 << 17), routes(1 << 30));
}

#[test]
fn depth_has_no_limit() {
    let stairs = States::new(
        0,
        |&n| [n + 1, n + 2].into_iter().filter(|&it| it <= 30_000),
        |&n| n == 30_000,
    );
    assert_eq!(stairs.count().unwrap().to_string().len(), 6270);
    assert_eq!(stairs.longest().unwrap().map(|it| it.cost), Some(30_000));
}

#[test]
fn limits_stop_every_method() {
    let endless = || States::new(0i64, |&n| [n + 1, n - 1], |_| false).cost(|_, _| 1i64);
    let runs = [
        || Run::new().max_nodes(5000),
        || Run::new().timeout(Duration::from_millis(10)),
        || Run::new().memory(1 << 16),
    ];
    for run in runs {
        assert!(
            endless().within(&run()).solve().is_err() && endless().within(&run()).best().is_err()
        );
        assert!(
            endless().within(&run()).count().is_err()
                && endless().within(&run()).all_best().is_err()
        );
        assert!(endless().within(&run()).solutions().next().unwrap().is_err());
        assert!(States::new(0u64, |_| 1.., |_| false).within(&run()).best().is_err());
    }
    let run = Run::new().watched();
    let seen = |_: &u32| run.progress().is_some_and(|it| it.share > 0.0);
    assert!(States::new(0, |&n| [n + 1], seen).within(&run).best().unwrap().is_some());
}

#[test]
fn an_overestimate_and_an_overflow_are_errors() {
    let line = || States::new(0u8, |&n| [n + 1], |&n| n == 5);
    for heuristic in
        [|_: &u8| 1u32, |&n: &u8| 2 * (5 - u32::from(n)), |&n: &u8| u32::from(n == 1) * 5]
    {
        let reason = line().heuristic(heuristic).best().unwrap_err().reason;
        assert!(matches!(&reason, Reason::Failed(_)) && reason.to_string().contains("heuristic"));
    }
    assert!(line().cost(|_, _| 100u8).best().unwrap_err().to_string().contains("too large"));
}

#[test]
fn small_cycles_leave_the_dynamic_programs() {
    // A step back from 31 to 30 adds the routes that go 29, 31, 30, 32.
    let next = |&at: &u32| {
        [at + 1, at + 2].into_iter().filter(|&it| it <= 80).chain((at == 31).then_some(30))
    };
    let graph = States::new(0, next, |&at| at == 80).max_nodes(10_000).explore().unwrap();
    let ways = |stairs| (0..stairs).fold((1u64, 1), |(a, b), _| (b, a + b)).0;
    let routes = ways(80) + ways(29) * ways(48);
    assert_eq!(graph.count().unwrap(), routes);
    assert_eq!(graph.marginals().unwrap()[0].1, routes);
    assert_eq!(
        graph.given(&30, true).unwrap().count().unwrap(),
        ways(30) * ways(50) + ways(29) * ways(48)
    );
    assert_eq!(graph.all_longest().unwrap().optimum(), Some(&80));
}

#[test]
fn states_that_double_in_size_swallow_no_search() {
    let words = |goal: &'static str| {
        let next = |it: &String| [it.repeat(2), format!("{it}u")];
        States::new("i".to_owned(), next, move |it| it == goal).memory(64 << 20)
    };
    assert_eq!(words("iuiuu").solve().unwrap().unwrap().len(), 4);
    assert_eq!(words("iuiuu").solutions().next().unwrap().unwrap().len(), 4);
    assert_eq!(words("iuiuu").cost(|_, _| 1i32).best().unwrap().unwrap().cost, 3);
    assert!(matches!(words("none").solve().unwrap_err().reason, backtrail::Reason::MemoryLimit));
}

#[test]
fn a_distant_reward_is_found() {
    // Each step costs 1 and a walk may stop anywhere, but one cell pays.
    let next = |&at: &Option<(u8, u8)>| {
        let steps = at.into_iter().flat_map(|(x, y)| [(x + 1, y), (x, y + 1)]);
        steps.filter(|it| it.0 < 200 && it.1 < 200).map(Some).chain([None])
    };
    let cost = |_: &_, to: &Option<_>| to.map_or(0, |at| if at == (150, 90) { -1000 } else { 1 });
    let best = States::new(Some((0, 0)), next, Option::is_none).cost(cost).best().unwrap();
    assert_eq!(best.unwrap().cost, -761);
}
