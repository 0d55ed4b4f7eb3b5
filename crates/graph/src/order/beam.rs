//! Improving a stretch of an order by beam search.
//!
//! The vertices before and after the stretch stay where they are. Sets of its vertices are grown one
//! at a time, and the lightest of each size are kept. So is the present order's, so the result is
//! never worse.

use std::ops::Range;

use backtrail::Reason;
use backtrail_solver::StopCheck;
use backtrail_solver::word::{mix, positions as slots};
use hashbrown::HashTable;

use super::cost::{Priced, states, weight};
use crate::Graph;

pub(crate) const LONGEST_STRETCH: usize = 512;
/// In place of the count of decided edges, for a vertex that has been a hub.
const DONE: u16 = u16::MAX;
/// More edges than this to one side of the stretch do not change a weight.
const PLENTY: usize = 3;

/// The vertices of a stretch, numbered in their present order, and then their later neighbours.
struct Stretch {
    neighbours: Graph,
    degrees: Vec<u16>,
    decided: Vec<u16>,
}

impl Stretch {
    fn new(graph: &Graph, order: &[u32], positions: &[u32], range: Range<usize>) -> Self {
        let position = |vertex: &u32| positions[*vertex as usize] as usize;
        let inside = &order[range.clone()];
        let around = || inside.iter().flat_map(|&vertex| graph.neighbours(vertex)).map(position);
        let mut later: Vec<_> = around().filter(|&at| at >= range.end).collect();
        later.sort_unstable();
        later.dedup();
        let number = |at: usize| match later.binary_search(&at) {
            Ok(index) => Some((inside.len() + index) as u32),
            Err(_) => at.checked_sub(range.start).map(|number| number as u32),
        };
        let neighbours = |&vertex| graph.neighbours(vertex).iter().map(position).filter_map(number);
        let sides = |at: usize| {
            let around = || graph.neighbours(order[at]).iter().map(position);
            let before = around().filter(|&at| at < range.start).take(PLENTY).count();
            let after = around().filter(|&at| at >= range.end).take(PLENTY).count();
            let within = around().filter(|at| range.contains(at)).count();
            ((before + within + after) as u16, before as u16)
        };
        let (degrees, decided) = range.clone().chain(later.iter().copied()).map(sides).unzip();
        Self { neighbours: Graph::new(inside.iter().map(neighbours)), degrees, decided }
    }

    /// What taking `hub` next does to the frontier's weight.
    #[inline]
    fn change(&self, decided: &[u16], hub: usize) -> i32 {
        let weight = |vertex: usize, edges: u16| weight(edges.into(), self.degrees[vertex].into());
        let gain = |&next: &u32| match decided[next as usize] {
            DONE => 0,
            edges => weight(next as usize, edges + 1) - weight(next as usize, edges),
        };
        self.neighbours.neighbours(hub as u32).iter().map(gain).sum::<i32>()
            - weight(hub, decided[hub])
    }
}

/// A set of hubs: those of a set of the last size, and one more.
#[derive(Clone, Copy, Default)]
struct Set {
    hash: u64,
    cost: f64,
    weight: i32,
    parent: u32,
    hub: u32,
}

/// The sets of one size.
#[derive(Default)]
struct Beam {
    sets: Vec<Set>,
    /// For each set, the decided edges of every vertex.
    decided: Vec<u16>,
    /// For each set, a bit for each vertex of the stretch that is on the frontier.
    frontiers: Vec<[u64; LONGEST_STRETCH / 64]>,
}

impl Beam {
    fn grow(&mut self, parents: &Self, stretch: &Stretch) {
        let (inside, all) = (stretch.neighbours.vertices(), stretch.degrees.len());
        self.decided.clear();
        self.frontiers.clear();
        for (index, set) in self.sets.iter().enumerate() {
            self.decided.extend_from_slice(&parents.decided[set.parent as usize * all..][..all]);
            let decided = &mut self.decided[index * all..];
            let mut frontier = parents.frontiers[set.parent as usize];
            decided[set.hub as usize] = DONE;
            frontier[set.hub as usize / 64] &= !(1 << (set.hub % 64));
            for next in stretch.neighbours.neighbours(set.hub).iter().map(|&next| next as usize) {
                if decided[next] != DONE {
                    decided[next] += 1;
                    if next < inside {
                        frontier[next / 64] |= 1 << (next % 64);
                    }
                }
            }
            self.frontiers.push(frontier);
        }
    }
}

