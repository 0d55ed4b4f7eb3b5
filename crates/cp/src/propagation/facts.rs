//! A log of every change to a domain, with its cause.

use backtrail_solver::word::positions;

use super::store::{Store, Var};

/// A domain at one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain {
    pub low: i128,
    pub high: i128,
    pub size: u128,
    /// Which of the 64 values from `low` on it has.
    bits: u64,
}

impl Domain {
    pub(super) fn of(var: Var, store: &Store) -> Self {
        let (low, high) = store.bounds(var);
        Self { low, high, size: store.size(var), bits: store.window(var, low) }
    }

    /// The values of the bits of `word`, from `base` up, if there are any.
    pub(super) fn of_word(base: i128, word: u64) -> Option<Self> {
        let (last, first) = (word.checked_ilog2()?, word.trailing_zeros());
        let (low, high) = (base + i128::from(first), base + i128::from(last));
        Some(Self { low, high, size: word.count_ones().into(), bits: word >> first })
    }

    /// The values that both may have. Of many it keeps the bounds alone.
    pub(super) fn meet(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        if high - low >= 64 {
            return Some(Self { low, high, size: high.abs_diff(low) + 1, bits: u64::MAX });
        }
        let shared = (low..=high).filter(|&value| self.may_have(value) && other.may_have(value));
        Self::of_word(low, shared.fold(0, |word, value| word | 1 << (value - low)))
    }

    /// The other values, if there are any. Of many it keeps them all.
    pub(super) fn without(self, value: i128) -> Option<Self> {
        match self.is_narrow() && self.may_have(value) {
            true => Self::of_word(self.low, self.bits & !(1 << (value - self.low))),
            false => Some(self),
        }
    }

    pub fn is_fixed(self) -> bool {
        self.size == 1
    }

    /// Whether [`values`](Self::values) are all of them.
    pub fn is_narrow(self) -> bool {
        self.high - self.low < 64
    }

    /// Its values among the first 64.
    pub fn values(self) -> impl Iterator<Item = i128> + Clone {
        positions(self.bits).map(move |at| self.low + at as i128)
    }

    /// Beyond its first 64 values, the bounds alone decide.
    pub fn may_have(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
            && (value - self.low > 63 || self.bits >> (value - self.low) & 1 == 1)
    }

    /// The word of a small variable with this base.
    pub fn word(self, base: i128) -> u64 {
        self.bits << (self.low - base)
    }
}

/// What narrowed a domain, or emptied it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A move, a given or a restriction.
    Choice,
    /// This call of `require`, which is about the variable alone.
    Unary(u32),
    /// The link from this variable.
    Link(Var),
    /// A fixed variable, whose value this all-different takes from the others.
    Exclusion(Var, u32),
    Constraint(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub var: Var,
    pub domain: Domain,
    pub cause: Cause,
    /// The cause saw the domains that so many facts had left.
    pub time: usize,
    /// The variable's fact before this one.
    earlier: Option<usize>,
}

#[derive(Debug)]
pub struct Facts {
    pub all: Vec<Fact>,
    declared: Vec<Domain>,
    latest: Vec<Option<usize>>,
}

impl Facts {
    pub(super) fn new(store: &Store) -> Self {
        let declared = (0..store.variables() as Var).map(|var| Domain::of(var, store)).collect();
        Self { all: Vec::new(), declared, latest: vec![None; store.variables()] }
    }

    /// Logs a variable's domain, if it has changed.
    pub(super) fn note(&mut self, var: Var, store: &Store, cause: Cause, time: usize) {
        let domain = Domain::of(var, store);
        if domain != self.domain(var, self.all.len()) {
            let earlier = self.latest[var as usize].replace(self.all.len());
            self.all.push(Fact { var, domain, cause, time, earlier });
        }
    }

    pub(super) fn truncate(&mut self, length: usize) {
        for fact in self.all.drain(length..).rev() {
            self.latest[fact.var as usize] = fact.earlier;
        }
    }

    /// The numbers of a variable's facts before `time`, the latest first.
    pub fn history(&self, var: Var, time: usize) -> impl Iterator<Item = usize> {
        let last = match self.all.get(time) {
            Some(fact) if fact.var == var => fact.earlier,
            _ => self.latest[var as usize],
        };
        std::iter::successors(last, |&at| self.all[at].earlier).skip_while(move |&at| at >= time)
    }

    pub fn domain(&self, var: Var, time: usize) -> Domain {
        self.history(var, time).next().map_or(self.declared[var as usize], |at| self.all[at].domain)
    }

    /// The domain that a fact narrowed.
    pub fn before(&self, at: usize) -> Domain {
        self.domain(self.all[at].var, at)
    }
}
