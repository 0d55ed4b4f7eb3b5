//! Linear constraints: multiplied out, normalised, and given to the cheapest propagator that fits.

use std::collections::BTreeMap;

use num_integer::Integer;

use crate::compile::{Compiler, Truth};
use crate::expressions::graph::NodeId;
use crate::expressions::operation::Operation;
use crate::propagation::store::{Var, bits_between};
use crate::propagators::{Disequality, Linear, Propagator, Relation, Sum};

/// A sum with more terms than this that is used more than once gets a variable. Multiplying each of a
/// chain of running totals out would take quadratic time.
const LONGEST_COPIED: u32 = 16;

/// `constant + Σ weight × variable`.
#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub(crate) terms: Vec<(i128, Var)>,
    pub(crate) constant: i128,
}

impl Form {
    pub(crate) fn negated(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| term.0 = -term.0);
        Self { constant: -self.constant, ..self }
    }
}

impl Compiler<'_> {
    /// A weighted sum of nodes, multiplied out.
    pub(crate) fn form(
        &mut self,
        parts: impl IntoIterator<Item = (i128, NodeId)>,
        constant: i128,
    ) -> Form {
        let graph = &self.model.graph;
        let mut form = Form { terms: Vec::new(), constant };
        let mut weights = BTreeMap::new();
        parts.into_iter().for_each(|(weight, id)| *weights.entry(id).or_insert(0) += weight);
        // From the highest number down, each node's weight is complete when its turn comes.
        while let Some((id, weight)) = weights.pop_last() {
            let facts = graph.facts(id);
            let is_copied = facts.uses <= 1 || facts.terms <= LONGEST_COPIED;
            if let Some(value) = graph.value(id) {
                form.constant += weight * value;
            } else if let Some((parts, constant)) = self.summands(id).filter(|_| is_copied) {
                form.constant += weight * constant;
                parts.for_each(|(inner, id)| *weights.entry(id).or_insert(0) += weight * inner);
            } else if weight != 0 {
                form.terms.push((weight, self.variable(id)));
            }
        }
        self.merged(form)
    }

    /// The form of a sum's own node, even if that has a variable.
    pub(crate) fn expanded(&mut self, id: NodeId) -> Form {
        match self.summands(id) {
            Some((parts, constant)) => self.form(parts, constant),
            None => self.form([(1, id)], 0),
        }
    }

    /// Whether a node compares a sum of variables, whose masks are quicker worked out than tried out.
    pub(crate) fn is_plainly_linear(&self, id: NodeId) -> bool {
        let graph = &self.model.graph;
        let is_leaf = |&part: &NodeId| graph.node(part).arguments.is_empty();
        let node = graph.node(id);
        matches!(node.operation, Operation::IsZero | Operation::AtMostZero) && {
            let gap = graph.node(node.arguments[0]);
            matches!(gap.operation, Operation::Linear(..)) && gap.arguments.iter().all(is_leaf)
        }
    }

    /// Sorts the terms by variable, joins those of one variable, and folds constants in.
    fn merged(&self, mut form: Form) -> Form {
        form.terms.sort_by_key(|term| term.1);
        form.terms.dedup_by(|next, term| {
            term.0 += if next.1 == term.1 { next.0 } else { 0 };
            next.1 == term.1
        });
        form.terms.retain(|&(weight, var)| {
            let (low, high) = self.domains[var as usize];
            form.constant += if low == high { weight * low } else { 0 };
            weight != 0 && low < high
        });
        form
    }

    pub(crate) fn post_linear(&mut self, form: Form, relation: Relation, mut truth: Truth) {
        let mut form = self.merged(form);
        if (relation, truth) == (Relation::AtMostZero, Truth::Known(false)) {
            (form, truth) = (form.negated(), Truth::Known(true));
            form.constant += 1;
        }
        if relation == Relation::Zero && form.terms.first().is_some_and(|term| term.0 < 0) {
            form = form.negated();
        }
        let divisor = form.terms.iter().fold(0, |divisor, term| term.0.gcd(&divisor));
        if divisor > 1 && relation == Relation::Zero && form.constant % divisor != 0 {
            form = Form { terms: Vec::new(), constant: 1 };
        } else if divisor > 1 {
            form.terms.iter_mut().for_each(|term| term.0 /= divisor);
            form.constant = Integer::div_ceil(&form.constant, &divisor);
        }

        let truth = match truth {
            Truth::Known(holds) if self.post_small(&form, relation, holds) => return,
            Truth::Known(holds) => self.constant(holds.into()),
            Truth::Of(var) if form.terms.iter().any(|term| term.1 == var) => self.copy_of(var),
            Truth::Of(var) => var,
        };
        let Form { terms, constant } = form;
        let linear = Linear { terms: terms.into(), constant, relation, truth };
        if self.disequality(&linear).is_none() || self.disequalities.insert(linear.clone()) {
            self.post(Propagator::Linear(linear));
        }
    }

    /// The terms and the constant over bit positions, if the variables are small and no partial sum
    /// reaches `limit`.
    fn on_positions(
        &self,
        terms: &[(i128, Var)],
        constant: i128,
        limit: i128,
    ) -> Option<(Vec<(i64, Var)>, i64)> {
        let (mut constant, mut reach) = (constant, 0);
        for &(weight, var) in terms {
            if !self.is_small(var) || weight.abs() >= limit {
                return None;
            }
            constant += weight * self.base(var);
            reach += weight.abs() * 64;
        }
        let terms = terms.iter().map(|&(weight, var)| (weight as i64, var));
        (reach + constant.abs() < limit).then(|| (terms.collect(), constant as i64))
    }

    /// Posts masks or a sum in machine words, if either will do.
    fn post_small(&mut self, form: &Form, relation: Relation, holds: bool) -> bool {
        let Some((terms, constant)) = self.on_positions(&form.terms, form.constant, 1 << 60) else {
            return false;
        };
        let equal = relation == Relation::Zero;
        // The positions at which `rest + weight × position` gives what is asked.
        let mask = |rest: i64, weight: i64, span: usize| {
            let edge = Integer::div_floor(&-rest, &weight.abs()) * weight.signum();
            let bits = match (equal, weight > 0) {
                (true, _) if rest % weight != 0 => 0,
                (true, _) => bits_between(edge, edge),
                (false, true) => bits_between(0, edge),
                (false, false) => bits_between(edge, 63),
            };
            bits_between(0, span as i64 - 1) & if holds { bits } else { !bits }
        };
        match terms[..] {
            [] => self.is_refuted |= holds != (constant == 0 || (!equal && constant < 0)),
            [(weight, var)] => self.allow(var, mask(constant, weight, self.span(var))),
            [(a, x), (b, y)] => {
                let rows =
                    (0..self.span(x) as i64).map(|at| mask(constant + a * at, b, self.span(y)));
                let relation = self.links.relation(rows.collect(), self.span(y));
                self.link(x, y, relation);
            }
            _ if holds => self.post(Propagator::Sum(Sum { terms: terms.into(), constant, equal })),
            _ => return false,
        }
        true
    }

    /// The constraint as each of its variables sees it, if it is a short disequality of small ones.
    pub(crate) fn disequality(&self, linear: &Linear) -> Option<Vec<(Var, Disequality)>> {
        if !(3..=4).contains(&linear.terms.len())
            || linear.relation != Relation::Zero
            || self.domains[linear.truth as usize] != (0, 0)
        {
            return None;
        }
        let (mut terms, constant) = self.on_positions(&linear.terms, linear.constant, 1 << 29)?;
        terms.resize(4, (0, linear.truth));
        let views = (0..linear.terms.len()).map(|own| {
            let others = [0, 1, 2].map(|at| terms[at + usize::from(at >= own)]);
            let disequality = Disequality {
                others: others.map(|term| term.1),
                weights: others.map(|term| term.0 as i32),
                own_weight: terms[own].0 as i32,
                constant: constant as i32,
                constraint: 0,
            };
            (terms[own].1, disequality)
        });
        Some(views.collect())
    }
}

impl<'a> Compiler<'a> {
    /// The weighted arguments and the constant of a node that is a sum. A negation is `1 - x`.
    fn summands(
        &self,
        id: NodeId,
    ) -> Option<(impl Iterator<Item = (i128, NodeId)> + use<'a>, i128)> {
        let node = self.model.graph.node(id);
        let (weights, constant): (&[i128], _) = match &node.operation {
            Operation::Linear(weights, constant) => (weights, *constant),
            Operation::Not => (&[-1], 1),
            _ => return None,
        };
        Some((weights.iter().copied().zip(node.arguments.iter().copied()), constant))
    }
}
