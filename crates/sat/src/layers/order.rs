//! Orders of the variables that keep few of them on the frontier, by beam search.
//!
//! The frontier of a prefix is the vertices outside it that have a neighbour within.

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_solver::Budget;
use backtrail_solver::word::mix;
use foldhash::{HashSet, HashSetExt};

/// No count gets through a frontier wider than this.
const WIDEST: usize = 400;

#[derive(Clone)]
struct Prefix {
    /// A bit for each vertex in it or on its frontier.
    reached: Vec<u64>,
    /// In the order in which they came, each with how many of its neighbours are not reached.
    frontier: Vec<(u32, u32)>,
    hash: u64,
    /// About how many states it has had.
    cost: f64,
    /// Its last step in the history.
    step: usize,
}

impl Prefix {
    fn is_reached(&self, vertex: u32) -> bool {
        self.reached[vertex as usize / 64] >> (vertex % 64) & 1 == 1
    }

    /// Returns the work.
    fn reach(&mut self, vertex: u32, graph: &Graph) -> usize {
        self.reached[vertex as usize / 64] |= 1 << (vertex % 64);
        let neighbours = graph.neighbours(vertex);
        for (other, outside) in &mut self.frontier {
            *outside -= u32::from(*outside > 0 && neighbours.binary_search(other).is_ok());
        }
        let outside = neighbours.iter().filter(|&&other| !self.is_reached(other)).count();
        self.frontier.push((vertex, outside as u32));
        2 * self.frontier.len() + neighbours.len()
    }
}

/// The best of `width` orders that are grown side by side; `None` if the frontier gets too wide. The
/// graph's lists are sorted.
pub(super) fn beam(
    graph: &Graph,
    width: usize,
    budget: &mut Budget,
) -> Result<Option<Vec<u32>>, Reason> {
    let (mut order, mut reached) = (Vec::new(), vec![0; graph.vertices().div_ceil(64)]);
    let mut stamps = vec![0; graph.vertices()];
    for vertex in 0..graph.vertices() as u32 {
        if stamps[vertex as usize] > 0 {
            continue;
        }
        // The last vertex that a breadth-first search meets is far from the middle.
        let mut component = vec![vertex];
        for stamp in 1..=2 {
            component.drain(..component.len() - 1);
            stamps[component[0] as usize] = stamp;
            for at in 0.. {
                let Some(neighbours) = component.get(at).map(|&it| graph.neighbours(it)) else {
                    break;
                };
                budget.tick(4 + neighbours.len())?;
                let is_new =
                    |it: &&u32| std::mem::replace(&mut stamps[**it as usize], stamp) < stamp;
                component.extend(neighbours.iter().filter(is_new));
            }
        }
        let Some(own) = grow(graph, &component, width, &mut reached, budget)? else {
            return Ok(None);
        };
        order.extend(own);
    }
    Ok(Some(order))
}

/// Orders one component, after those that have been `reached`.
fn grow(
    graph: &Graph,
    component: &[u32],
    width: usize,
    reached: &mut Vec<u64>,
    budget: &mut Budget,
) -> Result<Option<Vec<u32>>, Reason> {
    let width = if component.len() < 16 { 1 } else { width };
    let _memory = budget.run().reserve(width * (16 * component.len() + 16 * reached.len()))?;
    let reached_before = std::mem::take(reached);
    let empty =
        Prefix { reached: reached_before, frontier: Vec::new(), hash: 0, cost: 0.0, step: 0 };
    let mut beam = vec![empty; width.min(component.len())];
    let stride = component.len() / beam.len();
    for (prefix, &start) in beam.iter_mut().zip(component.iter().rev().step_by(stride)) {
        prefix.reach(start, graph);
    }
    // Each step's vertex, and the step before it.
    let (mut history, mut choices, mut seen) = (vec![(0, 0)], Vec::new(), HashSet::new());
    for _ in 0..component.len() {
        choices.clear();
        for (parent, prefix) in beam.iter().enumerate() {
            budget.tick(8 * prefix.frontier.len())?;
            // A vertex that adds nothing to the frontier may as well come next.
            let free = prefix.frontier.iter().position(|&(_, outside)| outside == 0);
            let places = free.map_or(0..prefix.frontier.len(), |free| free..free + 1);
            choices.extend(places.map(|place| {
                let size = prefix.frontier.len() + prefix.frontier[place].1 as usize;
                (size, prefix.cost.to_bits(), parent, place)
            }));
        }
        if choices.len() > 4 * width {
            choices.select_nth_unstable(4 * width);
            choices.truncate(4 * width);
        }
        choices.sort_unstable();
        seen.clear();
        choices.retain(|&(size, _, parent, place)| {
            let hash = beam[parent].hash ^ mix(0, beam[parent].frontier[place].0.into());
            size <= WIDEST && seen.len() < width && seen.insert(hash)
        });
        if choices.is_empty() {
            return Ok(None);
        }
        let mut uses = vec![0; beam.len()];
        choices.iter().for_each(|&(_, _, parent, _)| uses[parent] += 1);
        let mut parents: Vec<_> = beam.drain(..).map(Some).collect();
        for &(size, _, parent, place) in &choices {
            uses[parent] -= 1;
            let prefix =
                if uses[parent] == 0 { parents[parent].take() } else { parents[parent].clone() };
            let Some(mut prefix) = prefix else { continue };
            let ((vertex, _), mut work) = (prefix.frontier.remove(place), 48);
            for &other in graph.neighbours(vertex) {
                work += if prefix.is_reached(other) { 1 } else { prefix.reach(other, graph) };
            }
            budget.tick(work + if width > 1 { prefix.reached.len() / 4 } else { 0 })?;
            history.push((vertex, prefix.step));
            prefix.hash ^= mix(0, vertex.into());
            prefix.cost += (size as f64 / 2.0).exp2();
            prefix.step = history.len() - 1;
            beam.push(prefix);
        }
    }
    let best = beam.swap_remove(0);
    *reached = best.reached;
    let steps = std::iter::successors(Some(history[best.step]), |step| Some(history[step.1]));
    let mut order: Vec<_> = steps.take(component.len()).map(|step| step.0).collect();
    order.reverse();
    Ok(Some(order))
}
