//! The bound of Held and Karp (1970).
//!
//! A 1-tree spans all vertices but the last, and has two edges at that one. Every tour is one, so
//! the cheapest bounds them all. A penalty on a vertex, added to each of its edges, changes every
//! tour by the same amount but not every 1-tree, and an ascent looks for the penalties that give the
//! highest bound. Floating point only steers: each bound is summed exactly.

use backtrail::Reason;
use backtrail_graph::UnionFind;
use backtrail_solver::Budget;

use super::edges::{EdgeStates, Status};
use super::symmetric::Scale;

/// How much of the last direction a step keeps, which damps zigzags.
const MOMENTUM: f64 = 0.7;
/// The weight of the newest tree in each edge's share.
const RECENCY: f32 = 0.1;

/// A free edge, between two paths of used edges.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) edge: u32,
    ends: [u32; 2],
    pub(super) paths: [u32; 2],
    cost: i64,
}

/// How long an ascent goes on.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    /// The first step, as a share of the gap to the limit.
    pub(super) step: f64,
    /// After so many steps without a better bound, the step is halved.
    pub(super) patience: usize,
    pub(super) halvings: usize,
    pub(super) steps: usize,
}

/// The 1-trees of one set of decided edges.
#[derive(Default)]
pub(super) struct OneTrees {
    /// The links among the other vertices, and from `inner` on those of the last.
    pub(super) links: Vec<Link>,
    pub(super) inner: usize,
    pub(super) paths: usize,
    /// How many more edges the last vertex needs.
    wanted: usize,
    used_cost: i64,
    /// Each vertex's used edges, less two.
    used_excess: Vec<i32>,
    /// The last tree: its links, each vertex's degree less two, and the penalties.
    pub(super) tree: Vec<u32>,
    excess: Vec<i32>,
    penalties: Vec<i64>,
    /// How often each link was in the recent trees of an ascent, from 0 to 1.
    pub(super) shares: Vec<f32>,
    crossing: Vec<(i64, [u32; 2], u32)>,
    cheapest: Vec<(i64, u32)>,
    parents: UnionFind,
    roots: Vec<u32>,
}

impl OneTrees {
    /// Turns to the edges as they are now decided.
    pub(super) fn load(&mut self, states: &EdgeStates, costs: &[i64]) {
        let (graph, last) = (&states.graph, states.graph.vertices() as u32 - 1);
        self.parents.reset(last as usize + 1);
        self.used_excess.splice(.., (0..=last).map(|_| -2));
        self.used_cost = 0;
        for edge in states.edges(Status::Used) {
            let ends = graph.ends[edge as usize];
            self.used_cost += costs[edge as usize];
            ends.iter().for_each(|&end| self.used_excess[end as usize] += 1);
            if !ends.contains(&last) {
                let [one, other] = ends.map(|end| self.parents.root(end));
                self.parents.set_parent(one, other);
            }
        }
        self.wanted = -self.used_excess[last as usize] as usize;
        let (mut numbers, mut own) = (vec![0; last as usize + 1], Vec::new());
        self.paths = 0;
        for vertex in (0..last).filter(|&vertex| self.parents.parent(vertex) == vertex) {
            (numbers[vertex as usize], self.paths) = (self.paths as u32, self.paths + 1);
        }
        self.links.clear();
        for edge in states.edges(Status::Free) {
            let ends = graph.ends[edge as usize];
            let paths = ends.map(|end| numbers[self.parents.root(end) as usize]);
            let link = Link { edge, ends, paths, cost: costs[edge as usize] };
            if ends.contains(&last) { &mut own } else { &mut self.links }.push(link);
        }
        self.inner = self.links.len();
        self.links.append(&mut own);
    }

    /// A link's cost with the last tree's penalties.
    #[inline]
    pub(super) fn cost(&self, link: usize) -> i64 {
        let Link { ends: [one, other], cost, .. } = self.links[link];
        cost + self.penalties[one as usize] + self.penalties[other as usize]
    }

    /// Whether the last tree is a tour.
    pub(super) fn is_tour(&self) -> bool {
        self.excess.iter().all(|&excess| excess == 0)
    }

    /// The work of one tree.
    pub(super) fn work(&self) -> u64 {
        (4 * self.links.len() + 15 * self.paths + 2 * self.used_excess.len()) as u64
    }

