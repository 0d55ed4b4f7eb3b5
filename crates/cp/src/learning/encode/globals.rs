//! Global constraints on values: all-different, cardinalities, inverses and orders.

use std::collections::BTreeMap;

use super::Encoder;
use super::domains::SMALL;
use super::linear::{Form, Relation};
use crate::expressions::global::Global;
use crate::expressions::graph::NodeId;
use crate::learning::literal::{FALSE, Literal, TRUE, View};
use crate::learning::propagators::{EdgeFinding, Priority};

/// An all-different gets a Boolean for each value of each item if those are no more than this.
const MOST_VALUES: i64 = 1 << 19;
/// Reasoning that takes quadratic time is for up to so many items.
pub(super) const MOST_ITEMS: usize = 1 << 9;

fn gap(a: View, b: View) -> Form {
    Form::of([(1, a), (-1, b)], 0)
}

impl Encoder<'_> {
    /// Posts a global constraint that is required.
    pub(super) fn global(&mut self, global: &Global, arguments: &[NodeId]) {
        if let Global::Connected(edges) | Global::Tree(edges) | Global::Path(edges, ..) = global {
            let chosen: Vec<_> = arguments.iter().map(|&argument| self.exact(argument)).collect();
            return self.subgraph(global, edges, &chosen);
        }
        let of = self.views_of(arguments);
        let (first, second) = of.split_at(of.len() / 2);
        match global {
            Global::DistinctExceptZero => self.all_different(&of, Some(0)),
            Global::Cardinality(values) => self.cardinality(&of, values),
            Global::Inverse => self.inverse(first, second),
            Global::Circuit | Global::Subcircuit => self.circuit(&of, *global == Global::Circuit),
            Global::Regular(automaton) => self.regular(&of, automaton),
            Global::Cumulative => self.cumulative(&of),
            Global::Disjunctive { is_strict } => self.disjunctive(first, second, *is_strict),
            Global::Lexicographic { is_strict } => self.lexicographic(first, second, *is_strict),
            Global::Precedence(values) => self.precedence(&of, values),
            Global::Connected(_) | Global::Tree(_) | Global::Path(..) => {}
        }
    }

    pub(super) fn all_different(&mut self, items: &[View], except: Option<i64>) {
        let widths = items.iter().map(|&item| self.width(item));
        let (widest, total) = (widths.clone().max().unwrap_or(0), widths.sum::<i64>());
        if total > MOST_VALUES || widest > (4 * SMALL).max(4 * items.len() as i64) {
            self.is_unfit |= items.len() > MOST_ITEMS;
            for (a, b) in pairs(items).take(if self.is_unfit { 0 } else { usize::MAX }) {
                let is_excused = except.map_or(FALSE, |value| self.equal(a, value));
                self.compare(!is_excused, Relation::Zero, gap(a, b), false);
            }
        } else {
            let mut takers: BTreeMap<i64, Vec<Literal>> = BTreeMap::new();
            for (value, has) in items.iter().flat_map(|&item| self.values(item)) {
                takers.entry(value).or_default().push(has);
            }
            let is_permutation = except.is_none() && takers.len() <= items.len();
            for (_, literals) in takers.into_iter().filter(|it| Some(it.0) != except) {
                if is_permutation {
                    self.clause(literals.iter().copied());
                }
                self.all.at_most_one(literals);
            }
        }
        if except.is_none() && (3..=MOST_ITEMS).contains(&items.len()) {
            let tasks = items.iter().map(|&item| (item, View::constant(1))).collect();
            self.all.post(EdgeFinding::new(tasks, Priority::Redundant));
        }
    }

    /// If `condition` holds, the items are all different, or else are not.
    pub(super) fn pairwise(&mut self, condition: Literal, items: &[View], truth: bool) {
        self.is_unfit |= items.len() > MOST_ITEMS;
        let mut some = vec![if truth { TRUE } else { !condition }];
        for (a, b) in pairs(items).take(if self.is_unfit { 0 } else { usize::MAX }) {
            match truth {
                true => self.compare(condition, Relation::Zero, gap(a, b), false),
                false => some.push(self.comparison(Relation::Zero, gap(a, b), true)),
            }
        }
        self.clause(some);
    }

    fn cardinality(&mut self, of: &[View], values: &[i64]) {
        let (items, counts) = of.split_at(of.len() - values.len());
        for (&value, &count) in values.iter().zip(counts) {
            if self.is_unfit {
                return;
            }
            let mut terms = Vec::new();
            for &item in items {
                let has = self.equal(item, value);
                terms.push((1, self.as_number(has)));
            }
            self.equate(Form::of(terms, 0), count);
        }
        // The counts add up to the number of items, or to less if those may have other values.
        let mut distinct: Vec<_> = values.iter().zip(counts).collect();
        distinct.sort_by_key(|it| it.0);
        distinct.dedup_by_key(|it| it.0);
        let is_closed = items.iter().all(|&item| {
            let (low, high) = self.range(item);
            let mut left = (low..=high).filter(|&value| self.all.trail.contains(item, value));
            left.all(|value| distinct.binary_search_by_key(&value, |it| *it.0).is_ok())
        });
        let total = Form::of(distinct.iter().map(|it| (1, *it.1)), -(items.len() as i64));
        self.compare(
            TRUE,
            if is_closed { Relation::Zero } else { Relation::AtMostZero },
            total,
            true,
        );
    }

    fn inverse(&mut self, first: &[View], second: &[View]) {
        for &view in first.iter().chain(second) {
            self.restrict(view, (0, first.len() as i128 - 1));
        }
        for (own, other) in [(first, second), (second, first)] {
            other.iter().for_each(|&view| self.encode(view));
            for (place, &view) in (0..).zip(own) {
                for (value, has) in self.values(view) {
                    let back = other.get(value as usize).map_or(FALSE, |&it| self.equal(it, place));
                    self.clause([!has, back]);
                }
            }
        }
    }

    fn lexicographic(&mut self, first: &[View], second: &[View], is_strict: bool) {
        // That nothing before the present place has settled it.
        let mut is_tied = TRUE;
        for (place, (&a, &b)) in first.iter().zip(second).enumerate() {
            if place + 1 == first.len() {
                return self.at_most(is_tied, a + i64::from(is_strict), b);
            }
            let stays_tied = self.boolean();
            self.at_most(is_tied, a, b);
            self.clause([!stays_tied, is_tied]);
            self.at_most(stays_tied, b, a);
            let is_less = self.comparison(Relation::AtMostZero, gap(a + 1, b), true);
            self.clause([!is_tied, stays_tied, is_less]);
            is_tied = stays_tied;
        }
        self.clause([if is_strict { FALSE } else { TRUE }]);
    }

    fn precedence(&mut self, items: &[View], values: &[i64]) {
        for pair in values.windows(2) {
            if self.is_unfit {
                return;
            }
            // That the first of the two has occurred.
            let mut is_seen = FALSE;
            for &item in items {
                let [is_first, is_second] = [0, 1].map(|at| self.equal(item, pair[at]));
                self.clause([!is_second, is_seen]);
                let now = self.boolean();
                self.clause([!now, is_seen, is_first]);
                self.clause([now, !is_seen]);
                self.clause([now, !is_first]);
                is_seen = now;
            }
        }
    }
}

pub(super) fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..items.len())
        .flat_map(move |at| items[at + 1..].iter().map(move |&other| (items[at], other)))
}
