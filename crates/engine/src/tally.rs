//! Plain counting: one for each solution that the walk passes.

use crate::pool::Task;
use crate::walk::{Step, Visitor};
use crate::{Count, Meter, Observer, Problem};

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
    fn enter(&mut self, problem: &mut P, depth: usize, _: bool, _: &mut Meter) -> Step {
        if problem.is_solution() {
            self.found += 1;
            self.observer.solution(problem, depth);
        }
        Step::Descend
    }
}

impl<P: Problem, O: Observer<P>> Task<P> for Tally<O> {
    fn collect(&mut self) -> Count {
        std::mem::take(&mut self.found).into()
    }
}
