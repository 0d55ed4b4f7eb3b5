//! Seeded random trees with refusals, inner solutions, costs and shared subtrees.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use backtrail::{Approach, Count, Counter, Keyed, Meter, Objective, Problem, Search, Threads};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tree {
    pub(crate) seed: u64,
    pub(crate) height: usize,
    pub(crate) width: u64,
    /// The distinct subtrees of each depth; few make a memo pay.
    pub(crate) kinds: u64,
    /// Some moves take this long, so that even a small tree lasts many slices and is shared out.
    pub(crate) drag: Duration,
    pub(crate) path: Vec<u64>,
    pub(crate) states: Vec<u64>,
}

pub(crate) fn trees() -> impl Strategy<Value = Tree> {
    let shape = prop_oneof![(0..9usize, 1..7u64), (0..3usize, 20..90u64), (10..18usize, 3..4u64)];
    (any::<u64>(), shape, prop_oneof![Just(u64::MAX), 2..40u64], 0..3u64).prop_map(
        |(seed, (height, width), kinds, drag)| Tree {
            kinds,
            drag: Duration::from_micros(drag * 100),
            ..Tree::new(seed, height, width)
        },
    )
}

impl Tree {
    pub(crate) fn new(seed: u64, height: usize, width: u64) -> Self {
        let (kinds, drag) = (u64::MAX, Duration::ZERO);
        Self { seed, height, width, kinds, drag, path: Vec::new(), states: vec![0] }
    }

    fn noise(&self, salt: u64) -> u64 {
        let depth = self.path.len() as u64;
        let parts = [self.states[self.path.len()], depth, salt];
        parts.iter().fold(self.seed, |hash, part| {
            let mixed = (hash ^ part).wrapping_add(0x1234_5677).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mixed ^ mixed >> 29
        })
    }

    /// Every solution with its cost, and the number of nodes, by naive recursion.
    pub(crate) fn naive(&self) -> (Vec<(Vec<u64>, u64)>, u64) {
        fn visit(tree: &mut Tree, found: &mut Vec<(Vec<u64>, u64)>) -> u64 {
            if tree.is_solution() {
                found.push((tree.solution(), tree.cost()));
            }
            let mut nodes = 0;
            for m in tree.moves() {
                if tree.make(m) {
                    nodes += 1 + visit(tree, found);
                    tree.undo(m);
                }
            }
            nodes
        }
        let mut found = Vec::new();
        let nodes = visit(&mut Self { drag: Duration::ZERO, ..self.clone() }, &mut found);
        (found, nodes)
    }

    pub(crate) fn paths(&self) -> Vec<Vec<u64>> {
        self.naive().0.into_iter().map(|(path, _)| path).collect()
    }
}

impl Problem for Tree {
    type Move = u64;
    type Moves = Range<u64>;
    type Solution = Vec<u64>;

    fn moves(&mut self) -> Range<u64> {
        let fewest = if self.path.len() < 3 { self.width / 2 } else { 0 };
        0..if self.path.len() < self.height {
            (self.noise(0) % (self.width + 1)).max(fewest)
        } else {
            0
        }
    }

    fn make(&mut self, m: u64) -> bool {
        let noise = self.noise(10 + m);
        if noise.is_multiple_of(13) {
            let started = Instant::now();
            while started.elapsed() < self.drag {}
        }
        let accepted = !noise.is_multiple_of(5);
        if accepted {
            self.path.push(m);
            self.states.push((noise >> 8) % self.kinds);
        }
        accepted
    }

    fn undo(&mut self, m: u64) {
        assert_eq!(self.path.pop(), Some(m));
        self.states.pop();
    }

    fn is_solution(&self) -> bool {
        self.noise(1).is_multiple_of(3)
    }

    fn solution(&self) -> Vec<u64> {
        self.path.clone()
    }
}

impl Objective for Tree {
    type Cost = u64;

    fn cost(&self) -> u64 {
        self.bound().unwrap() + (self.height - self.path.len()) as u64 + self.noise(2) % 3
    }

    fn bound(&self) -> Option<u64> {
        Some(self.states.iter().filter(|&state| state % 3 == 1).count() as u64)
    }
}

impl Keyed for Tree {
    fn key(&self, key: &mut Vec<u64>) {
        if !self.noise(3).is_multiple_of(7) {
            key.extend([self.path.len() as u64, self.states[self.path.len()]]);
        }
    }
}

impl Counter for Tree {
    fn approach(&mut self) -> Approach {
        match self.noise(4) % 6 {
            0 => Approach::Descend,
            1 if self.path.len() + 1 >= self.height => Approach::Whole,
            _ => Approach::Either,
        }
    }

    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        let mut count = Count::from(u64::from(self.is_solution()));
        for m in self.moves() {
            if !meter.is_interrupted() && self.make(m) {
                if meter.tick(1) {
                    count += self.count_subtree(meter);
                }
                self.undo(m);
            }
        }
        count
    }
}

/// What a search lists, and whether it got to the end.
pub(crate) fn listed<P>(search: &mut Search<P, Threads>) -> (Vec<Vec<u64>>, bool)
where
    P: Problem<Solution = Vec<u64>> + Clone + Send,
{
    let mut all = Vec::new();
    let ended = search.for_each(|solution| {
        all.push(solution);
        ControlFlow::Continue(())
    });
    (all, ended.is_ok())
}

/// Counts by the plain, the memoised or the tuned method.
pub(crate) fn counted(
    search: &mut Search<Tree, Threads>,
    method: u8,
) -> backtrail::Outcome<Count, Count> {
    match method % 3 {
        0 => search.count(),
        1 => search.count_memoised(),
        _ => search.count_tuned(),
    }
}
