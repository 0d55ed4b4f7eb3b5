//! A cover's decisions: each option is taken or left out.

use backtrail::{Decision, Outcome, Run};
use backtrail_solver::Resources;
use backtrail_solver::cut::Declared;
use backtrail_solver::variables::Variable;

use super::choice;
use super::matrix::Matrix;
use super::sparse::{Rule, Sparse};

pub fn of((option, takes): (u32, bool)) -> Decision {
    Variable::Copies(option as usize).is(takes.into())
}

/// The options that `decisions` take or leave out, if all are about one of `options`. One that allows
/// neither gives both.
pub(super) fn options(decisions: &[Decision], options: usize) -> Option<Vec<(u32, bool)>> {
    let mut all = Vec::new();
    for &decision in decisions {
        let Variable::Copies(option) = Variable::of(decision) else { return None };
        (option < options).then_some(())?;
        let forced = [true, false].into_iter().filter(|&takes| !decision.allows((!takes).into()));
        all.extend(forced.map(|takes| (option as u32, takes)));
    }
    Some(all)
}

/// The options in the order in which shards are cut: by their first primary item, and then as given.
pub struct ByItem {
    sparse: Sparse,
    options: Vec<u32>,
}

impl ByItem {
    pub fn new(matrix: &Matrix, run: &Run) -> Outcome<Self> {
        let first = |&option: &u32| {
            let items = matrix.options.row(option).iter().map(|cell| cell.item);
            items.filter(|&item| matrix.is_primary(item)).min().unwrap_or(u32::MAX)
        };
        let mut options: Vec<_> = (0..matrix.options.len() as u32).collect();
        options.sort_by_cached_key(first);
        let root = choice::root(matrix, Rule::Fewest, Resources { run, threads: 1 })?;
        Ok(Self { sparse: root.sparse, options })
    }
}

impl Declared for ByItem {
    fn variable(&self, place: usize) -> Option<(Variable, (i64, i64))> {
        let option = *self.options.get(place)?;
        let bounds = self.sparse.is_taken(option).map_or((0, 1), |is| (is.into(), is.into()));
        Some((Variable::Copies(option as usize), bounds))
    }

    fn push(&mut self, decision: Decision) -> bool {
        let Variable::Copies(option) = Variable::of(decision) else { return false };
        self.sparse.step(option as u32, decision.allows(1))
    }

    fn pop(&mut self) {
        self.sparse.undo();
    }
}
