//! A file's constraints over all the integers, in the few forms that bounds can be drawn from.
//!
//! Every solution of the file satisfies them. The converse need not hold.

use backtrail_cp::expressions::operation::{Bounds, hull};

use super::INFINITY;
use crate::families::flatzinc::syntax::{Call, Control, File, Function, Meaning, Set, Term, Value};
use crate::families::model::Comparison;

/// A weighted sum of variables, each there once, that is at most `limit`.
#[derive(Clone, Debug)]
pub(super) struct Inequality {
    /// In the order of the variables.
    pub(super) terms: Vec<(usize, i128)>,
    pub(super) limit: i128,
}

impl Inequality {
    /// Sorts the terms, and adds up those of one variable.
    pub(super) fn new(mut terms: Vec<(usize, i128)>, limit: i128) -> Self {
        terms.sort_unstable();
        terms.dedup_by(|next, term| {
            term.1 += if next.0 == term.0 { next.1 } else { 0 };
            next.0 == term.0
        });
        terms.retain(|term| term.1 != 0);
        Self { terms, limit }
    }

    /// That the same sum is at least `least`.
    pub(super) fn at_least(&self, least: i128) -> Self {
        let terms = self.terms.iter().map(|&(variable, weight)| (variable, -weight)).collect();
        Self { terms, limit: -least }
    }

    pub(super) fn negation(&self) -> Self {
        self.at_least(self.limit + 1)
    }
}

pub(super) enum Relation {
    AtMost(Inequality),
    /// The sum equals its limit if the flag is set, and otherwise differs from it.
    Equal(Inequality, bool),
    /// The runs of values that are in a set, and of those that are not.
    Member(Term, Vec<Bounds>, Vec<Bounds>),
    /// The last term is the result.
    Function(Function, Vec<Term>),
    /// It says no more than that these terms lie within these bounds.
    Within(Vec<(Term, Bounds)>),
}

pub(super) struct Constraint {
    pub(super) relation: Relation,
    pub(super) control: Option<(Control, Term)>,
    pub(super) variables: Vec<usize>,
    /// The work of one look at it.
    pub(super) size: usize,
}

pub(super) struct Relaxation {
    pub(super) domains: Vec<Bounds>,
    pub(super) constraints: Vec<Constraint>,
    /// For each variable, the constraints that it is in.
    pub(super) watchers: Vec<Vec<usize>>,
}

impl Relaxation {
    pub(super) fn new(file: &File) -> Self {
        let mut constraints: Vec<_> = file.calls.iter().map(constraint).collect();
        let mut domains = vec![(-INFINITY, INFINITY); file.variables.len()];
        for (at, variable) in file.variables.iter().enumerate() {
            let Some(set) = &variable.domain else { continue };
            // An empty domain fails through its constraint.
            domains[at] = set.values.hull().unwrap_or((0, 0));
            if set.values.runs().len() != 1 {
                let (relation, variables) = (member(Term::Variable(at), set), vec![at]);
                constraints.push(Constraint { relation, control: None, variables, size: set.size });
            }
        }
        let mut watchers = vec![Vec::new(); domains.len()];
        for (number, constraint) in constraints.iter().enumerate() {
            constraint.variables.iter().for_each(|&variable| watchers[variable].push(number));
        }
        Self { domains, constraints, watchers }
    }
}

fn constraint(call: &Call) -> Constraint {
    let (relation, variables) = (relation(call), call.variables().collect());
    Constraint { relation, control: call.control, variables, size: call.size() }
}

fn relation(call: &Call) -> Relation {
    let arguments = &call.arguments;
    let all = || arguments.iter().flat_map(Value::terms).copied();
    let weighted = |weights: &[i64], comparison, right| {
        linear(weights.iter().copied().cycle().zip(all()), comparison, right)
    };
    match call.meaning {
        Meaning::Compare(comparison) => weighted(&[1, -1], comparison, 0),
        Meaning::Negation => weighted(&[1], Comparison::Equal, 1),
        Meaning::Xor if all().count() == 2 => weighted(&[1], Comparison::Equal, 1),
        Meaning::And => weighted(&[1], Comparison::AtLeast, all().count() as i128),
        Meaning::Or => weighted(&[1], Comparison::AtLeast, 1),
        Meaning::Function(Function::Plus) => weighted(&[1, 1, -1], Comparison::Equal, 0),
        Meaning::Function(Function::Minus) => weighted(&[1, -1, -1], Comparison::Equal, 0),
        Meaning::Function(function) => Relation::Function(function, all().collect()),
        Meaning::Linear(comparison) => {
            let weights = arguments[0].terms().iter().filter_map(|weight| weight.constant());
            linear(weights.chain([-1]).zip(all().skip(arguments[0].size())), comparison, 0)
        }
        Meaning::Clause => {
            let signs = std::iter::repeat_n(1, arguments[0].size()).chain(std::iter::repeat(-1));
            linear(signs.zip(all()), Comparison::AtLeast, 1 - arguments[1].size() as i128)
        }
        Meaning::Member => {
            let Value::Set(set) = &arguments[1] else { unreachable!("the call was checked") };
            member(arguments[0].terms()[0], set)
        }
        Meaning::Table => {
            let (items, rows) = (arguments[0].terms(), arguments[1].terms());
            let column = |at| {
                let values = rows.iter().skip(at).step_by(items.len());
                hull(values.filter_map(|value| value.constant()).map(|it| (it.into(), it.into())))
            };
            Relation::Within((0..items.len()).map(|at| (items[at], column(at))).collect())
        }
        Meaning::Xor | Meaning::AllDifferent | Meaning::Global(_) => Relation::Within(Vec::new()),
    }
}

fn linear(sum: impl Iterator<Item = (i64, Term)>, comparison: Comparison, right: i128) -> Relation {
    let (mut terms, mut limit) = (Vec::new(), right);
    for (weight, term) in sum {
        match term {
            Term::Variable(variable) => terms.push((variable, weight.into())),
            Term::Constant(value) => limit -= i128::from(weight) * i128::from(value),
        }
        if limit.abs() > 1 << 124 {
            return Relation::Within(Vec::new());
        }
    }
    let at_most = Inequality::new(terms, limit);
    match comparison {
        Comparison::Equal => Relation::Equal(at_most, true),
        Comparison::NotEqual => Relation::Equal(at_most, false),
        Comparison::AtMost => Relation::AtMost(at_most),
        Comparison::Less => Relation::AtMost(Inequality { limit: limit - 1, ..at_most }),
        Comparison::AtLeast => Relation::AtMost(at_most.at_least(limit)),
        Comparison::Greater => Relation::AtMost(at_most.negation()),
    }
}

fn member(term: Term, set: &Set) -> Relation {
    let (mut inside, mut outside, mut next) = (Vec::new(), Vec::new(), -INFINITY);
    for &(low, high) in set.values.runs() {
        let low = if set.open.0 && low == i64::MIN { -INFINITY } else { low.into() };
        let high = if set.open.1 && high == i64::MAX { INFINITY } else { high.into() };
        outside.extend((next < low).then(|| (next, low - 1)));
        inside.push((low, high));
        next = high.saturating_add(1);
    }
    outside.extend((next < INFINITY).then_some((next, INFINITY)));
    Relation::Member(term, inside, outside)
}
