//! The circuit of some routes: from the sweep, or from a search whose states are few.

use backtrail::Run;
use backtrail_circuit::{Circuit, Compiled, Draws, Says, tree};
use backtrail_routes::paths::problem::PathProblem;
use backtrail_routes::paths::query::Ends;
use backtrail_routes::paths::sweep::{APEX, Counted, Recorded};
use backtrail_routes::paths::walks::Walks;
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;
use foldhash::HashMap;

use super::methods::Routes;
use crate::family::{Offered, Scope};

impl Routes {
    /// What the arc at this place of the graph's list adds to a route's value.
    fn weight(&self, arc: usize) -> i128 {
        self.weights.as_ref().map_or(1, |weights| weights.units[arc])
    }

    fn weight_between(&self, from: u32, to: u32) -> i128 {
        let graph = &self.problem.graph;
        let place = graph.neighbours(from).iter().position(|&next| next == to);
        place.map_or(0, |place| self.weight(graph.places(from).start + place))
    }

    /// Its total weight, or else its moves.
    pub(super) fn total(&self, route: &[i64]) -> i128 {
        let closing =
            route.last().zip(route.first()).filter(|_| self.problem.query.ends == Ends::Closed);
        let moves = route.iter().zip(route.iter().skip(1)).chain(closing);
        moves.map(|(&from, &to)| self.weight_between(from as u32, to as u32)).sum()
    }

    pub(super) fn compiled(&self, scope: Scope, run: &Run) -> Offered<Compiled> {
        let problem = &self.problem;
        let walks = Walks::new(problem, run)?;
        let is_acyclic = walks.as_ref().is_some_and(Walks::is_acyclic);
        if !scope.are_many && !is_acyclic {
            return Ok(None);
        }
        let is_small_tour = problem.query.visit_all && walks.is_some();
        let can_sweep = !problem.is_directed() && !is_acyclic && !is_small_tour;
        let recorded =
            can_sweep.then(|| Recorded::new(&problem.graph, Counted::Routes(&problem.query), run));
        match (recorded.transpose()?.flatten(), walks) {
            (Some(recorded), _) => match problem.min_length {
                0 => Ok(Some(self.swept(recorded))),
                longest => self.swept(recorded).kept_to(longest.into(), true, run),
            },
            (None, Some(walks)) => self.walked(walks, run),
            (None, None) => Ok(None),
        }
    }

    /// Its labels are edges, which do not tell at which step a tour comes to a vertex.
    fn swept(&self, Recorded { levels, edges }: Recorded) -> Compiled {
        let problem = &self.problem;
        let directions = 1 + u64::from(problem.query.ends == Ends::Anywhere { both_ways: true });
        // A vertex that is used has so many edges, with any to the apex.
        let says = |label, vertex: u32| {
            let is_start = problem.start() == Some(vertex) && problem.query.ends != Ends::Closed;
            let of = 2 - u8::from(is_start || problem.is_goal(vertex));
            Says { of, ..Says::new(label, Variable::Copies(vertex as usize).is(1)) }
        };
        let ends = edges.iter().enumerate().flat_map(|(label, ends)| ends.map(|end| (label, end)));
        let weight = |[a, b]: [u32; 2]| if b == APEX { 0 } else { self.weight_between(a, b) };
        let (own, all) = (problem.clone(), edges.clone());
        let decode = move |labels: &[u32], draws: &mut Draws| {
            route(&own, labels.iter().map(|&it| all[it as usize]), draws.index(directions as usize))
        };
        let mut compiled =
            Compiled::new("recorded sweep", (Circuit::Levels(levels), edges.len()), decode)
                .valued(|label| weight(edges[label]), 0);
        compiled.times = directions;
        match problem.query.visit_all {
            true => compiled,
            false => compiled.saying(ends.filter(|it| it.1 != APEX).map(|it| says(it.0, it.1))),
        }
    }

    /// Its labels are moves.
    fn walked(&self, mut walks: Walks, run: &Run) -> Offered<Compiled> {
        let Some(nodes) = tree::record(&mut walks, run)? else { return Ok(None) };
        let (labels, query) = (walks.labels(), &self.problem.query);
        let decision = |&(step, vertex, _): &(usize, u32, _)| match query.visit_all {
            true => Variable::Entry(step).is(vertex.into()),
            false => Variable::Copies(vertex as usize).is(1),
        };
        // Only a knight's tours are closed, and they have no weights.
        let weight = |label: usize| {
            labels[label].2.map_or((query.ends == Ends::Closed).into(), |it| self.weight(it))
        };
        let vertices: Vec<i64> = labels.iter().map(|it| it.1.into()).collect();
        let decode =
            move |own: &[u32], _: &mut Draws| own.iter().map(|&it| vertices[it as usize]).collect();
        let says = labels.iter().map(decision).enumerate().map(|it| Says::new(it.0, it.1));
        Ok(Some(
            Compiled::new("recorded walks", (nodes.into(), labels.len()), decode)
                .saying(says)
                .valued(weight, 0),
        ))
    }
}

/// The route along some edges. If it has no start, it goes from its lower end, or from the other in `direction` 1.
fn route(
    problem: &PathProblem,
    edges: impl Iterator<Item = [u32; 2]>,
    direction: usize,
) -> Solution {
    let mut around = HashMap::<u32, smallvec::SmallVec<[u32; 2]>>::default();
    for [a, b] in edges {
        around.entry(a).or_default().push(b);
        around.entry(b).or_default().push(a);
    }
    around.values_mut().for_each(|next| next.sort_unstable());
    let (mut before, mut at) = (APEX, problem.start().unwrap_or_else(|| around[&APEX][direction]));
    let mut route = vec![i64::from(at)];
    while let Some(&next) =
        around[&at].iter().find(|&&it| it != before && it != APEX && i64::from(it) != route[0])
    {
        route.push(next.into());
        (before, at) = (at, next);
    }
    route
}
