//! Sweeping the parts of a plan, one step at a time.

use backtrail::{Count, Reason, Run};

use super::frontier::{Distances, Level, Steps, Workers};
use super::plan::{Plan, Tally};
use crate::stop_check::StopCheck;

/// All that a sweep has found and has yet to do. It is whole between any two steps, and after a stop.
pub(super) struct Sweeper {
    pub(super) plan: Plan,
    /// How far the plan's last part has come, if it is begun.
    pub(super) position: Option<Position>,
}

pub(super) struct Position {
    pub(super) steps_done: usize,
    pub(super) level: Level,
    /// The cycles that have been closed, by their length.
    pub(super) closed: Tally,
}

/// Stops the run, because no memory would be enough.
pub(crate) fn out_of_memory(run: &Run) -> Reason {
    run.reserve(usize::MAX).err().unwrap_or(Reason::MemoryLimit)
}

impl Sweeper {
    pub(super) fn new(plan: Plan) -> Self {
        Self { plan, position: None }
    }

    /// The routes found so far: all of them once no part is left.
    pub(super) fn found(&self) -> Count {
        let Plan { parts, slack, counted, aside, .. } = &self.plan;
        let whole: Count = match (&parts[..], &self.position) {
            ([], _) => counted.values().sum(),
            ([last], Some(position)) => {
                product(counted, &position.closed, last.multigraph.shortest, *slack).values().sum()
            }
            _ => Count::ZERO,
        };
        whole + aside
    }

    /// Sweeps to the end, or until `go_on`, which is asked after each step, says no.
    pub(super) fn sweep(
        &mut self,
        threads: usize,
        run: &Run,
        mut go_on: impl FnMut(&Self, &Level) -> Result<bool, Reason>,
    ) -> Result<(), Reason> {
        let (mut workers, mut stop) = (Workers::new(threads, run), StopCheck::new(run));
        while let Some(part) = self.plan.parts.last() {
            let shortest = part.multigraph.shortest;
            let longest = shortest.saturating_add(self.plan.slack);
            let distances = (longest > 0).then(|| Distances::new(part, &mut stop)).transpose()?;
            let steps = Steps::new(part);
            if self.position.is_none() {
                let level = Level::first(steps.live(), run)?;
                self.position = Some(Position { steps_done: 0, level, closed: Tally::new() });
            }
            for (number, step) in steps.enumerate() {
                run.check()?;
                let step = step.map_err(|_| out_of_memory(run))?;
                if let Some(position) =
                    self.position.as_mut().filter(|position| position.steps_done == number)
                {
                    let distances = distances.as_ref().map(|distances| (distances, number));
                    workers.advance(
                        &mut position.level,
                        &mut position.closed,
                        &step,
                        longest,
                        distances,
                    )?;
                    position.steps_done += 1;
                }
                match &self.position {
                    Some(position) if position.steps_done > number + 1 => {}
                    Some(position) if position.level.states() == 0 => break,
                    Some(position) if !go_on(self, &position.level)? => return Ok(()),
                    _ => {}
                }
            }
            let closed = self.position.take().map(|position| position.closed).unwrap_or_default();
            self.plan.counted = product(&self.plan.counted, &closed, shortest, self.plan.slack);
            self.plan.parts.pop();
            if self.plan.counted.is_empty() {
                self.plan.parts.clear();
            }
        }
        Ok(())
    }
}

/// Extends the routes of `counted` by the cycles of a part, within the slack.
fn product(counted: &Tally, closed: &Tally, shortest: u32, slack: u32) -> Tally {
    let mut product = Tally::new();
    for (&length, cycles) in closed {
        let extra = length.saturating_sub(shortest);
        let Some(room) = slack.checked_sub(extra) else { break };
        for (used, routes) in counted.range(..=room) {
            *product.entry(used + extra).or_default() += routes.clone() * cycles;
        }
    }
    product
}
