//! Finding the order of the sweep, from the graph alone.

mod canonical;
mod seats;

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_graph::breadth_first::NONE;
use backtrail_graph::order::cost::{Priced, positions, states};
use backtrail_graph::order::{component, cost, search, starts};
use backtrail_solver::StopCheck;

use super::frontier::SLOTS;
use super::plan::{Multigraph, Part};

/// A multigraph of no more vertices is swept as it is.
const TINY: u32 = 6;
const SAMPLE: usize = 1 << 16;

/// Orders and seats a multigraph, with at most about `most_effort`.
pub(super) fn arrange(
    mut multigraph: Multigraph,
    slack: u32,
    most_effort: f64,
    stop: &mut StopCheck,
) -> Result<Part, Reason> {
    let graph = (multigraph.vertices > TINY).then(|| skeleton(&multigraph, stop)).transpose()?;
    let graph = match graph {
        Some(graph) if !has_hopeless_sample(&graph, stop)? => graph,
        _ => {
            renumber(&mut multigraph, &[], stop)?;
            return Ok(Part { seats: (0..multigraph.vertices).collect(), multigraph });
        }
    };
    let mut order: Vec<u32> = Vec::new();
    let ranked = canonical::ranked(&multigraph, &graph, stop)?;
    let (ranks, mut numbers) = (positions(&ranked), vec![NONE; ranked.len()]);
    // Between fixed ends a multigraph is connected, and a bound leaves it `slack` for detours.
    let bounded_end = multigraph.tied.filter(|_| multigraph.shortest > 0);
    let bounded_end =
        bounded_end.and_then(|ends| ends.into_iter().min_by_key(|&end| ranks[end as usize]));
    for &root in bounded_end.iter().chain(&ranked) {
        if numbers[root as usize] == NONE {
            let (members, component) =
                component(&graph, (root, usize::MAX), |v| ranks[v as usize], &mut numbers, stop)?;
            let share = members.len() as f64 / ranked.len() as f64;
            let layered = bounded_end.map(|_| by_layers(&component, slack, stop)).transpose()?;
            let best = layered
                .flatten()
                .map_or_else(|| search(&component, most_effort * share, stop), Ok)?;
            order.extend(best.into_iter().map(|vertex| members[vertex as usize]));
        }
    }
    drop(graph);
    renumber(&mut multigraph, &positions(&order), stop)?;
    let seats = seats::seats(&multigraph, &skeleton(&multigraph, stop)?, stop)?;
    Ok(Part { multigraph, seats })
}

/// Whether a small piece of a huge graph is already far too wide, which spares ordering the rest.
fn has_hopeless_sample(graph: &Graph, stop: &mut StopCheck) -> Result<bool, Reason> {
    if graph.vertices() < 4 * SAMPLE {
        return Ok(false);
    }
    let (root, mut numbers) = (graph.vertices() as u32 / 2, vec![NONE; graph.vertices()]);
    let (_, sample) = component(graph, (root, SAMPLE), |vertex| vertex, &mut numbers, stop)?;
    let too_wide = states(2 * SLOTS as i32 * cost::weight(1, 2));
    Ok(starts::starts(&sample, 1, stop)?.iter().all(|start| start.cost > too_wide))
}

/// The multigraph as a simple graph, without its apexes.
fn skeleton(multigraph: &Multigraph, stop: &mut StopCheck) -> Result<Graph, Reason> {
    let vertices = multigraph.vertices - multigraph.apexes;
    let inner =
        || multigraph.edges.iter().map(|edge| edge.ends).filter(|[a, b]| *a.max(b) < vertices);
    let mut ends = vec![0; vertices as usize];
    inner().flatten().for_each(|end| ends[end as usize] += 1);
    let total = ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
    let mut targets = vec![0; total];
    for (from, to) in inner().flat_map(|[a, b]| [(a, b), (b, a)]) {
        stop.tick(0)?;
        targets[ends[from as usize]] = to;
        ends[from as usize] += 1;
    }
    let mut start = 0;
    for &end in &ends {
        stop.tick(end - start)?;
        targets[std::mem::replace(&mut start, end)..end].sort_unstable();
    }
    let lists =
        ends.iter().scan(0, |start, &end| Some(&targets[std::mem::replace(start, end)..end]));
    Ok(Graph::new(lists.map(|list| list.chunk_by(u32::eq).map(|same| same[0]))))
}

/// Gives the vertices new numbers, those past `numbers` keeping theirs, and sorts the edges.
fn renumber(
    multigraph: &mut Multigraph,
    numbers: &[u32],
    stop: &mut StopCheck,
) -> Result<(), Reason> {
    let renumbered = |ends: [u32; 2]| {
        let [a, b] = ends.map(|end| numbers.get(end as usize).copied().unwrap_or(end));
        [a.min(b), a.max(b)]
    };
    multigraph.tied = multigraph.tied.map(renumbered);
    let mut starts = vec![0; multigraph.vertices as usize];
    for edge in &mut multigraph.edges {
        stop.tick(0)?;
        edge.ends = renumbered(edge.ends);
        starts[edge.ends[0] as usize] += 1;
    }
    starts.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
    for edge in multigraph.edges.clone() {
        stop.tick(0)?;
        multigraph.edges[starts[edge.ends[0] as usize]] = edge;
        starts[edge.ends[0] as usize] += 1;
    }
    for of_one_hub in multigraph.edges.chunk_by_mut(|a, b| a.ends[0] == b.ends[0]) {
        stop.tick(of_one_hub.len())?;
        of_one_hub.sort_unstable_by_key(|edge| (edge.ends[1], edge.length, edge.ways));
    }
    Ok(())
}

/// The order by distance from vertex 0, an end, if the slack is small and that order not much wider
/// than others. A route then crosses the frontier again only by a step back, close to its first
/// crossing, so that the width hardly matters.
fn by_layers(graph: &Graph, slack: u32, stop: &mut StopCheck) -> Result<Option<Vec<u32>>, Reason> {
    let heaviest = |priced: &Priced| i64::from(priced.weights.iter().copied().max().unwrap_or(0));
    let narrow = starts::starts(graph, 1, stop)?.first().map_or(0, heaviest);
    let layers = Priced::new(graph, (0..graph.vertices() as u32).collect(), stop)?;
    let is_tight = 3 * i64::from(slack) * i64::from(cost::weight(1, 2)) <= 2 * narrow;
    Ok((is_tight && 5 * heaviest(&layers) <= 7 * narrow).then_some(layers.order))
}
