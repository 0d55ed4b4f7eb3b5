//! Finding the order of the sweep, from the graph alone.
//!
//! A few straight sweeps across the graph are priced first. Then, for as long as the best price
//! makes it worth while, orders are improved by beam search, forward and backward in turn. Effort is
//! counted in the sets that the beam holds, never in time.

mod beam;
mod canonical;
mod cost;
mod seats;
mod starts;

use backtrail::Reason;
use fastrand::Rng;

use self::beam::LONGEST_STRETCH;
use self::cost::{Priced, positions, states};
use super::frontier::SLOTS;
use super::plan::{Network, Part};
use super::pulse::Pulse;
use super::ripple::{NONE, Ripple};
use crate::paths::graph::Graph;

/// The price that justifies one unit of effort. It comes to a fraction of the sweep's time.
const PRICE_OF_EFFORT: f64 = 800.0;
/// A network of no more vertices is swept as it is.
const TINY: u32 = 6;
const SAMPLE: usize = 1 << 16;
const WIDEST_BEAM: f64 = 1000.0;

/// Orders and seats a network, with at most about `most_effort`.
pub(super) fn arrange(
    mut network: Network,
    slack: u32,
    most_effort: f64,
    pulse: &mut Pulse,
) -> Result<Part, Reason> {
    let graph = (network.vertices > TINY).then(|| skeleton(&network, pulse)).transpose()?;
    let graph = match graph {
        Some(graph) if !has_hopeless_sample(&graph, pulse)? => graph,
        _ => {
            renumber(&mut network, &[], pulse)?;
            return Ok(Part { seats: (0..network.vertices).collect(), network });
        }
    };
    let mut order: Vec<u32> = Vec::new();
    let ranked = canonical::ranked(&network, &graph, pulse)?;
    let (ranks, mut numbers) = (positions(&ranked), vec![NONE; ranked.len()]);
    // Between fixed ends a network is connected, and a bound leaves it `slack` for detours.
    let bounded_end = network.tied.filter(|_| network.shortest > 0);
    let bounded_end =
        bounded_end.and_then(|ends| ends.into_iter().min_by_key(|&end| ranks[end as usize]));
    for &root in bounded_end.iter().chain(&ranked) {
        if numbers[root as usize] == NONE {
            let (members, component) =
                component(&graph, (root, usize::MAX), |v| ranks[v as usize], &mut numbers, pulse)?;
            let share = members.len() as f64 / ranked.len() as f64;
            let layered = bounded_end.map(|_| by_layers(&component, slack, pulse)).transpose()?;
            let best = layered
                .flatten()
                .map_or_else(|| search(&component, most_effort * share, pulse), Ok)?;
            order.extend(best.into_iter().map(|vertex| members[vertex as usize]));
        }
    }
    drop(graph);
    renumber(&mut network, &positions(&order), pulse)?;
    let seats = seats::seats(&network, &skeleton(&network, pulse)?, pulse)?;
    Ok(Part { network, seats })
}

/// Whether a small piece of a huge graph is already far too wide, which spares ordering the rest.
fn has_hopeless_sample(graph: &Graph, pulse: &mut Pulse) -> Result<bool, Reason> {
    if graph.vertices() < 4 * SAMPLE {
        return Ok(false);
    }
    let (root, mut numbers) = (graph.vertices() as u32 / 2, vec![NONE; graph.vertices()]);
    let (_, sample) = component(graph, (root, SAMPLE), |vertex| vertex, &mut numbers, pulse)?;
    let too_wide = states(2 * SLOTS as i32 * cost::weight(1, 2));
    Ok(starts::starts(&sample, 1, pulse)?.iter().all(|start| start.cost > too_wide))
}

/// The network as a simple graph, without its apexes.
fn skeleton(network: &Network, pulse: &mut Pulse) -> Result<Graph, Reason> {
    let vertices = network.vertices - network.apexes;
    let inner = || network.edges.iter().map(|edge| edge.ends).filter(|[a, b]| *a.max(b) < vertices);
    let mut ends = vec![0; vertices as usize];
    inner().flatten().for_each(|end| ends[end as usize] += 1);
    let total = ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
    let mut targets = vec![0; total];
    for (from, to) in inner().flat_map(|[a, b]| [(a, b), (b, a)]) {
        pulse.beat(0)?;
        targets[ends[from as usize]] = to;
        ends[from as usize] += 1;
    }
    let mut start = 0;
    for &end in &ends {
        pulse.beat(end - start)?;
        targets[std::mem::replace(&mut start, end)..end].sort_unstable();
    }
    let lists =
        ends.iter().scan(0, |start, &end| Some(&targets[std::mem::replace(start, end)..end]));
    Ok(Graph::new(lists.map(|list| list.chunk_by(u32::eq).map(|same| same[0]))))
}

/// The `most` vertices nearest to `root`, and their graph, numbered breadth first and by rank.
fn component(
    graph: &Graph,
    (root, most): (u32, usize),
    rank: impl Fn(u32) -> u32,
    numbers: &mut [u32],
    pulse: &mut Pulse,
) -> Result<(Vec<u32>, Graph), Reason> {
    let (mut members, mut done) = (vec![root], 0);
    numbers[root as usize] = 0;
    let component = Graph::new(std::iter::from_fn(|| {
        let mut list =
            smallvec::SmallVec::<[u32; 8]>::from_slice(graph.neighbours(*members.get(done)?));
        pulse.beat(list.len()).ok()?;
        done += 1;
        list.sort_unstable_by_key(|&next| rank(next));
        for next in &mut list {
            if numbers[*next as usize] == NONE && members.len() < most {
                numbers[*next as usize] = members.len() as u32;
                members.push(*next);
            }
            *next = numbers[*next as usize];
        }
        list.retain(|next| *next != NONE);
        Some(list)
    }));
    pulse.run.check().map(|()| (members, component))
}

