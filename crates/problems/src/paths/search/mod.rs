//! The plain searches: one for routes, and one for tours, which visit every vertex.
//!
//! In both, the first move picks the start and each later one adds a vertex. What they offer and
//! refuse depends on the route so far alone; checkpoints and shards rely on it staying as it is.

mod ceiling;
mod gauge;
mod packed;
mod scout;
mod touring;
mod walking;

use std::sync::Arc;

use backtrail::{Outcome, Problem, Reservation, Run, Stop};

pub(super) use self::ceiling::{Blocks, Ceiling};
pub(super) use self::touring::Touring;
pub(super) use self::walking::Walking;
use super::course::Course;
use crate::family::Solution;

/// Why a move was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Visited,
    /// No goal can be reached any more.
    CutOff,
    TooLong,
    TooShort,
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

/// What the two searches have in common.
pub(super) trait Stepping: Problem<Move = u32, Solution = Solution> + Clone + Send {
    fn route(&self) -> &[u32];

    /// The vertex that a move from here leads to.
    fn target(&self, m: u32) -> u32;

    /// Why the last refused move was refused.
    fn fault(&self) -> Fault;
}

fn solution(route: &[u32]) -> Solution {
    route.iter().map(|&vertex| vertex.into()).collect()
}

/// The memory of a search's tables, held until its last clone is dropped.
type Room = Option<Arc<Reservation>>;

fn room(course: &Course, bytes_per_vertex: usize, run: &Run, threads: usize) -> Outcome<Room> {
    let bytes = (course.graph.vertices() * bytes_per_vertex).saturating_mul(threads);
    Ok(Some(Arc::new(run.reserve(bytes)?)))
}

/// Looks for a stop now and then during one move's work, which on a large maze is long.
#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    stop: Option<Stop>,
    steps: u16,
}

impl Watch {
    pub(super) fn new(stop: Stop) -> Self {
        Self { stop: Some(stop), steps: 0 }
    }

    #[inline]
    fn must_stop(&mut self) -> bool {
        self.steps = self.steps.wrapping_add(1);
        self.steps == 0 && self.stop.as_ref().is_some_and(Stop::requested)
    }
}
