//! Routes with an end that may lie anywhere, cycles, and tours.

use backtrail::{Count, Reason};
use backtrail_graph::Graph;
use backtrail_graph::breadth_first::{BreadthFirst, NONE};
use backtrail_solver::StopCheck;

use super::corridors;
use crate::paths::query::Ends;
use crate::paths::sweep::plan::{Edge, Multigraph, Plan};

fn directions(ends: &Ends) -> u64 {
    if *ends == (Ends::Anywhere { both_ways: true }) { 2 } else { 1 }
}

/// Routes that need not visit every vertex.
pub(super) fn routes(
    graph: &Graph,
    ends: &Ends,
    bound: Option<u32>,
    stop: &mut StopCheck,
) -> Result<Plan<Multigraph>, Reason> {
    if bound == Some(0) {
        return Ok(Plan::new(0, &stop.run));
    }
    let start = if let Ends::From(start) = *ends { Some(start) } else { None };
    // How many vertices each stands for as a route's end; none if it is dropped.
    let mut sizes = vec![1; graph.vertices()];
    if let Some(start) = start {
        for (size, distance) in
            sizes.iter_mut().zip(BreadthFirst::new(graph, start, stop)?.distances)
        {
            *size = u32::from(distance <= bound.unwrap_or(NONE - 1));
        }
    }
    let mut plan = Plan::new(directions(ends), &stop.run);
    plan.slack = bound.unwrap_or(0);
    if bound.is_none() {
        fold_trees(graph, start, &mut sizes, stop)?;
        // Two vertices of one tree are joined by one route.
        let pairs = |&size: &u32| u64::from(size) * u64::from(size.saturating_sub(1)) / 2;
        plan.aside = match start {
            Some(start) => u64::from(sizes[start as usize] - 1).into(),
            None => Count::from(sizes.iter().map(pairs).sum::<u64>()) * directions(ends),
        };
    }

    let (mut multigraph, mut numbers) = (Multigraph::default(), vec![NONE; graph.vertices()]);
    for vertex in (0..graph.vertices()).filter(|&vertex| sizes[vertex] > 0) {
        let neighbours = graph.neighbours(vertex as u32);
        stop.tick(neighbours.len())?;
        if neighbours.iter().any(|&next| sizes[next as usize] > 0) {
            for number in
                neighbours.iter().map(|&next| numbers[next as usize]).filter(|&n| n != NONE)
            {
                let ends = [number, multigraph.vertices];
                plan.connect(
                    &mut multigraph,
                    Edge { ends, length: bound.is_some().into(), ways: 1 },
                )?;
            }
            numbers[vertex] = multigraph.vertices;
            multigraph.vertices += 1;
        }
    }
    if multigraph.edges.is_empty() {
        plan.counted.clear();
        return Ok(plan);
    }
    let apex = multigraph.vertices;
    for (vertex, (&number, &ways)) in numbers.iter().zip(&sizes).enumerate() {
        stop.tick(0)?;
        if number != NONE && start != Some(vertex as u32) {
            plan.connect(&mut multigraph, Edge { ends: [number, apex], length: 0, ways })?;
        }
    }
    let tied = start.map(|start| [numbers[start as usize], apex]);
    plan.parts.push(Multigraph {
        vertices: apex + 1,
        apexes: 1,
        required_from: apex,
        tied,
        ..multigraph
    });
    Ok(plan)
}

/// Cycles that need not visit every vertex.
pub(super) fn cycles(
    graph: &Graph,
    bound: Option<u32>,
    stop: &mut StopCheck,
) -> Result<Plan<Multigraph>, Reason> {
    let (mut sizes, vertices) = (vec![1; graph.vertices()], graph.vertices() as u32);
    fold_trees(graph, None, &mut sizes, stop)?;
    let mut plan = Plan::new(1, &stop.run);
    let mut multigraph = Multigraph { vertices, required_from: vertices, ..Multigraph::default() };
    let is_kept = |&(a, b): &(u32, u32)| a < b && sizes[a as usize].min(sizes[b as usize]) > 0;
    for ends in graph.arcs().filter(is_kept).map(<[u32; 2]>::from) {
        stop.tick(0)?;
        plan.connect(&mut multigraph, Edge { ends, length: bound.is_some().into(), ways: 1 })?;
    }
    if multigraph.edges.is_empty() || bound.is_some_and(|bound| bound < 3) {
        return Ok(Plan::new(0, &stop.run));
    }
    plan.slack = bound.unwrap_or(0);
    if bound.is_some() {
        corridors::renumber(&mut multigraph, stop)?;
    } else {
        plan.aside = corridors::contract(&mut multigraph, stop)?;
        plan.aside += corridors::parallel_pairs(&mut multigraph);
    }
    plan.parts.push(multigraph);
    Ok(plan)
}

