//! Sweeping the parts of a plan, one step at a time.

use backtrail::{Count, Reason, Run};
use backtrail_solver::StopCheck;

use super::frontier::{Distances, Level, Setback, Steps, Stride, Workers};
use super::plan::{Plan, Tally};
use super::residues::Residues;

/// All that a sweep has found and has yet to do. It is whole between any two steps, and after a
/// stop in a step that [keeps its level](Self::keeps).
pub(super) struct Sweeper {
    pub(super) plan: Plan,
    /// How far the plan's last part has come, if it is begun.
    pub(super) position: Option<Position>,
    /// The passes over that part, if its counts did not fit.
    pub(super) residues: Option<Residues>,
    /// Whether it will be saved after a stop.
    pub(super) is_saved: bool,
}

pub(super) struct Position {
    pub(super) steps_done: usize,
    pub(super) level: Level,
    /// The cycles that have been closed, by their length.
    pub(super) closed: Tally,
}

/// Stops the run, because no memory would be enough.
pub fn out_of_memory(run: &Run) -> Reason {
    run.reserve(usize::MAX).err().unwrap_or(Reason::MemoryLimit)
}

impl Sweeper {
    pub(super) fn new(plan: Plan) -> Self {
        Self { plan, position: None, residues: None, is_saved: false }
    }

    /// Whether the step from a level of so many bytes leaves that whole until the next one is.
    pub(super) fn keeps(&self, bytes: usize, run: &Run) -> bool {
        self.is_saved && bytes <= run.memory_limit() / 4
    }

    pub(super) fn is_whole(&self) -> bool {
        self.position.as_ref().is_none_or(|position| !position.level.is_spent())
    }

    /// The routes found so far: all of them once no part is left.
    pub(super) fn found(&self) -> Count {
        let Plan { parts, slack, counted, aside, .. } = &self.plan;
        let whole: Count = match (&parts[..], &self.position) {
            ([], _) => counted.values().sum(),
            ([last], Some(position)) if self.residues.is_none() => {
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
        'parts: while let Some(part) = self.plan.parts.last() {
            let shortest = part.multigraph.shortest;
            let longest = shortest.saturating_add(self.plan.slack);
            let distances = (longest > 0).then(|| Distances::new(part, &mut stop)).transpose()?;
            let steps = Steps::new(part);
            if self.position.is_none() {
                let level = Level::first(steps.live(), run)?;
                self.position = Some(Position { steps_done: 0, level, closed: Tally::new() });
            }
            let mut steps = steps.enumerate().peekable();
            while let Some((number, step)) = steps.next() {
                run.check()?;
                let step = step.map_err(|_| out_of_memory(run))?;
                let keeps_level =
                    self.position.as_ref().is_some_and(|it| self.keeps(it.level.bytes(), run));
                if let Some(position) =
                    self.position.as_mut().filter(|position| position.steps_done == number)
                {
                    let stride = Stride {
                        step: &step,
                        following: steps.peek().and_then(|(_, step)| step.as_ref().ok()),
                        longest,
                        distances: distances.as_ref().map(|distances| (distances, number)),
                        modulus: self.residues.as_ref().map(Residues::modulus),
                        keeps_level,
                    };
                    match workers.advance(&mut position.level, &mut position.closed, &stride) {
                        Ok(()) => position.steps_done += 1,
                        Err(Setback::Stopped(reason)) => return Err(reason),
                        Err(Setback::TooWide) => {
                            (self.position, self.residues) = (None, Some(Residues::new(part)));
                            workers = Workers::new(threads, run);
                            continue 'parts;
                        }
                    }
                }
                match &self.position {
                    Some(position) if position.steps_done > number + 1 => {}
                    Some(position) if position.level.states() == 0 => break,
                    Some(position) if !go_on(self, &position.level)? => return Ok(()),
                    _ => {}
                }
            }
            let mut closed =
                self.position.take().map(|position| position.closed).unwrap_or_default();
            if let Some(residues) = &mut self.residues {
                // What a pass has cached would only add to the next one's memory.
                workers = Workers::new(threads, run);
                let Some(whole) = residues.add(&closed) else { continue };
                (closed, self.residues) = (whole, None);
            }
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
