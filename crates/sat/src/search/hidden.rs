//! Whether a component of hidden variables has a model, which is all that its count says.

use backtrail::Reason;
use backtrail_solver::Tuning;

use super::Search;
use super::components::Component;
use crate::formula::Lit;

/// After this much work the search branches on the component as on any other, and so can pause.
const PATIENCE: Tuning<u64> = Tuning::new(1 << 22).in_tests(1 << 7);
const CONFLICTS_IN_A_RUN: Tuning<u64> = Tuning::new(16).in_tests(2);

impl Search {
    /// By conflict-driven search above the current level. `None` if it takes too long.
    pub(super) fn satisfy(&mut self, component: Component) -> Result<Option<bool>, Reason> {
        let (outer, until) = (self.propagator.level(), self.budget.after(PATIENCE.get()));
        let mut variables = component.variables(&self.components.lists).to_vec();
        // What is learnt holds at a level of its own, which has no decision.
        self.propagator.open_level();
        let (mut next, mut conflicts) = (0, 0u64);
        let verdict = loop {
            let conflict = self.propagator.propagate();
            self.propagator.book(&mut self.budget)?;
            if let Some(conflict) = conflict {
                if self.propagator.level() == outer + 1 {
                    break Some(false);
                }
                let level = self.analyse(conflict)?;
                self.backtrack_saving(level.max(outer + 1));
                self.propagator.learn()?;
                self.budget.tick(variables.len())?;
                (next, conflicts) = (0, conflicts + 1);
                continue;
            }
            if conflicts >= CONFLICTS_IN_A_RUN.get() {
                self.backtrack_saving(outer + 1);
                let activity = |variable: &u32| self.activities[*variable as usize];
                variables.sort_by(|a, b| activity(b).total_cmp(&activity(a)));
                (next, conflicts) = (0, 0);
            }
            let is_open = |&variable: &u32| self.propagator.is_open(variable as usize);
            let Some(ahead) = variables[next..].iter().position(is_open) else { break Some(true) };
            if self.budget.work >= until {
                break None;
            }
            next += ahead;
            let variable = variables[next] as usize;
            self.propagator.open_level();
            self.propagator.choose(Lit::new(variable, self.phases[variable]));
        };
        self.backtrack_saving(outer);
        Ok(verdict)
    }

    fn backtrack_saving(&mut self, level: usize) {
        self.propagator.backtrack_with(level, |lit| self.phases[lit.variable()] = lit.value());
    }
}
