//! Branch and bound over edges: it gives each tour up to a limit once, and can pause.

use std::sync::Arc;

use backtrail::{Reason, Reservation};
use backtrail_solver::Budget;

use super::edges::{Conflict, EdgeStates, Status};
use super::marginal::marginal_costs;
use super::one_tree::{OneTrees, Schedule};
use super::symmetric::{Scale, Tour};

const NODE: Schedule = Schedule { step: 1.0, patience: 4, halvings: 4, steps: 50 };
const TRIAL: Schedule = Schedule { step: 1.0, patience: 3, halvings: 2, steps: 15 };
/// How many edges are tried both ways before one is branched on.
const TRIALS: usize = 4;

pub(super) enum Pause {
    Tour(Tour, i128),
    Exhausted,
    OutOfBudget,
}

/// A branch that is yet to be searched.
struct Branch {
    mark: usize,
    decision: Option<(u32, bool)>,
    penalties: Arc<[f64]>,
    bound: i64,
}

/// A node of the search, with what bounds it.
pub(super) struct Node {
    pub(super) states: EdgeStates,
    pub(super) trees: OneTrees,
    pub(super) penalties: Vec<f64>,
    /// The most that a tour may weigh. It may be lowered at any time.
    pub(super) limit: i128,
    pub(super) scale: Scale,
    costs: Vec<i64>,
}

impl Node {
    pub(super) fn new(states: EdgeStates, penalties: Vec<f64>, limit: i128) -> Self {
        let scale = Scale::new(&states.graph, limit);
        let costs = states.graph.weights.iter().map(|&weight| scale.cost(weight)).collect();
        Self { states, trees: OneTrees::default(), penalties, limit, scale, costs }
    }

    /// The bound, or `None` if it is over the limit.
    pub(super) fn ascend(
        &mut self,
        schedule: Schedule,
        budget: &mut Budget,
    ) -> Result<Option<i64>, Reason> {
        budget.spend(2 * self.costs.len() as u64)?;
        self.trees.load(&self.states, &self.costs);
        self.trees.ascend(&mut self.penalties, (self.limit, self.scale), schedule, budget)
    }

    /// Decides the edges whose marginal cost would take the last tree's `bound` over the limit.
    pub(super) fn filter(&mut self, bound: i64) -> Result<(), Conflict> {
        let gap = self.scale.total(self.limit) - bound;
        let costs = marginal_costs(&self.trees, gap);
        let mut decided = self.trees.links.iter().zip(costs).filter(|(_, (_, cost))| *cost > gap);
        decided.try_for_each(|(link, (is_in_tree, _))| self.states.decide(link.edge, is_in_tree))
    }

    /// The free edges of the last tree.
    fn tree(&self) -> Vec<u32> {
        self.trees.tree.iter().map(|&link| self.trees.links[link as usize].edge).collect()
    }

    /// The free edges that the last ascent was least sure of, each with whether it mostly had it.
    fn doubtful(&self) -> Vec<(u32, bool)> {
        let links = self.trees.links.iter().zip(&self.trees.shares);
        let free = links.filter(|(link, _)| self.states.status(link.edge) == Status::Free);
        let mut edges: Vec<_> = free.map(|(link, &share)| (link.edge, share)).collect();
        let doubt = |&(_, share): &(u32, f32)| share * (1.0 - share);
        edges.sort_by(|one, other| doubt(other).total_cmp(&doubt(one)));
        edges.iter().take(TRIALS).map(|&(edge, share)| (edge, share > 0.5)).collect()
    }
}

pub(super) struct Search {
    pub(super) node: Node,
    open: Vec<Branch>,
    memory: Reservation,
}

impl Search {
    pub(super) fn new(node: Node, budget: &Budget) -> Self {
        let (mark, penalties) = (node.states.mark(), node.penalties[..].into());
        let open = vec![Branch { mark, decision: None, penalties, bound: 0 }];
        Self { node, open, memory: Reservation::empty(budget.run()) }
    }

    /// No tour that is still to come weighs less.
    pub(super) fn bound(&self) -> i128 {
        let least = self.open.iter().map(|branch| self.node.scale.weight(branch.bound)).min();
        least.unwrap_or(i128::MAX).min(self.node.limit + 1)
    }

    /// Goes on to the next tour, or until the work reaches `until`.
    pub(super) fn advance(&mut self, until: u64, budget: &mut Budget) -> Result<Pause, Reason> {
        while budget.work < until {
            let Some(branch) = self.open.pop() else { return Ok(Pause::Exhausted) };
            let node = &mut self.node;
            node.states.undo(branch.mark);
            if branch.bound > node.scale.total(node.limit)
                || branch
                    .decision
                    .is_some_and(|(edge, used)| node.states.decide(edge, used).is_err())
            {
                continue;
            }
            budget.node(50)?;
            node.penalties.copy_from_slice(&branch.penalties);
            if self.expand(branch.bound, budget)? {
                let states = &self.node.states;
                let (tour, weight) = states.graph.tour(states.edges(Status::Used));
                if weight <= self.node.limit {
                    return Ok(Pause::Tour(tour, weight));
                }
            }
        }
        Ok(Pause::OutOfBudget)
    }

    /// Opens the branches below the node. Returns whether it has gone on to a tour that they leave out.
    fn expand(&mut self, inherited: i64, budget: &mut Budget) -> Result<bool, Reason> {
        let node = &mut self.node;
        if node.states.is_tour() {
            return Ok(true);
        }
        let Some(own) = node.ascend(NODE, budget)? else { return Ok(false) };
        budget.spend(6 * node.trees.work())?;
        if node.filter(own).is_err() {
            return Ok(false);
        }
        let (penalties, bound): (Arc<[f64]>, _) = (node.penalties[..].into(), own.max(inherited));
        if node.trees.is_tour() {
            for edge in node.tree() {
                if node.states.status(edge) == Status::Free {
                    let (mark, penalties) = (node.states.mark(), penalties.clone());
                    self.open.push(Branch {
                        mark,
                        decision: Some((edge, false)),
                        penalties,
                        bound,
                    });
                }
                if node.states.decide(edge, true).is_err() {
                    return Ok(false);
                }
            }
            return Ok(true);
        }

        let (mark, mut best) = (node.states.mark(), (-1.0, Vec::new()));
        let gap = (node.scale.total(node.limit) - own) as f64;
        for (edge, first) in node.doubtful() {
            let mut branches = Vec::new();
            for is_used in [!first, first] {
                node.penalties.copy_from_slice(&penalties);
                if node.states.decide(edge, is_used).is_ok()
                    && let Some(bound) = node.ascend(TRIAL, budget)?
                {
                    let (decision, penalties) = (Some((edge, is_used)), node.penalties[..].into());
                    branches.push(Branch { mark, decision, penalties, bound });
                }
                node.states.undo(mark);
            }
            let gain = |branch: &Branch| ((branch.bound - own) as f64).max(0.0) + gap / 100.0;
            let score = if branches.len() < 2 {
                f64::INFINITY
            } else {
                branches.iter().map(gain).product()
            };
            if score > best.0 {
                best = (score, branches);
            }
            if score == f64::INFINITY || gap == 0.0 {
                break;
            }
        }
        best.1.iter_mut().for_each(|branch| branch.bound = branch.bound.max(bound));
        best.1.sort_by_key(|branch| -branch.bound);
        self.open.append(&mut best.1);
        let bytes = self.open.len() * (size_of::<Branch>() + size_of_val(&penalties[..]));
        if bytes > self.memory.bytes() {
            self.memory.resize(bytes)?;
        }
        Ok(node.states.is_tour())
    }
}
