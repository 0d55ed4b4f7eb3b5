//! A depth-first walk of one piece, on an explicit stack.
//!
//! A walk can pause and go on, say where it stands, and give away the end of its piece. Whenever it
//! is paused the problem has made exactly the moves on the stack. In between it [dives](dive).

mod dive;

use std::sync::Arc;

use self::dive::{Dive, Halt};
use crate::piece::{ALL, Case, Piece};
use crate::tree::Erased;
use crate::{Meter, Observer, Problem, Reason, Reservation, Run};

/// What to do at a node that has just been entered.
pub(crate) enum Step {
    Descend,
    /// The visitor has dealt with everything below.
    Skip,
    /// Pause, and descend when the walk goes on.
    Yield,
    /// Pause with the node still to be visited.
    Retry,
}

/// What a walk is for: counting, listing, optimising.
pub(crate) trait Visitor<P: Problem> {
    type Observer: Observer<P>;

    fn observer(&mut self) -> &mut Self::Observer;

    /// Visits a node. `whole` is false if some of its children lie outside the piece. A visit that took long
    /// sets `is_slow`, since the meter's countdown knows nothing of that.
    fn enter(&mut self, problem: &mut P, depth: usize, whole: bool, is_slow: &mut bool) -> Step;

    /// The children of the node at `depth` have run out.
    #[inline]
    fn leave(&mut self, _depth: usize) {}

    /// The node at `depth` is about to be asked for its moves again, on the way to the start of a piece.
    fn replay(&mut self, _problem: &mut P, _depth: usize) {}
}

/// The untried children of one node.
struct Level<P: Problem> {
    rest: <P::Moves as IntoIterator>::IntoIter,
    /// Counts down from the level's end: the piece's at its floor, `ALL` elsewhere.
    left: u64,
}

impl<P: Problem> Level<P> {
    #[inline(always)]
    fn new(problem: &mut P, end: u64) -> Self {
        Self { rest: problem.moves().into_iter(), left: end }
    }

    #[inline(always)]
    fn next(&mut self) -> Option<P::Move> {
        self.left = self.left.checked_sub(1)?;
        self.rest.next()
    }
}

pub(crate) struct Walk<P: Problem> {
    /// For each move made: its untried siblings, and the move.
    stack: Vec<(Level<P>, P::Move)>,
    /// The children of the current node, or none if it has yet to be visited.
    open: Option<Level<P>>,
    floor: usize,
    end: u64,
    case: Option<Arc<Case>>,
    memory: Reservation,
}

impl<P: Problem> Walk<P> {
    /// Takes the problem from the root to the start of `piece`. On an error it is back at the root.
    pub(crate) fn start(problem: &mut P, piece: &Piece, run: &Run) -> Result<Self, Reason> {
        Self::start_with(problem, piece, run, &mut |_, _| ())
    }

    /// The same, with a visitor's [`replay`](Visitor::replay).
    #[inline(never)]
    pub(crate) fn start_with(
        problem: &mut P,
        piece: &Piece,
        run: &Run,
        replay: &mut dyn FnMut(&mut P, usize),
    ) -> Result<Self, Reason> {
        let Piece { floor, end, .. } = *piece;
        let (case, memory) = (piece.case.clone(), Reservation::empty(run));
        let fail = |why| {
            run.stop_handle().fail(why);
            Err(run.halt(Reason::Cancelled))
        };
        if !Case::enter(case.as_deref(), &mut Erased::new(problem)) {
            return fail("the problem cannot assume these decisions");
        }
        let mut walk = Self { stack: Vec::new(), open: None, floor, end, case, memory };
        for (depth, &index) in piece.path.iter().enumerate() {
            replay(problem, depth);
            let mut level = Level::new(problem, walk.end_at(depth));
            level.left -= index;
            let reached = index == 0 || level.rest.nth(index as usize - 1).is_some();
            if reached && depth >= floor && depth + 1 == piece.path.len() {
                walk.open = Some(level);
            } else if reached
                && let Some(m) = level.next()
                && problem.make(m)
            {
                walk.stack.push((level, m));
            } else {
                walk.finish(problem);
                return fail(
                    "the problem's moves changed: they must depend on earlier moves alone",
                );
            }
        }
        Ok(walk)
    }

