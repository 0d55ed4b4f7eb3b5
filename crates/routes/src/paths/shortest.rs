//! Counting the shortest routes, one distance from the goal at a time.
//!
//! A shortest route comes one move nearer at each step, so the routes into a vertex are the sum of
//! those into its neighbours one move further out. Only two layers of counts are held.

use backtrail::{Count, Meter, Outcome, Run};

use super::problem::PathProblem;

const NO_PLACE: u32 = u32::MAX;

/// Vertices at one distance, with `width` words of count for each, the lowest first.
#[derive(Default)]
struct Layer {
    vertices: Vec<u32>,
    words: Vec<u64>,
    width: usize,
}

/// The number of shortest routes from `start`, from which a goal can be reached.
pub fn count(problem: &PathProblem, start: u32, run: &Run) -> Outcome<Count> {
    let table = size_of::<u32>() * problem.graph.vertices();
    let (mut memory, mut meter) = (run.reserve(table)?, Meter::new(run));
    let mut places = vec![NO_PLACE; problem.graph.vertices()];
    let mut layer = Layer { vertices: vec![start], words: vec![1], width: 1 };
    let mut next = Layer::default();

    for distance in (0..problem.distance(start)).rev() {
        let nearer = |from| {
            problem
                .graph
                .neighbours(from)
                .iter()
                .filter(move |&&to| problem.distance(to) == distance)
        };
        next.vertices.clear();
        for &to in layer.vertices.iter().flat_map(|&from| nearer(from)) {
            if places[to as usize] == NO_PLACE {
                places[to as usize] = next.vertices.len() as u32;
                next.vertices.push(to);
            }
        }
        // Fewer than 2^32 counts meet in a sum, so half a word of room on top is enough.
        let is_tight =
            layer.words.chunks(layer.width).any(|count| count[layer.width - 1] >> 32 != 0);
        next.width = layer.width + usize::from(is_tight);
        let words = next.vertices.len() * next.width;
        let needed = table + size_of::<u64>() * (layer.words.len() + words);
        if needed > memory.bytes() {
            memory.resize(needed)?;
        }
        next.words.clear();
        next.words.resize(words, 0);

        for (&from, count) in layer.vertices.iter().zip(layer.words.chunks(layer.width)) {
            for &to in nearer(from) {
                add(
                    &mut next.words[places[to as usize] as usize * next.width..][..next.width],
                    count,
                );
            }
            if !meter.tick(1) {
                run.check()?;
            }
        }
        std::mem::swap(&mut layer, &mut next);
    }
    Ok(layer.words.chunks(layer.width).map(Count::from_words).sum())
}

/// `sum` is as wide as `term`, or a word wider, and has room for the result.
#[inline]
fn add(sum: &mut [u64], term: &[u64]) {
    let mut carry = 0;
    for (word, &other) in sum.iter_mut().zip(term) {
        let total = u128::from(*word) + u128::from(other) + u128::from(carry);
        (*word, carry) = (total as u64, (total >> 64) as u64);
    }
    if let Some(top) = sum.get_mut(term.len()) {
        *top += carry;
    }
}
