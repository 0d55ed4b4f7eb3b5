//! Counting the routes of a dense undirected graph under a bound on their length.
//!
//! What is left after a route's beginning and its end depends only on the vertices that are still within
//! reach of both, so the [search](counter) remembers its counts by those. [Twins](twins) are tried once, and
//! the last few steps of slack are [counted as walks](walks). Remembering by reach and merging twins follow
//! Kiesel and Hecher's TL;DC.

mod counter;
mod portfolio;
mod set;
#[cfg(test)]
mod tests;
mod twins;
mod walks;

use backtrail::{Count, Memo, Outcome, Run};
use backtrail_solver::Resources;
use foldhash::HashMap;

use self::counter::Growing;
pub use self::portfolio::Finish;
use self::set::Set;
use self::twins::{Paths, Twins};
use super::problem::PathProblem;
use super::query::Ends;

/// The words in a set of vertices. Only those within reach of the ends count.
const MOST_WORDS: usize = 32;
const MOST_GOALS: usize = 64;

/// A problem's routes, less their fixed ends, among the vertices that they can reach.
pub struct Bounded {
    neighbours: Vec<Vec<usize>>,
    /// For each vertex, the first of its class of twins.
    firsts: Vec<usize>,
    /// Where those paths may begin, and for each goal or free end where they may end.
    from: Vec<usize>,
    to: Vec<Vec<usize>>,
    /// The most vertices on one.
    most: usize,
    /// The routes with nothing between their ends; and the paths of one vertex, where those are no routes.
    direct: u64,
    single: u64,
}

impl Bounded {
    /// For a problem of that kind which is not too large, and has under 2^126 walks of an allowed length.
    pub fn new(problem: &PathProblem) -> Option<Self> {
        let (graph, goals) = (&*problem.graph, problem.goals());
        let bound = problem.query.max_length.filter(|&bound| bound > 1)?;
        let start = problem.start();
        let has_goals = matches!(problem.query.ends, Ends::Between { .. });
        if problem.is_directed()
            || problem.query.visit_all
            || problem.min_length > 0
            || problem.query.ends == Ends::Closed
            || has_goals
                && (!(1..=MOST_GOALS).contains(&goals.len())
                    || start.is_some_and(|start| problem.is_goal(start)))
        {
            return None;
        }
        let near = start.map(|start| graph.distances_within(&[start], &mut Default::default()));
        let is_inner = |&vertex: &u32| {
            let from_start = near.as_ref().map_or(0, |near| near[vertex as usize]);
            let to_goal = if has_goals { problem.distance(vertex) } else { 0 };
            from_start.saturating_add(to_goal) <= bound
                && Some(vertex) != start
                && !problem.is_goal(vertex)
        };
        let inner: Vec<_> =
            (0..graph.vertices() as u32).filter(is_inner).take(64 * MOST_WORDS + 1).collect();
        if inner.len() > 64 * MOST_WORDS {
            return None;
        }

        let mut goals = goals.to_vec();
        goals.sort_unstable();
        goals.dedup();
        let is_relevant =
            |vertex: &u32| is_inner(vertex) || Some(*vertex) == start || problem.is_goal(*vertex);
        let members = by_classes(&inner, |vertex| {
            graph.neighbours(vertex).iter().copied().filter(is_relevant).collect()
        });
        let numbers: HashMap<_, _> =
            members.iter().enumerate().map(|(number, member)| (member.1, number)).collect();
        let around = |vertex: u32| -> Vec<_> {
            graph
                .neighbours(vertex)
                .iter()
                .filter_map(|other| numbers.get(other).copied())
                .collect()
        };
        let all = || Vec::from_iter(0..members.len());
        let bounded = Self {
            neighbours: members.iter().map(|member| around(member.1)).collect(),
            firsts: members.iter().map(|member| numbers[&member.0]).collect(),
            from: start.map_or_else(all, around),
            to: if has_goals {
                goals.iter().map(|&goal| around(goal)).collect()
            } else {
                vec![all()]
            },
            most: bound as usize + 1 - usize::from(start.is_some()) - usize::from(has_goals),
            direct: goals
                .iter()
                .filter(|goal| start.is_some_and(|start| graph.neighbours(start).contains(goal)))
                .count() as u64,
            single: if start.is_none() { members.len() as u64 } else { 0 },
        };
        bounded.has_few_walks().then_some(bounded)
    }

