//! A search for one model under assumptions, which can pause and keeps what it has learnt.
//!
//! Two modes alternate, after Oh (2015) and Biere and Fleury (2020). The focused one restarts as soon
//! as the glue rises, which suits refutations. The stable one restarts seldom, and aims at the longest
//! assignment without a conflict; it begins with a local search.

use backtrail::Reason;
use backtrail_solver::{Budget, Tuning};

use super::activity::Activity;
use super::propagator::{Conflict, FALSE, Propagator};
use super::walk::Walk;
use crate::formula::{Formula, Lit};

/// The conflicts of the first mode, and of the shortest run in the stable one.
const FIRST_MODE: Tuning<u64> = Tuning::new(1000).in_tests(4);
/// The local search gets one part in this many of the work.
const WALK_SHARE: u64 = 6;

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    propagator: Propagator,
    activity: Activity,
    /// Level `k + 1` is that of assumption `k`.
    assumed: Vec<Lit>,
    /// After a refutation, the assumptions that it needs.
    pub core: Vec<Lit>,
    /// The last value of each variable, and its value in the longest assignment.
    phases: Vec<bool>,
    targets: Vec<bool>,
    longest: usize,
    /// How many modes have ended, and the conflict at which this one does.
    modes: u64,
    mode_end: u64,
    /// The restarts in stable modes, and the conflict before which there is no restart.
    restarts: u64,
    next_restart: u64,
    /// The recent and the usual glue.
    glue: [f64; 2],
    /// Its work since the last local search.
    since_walk: u64,
}

impl Solver {
    pub(crate) fn new(formula: &Formula, budget: &mut Budget) -> Result<Self, Reason> {
        Ok(Self {
            propagator: Propagator::new(formula, budget)?,
            activity: Activity::new(formula.variables()),
            assumed: Vec::new(),
            core: Vec::new(),
            phases: vec![false; formula.variables()],
            targets: vec![false; formula.variables()],
            longest: 0,
            modes: 0,
            mode_end: FIRST_MODE.get(),
            restarts: 0,
            next_restart: 0,
            glue: [0.0; 2],
            since_walk: 0,
        })
    }

    /// Whether a literal is true in the model that was just found.
    pub(crate) fn holds(&self, lit: Lit) -> bool {
        self.propagator.value(lit) != FALSE
    }

    /// Has the search try this value first.
    pub(crate) fn prefer(&mut self, lit: Lit) {
        self.backtrack(0);
        self.phases[lit.variable()] = lit.value();
        self.targets[lit.variable()] = lit.value();
    }

    pub(crate) fn add(&mut self, clause: &[Lit]) {
        self.backtrack(0);
        self.propagator.add(clause);
    }

    /// The first decision that it would make after the last assumptions.
    pub(crate) fn guess(&mut self) -> Option<Lit> {
        self.backtrack(self.assumed.len());
        self.pick().filter(|_| self.propagator.level() == self.assumed.len())
    }

    /// Whether some model makes the assumptions true; `None` if about this much work does not tell.
    pub(crate) fn solve(
        &mut self,
        assumptions: &[Lit],
        work: u64,
        budget: &mut Budget,
    ) -> Result<Option<bool>, Reason> {
        if self.assumed != assumptions {
            let shared = self.assumed.iter().zip(assumptions).take_while(|(a, b)| a == b).count();
            self.backtrack(shared);
            self.assumed.truncate(shared);
            self.assumed.extend_from_slice(&assumptions[shared..]);
            self.longest = 0;
        }
        self.propagator.work += assumptions.len() / 4;
        self.core.clear();
        let until = budget.after(work);
        while !self.propagator.is_refuted {
            let conflict = self.propagator.propagate();
            self.since_walk += self.propagator.work as u64;
            self.propagator.book(budget)?;
            if let Some(conflict) = conflict {
                self.resolve(conflict)?;
            } else if let Some(&lit) = self.assumed.get(self.propagator.level()) {
                if self.propagator.value(lit) == FALSE {
                    self.core = self.propagator.decisions_against(lit);
                    self.core.push(lit);
                    break;
                }
                self.propagator.open_level();
                self.propagator.choose(lit);
            } else if self.propagator.trail.len() == self.propagator.variables() {
                return Ok(Some(true));
            } else if budget.work >= until {
                return Ok(None);
            } else if self.is_restart_due() {
                self.restart(budget)?;
            } else if let Some(lit) = self.pick() {
                budget.nodes += 1;
                self.propagator.open_level();
                self.propagator.choose(lit);
            }
        }
        Ok(Some(false))
    }

