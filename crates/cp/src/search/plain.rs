//! The plain search: settle one output at a time, and propagate.
//!
//! Only outputs are branched on, so each solution is one leaf. The move that fixes the last output is
//! accepted if the other variables can be filled in somehow.

use backtrail::{Decision, Outcome, Problem, Run};
use backtrail_solver::Solution;
use backtrail_solver::cut::Declared;
use backtrail_solver::variables::Variable;

use super::branching::{Branch, Branches, fixed_prefix};
use super::depth_first;
use super::depth_first::DepthFirst;
use crate::expressions::operation::Bounds;
use crate::propagation::network::Network;
use crate::propagation::solver::Solver;
use crate::propagation::store::{Mark, Var};

#[derive(Clone, Debug)]
pub struct ModelSearch<'a> {
    pub solver: Solver<'a>,
    /// The variables of the order before this place are fixed.
    pub start: usize,
    /// For each move made, the state before it.
    pub made: Vec<(Mark, usize)>,
    /// Whether the root has already failed.
    pub is_refuted: bool,
    completion: DepthFirst,
    /// The state before the assumptions, if there are any, and whether it had failed.
    unassumed: Option<(Mark, usize, bool)>,
}

impl<'a> ModelSearch<'a> {
    /// The search for the solutions in which each of `assumed` lies within its bounds.
    pub fn new(
        network: &'a Network,
        assumed: impl IntoIterator<Item = (Var, Bounds)>,
        run: &Run,
    ) -> Outcome<Self> {
        let mut solver = Solver::new(network, run)?;
        let is_refuted =
            network.is_refuted || solver.assume(assumed).is_err() || !solver.can_match();
        solver.confirm()?;
        Ok(Self {
            solver,
            start: 0,
            made: Vec::new(),
            is_refuted,
            completion: DepthFirst::default(),
            unassumed: None,
        })
    }

    /// Makes it ready to be used as a [`Problem`], whose root may already be a leaf.
    pub fn rooted(mut self) -> Outcome<Self> {
        self.is_refuted = self.is_refuted || !self.advance();
        self.solver.confirm()?;
        Ok(self)
    }

    /// Moves `start` to the first open output. If there is none, says whether this is a solution.
    #[inline]
    fn advance(&mut self) -> bool {
        let Network { order, cut, .. } = self.solver.network;
        self.start += fixed_prefix(&self.solver.store, &order.variables[self.start..*cut]);
        if self.start < *cut || *cut == order.variables.len() {
            return true;
        }
        let mark = self.solver.store.mark();
        let fits = self.completion.first(&mut self.solver, order, *cut);
        self.solver.store.undo(mark);
        fits
    }
}

impl Problem for ModelSearch<'_> {
    type Move = Branch;
    type Moves = Branches;
    type Solution = Solution;

    #[inline]
    fn moves(&mut self) -> Branches {
        let Network { order, cut, .. } = self.solver.network;
        if self.is_refuted || self.start == *cut {
            return Branches::NONE;
        }
        order.branches(&self.solver.store, &order.variables[self.start..*cut])
    }

    #[inline]
    fn make(&mut self, branch: Branch) -> bool {
        self.made.push((self.solver.store.mark(), self.start));
        let is_accepted = self.solver.take(branch).is_ok() && self.advance();
        if !is_accepted {
            self.undo(branch);
        }
        is_accepted
    }

    #[inline]
    fn undo(&mut self, _: Branch) {
        self.pop();
    }

    #[inline]
    fn is_solution(&self) -> bool {
        !self.is_refuted && self.start == self.solver.network.cut
    }

    fn solution(&self) -> Solution {
        depth_first::outputs(&self.solver)
    }

    fn decision_of(&mut self, branch: Branch) -> Option<Decision> {
        Some(self.solver.network.decision_of(branch))
    }

    fn assume(&mut self, decisions: &[Decision]) -> bool {
        if let Some((mark, start, is_refuted)) = self.unassumed.take() {
            self.solver.store.undo(mark);
            (self.start, self.is_refuted) = (start, is_refuted);
        }
        let all: Option<Vec<_>> =
            decisions.iter().map(|&decision| self.solver.network.bounds_of(decision)).collect();
        let Some(all) = all else { return false };
        if !all.is_empty() {
            self.unassumed = Some((self.solver.store.mark(), self.start, self.is_refuted));
            self.is_refuted =
                self.is_refuted || self.solver.assume(all).is_err() || !self.advance();
        }
        true
    }
}

impl Declared for ModelSearch<'_> {
    fn variable(&self, place: usize) -> Option<(Variable, (i64, i64))> {
        let var = self.solver.network.outputs.get(place).filter(|_| !self.is_refuted)?;
        let (low, high) = self.solver.store.bounds(*var);
        Some((Variable::Entry(place), (low as i64, high as i64)))
    }

    fn push(&mut self, decision: Decision) -> bool {
        self.made.push((self.solver.store.mark(), self.start));
        let fits = self.solver.assume(self.solver.network.bounds_of(decision)).is_ok();
        if !fits {
            self.pop();
        }
        fits
    }

    #[inline]
    fn pop(&mut self) {
        if let Some((mark, start)) = self.made.pop() {
            self.solver.store.undo(mark);
            self.start = start;
        }
    }
}