/// Reorders `range` of the order and of `positions`, leaving the price stale. `salt` breaks ties.
pub(crate) fn improve(
    graph: &Graph,
    (priced, positions): (&mut Priced, &mut [u32]),
    range: Range<usize>,
    (width, salt): (usize, u64),
    stop: &mut StopCheck,
) -> Result<(), Reason> {
    let stretch = Stretch::new(graph, &priced.order, positions, range.clone());
    let (inside, all) = (range.len(), stretch.degrees.len());
    let _memory = stop.run.reserve((width + 1) * (4 * all + 64 * inside))?;
    let mut frontier = [0; LONGEST_STRETCH / 64];
    (0..inside).for_each(|at| frontier[at / 64] |= u64::from(stretch.decided[at] > 0) << (at % 64));
    let mut present = Set { weight: priced.weights[range.start], ..Set::default() };
    let mut beam =
        Beam { sets: vec![present], decided: stretch.decided.clone(), frontiers: vec![frontier] };
    let weights = &priced.weights[range.start + 1..=range.end];
    let ceiling: f64 = weights.iter().map(|&weight| states(weight)).sum();

    let (mut next, mut seen) = (Beam::default(), HashTable::<u32>::new());
    let (mut history, mut changes) = (Vec::<Vec<(u32, u32)>>::new(), Vec::new());
    for present_hub in 0..inside {
        next.sets.clear();
        seen.clear();
        let present_hash = present.hash ^ mix(salt, present_hub as u64);
        for (parent, set) in beam.sets.iter().enumerate() {
            let decided = &beam.decided[parent * all..][..all];
            changes.clear();
            for (word, &bits) in beam.frontiers[parent][..inside.div_ceil(64)].iter().enumerate() {
                let hubs = slots(bits).map(|bit| word * 64 + bit);
                changes.extend(hubs.map(|hub| (stretch.change(decided, hub), hub)));
            }
            stop.tick(4 * changes.len() + all / 32)?;
            // A move that adds no weight is as good now as later.
            if let Some(&free) = changes.iter().min().filter(|(change, _)| *change <= 0) {
                changes.clear();
                changes.push(free);
            }
            if set.hash == present.hash || changes.is_empty() {
                let first = decided.iter().position(|&edges| edges != DONE);
                changes.extend(first.map(|hub| (stretch.change(decided, hub), hub)));
            }
            for &(change, hub) in &changes {
                let (hash, weight) = (set.hash ^ mix(salt, hub as u64), set.weight + change);
                let cost = set.cost + states(weight);
                if cost > ceiling && hash != present_hash {
                    continue;
                }
                let grown = Set { hash, cost, weight, parent: parent as u32, hub: hub as u32 };
                let sets = &mut next.sets;
                match seen.find(hash, |&other| sets[other as usize].hash == hash) {
                    Some(&other) if cost < sets[other as usize].cost => {
                        sets[other as usize] = grown
                    }
                    Some(_) => {}
                    None => {
                        seen.insert_unique(hash, sets.len() as u32, |&other| {
                            sets[other as usize].hash
                        });
                        sets.push(grown);
                    }
                }
            }
        }
        present.hash = present_hash;
        if next.sets.len() > width + 1 {
            let rank =
                |set: &Set| (set.hash != present_hash, set.weight, set.cost.to_bits(), set.hash);
            next.sets.select_nth_unstable_by_key(width, rank);
            next.sets.truncate(width + 1);
        }
        // A total order, so that nothing depends on how the library selects.
        next.sets.sort_unstable_by_key(|set| set.hash);
        next.grow(&beam, &stretch);
        history.push(next.sets.iter().map(|set| (set.parent, set.hub)).collect());
        std::mem::swap(&mut beam, &mut next);
    }

    let (before, mut set) = (priced.order[range.clone()].to_vec(), 0);
    for (at, sets) in range.zip(history).rev() {
        let (parent, hub) = sets[set];
        (priced.order[at], set) = (before[hub as usize], parent as usize);
        positions[before[hub as usize] as usize] = at as u32;
    }
    Ok(())
}
