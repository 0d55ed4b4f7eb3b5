//! The same search on bit masks, for a component of at most 64 variables.
//!
//! Each node copies the long clauses that are left, without their false literals. It learns nothing,
//! so its counts hold in any context, and it shares the cache with the search above it.

use backtrail::Reason;
use backtrail_solver::word::positions;
use backtrail_solver::{Budget, Tuning};

use super::cache::Cache;
use super::components::Structure;
use super::recorder::Recorder;
use super::truth_table;
use crate::formula::Lit;

/// It gives a component back after this much work, so that the search can pause.
const PATIENCE: Tuning<u64> = Tuning::new(1 << 23).in_tests(1 << 11);

#[derive(Clone, Copy, Default)]
pub(super) struct Clause {
    pub(super) variables: u64,
    /// Those that are not negated. Bits outside `variables` mean nothing.
    pub(super) positive: u64,
    /// As in a component's list.
    entry: u32,
}

/// What is fixed about the variables of the component that the kernel was given.
pub(super) struct Variables {
    numbers: [u32; 64],
    preferences: [f32; 64],
    pub(super) counted: u64,
    /// By binary clauses, `[variable][its value][their value]`.
    pub(super) implied: [[[u64; 2]; 2]; 64],
    neighbours: [u64; 64],
    pub(super) with_binary: u64,
}

enum Interruption {
    Impatient,
    Stopped(Reason),
}

impl From<Reason> for Interruption {
    fn from(reason: Reason) -> Self {
        Self::Stopped(reason)
    }
}

type Counted = Result<u64, Interruption>;

pub(super) struct Kernel {
    variables: Variables,
    /// The bit of each of the formula's variables, or 0.
    bits: Vec<u64>,
    /// The lists of the nodes on the path, end to end.
    clauses: Vec<Clause>,
    until: u64,
}

/// What a count works with. With a recorder, each count is the number of a node.
pub(super) struct Context<'a> {
    pub(super) structure: &'a Structure,
    pub(super) cache: &'a mut Cache,
    pub(super) recorder: Option<&'a mut Recorder>,
    pub(super) budget: &'a mut Budget,
}

impl Context<'_> {
    /// The recorder, unless nothing among some variables is `counted`.
    #[inline(always)]
    fn recorder(&mut self, counted: u64) -> Option<&mut Recorder> {
        self.recorder.as_deref_mut().filter(|_| counted != 0)
    }

    #[inline(always)]
    fn product(&mut self, a: u64, b: u64) -> u64 {
        self.recorder.as_mut().map_or_else(|| a * b, |recorder| recorder.product(a, b))
    }
}

impl Kernel {
    pub(super) fn new(variables: usize) -> Self {
        Self {
            variables: Variables {
                numbers: [0; 64],
                preferences: [0.0; 64],
                counted: 0,
                implied: [[[0; 2]; 2]; 64],
                neighbours: [0; 64],
                with_binary: 0,
            },
            bits: vec![0; variables],
            clauses: Vec::new(),
            until: 0,
        }
    }

    /// The count of a component, unless it takes too long. It is below 2^64, since there is a clause.
    pub(super) fn count(
        &mut self,
        variables: &[u32],
        clauses: &[u32],
        context: &mut Context,
    ) -> Result<Option<u64>, Reason> {
        context.budget.tick(self.load(variables, clauses, context.structure))?;
        self.until = context.budget.after(PATIENCE.get());
        let opened = context.recorder.as_ref().map_or(0, |recorder| recorder.nodes.open());
        match self.component(u64::MAX >> (64 - variables.len()), 0, clauses.len(), context) {
            Ok(count) => Ok(Some(count)),
            Err(Interruption::Impatient) => {
                context.recorder.iter_mut().for_each(|recorder| recorder.nodes.discard(opened));
                Ok(None)
            }
            Err(Interruption::Stopped(reason)) => Err(reason),
        }
    }

    /// Returns the work.
    fn load(&mut self, variables: &[u32], clauses: &[u32], structure: &Structure) -> usize {
        let (own, mut work) = (&mut self.variables, 4 * variables.len());
        (own.counted, own.with_binary) = (0, 0);
        for (at, &number) in variables.iter().enumerate() {
            self.bits[number as usize] = 1 << at;
            (own.numbers[at], own.preferences[at]) =
                (number, structure.preferences[number as usize]);
            own.counted |= u64::from(structure.formula.is_counted[number as usize]) << at;
            own.implied[at] = [[0; 2]; 2];
        }
        for (at, &number) in variables.iter().enumerate() {
            work += structure.binary.row(number).len();
            for [a, b] in structure.binary.row(number) {
                let (bit, [a, b]) =
                    (self.bits[b.variable()], [a, b].map(|it| usize::from(it.value())));
                if bit != 0 {
                    own.implied[at][1 - a][b] |= bit;
                    own.implied[bit.trailing_zeros() as usize][1 - b][a] |= 1 << at;
                }
            }
            own.neighbours[at] = own.implied[at].as_flattened().iter().fold(0, |all, it| all | it);
            own.with_binary |= own.neighbours[at];
        }
        self.make_room(clauses.len());
        for (clause, &entry) in self.clauses.iter_mut().zip(clauses) {
            *clause = Clause { entry, ..Clause::default() };
            for lit in structure.long.row(entry >> 1) {
                let bit = self.bits[lit.variable()];
                clause.variables |= bit;
                clause.positive |= if lit.value() { bit } else { 0 };
                work += 1;
            }
        }
        variables.iter().for_each(|&number| self.bits[number as usize] = 0);
        work
    }

