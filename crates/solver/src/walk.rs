//! A depth-first search that runs for a turn, and goes on from there in its next.

use backtrail::{Problem, Reason, Run};

use crate::Budget;

/// A search that counts its own work.
pub trait Working: Problem {
    /// All of it so far.
    fn work(&self) -> u64;
}

/// Why a walk has paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It stands at a solution.
    Solution,
    Exhausted,
    OutOfBudget,
}

type Untried<P> = <<P as Problem>::Moves as IntoIterator>::IntoIter;

pub struct Walk<P: Problem> {
    pub search: P,
    /// The moves made, each with its untried siblings.
    stack: Vec<(P::Move, Untried<P>)>,
    untried: Untried<P>,
    is_at_unseen_solution: bool,
    /// How much of the search's work has been booked, and what each step takes besides.
    booked: u64,
    step_work: u64,
}

impl<P: Working> Walk<P> {
    pub fn new(mut search: P, step_work: u64, run: &Run) -> Self {
        search.attach(run.stop_handle());
        let (untried, is_at_unseen_solution) = (search.moves().into_iter(), search.is_solution());
        Self { search, stack: Vec::new(), untried, is_at_unseen_solution, booked: 0, step_work }
    }

    /// Goes on to the next solution, unless the work reaches `until` first.
    pub fn advance(&mut self, until: u64, budget: &mut Budget) -> Result<Pause, Reason> {
        self.advance_through(|search| !search.is_hopeless(), until, budget)
    }

    /// The same, through only the nodes that are `wanted`.
    pub fn advance_through(
        &mut self,
        wanted: impl Fn(&mut P) -> bool,
        until: u64,
        budget: &mut Budget,
    ) -> Result<Pause, Reason> {
        if std::mem::take(&mut self.is_at_unseen_solution) {
            return Ok(Pause::Solution);
        }
        while budget.work < until {
            let mut is_entered = false;
            match self.untried.next() {
                Some(m) if !self.search.make(m) => budget.refuse()?,
                Some(m) if !wanted(&mut self.search) => self.search.undo(m),
                Some(m) => {
                    let children = self.search.moves().into_iter();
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
            let before = std::mem::replace(&mut self.booked, self.search.work());
            let work = self.booked - before + self.step_work;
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
