//! A model in the few kinds of term that a dynamic program needs: sums, minima, tests of ranges, steps of
//! automata, and any other function.
//!
//! A constraint is a term whose range is narrowed, so it makes no difference to the rest whether a condition is
//! required, negated or used as a number. Equal terms are one, and a term's arguments come before it.

mod automata;
mod conditions;
mod demand;
mod expressions;
mod lowering;
mod pairwise;
mod slack;

use std::ops::Neg;
use std::sync::Arc;

use backtrail::{Reason, Reservation, Run, Stop};
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use num_integer::Integer;
use smallvec::{SmallVec, smallvec};

pub use self::demand::System;
pub(crate) use self::demand::{Demand, Live};
pub use self::lowering::{Question, lower};
use crate::expressions::operation::{Bounds, Operation, corners, hull, magnitude};

pub(crate) type Id = u32;
/// The least and the greatest value.
pub(crate) type Span = (i64, i64);

/// No value, weight or constant is further from zero.
const LARGEST: i128 = 1 << 60;
/// The most terms that decompositions make in all. So many entries of tables count as one.
const MOST_MADE: usize = 1 << 18;
const ENTRIES_PER_TERM: usize = 32;
/// A generous figure.
const BYTES_PER_TERM: usize = 512;

/// `weight × term + constant`. A constant has the weight 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Affine {
    pub(crate) term: Id,
    pub(crate) weight: i64,
    pub(crate) constant: i64,
}

impl Affine {
    pub(crate) const fn of(constant: i64) -> Self {
        Self { term: 0, weight: 0, constant }
    }

    pub(crate) const fn on(term: Id) -> Self {
        Self { term, weight: 1, constant: 0 }
    }

    pub(crate) fn term(self) -> Option<Id> {
        (self.weight != 0).then_some(self.term)
    }

    #[inline(always)]
    pub(crate) fn at(self, value: i64) -> i64 {
        self.weight.wrapping_mul(value).wrapping_add(self.constant)
    }

    pub(crate) fn plus(self, more: i64) -> Self {
        Self { constant: self.constant.wrapping_add(more), ..self }
    }

    /// The negation of a condition.
    pub(crate) fn not(self) -> Self {
        (-self).plus(1)
    }

    /// Its bounds, given those of its term.
    pub(crate) fn bounds(self, of: impl FnOnce(Id) -> Span) -> Bounds {
        let (low, high) = self.term().map_or((0, 0), of);
        let weight = self.weight.into();
        let (low, high) = corners((weight, weight), (low.into(), high.into()), |a, b| a * b);
        (low + i128::from(self.constant), high + i128::from(self.constant))
    }

    /// The values of its term that put it within bounds.
    fn preimage(self, (low, high): Bounds) -> Bounds {
        let (weight, constant) = (i128::from(self.weight), i128::from(self.constant));
        let (low, high) = if weight > 0 { (low, high) } else { (high, low) };
        (
            Integer::div_ceil(&(low - constant), &weight),
            Integer::div_floor(&(high - constant), &weight),
        )
    }
}

impl Neg for Affine {
    type Output = Self;

