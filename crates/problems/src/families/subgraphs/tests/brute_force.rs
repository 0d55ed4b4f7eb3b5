//! The definitions, applied to every set of edges of small random graphs.

use std::ops::RangeInclusive;

use backtrail_formats::Decimal;
use backtrail_formats::graph::{Parallel, ReadOptions};
use fastrand::Rng;
use num_bigint::BigInt;

use super::{Kind, NamedGraph, SubgraphOptions, count_by, subgraphs};
use crate::families::subgraphs::Chance;
use crate::testing::{agreed_solutions, assert_optimal, job};
use crate::{Goal, Instance, Method};

#[derive(Debug)]
struct Case {
    kind: Kind,
    is_directed: bool,
    names: Vec<String>,
    edges: Vec<(usize, usize)>,
    options: SubgraphOptions,
    /// For some partitions: the size of each vertex, in tenths.
    tenths: Option<Vec<usize>>,
}

fn range(rng: &mut Rng, least: RangeInclusive<usize>, span: usize) -> RangeInclusive<usize> {
    let least = rng.usize(least);
    least..=least + rng.usize(..=span)
}

impl Case {
    /// Often disconnected, with names and edges in no order.
    fn random(kind: Kind, is_directed: bool, seed: u64, rng: &mut Rng) -> Self {
        let vertices = rng.usize(if kind == Kind::Links { 2 } else { 1 }..=8).max(rng.usize(..=7));
        let vertices = if is_directed { vertices.div_ceil(2) + rng.usize(..2) } else { vertices };
        let mut names: Vec<_> = (0..vertices).map(|vertex| format!("v{vertex}")).collect();
        let mut edges: Vec<_> = (0..vertices).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        if is_directed {
            edges.extend(edges.clone().into_iter().map(|(a, b)| (b, a)));
        }
        rng.shuffle(&mut names);
        rng.shuffle(&mut edges);
        let most = if matches!(kind, Kind::Any | Kind::Forests | Kind::Connected) { 9 } else { 12 };
        edges.truncate(rng.usize(..=most).max(rng.usize(..=most)));
        // A third of the graphs have parallel edges.
        for at in (0..edges.len()).filter(|_| seed % 3 == 2) {
            edges[at] = edges[if rng.u8(..3) == 0 { rng.usize(..=at) } else { at }];
        }
        edges
            .iter_mut()
            .filter(|_| !is_directed && rng.bool())
            .for_each(|(a, b)| std::mem::swap(a, b));

        let (mut options, mut shuffled) = (SubgraphOptions::default(), names.clone());
        rng.shuffle(&mut shuffled);
        if kind == Kind::Partitions {
            options.parts = Some(rng.usize(1..=4));
            options.part_size = rng.bool().then(|| range(rng, 0..=3, 3));
            return Self { kind, is_directed, names, edges, options, tenths: None };
        } else if kind == Kind::Links {
            let pairs = shuffled.chunks_exact(2).take(rng.usize(1..=3).min(rng.usize(1..=3)));
            options.pairs = pairs.map(|pair| (pair[0].clone(), pair[1].clone())).collect();
        }
        options.visit_all = rng.u8(..3) == 0;
        if kind == Kind::Connected || rng.u8(..3) == 0 {
            options.terminals =
                (0..rng.usize(1..=3)).map(|_| names[rng.usize(..vertices)].clone()).collect();
        }
        options.degree = (rng.u8(..4) == 0).then(|| range(rng, 0..=1, 3));
        options.edges = (rng.u8(..4) == 0).then(|| range(rng, 0..=5, 3));
        for list in [&mut options.with, &mut options.without] {
            while !edges.is_empty() && rng.u8(..5) == 0 {
                let (a, b) = edges[rng.usize(..edges.len())];
                let named = if is_directed { (a, b) } else { (b, a) };
                if edges.iter().filter(|&&it| it == (a, b) || it == named).count() == 1 {
                    list.push((names[named.0].clone(), names[named.1].clone()));
                }
            }
        }
        Self { kind, is_directed, names, edges, options, tenths: None }
    }

    /// The sizes are small and often 0, or are decimals, or populations, or need long words.
    fn sized(self, rng: &mut Rng) -> Self {
        let (most, step) =
            [(3, 10), (40, 1), (900_000, 10), (usize::MAX >> 24, 10)][rng.usize(..4)];
        let tenths = Vec::from_iter(self.names.iter().map(|_| step * rng.usize(..most)));
        let mut options = self.options.clone();
        let mean = tenths.iter().sum::<usize>() / 10 / options.parts.unwrap();
        let (least, most) = (rng.usize(..=mean), rng.usize(mean..=3 * mean));
        options.part_size = (rng.u8(..8) > 0).then_some(least..=most);
        Self { options, tenths: Some(tenths), ..self }
    }

