//! The cheapest tour. The local search, the ascent at the root and the branch and bound take turns,
//! and a small graph that outlasts them goes to the subsets.

use std::sync::Arc;

use backtrail::{Reason, Reservation, Run};
use backtrail_solver::Budget;

use super::edges::{EdgeStates, Status};
use super::local_search::LocalSearch;
use super::marginal::marginal_costs;
use super::one_tree::Schedule;
use super::search::{Node, Pause, Search};
use super::symmetric::{Symmetric, Tour};
use super::{Salesman, any_tour};

/// What the ascent at the root leaves, for the tours up to some weight.
#[derive(Clone, Debug)]
pub(super) struct Root {
    /// The edges that such a tour may use, and the decisions that it makes on them.
    pub(super) graph: Arc<Symmetric>,
    pub(super) fixed: Vec<(u32, bool)>,
    pub(super) penalties: Vec<f64>,
    /// The next stage of the ascent. Each has half the step of the last.
    stage: i32,
}

impl Root {
    const STAGES: i32 = 9;

    /// Starts from penalties that give each vertex a free edge of about no cost.
    pub(super) fn new(salesman: &Salesman) -> Self {
        let (graph, fixed) = (salesman.graph.clone(), salesman.fixed.clone());
        let mut penalties = vec![0.0; graph.vertices()];
        for vertex in (0..graph.vertices()).filter(|_| salesman.is_directed) {
            let arcs =
                graph.incident(vertex as u32).iter().filter(|(to, _)| *to as usize != vertex ^ 1);
            let costs = arcs
                .map(|&(to, edge)| graph.weights[edge as usize] as f64 + penalties[to as usize]);
            penalties[vertex] = -costs.reduce(f64::min).unwrap_or(0.0);
        }
        Self { graph, fixed, penalties, stage: 0 }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.stage >= Self::STAGES
    }

    /// The root of a search, with `more` decisions. `None` if they leave no tour.
    pub(super) fn node(&self, more: &[(u32, bool)], limit: i128) -> Option<Node> {
        let states = EdgeStates::new(&self.graph, &[&self.fixed, more].concat()).ok()?;
        Some(Node::new(states, self.penalties.clone(), limit))
    }

    /// Takes one stage of the ascent, drops the edges that no tour up to `limit` can use, and steers
    /// the `local` search. Returns a bound on the weight, or `None` if there is no such tour.
    pub(super) fn ascend(
        &mut self,
        limit: i128,
        local: Option<&mut LocalSearch>,
        budget: &mut Budget,
    ) -> Result<Option<i128>, Reason> {
        let patience = (self.graph.vertices() / 8).clamp(5, 40);
        let step = 0.5f64.powi(self.stage);
        let schedule = Schedule { step, patience, halvings: 0, steps: 8 * patience };
        self.stage += 1;
        let Some(mut node) = self.node(&[], limit) else { return Ok(None) };
        let Some(bound) = node.ascend(schedule, budget)? else { return Ok(None) };
        budget.spend(20 * node.trees.work())?;
        if let Some(local) = local {
            let links = node.trees.links.iter().zip(marginal_costs(&node.trees, 0));
            let rank = |(is_in_tree, cost)| if is_in_tree { 0 } else { cost };
            let ends = |edge: u32| self.graph.ends[edge as usize];
            local.steer(links.map(|(link, cost)| (rank(cost), ends(link.edge))), &node.penalties);
            budget.run().check()?;
        }
        if node.filter(bound).is_err() {
            return Ok(None);
        }
        budget.run().check()?;
        let used = node.states.edges(Status::Used);
        self.fixed = used.map(|edge| (self.graph.ids[edge as usize], true)).collect();
        self.graph =
            Arc::new(self.graph.keeping(|edge| node.states.status(edge) != Status::Unused));
        self.penalties = node.penalties;
        Ok(Some(node.scale.weight(bound)))
    }
}

/// What hears of better solutions and bounds.
#[derive(Clone, Copy)]
pub struct Listeners<'a> {
    pub on_solution: &'a dyn Fn(&[u32], i128),
    pub on_bound: &'a dyn Fn(i128),
}

pub struct Optimiser<'a> {
    salesman: &'a Salesman,
    listeners: Listeners<'a>,
    root: Root,
    /// Absent if the fixed edges leave no tour.
    local: Option<LocalSearch>,
    search: Option<Search>,
    best: Option<(Tour, i128)>,
    bound: i128,
    _memory: Reservation,
}

