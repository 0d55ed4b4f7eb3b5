//! Whether a goal can still be reached, at a cost of one pass over the graph for each route found.
//!
//! The scout runs ahead, depth first and in the search's own order, until it meets a goal. Its trail
//! is then the next route, so the moves along it are answered without work. What it explored in vain
//! stays blocked, as in Johnson's algorithm for circuits.
//!
//! Invariant: every arc out of a blocked vertex leads to a blocked vertex or onto the trail.

use super::{Course, Fault, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Free,
    OnTrail,
    Blocked,
}

#[derive(Clone, Debug)]
pub(super) struct Scout {
    /// The route and its way on to a goal: each vertex, with how many of its neighbours were tried.
    trail: Vec<(u32, u32)>,
    states: Vec<State>,
    freed: Vec<u32>,
}

impl Scout {
    pub(super) fn new(vertices: usize) -> Self {
        Self { trail: Vec::new(), states: vec![State::Free; vertices], freed: Vec::new() }
    }

    /// Follows a route of `depth` vertices to `vertex`, its last one's neighbour number `choice`.
    #[inline]
    pub(super) fn advance(
        &mut self,
        course: &Course,
        depth: usize,
        choice: u32,
        vertex: u32,
        watch: &mut Watch,
    ) -> Result<(), Fault> {
        if depth < self.trail.len() {
            let taken = self.trail[depth - 1].1 - 1;
            if choice <= taken {
                return if choice == taken { Ok(()) } else { Err(Fault::CutOff) };
            }
            self.retreat(course, depth);
        }
        if self.states[vertex as usize] == State::Free {
            self.enter(vertex);
        }
        while let Some((last, tried)) = self.trail[depth..].last_mut() {
            if course.is_goal(*last) {
                return Ok(());
            }
            let untried = &course.graph.neighbours(*last)[*tried as usize..];
            if let Some(at) = untried.iter().position(|&to| self.states[to as usize] == State::Free)
            {
                *tried += at as u32 + 1;
                self.enter(untried[at]);
            } else {
                self.states[*last as usize] = State::Blocked;
                self.trail.pop();
            }
            if watch.must_stop() {
                self.retreat(course, depth);
            }
        }
        Err(Fault::CutOff)
    }

    /// Cuts the trail to `depth` vertices, and frees whatever the rest of it blocked.
    #[inline]
    pub(super) fn retreat(&mut self, course: &Course, depth: usize) {
        let reversed = course.reversed();
        for (vertex, _) in self.trail.drain(depth..) {
            self.states[vertex as usize] = State::Free;
            let mut next = Some(vertex);
            while let Some(freed) = next {
                for &from in reversed.neighbours(freed) {
                    if self.states[from as usize] == State::Blocked {
                        self.states[from as usize] = State::Free;
                        self.freed.push(from);
                    }
                }
                next = self.freed.pop();
            }
        }
    }

    #[inline]
    fn enter(&mut self, vertex: u32) {
        self.states[vertex as usize] = State::OnTrail;
        self.trail.push((vertex, 0));
    }
}
