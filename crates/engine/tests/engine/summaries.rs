//! Samples, tallies, skipping by keys, and the best cost so far, against plain listings.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use backtrail::{Count, Objective, Problem, Search};
use proptest::prelude::*;

use crate::tree::{Tree, seeded, trees};

fn listed(tree: &Tree) -> Vec<Vec<u64>> {
    Search::new(tree.clone()).solutions().map(Result::unwrap).collect()
}

/// Leaves out the moves whose bound cannot beat the best so far, which changes the numbers of the others.
#[derive(Clone)]
struct Informed(Tree, <Tree as Objective>::Cost);

impl Problem for Informed {
    type Move = u64;
    type Moves = Vec<u64>;
    type Solution = Vec<u64>;

    fn moves(&mut self) -> Vec<u64> {
        self.0.moves().filter(|&m| self.make(m).then(|| self.undo(m)).is_some()).collect()
    }
    fn make(&mut self, m: u64) -> bool {
        let is_made = self.0.make(m);
        let is_hopeless = is_made && self.0.bound().is_some_and(|it| it >= self.1);
        if is_hopeless {
            self.0.undo(m);
        }
        is_made && !is_hopeless
    }
    fn undo(&mut self, m: u64) {
        self.0.undo(m);
    }
    fn is_solution(&self) -> bool {
        self.0.is_solution()
    }
    fn solution(&self) -> Vec<u64> {
        self.0.solution()
    }
}

impl Objective for Informed {
    type Cost = <Tree as Objective>::Cost;

    fn cost(&self) -> Self::Cost {
        self.0.cost()
    }
    fn to_beat(&mut self) -> Option<&mut Self::Cost> {
        Some(&mut self.1)
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_problem_that_reads_the_best_cost_finds_the_same_solution(tree in trees(), threads in 1..5usize) {
        let mut search = Search::new(Informed(tree.clone(), 1 << 30)).threads(threads);
        prop_assert_eq!(search.best().unwrap(), Search::new(tree).best().unwrap());
        prop_assert_eq!(search.problem().1, 1 << 30);
    }

    #[test]
    fn skipping_lists_the_same(tree in trees(), threads in 1..4usize) {
        let mut all = Vec::new();
        let read = Search::new(tree.clone()).skipping().threads(threads).for_each(|solution| {
            all.push(solution);
            ControlFlow::Continue(())
        });
        prop_assert_eq!((read.is_ok(), all), (true, listed(&tree)));
    }

    #[test]
    fn tallies_are_those_of_the_listing(tree in trees()) {
        let (all, mut search) = (listed(&tree), Search::new(tree).threads(2));
        let (mut lengths, mut entries) = (BTreeMap::<_, Count>::new(), BTreeMap::<_, Count>::new());
        all.iter().for_each(|it| *lengths.entry(it.len()).or_default() += 1);
        all.iter().flat_map(|it| it.iter().copied().enumerate()).for_each(|it| *entries.entry(it).or_default() += 1);
        prop_assert_eq!(search.histogram(|it| it.len()).unwrap(), lengths);
        prop_assert_eq!(search.marginals(|it| it.into_iter().enumerate()).unwrap(), entries);
    }
}

#[test]
fn samples_are_uniform_across_blocks() {
    let mut trees = (0..).map(|seed| Tree { kinds: 9, ..Tree::new(seed, 8, 6) });
    let tree = trees.find(|it| (600..900).contains(&listed(it).len())).unwrap();
    let (all, mut search) = (listed(&tree), Search::new(tree));
    for is_memoised in [false, true] {
        let mut counts = BTreeMap::from_iter(all.iter().map(|it| (it.clone(), 0.0)));
        for seed in 0..all.len() as u64 / 4 {
            let drawn = if is_memoised {
                search.sample_memoised(80, seed)
            } else {
                search.sample(80, seed)
            };
            drawn.unwrap().iter().for_each(|it| *counts.get_mut(it).unwrap() += 1.0);
        }
        let squares: f64 = counts.values().map(|it: &f64| (it - 20.0).powi(2) / 20.0).sum();
        assert!((0.8..1.2).contains(&(squares / all.len() as f64)), "{squares} of {}", all.len());
    }
}