    fn has_few_walks(&self) -> bool {
        let mut walks = vec![self.to.len() as f64; self.neighbours.len()];
        let mut total = 0.0;
        (0..self.most.min(self.neighbours.len())).all(|_| {
            total += walks.iter().sum::<f64>();
            walks = self
                .neighbours
                .iter()
                .map(|around| around.iter().map(|&other| walks[other]).sum())
                .collect();
            total < 2f64.powi(126)
        })
    }

    /// Whether it has hubs or many edges. In a board or a maze, few routes leave the same vertices.
    pub fn is_dense(&self) -> bool {
        let degrees = self.neighbours.iter().map(Vec::len);
        degrees.clone().any(|degree| degree > 8)
            || degrees.sum::<usize>() > 5 * self.neighbours.len()
    }

    /// About the nanoseconds that a node takes.
    fn node_time(&self) -> u64 {
        1000 + 20 * self.neighbours.len() as u64
    }

    /// Counts, with the `memo` of any earlier attempts. A stop gives a lower bound.
    pub fn count(
        &self,
        problem: &PathProblem,
        memo: &Memo,
        resources: Resources,
    ) -> Outcome<Count, Count> {
        let count = match self.neighbours.len().div_ceil(64) {
            0..=1 => Self::count_in::<1>,
            2 => Self::count_in::<2>,
            3..=4 => Self::count_in::<4>,
            5..=12 => Self::count_in::<12>,
            _ => Self::count_in::<MOST_WORDS>,
        };
        let routes = |paths: &Count| {
            let paths = paths.to_u128().expect("the walks are fewer");
            problem.undoubled(Count::from_u128(
                (paths + u128::from(self.direct)).saturating_sub(self.single.into()),
            ))
        };
        count(self, memo, resources).map(|paths| routes(&paths)).map_err(|stopped| {
            let partial = routes(&stopped.partial);
            stopped.with(partial)
        })
    }

    fn count_in<const W: usize>(&self, memo: &Memo, resources: Resources) -> Outcome<Count, Count> {
        let set = |vertices: &[usize]| Set::<W>::of(vertices.iter().copied());
        let (within, most) =
            (Set::of(0..self.neighbours.len()), self.most.min(self.neighbours.len()).max(1));
        let questions =
            self.to.iter().map(|to| Paths { ends: [set(&self.from), set(to)], within, most });
        let graph = Twins::new(&self.neighbours, &self.firsts);
        resources.search(Growing::new(graph, questions.collect(), memo.clone())).count_tuned()
    }

    /// A memo that leaves half of the memory to other methods.
    pub fn memo(run: &Run) -> Memo {
        Memo::with_limit(run, run.memory_limit() / 2)
    }
}

/// Each vertex after the first of its twins, sorted.
fn by_classes(vertices: &[u32], neighbours: impl Fn(u32) -> Vec<u32>) -> Vec<(u32, u32)> {
    // No vertex has both a twin that it is adjacent to and one that it is not.
    let mut firsts = [(); 2].map(|()| HashMap::<Vec<u32>, u32>::default());
    let with_first = |&vertex: &u32| {
        let mut around = neighbours(vertex);
        let [apart, adjacent] = firsts.each_mut().map(|firsts| {
            around.sort_unstable();
            let first = *firsts.entry(around.clone()).or_insert(vertex);
            around.push(vertex);
            first
        });
        (apart.min(adjacent), vertex)
    };
    let mut members: Vec<_> = vertices.iter().map(with_first).collect();
    members.sort_unstable();
    members
}
