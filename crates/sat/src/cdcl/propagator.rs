//! An assignment on a trail, with unit propagation by two watched literals.
//!
//! A clause of two literals lives in its watches alone. A longer one lies in the arena:
//!
//! ```text
//! length | glue << 2 | uses | where the last look for a watch ended | literals, the watched two first
//! ```

use backtrail::Reason;
use backtrail_solver::Budget;

use super::learning::Analysis;
use crate::formula::{Formula, Lit};
use crate::held::Held;

pub(crate) const TRUE: i8 = 1;
pub(crate) const OPEN: i8 = 0;
pub(crate) const FALSE: i8 = -1;

pub(super) const HEADER: usize = 3;
const BYTES_PER_VARIABLE: usize = 128;
const BYTES_PER_WORD: usize = 10;

/// Why a literal is true: the place of a clause in the arena, or one of the kinds below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cause(pub(super) u32);

impl Cause {
    pub(super) const DECISION: Self = Self(u32::MAX);
    /// The formula implies it.
    pub(super) const UNIT: Self = Self(u32::MAX - 1);
    /// Marks the other literal of a binary clause.
    pub(super) const BINARY: u32 = 1 << 31;

    #[inline(always)]
    pub(super) fn binary(other: Lit) -> Self {
        Self(Self::BINARY | other.0)
    }
}

/// A false literal, and the clause that needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict(pub(super) Lit, pub(super) Cause);

#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    /// While it is true, the clause needs no visit.
    pub(super) blocker: Lit,
    pub(super) clause: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub(super) level: u32,
    pub(super) cause: Cause,
}

#[derive(Clone, Debug)]
pub(crate) struct Propagator {
    /// Of each literal.
    pub values: Vec<i8>,
    pub(super) origins: Vec<Origin>,
    pub trail: Vec<Lit>,
    /// Where each level after 0 starts on the trail.
    pub(super) levels: Vec<u32>,
    propagated: usize,
    pub(super) watches: Vec<Vec<Watch>>,
    pub(super) arena: Vec<Lit>,
    /// Where the formula's own clauses end in the arena.
    pub(super) originals: usize,
    binaries: usize,
    /// Whether there is a conflict at level 0.
    pub is_refuted: bool,
    pub(crate) analysis: Analysis,
    /// Work that has yet to be booked.
    pub(super) work: usize,
    memory: Held,
}

impl Propagator {
    /// With the formula's unit clauses propagated.
    pub(crate) fn new(formula: &Formula, budget: &mut Budget) -> Result<Self, Reason> {
        let variables = formula.variables();
        let words = formula.clauses.cells.len() + HEADER * formula.clauses.len();
        let bytes = BYTES_PER_VARIABLE * variables + BYTES_PER_WORD * words;
        let mut propagator = Self {
            memory: Held::new(budget.run(), bytes)?,
            values: vec![OPEN; 2 * variables],
            origins: vec![Origin { level: 0, cause: Cause::UNIT }; variables],
            trail: Vec::with_capacity(variables),
            levels: Vec::new(),
            propagated: 0,
            watches: vec![Vec::new(); 2 * variables],
            arena: Vec::new(),
            originals: 0,
            binaries: 0,
            is_refuted: false,
            analysis: Analysis::new(variables),
            work: 0,
        };
        for clause in formula.clauses.iter() {
            budget.tick(16 + clause.len())?;
            match *clause {
                [] => propagator.is_refuted = true,
                [unit] => propagator.is_refuted |= !propagator.imply(unit),
                _ => drop(propagator.attach(clause, 0)),
            }
        }
        propagator.originals = propagator.arena.len();
        propagator.is_refuted |= propagator.propagate().is_some();
        Ok(propagator)
    }

    pub(crate) fn variables(&self) -> usize {
        self.origins.len()
    }

    #[inline(always)]
    pub(crate) fn value(&self, lit: Lit) -> i8 {
        self.values[lit.index()]
    }

    #[inline(always)]
    pub(crate) fn is_open(&self, variable: usize) -> bool {
        self.values[2 * variable] == OPEN
    }

    #[inline(always)]
    pub(crate) fn level(&self) -> usize {
        self.levels.len()
    }

    /// The literals of the current level, in the order in which they became true.
    pub(crate) fn latest(&self) -> &[Lit] {
        &self.trail[self.levels.last().map_or(0, |&start| start as usize)..]
    }

    /// Books the work since the last call.
    #[inline]
    pub(crate) fn book(&mut self, budget: &mut Budget) -> Result<(), Reason> {
        budget.tick(std::mem::take(&mut self.work))
    }

    /// Brings its reservation up to date.
    pub(super) fn reserve(&mut self) -> Result<(), Reason> {
        let words = self.arena.len() + 2 * self.binaries;
        self.memory.resize(BYTES_PER_VARIABLE * self.variables() + BYTES_PER_WORD * words)
    }

    #[inline]
    pub(crate) fn open_level(&mut self) {
        self.levels.push(self.trail.len() as u32);
    }

    /// Makes a literal true by choice, at the current level. `false` means that it is false.
    #[inline]
    pub(crate) fn choose(&mut self, lit: Lit) -> bool {
        self.enqueue(lit, Cause::DECISION)
    }

    /// The same for a literal that the formula implies.
    #[inline]
    pub(crate) fn imply(&mut self, lit: Lit) -> bool {
        self.enqueue(lit, Cause::UNIT)
    }

    /// Chooses a literal that is not false at a new level, and propagates.
    #[inline]
    pub(crate) fn decide(&mut self, lit: Lit) -> Option<Conflict> {
        self.open_level();
        self.choose(lit);
        self.propagate()
    }

