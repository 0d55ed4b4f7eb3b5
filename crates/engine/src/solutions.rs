//! Listing on one thread, lazily: the walk pauses when the reader has had enough.

use std::iter::FusedIterator;
use std::ops::ControlFlow;

use web_time::Instant;

use crate::meter::SolutionPace;
use crate::piece::Piece;
use crate::progress::{self, Gauge};
use crate::tree::Erased;
use crate::walk::{Step, Visitor, Walk};
use crate::{Meter, Observer, Outcome, Problem, Reason, Run};

pub(crate) type Reader<'a, S> = &'a mut dyn FnMut(S) -> ControlFlow<()>;

struct Finder<'a, P: Problem, O> {
    reader: Reader<'a, P::Solution>,
    has_enough: bool,
    record: &'a mut Record<O>,
}

/// What a listing keeps of its solutions.
struct Record<O> {
    observer: O,
    pace: SolutionPace,
    listed: u64,
    run: Run,
}

impl<P: Problem, O: Observer<P>> Visitor<P> for Finder<'_, P, O> {
    type Observer = O;

    #[inline]
    fn observer(&mut self) -> &mut O {
        &mut self.record.observer
    }

    #[inline(always)]
    fn enter(&mut self, problem: &mut P, depth: usize, _: bool, is_slow: &mut bool) -> Step {
        if problem.is_hopeless() {
            return Step::Skip;
        } else if !problem.is_solution() {
            return Step::Descend;
        }
        self.record.observer.solution(problem, depth);
        let solution = problem.solution();
        // A problem that knows of a stop may have passed over earlier solutions.
        if self.record.run.reason().is_some() {
            return Step::Retry;
        }
        self.record.listed += 1;
        *is_slow = self.record.pace.is_due();
        self.has_enough = (self.reader)(solution).is_break();
        if self.has_enough { Step::Yield } else { Step::Descend }
    }
}

/// A place in a listing. The problem is lent to it at each step.
pub(crate) struct Cursor<P: Problem, O> {
    pieces: std::vec::IntoIter<Piece>,
    walk: Option<Walk<P>>,
    record: Record<O>,
    meter: Meter,
    gauge: Option<Gauge>,
}

impl<P: Problem, O: Observer<P>> Cursor<P, O> {
    pub(crate) fn new(pieces: Vec<Piece>, observer: O, run: &Run) -> Self {
        let gauge = Gauge::new(run, &pieces);
        let mut meter = Meter::new(run);
        meter.allow(gauge.as_ref().map(|_| Instant::now() + progress::INTERVAL), u64::MAX);
        let record = Record { observer, pace: SolutionPace::new(), listed: 0, run: run.clone() };
        Self { pieces: pieces.into_iter(), walk: None, record, meter, gauge }
    }

    /// Hands solutions to `reader` until it breaks, or they end.
    fn read(&mut self, problem: &mut P, reader: Reader<P::Solution>) -> Result<(), Reason> {
        loop {
            let walk = match &mut self.walk {
                Some(walk) => walk,
                None => match self.start_next_piece(problem)? {
                    Some(walk) => self.walk.insert(walk),
                    None => return Ok(()),
                },
            };
            let mut finder = Finder { reader, has_enough: false, record: &mut self.record };
            let done = walk.advance(problem, &mut finder, &mut self.meter);
            if finder.has_enough {
                return Ok(());
            } else if !done && let Some(reason) = self.meter.run().reason() {
                return Err(reason);
            }
            self.pause(problem, done)?;
        }
    }

    fn next(&mut self, problem: &mut P) -> Result<Option<P::Solution>, Reason> {
        let mut next = None;
        self.read(problem, &mut |solution| {
            next = Some(solution);
            ControlFlow::Break(())
        })?;
        Ok(next)
    }

    #[inline(never)]
    fn start_next_piece(&mut self, problem: &mut P) -> Result<Option<Walk<P>>, Reason> {
        self.meter.book();
        let run = self.meter.run();
        let Some(piece) = self.pieces.next() else { return run.confirm().map(|()| None) };
        run.check()?;
        Walk::start(problem, &piece, run).map(Some)
    }

    /// Ends a walk that is `done`. Any other has paused for the gauge, and goes on after its update.
    #[inline(never)]
    fn pause(&mut self, problem: &mut P, done: bool) -> Result<(), Reason> {
        let rest = self.walk.as_ref().filter(|_| !done).map(Walk::remainder);
        self.close(problem);
        if let (Some(rest), Some(gauge)) = (rest, &self.gauge) {
            if gauge.claim() {
                let left = [std::slice::from_ref(&rest), self.pieces.as_slice()].concat();
                gauge.update(&mut Erased::new(problem), &left, self.record.listed.into());
            }
            self.walk = Some(Walk::start(problem, &rest, self.meter.run())?);
            self.meter.allow(Some(Instant::now() + gauge.interval(rest.path.len())), u64::MAX);
        }
        Ok(())
    }

    /// Hands solutions to `reader` until it breaks, and leaves the problem at the root.
    pub(crate) fn drain(
        mut self,
        problem: &mut P,
        mut reader: impl FnMut(P::Solution) -> ControlFlow<()>,
    ) -> Result<(), Reason> {
        let ended = self.read(problem, &mut reader);
        self.close(problem);
        ended
    }

    fn close(&mut self, problem: &mut P) {
        if let Some(walk) = self.walk.take() {
            walk.finish(problem);
        }
    }
}

/// The solutions of a search, in order, found as they are asked for. If the run stops, the last item
/// is the error. See [`Search::solutions`](crate::Search::solutions).
pub struct Solutions<P: Problem, O = ()> {
    problem: P,
    /// The place in the listing, or what kept it from starting; none after the end.
    cursor: Option<Result<Cursor<P, O>, Reason>>,
}

impl<P: Problem, O> Solutions<P, O> {
    pub(crate) fn new(problem: P, cursor: Result<Cursor<P, O>, Reason>) -> Self {
        Self { problem, cursor: Some(cursor) }
    }
}

impl<P: Problem, O: Observer<P>> Iterator for Solutions<P, O> {
    type Item = Outcome<P::Solution>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match self.cursor.as_mut()? {
            Ok(cursor) => cursor.next(&mut self.problem),
            Err(reason) => Err(reason.clone()),
        };
        if !matches!(next, Ok(Some(_))) {
            self.cursor = None;
        }
        next.map_err(Into::into).transpose()
    }
}

impl<P: Problem, O: Observer<P>> FusedIterator for Solutions<P, O> {}
