//! Local search for a long route.
//!
//! A stretch of the route is removed and grown again through the free vertices, hemmed-in ones first,
//! and the new one stays unless it is shorter. A free end is also rotated, after Pósa.

use backtrail::Reason;
use backtrail_graph::breadth_first::NONE;
use backtrail_solver::Budget;
use fastrand::Rng;

use crate::paths::problem::PathProblem;

/// The work of looking at a neighbour.
const ARC_WORK: u64 = 6;
/// So many neighbours are looked at, to tell how hemmed in a vertex is.
const SAMPLE: usize = 8;

pub(crate) struct Detours<'a> {
    problem: &'a PathProblem,
    /// In either direction, where both are allowed.
    pub route: Vec<u32>,
    /// Whether a vertex is on the route, or has been met while growing.
    is_used: Vec<bool>,
    /// The vertices met while growing, each with the place of the one before it and its depth.
    tree: Vec<(u32, u32, u32)>,
    rng: Rng,
}

impl<'a> Detours<'a> {
    /// `route` has a move or more.
    pub(crate) fn new(problem: &'a PathProblem, route: Vec<u32>) -> Self {
        let mut is_used = vec![false; problem.graph.vertices()];
        route.iter().for_each(|&vertex| is_used[vertex as usize] = true);
        Self { problem, route, is_used, tree: Vec::new(), rng: Rng::with_seed(0) }
    }

    /// Goes on until the budget is spent, or the route has `enough` moves.
    pub(crate) fn turn(
        &mut self,
        enough: u32,
        work: u64,
        budget: &mut Budget,
    ) -> Result<(), Reason> {
        let (until, problem) = (budget.after(work), self.problem);
        while budget.work < until && self.route.len() <= enough as usize {
            let last = self.route.len() - 1;
            budget.node(20 + last as u64 / 16)?;
            let scale = self.rng.u32(..6);
            let stretch = self.rng.usize(..=1 << scale).min(last);
            if problem.goals().len() == 1 || self.rng.bool() {
                let from = self.rng.usize(..last);
                self.regrow(from, Some(last.min(from + 1 + stretch)), budget)?;
            } else {
                if problem.goals().is_empty() && !problem.is_directed() {
                    self.rotate();
                }
                self.regrow(last - stretch, None, budget)?;
            }
        }
        Ok(())
    }

    fn rotate(&mut self) {
        if self.problem.start().is_none() && self.rng.u8(..8) == 0 {
            self.route.reverse();
        }
        let neighbours = self.problem.graph.neighbours(self.route[self.route.len() - 1]);
        let pivot = neighbours[self.rng.usize(..neighbours.len())];
        if let Some(at) = self.route.iter().rposition(|&vertex| vertex == pivot) {
            self.route[at + 1..].reverse();
        }
    }

    /// Replaces what lies between two places of the route, or after one.
    fn regrow(
        &mut self,
        from: usize,
        to: Option<usize>,
        budget: &mut Budget,
    ) -> Result<(), Reason> {
        let (problem, old) = (self.problem, from + 1..to.unwrap_or(self.route.len()));
        let target = to.map(|to| self.route[to]);
        let spare =
            problem.query.max_length.map_or(NONE, |most| most + 1 - self.route.len() as u32);
        let most_depth = spare.saturating_add(old.len() as u32);
        // Most tries are short, and a few may cross the graph.
        let most_met = 16usize << (self.rng.u32(..) | 1 << 22).trailing_zeros();
        self.route[old.clone()].iter().for_each(|&vertex| self.is_used[vertex as usize] = false);

        self.tree.push((self.route[from], NONE, 0));
        let (mut at, mut best) = (0, None);
        while let Some(&(vertex, before, depth)) = self.tree.get(at as usize) {
            let neighbours = problem.graph.neighbours(vertex);
            budget.spend(ARC_WORK * (1 + neighbours.len() as u64))?;
            let may_stop =
                target.map_or(depth > 0 && problem.is_end(vertex), |to| neighbours.contains(&to));
            if may_stop && depth as usize >= old.len() && best.is_none_or(|(_, most)| depth > most)
            {
                best = Some((at, depth));
            }
            if self.tree.len() > most_met + old.len() {
                break;
            }
            let may_go_on = depth < most_depth && !problem.is_goal(vertex);
            at = match may_go_on.then(|| self.choose(neighbours, target.is_none())).flatten() {
                Some(next) => {
                    self.is_used[next as usize] = true;
                    self.tree.push((next, at, depth + 1));
                    self.tree.len() as u32 - 1
                }
                None => before,
            };
        }

        self.tree[1..].iter().for_each(|&(vertex, ..)| self.is_used[vertex as usize] = false);
        let mut new = old.clone();
        if let Some((mut at, depth)) = best {
            new.end = new.start + depth as usize;
            self.route.splice(old, std::iter::repeat_n(NONE, depth as usize));
            for slot in self.route[new.clone()].iter_mut().rev() {
                (*slot, at, _) = self.tree[at as usize];
            }
        }
        self.route[new].iter().for_each(|&vertex| self.is_used[vertex as usize] = true);
        self.tree.clear();
        Ok(())
    }

    /// A free vertex with few free neighbours, by Warnsdorff's rule with some noise.
    fn choose(&mut self, vertices: &[u32], may_be_goal: bool) -> Option<u32> {
        let Self { problem, is_used, rng, .. } = self;
        let is_free = |&&vertex: &&u32| !is_used[vertex as usize];
        let (earlier, later) = vertices.split_at(rng.usize(..=vertices.len()));
        let free = later.iter().chain(earlier).filter(is_free);
        let allowed = free.filter(|&&vertex| may_be_goal || !problem.is_goal(vertex)).take(SAMPLE);
        allowed.copied().min_by_key(|&vertex| {
            let around = problem.graph.neighbours(vertex).iter().take(SAMPLE);
            2 * around.filter(is_free).count() + rng.usize(..4)
        })
    }
}
