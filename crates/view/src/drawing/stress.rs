//! Where the vertices of a graph go, so that distances on paper follow distances in the graph.
//!
//! This is stress majorization (Gansner, Koren and North): each vertex in turn moves to where the
//! others would like it. In a large graph only its neighbours and a few far-flung pivots have a say.
//! Nothing is random, so a graph is always drawn the same way.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use super::Point;

/// Up to this many vertices, every one is a pivot.
const SMALL: usize = 300;
const PIVOTS: usize = 24;
/// The most pulls that one layout works out.
const EFFORT: usize = 20_000_000;
/// No two vertices of a small graph end up nearer than this.
const CLEARANCE: f32 = 0.7;

/// Positions at which an edge is about 1 long, and the least of each coordinate is 0.
pub(super) fn positions(vertices: usize, edges: &[(usize, usize)]) -> Vec<Point> {
    let mut neighbours = vec![Vec::new(); vertices];
    for &(a, b) in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    // Distances say little where most vertices are neighbours.
    let ends: usize = neighbours.iter().map(Vec::len).sum();
    let is_dense = 3 * ends >= 2 * vertices * vertices.saturating_sub(1);
    let mut points =
        if is_dense || vertices < 3 { ring(vertices) } else { relaxed(&neighbours, ends) };

    let least = points.iter().fold((f32::MAX, f32::MAX), |(l, t), &(x, y)| (l.min(x), t.min(y)));
    for point in &mut points {
        *point = (point.0 - least.0, point.1 - least.1);
    }
    points
}

fn ring(vertices: usize) -> Vec<Point> {
    let radius = (vertices as f32 / TAU).max(vertices.min(5) as f32 / 4.0);
    let point = |at| (at as f32 / vertices as f32 * TAU).sin_cos();
    (0..vertices).map(point).map(|(sin, cos)| (-radius * cos, -radius * sin)).collect()
}

fn relaxed(neighbours: &[Vec<usize>], ends: usize) -> Vec<Point> {
    let vertices = neighbours.len();
    let is_small = vertices <= SMALL;
    let pivots = pivots(
        neighbours,
        if is_small { vertices } else { (EFFORT / 4 / (vertices + ends)).clamp(3, PIVOTS) },
    );
    // The first guess measures from three pivots, with a nudge that parts vertices that are alike.
    let [a, b, c] = [0, 1, 2].map(|pivot| &pivots[pivot].1);
    let guess = |v: usize| {
        let (sin, cos) = (v as f32 * 2.4).sin_cos();
        ((a[v] - b[v]) / 2.0 + 0.2 * cos, c[v] - f32::midpoint(a[v], b[v]) + 0.2 * sin)
    };
    let mut points: Vec<_> = (0..vertices).map(guess).collect();

    // A pivot speaks for the vertices around it.
    let voice = (vertices as f32 / pivots.len() as f32).sqrt();
    for _ in 0..(EFFORT / (vertices * pivots.len() + ends)).min(300) {
        for vertex in 0..vertices {
            let far = pivots.iter().map(|(pivot, distances)| (*pivot, distances[vertex]));
            let far =
                far.filter(|&(_, distance)| distance > 1.0).map(|(p, d)| (p, d, voice / (d * d)));
            let near = neighbours[vertex].iter().map(|&other| (other, 1.0, 1.0));
            let (mut x, mut y, mut total) = (0.0, 0.0, 0.0);
            for (other, distance, weight) in far.chain(near) {
                let wish = away(points[other], points[vertex], distance);
                (x, y, total) = (x + weight * wish.0, y + weight * wish.1, total + weight);
            }
            points[vertex] = (x / total, y / total);
        }
    }
    if is_small {
        spread(&mut points);
    }
    points
}

/// The point at `distance` from `anchor`, towards `point`.
fn away(anchor: Point, point: Point, distance: f32) -> Point {
    let stretch = distance / gap(anchor, point).max(1e-4);
    (anchor.0 + (point.0 - anchor.0) * stretch, anchor.1 + (point.1 - anchor.1) * stretch)
}

fn gap(a: Point, b: Point) -> f32 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

/// Pushes apart vertices that would overlap.
fn spread(points: &mut [Point]) {
    for _ in 0..100 {
        for a in 0..points.len() {
            for b in 0..a {
                if gap(points[a], points[b]) < CLEARANCE {
                    // The nudge gives a direction to two vertices on one spot.
                    let (p, q) = ((points[a].0 + 1e-3, points[a].1 + 2e-3), points[b]);
                    let middle = (f32::midpoint(p.0, q.0), f32::midpoint(p.1, q.1));
                    [points[a], points[b]] = [p, q].map(|end| away(middle, end, 0.51 * CLEARANCE));
                }
            }
        }
    }
}

/// Vertices that are each as far as can be from those before, with their distances to all.
fn pivots(neighbours: &[Vec<usize>], count: usize) -> Vec<(usize, Vec<f32>)> {
    let farthest = |distances: &[f32]| {
        (0..distances.len())
            .rev()
            .max_by(|&a, &b| distances[a].total_cmp(&distances[b]))
            .unwrap_or(0)
    };
    // Starting from the far side of vertex 0's far side tends to put the first vertex on the left.
    let mut next = farthest(&distances(neighbours, farthest(&distances(neighbours, 0))));
    let mut nearest = vec![f32::MAX; neighbours.len()];
    let pick = |_| {
        let (pivot, distances) = (next, distances(neighbours, next));
        nearest
            .iter_mut()
            .zip(&distances)
            .for_each(|(least, &distance)| *least = least.min(distance));
        next = farthest(&nearest);
        (pivot, distances)
    };
    (0..count).map(pick).collect()
}

/// Steps from `start` to each vertex. What cannot be reached counts as just beyond the farthest.
fn distances(neighbours: &[Vec<usize>], start: usize) -> Vec<f32> {
    let mut steps = vec![None; neighbours.len()];
    steps[start] = Some(0.0);
    let (mut queue, mut beyond) = (VecDeque::from([(start, 0.0)]), 2.0);
    while let Some((vertex, distance)) = queue.pop_front() {
        beyond = f32::max(beyond, distance + 1.0);
        for &next in &neighbours[vertex] {
            if steps[next].is_none() {
                steps[next] = Some(distance + 1.0);
                queue.push_back((next, distance + 1.0));
            }
        }
    }
    steps.into_iter().map(|steps| steps.unwrap_or(beyond)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(side: usize) -> Vec<(usize, usize)> {
        let across = (0..side * side).filter(|v| v % side > 0).map(|v| (v - 1, v));
        across.chain((side..side * side).map(|v| (v - side, v))).collect()
    }

    #[test]
    fn a_grid_is_drawn_with_even_edges() {
        for side in [3, 8, 30] {
            let points = positions(side * side, &grid(side));
            for (a, b) in grid(side) {
                let length = gap(points[a], points[b]);
                assert!((0.6..1.8).contains(&length), "side {side}: {length}");
            }
        }
    }

    #[test]
    fn vertices_never_overlap() {
        let star: Vec<_> = (1..60).map(|leaf| (0, leaf)).collect();
        let complete: Vec<_> = (0..9).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        let cases = [
            (60, star),
            (9, complete),
            (12, vec![]),
            (6, vec![(0, 1), (2, 3)]),
            (2, vec![]),
            (0, vec![]),
        ];
        for (vertices, edges) in cases {
            let points = positions(vertices, &edges);
            for (a, b) in (0..vertices).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(gap(points[a], points[b]) > 0.6, "{a} and {b} of {vertices}");
            }
        }
    }
}
