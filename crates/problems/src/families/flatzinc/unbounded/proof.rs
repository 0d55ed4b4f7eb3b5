//! The proof that no solution lies beyond a cut: suppose that one does, and refute each case.

use backtrail::{InputError, Outcome, Run};
use backtrail_cp::expressions::operation::Bounds;
use backtrail_formats::read::quoted;

use super::propagation::Intervals;
use super::relaxation::Relaxation;
use super::{Cut, INFINITY, elimination, is_finite};
use crate::families::flatzinc::syntax::{File, Objective, Term};

/// The work after which a proof gives up, beyond that of its first propagation. It is no time limit, so
/// that every machine gives the same answer.
const BUDGET: usize = 50_000_000;
/// The work that it counts for to look for a solution in the model.
const LOOK_UP: usize = 1000;

/// The solutions that a claim is about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scope {
    All,
    BetterThan(i64),
    Reaching(i64),
}

/// Whether the model, cut as it is, has the solution with these outputs.
type Has<'a> = &'a dyn Fn(&[i64]) -> Outcome<bool>;

/// The cuts in a file's variables, and what it takes to reason about them.
pub(crate) struct Cuts {
    /// Those that propagation alone does not show to be harmless, with the variable's name and line.
    cuts: Vec<(Cut, String, usize)>,
    relaxation: Relaxation,
    /// What propagation says of each variable.
    bounds: Vec<Bounds>,
    outputs: Vec<Term>,
    objective: Option<Objective>,
}

impl Cuts {
    /// `None` if it is plain that they lose nothing.
    pub(in crate::families::flatzinc) fn new(file: &File, cuts: &[Cut]) -> Option<Self> {
        cuts.first()?;
        let relaxation = Relaxation::new(file);
        let mut intervals = Intervals::new(&relaxation);
        intervals.propagate()?;
        let bounds = intervals.bounds;
        let cuts = cuts.iter().filter(|cut| cut.shortens(bounds[cut.variable])).map(|cut| {
            let variable = &file.variables[cut.variable];
            (cut.clone(), quoted(variable.name), variable.line)
        });
        let cuts: Vec<_> = cuts.collect();
        cuts.first()?;
        let outputs = file.outputs.iter().flat_map(|it| it.value.terms()).copied().collect();
        Some(Self { cuts, relaxation, bounds, outputs, objective: file.objective })
    }

    pub(crate) fn remark(&self) -> String {
        let (cut, name, line) = &self.cuts[0];
        format!("line {line}: {name} lacks a bound, so it is not searched {}", past(cut))
    }

    /// The cuts that the file's own numbers reach past, each moved out as far as they or 64 bits go.
    pub(in crate::families::flatzinc) fn widened(&self) -> Vec<Cut> {
        let widened = self.cuts.iter().filter_map(|(cut, ..)| {
            let (low, high) = self.bounds[cut.variable];
            let (near, far) = if cut.is_upper { (low, high) } else { (high, low) };
            let end = far.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
            (far.abs() < INFINITY || cut.shortens((near, near))).then_some(Cut { end, ..*cut })
        });
        widened.collect()
    }

    /// Why it cannot be said that the search met every solution in `scope`; `None` if it can.
    pub(crate) fn doubt(&self, scope: Scope, has: Has, run: &Run) -> Outcome<Option<InputError>> {
        let mut intervals = Intervals::new(&self.relaxation);
        let objective = self.objective.and_then(|it| match scope {
            Scope::All => None,
            Scope::Reaching(value) => Some((it.term, (value.into(), value.into()))),
            Scope::BetterThan(value) if it.maximize => {
                Some((it.term, (i128::from(value) + 1, INFINITY)))
            }
            Scope::BetterThan(value) => Some((it.term, (-INFINITY, i128::from(value) - 1))),
        });
        let root = match objective {
            Some((term, bounds)) => intervals.assume(term, bounds),
            None => intervals.propagate(),
        };
        if root.is_none() {
            return Ok(None);
        }

        let mut is_shown = vec![false; self.bounds.len()];
        let shown = self.outputs.iter().copied().chain(objective.map(|(term, _)| term));
        shown.filter_map(Term::variable).for_each(|variable| is_shown[variable] = true);
        let mut proof =
            Proof { budget: intervals.work + BUDGET, intervals, outputs: &self.outputs, has, run };
        for (cut, name, line) in &self.cuts {
            let is_harmless = !cut.shortens(proof.intervals.bounds[cut.variable])
                || (!is_shown[cut.variable] && proof.is_satisfied_at_end(cut))
                || proof.refutes_beyond(cut)?;
            if !is_harmless {
                let what = match scope {
                    Scope::BetterThan(value) => format!("a solution better than {value}"),
                    Scope::All | Scope::Reaching(_) => "solutions".into(),
                };
                let why = format!(
                    "there may be {what} with {name} {}, which is not searched; give it a domain",
                    past(cut)
                );
                return Ok(Some(InputError::at(*line, why)));
            }
        }
        Ok(None)
    }
}

