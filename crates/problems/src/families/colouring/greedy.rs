//! Quick bounds on the fewest colours: a colouring from above, and a clique from below.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_solver::StopCheck;

/// The search for a clique ends after this many passes over the graph, or this much work.
const CLIQUE_PASSES: usize = 8;
const CLIQUE_WORK: usize = 1 << 22;

/// Brélaz's DSATUR: the vertex whose neighbours have the most colours takes the least that is free.
/// Returns the colours, from 1, and the order in which they were given.
pub(super) fn saturation(
    graph: &Graph,
    stop: &mut StopCheck,
) -> Result<(Vec<i64>, Vec<u32>), Reason> {
    let (mut colours, mut order) = (vec![0; graph.vertices()], Vec::new());
    let mut seen = vec![Vec::new(); graph.vertices()];
    let key = |vertex, seen: usize| (seen, graph.neighbours(vertex).len(), Reverse(vertex));
    let mut waiting: BinaryHeap<_> = (0..graph.vertices() as u32).map(|it| key(it, 0)).collect();
    while let Some((_, degree, Reverse(vertex))) = waiting.pop() {
        if colours[vertex as usize] > 0 {
            continue;
        }
        stop.tick(16 * degree)?;
        let own = &seen[vertex as usize];
        let colour = 1 + (1..).zip(own).take_while(|(free, used)| free == *used).count() as i64;
        colours[vertex as usize] = colour;
        order.push(vertex);
        for &other in graph.neighbours(vertex).iter().filter(|&&it| colours[it as usize] == 0) {
            let seen = &mut seen[other as usize];
            if let Err(place) = seen.binary_search(&colour) {
                seen.insert(place, colour);
                waiting.push(key(other, seen.len()));
            }
        }
    }
    Ok((colours, order))
}

/// A large clique. From each vertex of `order` in turn, it adds the candidate that keeps the most others.
pub(super) fn clique(
    graph: &Graph,
    order: &[u32],
    stop: &mut StopCheck,
) -> Result<Vec<u32>, Reason> {
    let (mut best, mut work) = (Vec::new(), 0);
    let (mut marks, mut mark) = (vec![0usize; graph.vertices()], 0);
    for &first in order {
        let (mut clique, mut candidates) = (vec![first], graph.neighbours(first).to_vec());
        while clique.len() + candidates.len() > best.len() {
            mark += 1;
            candidates.iter().for_each(|&it| marks[it as usize] = mark);
            let kept =
                |vertex| graph.neighbours(vertex).iter().filter(|&&it| marks[it as usize] == mark);
            let Some(&next) = candidates.iter().max_by_key(|&&it| kept(it).count()) else {
                best = clique;
                break;
            };
            let looked = candidates.iter().map(|&it| graph.neighbours(it).len()).sum::<usize>();
            stop.tick(looked)?;
            work += looked;
            candidates = kept(next).copied().collect();
            clique.push(next);
        }
        if work > CLIQUE_WORK.max(CLIQUE_PASSES * graph.size()) {
            break;
        }
    }
    Ok(best)
}
