//! Listing in the order of the plain search, without wandering where there is no solution.
//!
//! After a few dead ends with no solution, the oracle is asked about each node that its last model
//! does not cover. The core of a refutation says which ancestor is empty too.

use std::sync::Arc;

use backtrail::{Outcome, Problem, Reason, Run};
use backtrail_solver::Tuning;
use backtrail_solver::cut::Declared;
use backtrail_solver::guided::{Guide, Guided, Path};

use super::formula::{Formula, Lit};
use super::oracle::Oracle;
use super::plain::Backtracking;

/// The dead ends after which the oracle is asked.
const PATIENCE: Tuning<u64> = Tuning::new(32).in_tests(1);

/// The counted variables, each with the value that a listing tries first; `None` if there is no
/// solution. The least solution can be far harder to find than any, so a listing starts from the oracle's.
pub fn order(formula: &Formula, run: &Run) -> Result<Option<Arc<[Lit]>>, Reason> {
    let Some(first) = Oracle::new(formula, run)?.find(1)?.pop() else { return Ok(None) };
    Ok(Some(formula.counted().zip(first).map(|(it, value)| Lit::new(it, value == 1)).collect()))
}

/// The listing of a formula that has a solution.
pub fn guided<'a>(
    formula: &'a Formula,
    order: Arc<[Lit]>,
    run: &Run,
) -> Result<Guided<Backtracking, Models<'a>>, Reason> {
    let models = Models { formula, oracle: None, witness: Vec::new(), covered: 0, dead_ends: 0 };
    Ok(Guided::new(Backtracking::ordered(formula, order, false, run)?, models))
}

#[derive(Clone)]
pub struct Models<'a> {
    formula: &'a Formula,
    oracle: Option<Oracle<'a>>,
    /// The last model that the oracle found, and how many literals of the path it is known to make.
    witness: Vec<bool>,
    covered: usize,
    dead_ends: u64,
}

impl Models<'_> {
    /// The depth of a node that has no solution, if the search is at or below one.
    fn refute(&mut self, search: &Backtracking) -> Result<Option<usize>, Reason> {
        let path = &search.path;
        let is_made = |lit: &&Lit| self.witness.get(lit.variable()) == Some(&lit.value());
        self.covered += path[self.covered..].iter().take_while(is_made).count();
        if self.covered == path.len() && !self.witness.is_empty() {
            return Ok(None);
        }
        let oracle = match &mut self.oracle {
            Some(oracle) => oracle,
            None => self.oracle.insert(Oracle::new(self.formula, search.budget.run())?),
        };
        if oracle.satisfy(path)? {
            self.witness.clear();
            self.witness.extend((0..self.formula.variables()).map(|it| oracle.value(it)));
            return Ok(None);
        }
        let mut core = oracle.core().to_vec();
        core.sort_unstable();
        let last = path.iter().rposition(|lit| core.binary_search(lit).is_ok());
        Ok(Some(last.map_or(0, |last| last + 1)))
    }

    /// Whether the hidden variables can be filled in at the leaf just below the path. A stop says no.
    fn completes(&mut self, search: &mut Backtracking, path: &mut Path<Lit>) -> bool {
        match self.refute(search) {
            Ok(None) => return true,
            Ok(Some(depth)) if depth <= path.moves.len() => path.refuted = depth,
            Ok(Some(_)) => {}
            Err(reason) => {
                let stop = search.budget.run().stop_handle();
                if !stop.requested() {
                    stop.fail(reason.to_string());
                }
            }
        }
        search.pop();
        self.retreat(search, path.moves.len());
        false
    }
}

impl Guide<Backtracking> for Models<'_> {
    #[inline]
    fn clock(&self, _: &Backtracking) -> u64 {
        self.dead_ends
    }

    #[inline]
    fn patience(&mut self, _: &Backtracking) -> u64 {
        PATIENCE.get()
    }

    fn consult(&mut self, search: &mut Backtracking, path: &mut Path<Lit>, _: u64) -> Outcome<u64> {
        path.refuted = self.refute(search)?.unwrap_or(usize::MAX);
        Ok(0)
    }

    #[inline]
    fn make(&mut self, search: &mut Backtracking, path: &mut Path<Lit>, lit: Lit) -> bool {
        let is_made = search.make(lit)
            && (!search.is_solution() || search.is_total() || self.completes(search, path));
        self.dead_ends += u64::from(!is_made);
        is_made
    }

    #[inline]
    fn retreat(&mut self, _: &Backtracking, depth: usize) {
        self.covered = self.covered.min(depth);
    }
}
