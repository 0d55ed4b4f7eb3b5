//! What is left of the clauses after each variable of an order, as bits, and how a value changes them.
//!
//! With its literals in that order, what is left of a clause is a *suffix*. Clauses share equal
//! suffixes. Each has a bit from the first step that can leave it until the step of its first literal.

use backtrail::{Reason, Reservation};
use backtrail_solver::Budget;
use foldhash::{HashMap, HashMapExt};

use crate::formula::{Formula, Lit};

pub(super) const MOST_BITS: usize = 512;
/// Unit suffixes are compared with so many literals of another.
const MOST_COMPARED: usize = 48;
/// The suffix with no literal, which is false.
const EMPTY: u32 = 0;

/// Its literals are numbered by the step of their variable.
#[derive(Clone, Copy, Default)]
struct Suffix {
    first: Lit,
    rest: u32,
    /// The first step that can leave it, if it is not only a whole clause.
    born: Option<u32>,
    is_clause: bool,
    bit: u16,
}

pub(super) struct Plan {
    /// The variable of each step.
    pub(super) order: Vec<u32>,
    suffixes: Vec<Suffix>,
    /// For each step, the suffixes that begin with its variable, and those that it is first to leave.
    ending: Vec<Vec<u32>>,
    beginning: Vec<Vec<u32>>,
    /// For each literal, its suffix of one literal, and the short whole clauses that hold it.
    units: Vec<u32>,
    holders: Vec<Vec<u32>>,
    pub(super) bits: usize,
    /// After each step, a bound on the logarithm of the number of states.
    pub(super) widths: Vec<u16>,
    _memory: Reservation,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bits<const W: usize>(pub(super) [u64; W]);

impl<const W: usize> Bits<W> {
    const NONE: Self = Self([0; W]);

    fn with(mut self, bit: u16) -> Self {
        self.0[usize::from(bit) / 64] |= 1 << (bit % 64);
        self
    }

    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        self.zip(other, |a, b| a & b).0.iter().fold(0, |all, word| all | word) != 0
    }
}

/// What one value of a step's variable does to a state.
pub(super) struct Transition<const W: usize> {
    is_impossible: bool,
    /// The suffixes that it makes false, those that it ends, and those that it always leaves.
    falsified: Bits<W>,
    ended: Bits<W>,
    left: Bits<W>,
    /// If the state has the first, the next one has the second.
    shortened: Vec<(Bits<W>, Bits<W>)>,
    /// If the next state has all of one of these, it has no solution.
    conflicts: Vec<Bits<W>>,
    /// If it has the first, a unit, the second are satisfied.
    subsumed: Vec<(Bits<W>, Bits<W>)>,
}

impl<const W: usize> Transition<W> {
    pub(super) fn rules(&self) -> usize {
        self.shortened.len() + self.conflicts.len() + self.subsumed.len()
    }

    /// The next state, and whether it may have a solution.
    #[inline(always)]
    pub(super) fn apply(&self, state: Bits<W>) -> (Bits<W>, bool) {
        let is_false = self.is_impossible | state.meets(self.falsified);
        let mut next = state.zip(self.ended, |a, b| a & !b).zip(self.left, |a, b| a | b);
        for &(from, to) in &self.shortened {
            let all = u64::from(state.meets(from)).wrapping_neg();
            next = next.zip(to, |a, b| a | b & all);
        }
        let absent = next.zip(next, |a, _| !a);
        let is_false = self.conflicts.iter().fold(is_false, |any, &all| any | !absent.meets(all));
        let whole = next;
        for &(unit, satisfied) in &self.subsumed {
            let all = u64::from(whole.meets(unit)).wrapping_neg();
            next = next.zip(satisfied, |a, b| a & !(b & all));
        }
        (next, !is_false)
    }
}

impl Plan {
    /// `None` if it needs too many bits, or too much memory. No clause is empty.
    pub(super) fn new(
        formula: &Formula,
        order: &[u32],
        budget: &mut Budget,
    ) -> Result<Option<Self>, Reason> {
        let (steps, mut memory) = (order.len(), Reservation::empty(budget.run()));
        if !memory.try_resize(128 * steps + 48 * formula.size()) {
            return Ok(None);
        }
        let mut places = vec![0; steps];
        order.iter().enumerate().for_each(|(step, &variable)| places[variable as usize] = step);
        let mut plan = Self {
            order: order.into(),
            suffixes: vec![Suffix::default()],
            ending: vec![Vec::new(); steps],
            beginning: vec![Vec::new(); steps],
            units: vec![EMPTY; 2 * steps],
            holders: vec![Vec::new(); 2 * steps],
            bits: 0,
            widths: Vec::new(),
            _memory: memory,
        };
        // For each step, the last step that shares a clause with it.
        let (mut known, mut lits, mut lasts) =
            (HashMap::new(), Vec::new(), Vec::from_iter(0..steps));
        for clause in formula.clauses.iter() {
            budget.tick(24 * clause.len())?;
            lits.clear();
            lits.extend(clause.iter().map(|lit| lit.on(places[lit.variable()])));
            lits.sort_unstable_by(|a, b| b.cmp(a));
            let mut rest = EMPTY;
            for &first in &lits {
                lasts[first.variable()] = lasts[first.variable()].max(lits[0].variable());
                let born = &mut plan.suffixes[rest as usize].born;
                *born = Some(born.unwrap_or(u32::MAX).min(first.variable() as u32));
                rest = *known.entry((first, rest)).or_insert_with(|| {
                    plan.suffixes.push(Suffix { first, rest, ..Suffix::default() });
                    plan.suffixes.len() as u32 - 1
                });
            }
            plan.suffixes[rest as usize].is_clause = true;
            if lits.len() <= MOST_COMPARED {
                lits.iter().for_each(|lit| plan.holders[lit.index()].push(rest));
            }
        }
        Ok(plan.give_bits(&lasts).then_some(plan))
    }