    #[inline(always)]
    fn enqueue(&mut self, lit: Lit, cause: Cause) -> bool {
        if self.value(lit) == OPEN {
            self.assign(lit, cause);
        }
        self.value(lit) == TRUE
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, lit: Lit, cause: Cause) {
        self.values[lit.index()] = TRUE;
        self.values[(!lit).index()] = FALSE;
        self.origins[lit.variable()] = Origin { level: self.levels.len() as u32, cause };
        self.trail.push(lit);
    }

    /// Takes back the levels above `level`.
    #[inline]
    pub(crate) fn backtrack(&mut self, level: usize) {
        self.backtrack_with(level, |_| ());
    }

    /// The same, showing `undone` each literal.
    #[inline]
    pub(crate) fn backtrack_with(&mut self, level: usize, mut undone: impl FnMut(Lit)) {
        let Some(start) = self.levels.get(level).map(|&start| start as usize) else { return };
        for &lit in &self.trail[start..] {
            self.values[lit.index()] = OPEN;
            self.values[(!lit).index()] = OPEN;
            undone(lit);
        }
        self.trail.truncate(start);
        self.levels.truncate(level);
        self.propagated = self.propagated.min(start);
    }

    /// At level 0: adds a clause for good.
    pub(crate) fn add(&mut self, clause: &[Lit]) {
        if clause.iter().any(|&lit| self.value(lit) == TRUE) {
            return;
        }
        let open: Vec<_> = clause.iter().copied().filter(|&lit| self.value(lit) == OPEN).collect();
        match open[..] {
            [] => self.is_refuted = true,
            [unit] => self.is_refuted |= !self.imply(unit) || self.propagate().is_some(),
            _ => drop(self.attach(&open, 0)),
        }
    }

    /// Watches the first two literals. Returns the clause as the cause of the first.
    pub(super) fn attach(&mut self, lits: &[Lit], glue: u32) -> Cause {
        let (clause, cause) = if lits.len() == 2 {
            self.binaries += 1;
            (Cause::BINARY, Cause::binary(lits[1]))
        } else {
            let clause = self.arena.len() as u32;
            self.arena.extend([Lit(lits.len() as u32), Lit(glue << 2 | 1), Lit(2)]);
            self.arena.extend_from_slice(lits);
            (clause, Cause(clause))
        };
        self.watches[lits[0].index()].push(Watch { blocker: lits[1], clause });
        self.watches[lits[1].index()].push(Watch { blocker: lits[0], clause });
        cause
    }

    /// The literals of a cause besides the one that it implies.
    #[inline(always)]
    pub(super) fn antecedents(arena: &[Lit], cause: Cause) -> impl Iterator<Item = Lit> {
        let (other, rest) = match cause.0 {
            clause @ ..Cause::BINARY => {
                let start = clause as usize + HEADER;
                (None, &arena[start + 1..start + arena[clause as usize].index()])
            }
            other if other < Cause::UNIT.0 => (Some(Lit(other ^ Cause::BINARY)), &[][..]),
            _ => (None, &[][..]),
        };
        other.into_iter().chain(rest.iter().copied())
    }

    /// The other literals of the clause that made a literal true.
    pub(crate) fn reason(&self, lit: Lit) -> impl Iterator<Item = Lit> {
        Self::antecedents(&self.arena, self.origins[lit.variable()].cause)
    }

    /// The clause that a conflict makes false.
    pub(crate) fn clause_of(&self, Conflict(lit, cause): Conflict) -> Vec<Lit> {
        Self::antecedents(&self.arena, cause).chain([lit]).collect()
    }

    pub(crate) fn propagate(&mut self) -> Option<Conflict> {
        let mut conflict = None;
        while conflict.is_none()
            && let Some(&lit) = self.trail.get(self.propagated)
        {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[(!lit).index()]);
            self.work += 4 + watches.len();
            conflict = self.visit(!lit, &mut watches);
            self.watches[(!lit).index()] = watches;
        }
        conflict
    }

    /// Visits the clauses that watch a literal which has become false.
    #[inline(always)]
    fn visit(&mut self, falsified: Lit, watches: &mut Vec<Watch>) -> Option<Conflict> {
        let (mut kept, mut next, mut conflict) = (0, 0, None);
        while let Some(&watch) = watches.get(next) {
            watches[kept] = watch;
            (kept, next) = (kept + 1, next + 1);
            if self.value(watch.blocker) == TRUE {
                continue;
            }
            let (needed, cause) = if watch.clause == Cause::BINARY {
                (watch.blocker, Cause::binary(falsified))
            } else {
                let (header, rest) = self.arena[watch.clause as usize..].split_at_mut(HEADER);
                let (lits, values) = (&mut rest[..header[0].index()], &self.values);
                let other = Lit(lits[0].0 ^ lits[1].0 ^ falsified.0);
                watches[kept - 1].blocker = other;
                self.work += 4;
                if values[other.index()] == TRUE {
                    continue;
                }
                let from = header[2].index();
                let is_free = |lit: &Lit| values[lit.index()] != FALSE;
                let found = (lits[from..].iter().position(is_free).map(|at| at + from))
                    .or_else(|| lits[2..from].iter().position(is_free).map(|at| at + 2));
                (lits[0], lits[1]) = (other, falsified);
                if let Some(at) = found {
                    header[2] = Lit(at as u32);
                    lits.swap(1, at);
                    self.watches[lits[1].index()].push(Watch { blocker: other, ..watch });
                    kept -= 1;
                    continue;
                }
                self.work += lits.len() / 2;
                (other, Cause(watch.clause))
            };
            if self.value(needed) == FALSE {
                conflict = Some(Conflict(needed, cause));
                break;
            }
            self.assign(needed, cause);
        }
        watches.drain(kept..next);
        conflict
    }
}