    /// Finds the cheapest 1-tree by Borůvka's rounds, and returns its bound if there is one.
    fn solve(&mut self, penalties: &[f64], scale: Scale) -> Option<i64> {
        let (factor, most) = (scale.factor(), 8 * scale.most);
        let scaled = penalties.iter().map(|penalty| ((penalty * factor) as i64).clamp(-most, most));
        self.penalties.splice(.., scaled);
        let mut crossing = std::mem::take(&mut self.crossing);
        crossing
            .splice(.., (0..self.inner).map(|at| (self.cost(at), self.links[at].paths, at as u32)));
        self.tree.clear();
        let mut parts = self.paths;
        while parts > 1 {
            self.cheapest.clear();
            self.cheapest.resize(parts, (i64::MAX, u32::MAX));
            for (at, &(cost, ends, _)) in (0..).zip(&crossing) {
                for end in ends {
                    let known = &mut self.cheapest[end as usize];
                    *known = std::hint::select_unpredictable(cost < known.0, (cost, at), *known);
                }
            }
            self.parents.reset(parts);
            for (part, &(_, at)) in (0..).zip(&self.cheapest) {
                let &(_, [one, other], link) = crossing.get(at as usize)?;
                let onward = one ^ other ^ part;
                if self.cheapest[onward as usize].1 != at || onward < part {
                    self.parents.set_parent(part, onward);
                    self.tree.push(link);
                }
            }
            self.roots.resize(parts, 0);
            let before = std::mem::take(&mut parts);
            for part in
                (0..before).filter(|&part| self.parents.parent(part as u32) as usize == part)
            {
                (self.roots[part], parts) = (parts as u32, parts + 1);
            }
            for part in 0..before {
                self.roots[part] = self.roots[self.parents.root(part as u32) as usize];
            }
            let mut kept = 0;
            for at in 0..if parts > 1 { crossing.len() } else { 0 } {
                let (cost, ends, link) = crossing[at];
                let ends = ends.map(|end| self.roots[end as usize]);
                crossing[kept] = (cost, ends, link);
                kept += usize::from(ends[0] != ends[1]);
            }
            crossing.truncate(kept);
        }
        self.crossing = crossing;
        for _ in 0..self.wanted {
            let own =
                (self.inner..self.links.len()).filter(|&at| self.tree.last() != Some(&(at as u32)));
            self.tree.push(own.min_by_key(|&at| self.cost(at))? as u32);
        }

        self.excess.clone_from(&self.used_excess);
        let mut bound = self.used_cost;
        for link in self.tree.iter().map(|&at| &self.links[at as usize]) {
            bound += link.cost;
            link.ends.iter().for_each(|&end| self.excess[end as usize] += 1);
        }
        let owed = self.excess.iter().zip(&self.penalties).map(|(&by, each)| i64::from(by) * each);
        Some(bound + owed.sum::<i64>())
    }

    /// Raises the bound by subgradient steps, and leaves the best `penalties` and their tree.
    /// `None` means that every tour weighs more than `limit`.
    pub(super) fn ascend(
        &mut self,
        penalties: &mut [f64],
        (limit, scale): (i128, Scale),
        schedule: Schedule,
        budget: &mut Budget,
    ) -> Result<Option<i64>, Reason> {
        let Schedule { mut step, patience, mut halvings, steps } = schedule;
        let (most, target) = (scale.total(limit), scale.total(limit + 1) as f64);
        let (mut current, mut direction) = (penalties.to_vec(), vec![0.0; penalties.len()]);
        let (mut best, mut waited) = (i64::MIN, 0);
        self.shares.clear();
        self.shares.resize(self.links.len(), 0.0);
        for done in 0..steps {
            budget.spend(self.work())?;
            let Some(bound) = self.solve(&current, scale).filter(|&bound| bound <= most) else {
                return Ok(None);
            };
            if self.is_tour() {
                penalties.copy_from_slice(&current);
                return Ok(Some(bound));
            }
            let recency = RECENCY.max(1.0 / (done + 1) as f32);
            self.shares.iter_mut().for_each(|share| *share *= 1.0 - recency);
            self.tree.iter().for_each(|&link| self.shares[link as usize] += recency);
            waited += 1;
            if bound > best {
                (best, waited) = (bound, 0);
                penalties.copy_from_slice(&current);
            } else if waited >= patience {
                let Some(left) = halvings.checked_sub(1) else { break };
                (step, halvings, waited) = (step / 2.0, left, 0);
            }
            let mut norm = 0.0;
            for (direction, &excess) in direction.iter_mut().zip(&self.excess) {
                *direction = MOMENTUM * *direction + f64::from(excess);
                norm += *direction * *direction;
            }
            let length = step * (target - bound as f64) / norm.max(1.0) / scale.factor();
            current
                .iter_mut()
                .zip(&direction)
                .for_each(|(penalty, along)| *penalty += length * along);
        }
        Ok(self.solve(penalties, scale))
    }
}