    /// Returns whether there are enough.
    fn give_bits(&mut self, lasts: &[usize]) -> bool {
        for (number, suffix) in (0..).zip(&self.suffixes).skip(1) {
            self.ending[suffix.first.variable()].push(number);
            suffix.born.iter().for_each(|&born| self.beginning[born as usize].push(number));
            if suffix.rest == EMPTY {
                self.units[suffix.first.index()] = number;
            }
        }
        let mut leaving = vec![0; lasts.len()];
        lasts.iter().for_each(|&last| leaving[last] += 1);
        let (mut free, mut frontier) = (Vec::new(), 0);
        for (step, leaving) in leaving.into_iter().enumerate() {
            let ending = self.ending[step].iter().map(|&it| self.suffixes[it as usize]);
            free.extend(ending.filter(|it| it.born.is_some()).map(|it| it.bit));
            for &suffix in &self.beginning[step] {
                self.suffixes[suffix as usize].bit = free.pop().unwrap_or_else(|| {
                    self.bits += 1;
                    self.bits as u16 - 1
                });
                if self.bits > MOST_BITS {
                    return false;
                }
            }
            frontier = frontier + 1 - leaving;
            self.widths.push((self.bits - free.len()).min(frontier) as u16);
        }
        true
    }

    fn lits(&self, suffix: u32) -> impl Iterator<Item = Lit> {
        let rest = |&suffix: &u32| Some(self.suffixes[suffix as usize].rest);
        let suffixes = std::iter::successors(Some(suffix), rest).take_while(|&it| it != EMPTY);
        suffixes.map(|suffix| self.suffixes[suffix as usize].first)
    }

    /// The transitions of a step, which must come in order: `live` is the suffixes that have a bit.
    pub(super) fn transitions<const W: usize>(
        &self,
        step: usize,
        live: &mut Vec<u32>,
    ) -> [Transition<W>; 2] {
        live.retain(|&suffix| self.suffixes[suffix as usize].first.variable() > step);
        live.extend(&self.beginning[step]);
        [false, true].map(|value| self.transition(Lit::new(step, value), live))
    }

    fn transition<const W: usize>(&self, made: Lit, live: &[u32]) -> Transition<W> {
        let bit = |suffix: u32| self.suffixes[suffix as usize].bit;
        let (mut own, mut new) = (Transition::<W>::empty(), Bits::<W>::NONE);
        let mut new_units = Vec::new();
        for suffix in self.ending[made.variable()].iter().map(|&it| self.suffixes[it as usize]) {
            if suffix.born.is_some() {
                own.ended = own.ended.with(suffix.bit);
            }
            if suffix.first == made {
                continue;
            }
            match (suffix.rest, suffix.is_clause) {
                (EMPTY, true) => own.is_impossible = true,
                (EMPTY, false) => own.falsified = own.falsified.with(suffix.bit),
                (rest, true) => own.left = own.left.with(bit(rest)),
                (rest, false) => {
                    own.shortened.push((Bits::NONE.with(suffix.bit), Bits::NONE.with(bit(rest))));
                }
            }
            if suffix.rest != EMPTY {
                new = new.with(bit(suffix.rest));
                let rest = self.suffixes[suffix.rest as usize];
                new_units.extend((rest.rest == EMPTY).then_some(rest.first));
            }
        }

        // Only what involves a new suffix can have changed since the last step.
        let unit = |lit: Lit| {
            let unit = self.suffixes[self.units[lit.index()] as usize];
            let has_bit =
                unit.rest == EMPTY && unit.born.is_some_and(|it| it as usize <= made.variable());
            (has_bit && self.units[lit.index()] != EMPTY).then_some(unit.bit)
        };
        let against = |suffix: u32, bits: Bits<W>| {
            self.lits(suffix).try_fold(bits, |bits, lit| Some(bits.with(unit(!lit)?)))
        };
        let mut subsumed = std::collections::BTreeMap::new();
        for &suffix in live {
            let itself = Bits::NONE.with(bit(suffix));
            own.conflicts.extend(against(suffix, itself).filter(|all| all.meets(new)));
            for unit in self.lits(suffix).take(MOST_COMPARED).filter_map(unit) {
                if unit != bit(suffix) && itself.with(unit).meets(new) {
                    let satisfied = subsumed.entry(unit).or_insert(Bits::NONE);
                    *satisfied = satisfied.with(bit(suffix));
                }
            }
        }
        let clauses = new_units.iter().flat_map(|&unit| &self.holders[(!unit).index()]);
        let ahead =
            clauses.filter(|&&it| self.suffixes[it as usize].first.variable() > made.variable());
        own.conflicts.extend(ahead.filter_map(|&clause| against(clause, Bits::NONE)));
        own.conflicts.sort_unstable();
        own.conflicts.dedup();
        own.subsumed.extend(subsumed.into_iter().map(|(unit, all)| (Bits::NONE.with(unit), all)));
        own
    }
}

impl<const W: usize> Transition<W> {
    fn empty() -> Self {
        Self {
            is_impossible: false,
            falsified: Bits::NONE,
            ended: Bits::NONE,
            left: Bits::NONE,
            shortened: Vec::new(),
            conflicts: Vec::new(),
            subsumed: Vec::new(),
        }
    }
}