/// Adds each hanging tree to the size of the vertex that it hangs from.
fn fold_trees(
    graph: &Graph,
    start: Option<u32>,
    sizes: &mut [u32],
    stop: &mut StopCheck,
) -> Result<(), Reason> {
    let all = 0..graph.vertices() as u32;
    let mut degrees: Vec<_> =
        all.clone().map(|vertex| graph.neighbours(vertex).len() as u32).collect();
    for mut leaf in all {
        while degrees[leaf as usize] == 1 && sizes[leaf as usize] > 0 && Some(leaf) != start {
            stop.tick(0)?;
            let stem = graph.neighbours(leaf).iter().find(|&&next| sizes[next as usize] > 0);
            let Some(&stem) = stem else { break };
            sizes[stem as usize] += std::mem::take(&mut sizes[leaf as usize]);
            degrees[stem as usize] -= 1;
            leaf = stem;
        }
    }
    Ok(())
}

/// Routes and cycles through every vertex.
pub(super) fn tours(
    graph: &Graph,
    ends: &Ends,
    stop: &mut StopCheck,
) -> Result<Plan<Multigraph>, Reason> {
    let nothing = Plan::new(0, &stop.run);
    let (vertices, closed) = (graph.vertices() as u32, *ends == Ends::Closed);
    if vertices < if closed { 3 } else { 2 } {
        return Ok(nothing);
    }
    let start = if let Ends::From(start) = *ends { Some(start) } else { None };
    let depths = BreadthFirst::new(graph, start.unwrap_or(0), stop)?.distances;
    let is_dead_end = |&vertex: &u32| graph.neighbours(vertex).len() == 1 || Some(vertex) == start;
    if depths.contains(&NONE)
        || (0..vertices).filter(is_dead_end).count() > if closed { 0 } else { 2 }
    {
        return Ok(nothing);
    }

    let mut plan = Plan::new(directions(ends), &stop.run);
    let mut multigraph = Multigraph { vertices, ..Multigraph::default() };
    let edge = |a, b| Edge { ends: [a, b], length: 0, ways: 1 };
    let odd = |vertex: u32| depths[vertex as usize] % 2 == 1;
    let mut is_bipartite = true;
    for vertex in 0..vertices {
        for &next in graph.neighbours(vertex).iter().filter(|&&next| next > vertex) {
            stop.tick(0)?;
            is_bipartite &= odd(vertex) != odd(next);
            plan.connect(&mut multigraph, edge(vertex, next))?;
        }
    }
    if closed {
        if multigraph.has_surplus(odd) {
            return Ok(nothing);
        }
        corridors::contract(&mut multigraph, stop)?;
        plan.parts.push(multigraph);
        return Ok(plan);
    }

    // A tour's colours alternate, which settles those of its ends. The start is even.
    let surplus = i64::from(vertices) - 2 * (0..vertices).filter(|&v| odd(v)).count() as i64;
    let apex = vertices;
    let by_colour = match (is_bipartite, surplus, start) {
        (false, ..) => [Some(apex); 2],
        (_, 1, _) => [Some(apex), None],
        (_, -1, None) | (_, 0, Some(_)) => [None, Some(apex)],
        (_, 0, None) => [Some(apex), Some(apex + 1)],
        _ => return Ok(nothing),
    };
    for vertex in (0..vertices).filter(|&vertex| Some(vertex) != start) {
        stop.tick(0)?;
        if let Some(apex) = by_colour[usize::from(odd(vertex))] {
            plan.connect(&mut multigraph, edge(vertex, apex))?;
        }
    }
    let other = by_colour[1].filter(|&other| other != apex);
    multigraph.tied = start.or(other).map(|other| [other, apex]);
    multigraph.apexes = 1 + u32::from(other.is_some());
    multigraph.vertices += multigraph.apexes;
    plan.parts.push(multigraph);
    Ok(plan)
}
