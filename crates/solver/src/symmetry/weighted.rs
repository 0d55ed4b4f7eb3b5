//! Several counters as one, each with a weight. The root has a child for each.

use backtrail::{Approach, Count, Counter, Decision, Memo, Meter, Problem, Run, Stop};

/// The variable whose value is the number of a case.
const CASE: i64 = i64::MAX;

#[derive(Clone)]
pub struct Weighted<C> {
    cases: Vec<(u64, C)>,
    current: Option<usize>,
    /// What was assumed of the case's number.
    assumed: Vec<Decision>,
}

#[derive(Clone, Copy)]
pub enum Move<M> {
    Case(usize),
    Within(M),
}

impl<C> Weighted<C> {
    /// `counter` makes the counter of each case, which are given with their weights, the heaviest last.
    pub fn new<T, E>(
        cases: impl ExactSizeIterator<Item = (u64, T)>,
        run: &Run,
        counter: impl Fn(T, Memo) -> Result<C, E>,
    ) -> Result<Self, E> {
        // A memo outlives its case, and must leave room for the last.
        let number = cases.len();
        let share =
            |at| if at + 1 < number { run.memory_limit() / (2 * number) } else { usize::MAX };
        let cases = cases.enumerate().map(|(at, (weight, case))| {
            Ok((weight, counter(case, Memo::with_limit(run, share(at)))?))
        });
        Ok(Self { cases: cases.collect::<Result<_, E>>()?, current: None, assumed: Vec::new() })
    }

    fn counter(&mut self) -> Option<&mut C> {
        Some(&mut self.cases[self.current?].1)
    }
}

impl<C: Problem> Problem for Weighted<C> {
    type Move = Move<C::Move>;
    type Moves = Vec<Self::Move>;
    type Solution = ();

    fn moves(&mut self) -> Self::Moves {
        match self.counter() {
            Some(counter) => counter.moves().into_iter().map(Move::Within).collect(),
            None => (0..self.cases.len()).map(Move::Case).collect(),
        }
    }

    fn make(&mut self, m: Self::Move) -> bool {
        match m {
            Move::Case(case) => {
                let is_allowed = self.assumed.iter().all(|decision| decision.allows(case as i64));
                self.current = is_allowed.then_some(case);
                is_allowed
            }
            Move::Within(m) => self.counter().is_some_and(|counter| counter.make(m)),
        }
    }

    fn undo(&mut self, m: Self::Move) {
        match (m, self.counter()) {
            (Move::Within(m), Some(counter)) => counter.undo(m),
            _ => self.current = None,
        }
    }

    fn is_solution(&self) -> bool {
        self.current.is_some_and(|case| self.cases[case].1.is_solution())
    }

    fn solution(&self) {}

    fn attach(&mut self, stop: Stop) {
        self.cases.iter_mut().for_each(|case| case.1.attach(stop.clone()));
    }

    fn decision_of(&mut self, m: Self::Move) -> Option<Decision> {
        match m {
            Move::Case(case) => Some(Decision::new(CASE, case as i64..=case as i64)),
            Move::Within(m) => self.counter()?.decision_of(m),
        }
    }

    fn assume(&mut self, decisions: &[Decision]) -> bool {
        let (own, others): (_, Vec<_>) = decisions.iter().partition(|it| it.variable == CASE);
        self.assumed = own;
        self.cases.iter_mut().all(|case| case.1.assume(&others))
    }
}

impl<C: Counter> Counter for Weighted<C> {
    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        let Some(case) = self.current else { return Count::ZERO };
        let (weight, counter) = &mut self.cases[case];
        counter.count_subtree(meter) * *weight
    }

    fn approach(&mut self) -> Approach {
        self.counter().map_or(Approach::Descend, Counter::approach)
    }

    fn weight(&self) -> Count {
        self.current.map_or(Count::ONE, |case| self.cases[case].1.weight() * self.cases[case].0)
    }
}
