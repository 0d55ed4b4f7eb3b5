//! Learning a clause from a conflict, and forgetting those that go unused.
//!
//! The clause is that of the first unique implication point, minimised. Its glue is the number of
//! levels in it (Audemard and Simon, 2009); that of a clause which is kept for good is 0.

use backtrail::Reason;
use backtrail_solver::Tuning;

use super::propagator::{Cause, Conflict, HEADER, Propagator, TRUE};
use crate::formula::Lit;

/// A clause of at most this glue outlasts two rounds of forgetting after each use, not one.
const LOW_GLUE: u32 = 6;
const DEEPEST_MINIMISATION: u32 = 200;
/// The conflicts between two rounds of forgetting, times the root of the number of rounds.
const ROUND: Tuning<f64> = Tuning::new(1000.0).in_tests(4.0);
/// Places in the arena have 31 bits.
const MOST_WORDS: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Seen {
    No,
    /// It is in the clause, or implied by those that are.
    Yes,
    Needed,
}

#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    /// The last clause: the literal that it asserts, then one of the highest other level.
    pub clause: Vec<Lit>,
    pub(crate) glue: u32,
    /// The variables that took part in the last conflict.
    pub(crate) involved: Vec<u32>,
    pub conflicts: u64,
    seen: Vec<Seen>,
    visited: Vec<u32>,
    /// For each level, the last conflict whose clause had it.
    stamps: Vec<u64>,
    rounds: u32,
    next_round: u64,
}

impl Analysis {
    pub(super) fn new(variables: usize) -> Self {
        Self {
            clause: Vec::new(),
            glue: 0,
            involved: Vec::new(),
            conflicts: 0,
            seen: vec![Seen::No; variables],
            visited: Vec::new(),
            stamps: Vec::new(),
            rounds: 1,
            next_round: ROUND.get() as u64,
        }
    }
}

impl Propagator {
    /// Derives a clause from a conflict at the current level, which has one decision at most.
    /// Returns the lowest level at which the clause is unit. Levels up to `assumed` add no glue.
    pub(crate) fn analyse(&mut self, conflict: Conflict, assumed: usize) -> usize {
        self.resolve(conflict);
        let mut clause = std::mem::take(&mut self.analysis.clause);
        let Analysis { stamps, conflicts, .. } = &mut self.analysis;
        *conflicts += 1;
        stamps.resize(stamps.len().max(self.levels.len() + 1), 0);
        for lit in &clause {
            stamps[self.origins[lit.variable()].level as usize] = *conflicts;
        }
        let asserted = clause[0];
        clause.retain(|&lit| lit == asserted || !self.is_redundant(lit.variable(), 0));

        let Analysis { stamps, conflicts, seen, visited, involved, .. } = &mut self.analysis;
        let level = |lit: &Lit| self.origins[lit.variable()].level as usize;
        let is_new = |level: &usize| std::mem::take(&mut stamps[*level]) == *conflicts;
        let glue = clause[1..].iter().map(level).filter(is_new).filter(|&it| it > assumed).count();
        self.work += 6 * (involved.len() + visited.len());
        involved.iter().chain(&*visited).for_each(|&variable| seen[variable as usize] = Seen::No);
        visited.clear();
        if let Some(highest) = (1..clause.len()).max_by_key(|&at| level(&clause[at])) {
            clause.swap(1, highest);
        }
        let lowest = clause.get(1).map_or(0, level);
        (self.analysis.clause, self.analysis.glue) = (clause, glue as u32 + 1);
        lowest
    }

    /// Resolves until one literal of the current level is left.
    fn resolve(&mut self, Conflict(lit, mut cause): Conflict) {
        let Analysis { clause, involved, seen, .. } = &mut self.analysis;
        clause.clear();
        clause.push(lit);
        involved.clear();
        let (level, mut open, mut at) = (self.levels.len() as u32, 0, self.trail.len());
        let mut first = Some(lit);
        loop {
            if cause.0 < Cause::BINARY {
                let state = &mut self.arena[cause.0 as usize + 1].0;
                *state = *state & !3 | if *state >> 2 <= LOW_GLUE { 2 } else { 1 };
            }
            for lit in first.take().into_iter().chain(Self::antecedents(&self.arena, cause)) {
                let (variable, own) = (lit.variable(), self.origins[lit.variable()].level);
                self.work += 1;
                if seen[variable] == Seen::No && own > 0 {
                    seen[variable] = Seen::Yes;
                    involved.push(variable as u32);
                    if own == level { open += 1 } else { clause.push(lit) }
                }
            }
            at -= 1;
            while seen[self.trail[at].variable()] == Seen::No {
                at -= 1;
            }
            open -= 1;
            if open == 0 {
                clause[0] = !self.trail[at];
                return;
            }
            cause = self.origins[self.trail[at].variable()].cause;
        }
    }

