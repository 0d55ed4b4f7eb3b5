//! First guesses at the order of a connected graph, each in linear time.

use backtrail::Reason;
use backtrail_solver::StopCheck;

use super::cost::{Priced, states};
use crate::Graph;
use crate::breadth_first::{BreadthFirst, NONE};

/// A frontier of hundreds of vertices, which no better guess will rescue.
const HOPELESS: i32 = 800 * 16;

/// The guesses, cheapest first. Only the first `most` are kept.
pub fn starts(graph: &Graph, most: usize, stop: &mut StopCheck) -> Result<Vec<Priced>, Reason> {
    let mut kept: Vec<Priced> = Vec::new();
    let mut offer = |order: Vec<u32>, stop: &mut StopCheck| -> Result<f64, Reason> {
        let priced = Priced::new(graph, order, stop)?;
        kept.insert(kept.partition_point(|other| other.cost <= priced.cost), priced);
        kept.truncate(most);
        Ok(kept[0].cost)
    };

    // Two pairs of far corners, the second pair as far from the first as can be.
    let far_from = |vertex, stop: &mut StopCheck| {
        let farthest = BreadthFirst::new(graph, vertex, stop)?.farthest();
        BreadthFirst::new(graph, farthest, stop)
    };
    let first = far_from(0, stop)?;
    offer(first.order.clone(), stop)?;
    if offer(branch_by_branch(&first, graph, stop)?, stop)? >= states(HOPELESS) {
        return Ok(kept);
    }
    let second = BreadthFirst::new(graph, first.farthest(), stop)?;
    let apart =
        |&vertex: &u32| first.distances[vertex as usize].min(second.distances[vertex as usize]);
    let third = far_from((0..graph.vertices() as u32).max_by_key(apart).unwrap_or(0), stop)?;
    let fourth = BreadthFirst::new(graph, third.farthest(), stop)?;
    let corners = [first, second, third, fourth];
    for (a, from) in corners.iter().enumerate() {
        for to in (0..4).filter(|&b| b != a).map(|b| &corners[b]) {
            offer(across(from, to, stop)?, stop)?;
        }
    }
    Ok(kept)
}

/// By the difference of the distances from two corners. On a grid, those of one side give its rows.
fn across(
    from: &BreadthFirst,
    to: &BreadthFirst,
    stop: &mut StopCheck,
) -> Result<Vec<u32>, Reason> {
    let span = from.distances[to.order[0] as usize] as usize;
    let band = |vertex: u32| {
        span + from.distances[vertex as usize] as usize - to.distances[vertex as usize] as usize
    };
    let mut starts = vec![0; 2 * span + 1];
    (0..from.order.len() as u32).for_each(|vertex| starts[band(vertex)] += 1);
    starts.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
    let mut order = vec![0; from.order.len()];
    for &vertex in &from.order {
        stop.tick(0)?;
        order[starts[band(vertex)]] = vertex;
        starts[band(vertex)] += 1;
    }
    Ok(order)
}

/// Each branch of the search's tree before its stem, the largest first. A tree then has a frontier
/// of logarithmic width.
fn branch_by_branch(
    search: &BreadthFirst,
    graph: &Graph,
    stop: &mut StopCheck,
) -> Result<Vec<u32>, Reason> {
    let vertices = graph.vertices();
    let (mut stems, mut sizes, mut largest) =
        (vec![0; vertices], vec![1u32; vertices], vec![NONE; vertices]);
    for &vertex in search.order[1..].iter().rev() {
        stop.tick(0)?;
        let nearest =
            graph.neighbours(vertex).iter().min_by_key(|&&next| search.distances[next as usize]);
        let (at, stem) = (vertex as usize, nearest.map_or(0, |&stem| stem as usize));
        stems[at] = stem as u32;
        sizes[stem] += sizes[at];
        if sizes.get(largest[stem] as usize).is_none_or(|&size| size < sizes[at]) {
            largest[stem] = vertex;
        }
    }
    // Each branch has a range of the order. Its stem is last, and `free` is where the next goes.
    let (mut order, mut firsts, mut free) =
        (vec![0; vertices], vec![0; vertices], vec![0; vertices]);
    for &vertex in &search.order {
        stop.tick(0)?;
        let (at, stem) = (vertex as usize, stems[vertex as usize] as usize);
        if largest[stem] == vertex {
            firsts[at] = firsts[stem];
        } else if vertex != search.order[0] {
            firsts[at] = free[stem];
            free[stem] += sizes[at];
        }
        free[at] = firsts[at] + sizes.get(largest[at] as usize).unwrap_or(&0);
        order[(firsts[at] + sizes[at] - 1) as usize] = vertex;
    }
    Ok(order)
}
