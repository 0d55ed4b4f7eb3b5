//! A plain search that runs for a budget of work, and goes on from there in its next turn.

use std::ops::Range;

use backtrail::{Reason, Run};
use backtrail_solver::Budget;

use super::{PathProblem, Stepping, move_work};

/// Why a search has paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It stands at a solution.
    Solution,
    Exhausted,
    OutOfBudget,
}

pub struct Resumable<S> {
    pub search: S,
    /// The moves made, each with its untried siblings.
    stack: Vec<(u32, Range<u32>)>,
    untried: Range<u32>,
    move_work: u64,
}

impl<S: Stepping> Resumable<S> {
    pub fn new(mut search: S, problem: &PathProblem, run: &Run) -> Self {
        search.attach(run.stop_handle());
        Self { untried: search.moves(), search, stack: Vec::new(), move_work: move_work(problem) }
    }

    /// Goes on until the work reaches `until`, skipping each node that is not `wanted`.
    pub fn advance(
        &mut self,
        until: u64,
        budget: &mut Budget,
        wanted: impl Fn(&S) -> bool,
    ) -> Result<Pause, Reason> {
        while budget.work < until {
            let (before, mut is_entered) = (self.search.work(), false);
            match self.untried.next() {
                Some(m) if !self.search.make(m) => {}
                Some(m) if !wanted(&self.search) => self.search.undo(m),
                Some(m) => {
                    let children = self.search.moves();
                    self.stack.push((m, std::mem::replace(&mut self.untried, children)));
                    is_entered = true;
                }
                None => {
                    // After a stop, moves may have been refused unexamined.
                    let Some((m, siblings)) = self.stack.pop() else {
                        return budget.run().check().map(|()| Pause::Exhausted);
                    };
                    self.search.undo(m);
                    self.untried = siblings;
                }
            }
            let work = self.search.work() - before + self.move_work / 2;
            if !is_entered {
                budget.spend(work)?;
                continue;
            }
            budget.node(work)?;
            if self.search.is_solution() {
                return Ok(Pause::Solution);
            }
        }
        Ok(Pause::OutOfBudget)
    }
}
