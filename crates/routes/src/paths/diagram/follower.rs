//! Following a search through a diagram, to tell whether its route so far begins one of the diagram's.
//!
//! It keeps one path of the diagram that agrees with the route, and looks for another only when a move
//! departs from that. A node that was found to lead nowhere stays so until the route grows shorter.

use std::collections::HashMap;
use std::sync::Arc;

use backtrail::Reservation;
use backtrail_graph::breadth_first::NONE;
use backtrail_solver::StopCheck;
use foldhash::fast::FixedState;

use super::Diagram;
use crate::paths::problem::PathProblem;

#[derive(Clone, Debug)]
pub(crate) struct Follower {
    diagram: Arc<Diagram>,
    levels: Arc<HashMap<[u32; 2], u32, FixedState>>,
    /// Whether each level's edge must be taken or must not be, and the levels that have such a rule.
    rules: Vec<Option<bool>>,
    ruled: Vec<u32>,
    is_dead: Vec<bool>,
    dead: Vec<u32>,
    /// For each vertex of the route, the lengths of `ruled` and `dead` before it.
    marks: Vec<(usize, usize)>,
    /// Whether the kept path takes each level's edge. It is empty at first.
    witness: Vec<bool>,
    /// The nodes of a path, each with how many of its children were tried.
    stack: Vec<(u32, u8)>,
    /// How many nodes it has looked at.
    pub visits: u64,
    _memory: Arc<Reservation>,
}

impl Follower {
    /// `None` if there is no memory for so many `copies`.
    pub(crate) fn new(
        diagram: &Arc<Diagram>,
        problem: &PathProblem,
        copies: usize,
        stop: &StopCheck,
    ) -> Option<Self> {
        let (nodes, edges) = (diagram.nodes.len(), diagram.edges.len());
        let mut memory = Reservation::empty(&stop.run);
        if !memory.try_resize((5 * nodes + 32 * edges).saturating_mul(copies) + 48 * edges) {
            return None;
        }
        let ways = if problem.is_directed() { 1 } else { 2 };
        let both = |(level, &[a, b]): (u32, &[u32; 2])| {
            [([a, b], level), ([b, a], level)].into_iter().take(ways)
        };
        Some(Self {
            levels: Arc::new((0..).zip(&diagram.edges).flat_map(both).collect()),
            diagram: diagram.clone(),
            rules: vec![None; edges],
            ruled: Vec::new(),
            is_dead: vec![false; nodes],
            dead: Vec::new(),
            marks: Vec::new(),
            witness: Vec::new(),
            stack: Vec::new(),
            visits: 0,
            _memory: Arc::new(memory),
        })
    }

    /// How many vertices of the route it has followed.
    pub(crate) fn depth(&self) -> usize {
        self.marks.len()
    }

    /// Follows the last move of `route`, unless no route of the diagram begins so.
    pub(crate) fn advance(
        &mut self,
        problem: &PathProblem,
        route: &[u32],
        stop: &mut StopCheck,
    ) -> bool {
        let source = self.diagram.source;
        let edge = match *route {
            [.., from, to] => [from, to],
            _ => [source, route[0]],
        };
        let Some(&level) = self.levels.get(&edge) else { return false };
        let (first_rule, depth) = (self.ruled.len(), self.depth());
        self.marks.push((first_rule, self.dead.len()));
        self.rules[level as usize] = Some(true);
        self.ruled.push(level);
        // The first two vertices settle which of a route and its reverse counts.
        if problem.is_doubled() && route.len() <= 2 {
            for (level, &[last, to]) in self.diagram.edges.iter().enumerate() {
                if to == source + 1 && self.rules[level].is_none() && !problem.may_end(route, last)
                {
                    self.rules[level] = Some(false);
                    self.ruled.push(level as u32);
                }
            }
        }
        let agrees =
            |&level: &u32| self.witness.get(level as usize) == self.rules[level as usize].as_ref();
        let is_sound = self.ruled[first_rule..].iter().all(agrees) || self.find_witness(stop);
        if !is_sound {
            self.retreat(depth);
        }
        is_sound
    }

    /// Follows the route back to at most `depth` vertices.
    pub(crate) fn retreat(&mut self, depth: usize) {
        let Some(&(ruled, dead)) = self.marks.get(depth) else { return };
        self.marks.truncate(depth);
        self.ruled.drain(ruled..).for_each(|level| self.rules[level as usize] = None);
        self.dead.drain(dead..).for_each(|node| self.is_dead[node as usize] = false);
    }

    fn find_witness(&mut self, stop: &mut StopCheck) -> bool {
        self.stack.clear();
        self.stack.push((0, 0));
        while let Some(level) = self.stack.len().checked_sub(1).filter(|_| !stop.must_give_up()) {
            let Some(rule) = self.rules.get(level) else {
                self.witness.clear();
                self.witness.extend(self.stack[..level].iter().map(|&(_, tried)| tried == 2));
                return true;
            };
            let (node, tried) = self.stack[level];
            self.stack[level].1 += 1;
            self.visits += 1;
            match self.diagram.nodes[node as usize].get(usize::from(tried)) {
                Some(&NONE) => {}
                Some(&child) if *rule == Some(tried == 0) || self.is_dead[child as usize] => {}
                Some(&child) => self.stack.push((child, 0)),
                None => {
                    self.is_dead[node as usize] = true;
                    self.dead.push(node);
                    self.stack.pop();
                }
            }
        }
        false
    }
}