    fn neg(self) -> Self {
        Self { weight: -self.weight, constant: -self.constant, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// The variables are the first terms, so this is its own number.
    Variable(Id),
    Sum,
    Least,
    /// Whether its argument lies in a span.
    Within(Span),
    /// The entry of a table with so many columns, in the row and the column that its arguments give.
    Lookup(Arc<[u32]>, u32),
    Function(Operation),
}

impl Kind {
    /// Whether it takes its arguments one at a time, in any order.
    pub(crate) fn is_fold(&self) -> bool {
        matches!(self, Self::Sum | Self::Least)
    }

    /// The value for so many arguments. `None` means that the run has stopped.
    #[inline]
    pub(crate) fn apply(
        &self,
        arity: usize,
        of: impl Fn(usize) -> i64,
        stop: &Stop,
    ) -> Option<i64> {
        Some(match self {
            Self::Variable(_) | Self::Sum => (0..arity).map(of).fold(0, i64::wrapping_add),
            Self::Least => (0..arity).map(of).fold(i64::MAX, i64::min),
            Self::Within((low, high)) => (*low..=*high).contains(&of(0)).into(),
            Self::Lookup(table, columns) => {
                let at = of(0).wrapping_mul((*columns).into()).wrapping_add(of(1));
                usize::try_from(at)
                    .ok()
                    .and_then(|at| table.get(at))
                    .map_or(0, |&entry| entry.into())
            }
            Self::Function(Operation::Product) => of(0).wrapping_mul(of(1)),
            Self::Function(Operation::Element) if (0..arity as i64 - 1).contains(&of(0)) => {
                of(of(0) as usize + 1)
            }
            Self::Function(operation) => {
                let all: SmallVec<[i128; 4]> = (0..arity).map(|at| of(at).into()).collect();
                operation.apply(&all, stop)? as i64
            }
        })
    }

    fn bounds(&self, arity: usize, of: impl Fn(usize) -> Bounds) -> Bounds {
        match self {
            Self::Variable(_) | Self::Sum => {
                (0..arity).map(of).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
            }
            Self::Least => Operation::Min.bounds(arity, of),
            &Self::Within((low, high)) => {
                let ((least, most), low, high) = (of(0), i128::from(low), i128::from(high));
                ((low <= least && most <= high).into(), (low <= most && least <= high).into())
            }
            Self::Lookup(table, _) => hull(table.iter().map(|&entry| (entry.into(), entry.into()))),
            Self::Function(operation) => operation.bounds(arity, of),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) kind: Kind,
    pub(crate) arguments: SmallVec<[Affine; 2]>,
}

#[derive(Clone, Copy, Debug)]
struct Ranges {
    /// By its arguments alone.
    possible: Span,
    required: Span,
}

/// A constraint on two variables, each of at most 64 values.
#[derive(Clone, Debug)]
pub(crate) struct Pair {
    pub(crate) variables: [Id; 2],
    /// For each value of either, the places of the other's values that it rules out.
    pub(crate) conflicts: [Arc<[u64]>; 2],
}

pub(crate) struct Terms {
    all: IndexMap<Term, Ranges, FixedState>,
    /// The values of each variable, ascending.
    domains: Vec<Arc<[i64]>>,
    pairs: Vec<Pair>,
    made: usize,
    memory: Reservation,
    run: Run,
    is_refuted: bool,
    /// Whether some number is too large. Nothing else then has a meaning.
    is_unfit: bool,
}

impl Terms {
    /// With room for so many terms.
    fn new(terms: usize, run: &Run) -> Result<Self, Reason> {
        let (all, memory) = (IndexMap::default(), run.reserve(terms * BYTES_PER_TERM)?);
        Ok(Self {
            all,
            domains: Vec::new(),
            pairs: Vec::new(),
            made: 0,
            memory,
            run: run.clone(),
            is_refuted: false,
            is_unfit: false,
        })
    }

    fn fit(&mut self, number: i128) -> i64 {
        self.is_unfit |= number.abs() > LARGEST;
        if self.is_unfit { 0 } else { number as i64 }
    }

    /// Books the terms of a decomposition, unless they are too many or the run has stopped.
    pub(crate) fn afford(&mut self, terms: usize) -> Option<()> {
        self.made = self.made.checked_add(terms).filter(|&made| made <= MOST_MADE)?;
        self.memory.grow(terms * BYTES_PER_TERM).and_then(|()| self.run.check()).ok()
    }

    fn afford_entries(&mut self, entries: usize) -> Option<()> {
        self.afford(entries.div_ceil(ENTRIES_PER_TERM))
    }

    fn term(&self, id: Id) -> &Term {
        self.all.get_index(id as usize).expect("one of these terms").0
    }

    fn bounds(&self, of: Affine) -> Bounds {
        of.bounds(|id| self.all[id as usize].possible)
    }

    /// The values that it may have, ascending.
    fn values(&self, of: Affine) -> Box<dyn Iterator<Item = i64> + '_> {
        let (low, high) = of.term().map_or((0, 0), |id| self.all[id as usize].possible);
        let own: Box<dyn DoubleEndedIterator<Item = i64>> =
            match of.term().and_then(|id| self.domains.get(id as usize)) {
                Some(domain) => Box::new(domain.iter().copied()),
                None => Box::new(low..=high),
            };
        let all = own.map(move |value| of.at(value));
        if of.weight < 0 { Box::new(all.rev()) } else { Box::new(all) }
    }

    /// A variable of at least two values. It must come before any other term.
    fn variable(&mut self, values: Arc<[i64]>) -> Affine {
        let id = self.domains.len() as Id;
        let span = (self.fit(values[0].into()), self.fit(values[values.len() - 1].into()));
        let term = Term { kind: Kind::Variable(id), arguments: SmallVec::new() };
        self.all.insert(term, Ranges { possible: span, required: span });
        self.domains.push(values);
        Affine::on(id)
    }

    /// The term, or a constant if its bounds leave one value.
    fn add(&mut self, kind: Kind, arguments: SmallVec<[Affine; 2]>) -> Affine {
        let reach = arguments.iter().map(|&it| magnitude(self.bounds(it))).fold(0, i128::max);
        self.fit(reach);
        if self.is_unfit {
            return Affine::of(0);
        }
        let (low, high) = kind.bounds(arguments.len(), |at| self.bounds(arguments[at]));
        let span = (self.fit(low.max(-i128::MAX)), self.fit(high));
        if span.0 >= span.1 {
            return Affine::of(span.0);
        }
        let entry = self.all.entry(Term { kind, arguments });
        let id = entry.index() as Id;
        entry.or_insert(Ranges { possible: span, required: span });
        Affine::on(id)
    }

    /// A weighted sum of terms. Sums that differ by a factor and a constant share their term.
    fn linear(&mut self, mut parts: Vec<(i128, Id)>, constant: i128) -> Affine {
        parts.sort_unstable_by_key(|part| part.1);
        parts.dedup_by(|next, part| {
            part.0 += if next.1 == part.1 { next.0 } else { 0 };
            next.1 == part.1
        });
        parts.retain(|part| part.0 != 0);
        let sign = parts.first().map_or(0, |first| first.0.signum());
        let factor =
            sign * parts.iter().fold(0, |all, part| if all == 1 { 1 } else { part.0.gcd(&all) });
        let sum = match parts[..] {
            [] => Affine::of(0),
            [(_, only)] => Affine::on(only),
            _ => {
                let part = |&(weight, term): &(i128, Id)| {
                    let weight = if factor.abs() == 1 { weight * factor } else { weight / factor };
                    Affine { term, weight: self.fit(weight), constant: 0 }
                };
                let arguments = parts.iter().map(part).collect();
                self.add(Kind::Sum, arguments)
            }
        };
        let weight = self.fit(factor) * sum.weight;
        Affine { term: sum.term, weight, constant: self.fit(constant) }
    }

    pub(crate) fn sum(&mut self, items: impl IntoIterator<Item = Affine>) -> Affine {
        let mut constant = 0;
        let items = items.into_iter().inspect(|it| constant += i128::from(it.constant));
        let parts = items.map(|it| (it.weight.into(), it.term)).collect();
        self.linear(parts, constant)
    }

    fn least(&mut self, items: impl IntoIterator<Item = Affine>) -> Affine {
        self.add(Kind::Least, items.into_iter().collect())
    }

    /// The condition that it lies within bounds.
    pub(crate) fn within(&mut self, of: Affine, (low, high): Bounds) -> Affine {
        let Some(id) = of.term() else {
            return Affine::of((low..=high).contains(&of.constant.into()).into());
        };
        let ((least, most), (low, high)) =
            (self.all[id as usize].possible, of.preimage((low, high)));
        let (low, high) = (low.max(least.into()), high.min(most.into()));
        let span = (low as i64, high as i64);
        match (low > high, most - least) {
            (true, _) => Affine::of(0),
            (_, 1) if span == (most, most) => Affine::on(id).plus(-least),
            (_, 1) if span == (least, least) => (-Affine::on(id)).plus(most),
            _ => self.add(Kind::Within(span), smallvec![Affine::on(id)]),
        }
    }

    /// Keeps only the solutions in which it lies within bounds.
    fn require(&mut self, of: Affine, bounds: Bounds) {
        let mut waiting = vec![(of, bounds)];
        while let Some((of, bounds)) = waiting.pop() {
            let Some(id) = of.term() else {
                self.is_refuted |= !(bounds.0..=bounds.1).contains(&of.constant.into());
                continue;
            };
            let (Ranges { possible, required }, (low, high)) =
                (self.all[id as usize], of.preimage(bounds));
            let (low, high) = (low.max(required.0.into()), high.min(required.1.into()));
            let span = (low as i64, high as i64);
            self.is_refuted |= low > high;
            if self.is_refuted || span == required {
                continue;
            }
            self.all[id as usize].required = span;
            let Term { kind, arguments } = self.term(id);
            let each = arguments.iter().map(|&it| (it, self.bounds(it)));
            match *kind {
                Kind::Sum if span.1 == possible.0 => {
                    waiting.extend(each.map(|(it, b)| (it, (b.0, b.0))))
                }
                Kind::Sum if span.0 == possible.1 => {
                    waiting.extend(each.map(|(it, b)| (it, (b.1, b.1))))
                }
                Kind::Least => waiting.extend(each.map(|(it, b)| (it, (low, b.1)))),
                Kind::Within((first, last)) => {
                    let (first, last, (least, most)) =
                        (first.into(), last.into(), self.bounds(arguments[0]));
                    let left = match span {
                        (1, 1) => (first, last),
                        _ if first == least => (last + 1, most),
                        _ if last == most => (least, first - 1),
                        _ => continue,
                    };
                    waiting.push((arguments[0], left));
                }
                // The rows that lead nowhere are the first and the last, if any.
                Kind::Lookup(ref table, columns) => {
                    let leads =
                        |row: &[u32]| row.iter().any(|&it| (low..=high).contains(&it.into()));
                    let rows = (0..).zip(table.chunks(columns as usize)).filter(|it| leads(it.1));
                    let (first, last) = hull(rows.map(|it| (it.0, it.0)));
                    waiting.push((arguments[0], (first.min(LARGEST), last.max(-1))));
                }
                _ => {}
            }
        }
    }
}
