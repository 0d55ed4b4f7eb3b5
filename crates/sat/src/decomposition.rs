//! A tree decomposition of the primal graph, and from it which variables to branch on first.
//!
//! The decomposition comes from eliminating vertices greedily. Its centroid is the root, and a variable
//! is preferred by how near to the root it first appears: the more, the narrower the decomposition is
//! (Korhonen and Järvisalo, 2021).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use backtrail::{Reason, Reservation};
use backtrail_graph::Graph;
use backtrail_solver::Budget;
use backtrail_solver::word::mix;

use super::formula::Formula;

/// Once every vertex has more neighbours than this, they all share one bag.
const WIDEST: usize = 160;
/// The work for better decompositions than the first, at most.
const MOST_WORK: f64 = (1 << 23) as f64;
const MOST_TRIES: u64 = 64;

/// The width of a quick decomposition.
pub(super) fn width(formula: &Formula, budget: &mut Budget) -> Result<usize, Reason> {
    let graph = formula.graph(budget)?;
    Decomposition::quick(formula, &graph, budget).map(|(quick, _)| quick.width)
}

/// For each variable, what to add to its score when choosing one to branch on.
pub(super) fn preferences(
    formula: &Formula,
    graph: &Graph,
    budget: &mut Budget,
) -> Result<Vec<f32>, Reason> {
    let (mut best, _memory) = Decomposition::quick(formula, graph, budget)?;
    let start = budget.work;
    for seed in 0..MOST_TRIES {
        let until = start + best.cost.sqrt().min(MOST_WORK) as u64 * 64;
        let until = until.min(start + MOST_WORK as u64);
        if budget.work >= until || best.width > WIDEST {
            break;
        }
        let other = Decomposition::new(formula, graph, (Some(seed), until), budget)?;
        if other.cost < best.cost {
            best = other;
        }
    }
    let ranks = best.ranks(budget)?;
    let (variables, lowest) = (ranks.len() as f64, ranks.iter().copied().max().unwrap_or(0).max(1));
    let weight = 100.0 * (variables / best.width.max(1) as f64).exp() / variables;
    let step = (weight / f64::from(lowest)).min(256.0);
    Ok(ranks.iter().map(|&rank| (step * f64::from(lowest - rank)) as f32).collect())
}

/// Each vertex has a bag: itself, and its neighbours when it was eliminated.
struct Decomposition {
    bags: Vec<Vec<u32>>,
    /// The tree, on the vertices that own the bags.
    tree: Graph,
    width: usize,
    /// The assignments of all bags.
    cost: f64,
}

/// A graph from which vertices are being eliminated.
struct Elimination {
    lists: Vec<Vec<u32>>,
    stamps: Vec<u64>,
    stamp: u64,
}

impl Elimination {
    fn mark_neighbours(&mut self, vertex: usize) {
        self.stamp += 1;
        self.lists[vertex].iter().for_each(|&other| self.stamps[other as usize] = self.stamp);
    }

    /// Twice the edges that its elimination would add.
    fn fill(&mut self, vertex: usize, budget: &mut Budget) -> Result<usize, Reason> {
        let degree = self.lists[vertex].len();
        let mut missing = degree * degree.saturating_sub(1);
        if degree <= WIDEST {
            self.mark_neighbours(vertex);
            for others in self.lists[vertex].iter().map(|&other| &self.lists[other as usize]) {
                budget.tick(others.len() / 4)?;
                missing -=
                    others.iter().filter(|&&it| self.stamps[it as usize] == self.stamp).count();
            }
        }
        Ok(missing)
    }

    /// Joins its neighbours to each other, and returns them.
    fn eliminate(&mut self, vertex: usize, budget: &mut Budget) -> Result<Vec<u32>, Reason> {
        let bag = std::mem::take(&mut self.lists[vertex]);
        for &other in &bag {
            self.mark_neighbours(other as usize);
            let list = &mut self.lists[other as usize];
            budget.tick(list.len() / 2 + bag.len())?;
            list.retain(|&it| it as usize != vertex);
            list.extend(
                bag.iter().filter(|&&it| it != other && self.stamps[it as usize] != self.stamp),
            );
        }
        Ok(bag)
    }
}

impl Decomposition {
    /// By least degree, with the memory that it takes to make one.
    fn quick(
        formula: &Formula,
        graph: &Graph,
        budget: &mut Budget,
    ) -> Result<(Self, Reservation), Reason> {
        let memory = budget.run().reserve(64 * graph.vertices() + 16 * graph.size())?;
        let until = budget.after(MOST_WORK as u64 + 64 * graph.size() as u64);
        Ok((Self::new(formula, graph, (None, until), budget)?, memory))
    }

