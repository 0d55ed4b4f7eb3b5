//! Numbering vertices by the graph's structure, so that names and the order of lines do not matter.
//!
//! Vertices are told apart by colour refinement. Where that leaves a tie, which nearly always is a
//! symmetry, one vertex is singled out and the rest are told apart by their distance from it.

use backtrail::Reason;

use crate::paths::graph::Graph;
use crate::paths::sweep::frontier::mix;
use crate::paths::sweep::plan::Network;
use crate::paths::sweep::pulse::Pulse;
use crate::paths::sweep::ripple::Ripple;

/// A larger network keeps its numbers.
const MOST_EDGES: usize = 1 << 17;
const ROUNDS: usize = 6;
const MOST_TIES: usize = 8;

/// The vertices of `graph`, which is the network without its apexes, in an order of their own.
pub(super) fn ranked(
    network: &Network,
    graph: &Graph,
    pulse: &mut Pulse,
) -> Result<Vec<u32>, Reason> {
    let mut ranked: Vec<_> = (0..graph.vertices() as u32).collect();
    if network.edges.len() > MOST_EDGES {
        return Ok(ranked);
    }
    let mut colours = vec![0u64; network.vertices as usize];
    network.tied.into_iter().flatten().for_each(|end| colours[end as usize] = 1);
    for _ in 0..=MOST_TIES {
        for _ in 0..ROUNDS {
            pulse.beat(network.edges.len())?;
            let mut next: Vec<_> = colours.iter().map(|&colour| mix(colour, 1)).collect();
            for edge in &network.edges {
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
            colours.iter_mut().zip(Ripple::new(graph, tie[0], pulse)?.distances)
        {
            *colour = mix(*colour, distance.into());
        }
    }
    Ok(ranked)
}
