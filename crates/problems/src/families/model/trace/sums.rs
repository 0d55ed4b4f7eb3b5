//! The arithmetic behind a linear constraint's steps, where its variables have names.

use backtrail_cp::expressions::operation::{Bounds, corners};
use backtrail_cp::propagation::facts::{Cause, Fact};
use backtrail_cp::propagation::store::Var;
use backtrail_cp::propagators::{Propagator, Relation};
use num_integer::Integer;

use super::reasons::Reasons;
use super::words::listed;

/// A sum with more open terms is told by its bounds alone.
const MOST_TERMS: usize = 8;

/// `constant + Σ weight × variable` is zero, or at most zero. The variables are those that are open.
struct OpenSum {
    terms: Vec<(i128, Var)>,
    constant: i128,
    is_equation: bool,
    time: usize,
}

impl Reasons<'_> {
    fn open_sum(self, number: u32, time: usize) -> Option<OpenSum> {
        let root = &self.deducer.network.root;
        let (mut terms, mut constant, is_equation): (Vec<_>, _, _) =
            match &self.constraint(number).propagator {
                Propagator::Sum(sum) => {
                    let terms = sum.terms.iter().map(|&(weight, var)| (i128::from(weight), var));
                    let bases: i128 =
                        terms.clone().map(|(weight, var)| weight * root.base(var)).sum();
                    (terms.collect(), i128::from(sum.constant) - bases, sum.equal)
                }
                Propagator::Linear(it) if root.bounds(it.truth) == (1, 1) => {
                    (it.terms.to_vec(), it.constant, it.relation == Relation::Zero)
                }
                _ => return None,
            };
        terms.iter().try_for_each(|term| self.words.subject(term.1).map(drop))?;
        terms.retain(|&(weight, var)| {
            let domain = self.domain((var, time));
            constant += if domain.is_fixed() { weight * domain.low } else { 0 };
            !domain.is_fixed()
        });
        Some(OpenSum { terms, constant, is_equation, time })
    }

    fn bounds(self, sum: &OpenSum) -> Bounds {
        sum.terms.iter().fold((sum.constant, sum.constant), |(least, most), &(weight, var)| {
            let domain = self.domain((var, sum.time));
            let (low, high) =
                corners((weight, weight), (domain.low, domain.high), i128::saturating_mul);
            (least + low, most + high)
        })
    }

    fn written(self, OpenSum { terms, constant, .. }: &OpenSum) -> String {
        if terms.len() > MOST_TERMS {
            return "the other terms".into();
        }
        let named = terms.iter().map(|&(weight, var)| (weight, self.words.subject(var)));
        let mut parts: Vec<_> = named
            .chain((*constant != 0 || terms.is_empty()).then_some((*constant, None)))
            .collect();
        parts.sort_by_key(|part| part.0 < 0);
        let part = |(at, (weight, name)): (usize, (i128, Option<String>))| {
            let sign = [["", "-"], [" + ", " - "]][usize::from(at > 0)][usize::from(weight < 0)];
            match (weight.abs(), name) {
                (1, Some(name)) => format!("{sign}{name}"),
                (size, Some(name)) => format!("{sign}{size}*{name}"),
                (size, None) => format!("{sign}{size}"),
            }
        };
        parts.into_iter().enumerate().map(part).collect()
    }

    /// The sum solved for one variable, and the values that this leaves it.
    fn solved(self, sum: &OpenSum, var: Var) -> Option<(String, Bounds)> {
        let weight = sum.terms.iter().find(|term| term.1 == var)?.0;
        let (sign, size) = (-weight.signum(), weight.abs());
        let others =
            sum.terms.iter().filter(|term| term.1 != var).map(|term| (sign * term.0, term.1));
        let rest = OpenSum { terms: others.collect(), constant: sign * sum.constant, ..*sum };
        let own = OpenSum { terms: vec![(size, var)], constant: 0, ..*sum };
        let (least, most) = self.bounds(&rest);
        let (low, high) = (Integer::div_ceil(&least, &size), Integer::div_floor(&most, &size));
        let (relation, extent, bounds) = match (sum.is_equation, weight > 0) {
            (true, _) => ("=", format!("from {least} to {most}"), (low, high)),
            (false, true) => ("<=", format!("at most {most}"), (i128::MIN, high)),
            (false, false) => (">=", format!("at least {least}"), (low, i128::MAX)),
        };
        let extent =
            if rest.terms.is_empty() { String::new() } else { format!(", which is {extent}") };
        Some((format!("{} {relation} {}{extent}", self.written(&own), self.written(&rest)), bounds))
    }

    /// The step of a fact, if the bounds of a sum account for it.
    pub(super) fn solved_sum(self, at: usize) -> Option<String> {
        let Fact { var, domain, cause: Cause::Constraint(number), .. } = self.fact(at) else {
            return None;
        };
        let (text, (low, high)) = self.solved(&self.open_sum(number, at)?, var)?;
        let before = self.domain((var, at));
        let is_kept = |value: &i128| (low..=high).contains(value) && !domain.may_have(*value);
        (!before.is_narrow() || !before.values().any(|value| is_kept(&value))).then_some(text)
    }

    /// Why a sum has failed, if its open terms show it.
    pub(super) fn failed_sum(self, number: u32) -> Option<String> {
        let sum = self.open_sum(number, self.now())?;
        // With the first term positive, as a reader would write it.
        let sign = sum.terms.first()?.0.signum();
        let terms = sum.terms.iter().map(|term| (sign * term.0, term.1)).collect();
        let left = OpenSum { terms, constant: 0, ..sum };
        let relation = match (sum.is_equation, sign > 0) {
            (true, _) => "",
            (false, true) => "at most ",
            (false, false) => "at least ",
        };
        let name = if left.terms.len() > MOST_TERMS {
            "the sum of the open terms".into()
        } else {
            self.written(&left)
        };
        let demand = format!("{name} must be {relation}{}", -sign * sum.constant);
        let (least, most) = self.bounds(&sum);
        if least > 0 || (sum.is_equation && most < 0) {
            let (low, high) = self.bounds(&left);
            return Some(format!("{demand}, but is from {low} to {high}"));
        }
        let fact = |var| self.words.fact(var, self.domain((var, sum.time)));
        let starved = sum.terms.iter().find_map(|&(_, var)| {
            let ((text, (low, high)), domain) =
                (self.solved(&sum, var)?, self.domain((var, sum.time)));
            let fits = low <= high
                && (!domain.is_narrow() || domain.values().any(|it| (low..=high).contains(&it)));
            fact(var).filter(|_| !fits).map(|fact| format!("{text}, and no {fact} gives that"))
        });
        let facts = || listed(sum.terms.iter().filter_map(|term| fact(term.1)).collect());
        Some(starved.unwrap_or_else(|| format!("{demand}, which it cannot be with {}", facts())))
    }
}
