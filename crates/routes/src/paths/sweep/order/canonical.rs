//! Numbering vertices by the graph's structure, so that names and the order of lines do not matter.
//!
//! Vertices are told apart by colour refinement. Where that leaves a tie, which nearly always is a
//! symmetry, one vertex is singled out and the rest are told apart by their distance from it.

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_graph::breadth_first::BreadthFirst;
use backtrail_solver::StopCheck;
use backtrail_solver::word::mix;

use crate::paths::sweep::plan::Multigraph;

/// A larger multigraph keeps its numbers.
const MOST_EDGES: usize = 1 << 17;
const ROUNDS: usize = 6;
const MOST_TIES: usize = 8;

/// The vertices of `graph`, which is the multigraph without its apexes, in an order of their own.
pub(super) fn ranked(
    multigraph: &Multigraph,
    graph: &Graph,
    stop: &mut StopCheck,
) -> Result<Vec<u32>, Reason> {
    let mut ranked: Vec<_> = (0..graph.vertices() as u32).collect();
    if multigraph.edges.len() > MOST_EDGES {
        return Ok(ranked);
    }
    let mut colours = vec![0u64; multigraph.vertices as usize];
    multigraph.tied.into_iter().flatten().for_each(|end| colours[end as usize] = 1);
    for _ in 0..=MOST_TIES {
        for _ in 0..ROUNDS {
            stop.tick(multigraph.edges.len())?;
            let mut next: Vec<_> = colours.iter().map(|&colour| mix(colour, 1)).collect();
            for edge in &multigraph.edges {
                let [a, b] = edge.ends.map(|end| end as usize);
                let kind = mix(edge.length.into(), u64::from(edge.ways) << 32);
                next[a] = next[a].wrapping_add(mix(kind, colours[b]));
                next[b] = next[b].wrapping_add(mix(kind, colours[a]));
            }
            colours = next;
        }
        ranked.sort_by_key(|&vertex| colours[vertex as usize]);
        let classes = ranked.chunk_by(|&a, &b| colours[a as usize] == colours[b as usize]);
        let Some(tie) = classes.filter(|class| class.len() > 1).min_by_key(|class| class.len())
        else {
            break;
        };
        for (colour, distance) in
            colours.iter_mut().zip(BreadthFirst::new(graph, tie[0], stop)?.distances)
        {
            *colour = mix(*colour, distance.into());
        }
    }
    Ok(ranked)
}
