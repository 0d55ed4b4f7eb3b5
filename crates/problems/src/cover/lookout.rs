//! Noticing a stop where one move may cost a million times another.
//!
//! The engine spaces its looks at the clock by what recent nodes cost, which is too far apart when
//! cheap nodes are followed by dear ones. This goes by the work done.

use backtrail::Stop;

const STEPS_BETWEEN_LOOKS: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Lookout {
    pub(super) stop: Option<Stop>,
    steps: usize,
}

impl Lookout {
    #[inline]
    pub(super) fn add(&mut self, steps: usize) {
        self.steps += steps;
    }

    /// Whether every move is to be refused from now on.
    #[inline]
    pub(super) fn is_stopped(&mut self) -> bool {
        if self.steps >= STEPS_BETWEEN_LOOKS && !self.stop.as_ref().is_some_and(Stop::requested) {
            self.steps = 0;
        }
        self.steps >= STEPS_BETWEEN_LOOKS
    }
}