    #[inline(always)]
    fn make_room(&mut self, clauses: usize) {
        if self.clauses.len() < clauses {
            self.clauses.resize(clauses, Clause::default());
        }
    }

    /// Counts connected variables, whose clauses lie from `start` to `end` with nothing needed above.
    fn component(&mut self, open: u64, start: usize, end: usize, context: &mut Context) -> Counted {
        let (size, clauses) = (open.count_ones(), &self.clauses[start..end]);
        context.budget.nodes += 1;
        context.budget.tick(24 + 2 * size as usize + 4 * clauses.len())?;
        if size <= truth_table::MOST_VARIABLES
            && context.recorder(open & self.variables.counted).is_none()
        {
            return Ok(truth_table::count(&self.variables, open, clauses));
        }
        if context.budget.work > self.until {
            return Err(Interruption::Impatient);
        }
        let first = context.structure.formula.variables() as u32;
        let shortened =
            clauses.iter().filter(|it| it.entry & 1 == 1).map(|it| first + (it.entry >> 1));
        let numbers = positions(open).map(|at| self.variables.numbers[at & 63]);
        let key = context.cache.keys.push(numbers, shortened);
        let known = context.cache.get(key).and_then(|mut words| words.next());
        let count = match known {
            Some(count) => Ok(count),
            None => self.branch(open, start, end, context),
        };
        if let (None, Ok(count)) = (known, &count) {
            context.cache.put(key, &[*count], context.budget)?;
        }
        context.cache.keys.pop(key);
        count
    }

    fn branch(&mut self, open: u64, start: usize, end: usize, context: &mut Context) -> Counted {
        let counted = open & self.variables.counted;
        let bit = self.choose(open, if counted == 0 { open } else { counted }, start, end);
        self.make_room(end + (end - start));
        let opened = context.recorder(counted).map(|recorder| recorder.nodes.open());
        let first = self.assign(open, [bit, 0], start, end, context)?;
        if counted == 0 && first > 0 {
            return Ok(1);
        }
        let second = self.assign(open, [0, bit], start, end, context)?;
        Ok(context
            .recorder(counted)
            .zip(opened)
            .map_or(first + second, |(it, opened)| it.close(opened)))
    }

    /// The candidate in the most clauses.
    #[inline(always)]
    fn choose(&self, open: u64, candidates: u64, start: usize, end: usize) -> u64 {
        let mut scores = [0u32; 64];
        for clause in &self.clauses[start..end] {
            let rest = clause.variables & (clause.variables - 1);
            let third = rest & rest.wrapping_sub(1);
            let weight = if third == 0 { 3 } else { 2 };
            scores[clause.variables.trailing_zeros() as usize & 63] += weight;
            scores[rest.trailing_zeros() as usize & 63] += weight;
            positions(third).for_each(|at| scores[at & 63] += weight);
        }
        for at in positions(candidates & self.variables.with_binary) {
            scores[at & 63] += 3 * (self.variables.neighbours[at & 63] & open).count_ones();
        }
        let score = |at: usize| scores[at & 63] as f32 + 2.0 * self.variables.preferences[at & 63];
        // A float that is not negative is ordered as its bits are.
        let best =
            positions(candidates).map(|at| u64::from(score(at).to_bits()) << 6 | at as u64).max();
        1 << (best.unwrap_or(0) & 63)
    }

    /// Counts with these variables false and true. The clauses that are left go above `end`.
    fn assign(
        &mut self,
        mut open: u64,
        mut new: [u64; 2],
        start: usize,
        end: usize,
        context: &mut Context,
    ) -> Counted {
        let (mut from, mut length) = (start, end - start);
        let (counted, mut ones) = (open & self.variables.counted, 0);
        loop {
            if !self.close(open, &mut new) {
                return Ok(0);
            }
            (open, ones) = (open & !(new[0] | new[1]), ones | new[1]);
            let (is_conflict, kept);
            (is_conflict, kept, new) = self.filter(new, from, length, end);
            (from, length) = (end, kept);
            if is_conflict {
                return Ok(0);
            }
            if new == [0; 2] && open & !self.variables.counted != 0 {
                new = self.pure(open, end, end + length);
            }
            if new == [0; 2] {
                let below = self.parts(open, end, end + length, context)?;
                if let Some(recorder) = context.recorder(counted) {
                    let lit = |at: usize| {
                        Lit::new(self.variables.numbers[at] as usize, ones >> at & 1 == 1)
                    };
                    recorder.add(positions(counted & !open).map(|at| lit(at).0), below);
                }
                return Ok(below);
            }
        }
    }

