//! The routes of a state space, for the path solver.

use backtrail::InputError;
use backtrail::states::{Cost, Graph};
use backtrail_formats::Decimal;
use foldhash::HashMap;

use super::{GraphOptions, graph_from_edges_with};
use crate::Instance;

/// The routes of a state space that has been explored, with every verb and every method for routes. Where the states
/// form cycles, those are far faster than the engine's own search.
///
/// A vertex is a place among the graph's [states](Graph::states). `weight` says what a cost weighs; without it each
/// move weighs 1.
///
/// ```
/// use backtrail_problems::{Job, paths};
///
/// let steps = |&(x, y): &(i8, i8)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
/// let inside = |&(x, y): &(i8, i8)| (0..8).contains(&x) && (0..8).contains(&y);
/// let grid = backtrail::States::new((0, 0), |at| steps(at).into_iter().filter(inside), |&at| at == (7, 7));
/// let routes = paths::through_states(&grid.explore()?, None)?;
/// assert_eq!(routes.count(&Job::new(&backtrail::Run::new()))?, 789_360_053_252);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn through_states<S: Clone, C: Cost>(
    graph: &Graph<S, C>,
    weight: Option<&dyn Fn(&C) -> Decimal>,
) -> Result<Instance, InputError> {
    if !graph.is_unfiltered() {
        return Err(InputError::new("restrict the instance, not the graph that it is made of"));
    }
    // The last vertex is a goal that cannot be reached, since a route without any would end anywhere.
    let (last, mut options) = (graph.states().len(), GraphOptions::default());
    let goals = Vec::from_iter(graph.goals().chain([last]));
    let weighed = |(from, to, cost)| ((from, to), weight.and(Some(cost)));
    let mut moves = Vec::from_iter(graph.moves().map(weighed).filter(|it| it.0.1 != 0));

    // No route enters the start or leaves a goal, so the other moves decide whether the graph is undirected.
    let is_inner = |&(from, to): &(usize, usize)| from != 0 && goals.binary_search(&to).is_err();
    let costs = HashMap::from_iter(moves.iter().map(|(ends, cost)| (*ends, cost.clone())));
    options.directed = moves.iter().any(|((from, to), cost)| {
        is_inner(&(*from, *to)) && costs.get(&(*to, *from)) != Some(cost)
    });
    moves.retain(|(ends, _)| options.directed || !is_inner(ends) || ends.0 < ends.1);

    let (ends, costs): (Vec<_>, Vec<_>) = moves.into_iter().unzip();
    let weights = weight.map(|weight| Vec::from_iter(costs.iter().flatten().map(weight)));
    (options.from, options.also_to, options.weights) = (Some(0), goals, weight.is_some());
    let names = (0..=last).map(|it| it.to_string()).collect();
    graph_from_edges_with(names, &ends, weights.as_deref(), &options)
}
