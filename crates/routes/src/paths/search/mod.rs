//! The plain searches: one for routes, and one for tours, which visit every vertex.
//!
//! In both, the first move picks the start and each later one adds a vertex. What they offer and
//! refuse depends on the route so far alone; checkpoints and shards rely on it staying as it is.

mod distance;
mod packed;
mod priced;
mod reachability;
mod totals;
mod touring;
mod upper_bound;
mod walking;

use std::ops::Range;
use std::sync::Arc;

use backtrail::{Outcome, Problem, Reservation, Run};
use backtrail_solver::walk::{Walk, Working};
use backtrail_solver::{Solution, StopCheck};

pub use self::priced::Priced;
pub use self::totals::Totals;
pub use self::touring::Touring;
pub(crate) use self::upper_bound::UpperBound;
pub use self::walking::Walking;
use super::problem::PathProblem;

/// Why a move was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Visited,
    /// No goal can be reached any more.
    CutOff,
    TooLong,
    TooShort,
    /// The optimum is out of reach.
    TooCostly,
    /// This vertex could never be entered.
    Stranded(u32),
    /// This vertex could be entered but not left, and a tour may not end there.
    DeadEnd(u32),
    /// Both vertices could be entered but not left.
    TwoDeadEnds(u32, u32),
    /// The move enters a dead end before the tour is complete.
    EndsEarly,
    /// No vertex is left at which the tour may end.
    NoEnd,
    /// The colours that the moves alternate between do not come out even.
    Colours,
}

/// What the two searches have in common. Their work is that of the passes over the graph that some moves take.
pub trait Stepping:
    Problem<Move = u32, Moves = Range<u32>, Solution = Solution> + Working + Clone + Send
{
    fn route(&self) -> &[u32];

    /// The vertex that a move from here leads to.
    fn target(&self, m: u32) -> u32;

    /// Why the last refused move was refused.
    fn fault(&self) -> Fault;

    /// For a move that is too costly: the route's cost with it, and the least that a whole route would then
    /// cost, unless there would be none.
    fn overrun(&self, _m: u32) -> Option<[i128; 2]> {
        None
    }
}

/// The work of a move that takes no pass over the graph.
pub(crate) fn move_work(problem: &PathProblem) -> u64 {
    8 + (problem.graph.size() / problem.graph.vertices()) as u64 / 2
}

/// A move's work is booked half as it is made, and half as it is undone.
pub fn walk<S: Working>(search: S, problem: &PathProblem, run: &Run) -> Walk<S> {
    Walk::new(search, move_work(problem) / 2, run)
}

pub fn solution(route: &[u32]) -> Solution {
    route.iter().map(|&vertex| vertex.into()).collect()
}

/// The memory of a search's tables, held until its last clone is dropped.
type Room = Option<Arc<Reservation>>;

fn room(
    problem: &PathProblem,
    bytes_per_vertex: usize,
    run: &Run,
    threads: usize,
) -> Outcome<Room> {
    let bytes = (problem.graph.vertices() * bytes_per_vertex).saturating_mul(threads);
    Ok(Some(Arc::new(run.reserve(bytes)?)))
}