fn past(cut: &Cut) -> String {
    format!("{} {}", if cut.is_upper { "above" } else { "below" }, cut.end)
}

struct Proof<'a> {
    intervals: Intervals<'a>,
    outputs: &'a [Term],
    has: Has<'a>,
    run: &'a Run,
    budget: usize,
}

impl Proof<'_> {
    /// Whether the last value before the cut satisfies the variable's constraints whatever the others
    /// are. It can then stand in for any value beyond.
    fn is_satisfied_at_end(&mut self, cut: &Cut) -> bool {
        let (intervals, end) = (&mut self.intervals, i128::from(cut.end));
        let (low, high) = std::mem::replace(&mut intervals.bounds[cut.variable], (end, end));
        let Relaxation { constraints, watchers, .. } = intervals.relaxation;
        let is_satisfied = watchers[cut.variable].iter().map(|&at| &constraints[at]).all(|it| {
            intervals.demand(it).is_some_and(|holds| intervals.truth(&it.relation) == Some(holds))
        });
        intervals.bounds[cut.variable] = (low, high);
        is_satisfied && (low..=high).contains(&end)
    }

    /// Whether each case beyond the cut has no solution, or only one that the model has anyway.
    fn refutes_beyond(&mut self, cut: &Cut) -> Outcome<bool> {
        let (root, mut nearest) = (self.intervals.mark(), None);
        let mut cases = vec![(root, cut.variable, cut.beyond())];
        while let Some((mark, variable, bounds)) = cases.pop() {
            self.run.check()?;
            self.intervals.undo(mark);
            if self.intervals.assume(Term::Variable(variable), bounds).is_none() {
                continue;
            }
            let (variables, constraints) =
                nearest.get_or_insert_with(|| self.nearest(cut.variable));
            self.intervals.work += variables.len() + constraints.len();
            if elimination::refutes(&mut self.intervals, constraints, self.budget) {
                continue;
            }
            let value = |&term: &Term| match self.intervals.of(term) {
                (low, high) if low == high => i64::try_from(low).ok(),
                _ => None,
            };
            let solution: Option<Vec<_>> = self.outputs.iter().map(value).collect();
            self.intervals.work += solution.as_ref().map_or(0, |_| LOOK_UP);
            if solution.map_or(Ok(false), |solution| (self.has)(&solution))? {
                continue;
            }
            let split = self.split(variables).filter(|_| self.intervals.work < self.budget);
            let Some((variable, end)) = split else { return Ok(false) };
            let parts = [(end + 1, INFINITY), (-INFINITY, end)];
            cases.extend(parts.map(|part| (self.intervals.mark(), variable, part)));
        }
        self.intervals.undo(root);
        Ok(true)
    }

    /// The variables and the constraints, breadth first from `start`, and then from the outputs.
    fn nearest(&self, start: usize) -> (Vec<usize>, Vec<usize>) {
        let Relaxation { constraints, watchers, .. } = self.intervals.relaxation;
        let (mut variables, mut met) = (Vec::new(), Vec::new());
        let (mut is_listed, mut is_met) =
            (vec![false; watchers.len()], vec![false; constraints.len()]);
        let mut waiting = std::collections::VecDeque::from([start]);
        let mut rest =
            self.outputs.iter().filter_map(|term| term.variable()).chain(0..watchers.len());
        while let Some(variable) = waiting.pop_front().or_else(|| rest.next()) {
            if !std::mem::replace(&mut is_listed[variable], true) {
                variables.push(variable);
                for &at in &watchers[variable] {
                    if !std::mem::replace(&mut is_met[at], true) {
                        met.push(at);
                        waiting.extend(&constraints[at].variables);
                    }
                }
            }
        }
        (variables, met)
    }

    /// A variable to part in two, and the end of its lower part. Truth values come first, then the
    /// signs of what is unbounded, then halves.
    fn split(&self, variables: &[usize]) -> Option<(usize, i128)> {
        let splits = variables.iter().filter_map(|&variable| {
            let bounds @ (low, high) = self.intervals.bounds[variable];
            let (rank, end) = match is_finite(bounds) {
                true if low < high => (if high - low == 1 { 0 } else { 2 }, (low + high) >> 1),
                false if low < 0 && 0 <= high => (1, -1),
                false if low == 0 => (1, 0),
                _ => return None,
            };
            Some((rank, variable, end))
        });
        splits.min_by_key(|split| split.0).map(|(_, variable, end)| (variable, end))
    }
}
