//! Whether a goal can still be reached, at a cost of one pass over the graph for each route found.
//!
//! The reachability runs ahead, depth first and in the search's own order, until it meets a goal. Its trail
//! is then the next route, so the moves along it are answered without work. What it explored in vain
//! stays blocked, as in Johnson's algorithm for circuits.
//!
//! Invariant: every arc out of a blocked vertex leads to a blocked vertex or onto the trail.

use super::{Fault, PathProblem, StopCheck};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Free,
    OnTrail,
    Blocked,
}

#[derive(Clone, Debug)]
pub(super) struct Reachability {
    /// The route and its way on to a goal: each vertex, with how many of its neighbours were tried.
    trail: Vec<(u32, u32)>,
    states: Vec<State>,
    /// Scratch space, empty and false between calls.
    queue: Vec<u32>,
    is_queued: Vec<bool>,
}

impl Reachability {
    pub(super) fn new(vertices: usize) -> Self {
        Self {
            trail: Vec::new(),
            states: vec![State::Free; vertices],
            queue: Vec::new(),
            is_queued: Vec::new(),
        }
    }

    /// Follows a route of `depth` vertices to `vertex`, its last one's neighbour number `choice`.
    #[inline]
    pub(super) fn advance(
        &mut self,
        problem: &PathProblem,
        visited: &[bool],
        depth: usize,
        (choice, vertex): (u32, u32),
        stop: &mut StopCheck,
    ) -> Result<(), Fault> {
        if let Some(&(ahead, _)) = self.trail.get(depth) {
            if vertex == ahead {
                return Ok(());
            }
            let was_tried = depth > 0 && choice + 1 < self.trail[depth - 1].1;
            if was_tried || !self.leads_on(problem, visited, vertex, stop) {
                return Err(Fault::CutOff);
            }
            self.cut(problem, depth);
        }
        if self.states[vertex as usize] == State::Free {
            self.enter(vertex);
        }
        while let Some((last, tried)) = self.trail[depth..].last_mut() {
            if problem.is_goal(*last) {
                return Ok(());
            }
            let untried = &problem.graph.neighbours(*last)[*tried as usize..];
            if let Some(at) = untried.iter().position(|&to| self.states[to as usize] == State::Free)
            {
                *tried += at as u32 + 1;
                self.enter(untried[at]);
            } else {
                self.states[*last as usize] = State::Blocked;
                self.trail.pop();
            }
            if stop.must_give_up() {
                self.cut(problem, depth);
            }
        }
        Err(Fault::CutOff)
    }

    /// Follows the route back to `depth` vertices. If the search turns back early, as a random probe
    /// does, the trail ahead is kept: finding it again could take a pass over the graph.
    #[inline]
    pub(super) fn retreat(&mut self, problem: &PathProblem, depth: usize) {
        if self.trail.len() == depth + 1 {
            self.cut(problem, depth);
        }
    }

    /// Whether a goal or the trail ahead can be reached from `vertex`. It leaves the trail alone.
    #[cold]
    fn leads_on(
        &mut self,
        problem: &PathProblem,
        visited: &[bool],
        vertex: u32,
        stop: &mut StopCheck,
    ) -> bool {
        let is_target =
            |vertex: u32| problem.is_goal(vertex) || self.states[vertex as usize] == State::OnTrail;
        self.is_queued.resize(visited.len(), false);
        self.is_queued[vertex as usize] = true;
        self.queue.push(vertex);
        let (mut done, mut leads_on) = (0, false);
        while let Some(&from) = self.queue.get(done).filter(|_| !leads_on && !stop.must_give_up()) {
            (done, leads_on) = (done + 1, is_target(from));
            for &to in problem.graph.neighbours(from) {
                if !visited[to as usize]
                    && !std::mem::replace(&mut self.is_queued[to as usize], true)
                {
                    self.queue.push(to);
                }
            }
        }
        self.queue.drain(..).for_each(|vertex| self.is_queued[vertex as usize] = false);
        leads_on
    }

    /// Cuts the trail to `depth` vertices, and frees whatever the rest of it blocked.
    #[inline]
    fn cut(&mut self, problem: &PathProblem, depth: usize) {
        let reversed = problem.reversed();
        for (vertex, _) in self.trail.drain(depth..) {
            self.states[vertex as usize] = State::Free;
            let mut next = Some(vertex);
            while let Some(freed) = next {
                for &from in reversed.neighbours(freed) {
                    if self.states[from as usize] == State::Blocked {
                        self.states[from as usize] = State::Free;
                        self.queue.push(from);
                    }
                }
                next = self.queue.pop();
            }
        }
    }

    #[inline]
    fn enter(&mut self, vertex: u32) {
        self.states[vertex as usize] = State::OnTrail;
        self.trail.push((vertex, 0));
    }
}
