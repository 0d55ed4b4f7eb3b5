//! When the search starts again from the root, and how it decides until the next time.

use backtrail_solver::Tuning;

/// Conflicts in the shortest run.
const UNIT: Tuning<u64> = Tuning::new(64).in_tests(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// By the model's stages.
    Guided,
    /// By activity, towards the best solution so far.
    NearBest,
    /// By activity, towards the values last held.
    Free,
}

/// Runs follow Luby's sequence, and the modes share the work between them.
pub(super) struct Restarts {
    mode: Mode,
    /// For each mode: its share, the work that it has had, and Knuth's pair for its place in the sequence.
    modes: [(u64, u64, (u64, u64)); 3],
    /// The work at which this run began, and the conflicts that it has left.
    began: u64,
    left: u64,
}

impl Restarts {
    /// `is_guided` says whether the model has stages of its own.
    pub(super) fn new(is_guided: bool) -> Self {
        let modes = [if is_guided { 3 } else { 1 }, 4, 4].map(|share| (share, 0, (1, 1)));
        Self { mode: Mode::Guided, modes, began: 0, left: UNIT.get() }
    }

    pub(super) fn mode(&self) -> Mode {
        self.mode
    }

    pub(super) fn note_conflict(&mut self) {
        self.left = self.left.saturating_sub(1);
    }

    pub(super) fn is_due(&self) -> bool {
        self.left == 0
    }

    pub(super) fn begin(&mut self, work: u64) {
        self.modes[self.mode as usize].1 += work - std::mem::replace(&mut self.began, work);
        let all = [Mode::Guided, Mode::NearBest, Mode::Free].into_iter();
        let neediest =
            all.min_by_key(|&mode| self.modes[mode as usize].1 / self.modes[mode as usize].0);
        self.mode = neediest.unwrap_or(Mode::Free);
        let (count, length) = &mut self.modes[self.mode as usize].2;
        self.left = UNIT.get() * *length;
        (*count, *length) = if *count & count.wrapping_neg() == *length {
            (*count + 1, 1)
        } else {
            (*count, 2 * *length)
        };
    }
}
