//! The moves of a search for routes, as a diagram's follower hears them.

use std::collections::HashMap;
use std::sync::Arc;

use backtrail::{Reservation, Run};
use backtrail_circuit::diagram::Follower;
use backtrail_solver::StopCheck;
use foldhash::fast::FixedState;

use super::RouteDiagram;
use crate::paths::problem::PathProblem;

/// Its follower's depth is a number of vertices.
#[derive(Clone, Debug)]
pub(crate) struct RouteFollower {
    pub(crate) follower: Follower,
    routes: Arc<RouteDiagram>,
    labels: Arc<HashMap<[u32; 2], u32, FixedState>>,
    _memory: Arc<Reservation>,
}

impl RouteFollower {
    /// `None` if there is no memory for so many `copies`.
    pub(crate) fn new(
        routes: Arc<RouteDiagram>,
        problem: &PathProblem,
        copies: usize,
        run: &Run,
    ) -> Option<Self> {
        let mut memory = Reservation::empty(run);
        let follower = Follower::new(routes.diagram.clone(), copies, run)
            .filter(|_| memory.try_resize(48 * routes.edges.len()))?;
        let ways = if problem.is_directed() { 1 } else { 2 };
        let both = |(label, &[a, b]): (u32, &[u32; 2])| {
            [([a, b], label), ([b, a], label)].into_iter().take(ways)
        };
        let labels = Arc::new((0..).zip(&routes.edges).flat_map(both).collect());
        Some(Self { follower, routes, labels, _memory: Arc::new(memory) })
    }

    /// Follows the last move of `route`, unless no route of the diagram begins so.
    pub(crate) fn advance(
        &mut self,
        problem: &PathProblem,
        route: &[u32],
        stop: &mut StopCheck,
    ) -> bool {
        let RouteDiagram { edges, source, .. } = &*self.routes;
        let edge = match *route {
            [.., from, to] => [from, to],
            _ => [*source, route[0]],
        };
        let Some(&label) = self.labels.get(&edge) else { return false };
        // The first two vertices settle which of a route and its reverse counts.
        let edges = if problem.is_doubled() && route.len() <= 2 { &edges[..] } else { &[] };
        let is_no_end = |&(_, &[last, to]): &(u32, &[u32; 2])| {
            to == source + 1 && !problem.may_end(route, last)
        };
        let no_ends = (0..).zip(edges).filter(is_no_end).map(|(label, _)| (label, false));
        self.follower.advance(no_ends.chain([(label, true)]), stop)
    }
}