    fn instance(&self, weights: Option<&[Decimal]>) -> Instance {
        let mut reading = ReadOptions::default();
        (reading.weights, reading.parallel) = (weights.is_some(), Some(Parallel::Keep));
        reading.directed = self.is_directed;
        let graph = NamedGraph::from_edges_with(self.names.clone(), &self.edges, weights, &reading);
        let sizes = |all: &Vec<usize>| Vec::from_iter(all.iter().map(|&it| Decimal::new(it, 1)));
        let graph = self.tenths.iter().fold(graph, |graph, all| graph?.sized(&sizes(all)));
        subgraphs(self.kind, graph.unwrap(), &self.options).unwrap()
    }

    fn is_solution(&self, set: &[i64]) -> bool {
        let (options, all) = (&self.options, 0..self.names.len());
        let vertex = |name: &String| self.names.iter().position(|own| own == name).unwrap();
        let taken: Vec<_> = set.iter().map(|&edge| self.edges[edge as usize]).collect();
        let degree = |at: usize| taken.iter().filter(|(a, b)| *a == at || *b == at).count();
        let (mut labels, mut has_cycle) = (Vec::from_iter(all.clone()), false);
        for &(a, b) in &taken {
            let (from, to) = (labels[a], labels[b]);
            has_cycle |= from == to;
            labels.iter_mut().filter(|label| **label == from).for_each(|label| *label = to);
        }
        let sizes = all.clone().map(|label| labels.iter().filter(|&&own| own == label).count());
        let pieces = sizes.clone().filter(|&size| size > 1).count();
        let mut terminals: Vec<_> = options.terminals.iter().map(vertex).collect();
        terminals.extend(all.clone().filter(|_| options.visit_all));
        let ends: Vec<_> = options.pairs.iter().flat_map(|(a, b)| [vertex(a), vertex(b)]).collect();
        let has = |(a, b): &(String, String)| {
            taken.contains(&(vertex(a), vertex(b)))
                || !self.is_directed && taken.contains(&(vertex(b), vertex(a)))
        };
        let within = |range: &Option<RangeInclusive<usize>>, it| {
            range.as_ref().is_none_or(|range| range.contains(&it))
        };
        let is_lone = self.kind == Kind::Trees && options.visit_all && all.len() == 1;
        let is_of_kind = match self.kind {
            Kind::Cycles if self.is_directed => {
                let exits = |at: usize| taken.iter().filter(|edge| edge.0 == at).count();
                pieces == 1 && all.clone().all(|at| exits(at) <= 1 && degree(at) == 2 * exits(at))
            }
            Kind::Cycles => pieces == 1 && all.clone().all(|at| [0, 2].contains(&degree(at))),
            Kind::Trees => (pieces == 1 || is_lone) && !has_cycle,
            Kind::Forests => !has_cycle,
            Kind::Matchings => all.clone().all(|at| degree(at) <= 1),
            Kind::Connected => terminals.iter().all(|&at| labels[at] == labels[terminals[0]]),
            Kind::Links => {
                pieces == options.pairs.len()
                    && ends.chunks(2).all(|pair| labels[pair[0]] == labels[pair[1]])
                    && all
                        .clone()
                        .all(|at| degree(at) <= 2 && (degree(at) == 1) == ends.contains(&at))
            }
            Kind::Partitions => {
                let tenths = |label: usize| -> usize {
                    let members = all.clone().filter(|&at| labels[at] == label);
                    members.map(|at| self.tenths.as_ref().map_or(10, |all| all[at])).sum()
                };
                let range = options.part_size.as_ref().map(|it| 10 * it.start()..=10 * it.end());
                Some(sizes.filter(|&size| size > 0).count()) == options.parts
                    && labels.iter().all(|&label| within(&range, tenths(label)))
                    && self.edges.iter().filter(|(a, b)| labels[*a] == labels[*b]).count()
                        == set.len()
            }
            Kind::Any => true,
        };
        is_of_kind
            && (self.kind == Kind::Connected
                || is_lone
                || terminals.iter().all(|&at| degree(at) > 0))
            && all.clone().all(|at| within(&options.degree, degree(at)))
            && within(&options.edges, set.len())
            && options.with.iter().all(has)
            && !options.without.iter().any(has)
    }

    /// In ascending order.
    fn solutions(&self) -> Vec<Vec<i64>> {
        let set =
            |bits: u32| (0..self.edges.len() as i64).filter(|edge| bits >> edge & 1 == 1).collect();
        let mut all: Vec<Vec<i64>> = (0..1 << self.edges.len()).map(set).collect();
        all.retain(|set| self.is_solution(set));
        all.sort();
        all
    }
}

