//! Watching a search, step by step.

use crate::Problem;

/// Hears of every step of a search on one thread. Methods left out cost nothing.
///
/// `depth` is the number of moves made before the move in question; for a solution, the number of
/// its moves. See [`Search::observe`](crate::Search::observe).
#[allow(unused_variables)]
pub trait Observer<P: Problem> {
    /// `m` is about to be tried.
    #[inline]
    fn attempt(&mut self, problem: &P, m: P::Move, depth: usize) {}

    /// `m` has been made.
    #[inline]
    fn accept(&mut self, problem: &P, m: P::Move, depth: usize) {}

    /// `m` has been refused.
    #[inline]
    fn reject(&mut self, problem: &P, m: P::Move, depth: usize) {}

    /// `m` has been taken back.
    #[inline]
    fn undo(&mut self, problem: &P, m: P::Move, depth: usize) {}

    /// The problem stands at a solution.
    #[inline]
    fn solution(&mut self, problem: &P, depth: usize) {}
}

impl<P: Problem> Observer<P> for () {}

impl<P: Problem, O: Observer<P>> Observer<P> for &mut O {
    #[inline]
    fn attempt(&mut self, problem: &P, m: P::Move, depth: usize) {
        (**self).attempt(problem, m, depth);
    }

    #[inline]
    fn accept(&mut self, problem: &P, m: P::Move, depth: usize) {
        (**self).accept(problem, m, depth);
    }

    #[inline]
    fn reject(&mut self, problem: &P, m: P::Move, depth: usize) {
        (**self).reject(problem, m, depth);
    }

    #[inline]
    fn undo(&mut self, problem: &P, m: P::Move, depth: usize) {
        (**self).undo(problem, m, depth);
    }

    #[inline]
    fn solution(&mut self, problem: &P, depth: usize) {
        (**self).solution(problem, depth);
    }
}
