//! The order in which a diagram decides the edges, and the slots of their ends.

use backtrail::Reason;
use backtrail_graph::breadth_first::NONE;
use backtrail_graph::order::cost::positions;
use backtrail_graph::{Graph, order};
use backtrail_solver::StopCheck;

use super::state::SLOTS;
use crate::paths::problem::PathProblem;

/// An edge or, in a directed graph, an arc from its first end to its second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) ends: [u32; 2],
    pub(super) slots: [u8; 2],
    /// How many edges each end has after this one, up to two.
    pub(super) left: [u8; 2],
    /// The slots in use, with this edge's.
    pub(super) live: u32,
    /// How many vertices have had no step yet.
    pub(super) unseen: u32,
    /// Whether it is an edge of the graph, and not the source's or the sink's.
    pub(super) is_move: bool,
    /// Whether it leads from a goal to the sink. It is then the goal's first step.
    pub(super) leaves_goal: bool,
}

/// The steps in an order found with about `effort`, or `None` if the frontier has too few slots.
pub(super) fn steps(
    problem: &PathProblem,
    effort: f64,
    stop: &mut StopCheck,
) -> Result<Option<Vec<Step>>, Reason> {
    let edges = edges(problem, &ordered(problem.undirected(), effort, stop)?, stop)?;
    let source = problem.graph.vertices();
    let (mut left, mut slots) = (vec![0u32; source + 2], vec![None; source + 2]);
    edges.iter().flatten().for_each(|&end| left[end as usize] += 1);
    (slots[source], slots[source + 1]) = (Some(0), Some(1));
    let (mut steps, mut live, mut unseen) = (Vec::new(), 0b11u32, source as u32);
    for ends in edges {
        stop.tick(2)?;
        let own = ends.map(|end| {
            left[end as usize] -= 1;
            *slots[end as usize].get_or_insert_with(|| {
                let slot = live.trailing_ones();
                (live, unseen) = (live | 1 << slot, unseen - 1);
                slot as u8
            })
        });
        if live >> SLOTS != 0 {
            return Ok(None);
        }
        let left = ends.map(|end| left[end as usize].min(2) as u8);
        let is_move = ends.iter().all(|&end| (end as usize) < source);
        let leaves_goal = !is_move && problem.is_goal(ends[0]);
        steps.push(Step { ends, slots: own, left, live, unseen, is_move, leaves_goal });
        for (slot, left) in own.into_iter().zip(left) {
            live &= !(u32::from(left == 0) << slot);
        }
    }
    Ok(Some(steps))
}

/// Each vertex's edges to later ones. A start or a goal meets the source or the sink before any other.
fn edges(
    problem: &PathProblem,
    order: &[u32],
    stop: &mut StopCheck,
) -> Result<Vec<[u32; 2]>, Reason> {
    let (places, source) = (positions(order), order.len() as u32);
    let (mut edges, mut is_seen) = (Vec::new(), vec![false; order.len()]);
    let mut meet = |vertex: u32, edges: &mut Vec<_>| {
        if !std::mem::replace(&mut is_seen[vertex as usize], true) {
            edges.extend((problem.start() == Some(vertex)).then_some([source, vertex]));
            edges.extend(problem.is_goal(vertex).then_some([vertex, source + 1]));
        }
    };
    for &hub in order {
        stop.tick(4 * problem.undirected().neighbours(hub).len())?;
        meet(hub, &mut edges);
        edges.extend(problem.start().is_none().then_some([source, hub]));
        edges.extend(
            (problem.goals().is_empty() && problem.is_end(hub)).then_some([hub, source + 1]),
        );
        let inward = if problem.is_directed() { problem.reversed().neighbours(hub) } else { &[] };
        let outward = problem.graph.neighbours(hub).iter().map(|&to| (to, [hub, to]));
        let mut later: Vec<_> =
            outward.chain(inward.iter().map(|&from| (from, [from, hub]))).collect();
        later.retain(|&(other, _)| places[other as usize] > places[hub as usize]);
        later.sort_by_key(|&(other, _)| places[other as usize]);
        for (other, ends) in later {
            meet(other, &mut edges);
            edges.push(ends);
        }
    }
    Ok(edges)
}

/// The vertices of an undirected graph, one connected component after another.
fn ordered(graph: &Graph, effort: f64, stop: &mut StopCheck) -> Result<Vec<u32>, Reason> {
    let (mut all, mut numbers) = (Vec::new(), vec![NONE; graph.vertices()]);
    for root in 0..graph.vertices() as u32 {
        if numbers[root as usize] != NONE {
            continue;
        }
        let (mut members, mut done) = (vec![root], 0);
        numbers[root as usize] = 0;
        while let Some(&from) = members.get(done) {
            done += 1;
            stop.tick(graph.neighbours(from).len())?;
            for &to in graph.neighbours(from) {
                if numbers[to as usize] == NONE {
                    numbers[to as usize] = members.len() as u32;
                    members.push(to);
                }
            }
        }
        if members.len() <= 6 {
            all.extend(members);
            continue;
        }
        let list = |&from: &u32| graph.neighbours(from).iter().map(|&to| numbers[to as usize]);
        let share = members.len() as f64 / graph.vertices() as f64;
        let order = order::search(&Graph::new(members.iter().map(list)), effort * share, stop)?;
        all.extend(order.into_iter().map(|at| members[at as usize]));
    }
    Ok(all)
}
