//! Either plain search, kept to the routes that cost no more than a ceiling.

use std::ops::Range;

use backtrail::{Decision, Objective, Problem, Stop};
use backtrail_solver::Solution;
use backtrail_solver::walk::Working;

use super::{Fault, Stepping};
use crate::paths::costs::{Costs, NO_ROUTE};

#[derive(Clone)]
pub struct Priced<'a, S> {
    search: S,
    costs: &'a Costs,
    ceiling: i128,
    /// At the root and after each move: the cost so far, and the tolls of the unvisited vertices.
    totals: Vec<(i128, i128)>,
    is_too_dear: bool,
    /// Whether it refuses a move that ends a route above the ceiling, which a trace would show as a dead end.
    pub is_explained: bool,
    /// All the routes, sorted, if they are known.
    pub known: Option<&'a [Solution]>,
    /// Hears of each solution that the engine asks for, with its cost.
    pub listener: Option<Listener<'a>>,
}

type Listener<'a> = &'a (dyn Fn(&[i64], i128) + Sync);

impl<'a, S: Stepping> Priced<'a, S> {
    pub fn new(search: S, costs: &'a Costs, ceiling: Option<i128>) -> Self {
        let (ceiling, totals) =
            (ceiling.unwrap_or(NO_ROUTE / 2), vec![(0, costs.tolls.iter().sum())]);
        Self {
            search,
            costs,
            ceiling,
            totals,
            is_too_dear: false,
            is_explained: false,
            known: None,
            listener: None,
        }
    }

    fn last_totals(&self) -> (i128, i128) {
        self.totals[self.totals.len() - 1]
    }

    /// With one more vertex: the totals, and the least that a whole route costs.
    #[inline]
    fn totals_at(&self, to: u32) -> [i128; 3] {
        let (route, (cost, tolls)) = (self.route(), self.last_totals());
        let cost = cost + route.last().map_or(0, |&from| self.costs.between(from, to));
        let tolls = tolls - self.costs.tolls[to as usize];
        let bound = cost + tolls + self.costs.onward(to, route.len());
        let is_over = self.is_explained && self.costs.is_goal(to);
        [cost, tolls, if is_over { bound.max(cost) } else { bound }]
    }

    fn leads_to_a_known_route(&self, next: u32) -> bool {
        let begun = || self.route().iter().chain([&next]).map(|&vertex| i64::from(vertex));
        let order = |route: &Solution| route.iter().copied().take(self.totals.len()).cmp(begun());
        self.known.is_none_or(|known| known.binary_search_by(order).is_ok())
    }
}

impl<S: Stepping> Problem for Priced<'_, S> {
    type Move = u32;
    type Moves = Range<u32>;
    type Solution = Solution;

    fn moves(&mut self) -> Range<u32> {
        self.search.moves()
    }

    fn make(&mut self, m: u32) -> bool {
        let to = self.target(m);
        let [cost, tolls, bound] = self.totals_at(to);
        self.is_too_dear = bound > self.ceiling || !self.leads_to_a_known_route(to);
        let is_made = !self.is_too_dear && self.search.make(m);
        self.totals.extend(is_made.then_some((cost, tolls)));
        is_made
    }

    fn undo(&mut self, m: u32) {
        self.totals.pop();
        self.search.undo(m);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution() && self.cost() <= self.ceiling
    }

    fn solution(&self) -> Solution {
        let route = self.search.solution();
        self.listener.iter().for_each(|listener| listener(&route, self.cost()));
        route
    }

    fn attach(&mut self, stop: Stop) {
        self.search.attach(stop);
    }

    fn decision_of(&mut self, m: u32) -> Option<Decision> {
        self.search.decision_of(m)
    }
}

impl<S: Stepping> Objective for Priced<'_, S> {
    type Cost = i128;

    fn cost(&self) -> i128 {
        self.last_totals().0
    }

    fn bound(&self) -> Option<i128> {
        let ((cost, tolls), (&last, before)) = (self.last_totals(), self.route().split_last()?);
        Some(cost + tolls + self.costs.onward(last, before.len()))
    }
}

impl<S: Stepping> Stepping for Priced<'_, S> {
    fn route(&self) -> &[u32] {
        self.search.route()
    }

    fn target(&self, m: u32) -> u32 {
        self.search.target(m)
    }

    fn fault(&self) -> Fault {
        if self.is_too_dear { Fault::TooCostly } else { self.search.fault() }
    }

    fn overrun(&self, m: u32) -> Option<[i128; 2]> {
        let [cost, _, bound] = self.totals_at(self.target(m));
        (bound < NO_ROUTE / 2).then_some([cost, bound])
    }
}

impl<S: Stepping> Working for Priced<'_, S> {
    fn work(&self) -> u64 {
        self.search.work()
    }
}