    /// Walks until the piece is done (`true`) or the meter or the visitor pauses it (`false`).
    pub(crate) fn advance<V: Visitor<P>>(
        &mut self,
        problem: &mut P,
        visitor: &mut V,
        meter: &mut Meter,
    ) -> bool {
        let mut is_due = false;
        loop {
            let depth = self.stack.len();
            let is_done = match self.open.take() {
                Some(mut level) => match level.next() {
                    None => {
                        visitor.leave(depth);
                        true
                    }
                    Some(m) => match Dive::from(self, (problem, visitor, meter), level, m) {
                        Ok(()) => true,
                        Err(Halt::Deep) => false,
                        // A node that is booked gets its visit, or a replay would book it again.
                        Err(Halt::Booked(m)) if meter.run().reason().is_none() => {
                            visitor.observer().accept(problem, m, self.stack.len() - 1);
                            is_due = true;
                            continue;
                        }
                        Err(_) => return false,
                    },
                },
                None => {
                    let (end, mut is_slow) = (self.end_at(depth), false);
                    let step = visitor.enter(problem, depth, end == ALL, &mut is_slow);
                    if is_slow {
                        meter.book();
                    }
                    if matches!(step, Step::Descend | Step::Yield) {
                        self.open = Some(Level::new(problem, end));
                    }
                    is_due |= matches!(step, Step::Yield | Step::Retry);
                    matches!(step, Step::Skip)
                }
            };
            if is_done {
                let Some((level, m)) = self.stack.pop_if(|_| depth > self.floor) else {
                    return true;
                };
                problem.undo(m);
                visitor.observer().undo(problem, m, depth - 1);
                self.open = Some(level);
            }
            if is_due {
                return false;
            }
        }
    }

    /// Takes the problem back to the root.
    #[inline(never)]
    pub(crate) fn finish(self, problem: &mut P) {
        self.unwind(problem, |_| ());
    }

    /// The same, showing `see` each node on the way, from the current one to its case's root.
    pub(crate) fn unwind(mut self, problem: &mut P, mut see: impl FnMut(&mut P)) {
        see(problem);
        while let Some((_, m)) = self.stack.pop() {
            problem.undo(m);
            see(problem);
        }
        Case::leave(self.case.as_deref(), &mut Erased::new(problem));
    }

    pub(crate) fn depth(&self) -> usize {
        self.stack.len()
    }

    /// What is left of a paused walk.
    #[inline(never)]
    pub(crate) fn remainder(&self) -> Piece {
        let mut path = self.path(self.stack.len());
        path.extend(self.open.as_ref().map(|level| self.end_at(self.stack.len()) - level.left));
        Piece { path, floor: self.floor, end: self.end, case: self.case.clone() }
    }

    /// Gives away the largest part that is easy to find: siblings at the shallowest level that has
    /// any.
    pub(crate) fn split(&mut self) -> Option<Piece> {
        loop {
            let (floor, end) = (self.floor, self.end);
            let inside_a_child = floor < self.stack.len();
            let level = match self.stack.get_mut(floor) {
                Some((level, _)) => level,
                None => self.open.as_mut()?,
            };
            let next = end - level.left;
            // Half of a long run of siblings, so that two threads do not hand it to and fro.
            let kept = (level.rest.size_hint().0 as u64).min(level.left) / 2;
            if kept == 0 && !inside_a_child {
                return None;
            }
            if kept > 0 || level.next().is_some() {
                level.left = kept;
                self.end = next + kept;
                let siblings = Piece::siblings(&self.path(floor), self.end, end);
                return Some(Piece { case: self.case.clone(), ..siblings });
            }
            // Nothing is left here. The level is never walked again, only asked for its index.
            level.left = ALL - next;
            (self.floor, self.end) = (floor + 1, ALL);
        }
    }

    /// Gives away everything after the current node's ancestor at `depth`, if that is below the floor.
    pub(crate) fn split_after(&mut self, depth: usize) -> Option<Piece> {
        if depth <= self.floor || depth > self.stack.len() {
            return None;
        }
        let mut path = self.path(depth);
        path[depth - 1] += 1;
        let tail = Piece { path, floor: self.floor, end: self.end, case: self.case.clone() };
        self.stack[self.floor].0.left += ALL - self.end;
        (self.floor, self.end) = (depth, ALL);
        Some(tail)
    }

    fn end_at(&self, depth: usize) -> u64 {
        if depth == self.floor { self.end } else { ALL }
    }

    fn path(&self, depth: usize) -> Vec<u64> {
        let levels = self.stack[..depth].iter().enumerate();
        levels.map(|(depth, (level, _))| self.end_at(depth) - level.left - 1).collect()
    }
}

/// Makes room for one more frame. If the memory limit forbids it, the next tick ends the walk.
#[cold]
#[inline(never)]
pub(crate) fn grow<T>(mut stack: Vec<T>, memory: &mut Reservation, meter: &mut Meter) -> Vec<T> {
    let more = (stack.len() / 2).max(16);
    if memory.resize((stack.len() + more) * size_of::<T>()).is_ok() {
        stack.reserve_exact(more);
    } else {
        stack.reserve_exact(1);
        meter.book();
    }
    stack
}
