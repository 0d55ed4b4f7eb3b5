//! Listing in the order of the plain search, without wandering where there is no solution.
//!
//! After a few dead ends with no solution, the oracle is asked about each node that its last model
//! does not cover. The core of a refutation says which ancestor is empty too.

use std::sync::Arc;

use backtrail::{Decision, Problem, Reason, Run};
use backtrail_solver::{Solution, Tuning};

use super::formula::{Formula, Lit};
use super::oracle::Oracle;
use super::plain::Backtracking;

/// The order of a listing rests on this number, so it must not change.
const DEAD_ENDS_BEFORE_THE_FIRST: u32 = 1000;
/// The dead ends after which the oracle is asked.
const PATIENCE: Tuning<u32> = Tuning::new(32).in_tests(1);

/// The counted variables, each with the value that a listing tries first; `None` if there is no
/// solution.
///
/// That value is false, unless the plain search would then meet many dead ends before its first leaf,
/// or that leaf is no solution. The least solution can be far harder to find than any, so such a
/// listing starts from the oracle's.
pub fn order(formula: &Formula, run: &Run) -> Result<Option<Arc<[Lit]>>, Reason> {
    let false_first = Backtracking::false_first(formula);
    let mut search = Backtracking::ordered(formula, false_first.clone(), false, run)?;
    let (mut oracle, mut dead_ends) = (None, 0);
    let mut next = search.moves().next();
    while dead_ends < DEAD_ENDS_BEFORE_THE_FIRST && !search.is_refuted {
        let is_found = match next {
            Some(lit) if search.make(lit) => {
                next = search.moves().next();
                continue;
            }
            Some(_) => false,
            None if search.is_total() => true,
            None => match &mut oracle {
                Some(oracle) => oracle,
                None => oracle.insert(Oracle::new(formula, run)?),
            }
            .satisfy(&search.path)?,
        };
        if is_found {
            return Ok(Some(false_first));
        }
        run.check()?;
        dead_ends += 1;
        while next.is_none_or(Lit::value) {
            let Some(&last) = search.path.last() else { return Ok(None) };
            search.undo(last);
            next = Some(last);
        }
        next = next.map(|lit| !lit);
    }
    drop((search, oracle));
    let Some(first) = Oracle::new(formula, run)?.find(1)?.pop() else { return Ok(None) };
    Ok(Some(formula.counted().zip(first).map(|(it, value)| Lit::new(it, value == 1)).collect()))
}

#[derive(Clone)]
pub struct Guided<'a> {
    search: Backtracking,
    formula: &'a Formula,
    oracle: Option<Oracle<'a>>,
    /// The last model that the oracle found, and how many literals of the path it is known to make.
    witness: Vec<bool>,
    covered: usize,
    /// The length of the path at the node that was refuted.
    refuted: usize,
    /// Since the last solution.
    dead_ends: u32,
}

impl<'a> Guided<'a> {
    pub fn new(formula: &'a Formula, order: Arc<[Lit]>, run: &Run) -> Result<Self, Reason> {
        let mut guided = Self {
            search: Backtracking::ordered(formula, order, false, run)?,
            formula,
            oracle: None,
            witness: Vec::new(),
            covered: 0,
            refuted: usize::MAX,
            dead_ends: 0,
        };
        guided.assume(&[]);
        run.check().map(|()| guided)
    }

    /// Whether there is a solution at or below the current node. A stop says no.
    fn is_sound(&mut self) -> bool {
        self.ask().unwrap_or_else(|reason| {
            let stop = self.search.budget.run().stop_handle();
            if !stop.requested() {
                stop.fail(reason.to_string());
            }
            false
        })
    }

    fn ask(&mut self) -> Result<bool, Reason> {
        let path = &self.search.path;
        let is_made = |lit: &&Lit| self.witness.get(lit.variable()) == Some(&lit.value());
        self.covered += path[self.covered..].iter().take_while(is_made).count();
        if self.covered == path.len() && !self.witness.is_empty() {
            return Ok(true);
        }
        let oracle = match &mut self.oracle {
            Some(oracle) => oracle,
            None => self.oracle.insert(Oracle::new(self.formula, self.search.budget.run())?),
        };
        if oracle.satisfy(path)? {
            self.witness.clear();
            self.witness.extend((0..self.formula.variables()).map(|it| oracle.value(it)));
            return Ok(true);
        }
        let mut core = oracle.core().to_vec();
        core.sort_unstable();
        let last = path.iter().rposition(|lit| core.binary_search(lit).is_ok());
        self.refuted = last.map_or(0, |last| last + 1);
        Ok(false)
    }

    /// Whether the current node is a leaf at which the hidden variables cannot be filled in.
    #[inline]
    fn is_incomplete(&mut self) -> bool {
        self.search.is_solution() && !self.search.is_total() && !self.is_sound()
    }
}

impl Problem for Guided<'_> {
    type Move = Lit;
    type Moves = <Backtracking as Problem>::Moves;
    type Solution = Solution;

    #[inline]
    fn moves(&mut self) -> Self::Moves {
        self.search.moves()
    }

    #[inline]
    fn make(&mut self, lit: Lit) -> bool {
        let mut is_accepted = self.search.make(lit);
        if is_accepted && self.is_incomplete() {
            self.undo(lit);
            is_accepted = false;
        }
        self.dead_ends = self.dead_ends.saturating_add(u32::from(!is_accepted));
        is_accepted
    }

    #[inline]
    fn undo(&mut self, lit: Lit) {
        if self.refuted == self.search.path.len() {
            self.refuted = usize::MAX;
        }
        self.search.undo(lit);
        self.covered = self.covered.min(self.search.path.len());
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) -> Solution {
        self.search.solution()
    }

    #[inline]
    fn is_hopeless(&mut self) -> bool {
        if self.search.is_solution() {
            self.dead_ends = 0;
            return false;
        }
        self.refuted <= self.search.path.len()
            || (self.dead_ends >= PATIENCE.get() && !self.is_sound())
    }

    fn assume(&mut self, decisions: &[Decision]) -> bool {
        (self.covered, self.refuted) = (0, usize::MAX);
        let is_assumed = self.search.assume(decisions);
        self.search.is_refuted |= self.is_incomplete();
        is_assumed
    }
}