    /// Whether the clause's other literals imply the value of this variable.
    fn is_redundant(&mut self, variable: usize, depth: u32) -> bool {
        let (origin, analysis) = (self.origins[variable], &self.analysis);
        if origin.level == 0 || origin.cause == Cause::UNIT {
            return true;
        }
        if depth > 0 && analysis.seen[variable] != Seen::No {
            return analysis.seen[variable] == Seen::Yes;
        }
        if origin.cause == Cause::DECISION
            || analysis.stamps[origin.level as usize] != analysis.conflicts
            || depth > DEEPEST_MINIMISATION
        {
            return false;
        }
        let is_redundant = if origin.cause.0 < Cause::BINARY {
            let start = origin.cause.0 as usize + HEADER;
            (start + 1..start + self.arena[start - HEADER].index())
                .all(|at| self.is_redundant(self.arena[at].variable(), depth + 1))
        } else {
            self.is_redundant(Lit(origin.cause.0 ^ Cause::BINARY).variable(), depth + 1)
        };
        if depth > 0 {
            self.analysis.seen[variable] = if is_redundant { Seen::Yes } else { Seen::Needed };
            self.analysis.visited.push(variable as u32);
        }
        is_redundant
    }

    /// After a backtrack to any level at which the last clause is unit: keeps it, and makes its
    /// first literal true.
    pub(crate) fn learn(&mut self) -> Result<(), Reason> {
        if self.analysis.conflicts >= self.analysis.next_round {
            self.forget()?;
        }
        let clause = std::mem::take(&mut self.analysis.clause);
        let glue = self.analysis.glue;
        let cause = if clause.len() == 1 { Cause::UNIT } else { self.attach(&clause, glue) };
        self.assign(clause[0], cause);
        self.analysis.clause = clause;
        Ok(())
    }

    /// The decisions from which a false literal's value follows.
    pub(super) fn decisions_against(&mut self, lit: Lit) -> Vec<Lit> {
        let (seen, mut decisions) = (&mut self.analysis.seen, Vec::new());
        let mut reached = vec![lit];
        seen[lit.variable()] = Seen::Yes;
        let mut next = 0;
        while let Some(&lit) = reached.get(next) {
            let origin = self.origins[lit.variable()];
            next += 1;
            if origin.level == 0 {
                continue;
            }
            decisions.extend((origin.cause == Cause::DECISION).then_some(!lit));
            let is_new =
                |lit: &Lit| std::mem::replace(&mut seen[lit.variable()], Seen::Yes) == Seen::No;
            reached.extend(Self::antecedents(&self.arena, origin.cause).filter(is_new));
        }
        self.work += 4 * reached.len();
        reached.iter().for_each(|lit| seen[lit.variable()] = Seen::No);
        decisions
    }

    /// Drops the worse three quarters of the learnt clauses that have not been used lately.
    fn forget(&mut self) -> Result<(), Reason> {
        const DROPPED: Lit = Lit(u32::MAX);
        self.analysis.rounds += 1;
        self.analysis.next_round += (ROUND.get() * f64::from(self.analysis.rounds).sqrt()) as u64;
        let mut old = self.arena.split_off(self.originals);
        let (mut all, mut idle, mut at) = (Vec::new(), Vec::new(), 0);
        while at < old.len() {
            let (length, state, first) = (old[at].0, old[at + 1].0, old[at + HEADER]);
            let is_cause = self.value(first) == TRUE
                && self.origins[first.variable()].cause.0 as usize == self.originals + at;
            if state & 3 > 0 {
                old[at + 1].0 -= 1;
            } else if state >> 2 > 2 && !is_cause {
                idle.push((state >> 2, length, at));
            }
            all.push((at, is_cause));
            at += HEADER + length as usize;
        }
        idle.sort_unstable();
        idle[idle.len() / 4..].iter().for_each(|&(.., at)| old[at + 2] = DROPPED);
        for (at, is_cause) in all {
            if old[at + 2] != DROPPED {
                let place = self.arena.len() as u32;
                self.arena.extend_from_slice(&old[at..at + HEADER + old[at].index()]);
                old[at + 2] = Lit(place);
                if is_cause {
                    self.origins[old[at + HEADER].variable()].cause = Cause(place);
                }
            }
        }
        for watches in &mut self.watches {
            self.work += 1 + watches.len();
            watches.retain_mut(|watch| {
                if (self.originals as u32..Cause::BINARY).contains(&watch.clause) {
                    watch.clause = old[watch.clause as usize - self.originals + 2].0;
                }
                watch.clause != DROPPED.0
            });
        }
        if self.arena.len() > MOST_WORDS {
            return Err(Reason::MemoryLimit);
        }
        self.reserve()
    }
}
