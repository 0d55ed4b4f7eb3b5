//! Why a move failed, or the root.

use backtrail_cp::propagation::deducer::Failure;
use backtrail_cp::propagation::facts::Cause;
use backtrail_cp::propagation::network::NO_ORIGIN;
use backtrail_cp::propagation::store::Var;
use backtrail_cp::propagators::{Permutation, Propagator};
use backtrail_solver::word::positions;

use super::reasons::{Argument, Reasons};
use super::words::listed;

#[derive(Default)]
pub(super) struct Conflict {
    pub(super) reason: String,
    pub(super) places: Vec<usize>,
    pub(super) argument: Argument,
    /// The variable that is left with no value. It is not shown with the last one that it had.
    pub(super) emptied: Option<Var>,
}

impl Conflict {
    fn bare(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..Self::default() }
    }
}

impl Reasons<'_> {
    /// The conflict of a move on the variable `moved`, or of the root.
    pub(super) fn conflict(self, moved: Option<Var>) -> Conflict {
        match self.deducer.failure() {
            None => Conflict::bare("no values of the other variables fit"),
            Some(Failure::Abandoned) => {
                Conflict::bare("it fails, after more steps than can be shown")
            }
            Some(Failure::Impossible(NO_ORIGIN)) => Conflict::bare("some variable has no value"),
            Some(Failure::Impossible(origin)) => {
                Conflict::bare(format!("{} can never hold", self.words.rule(origin)))
            }
            Some(Failure::Emptied(_, Cause::Choice)) if moved.is_some() => {
                Conflict::bare("already ruled out")
            }
            Some(Failure::Emptied(var, cause)) => self.emptied(var, cause, moved),
            Some(Failure::Unmatched(number)) => self.broken(number, None),
            Some(Failure::Constraint(number)) => match &self.constraint(number).propagator {
                Propagator::Permutation(permutation) => self.misplaced(number, permutation),
                _ => None,
            }
            .unwrap_or_else(|| self.broken(number, self.failed_sum(number))),
        }
    }

    fn emptied(self, var: Var, cause: Cause, moved: Option<Var>) -> Conflict {
        let (now, name) = (self.now(), self.words.name(var));
        let from = match cause {
            Cause::Link(from) | Cause::Exclusion(from, _) => Some(from),
            _ => None,
        };
        let premises = from.into_iter().chain([var]).map(|var| (var, now)).collect();
        let argument = self.updated(Argument { premises, givens: Vec::new() }, now);
        let (facts, places) = self.grounds(argument.clone());
        let origin = self.origin(cause, now, (var, self.domain((var, now)).low));
        let forced = from.filter(|&from| Some(from) != moved && self.words.output(from).is_some());
        let setting = |var| {
            let domain = self.domain((var, now));
            domain.is_fixed().then(|| self.words.setting(var, (domain.low, domain.high)))
        };
        // It is in sight with a value, unless that is merely the last that a move has left it.
        let last = self.deducer.facts.history(var, now).next();
        let own = setting(var)
            .filter(|_| moved.is_none() || last.is_none_or(|at| !self.is_elimination(at)));
        let (rule, is_emptied) = (self.words.rule(origin), own.is_none());
        let reason = match (forced.and_then(setting), own) {
            _ if self.words.output(var).is_none() => with_facts(self.words.breach(origin), facts),
            (Some(forced), Some(own)) if moved.is_some_and(|moved| moved != var) => {
                format!("it forces {forced} and {own}, which {rule} does not allow")
            }
            (_, Some(_)) => format!("{rule} does not allow {}", listed(facts)),
            _ if moved.is_none() => with_facts(format!("{rule} leaves no value for {name}"), facts),
            (Some(forced), None) => format!("it forces {forced}, which leaves no value for {name}"),
            (None, None) => format!("it leaves no value for {name}"),
        };
        let emptied = moved.and(Some(var)).filter(|_| is_emptied);
        Conflict { reason, places, argument, emptied }
    }

    /// A constraint with the `detail` of its failure, or else with the domains that it was given.
    fn broken(self, number: u32, detail: Option<String>) -> Conflict {
        let constraint = self.constraint(number);
        let premises = constraint.scope.iter().map(|&var| (var, self.now())).collect();
        let argument = self.updated(Argument { premises, givens: Vec::new() }, self.now());
        let ((facts, places), breach) =
            (self.grounds(argument.clone()), self.words.breach(constraint.origin));
        let reason = match detail {
            Some(detail) => format!("{breach}: {detail}"),
            None => with_facts(breach, facts),
        };
        Conflict { reason, places, argument, emptied: None }
    }

    /// A value that has no place, or two that have the same one.
    fn misplaced(self, number: u32, permutation: &Permutation) -> Option<Conflict> {
        let (root, now) = (&self.deducer.network.root, self.now());
        let word =
            |&(var, shift): &(Var, u32)| self.domain((var, now)).word(root.base(var)) << shift;
        let takers =
            |bit: usize| permutation.items.iter().filter(move |item| word(item) >> bit & 1 == 1);
        let value = |&(var, shift): &(Var, u32), bit: usize| {
            self.words.value(var, root.base(var) + bit as i128 - i128::from(shift))
        };
        let (unit, times) =
            (self.words.unit(self.constraint(number).origin), (now, self.deducer.first_fact()));
        if let Some(bit) = positions(permutation.values).find(|&bit| takers(bit).next().is_none()) {
            let reason =
                format!("{} has no place left in {unit}", value(&permutation.items[0], bit));
            let open =
                permutation.items.iter().filter(|item| !self.domain((item.0, times.1)).is_fixed());
            let places = open.flat_map(|item| self.words.places(item.0)).collect();
            let argument = self.no_place(permutation, bit as i128, None, times);
            return Some(Conflict { reason, places, argument, emptied: None });
        }
        permutation.items.iter().find_map(|item| {
            let own: Vec<_> =
                positions(word(item)).filter(|&bit| takers(bit).count() == 1).take(2).collect();
            let values = listed(own.get(..2)?.iter().map(|&bit| value(item, bit)).collect());
            let reason =
                format!("{values} have no place left in {unit} but {}", self.words.name(item.0));
            let each =
                own.iter().map(|&bit| self.no_place(permutation, bit as i128, Some(item.0), times));
            let argument = Argument {
                premises: each.flat_map(|it| it.premises).collect(),
                givens: Vec::new(),
            };
            Some(Conflict {
                reason,
                places: self.words.places(item.0).collect(),
                argument,
                emptied: None,
            })
        })
    }
}

fn with_facts(reason: String, facts: Vec<String>) -> String {
    if facts.is_empty() { reason } else { format!("{reason}, given {}", listed(facts)) }
}