    /// Adds what the binary clauses imply. `false` means a conflict.
    #[inline(always)]
    fn close(&self, open: u64, new: &mut [u64; 2]) -> bool {
        let mut done = !self.variables.with_binary;
        while let Some(at) = positions((new[0] | new[1]) & !done).next() {
            done |= 1 << at;
            let implied = self.variables.implied[at & 63][(new[1] >> at & 1) as usize];
            *new = [new[0] | implied[0] & open, new[1] | implied[1] & open];
        }
        new[0] & new[1] == 0
    }

    /// Copies the clauses that `new` does not satisfy to `to`. Returns whether one is false, how many
    /// they are, and the values that the unit ones need.
    #[inline(always)]
    fn filter(
        &mut self,
        new: [u64; 2],
        from: usize,
        length: usize,
        to: usize,
    ) -> (bool, usize, [u64; 2]) {
        let clauses = &mut self.clauses[from..to + length];
        let (assigned, mut kept) = (new[0] | new[1], to - from);
        let (mut is_conflict, mut units) = (false, [0; 2]);
        for at in 0..length {
            let Clause { variables, positive, entry } = clauses[at];
            let (lost, rest) = (variables & assigned, variables & !assigned);
            let is_left = lost & !(positive ^ new[1]) == 0;
            clauses[kept] =
                Clause { variables: rest, positive, entry: entry | u32::from(lost != 0) };
            kept += usize::from(is_left);
            is_conflict |= is_left & (rest == 0);
            let unit = rest * u64::from(is_left & (rest & rest.wrapping_sub(1) == 0));
            units = [units[0] | unit & !positive, units[1] | unit & positive];
        }
        (is_conflict, kept - (to - from), units)
    }

    /// Values for the hidden variables that occur with one sign only, which lose no solution.
    #[inline(always)]
    fn pure(&self, open: u64, start: usize, end: usize) -> [u64; 2] {
        let (hidden, mut signs) = (open & !self.variables.counted, [0; 2]);
        for &Clause { variables, positive, .. } in &self.clauses[start..end] {
            signs = [signs[0] | variables & !positive, signs[1] | variables & positive];
        }
        for at in positions(hidden & self.variables.with_binary) {
            for (value, [low, high]) in self.variables.implied[at & 63].into_iter().enumerate() {
                signs[1 - value] |= u64::from((low | high) & open != 0) << at;
            }
        }
        [hidden & signs[0] & !signs[1], hidden & signs[1] & !signs[0]]
    }

    /// The product over the components of `open`.
    fn parts(&mut self, open: u64, start: usize, mut end: usize, context: &mut Context) -> Counted {
        let mut rest = self.clauses[start..end].iter().fold(0, |all, it| all | it.variables);
        for at in positions(open & self.variables.with_binary) {
            rest |= self.variables.neighbours[at & 63] & open;
        }
        let free = open & !rest & self.variables.counted;
        let mut product = match context.recorder(free) {
            Some(recorder) => recorder.free(positions(free).map(|at| self.variables.numbers[at])),
            None => 1 << free.count_ones(),
        };
        while rest != 0 && product != 0 {
            let is_few =
                rest.count_ones() <= truth_table::MOST_VARIABLES && context.recorder.is_none();
            let part = if is_few { rest } else { self.connected(rest, start, end) };
            rest &= !part;
            if rest == 0 {
                return self
                    .component(part, start, end, context)
                    .map(|it| context.product(product, it));
            }
            self.make_room(end + (end - start));
            let (mut kept, mut top) = (start, end);
            for at in start..end {
                let clause = self.clauses[at];
                let is_own = clause.variables & part != 0;
                (self.clauses[kept], self.clauses[top]) = (clause, clause);
                (kept, top) = (kept + usize::from(!is_own), top + usize::from(is_own));
            }
            product =
                self.component(part, end, top, context).map(|it| context.product(product, it))?;
            end = kept;
        }
        Ok(product)
    }

    /// The component of the lowest of `open`.
    #[inline(always)]
    fn connected(&self, open: u64, start: usize, end: usize) -> u64 {
        let (mut part, mut done) = (open & open.wrapping_neg(), !self.variables.with_binary);
        loop {
            while let Some(at) = positions(part & !done).next() {
                done |= 1 << at;
                part |= self.variables.neighbours[at & 63] & open;
            }
            let (before, mut outside) = (part, 0);
            for &Clause { variables, .. } in &self.clauses[start..end] {
                let is_joined = variables & part != 0;
                part |= if is_joined { variables } else { 0 };
                outside |= if is_joined { 0 } else { variables };
            }
            if part == open || part == before || part & (outside | !done) == 0 {
                return part;
            }
        }
    }
}
