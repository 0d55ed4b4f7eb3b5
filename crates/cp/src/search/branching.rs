//! Which variable is settled next, and how its domain is cut.

use arrayvec::ArrayVec;

use super::heuristics::Heuristics;
use crate::expressions::operation::Bounds;
use crate::propagation::store::{Store, Var, is_single};

/// A choice looks at no more open variables than this, so that a descent through a very large model
/// takes linear time.
const HORIZON: usize = 2048;

/// Which of a stage's open variables is settled next. The earliest wins a tie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariableChoice {
    /// The one with the fewest values left.
    #[default]
    SmallestDomain,
    /// The first.
    InputOrder,
    /// The one with the most values left.
    LargestDomain,
    /// The one that can take the least value.
    SmallestValue,
    /// The one that can take the greatest value.
    LargestValue,
}

/// How a variable's values are tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueChoice {
    /// One by one, from the least.
    #[default]
    Ascending,
    /// One by one, from the greatest.
    Descending,
    /// The lower half of the range, then the upper.
    LowerHalf,
    /// The upper half of the range, then the lower.
    UpperHalf,
    /// The median, then those below it, then those above.
    Median,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rule {
    pub variable: VariableChoice,
    pub value: ValueChoice,
    /// Only the rules of a network's free order have any.
    pub heuristics: Heuristics,
}

/// Every variable once, in stages that each have a rule.
#[derive(Clone, Debug, Default)]
pub struct Order {
    pub variables: Vec<Var>,
    /// For each variable, its place in `variables` and its stage.
    places: Vec<(u32, u32)>,
    rules: Vec<Rule>,
}

impl Order {
    pub fn new(variables: usize) -> Self {
        Self { places: vec![(u32::MAX, 0); variables], ..Self::default() }
    }

    /// Adds a stage, of those of `variables` that no earlier stage has.
    pub fn add(&mut self, variables: impl IntoIterator<Item = Var>, rule: Rule) {
        for var in variables {
            if self.place(var) == u32::MAX {
                self.places[var as usize] = (self.variables.len() as u32, self.rules.len() as u32);
                self.variables.push(var);
            }
        }
        self.rules.push(rule);
    }

    /// The same stages, where those that take the smallest domain break a tie by the least `key`.
    pub(crate) fn with_ties_by<Key: Ord>(&self, key: impl Fn(Var) -> Key) -> Self {
        let stage = |var: &Var| self.places[*var as usize].1 as usize;
        let mut order = Self::new(self.places.len());
        for variables in self.variables.chunk_by(|a, b| stage(a) == stage(b)) {
            let (rule, mut variables) = (self.rules[stage(&variables[0])], variables.to_vec());
            if rule.variable == VariableChoice::SmallestDomain {
                variables.sort_by_key(|&var| key(var));
            }
            order.add(variables, rule);
        }
        order
    }

    #[inline]
    pub fn place(&self, var: Var) -> u32 {
        self.places[var as usize].0
    }

    #[inline]
    pub fn rule(&self, var: Var) -> &Rule {
        &self.rules[self.places[var as usize].1 as usize]
    }

    /// The branches on the best of `candidates`, which are in this order and start with an open one.
    #[inline]
    pub(crate) fn branches(&self, store: &Store, candidates: &[Var]) -> Branches {
        let rule = self.rule(candidates[0]);
        Branches::new(store, self.choose(store, candidates, rule.variable), rule.value)
    }

    /// The open ones of `candidates` that are in the stage of the first.
    #[inline(always)]
    pub(crate) fn rivals(&self, store: &Store, candidates: &[Var]) -> impl Iterator<Item = Var> {
        let stage = self.places[candidates[0] as usize].1;
        let open = candidates.iter().copied().filter(|&var| !store.is_fixed(var));
        open.take_while(move |&var| self.places[var as usize].1 == stage).take(HORIZON)
    }

    #[inline(always)]
    pub fn choose(&self, store: &Store, candidates: &[Var], choice: VariableChoice) -> Var {
        let rivals = self.rivals(store, candidates);
        let var = match choice {
            VariableChoice::InputOrder => None,
            VariableChoice::SmallestDomain => smallest_domain(store, rivals),
            VariableChoice::LargestDomain => rivals.min_by_key(|&var| !store.size(var)),
            VariableChoice::SmallestValue => rivals.min_by_key(|&var| store.min(var)),
            VariableChoice::LargestValue => rivals.min_by_key(|&var| -store.bounds(var).1),
        };
        var.unwrap_or(candidates[0])
    }
}

#[inline]
fn smallest_domain(store: &Store, rivals: impl Iterator<Item = Var>) -> Option<Var> {
    let (mut best, mut least) = (None, u128::MAX);
    for var in rivals {
        let word = store.word(var);
        // An open variable has no fewer than two values.
        if is_single(word & (word - 1)) {
            return if least == 2 { best } else { Some(var) };
        }
        let size = if word == !0 { store.size(var) } else { word.count_ones().into() };
        if size < least {
            (best, least) = (Some(var), size);
        }
    }
    best
}

