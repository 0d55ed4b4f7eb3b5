//! The cheapest way on from each set of visited vertices and each last one (Bellman; Held and Karp, 1962).

use backtrail::{Reason, Reservation};
use backtrail_solver::Budget;
use backtrail_solver::word::positions;

const MOST_VERTICES: usize = 25;
/// The weight of a way that does not exist.
const NO_WAY: i128 = i128::MAX;

/// Routes through a few vertices. A route's weight is that of its start, its arcs and its end.
#[derive(Clone, Debug)]
pub struct SmallGraph {
    /// For each vertex, `None` if no route starts there, or ends there.
    pub starts: Vec<Option<i128>>,
    pub ends: Vec<Option<i128>>,
    /// The fewest and the most vertices on a route.
    pub sizes: (u32, u32),
    targets: Vec<u64>,
    weights: Vec<[i128; MOST_VERTICES]>,
}

impl SmallGraph {
    /// The work of the subsets of so many vertices, if they are not too many.
    pub(crate) fn work(vertices: usize) -> Option<u64> {
        (1..=MOST_VERTICES)
            .contains(&vertices)
            .then(|| ((vertices * (vertices + 16)) as u64) << vertices >> 2)
    }

    /// For routes through all vertices, which have no arcs, starts or ends yet.
    pub(crate) fn new(vertices: usize) -> Self {
        Self {
            starts: vec![None; vertices],
            ends: vec![None; vertices],
            sizes: (vertices as u32, vertices as u32),
            targets: vec![0; vertices],
            weights: vec![[0; MOST_VERTICES]; vertices],
        }
    }

    pub(crate) fn add_arc(&mut self, from: usize, to: usize, weight: i128) {
        self.targets[from] |= 1 << to;
        self.weights[from][to] = weight;
    }

    /// The place of a set with its last vertex, whose own bit is left out.
    #[inline]
    fn place(&self, set: u64, last: usize) -> usize {
        let low = (1 << last) - 1;
        last << (self.ends.len() - 1) | (set & low | set >> 1 & !low) as usize
    }

    #[inline]
    fn end(&self, set: u64, last: usize) -> Option<i128> {
        self.ends[last].filter(|_| set.count_ones() >= self.sizes.0)
    }
}

#[derive(Debug)]
pub struct Subsets {
    graph: SmallGraph,
    onward: Vec<i128>,
    _memory: Reservation,
}

impl Subsets {
    /// `None` if there is too little memory, for it and for a count.
    pub fn new(graph: SmallGraph, budget: &mut Budget) -> Result<Option<Self>, Reason> {
        let vertices = graph.ends.len();
        let (places, mut memory) = (vertices << (vertices - 1), Reservation::empty(budget.run()));
        if !memory.try_resize(2 * places * size_of::<i128>()) {
            return Ok(None);
        }
        let (mut onward, all) = (vec![0; places], (1u64 << vertices) - 1);
        let mut after = [0; MOST_VERTICES];
        for set in (1..=all).rev().filter(|set| set.count_ones() <= graph.sizes.1) {
            budget.node((vertices * (vertices + 16) / 4) as u64)?;
            let mut open = 0u64;
            for next in positions(if set.count_ones() < graph.sizes.1 { all ^ set } else { 0 }) {
                after[next] = onward[graph.place(set, next)];
                open |= u64::from(after[next] != NO_WAY) << next;
            }
            for last in positions(set) {
                let (weights, end) = (&graph.weights[last], graph.end(set, last));
                let ways =
                    positions(graph.targets[last] & open).map(|next| weights[next] + after[next]);
                onward[graph.place(set, last)] = ways.fold(end.unwrap_or(NO_WAY), i128::min);
            }
        }
        Ok(Some(Self { graph, onward, _memory: memory }))
    }

    /// The least weight that completes a route through `set` which has come to `last`.
    #[inline]
    pub fn onward(&self, set: u64, last: usize) -> Option<i128> {
        let is_within = set.count_ones() <= self.graph.sizes.1;
        Some(self.onward[self.graph.place(set, last)])
            .filter(|&weight| is_within && weight != NO_WAY)
    }

    /// Each start with the weight of its cheapest route.
    fn starts(&self) -> impl Iterator<Item = (i128, usize)> {
        let starts = self.graph.starts.iter().enumerate();
        starts.filter_map(|(first, weight)| {
            Some(((*weight)? + self.onward(1 << first, first)?, first))
        })
    }

    /// The vertices to which a cheapest route goes on, and whether it may end instead.
    #[inline]
    fn cheapest_moves(&self, set: u64, last: usize) -> (impl Iterator<Item = usize>, bool) {
        let (least, weights) = (self.onward(set, last), &self.graph.weights[last]);
        let is_cheapest = move |&next: &usize| {
            self.onward(set | 1 << next, next).map(|rest| rest + weights[next]) == least
        };
        (
            positions(self.graph.targets[last] & !set).filter(is_cheapest),
            self.graph.end(set, last) == least,
        )
    }

    /// The least weight, and a route that has it.
    pub fn cheapest(&self) -> Option<(i128, Vec<u32>)> {
        let (weight, mut last) = self.starts().min()?;
        let (mut route, mut set) = (vec![last as u32], 1 << last);
        while let (mut moves, false) = self.cheapest_moves(set, last) {
            last = moves.next()?;
            route.push(last as u32);
            set |= 1 << last;
        }
        Some((weight, route))
    }

    /// The number of routes of this weight, if none weighs less.
    pub fn count(&self, weight: i128, budget: &mut Budget) -> Result<u128, Reason> {
        let (graph, mut total) = (&self.graph, 0);
        let (mut ways, mut lasts) =
            (vec![0u128; self.onward.len()], vec![0u32; 1 << graph.ends.len()]);
        for (_, first) in self.starts().filter(|&(own, _)| own == weight) {
            (ways[graph.place(0, first)], lasts[1 << first]) = (1, 1 << first);
        }
        for set in 1..lasts.len() {
            budget.spend(1)?;
            for last in positions(lasts[set].into()) {
                budget.spend(4 * graph.ends.len() as u64)?;
                let own = ways[graph.place(set as u64, last)];
                let (moves, may_end) = self.cheapest_moves(set as u64, last);
                total += if may_end { own } else { 0 };
                for next in moves {
                    ways[graph.place(set as u64, next)] += own;
                    lasts[set | 1 << next] |= 1 << next;
                }
            }
        }
        Ok(total)
    }
}
