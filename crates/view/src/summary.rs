//! What a trace adds up to.

use std::fmt;

use backtrail::Reason;

use crate::Event;

/// What happened at one depth, or at all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Moves tried.
    pub tried: u64,
    /// How many of them were refused.
    pub refused: u64,
    /// Solutions found.
    pub solutions: u64,
}

impl Tally {
    /// Moves that were made.
    pub fn accepted(&self) -> u64 {
        self.tried - self.refused
    }
}

/// How a trace ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Ending {
    /// It shows the whole search.
    Complete,
    /// It reached the default size for its format.
    Cut,
    /// A limit that the caller set was reached, or the run was stopped.
    Stopped(Reason),
}

/// The figures of a trace. They cover what it shows, which is the whole search only if it is complete.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The figures for each number of moves already made, from 0.
    pub depths: Vec<Tally>,
    /// Their sum.
    pub total: Tally,
    /// How the trace ended.
    pub ending: Ending,
}

impl Summary {
    pub(crate) fn new() -> Self {
        Self { depths: vec![Tally::default()], total: Tally::default(), ending: Ending::Complete }
    }

    pub(crate) fn add(&mut self, event: &Event) {
        let (depth, tried, refused, solutions) = match *event {
            Event::Accept { depth, .. } => (depth, 1, 0, 0),
            Event::Reject { depth, .. } => (depth, 1, 1, 0),
            Event::Solution { depth } => (depth, 0, 0, 1),
            _ => return,
        };
        if self.depths.len() <= depth {
            self.depths.resize(depth + 1, Tally::default());
        }
        for tally in [&mut self.depths[depth], &mut self.total] {
            tally.tried += tried;
            tally.refused += refused;
            tally.solutions += solutions;
        }
    }

    /// Where and why the trace was cut, if it was.
    pub fn cut_notice(&self) -> Option<String> {
        let cut = format!("the trace was cut after {}", counted(self.total.tried, "attempt"));
        match &self.ending {
            Ending::Complete => None,
            Ending::Cut => Some(format!("{cut}: its default size was reached")),
            Ending::Stopped(reason) => Some(format!("{cut}: {reason}")),
        }
    }
}

/// The totals on one line: "60 attempts: 16 accepted, 44 refused; 2 solutions".
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { tried, refused, solutions } = self.total;
        let (attempts, accepted) = (counted(tried, "attempt"), self.total.accepted());
        let solutions = counted(solutions, "solution");
        let so_far = if matches!(self.ending, Ending::Complete) { "" } else { " so far" };
        write!(f, "{attempts}: {accepted} accepted, {refused} refused; {solutions}{so_far}")
    }
}

fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