/// How many of `variables` are fixed before the first that is open.
#[inline]
pub(crate) fn fixed_prefix(store: &Store, variables: &[Var]) -> usize {
    variables.iter().take_while(|&&var| store.is_fixed(var)).count()
}

/// One move: a variable is kept to a part of its domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// The value of this bit of a small variable.
    Bit(Var, u32),
    Within(Var, Bounds),
}

impl Branch {
    pub fn var(self) -> Var {
        let (Self::Bit(var, _) | Self::Within(var, _)) = self;
        var
    }

    pub fn bounds(self, store: &Store) -> Bounds {
        match self {
            Self::Bit(var, bit) => {
                (store.base(var) + i128::from(bit), store.base(var) + i128::from(bit))
            }
            Self::Within(_, bounds) => bounds,
        }
    }
}

/// The moves at one node, which part a variable's domain between them.
#[derive(Clone, Debug)]
pub enum Branches {
    Bits {
        var: Var,
        bits: u64,
        descending: bool,
    },
    /// Each value of a wide variable, including any that are gone.
    Values {
        var: Var,
        left: Bounds,
        descending: bool,
    },
    /// The last comes first.
    Parts {
        var: Var,
        parts: ArrayVec<Bounds, 3>,
    },
}

impl Branches {
    pub const NONE: Self = Self::Bits { var: 0, bits: 0, descending: false };

    #[inline]
    pub fn new(store: &Store, var: Var, choice: ValueChoice) -> Self {
        match choice {
            ValueChoice::Ascending | ValueChoice::Descending if store.is_small(var) => {
                let descending = choice == ValueChoice::Descending;
                Self::Bits { var, bits: store.word(var), descending }
            }
            _ => Self::by_ranges(store, var, choice),
        }
    }

    /// One move that spans all that are left, if those are single values.
    pub(super) fn rest(&self, store: &Store) -> Option<Branch> {
        match *self {
            Self::Bits { bits: 0, .. } | Self::Parts { .. } => None,
            Self::Bits { var, bits, .. } => {
                let value = |bit: u32| store.base(var) + i128::from(bit);
                Some(Branch::Within(var, (value(bits.trailing_zeros()), value(bits.ilog2()))))
            }
            Self::Values { var, left, .. } => Some(Branch::Within(var, left)),
        }
    }

    fn by_ranges(store: &Store, var: Var, choice: ValueChoice) -> Self {
        let (low, high) = store.bounds(var);
        let middle = (low + high) >> 1;
        let parts: &[Bounds] = match choice {
            ValueChoice::Ascending | ValueChoice::Descending
                if store.has_mask(var) || high - low < 64 =>
            {
                let descending = choice == ValueChoice::Descending;
                return Self::Values { var, left: (low, high), descending };
            }
            // An end first, in case any value will do; then halves, which can fail as a whole.
            ValueChoice::Ascending => &[(low, low), (low + 1, middle), (middle + 1, high)],
            ValueChoice::Descending => &[(high, high), (middle + 1, high - 1), (low, middle)],
            ValueChoice::LowerHalf => &[(low, middle), (middle + 1, high)],
            ValueChoice::UpperHalf => &[(middle + 1, high), (low, middle)],
            ValueChoice::Median => {
                let mut values = (low..=high).filter(|&value| store.contains(var, value));
                let below = (store.size(var) - 1) as usize / 2;
                let median = store.has_mask(var).then(|| values.nth(below)).flatten();
                let median = median.unwrap_or(middle);
                &[(median, median), (low, median - 1), (median + 1, high)]
            }
        };
        let parts = parts.iter().rev().copied().filter(|(low, high)| low <= high).collect();
        Self::Parts { var, parts }
    }
}

impl Iterator for Branches {
    type Item = Branch;

    #[inline(always)]
    fn next(&mut self) -> Option<Branch> {
        match self {
            Self::Bits { bits: 0, .. } => None,
            Self::Bits { var, bits, descending } => {
                let bit = if *descending { bits.ilog2() } else { bits.trailing_zeros() };
                *bits ^= 1 << bit;
                Some(Branch::Bit(*var, bit))
            }
            Self::Values { left: (low, high), .. } if *low > *high => None,
            Self::Values { var, left: (low, high), descending } => {
                let (end, step) = if *descending { (high, -1) } else { (low, 1) };
                let value = *end;
                *end += step;
                Some(Branch::Within(*var, (value, value)))
            }
            Self::Parts { var, parts } => parts.pop().map(|part| Branch::Within(*var, part)),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = match self {
            Self::Bits { bits, .. } => bits.count_ones() as usize,
            Self::Values { left: (low, high), .. } => (high - low + 1) as usize,
            Self::Parts { parts, .. } => parts.len(),
        };
        (left, Some(left))
    }
}
