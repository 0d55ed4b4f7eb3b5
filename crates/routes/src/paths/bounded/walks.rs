//! Paths that are at most three vertices longer than the shortest, without a search.
//!
//! A walk that repeats a vertex contains a cycle, and is longer than the shortest by at least that. So
//! with two to spare, every walk that never turns straight back is a path, and those have a recurrence
//! (Bass; Hashimoto). With three, the others are shortest paths with a triangle hung on, and are taken off.

use super::set::Set;
use super::twins::{Layers, Paths, Twins};

pub(super) const MOST_SPARE: usize = 3;

/// Numbers for the first vertex of each class. Sums may wrap on the way; the result fits.
#[derive(Clone)]
pub(super) struct Walks {
    /// How many of its class are left, and its neighbours that are.
    twins: Vec<u64>,
    degrees: Vec<u64>,
    /// For each of the last three lengths: the walks that end at it, and at any of its class.
    ending: [Vec<[u128; 2]>; 3],
    /// The shortest paths from the first end to it, and from it to the other.
    shortest: Vec<[u128; 2]>,
}

impl Walks {
    pub(super) fn new(vertices: usize) -> Self {
        let pairs = vec![[0; 2]; vertices];
        Self {
            twins: vec![0; vertices],
            degrees: vec![0; vertices],
            ending: [(); 3].map(|()| pairs.clone()),
            shortest: pairs,
        }
    }

    /// The number of `paths`, which have been [narrowed](Twins::narrow) with these `layers`.
    #[inline(always)]
    pub(super) fn count<const W: usize>(
        &mut self,
        graph: &Twins<W>,
        paths: &Paths<W>,
        layers: &Layers<W>,
        fewest: usize,
    ) -> u128 {
        let (Paths { ends: [from, to], within, most }, [forward, backward]) = (*paths, layers);
        let Self { twins, degrees, ending, shortest } = self;
        (within & graph.firsts).for_each(|vertex| {
            twins[vertex] = (graph.classes[vertex] & within).len();
            degrees[vertex] = (graph.neighbours[vertex] & within).len();
        });
        let (mut total, mut before) = (u128::from((from & to).len()), Set::EMPTY);
        // Each round finds the walks of `length` vertices, and adds those of one more that end well.
        for length in 1..most {
            ending.rotate_right(1);
            let [now, last, second_last] = ending;
            let active = forward[length] & backward[most + 1 - length] & graph.firsts;
            active.for_each(|vertex| {
                let (around, mut walks) = (graph.neighbours[vertex], 0u128);
                match length {
                    1 => walks = 1,
                    2 => walks = (around & from).len().into(),
                    _ => {
                        (around & before)
                            .for_each(|other| walks = walks.wrapping_add(last[other][1]));
                        if (graph.cliques & before).has(vertex) {
                            walks =
                                walks.wrapping_add(last[vertex][1].wrapping_sub(last[vertex][0]));
                        }
                        if forward[length - 2].has(vertex) {
                            let ways_back = degrees[vertex].wrapping_sub(u64::from(length > 3));
                            walks = walks.wrapping_sub(
                                second_last[vertex][0].wrapping_mul(ways_back.into()),
                            );
                        }
                    }
                }
                now[vertex] = [walks, walks.wrapping_mul(twins[vertex].into())];
                total = total.wrapping_add(now[vertex][1].wrapping_mul((around & to).len().into()));
                if !forward[length - 1].has(vertex) {
                    shortest[vertex][0] = walks;
                }
            });
            (before & to).for_each(|vertex| {
                let ways_back = degrees[vertex].wrapping_sub(u64::from(length > 2));
                total = total.wrapping_sub(last[vertex][1].wrapping_mul(ways_back.into()));
            });
            before = active;
        }
        if most - fewest == MOST_SPARE {
            total = total.wrapping_sub(self.with_triangles(graph, within, layers, fewest));
        }
        total
    }

    /// The walks that never turn straight back and are a shortest path with a triangle at one vertex.
    #[inline(always)]
    fn with_triangles<const W: usize>(
        &mut self,
        graph: &Twins<W>,
        within: Set<W>,
        [forward, backward]: &Layers<W>,
        fewest: usize,
    ) -> u128 {
        let Self { twins, shortest, .. } = self;
        let (mut total, mut later) = (0u128, Set::EMPTY);
        for length in (1..=fewest).rev() {
            let layer = forward[length] & backward[fewest + 1 - length] & graph.firsts;
            layer.for_each(|vertex| {
                let around = graph.neighbours[vertex] & within;
                let shared = |other: usize| (graph.neighbours[other] & around).len();
                let mut triangles = 0;
                (around & graph.firsts).for_each(|other| triangles += twins[other] * shared(other));
                if graph.cliques.has(vertex) {
                    triangles += (twins[vertex] - 1) * (around.len().saturating_sub(1));
                }
                // A triangle on the path's next edge turns back in two ways, and in a third is met twice.
                let (mut onward, mut on_edge) = (u128::from(length == fewest), 0u128);
                (around & later).for_each(|next| {
                    let ways = shortest[next][1].wrapping_mul(twins[next].into());
                    onward = onward.wrapping_add(ways);
                    on_edge = on_edge.wrapping_add(ways.wrapping_mul((3 * shared(next)).into()));
                });
                shortest[vertex][1] = onward;
                let into = shortest[vertex][0].wrapping_mul(twins[vertex].into());
                total = total.wrapping_add(
                    into.wrapping_mul(onward.wrapping_mul(triangles.into()).wrapping_sub(on_edge)),
                );
            });
            later = layer;
        }
        total
    }
}
