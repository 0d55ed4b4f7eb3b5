//! The salesman against every order of the cities.

use std::cell::Cell;

use backtrail::Run;
use backtrail_solver::Budget;
use fastrand::Rng;

use super::Salesman;

/// Each tour once, by extending `route` in every way.
fn tours(route: &mut Vec<u32>, cities: u32, edges: &[(u32, u32)], directed: bool) -> Vec<Vec<u32>> {
    let edge =
        |from, to| edges.iter().position(|&it| it == (from, to) || !directed && it == (to, from));
    let last = route[route.len() - 1];
    if route.len() == cities as usize {
        let steps = route.iter().zip(route.iter().cycle().skip(1));
        let tour: Option<Vec<_>> = steps.map(|(&from, &to)| Some(edge(from, to)? as u32)).collect();
        let tour = tour.filter(|_| directed || route[1] < last);
        return Vec::from_iter(tour.map(|mut tour| {
            tour.sort_unstable();
            tour
        }));
    }
    let mut all = Vec::new();
    for next in (0..cities).filter(|&next| edge(last, next).is_some()) {
        if !route.contains(&next) {
            route.push(next);
            all.extend(tours(route, cities, edges, directed));
            route.pop();
        }
    }
    all
}

#[test]
fn every_question_agrees_with_brute_force() {
    let run = Run::new();
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let (cities, directed, density) = (rng.u32(1..=9), rng.bool(), rng.u8(4..=11));
        let pairs = (0..cities).flat_map(|from| (0..cities).map(move |to| (from, to)));
        let pairs = pairs.filter(|&(from, to)| from < to || directed && from != to);
        let mut edges: Vec<_> = pairs.filter(|_| rng.u8(..10) < density).collect();
        rng.shuffle(&mut edges);
        let kind = rng.u8(..5);
        let weight = |_| match kind {
            0 => rng.i128(0..2),
            1 => 7 * rng.i128(-3..3) + 1,
            2 => rng.i128(-1000..1000),
            3 => rng.i128(0..3) * 10i128.pow(30) + rng.i128(0..3),
            _ => rng.i128(0..1 << 100),
        };
        let weights: Vec<_> = edges.iter().map(weight).collect();
        let weigh = |tour: &[u32]| tour.iter().map(|&edge| weights[edge as usize]).sum::<i128>();
        let mut all = tours(&mut vec![0], cities, &edges, directed);
        let mut salesman = Salesman::new(cities as usize, &edges, &weights, directed);
        let mut narrow = |salesman: &mut Salesman, all: &mut Vec<Vec<u32>>| {
            for _ in 0..rng.usize(..3).min(edges.len()) {
                let (edge, is_used) = (rng.usize(..edges.len()), rng.bool());
                *salesman = salesman.with(edge, is_used);
                all.retain(|tour| tour.contains(&(edge as u32)) == is_used);
            }
        };
        narrow(&mut salesman, &mut all);

        let (least, heard) = (all.iter().map(|tour| weigh(tour)).min(), Cell::new(None));
        let on_solution = |tour: &[u32], weight| {
            assert!(all.iter().any(|known| known == tour) && weigh(tour) == weight, "seed {seed}");
            heard.set(Some(weight));
        };
        let on_bound = |bound| assert!(Some(bound) <= least, "seed {seed}");
        // A count that resumes from a checkpoint has not looked for the optimum.
        if seed % 4 > 0 {
            let optimum = salesman.optimum(&run, &on_solution, &on_bound).unwrap();
            assert_eq!((optimum, heard.get()), (least, least), "seed {seed}");
        }
        let Some(least) = least else { continue };
        all.retain(|tour| weigh(tour) == least);
        if seed % 3 == 0 {
            narrow(&mut salesman, &mut all);
        }

        assert_eq!(salesman.count(least, &run).unwrap(), all.len() as u64, "seed {seed}");
        let budget = &mut Budget::new(&run);
        let mut ties = salesman.ties(least, budget).unwrap();
        assert!(
            ties.turn(u64::MAX, budget).unwrap() && ties.found == all.len() as u64,
            "seed {seed}"
        );
        let mut listed = salesman.some(least, usize::MAX, &run).unwrap();
        listed.sort();
        all.sort();
        assert_eq!(listed, all, "seed {seed}");
    }
}

#[test]
fn the_search_agrees_with_the_subsets() {
    let run = Run::new();
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let (cities, directed, spread) =
            (rng.u32(11..=15), seed % 3 == 0, [4, 30, 1000][rng.usize(..3)]);
        let points: Vec<_> =
            (0..cities).map(|_| [rng.i128(0..spread), rng.i128(0..spread)]).collect();
        let pairs = (0..cities).flat_map(|from| (0..cities).map(move |to| (from, to)));
        let edges: Vec<_> =
            pairs.filter(|&(from, to)| from < to || directed && from != to).collect();
        let sign = if seed % 5 == 0 { -1 } else { 1 };
        let weight = |&(from, to): &(u32, u32)| {
            let ([a, b], [c, d]) = (points[from as usize], points[to as usize]);
            sign * (((a - c).pow(2) + (b - d).pow(2)).isqrt() + rng.i128(0..=spread / 4))
        };
        let weights: Vec<_> = edges.iter().map(weight).collect();
        let salesman = Salesman::new(cities as usize, &edges, &weights, directed);
        let budget = &mut Budget::new(&run);
        let subsets = salesman.subsets(budget).unwrap().unwrap();
        let (_, least) = subsets.cheapest().unwrap();
        let optimum = salesman.optimum(&run, &|_, _| {}, &|_| {}).unwrap().unwrap();
        assert_eq!(optimum, salesman.own_weight(least), "seed {seed}");
        let (count, mut ties) =
            (subsets.count(least, budget).unwrap(), salesman.ties(optimum, budget).unwrap());
        assert!(
            count > 2000 || ties.turn(u64::MAX, budget).unwrap() && count == ties.found.into(),
            "seed {seed}"
        );
    }
}
