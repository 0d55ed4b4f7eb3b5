//! The deducer's facts as steps that a reader can follow.
//!
//! A step is an output that becomes fixed, or whose bounds a constraint moves. The other facts are
//! told within the steps that need them: a value that a neighbour rules out, or the domain of an
//! expression, which stands for the outputs behind it.

use std::collections::BTreeSet;

use backtrail_cp::propagation::deducer::{Deducer, Failure};
use backtrail_cp::propagation::facts::{Cause, Domain, Fact};
use backtrail_cp::propagation::network::{Constraint, NO_ORIGIN};
use backtrail_cp::propagation::store::Var;
use backtrail_cp::propagators::{Permutation, Propagator};
use backtrail_view::Deduction;
use indexmap::IndexMap;

use super::words::{Words, listed, shortened};

/// If one move narrows more bounds than this, only the values that it fixes are steps.
const MOST_NARROWINGS: usize = 64;
/// So many facts about hidden variables are looked through for the outputs behind one step.
const MOST_HIDDEN: usize = 256;

/// That a variable had the domain that it had at a time.
pub(super) type Premise = (Var, usize);

/// Why something holds.
#[derive(Clone, Default)]
pub(super) struct Argument {
    pub(super) premises: Vec<Premise>,
    /// Outputs that the model has as mere numbers.
    pub(super) givens: Vec<usize>,
}

/// The facts that are told about one move, and those of them that are steps. Both ascend.
pub(super) struct Story {
    pub(super) facts: Vec<usize>,
    pub(super) steps: Vec<usize>,
    is_chain: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Reasons<'a> {
    pub(super) deducer: &'a Deducer<'a>,
    pub(super) words: &'a Words<'a>,
}

impl<'a> Reasons<'a> {
    pub(super) fn fact(self, at: usize) -> Fact {
        self.deducer.facts.all[at]
    }

    pub(super) fn now(self) -> usize {
        self.deducer.facts.all.len()
    }

    pub(super) fn domain(self, (var, time): Premise) -> Domain {
        self.deducer.facts.domain(var, time)
    }

