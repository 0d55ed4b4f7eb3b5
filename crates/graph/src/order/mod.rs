//! Orders of the vertices in which few are on the frontier: decided, and next to one that is not.
//!
//! A few straight orders across the graph are priced first. Then, for as long as the best price
//! makes it worth while, orders are improved by beam search, forward and backward in turn. Effort is
//! counted in the sets that the beam holds, never in time. `greedy` is a quicker way, for hypergraphs.

mod beam;
pub mod cost;
pub mod greedy;
pub mod starts;

use backtrail::Reason;
use backtrail_solver::StopCheck;
use fastrand::Rng;

use self::beam::LONGEST_STRETCH;
use self::cost::{Priced, positions, states};
use super::Graph;
use super::breadth_first::{BreadthFirst, NONE};

/// The price that justifies one unit of effort. It comes to a fraction of a sweep's time.
const PRICE_OF_EFFORT: f64 = 800.0;
const WIDEST_BEAM: f64 = 1000.0;

/// The best order found for any graph, one component after another.
pub fn of_any(graph: &Graph, most_effort: f64, stop: &mut StopCheck) -> Result<Vec<u32>, Reason> {
    let (mut order, mut numbers) = (Vec::new(), vec![NONE; graph.vertices()]);
    for root in 0..graph.vertices() as u32 {
        if numbers[root as usize] == NONE {
            let (members, part) =
                component(graph, (root, usize::MAX), |it| it, &mut numbers, stop)?;
            let effort = most_effort * members.len() as f64 / graph.vertices() as f64;
            let own = if members.len() > 2 {
                search(&part, effort, stop)?
            } else {
                Vec::from_iter(0..members.len() as u32)
            };
            order.extend(own.into_iter().map(|vertex| members[vertex as usize]));
        }
    }
    Ok(order)
}

/// Breadth first from a far corner of the first vertex's component, and then the others as they come.
pub fn by_layers(graph: &Graph, stop: &mut StopCheck) -> Result<Vec<u32>, Reason> {
    let corner = BreadthFirst::new(graph, 0, stop)?.farthest();
    let BreadthFirst { mut order, distances } = BreadthFirst::new(graph, corner, stop)?;
    order.extend((0..).zip(distances).filter(|it| it.1 == NONE).map(|it| it.0));
    Ok(order)
}

/// The best order found for a connected graph.
pub fn search(graph: &Graph, most_effort: f64, stop: &mut StopCheck) -> Result<Vec<u32>, Reason> {
    let vertices = graph.vertices() as f64;
    let affordable = (most_effort / (16.0 * vertices)).clamp(1.0, 8.0) as usize;
    let mut starts = starts::starts(graph, affordable, stop)?.into_iter();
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
                Priced::new(graph, BreadthFirst::new(graph, root, stop)?.order, stop)?
            }
        };
        let (mut record, mut idle, mut stretch) = (current.cost, 0, LONGEST_STRETCH);
        while idle < 3 && spent + vertices <= budget(&best) {
            // Narrow beams come first: a lower price also lowers the budget.
            let width =
                (budget(&best).min(8.0 * spent) / (12.0 * vertices)).clamp(2.0, WIDEST_BEAM);
            spent +=
                vertices + polish(graph, &mut current, (stretch, width as usize), &mut rng, stop)?;
            if current.cost < best.cost {
                best = current.clone();
            }
            idle = if current.cost < 0.95 * record { 0 } else { idle + 1 };
            record = record.min(current.cost);
            current.order.reverse();
            current = Priced::new(graph, current.order, stop)?;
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
    stop: &mut StopCheck,
) -> Result<f64, Reason> {
    let vertices = graph.vertices();
    let mut positions = positions(&priced.order);
    let (mut start, mut effort) = (0, 0);
    let mut end = if stretch >= vertices { vertices } else { rng.u32(1..=stretch as u32) as usize };
    while start < vertices {
        let cost: f64 = priced.weights[start + 1..=end].iter().map(|&weight| states(weight)).sum();
        let share = (cost / priced.cost * vertices as f64 / (end - start) as f64).min(1.0);
        let width = (width as f64 * share.sqrt()).ceil() as usize;
        beam::improve(graph, (priced, &mut positions), start..end, (width, rng.u64(..)), stop)?;
        effort += (width + 1) * (end - start);
        (start, end) = (end, vertices.min(end + stretch));
    }
    *priced = Priced::new(graph, std::mem::take(&mut priced.order), stop)?;
    Ok(effort as f64)
}

/// The `most` vertices nearest to `root`, and their graph, numbered breadth first and by rank.
pub fn component(
    graph: &Graph,
    (root, most): (u32, usize),
    rank: impl Fn(u32) -> u32,
    numbers: &mut [u32],
    stop: &mut StopCheck,
) -> Result<(Vec<u32>, Graph), Reason> {
    let (mut members, mut done) = (vec![root], 0);
    numbers[root as usize] = 0;
    let component = Graph::new(std::iter::from_fn(|| {
        let mut list =
            smallvec::SmallVec::<[u32; 8]>::from_slice(graph.neighbours(*members.get(done)?));
        stop.tick(list.len()).ok()?;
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
    stop.run.check().map(|()| (members, component))
}
