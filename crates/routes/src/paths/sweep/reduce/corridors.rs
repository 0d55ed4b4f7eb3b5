//! Series and parallel reduction: a corridor becomes one edge, and so do corridors side by side.

use std::collections::HashMap;

use backtrail::{Count, Reason};
use backtrail_graph::breadth_first::NONE;
use backtrail_solver::StopCheck;
use foldhash::fast::FixedState;

use crate::paths::sweep::plan::{Edge, Multigraph};

/// Rounds end after visiting this many edges, once they remove few. The sweep does the rest.
const PATIENCE: usize = 1 << 22;

/// Reduces a multigraph without apexes. Edges that are gone have no ways until the end of a round.
/// Returns the number of cycles that were lost, being two corridors side by side.
pub(super) fn contract(multigraph: &mut Multigraph, stop: &mut StopCheck) -> Result<Count, Reason> {
    let (mut visited, mut lost) = (0, Count::ZERO);
    loop {
        let before = multigraph.edges.len();
        let changed = join_series(multigraph, stop)?;
        lost += merge_parallel(multigraph, &changed, stop)?;
        multigraph.edges.retain(|edge| edge.ways > 0);
        renumber(multigraph, stop)?;
        visited += before;
        let removed = before - multigraph.edges.len();
        if removed == 0 || visited > PATIENCE && removed < before / 16 {
            return Ok(lost);
        }
    }
}

/// The cycles of two parallel edges, which a sweep does not count.
pub(super) fn parallel_pairs(multigraph: &mut Multigraph) -> Count {
    let ends = |edge: &Edge| (edge.ends[0].min(edge.ends[1]), edge.ends[0].max(edge.ends[1]));
    multigraph.edges.sort_by_key(ends);
    let mut pairs = Count::ZERO;
    for parallel in multigraph.edges.chunk_by(|a, b| ends(a) == ends(b)) {
        let mut earlier = 0;
        for ways in parallel.iter().map(|edge| u64::from(edge.ways)) {
            pairs += Count::from(earlier) * ways;
            earlier += ways;
        }
    }
    pairs
}

/// Returns the edges that have new ends.
fn join_series(multigraph: &mut Multigraph, stop: &mut StopCheck) -> Result<Vec<u32>, Reason> {
    let edges = &mut multigraph.edges;
    let mut degrees = vec![0u32; multigraph.vertices as usize];
    let mut incident = vec![[NONE; 2]; degrees.len()];
    for (index, edge) in edges.iter().enumerate() {
        stop.tick(0)?;
        for end in edge.ends.map(|end| end as usize) {
            incident[end][degrees[end] as usize % 2] = index as u32;
            degrees[end] += 1;
        }
    }
    multigraph.tied.into_iter().flatten().for_each(|end| degrees[end as usize] = NONE);

    // A ring stays a triangle, since two parallel edges make no cycle.
    let most = if multigraph.tied.is_some() { usize::MAX } else { degrees.len().saturating_sub(3) };
    let mut changed = Vec::new();
    for vertex in (0..multigraph.vertices).filter(|&vertex| degrees[vertex as usize] == 2) {
        stop.tick(0)?;
        let [kept, gone] = incident[vertex as usize];
        let (first, second) = (edges[kept as usize], edges[gone as usize]);
        let ends = [first, second].map(|edge| edge.ends[0] ^ edge.ends[1] ^ vertex);
        // A corridor that must be visited keeps one vertex to say so.
        let is_spare = vertex < multigraph.required_from
            || degrees[ends[0] as usize] == 2
            || degrees[ends[1] as usize] == 2;
        let ways = first.ways.checked_mul(second.ways);
        let Some(ways) = ways.filter(|_| is_spare && ends[0] != ends[1] && changed.len() < most)
        else {
            continue;
        };
        edges[kept as usize] = Edge { ends, length: first.length + second.length, ways };
        edges[gone as usize].ways = 0;
        let moved = incident[ends[1] as usize].iter_mut().filter(|edge| **edge == gone);
        moved.for_each(|edge| *edge = kept);
        changed.push(kept);
    }
    Ok(changed)
}

/// Merges edges with the same ends and length, while their ways fit a word. Only `changed` edges and
/// those of merged goals can have a twin. Returns the number of pairs of corridors that it has merged.
fn merge_parallel(
    multigraph: &mut Multigraph,
    changed: &[u32],
    stop: &mut StopCheck,
) -> Result<Count, Reason> {
    let mut pairs = Count::ZERO;
    let mut suspect = vec![false; multigraph.vertices as usize];
    let ends = changed.iter().map(|&edge| multigraph.edges[edge as usize].ends[0]);
    ends.chain(multigraph.tied.into_iter().flatten()).for_each(|end| suspect[end as usize] = true);

    let mut firsts = HashMap::with_hasher(FixedState::default());
    for index in 0..multigraph.edges.len() {
        stop.tick(0)?;
        let Edge { ends: [a, b], length, ways } = multigraph.edges[index];
        if ways == 0 || !(suspect[a as usize] || suspect[b as usize]) {
            continue;
        }
        let first = firsts.entry((a.min(b), a.max(b), length)).or_insert(index as u32);
        match multigraph.edges[*first as usize].ways.checked_add(ways) {
            Some(sum) if *first as usize != index => {
                pairs += u64::from(sum - ways) * u64::from(ways);
                (multigraph.edges[*first as usize].ways, multigraph.edges[index].ways) = (sum, 0);
            }
            _ => *first = index as u32,
        }
    }
    Ok(pairs)
}

/// Drops the vertices that have no edge.
pub(super) fn renumber(multigraph: &mut Multigraph, stop: &mut StopCheck) -> Result<(), Reason> {
    let mut numbers = vec![NONE; multigraph.vertices as usize];
    let mut vertices = 0;
    let pairs = multigraph.edges.iter_mut().map(|edge| &mut edge.ends).chain(&mut multigraph.tied);
    for end in pairs.flatten() {
        stop.tick(0)?;
        let number = &mut numbers[*end as usize];
        if *number == NONE {
            *number = vertices;
            vertices += 1;
        }
        *end = *number;
    }
    multigraph.vertices = vertices;
    multigraph.required_from = multigraph.required_from.min(vertices);
    Ok(())
}
