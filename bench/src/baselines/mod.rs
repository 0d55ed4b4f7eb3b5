//! What a programmer would write by hand, and the same moves as problems for the engine.

pub(crate) mod knight;
pub(crate) mod permutations;
pub(crate) mod queens;

use backtrail::Problem;

/// Counts by recursion over the very moves that the engine gets.
pub(crate) fn recursion<P: Problem>(problem: &mut P) -> u64 {
    let mut count = u64::from(problem.is_solution());
    for m in problem.moves() {
        if problem.make(m) {
            count += recursion(problem);
            problem.undo(m);
        }
    }
    count
}

/// The set bits of a mask, lowest first.
pub(crate) struct Bits(u64);

impl Iterator for Bits {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let bit = self.0.trailing_zeros();
        self.0 &= self.0.checked_sub(1)?;
        Some(bit)
    }
}

/// A problem whose moves are bits and are never refused, for the `backtracking` crate.
pub(crate) trait Unrefused: Problem<Move = u32> {
    fn open(&self) -> Bits;
}

pub(crate) struct ForCrate<P>(pub(crate) P);

impl<P: Unrefused> backtracking::Problem for ForCrate<P> {
    type Posibility = u32;
    type Solution = ();

    fn extend_possibilities(&self, possibilities: &mut Vec<u32>, _: &[u32]) {
        possibilities.extend(self.0.open());
    }

    fn undo(&mut self, last: &u32, _: &[u32]) {
        self.0.undo(*last);
    }

    fn what_if(&mut self, decision: u32) {
        self.0.make(decision);
    }

    fn is_solution(&self, _: &[u32]) -> Option<()> {
        self.0.is_solution().then_some(())
    }
}