impl<'a> Optimiser<'a> {
    pub fn new(
        salesman: &'a Salesman,
        listeners: Listeners<'a>,
        run: &Run,
    ) -> Result<Self, Reason> {
        let memory = run.reserve(salesman.bytes())?;
        let states = EdgeStates::new(&salesman.graph, &salesman.fixed).ok();
        let local = states.map(|states| LocalSearch::new(&states, i128::MAX));
        let root = Root::new(salesman);
        Ok(Self {
            salesman,
            listeners,
            root,
            local,
            search: None,
            best: None,
            bound: 0,
            _memory: memory,
        })
    }

    /// The work of the first turn that is worth taking.
    pub(crate) fn first_round(&self) -> u64 {
        if backtrail_solver::is_small() { 1000 } else { 10_000 * self.root.graph.vertices() as u64 }
    }

    fn adopt(&mut self, (tour, weight): (Tour, i128)) {
        if self.improve((tour.clone(), weight)) {
            self.local.iter_mut().for_each(|local| local.adopt(&tour));
        }
    }

    /// Returns whether it is the best so far.
    fn improve(&mut self, (tour, weight): (Tour, i128)) -> bool {
        let is_better = self.best.as_ref().is_none_or(|best| weight < best.1);
        if is_better {
            (self.listeners.on_solution)(
                self.salesman.own_edges(&tour),
                self.salesman.own_weight(weight),
            );
            self.search.iter_mut().for_each(|search| search.node.limit = weight - 1);
            self.best = Some((tour, weight));
        }
        is_better
    }

    /// The weight of the best tour, once there is one.
    fn limit(&self) -> i128 {
        self.best.as_ref().map_or(-1, |best| best.1)
    }

    fn raise(&mut self, bound: i128) {
        self.bound = self.bound.max(bound.min(self.limit()));
        (self.listeners.on_bound)(self.salesman.own_weight(self.bound));
    }

    /// Works for about `work`, and returns the optimum once it is known.
    pub fn turn(&mut self, work: u64, budget: &mut Budget) -> Result<Option<Option<i128>>, Reason> {
        let is_over = self.work(work, budget)?;
        if is_over && let Some((tour, weight)) = self.best.clone() {
            self.salesman.remember(self.root.clone(), weight, Some(tour));
        }
        Ok(is_over.then(|| self.best.as_ref().map(|best| self.salesman.own_weight(best.1))))
    }

    /// Returns whether it found a better tour.
    fn search_locally(&mut self, work: u64, budget: &mut Budget) -> Result<bool, Reason> {
        let Some(local) = &mut self.local else { return Ok(false) };
        let outcome = local.improve(budget.after(work), budget);
        let found = local.tour();
        let is_better = found.is_some_and(|found| self.improve(found));
        outcome.map(|()| is_better)
    }

    fn work(&mut self, work: u64, budget: &mut Budget) -> Result<bool, Reason> {
        if self.local.is_none() {
            return Ok(true);
        }
        let share = if self.search.is_some() { 8 } else { 2 };
        if self.search_locally(work / share, budget)? && self.root.is_finished() {
            // A better tour rules out more edges, which makes up for a fresh start.
            (self.search, self.root.stage) = (None, Root::STAGES - 3);
        }
        if self.best.is_none() {
            let Some(found) = any_tour::find(self.salesman, budget.run())? else { return Ok(true) };
            self.adopt(found);
            self.search_locally(0, budget)?;
        }

        let until = budget.after(work);
        while !self.root.is_finished() && self.bound < self.limit() && budget.work < until {
            let bound = self.root.ascend(self.limit(), self.local.as_mut(), budget)?;
            self.raise(bound.unwrap_or(i128::MAX));
        }
        if self.root.is_finished() && self.search.is_none() && self.bound < self.limit() {
            match self.root.node(&[], self.limit() - 1) {
                Some(node) => self.search = Some(Search::new(node, budget)),
                None => return Ok(true),
            }
        }
        while self.bound < self.limit()
            && let Some(search) = &mut self.search
        {
            let Pause::Tour(tour, weight) = search.advance(until, budget)? else {
                let bound = search.bound();
                self.raise(bound);
                break;
            };
            self.adopt((tour, weight));
        }
        if self.bound < self.limit()
            && self.salesman.subsets_work().is_some_and(|own| own <= 2 * work)
            && let Some(subsets) = self.salesman.subsets(budget)?
        {
            subsets.cheapest().into_iter().for_each(|found| self.adopt(found));
            self.raise(i128::MAX);
        }
        Ok(self.bound >= self.limit())
    }
}
