//! The search that learns: decide, propagate, learn from each conflict and jump back.
//!
//! Where it pauses makes no difference to what it does.

use backtrail::{Meter, Outcome, Run};
use backtrail_solver::Tuning;

use super::activity::{Activities, Phases};
use super::analysis::Analysis;
use super::branching::Stages;
use super::constraints::Constraints;
use super::literal::Literal;
use super::restarts::{Mode, Restarts};
use super::trail::Reason;

/// Learnt clauses are first reduced after so many conflicts, and then after ever more.
const FIRST_REDUCTION: Tuning<u32> = Tuning::new(2000).in_tests(4);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// Every variable is fixed.
    Found,
    /// These of the assumptions, by their places, cannot all hold. It is the core.
    Refuted(Vec<usize>),
    Paused,
}

pub(super) struct Search {
    pub(super) all: Constraints,
    analysis: Analysis,
    activities: Activities,
    /// How each variable was last set, and its value in the best solution.
    saved: Phases,
    best: Option<Phases>,
    /// The model's own order, and that for when no active literal is open. Each has every variable.
    guide: Stages,
    fallback: Stages,
    restarts: Restarts,
    pub(super) conflicts: u32,
    /// The conflicts between reductions, and the conflicts and the work at the last.
    span: u32,
    reduced: (u32, u64),
    assumptions: Vec<Literal>,
    meter: Meter,
    /// In tests, each clause that was learnt.
    pub(super) learnt: Vec<Vec<Literal>>,
}

impl Search {
    pub(super) fn new(
        all: Constraints,
        [guide, fallback]: [Stages; 2],
        is_guided: bool,
        run: &Run,
    ) -> Self {
        Self {
            analysis: Analysis::default(),
            activities: Activities::new(all.trail.variables()),
            saved: Phases::of(&all.trail),
            best: None,
            guide,
            fallback,
            restarts: Restarts::new(is_guided),
            conflicts: 0,
            span: FIRST_REDUCTION.get(),
            reduced: (0, 0),
            assumptions: Vec::new(),
            meter: Meter::new(run),
            all,
            learnt: Vec::new(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.all.bytes() + self.activities.bytes() + 32 * self.all.trail.variables()
    }

    pub(super) fn prefer(&mut self, literal: Literal) {
        self.saved.save(literal);
    }

    /// Makes the present solution the one that later decisions lean towards.
    pub(super) fn keep_as_best(&mut self) {
        self.all.trail.work += self.all.trail.variables() as u64;
        self.best = Some(Phases::of(&self.all.trail));
    }

    /// Goes back to the root, to look for a solution in which these hold.
    pub(super) fn assume(&mut self, assumptions: impl IntoIterator<Item = Literal>) {
        self.backtrack(0);
        self.assumptions.clear();
        self.assumptions.extend(assumptions);
    }

    fn backtrack(&mut self, level: u32) {
        self.all.backtrack(level, |literal| self.saved.save(literal));
        self.activities.backtrack(level);
    }

    /// Goes on until its work has reached `until`, or its conflicts `most_conflicts`.
    pub(super) fn resume(&mut self, until: u64, most_conflicts: u32) -> Outcome<Verdict> {
        while !self.all.is_refuted {
            match self.all.propagate(until) {
                Ok(true) if self.conflicts < most_conflicts => {}
                Ok(_) => return Ok(Verdict::Paused),
                Err(_) => {
                    // A stop may have been the cause.
                    if self.all.trail.is_interrupted || !self.meter.refuse() {
                        self.meter.run().check()?;
                    }
                    self.learn();
                    continue;
                }
            }
            if self.restarts.is_due() {
                self.restart();
            }
            let decision = match self.assumptions.get(self.all.trail.level() as usize) {
                Some(&assumed) if self.all.trail.fails(assumed) => return Ok(self.core(assumed)),
                Some(&assumed) => Some(assumed),
                None => self.decision(),
            };
            let Some(decision) = decision else { return Ok(Verdict::Found) };
            if !self.meter.tick(1) {
                self.meter.run().check()?;
            }
            self.all.trail.work += 16;
            self.all.trail.begin_level();
            self.all.trail.set(decision, Reason::Decision).expect("a decision does not fail");
        }
        Ok(Verdict::Refuted(Vec::new()))
    }

    fn core(&mut self, failed: Literal) -> Verdict {
        let levels = self.analysis.decisions_behind(!failed, &mut self.all);
        let places =
            levels.into_iter().rev().map(|level| level - 1).chain([self.all.trail.level()]);
        Verdict::Refuted(places.map(|place| place as usize).collect())
    }

    fn decision(&mut self) -> Option<Literal> {
        let trail = &mut self.all.trail;
        let phases = match self.restarts.mode() {
            Mode::Guided => return self.guide.decide(None, trail),
            Mode::NearBest => self.best.as_ref().unwrap_or(&self.saved),
            Mode::Free => &self.saved,
        };
        let active = self.activities.most_active(trail).map(|literal| phases.agreeing(literal));
        active.or_else(|| self.fallback.decide(Some(phases), trail))
    }

    fn learn(&mut self) {
        self.conflicts += 1;
        let Some((level, glue)) = self.analysis.learn(&mut self.all, self.conflicts) else {
            self.all.is_refuted = true;
            return;
        };
        self.all.trail.work += 64 + 8 * self.analysis.involved.len() as u64;
        self.activities.bump(&self.analysis.involved);
        self.restarts.note_conflict();
        self.backtrack(level);
        let (Constraints { clauses, trail, .. }, clause) = (&mut self.all, &self.analysis.clause);
        self.learnt.extend(backtrail_solver::is_small().then(|| clause.clone()));
        let reason = match clause.len() {
            1 => trail.store([]),
            _ => clauses.add(clause, glue, self.conflicts, trail),
        };
        trail.set(clause[0], reason).expect("its negation was taken back");
    }

    fn restart(&mut self) {
        self.backtrack(0);
        let Constraints { clauses, trail, .. } = &mut self.all;
        self.restarts.begin(trail.work);
        let is_paid_for = trail.work - self.reduced.1 > 16 * clauses.size() as u64;
        if self.conflicts - self.reduced.0 >= self.span && is_paid_for {
            clauses.reduce(self.conflicts, self.span, trail);
            (self.reduced, self.span) =
                ((self.conflicts, trail.work), self.span + FIRST_REDUCTION.get() / 4);
        }
    }
}