    pub(super) fn constraint(self, number: u32) -> &'a Constraint {
        &self.deducer.network.constraints[number as usize]
    }

    /// All that the last move has forced, or the root.
    pub(super) fn story(self) -> Story {
        let is_lost = self.deducer.failure() == Some(Failure::Abandoned);
        let facts: Vec<_> = (self.deducer.first_fact()..self.now()).filter(|_| !is_lost).collect();
        Story { steps: self.steps(facts.iter().copied()), facts, is_chain: false }
    }

    /// The part of it that its conflict needs.
    pub(super) fn chain(self, moved: Option<Var>) -> Story {
        let (conflict, first) = (self.conflict(moved), self.deducer.first_fact());
        let (mut needed, mut waiting) = (BTreeSet::new(), conflict.argument.premises);
        while let Some(premise) = waiting.pop() {
            for at in self.support(premise).take_while(|&at| at >= first && needed.insert(at)) {
                let argument = self.argument(at, first);
                let is_cited =
                    self.cites_domains(at) && self.words.output(self.fact(at).var).is_some();
                waiting
                    .extend(if is_cited { self.updated(argument, at) } else { argument }.premises);
            }
        }
        let is_told =
            |&at: &usize| conflict.emptied != Some(self.fact(at).var) || !self.is_elimination(at);
        let steps = self.steps(needed.iter().copied().filter(is_told));
        Story { facts: needed.into_iter().collect(), steps, is_chain: true }
    }

    pub(super) fn deductions(self, story: &Story) -> Vec<Deduction> {
        let seen = |at| if story.is_chain { self.deducer.first_fact() } else { self.fact(at).time };
        story.steps.iter().map(|&at| self.deduction(at, seen(at))).collect()
    }

    fn steps(self, facts: impl Iterator<Item = usize>) -> Vec<usize> {
        let is_step = |&at: &usize| {
            let (Fact { var, domain, cause, .. }, before) =
                (self.fact(at), self.deducer.facts.before(at));
            let has_moved = (domain.low, domain.high) != (before.low, before.high);
            self.words.output(var).is_some()
                && cause != Cause::Choice
                && (domain.is_fixed() || (has_moved && !self.is_elimination(at)))
        };
        let mut steps: Vec<_> = facts.filter(is_step).collect();
        if steps.iter().filter(|&&at| !self.fact(at).domain.is_fixed()).count() > MOST_NARROWINGS {
            steps.retain(|&at| self.fact(at).domain.is_fixed());
        }
        steps
    }

    /// Whether a fact comes from masks, which rule values out one by one.
    pub(super) fn is_elimination(self, at: usize) -> bool {
        matches!(self.fact(at).cause, Cause::Unary(_) | Cause::Link(_) | Cause::Exclusion(..))
    }

    /// Whether the reason for a fact is the domains of a constraint's variables.
    pub(super) fn cites_domains(self, at: usize) -> bool {
        matches!(self.fact(at).cause, Cause::Constraint(_)) && self.permutation(at).is_none()
    }

    /// The permutation that has found the only place for a value.
    fn permutation(self, at: usize) -> Option<&'a Permutation> {
        let Cause::Constraint(number) = self.fact(at).cause else { return None };
        let Propagator::Permutation(permutation) = &self.constraint(number).propagator else {
            return None;
        };
        Some(permutation)
    }

    /// The facts that a premise rests on, the latest first. One that gives the value needs no earlier one.
    fn support(self, (var, time): Premise) -> impl Iterator<Item = usize> {
        let mut is_settled = false;
        self.deducer.facts.history(var, time).take_while(move |&at| {
            !std::mem::replace(&mut is_settled, self.permutation(at).is_some())
        })
    }

    /// The premises of one fact. The reader sees the values that were fixed before `seen`.
    fn argument(self, at: usize, seen: usize) -> Argument {
        let Fact { var, domain, cause, time, .. } = self.fact(at);
        if let Some(permutation) = self.permutation(at) {
            let own = permutation.items.iter().find(|item| item.0 == var).map_or(0, |item| item.1);
            let bit = domain.low - self.deducer.network.root.base(var) + i128::from(own);
            return self.no_place(permutation, bit, Some(var), (time, seen));
        }
        let premises = match cause {
            Cause::Choice => Vec::new(),
            Cause::Unary(origin) => return self.against(origin, self.lost(at)),
            Cause::Link(from) | Cause::Exclusion(from, _) => vec![(from, time)],
            Cause::Constraint(number) => {
                let others = self.constraint(number).scope.iter().filter(|&&other| other != var);
                // It may have seen wider domains, but the reader has seen its earlier steps.
                others.map(|&other| (other, at)).collect()
            }
        };
        Argument { premises, givens: Vec::new() }
    }

    fn against(self, origin: u32, values: impl IntoIterator<Item = i128>) -> Argument {
        let givens = values.into_iter().filter(|_| origin != NO_ORIGIN).flat_map(|value| {
            self.words.presentation.givens_against(origin as usize, value as i64)
        });
        Argument { premises: Vec::new(), givens: givens.collect() }
    }

    /// Why no item of a permutation but `except` can have the value of a bit.
    pub(super) fn no_place(
        self,
        permutation: &Permutation,
        bit: i128,
        except: Option<Var>,
        (time, seen): (usize, usize),
    ) -> Argument {
        let mut all = Argument::default();
        for &(var, shift) in permutation.items.iter().filter(|item| Some(item.0) != except) {
            let value = self.deducer.network.root.base(var) + bit - i128::from(shift);
            let took_it = |&at: &usize| self.deducer.facts.before(at).may_have(value);
            let Some(at) = self.deducer.facts.history(var, time).find(took_it) else { continue };
            match self.fact(at).cause {
                _ if self.domain((var, seen)).is_fixed() => {}
                Cause::Link(from) | Cause::Exclusion(from, _) => all.premises.push((from, at)),
                Cause::Unary(origin) => all.givens.extend(self.against(origin, [value]).givens),
                Cause::Choice | Cause::Constraint(_) => all.premises.push((var, at + 1)),
            }
        }
        all
    }

    /// The values that a fact took from a small domain.
    fn lost(self, at: usize) -> impl Iterator<Item = i128> {
        let domain = self.fact(at).domain;
        self.deducer.facts.before(at).values().filter(move |&value| !domain.may_have(value))
    }

    /// The constraint by which a cause takes a value from a variable.
    pub(super) fn origin(self, cause: Cause, time: usize, (var, value): (Var, i128)) -> u32 {
        let root = &self.deducer.network.root;
        match cause {
            Cause::Choice => NO_ORIGIN,
            Cause::Unary(origin) => origin,
            Cause::Link(from) => {
                let word = self.domain((from, time)).word(root.base(from));
                self.deducer.sources.of_link((from, word), (var, (value - root.base(var)) as u32))
            }
            Cause::Exclusion(_, number) | Cause::Constraint(number) => {
                self.constraint(number).origin
            }
        }
    }

    fn deduction(self, at: usize, seen: usize) -> Deduction {
        let Fact { var, domain, cause, time, .. } = self.fact(at);
        let origin = || self.origin(cause, time, (var, domain.low));
        let rule = || self.words.rule(origin());
        let (reason, argument) = if self.is_elimination(at) {
            let (rules, argument) = self.eliminations((var, at + 1));
            (format!("the only value left{rules}"), argument)
        } else if self.permutation(at).is_some() {
            let value = self.words.value(var, domain.low);
            (
                format!("the only place left for {value} in {}", self.words.unit(origin())),
                self.argument(at, seen),
            )
        } else {
            let mut argument = self.argument(at, seen);
            argument.premises.extend(self.deducer.facts.history(var, at).next().map(|_| (var, at)));
            let reason = self.solved_sum(at).map(|solved| format!("by {}, {solved}", rule()));
            (
                reason.unwrap_or_else(|| format!("{} allows nothing else", rule())),
                self.updated(argument, at),
            )
        };
        let mut deduction =
            Deduction::new(self.words.setting(var, (domain.low, domain.high)), reason);
        (deduction.given, deduction.causes) = self.grounds(argument);
        deduction.changes = self.words.domain_marks(var, domain);
        deduction.causes.retain(|&place| deduction.changes.iter().all(|change| change.0 != place));
        deduction
    }

    /// Which rules took which values from a variable since it was last narrowed in some other way.
    pub(super) fn eliminations(self, (var, time): Premise) -> (String, Argument) {
        let history = self.deducer.facts.history(var, time);
        let facts: Vec<_> = history.take_while(|&at| self.is_elimination(at)).collect();
        let (mut argument, mut rules) = (Argument::default(), IndexMap::<_, Vec<_>>::new());
        for &at in facts.iter().rev() {
            let (Fact { cause, time, .. }, Argument { premises, givens }) =
                (self.fact(at), self.argument(at, at));
            argument.premises.extend(premises);
            argument.givens.extend(givens);
            for value in self.lost(at) {
                rules.entry(self.origin(cause, time, (var, value))).or_default().push(value);
            }
        }
        let earliest = facts.last().copied().unwrap_or(time);
        if self.deducer.facts.history(var, earliest).next().is_some() {
            argument.premises.insert(0, (var, earliest));
        }
        rules.sort_unstable_keys();
        let told = rules.into_iter().map(|(origin, mut values)| {
            values.sort_unstable();
            let values = values.into_iter().map(|value| self.words.value(var, value)).collect();
            format!("{} rules out {}", self.words.rule(origin), listed(values))
        });
        // The values of a wide variable are too many to tell.
        let told: Vec<_> = told.filter(|_| self.domain((var, earliest)).is_narrow()).collect();
        (
            if told.is_empty() {
                String::new()
            } else {
                format!(", as {}", shortened(told).join("; "))
            },
            argument,
        )
    }

    /// The named variables that an argument comes down to, with their domains, and their places.
    pub(super) fn grounds(self, argument: Argument) -> (Vec<String>, Vec<usize>) {
        let named = self.named(argument);
        let places = named.keys().flat_map(|&var| self.words.places(var)).collect();
        let facts = named
            .into_iter()
            .filter_map(|premise| self.words.fact(premise.0, self.domain(premise)));
        (shortened(facts.collect()), places)
    }

    /// The same argument, with those variables as the reader sees them at a later time.
    pub(super) fn updated(self, mut argument: Argument, time: usize) -> Argument {
        let named = self.named(argument.clone());
        argument.premises.extend(named.into_keys().map(|var| (var, time)));
        argument
    }

    /// Those variables, each with the latest time at which the argument needs it.
    fn named(self, Argument { premises, givens }: Argument) -> IndexMap<Var, usize> {
        let outputs = &self.deducer.network.outputs;
        let mut waiting: Vec<_> =
            givens.into_iter().map(|output| (outputs[output], 0)).chain(premises).rev().collect();
        let (mut named, mut passed) = (IndexMap::<Var, usize>::new(), BTreeSet::new());
        while let Some((var, time)) = waiting.pop() {
            let is_chosen =
                || self.support((var, time)).any(|at| self.fact(at).cause == Cause::Choice);
            if self.words.output(var).is_some()
                || (self.words.subject(var).is_some() && is_chosen())
            {
                let latest = named.entry(var).or_default();
                *latest = time.max(*latest);
                continue;
            }
            for at in self
                .support((var, time))
                .take_while(|&at| passed.len() < MOST_HIDDEN && passed.insert(at))
            {
                waiting.extend(self.argument(at, at).premises.into_iter().rev());
            }
        }
        named
    }
}
