//! The plain search as a walk that can pause, and that a guide can keep out of empty subtrees.

use backtrail::{Meter, Problem, Reason, Reservation, Run};

use super::{EdgeSearch, Guide, Move};
use crate::subgraphs::wanted::Wanted;

/// Nanoseconds in a unit of the search's work, and its work for a move.
const WORK_TIME: f64 = 3.0;
const MOVE_WORK: u64 = 8;

pub enum Event {
    /// The search stands at one.
    Solution,
    Paused,
    Finished,
}

enum Next {
    Enter,
    Try(Move),
    Back,
}

pub struct Walk<'a> {
    pub search: EdgeSearch<'a>,
    pub guide: Option<Box<dyn Guide + 'a>>,
    path: Vec<Move>,
    next: Next,
    meter: Meter,
    _memory: Reservation,
}

impl<'a> Walk<'a> {
    pub fn new(wanted: &'a Wanted, run: &Run) -> Result<Self, Reason> {
        let _memory = run.reserve(EdgeSearch::bytes(wanted))?;
        let (mut search, meter) = (EdgeSearch::new(wanted, true), Meter::new(run));
        search.attach(run.stop_handle());
        Ok(Self { search, guide: None, path: Vec::new(), next: Next::Enter, meter, _memory })
    }

    /// Takes a guide that is never in doubt, in place of the search's own pruning.
    pub fn rely_on(&mut self, guide: impl Guide + 'a) {
        self.guide = Some(Box::new(guide));
        self.search.prune = false;
    }

    /// Its work so far, in nanoseconds of a typical core.
    pub fn spent(&self) -> f64 {
        self.search.work as f64 * WORK_TIME
    }

    /// Whether the root's own bound leaves room for a solution within the search's ceiling.
    pub fn has_hope(&mut self) -> bool {
        let mut root = EdgeSearch::new(self.search.wanted, false);
        root.ceiling = self.search.ceiling;
        let has_hope = root.obstacle.is_none() && root.look_ahead(true).is_ok();
        self.search.work += root.work + root.choices.len() as u64;
        has_hope
    }

    /// Goes on to the next solution, unless it has [spent](Self::spent) its `budget` first.
    pub fn resume(&mut self, budget: f64) -> Result<Event, Reason> {
        let after = |m: Move| {
            if m.is_taken { Next::Try(Move { is_taken: false, ..m }) } else { Next::Back }
        };
        while self.spent() <= budget {
            match self.next {
                Next::Enter => match self.search.next_edge() {
                    Some(edge) => self.next = Next::Try(Move { edge, is_taken: true }),
                    None => {
                        self.next = Next::Back;
                        if self.search.is_solution() {
                            return Ok(Event::Solution);
                        }
                    }
                },
                Next::Try(m) => self.next = if self.make(m)? { Next::Enter } else { after(m) },
                Next::Back => {
                    let Some(m) = self.path.pop() else { return Ok(Event::Finished) };
                    self.search.undo(m);
                    self.next = after(m);
                }
            }
        }
        Ok(Event::Paused)
    }

    fn make(&mut self, m: Move) -> Result<bool, Reason> {
        self.search.work += MOVE_WORK;
        let mut is_made = self.search.make(m);
        // A move may have been refused only because the run has stopped.
        if !is_made && self.search.stop.is_due() {
            self.meter.run().check()?;
        }
        if is_made && let Some(guide) = &mut self.guide {
            is_made = guide.allows(&mut self.search, m)?;
            if !is_made {
                self.search.undo(m);
            }
        }
        self.path.extend(is_made.then_some(m));
        let goes_on = if is_made { self.meter.tick(1) } else { self.meter.refuse() };
        if goes_on { Ok(is_made) } else { self.meter.run().check().map(|()| is_made) }
    }
}
