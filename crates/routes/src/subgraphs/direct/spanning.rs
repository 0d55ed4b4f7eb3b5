//! Spanning trees, and the cheapest ones, as a determinant.
//!
//! Kruskal's algorithm takes a spanning forest of the edges of each cost in turn, between the components
//! that the cheaper ones have made. Its choices are independent, and give each cheapest tree once.

use backtrail::{Count, Reason, Run};
use backtrail_graph::breadth_first::NONE;
use backtrail_graph::determinant::spanning_forests;

use super::taken;
use crate::subgraphs::wanted::{Edges, Shape, Wanted};

/// Whether the solutions are the spanning trees with the fixed edges, or the cheapest of those.
pub fn applies(wanted: &Wanted) -> bool {
    matches!(wanted.shape, Shape::Tree) && wanted.is_spanning() && !wanted.limits_degrees()
}

/// The open edges that are in some cheapest tree, in a multigraph with a component for each choice.
struct Choices {
    edges: Edges,
    ends: Vec<[u32; 2]>,
    vertices: u32,
    cost: i128,
}

impl Choices {
    fn new(wanted: &Wanted) -> Self {
        let (costs, fixed) = (wanted.costs.as_deref(), taken(&wanted.fixed).collect::<Edges>());
        let cost = |edge: u32| costs.map_or(0, |costs| costs.of[edge as usize]);
        let ranked =
            (0..wanted.fixed.len()).map(|rank| costs.map_or(rank as u32, |it| it.ranked[rank]));
        let open: Edges = ranked.filter(|&edge| wanted.fixed[edge as usize].is_none()).collect();
        let (mut sets, mut numbers) =
            (wanted.components(&fixed), vec![NONE; wanted.graph.vertices()]);
        let mut choices =
            Self { edges: Vec::new(), ends: Vec::new(), vertices: 0, cost: wanted.cost(&fixed) };
        for equal in open.chunk_by(|&a, &b| cost(a) == cost(b)) {
            let (first, ends) = (choices.vertices, |edge: u32| wanted.graph.ends[edge as usize]);
            for &edge in equal.iter().filter(|&&edge| !sets.are_joined(ends(edge))) {
                choices.edges.push(edge);
                choices.ends.push(ends(edge).map(|end| {
                    let number = &mut numbers[sets.root(end) as usize];
                    if !(first..choices.vertices).contains(number) {
                        (*number, choices.vertices) = (choices.vertices, choices.vertices + 1);
                    }
                    *number
                }));
            }
            let joining = equal.iter().filter(|&&edge| sets.join(ends(edge)).is_some());
            choices.cost += joining.map(|&edge| cost(edge)).sum::<i128>();
        }
        choices
    }
}

/// For a problem that has a spanning tree.
pub fn count(wanted: &Wanted, resources: (&Run, usize)) -> Result<Count, Reason> {
    let Choices { ends, vertices, cost, .. } = Choices::new(wanted);
    if wanted.optimum.is_some_and(|optimum| optimum != cost) {
        return Ok(Count::ZERO);
    }
    spanning_forests(vertices as usize, &ends, resources)
}

/// Rules out the edges that are in no cheapest tree. Returns whether only one such tree is left.
pub fn keep_to_cheapest(wanted: &mut Wanted) -> bool {
    let mut is_useful = vec![false; wanted.fixed.len()];
    Choices::new(wanted).edges.into_iter().for_each(|edge| is_useful[edge as usize] = true);
    for (fixed, _) in wanted.fixed.iter_mut().zip(is_useful).filter(|it| !it.1) {
        fixed.get_or_insert(false);
    }
    wanted.fixed.iter().filter(|&&fixed| fixed != Some(false)).count() < wanted.graph.vertices()
}
