//! A cheapest tree through a few terminals, by Dreyfus and Wagner's recurrence over their subsets.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use backtrail::Reason;
use backtrail_solver::StopCheck;

use super::{DisjointSets, Incidence};

const FAR: i128 = i128::MAX / 2;

/// How the cheapest tree for a subset and a vertex is made.
#[derive(Clone, Copy)]
enum Origin {
    Terminal,
    /// By an edge to the tree for the same subset.
    Edge(u32),
    /// Of the trees for a part of the subset and for the rest.
    Parts(u32),
}

/// About how many nanoseconds it takes.
pub fn time(graph: &Incidence, terminals: usize) -> f64 {
    let power = |base: f64| (1..terminals.min(100)).fold(1.0, |power, _| power * base);
    power(3.0) * graph.vertices() as f64 + power(2.0) * 60.0 * graph.ends.len() as f64
}

/// The tree's edges, if the terminals can be joined. An edge costs nothing negative, or is unusable.
pub fn tree(
    graph: &Incidence,
    terminals: &[u32],
    cost: impl Fn(u32) -> Option<i128>,
    stop: &mut StopCheck,
) -> Result<Option<Vec<u32>>, Reason> {
    let Some((&root, others)) = terminals.split_last() else { return Ok(None) };
    let (vertices, all) = (graph.vertices(), (1usize << others.len()) - 1);
    let _memory = stop.run.reserve(all * vertices * (size_of::<i128>() + size_of::<Origin>()))?;
    let (mut costs, mut origins) = (vec![Vec::<i128>::new()], vec![Vec::new()]);
    for subset in 1..=all {
        let (mut best, mut origin) = (vec![FAR; vertices], vec![Origin::Terminal; vertices]);
        if subset.is_power_of_two() {
            best[others[subset.ilog2() as usize] as usize] = 0;
        }
        let rest = subset & (subset - 1);
        let parts = std::iter::successors(Some(rest), |part| Some(part.checked_sub(1)? & rest));
        for part in parts.take_while(|&part| part > 0) {
            stop.tick(vertices)?;
            for (vertex, (a, b)) in costs[part].iter().zip(&costs[subset ^ part]).enumerate() {
                if a + b < best[vertex] {
                    (best[vertex], origin[vertex]) = (a + b, Origin::Parts(part as u32));
                }
            }
        }
        let known = best.iter().copied().zip(0..).filter(|it| it.0 < FAR);
        let mut heap: BinaryHeap<Reverse<(i128, u32)>> = known.map(Reverse).collect();
        while let Some(Reverse((so_far, from))) = heap.pop() {
            stop.tick(32)?;
            let is_current = so_far == best[from as usize];
            for (edge, to) in graph.around(from).take_while(|_| is_current) {
                if let Some(total) =
                    cost(edge).map(|it| it + so_far).filter(|&it| it < best[to as usize])
                {
                    (best[to as usize], origin[to as usize]) = (total, Origin::Edge(edge));
                    heap.push(Reverse((total, to)));
                }
            }
        }
        costs.push(best);
        origins.push(origin);
    }
    if all == 0 || costs[all][root as usize] == FAR {
        return Ok(None);
    }

    // Edges that cost nothing may be met twice, or close a cycle.
    let (mut edges, mut sets, mut left) =
        (Vec::new(), DisjointSets::new(vertices), vec![(all, root)]);
    while let Some((subset, vertex)) = left.pop() {
        match origins[subset][vertex as usize] {
            Origin::Terminal => {}
            Origin::Parts(part) => {
                left.extend([part as usize, subset ^ part as usize].map(|it| (it, vertex)))
            }
            Origin::Edge(edge) => {
                edges.extend(sets.join(graph.ends[edge as usize]).map(|_| edge));
                left.push((subset, graph.across(edge, vertex)));
            }
        }
    }
    Ok(Some(edges))
}