    /// By least degree, or with a seed for ties by least fill. Hidden variables go first, since a
    /// search branches on them last. What is left when the work reaches `until` is one bag.
    fn new(
        formula: &Formula,
        graph: &Graph,
        (seed, until): (Option<u64>, u64),
        budget: &mut Budget,
    ) -> Result<Self, Reason> {
        let vertices = graph.vertices();
        let lists = (0..vertices as u32).map(|vertex| graph.neighbours(vertex).to_vec()).collect();
        let mut rest = Elimination { lists, stamps: vec![0; vertices], stamp: 0 };
        let price = |rest: &mut Elimination, vertex: usize, budget: &mut Budget| {
            budget.tick(32)?;
            let degree = rest.lists[vertex].len();
            let price = if seed.is_some() { rest.fill(vertex, budget)? + degree } else { degree };
            let tie = seed.map_or(0, |seed| mix(seed, vertex as u64) as u32);
            Ok::<_, Reason>(Reverse((formula.is_counted[vertex], price, tie, vertex as u32)))
        };
        let prices = (0..vertices).map(|vertex| price(&mut rest, vertex, budget));
        let mut prices = prices.collect::<Result<Vec<_>, _>>()?;
        let mut queue = BinaryHeap::from(prices.clone());
        let (mut places, mut bags) = (vec![usize::MAX; vertices], vec![Vec::new(); vertices]);
        let mut placed = 0;
        while budget.work < until
            && let Some(entry @ Reverse((.., vertex))) = queue.pop()
        {
            let vertex = vertex as usize;
            if entry != prices[vertex] || places[vertex] != usize::MAX {
                continue;
            }
            if rest.lists[vertex].len() > WIDEST {
                break;
            }
            (places[vertex], placed) = (placed, placed + 1);
            bags[vertex] = rest.eliminate(vertex, budget)?;
            for other in bags[vertex].iter().map(|&other| other as usize) {
                prices[other] = price(&mut rest, other, budget)?;
                queue.push(prices[other]);
            }
        }

        let left: Vec<_> =
            (0..vertices as u32).filter(|&it| places[it as usize] >= placed).collect();
        let parent = |vertex: usize| {
            let first = bags[vertex].iter().min_by_key(|&&other| places[other as usize])?;
            Some((vertex as u32, if places[*first as usize] < placed { *first } else { left[0] }))
        };
        let edges: Vec<_> = (0..vertices).filter_map(parent).collect();
        let edges = edges.into_iter().chain(left.iter().skip(1).map(|&vertex| (vertex, left[0])));
        let tree = Graph::from_arcs(vertices, edges.flat_map(|(a, b)| [(a, b), (b, a)]));
        if let Some((&first, others)) = left.split_first() {
            bags[first as usize] = others.to_vec();
        }
        let cost = bags.iter().map(|bag| (bag.len().min(1000) as f64).exp2()).sum();
        let width = bags.iter().map(Vec::len).max().unwrap_or(0);
        Ok(Self { bags, tree, width, cost })
    }

    /// For each variable, how many bags with a new variable lie above its first.
    ///
    /// A tree with far more bags than a bag has assignments is cut at centroids again and again. That
    /// costs width, and spares a search from looking at a long component for each of its variables.
    fn ranks(&self, budget: &mut Budget) -> Result<Vec<u32>, Reason> {
        let vertices = self.bags.len();
        let (mut ranks, mut is_done) = (vec![u32::MAX; vertices], vec![false; vertices]);
        let (mut sizes, mut reached) = (vec![0; vertices], Vec::new());
        let mut open: Vec<_> = (0..vertices as u32).map(|vertex| (vertex, 0)).collect();
        let long = 16u64 << self.width.min(32);
        while let Some((start, rank)) = open.pop() {
            if is_done[start as usize] {
                continue;
            }
            reached.clear();
            reached.push((start, start));
            for at in 0.. {
                let Some(&(bag, parent)) = reached.get(at) else { break };
                let next = self.tree.neighbours(bag).iter();
                budget.tick(8 + next.len())?;
                let next = next.filter(|&&other| other != parent && !is_done[other as usize]);
                reached.extend(next.map(|&other| (other, bag)));
                sizes[bag as usize] = 1;
            }
            let mut centroid = start;
            for &(bag, parent) in reached.iter().rev() {
                if 2 * sizes[bag as usize] > reached.len() {
                    centroid = bag;
                    break;
                }
                sizes[parent as usize] += sizes[bag as usize];
            }
            let mut below = vec![(centroid, rank)];
            while let Some((bag, rank)) = below.pop() {
                is_done[bag as usize] = true;
                let mut next = rank;
                for variable in self.bags[bag as usize].iter().chain([&bag]).map(|&it| it as usize)
                {
                    if ranks[variable] == u32::MAX {
                        (ranks[variable], next) = (rank, rank + 1);
                    }
                }
                budget.tick(8 + self.bags[bag as usize].len())?;
                for &other in self.tree.neighbours(bag).iter().filter(|&&it| !is_done[it as usize])
                {
                    if reached.len() as u64 > long {
                        open.push((other, next))
                    } else {
                        below.push((other, next))
                    }
                }
            }
        }
        Ok(ranks)
    }
}
