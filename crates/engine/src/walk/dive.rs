//! The search loop: plain recursion, some levels deep, below the top of a walk's stack.
//!
//! The compiler treats it as it would a recursion by hand: it keeps a level in registers, and unrolls a short list of
//! moves. When it must pause or is too deep, each call puts its level on the walk's stack as it returns.

use super::{Level, Step, Visitor, Walk, grow};
use crate::meter::Fuel;
use crate::piece::ALL;
use crate::{Meter, Observer, Problem};

/// Why a dive ended before it was back.
pub(super) enum Halt<M> {
    Paused,
    /// By the meter, when it had booked this move and before its node was visited.
    Booked(M),
    Deep,
}

pub(super) struct Dive<'a, P: Problem, V> {
    walk: &'a mut Walk<P>,
    visitor: &'a mut V,
    meter: &'a mut Meter,
    deepest: usize,
    halt: Halt<P::Move>,
}

type Rest<P> = <<P as Problem>::Moves as IntoIterator>::IntoIter;

impl<'a, P: Problem, V: Visitor<P>> Dive<'a, P, V> {
    /// Large levels get fewer, so that the thread's stack holds them.
    const LEVELS: usize = 2 + (8 << 10) / (128 + size_of::<(Level<P>, P::Move)>());

    /// Searches below the move `m` of the current node, and the rest of its `level`.
    #[inline]
    pub(super) fn from(
        walk: &'a mut Walk<P>,
        (problem, visitor, meter): (&mut P, &'a mut V, &'a mut Meter),
        level: Level<P>,
        m: P::Move,
    ) -> Result<(), Halt<P::Move>> {
        let (depth, fuel) = (walk.stack.len(), meter.fuel());
        let mut dive =
            Self { walk, visitor, meter, deepest: depth + Self::LEVELS, halt: Halt::Paused };
        let Some(fuel) = dive.call(problem, (m, level.rest), (level.left, depth), fuel) else {
            dive.walk.stack[depth..].reverse();
            return Err(dive.halt);
        };
        dive.meter.refuel(fuel);
        Ok(())
    }

    fn call(
        &mut self,
        problem: &mut P,
        moves: (P::Move, Rest<P>),
        (left, depth): (u64, usize),
        fuel: Fuel,
    ) -> Option<Fuel> {
        self.level::<true>(problem, moves, (left, depth), fuel)
    }

    /// One call holds two levels. `None` means a halt, and that the meter has its fuel back.
    #[inline(always)]
    fn level<const IS_OUTER: bool>(
        &mut self,
        problem: &mut P,
        (mut m, mut rest): (P::Move, Rest<P>),
        (mut left, depth): (u64, usize),
        mut fuel: Fuel,
    ) -> Option<Fuel> {
        loop {
            self.visitor.observer().attempt(problem, m, depth);
            if problem.make(m) {
                let Some(rest_of_fuel) = self.child::<IS_OUTER>(problem, m, depth, fuel) else {
                    self.keep(Level { rest, left }, m);
                    return None;
                };
                fuel = rest_of_fuel;
                problem.undo(m);
                self.visitor.observer().undo(problem, m, depth);
            } else {
                self.visitor.observer().reject(problem, m, depth);
                if !fuel.refuse(self.meter) {
                    self.walk.open = Some(Level { rest, left });
                    return None;
                }
            }
            // Only a dive's first level can end before its moves do.
            let Some(next) = (if IS_OUTER && left == 0 { None } else { rest.next() }) else {
                self.visitor.leave(depth);
                return Some(fuel);
            };
            (m, left) = (next, left - 1);
        }
    }

    /// Visits the node that `m` has just made, and all below it.
    #[inline(always)]
    fn child<const IS_OUTER: bool>(
        &mut self,
        problem: &mut P,
        m: P::Move,
        above: usize,
        mut fuel: Fuel,
    ) -> Option<Fuel> {
        if !fuel.tick(self.meter) {
            self.halt = Halt::Booked(m);
            return None;
        }
        self.visitor.observer().accept(problem, m, above);
        let (depth, mut is_slow) = (above + 1, false);
        let step = self.visitor.enter(problem, depth, true, &mut is_slow);
        if is_slow {
            fuel.book(self.meter);
        }
        match step {
            Step::Skip => return Some(fuel),
            Step::Retry => {}
            Step::Descend if IS_OUTER || depth < self.deepest => {
                let mut rest = problem.moves().into_iter();
                return match rest.next() {
                    Some(m) if IS_OUTER => {
                        self.level::<false>(problem, (m, rest), (ALL - 1, depth), fuel)
                    }
                    Some(m) => self.call(problem, (m, rest), (ALL - 1, depth), fuel),
                    None => {
                        self.visitor.leave(depth);
                        Some(fuel)
                    }
                };
            }
            _ => self.open(problem, step),
        }
        self.meter.refuel(fuel);
        None
    }

    #[inline(never)]
    fn open(&mut self, problem: &mut P, step: Step) {
        self.walk.open = Some(Level::new(problem, ALL));
        self.halt = if matches!(step, Step::Yield) { Halt::Paused } else { Halt::Deep };
    }

    #[cold]
    fn keep(&mut self, level: Level<P>, m: P::Move) {
        let Walk { stack, memory, .. } = self.walk;
        if stack.len() == stack.capacity() {
            *stack = grow(std::mem::take(stack), memory, self.meter);
        }
        stack.push((level, m));
    }
}