/// Gives the vertices new numbers, those past `numbers` keeping theirs, and sorts the edges.
fn renumber(network: &mut Network, numbers: &[u32], pulse: &mut Pulse) -> Result<(), Reason> {
    let renumbered = |ends: [u32; 2]| {
        let [a, b] = ends.map(|end| numbers.get(end as usize).copied().unwrap_or(end));
        [a.min(b), a.max(b)]
    };
    network.tied = network.tied.map(renumbered);
    let mut starts = vec![0; network.vertices as usize];
    for edge in &mut network.edges {
        pulse.beat(0)?;
        edge.ends = renumbered(edge.ends);
        starts[edge.ends[0] as usize] += 1;
    }
    starts.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
    for edge in network.edges.clone() {
        pulse.beat(0)?;
        network.edges[starts[edge.ends[0] as usize]] = edge;
        starts[edge.ends[0] as usize] += 1;
    }
    for of_one_hub in network.edges.chunk_by_mut(|a, b| a.ends[0] == b.ends[0]) {
        pulse.beat(of_one_hub.len())?;
        of_one_hub.sort_unstable_by_key(|edge| (edge.ends[1], edge.length, edge.ways));
    }
    Ok(())
}

/// The order by distance from vertex 0, an end, if the slack is small and that order not much wider
/// than others. A route then crosses the frontier again only by a step back, close to its first
/// crossing, so that the width hardly matters.
fn by_layers(graph: &Graph, slack: u32, pulse: &mut Pulse) -> Result<Option<Vec<u32>>, Reason> {
    let heaviest = |priced: &Priced| i64::from(priced.weights.iter().copied().max().unwrap_or(0));
    let narrow = starts::starts(graph, 1, pulse)?.first().map_or(0, heaviest);
    let layers = Priced::new(graph, (0..graph.vertices() as u32).collect(), pulse)?;
    let is_tight = 3 * i64::from(slack) * i64::from(cost::weight(1, 2)) <= 2 * narrow;
    Ok((is_tight && 5 * heaviest(&layers) <= 7 * narrow).then_some(layers.order))
}

/// The best order found for a connected graph.
fn search(graph: &Graph, most_effort: f64, pulse: &mut Pulse) -> Result<Vec<u32>, Reason> {
    let vertices = graph.vertices() as f64;
    let affordable = (most_effort / (16.0 * vertices)).clamp(1.0, 8.0) as usize;
    let mut starts = starts::starts(graph, affordable, pulse)?.into_iter();
    let Some(mut best) = starts.next() else { return Ok(Vec::new()) };
    let budget = |best: &Priced| (best.cost / PRICE_OF_EFFORT).min(most_effort);
    let (mut rng, mut spent) = (Rng::with_seed(0), 0.0);
    for attempt in 0.. {
        if spent + vertices > budget(&best) {
            break;
        }
        let mut current = match attempt % 3 {
            0 => best.clone(),
            1 if starts.len() > 0 => starts.next().unwrap_or_else(|| best.clone()),
            _ => {
                let root = rng.u32(..graph.vertices() as u32);
                Priced::new(graph, Ripple::new(graph, root, pulse)?.order, pulse)?
            }
        };
        let (mut record, mut idle, mut stretch) = (current.cost, 0, LONGEST_STRETCH);
        while idle < 3 && spent + vertices <= budget(&best) {
            // Narrow beams come first: a lower price also lowers the budget.
            let width =
                (budget(&best).min(8.0 * spent) / (12.0 * vertices)).clamp(2.0, WIDEST_BEAM);
            spent +=
                vertices + polish(graph, &mut current, (stretch, width as usize), &mut rng, pulse)?;
            if current.cost < best.cost {
                best = current.clone();
            }
            idle = if current.cost < 0.95 * record { 0 } else { idle + 1 };
            record = record.min(current.cost);
            current.order.reverse();
            current = Priced::new(graph, current.order, pulse)?;
            stretch = rng.u32(32..400) as usize;
        }
    }
    Ok(best.order)
}

/// Improves the order stretch by stretch, the cheap ones with a narrower beam. Returns the effort.
fn polish(
    graph: &Graph,
    priced: &mut Priced,
    (stretch, width): (usize, usize),
    rng: &mut Rng,
    pulse: &mut Pulse,
) -> Result<f64, Reason> {
    let vertices = graph.vertices();
    let mut positions = positions(&priced.order);
    let (mut start, mut effort) = (0, 0);
    let mut end = if stretch >= vertices { vertices } else { rng.u32(1..=stretch as u32) as usize };
    while start < vertices {
        let cost: f64 = priced.weights[start + 1..=end].iter().map(|&weight| states(weight)).sum();
        let share = (cost / priced.cost * vertices as f64 / (end - start) as f64).min(1.0);
        let width = (width as f64 * share.sqrt()).ceil() as usize;
        beam::improve(graph, (priced, &mut positions), start..end, (width, rng.u64(..)), pulse)?;
        effort += (width + 1) * (end - start);
        (start, end) = (end, vertices.min(end + stretch));
    }
    *priced = Priced::new(graph, std::mem::take(&mut priced.order), pulse)?;
    Ok(effort as f64)
}
