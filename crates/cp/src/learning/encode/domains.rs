//! Literals for the values of a variable, and gaps in its domain.

use super::Encoder;
use crate::expressions::values::Values;
use crate::learning::literal::{FALSE, Literal, MOST_VARIABLES, TRUE, View};

/// A variable with up to so many values gets a Boolean for each as soon as one is wanted. If all are
/// wanted, it may have far more.
pub(crate) const SMALL: i64 = 128;
pub(crate) const MOST_ENCODED: i64 = 1 << 16;

impl Encoder<'_> {
    pub(crate) fn width(&self, view: impl Into<View> + Copy) -> i64 {
        let (low, high) = self.range(view);
        high - low + 1
    }

    /// Gives a view a Boolean for each value, unless it has too few to need them, or too many.
    pub(crate) fn encode(&mut self, view: View) {
        let (width, trail) = (self.width(view), &self.all.trail);
        if (3..=MOST_ENCODED).contains(&width) && !trail.encodings.has(view.side) {
            self.is_unfit |= trail.variables() + width as usize >= MOST_VARIABLES;
            if self.tick(32 * width as usize) && self.claim(8 * width as usize) {
                self.all.trail.encode(view.side.variable());
                self.all.grow();
            }
        }
    }

    /// The literal that a view has this value.
    pub(crate) fn equal(&mut self, view: View, value: i64) -> Literal {
        let (low, high) = self.range(view);
        if value < low || value > high {
            return FALSE;
        } else if low == high {
            return TRUE;
        } else if high - low < SMALL {
            self.encode(view);
        }
        let bounds = [view.at_least(value), view.at_most(value)];
        let positive = bounds[usize::from(view.side.is_negative())];
        let key = (positive.side(), positive.bound());
        let known = self.all.trail.equals(view, value);
        known.or_else(|| self.equalities.get(&key).copied()).unwrap_or_else(|| {
            if value == low || value == high {
                return bounds[usize::from(value == low)];
            }
            let equal = self.boolean();
            bounds.into_iter().for_each(|bound| self.clause([!equal, bound]));
            self.clause([equal, !bounds[0], !bounds[1]]);
            *self.equalities.entry(key).or_insert(equal)
        })
    }

    /// Each value that a view has left, with its literal. It must not be wider than `MOST_ENCODED`.
    pub(crate) fn values(&mut self, view: View) -> Vec<(i64, Literal)> {
        self.encode(view);
        let (low, high) = self.range(view);
        self.is_unfit |= high - low >= MOST_ENCODED;
        if !self.tick((high - low + 1).min(MOST_ENCODED) as usize) {
            return Vec::new();
        }
        let mut all: Vec<_> = (low..=high).map(|value| (value, self.equal(view, value))).collect();
        all.retain(|&(_, literal)| !self.all.trail.fails(literal));
        all
    }

    /// A view that is 1 if the literal holds, and 0 if not.
    pub(crate) fn as_number(&mut self, literal: Literal) -> View {
        let (low, high) = self.range(literal.side());
        if !self.all.trail.is_open(literal) {
            return View::constant(self.all.trail.holds(literal).into());
        } else if high - low == 1 {
            return View::from(literal.side()) + -low;
        } else if let Some(&known) = self.booleans.get(&!literal) {
            return -View::from(known) + 1;
        } else if !self.booleans.contains_key(&literal) {
            let boolean = self.boolean();
            self.equivalent(boolean, literal);
            self.booleans.insert(literal, boolean.side());
        }
        self.booleans[&literal].into()
    }

    pub(crate) fn equivalent(&mut self, a: Literal, b: Literal) {
        self.clause([!a, b]);
        self.clause([a, !b]);
    }

    /// If the condition holds, the view is outside `low..=high`.
    fn exclude(&mut self, condition: Literal, view: View, (low, high): (i64, i64)) {
        let (least, most) = self.range(view);
        let (low, high) = (low.max(least), high.min(most));
        if least < low && low <= high && high < most && most - least < SMALL {
            self.encode(view);
        }
        if self.all.trail.encodings.has(view.side) && least < low && high < most {
            for value in low..=high {
                let equal = self.equal(view, value);
                self.clause([!condition, !equal]);
            }
        } else if low <= high {
            self.clause([!condition, !view.at_least(low), !view.at_most(high)]);
        }
    }

    /// If the condition holds, the view is among the values, or else is not.
    pub(crate) fn member(&mut self, condition: Literal, view: View, values: &Values, truth: bool) {
        let mut from = Some(i64::MIN);
        for &(low, high) in values.runs() {
            if !truth {
                self.exclude(condition, view, (low, high));
            } else if let Some(gap) = from.zip(low.checked_sub(1)) {
                self.exclude(condition, view, gap);
            }
            from = high.checked_add(1);
        }
        if let Some(from) = from.filter(|_| truth) {
            self.exclude(condition, view, (from, i64::MAX));
        }
    }
}
