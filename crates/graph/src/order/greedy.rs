//! King's greedy ordering of a sparse matrix: next comes the candidate that reaches the fewest new
//! vertices, and of those the one that has waited longest.

use backtrail::{Outcome, Run};

/// It gives up with more candidates than this, or after so many steps.
const MOST_CANDIDATES: usize = 1024;
const MOST_STEPS: usize = 1 << 28;

/// The vertices that `is_ordered` accepts, grown from each of `seeds` in turn; `None` if the frontier
/// gets too wide. `neighbours` gives a vertex and those next to it, repeats allowed.
pub fn order<I: Iterator<Item = u32>>(
    vertices: usize,
    is_ordered: impl Fn(u32) -> bool,
    neighbours: impl Fn(u32) -> I,
    mut seeds: impl Iterator<Item = u32>,
    run: &Run,
) -> Outcome<Option<Vec<u32>>> {
    let mut growth = Growth {
        is_ordered,
        listed: neighbours,
        reached: vec![false; vertices],
        unreached: vec![None; vertices],
        candidates: Vec::new(),
        seen: vec![0; vertices],
        steps: 0,
    };
    let mut order = Vec::new();
    loop {
        let unreached = |&at: &usize| growth.unreached[growth.candidates[at] as usize];
        let Some(at) = (0..growth.candidates.len()).min_by_key(unreached) else {
            match seeds.find(|&vertex| growth.unreached[vertex as usize].is_none()) {
                Some(seed) => growth.nominate(seed),
                None => return Ok(Some(order)),
            }
            continue;
        };
        growth.steps += growth.candidates.len();
        let next = growth.candidates.remove(at);
        order.push(next);
        for vertex in growth.neighbours(next) {
            if !growth.reached[vertex as usize] {
                run.check()?;
                growth.reach(vertex);
            }
            if growth.is_hopeless() {
                return Ok(None);
            }
        }
    }
}

struct Growth<F, N> {
    is_ordered: F,
    listed: N,
    reached: Vec<bool>,
    /// For each that is or was a candidate: how many of it and its neighbours are not reached.
    unreached: Vec<Option<u32>>,
    candidates: Vec<u32>,
    /// For each vertex, the value of `steps` when it was last seen as a neighbour.
    seen: Vec<usize>,
    steps: usize,
}

impl<F: Fn(u32) -> bool, N: Fn(u32) -> I, I: Iterator<Item = u32>> Growth<F, N> {
    fn is_hopeless(&self) -> bool {
        self.candidates.len() > MOST_CANDIDATES || self.steps > MOST_STEPS
    }

    fn reach(&mut self, vertex: u32) {
        self.reached[vertex as usize] = true;
        let neighbours = self.neighbours(vertex);
        for &other in &neighbours {
            if let Some(unreached) = &mut self.unreached[other as usize] {
                *unreached -= 1;
            }
        }
        // This one gets no place of its own, so its neighbours stand in for it.
        if (self.is_ordered)(vertex) {
            self.nominate(vertex);
        } else {
            neighbours.into_iter().for_each(|other| self.nominate(other));
        }
    }

    fn nominate(&mut self, vertex: u32) {
        let is_new = (self.is_ordered)(vertex) && self.unreached[vertex as usize].is_none();
        if is_new && !self.is_hopeless() {
            let neighbours = self.neighbours(vertex).into_iter();
            let unreached = neighbours.filter(|&other| !self.reached[other as usize]).count();
            self.unreached[vertex as usize] = Some(unreached as u32);
            self.candidates.push(vertex);
        }
    }

    /// The vertex and its neighbours, once each.
    fn neighbours(&mut self, vertex: u32) -> Vec<u32> {
        self.steps += 1;
        let stamp = self.steps;
        let is_new = |&other: &u32| {
            self.steps += 1;
            std::mem::replace(&mut self.seen[other as usize], stamp) != stamp
        };
        (self.listed)(vertex).filter(is_new).collect()
    }
}
