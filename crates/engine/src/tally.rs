//! Plain counting: one for each solution that the walk passes.

use crate::meter::SolutionPace;
use crate::pool::Task;
use crate::walk::{Step, Visitor};
use crate::{Count, Observer, Problem};

pub(crate) struct Tally<O> {
    /// Emptied after each slice, long before it could overflow.
    found: u64,
    observer: O,
}

impl<O> Tally<O> {
    pub(crate) fn new(observer: O) -> Self {
        Self { found: 0, observer }
    }
}

impl<P: Problem, O: Observer<P>> Visitor<P> for Tally<O> {
    type Observer = O;

    #[inline]
    fn observer(&mut self) -> &mut O {
        &mut self.observer
    }

    #[inline]
    fn enter(&mut self, problem: &mut P, depth: usize, _: bool, _: &mut bool) -> Step {
        if problem.is_solution() {
            self.found += 1;
            self.observer.solution(problem, depth);
        }
        Step::Descend
    }
}

impl<O> Task for Tally<O> {
    fn collect(&mut self) -> Count {
        std::mem::take(&mut self.found).into()
    }
}

/// Counts those of the solutions that a listing would give which pass a test.
pub(crate) struct Sieve<F> {
    keeps: F,
    tally: Tally<()>,
    pace: SolutionPace,
}

impl<F> Sieve<F> {
    pub(crate) fn new(keeps: F) -> Self {
        Self { keeps, tally: Tally::new(()), pace: SolutionPace::new() }
    }
}

impl<P: Problem, F: Fn(P::Solution) -> bool> Visitor<P> for Sieve<F> {
    type Observer = ();

    #[inline]
    fn observer(&mut self) -> &mut () {
        &mut self.tally.observer
    }

    #[inline]
    fn enter(&mut self, problem: &mut P, _: usize, _: bool, is_slow: &mut bool) -> Step {
        if problem.is_hopeless() {
            return Step::Skip;
        } else if problem.is_solution() {
            self.tally.found += u64::from((self.keeps)(problem.solution()));
            *is_slow = self.pace.is_due();
        }
        Step::Descend
    }
}

impl<F> Task for Sieve<F> {
    fn collect(&mut self) -> Count {
        self.tally.collect()
    }
}