    fn is_stable(&self) -> bool {
        self.modes % 2 == 1
    }

    fn pick(&mut self) -> Option<Lit> {
        let variable = self.activity.best(|variable| {
            self.propagator.work += 12;
            self.propagator.is_open(variable)
        })?;
        let phases = if self.is_stable() { &self.targets } else { &self.phases };
        Some(Lit::new(variable, phases[variable]))
    }

    fn backtrack(&mut self, level: usize) {
        self.propagator.backtrack_with(level, |lit| {
            self.phases[lit.variable()] = lit.value();
            self.activity.insert(lit.variable());
        });
    }

    fn resolve(&mut self, conflict: Conflict) -> Result<(), Reason> {
        let Some(&sound) = self.propagator.levels.last() else {
            self.propagator.is_refuted = true;
            return Ok(());
        };
        if self.is_stable() && sound as usize > self.longest {
            self.longest = sound as usize;
            self.propagator.work += self.longest / 2;
            for lit in &self.propagator.trail[..self.longest] {
                self.targets[lit.variable()] = lit.value();
            }
        }
        let level = self.propagator.analyse(conflict, self.assumed.len());
        let analysis = &self.propagator.analysis;
        self.activity.bump(&analysis.involved, if self.is_stable() { 0.95 } else { 0.92 });
        for (mean, window) in self.glue.iter_mut().zip([32, 16384]) {
            *mean += (f64::from(analysis.glue) - *mean) / analysis.conflicts.min(window) as f64;
        }
        self.backtrack(level);
        self.propagator.learn()
    }

    fn is_restart_due(&self) -> bool {
        let conflicts = self.propagator.analysis.conflicts;
        let is_stuck = self.is_stable() || self.glue[0] > 1.1 * self.glue[1];
        conflicts >= self.mode_end || (conflicts >= self.next_restart && is_stuck)
    }

    fn restart(&mut self, budget: &mut Budget) -> Result<(), Reason> {
        self.backtrack(self.assumed.len());
        let conflicts = self.propagator.analysis.conflicts;
        if conflicts >= self.mode_end {
            self.modes += 1;
            self.mode_end = conflicts + FIRST_MODE.get() * (self.modes / 2 + 1);
            if self.is_stable() {
                self.rephase(budget)?;
            }
        }
        self.restarts += u64::from(self.is_stable());
        // The ruler sequence, 1 2 1 4 1 2 1 8, which is as good as Luby's.
        let run = FIRST_MODE.get() << self.restarts.trailing_zeros().min(10);
        self.next_restart = conflicts + if self.is_stable() { run } else { 8 };
        Ok(())
    }

    /// Sets the targets to the best that a local search finds, from them or from the saved phases.
    fn rephase(&mut self, budget: &mut Budget) -> Result<(), Reason> {
        self.longest = 0;
        if self.modes % 4 == 1 {
            self.targets.clone_from(&self.phases);
        }
        let work = self.since_walk / WALK_SHARE;
        if work > 4 * (self.propagator.originals + self.propagator.variables()) as u64 {
            self.since_walk = 0;
            let walk = Walk::new(&self.propagator, &self.targets, budget)?;
            walk.improve(&mut self.targets, (work, self.modes), budget)?;
        }
        Ok(())
    }
}