/// Runs `check` on cases of each kind, and asserts that enough of them have several solutions.
fn for_cases(cases: u64, mut check: impl FnMut(Case, Vec<Vec<i64>>, &mut Rng)) {
    let kinds = Kind::ALL.map(|(_, kind)| (kind, false, cases));
    for (kind, is_directed, cases) in kinds.into_iter().chain([(Kind::Cycles, true, 3 * cases)]) {
        let mut several = 0;
        for seed in 0..cases {
            let mut rng = Rng::with_seed(seed);
            let case = Case::random(kind, is_directed, seed, &mut rng);
            let solutions = case.solutions();
            several += u64::from(solutions.len() > 1);
            println!("{case:?}");
            check(case, solutions, &mut rng);
        }
        assert!(several > cases / 8, "{kind:?}: {several}");
    }
}

fn assert_solutions(instance: &Instance, expected: &[Vec<i64>]) {
    let mut found = agreed_solutions(instance);
    found.sort();
    assert_eq!(found, expected);
    for method in ["frontier", "sweep", "subsets", "determinant", "salesman", "short cycles"] {
        assert!(
            count_by(instance, method, 2).is_none_or(|count| count == expected.len() as u64),
            "{method}"
        );
    }
}

#[test]
fn every_verb_agrees_with_the_definitions() {
    for_cases(120, |case, solutions, _| assert_solutions(&case.instance(None), &solutions));
}

#[test]
fn partitions_by_size_agree_with_the_definitions() {
    let mut several = 0;
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let case = Case::random(Kind::Partitions, false, seed, &mut rng).sized(&mut rng);
        let solutions = case.solutions();
        several += usize::from(solutions.len() > 1);
        println!("{case:?}");
        assert_solutions(&case.instance(None), &solutions);
    }
    assert!(several > 100, "{several}");
}

#[test]
fn short_cycles_agree_with_the_definitions() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut case = Case::random(Kind::Cycles, seed % 2 == 0, seed, &mut rng);
        let without = std::mem::take(&mut case.options.without);
        let edges = Some(range(&mut rng, 2..=4, 2));
        case.options = SubgraphOptions { edges, without, ..SubgraphOptions::default() };
        println!("{case:?}");
        let solutions = case.solutions();
        assert_solutions(&case.instance(None), &solutions);
        assert_extremes(&case, &solutions, &mut rng);
    }
}

#[test]
fn the_cheapest_and_the_dearest_agree_with_the_definitions() {
    for_cases(60, |case, solutions, rng| assert_extremes(&case, &solutions, rng));
}

fn assert_extremes(case: &Case, solutions: &[Vec<i64>], rng: &mut Rng) {
    let lowest = [-3, 0, 1][rng.usize(..3)];
    let tenths: Vec<i64> = case.edges.iter().map(|_| rng.i64(lowest..4)).collect();
    let weights: Vec<_> = tenths.iter().map(|&weight| Decimal::new(weight, 1)).collect();
    let is_weighted = rng.u8(..4) > 0;
    let instance = case.instance(is_weighted.then_some(&weights));
    let value = |set: &Vec<i64>| {
        set.iter().map(|&it| if is_weighted { tenths[it as usize] } else { 10 }).sum::<i64>()
    };
    let values = || solutions.iter().map(value);
    for (goal, optimum) in [(Goal::Best, values().min()), (Goal::Longest, values().max())] {
        let kept = instance.best(goal, &job(Method::Verify, 1)).unwrap();
        assert_eq!(kept.exact_optimum().map(|it| it.1), optimum.map(|it| Decimal::new(it, 1)));
        let best: Vec<_> =
            solutions.iter().filter(|set| Some(value(set)) == optimum).cloned().collect();
        assert_solutions(&kept, &best);
        if is_weighted && goal == Goal::Best {
            assert_optimal(&instance, &best, kept.exact_optimum().map(|it| it.1));
        }
    }
}

#[test]
fn probabilities_agree_with_the_definitions() {
    for_cases(60, |mut case, solutions, rng| {
        // Chances of 21 digits take factors of several words.
        let places = [1, 2, 21][rng.usize(..3)];
        let (all, is_each) = (10i128.pow(places), rng.bool());
        let mut units: Vec<_> = (0..=case.edges.len()).map(|_| rng.i128(0..=all)).collect();
        if is_each {
            units = vec![units[0]; units.len()];
        }
        let weights: Vec<_> = units.iter().map(|&it| Decimal::new(it, places)).collect();
        case.options.probability =
            Some(if is_each { Chance::Each(weights[0].clone()) } else { Chance::Weights });
        let weight = |set: &Vec<i64>| {
            let own = |edge: usize| {
                if set.contains(&(edge as i64)) { units[edge] } else { all - units[edge] }
            };
            (0..case.edges.len()).map(own).map(BigInt::from).product::<BigInt>()
        };
        let expected = Decimal::new(
            solutions.iter().map(weight).sum::<BigInt>(),
            places * case.edges.len() as u32,
        );
        let instance = case.instance(Some(&weights[..case.edges.len()]));
        assert_eq!(instance.probability(&job(Method::Verify, 2)).unwrap(), expected);
    });
}
