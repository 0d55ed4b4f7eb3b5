//! The plain search's optional pruning: what the edges that are not left out can still do.

use backtrail_graph::DisjointSets;

use super::{EdgeSearch, Fault};
use crate::frontier::specifications::PartSizes;
use crate::subgraphs::direct::greedy;
use crate::subgraphs::wanted::{Costs, Shape};

impl EdgeSearch<'_> {
    pub(super) fn look_ahead(&mut self, is_root: bool) -> Result<(), Fault> {
        let (wanted, since) = (self.wanted, self.before.last().map_or(0, |totals| totals.decided));
        // Leaving out an edge whose ends are joined parts nothing.
        let is_cut = |&(edge, _): &(u32, _)| {
            self.choices[edge as usize] == Some(false)
                && !self.sets.are_joined(wanted.graph.ends[edge as usize])
        };
        let may_part = is_root || self.trail[since..].iter().any(is_cut);
        match &wanted.shape {
            Shape::Tree if may_part => self.check_joinable(None)?,
            Shape::Connected(terminals) if may_part => self.check_joinable(Some(terminals))?,
            Shape::Cycle => {
                if may_part && self.pieces() + self.now.awaited > 1 {
                    self.check_joinable(None)?;
                }
                if let Some(&first) = self.taken.first() {
                    self.check_paths(&[wanted.graph.way_back(first)], Some(first))?;
                }
            }
            Shape::Links(pairs) => self.check_paths(pairs, None)?,
            Shape::Partition(rule, sizes) => {
                if (self.open.len() as u32 - self.now.joins) < rule.parts {
                    return Err(Fault::Parts);
                } else if may_part {
                    self.check_regions(rule, sizes)?;
                }
            }
            _ => {}
        }
        match (self.ceiling, &wanted.costs) {
            (Some(_), Some(costs)) => {
                let bound = self.bound(costs);
                self.check_cost(bound)
            }
            _ => Ok(()),
        }
    }

    /// That the terminals can be joined, or else the vertices that have an edge or need one.
    fn check_joinable(&mut self, terminals: Option<&[u32]>) -> Result<(), Fault> {
        let Self { wanted, choices, degrees, shortest, now, stack, .. } = self;
        let is_wanted = |vertex: u32| match terminals {
            Some(terminals) => terminals.binary_search(&vertex).is_ok(),
            None => degrees[vertex as usize] > 0 || *wanted.degrees[vertex as usize].start() > 0,
        };
        let start = terminals.map(|terminals| terminals[0]).or(stack.first().map(|entry| entry.0));
        let Some(start) = start else { return Ok(()) };
        let mut missing = terminals.map_or(now.touched + now.awaited, |all| all.len() as u32);
        let is_usable = |edge: u32| choices[edge as usize] != Some(false);
        let found = shortest.breadth_first(&wanted.graph, (start, u32::MAX), is_usable, |vertex| {
            missing -= u32::from(is_wanted(vertex));
            missing == 0
        });
        self.work += shortest.work() as u64;
        let mut apart =
            (0..degrees.len() as u32).filter(|&it| is_wanted(it) && !shortest.has_reached(it));
        found.map(drop).ok_or_else(|| Fault::Apart([start, apart.next().unwrap_or(start)]))
    }

    /// That each pair has a path, and that those and the edge `beside` them are short and cheap enough.
    fn check_paths(&mut self, pairs: &[[u32; 2]], beside: Option<u32>) -> Result<(), Fault> {
        let Self { wanted, choices, shortest, work, .. } = self;
        let is_usable = |edge: u32| choices[edge as usize] != Some(false) && Some(edge) != beside;
        let mut edges_left = *wanted.size.end() - u32::from(beside.is_some());
        for &[start, goal] in pairs {
            let length =
                shortest
                    .breadth_first(&wanted.graph, (start, edges_left), is_usable, |it| it == goal);
            *work += shortest.work() as u64;
            edges_left -= length.ok_or(Fault::Apart([start, goal]))?;
        }
        let costs = wanted.costs.as_ref().filter(|costs| costs.least() >= 0);
        let (Some(ceiling), Some(costs)) = (self.ceiling, costs) else { return Ok(()) };
        // Only an explanation needs to know how far beyond the ceiling the paths are.
        let reach = if self.refusal.is_some() { i128::MAX } else { ceiling };
        let mut total = costs.total(beside.as_slice());
        let cost = |edge: u32, _| is_usable(edge).then(|| costs.of[edge as usize]);
        for &pair in pairs {
            let cost = shortest.dijkstra(&wanted.graph, (pair, reach - total), cost);
            *work += 4 * shortest.work() as u64;
            total += cost.ok_or(Fault::TooCostly)?;
        }
        self.check_cost(total)
    }

    /// That each region which the cut edges enclose has room for whole parts, and all for enough.
    fn check_regions(&mut self, rule: &PartSizes, sizes: &[u64]) -> Result<(), Fault> {
        let mut regions = DisjointSets::new(self.open.len());
        let usable =
            self.wanted.graph.ends.iter().zip(&self.choices).filter(|it| *it.1 != Some(false));
        usable.for_each(|(&ends, _)| _ = regions.join(ends));
        self.work += 3 * self.choices.len() as u64;
        let (mut fewest, mut plenty) = (0, 0);
        for root in regions.roots() {
            let [least, most] = rule.fitting(regions.size(root), regions.total(root, sizes));
            if least > most {
                return Err(Fault::Parts);
            }
            (fewest, plenty) = (fewest + least, plenty + most);
        }
        if (fewest..=plenty).contains(&rule.parts.into()) { Ok(()) } else { Err(Fault::Parts) }
    }

    /// A cost that no solution from here can beat.
    fn bound(&mut self, costs: &Costs) -> i128 {
        let wanted = self.wanted;
        if costs.least() >= 0 && !self.is_spanning {
            return self.now.cost;
        }
        self.work += 6 * self.choices.len() as u64;
        // Each vertex takes the cheapest edges that its degree allows, and so each edge is paid twice.
        let (mut degrees, mut twice) = (self.degrees.clone(), 0);
        for &edge in costs.ranked.iter().filter(|&&edge| self.choices[edge as usize].is_none()) {
            let cost = costs.of[edge as usize];
            for end in wanted.graph.ends[edge as usize].map(|end| end as usize) {
                let range = &wanted.degrees[end];
                if degrees[end] < if cost < 0 { *range.end() } else { *range.start() } {
                    (degrees[end], twice) = (degrees[end] + 1, twice + cost);
                }
            }
        }
        let by_degrees = self.now.cost + (twice + 1).div_euclid(2);
        greedy(wanted, &self.choices, costs)
            .map_or(by_degrees, |edges| by_degrees.max(costs.total(&edges)))
    }
}
