//! Propagators: each removes values that one constraint rules out.
//!
//! They keep all their state in the store, so none has an undo. Besides never removing a solution,
//! each promises this at a fixed point: if all its variables are fixed, or all but one that is small,
//! then every combination of the values left satisfies it. Counting relies on that.

mod distinct;
mod function;
mod global;
mod hall;
mod linear;
mod sum;
mod table;
mod tally;

use backtrail::Stop;
use backtrail_solver::StopCheck;

pub use self::distinct::{Distinct, Permutation};
pub use self::function::Function;
pub use self::global::{Item, Locality, Whole};
pub use self::hall::{Hall, Matching};
pub use self::linear::{Linear, Relation};
pub use self::sum::{Disequality, Sum};
pub use self::table::Rows;
pub use self::tally::{Equalities, Tally};
use super::propagation::store::{Narrowed, Store, Var, Wipeout};

/// How a propagator left its constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its own changes may let it do more.
    Unsettled,
    /// Only a change by another can let it do more.
    Stable,
    /// It holds for all the values left, and can sleep until the search backs up.
    Entailed,
}

pub type Propagated = Result<Status, Wipeout>;

/// Working space, so that propagators do not allocate.
#[derive(Clone, Debug)]
pub struct Scratch {
    pub stop: Stop,
    /// The run has stopped, so a failure proves nothing.
    pub stopped: bool,
    values: Vec<i128>,
    supports: Vec<table::Support>,
    /// For each table, its row numbers, those that still fit first.
    rows: Vec<Vec<u32>>,
    space: global::Space,
    check: StopCheck,
}

impl Scratch {
    pub fn new(stop: Stop, rows: Vec<Vec<u32>>) -> Self {
        let (space, check) = (global::Space::default(), StopCheck::of(&stop));
        Self { stop, stopped: false, values: Vec::new(), supports: Vec::new(), rows, space, check }
    }

    /// Books the work of a propagator that may run for long, and fails it if the run has stopped.
    #[inline]
    fn tick(&mut self, work: usize) -> Narrowed {
        self.check.add(work);
        self.stopped |= self.check.must_give_up();
        if self.stopped { Err(Wipeout) } else { Ok(()) }
    }

    pub fn into_rows(self) -> Vec<Vec<u32>> {
        self.rows
    }
}

#[derive(Clone, Debug)]
pub enum Propagator {
    Sum(Sum),
    Linear(Linear),
    Function(Function),
    Rows(Rows),
    Distinct(Distinct),
    Permutation(Permutation),
    Whole(Box<Whole>),
    Equalities(Equalities),
}

impl Propagator {
    #[inline]
    pub fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        match self {
            Self::Sum(sum) => sum.propagate(store),
            Self::Linear(linear) => linear.propagate(store),
            Self::Function(function) => function.propagate(store, scratch),
            Self::Rows(rows) => rows.propagate(store, scratch),
            Self::Distinct(distinct) => distinct.propagate(store),
            Self::Permutation(permutation) => permutation.propagate(store),
            Self::Whole(whole) => whole.propagate(store, scratch),
            Self::Equalities(equalities) => equalities.propagate(store),
        }
    }

    /// Roughly what a run may cost beyond a look at each variable.
    #[inline]
    pub fn extra_work(&self) -> usize {
        match self {
            Self::Rows(rows) => rows.table.rows().len(),
            Self::Function(function) => 64 + function.arguments.len(),
            Self::Whole(whole) => whole.work(),
            Self::Equalities(_) => 16,
            _ => 1,
        }
    }

    /// Its variables, each once.
    pub fn variables(&self) -> Vec<Var> {
        let mut variables: Vec<_> = match self {
            Self::Sum(sum) => sum.terms.iter().map(|term| term.1).collect(),
            Self::Linear(it) => it.terms.iter().map(|term| term.1).chain([it.truth]).collect(),
            Self::Function(it) => it.arguments.iter().copied().chain([it.result]).collect(),
            Self::Rows(rows) => rows.columns.to_vec(),
            Self::Distinct(distinct) => distinct.items.iter().map(|item| item.0).collect(),
            Self::Permutation(it) => it.items.iter().map(|item| item.0).collect(),
            Self::Whole(it) => it.items.iter().map(|item| item.var).chain([it.truth]).collect(),
            Self::Equalities(it) => vec![it.var],
        };
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// Whether its fixed variables matter beyond what they have removed from the open ones.
    pub fn has_residue(&self) -> bool {
        match self {
            Self::Distinct(distinct) => !distinct.all_masked,
            Self::Permutation(_) => false,
            _ => true,
        }
    }

    /// Appends all that matters of the fixed variables among `scope`.
    pub fn residue(&self, scope: &[Var], store: &Store, key: &mut Vec<u64>) {
        match self {
            Self::Sum(sum) => key.push(sum.fixed_part(store) as u64),
            Self::Linear(linear) => {
                let part = linear.fixed_part(store);
                key.extend([part as u64, (part >> 64) as u64, store.word(linear.truth)]);
            }
            Self::Whole(whole) => whole.residue(store, key),
            _ => scope.iter().filter(|&&var| store.is_fixed(var)).for_each(|&var| {
                store.describe(var, key);
            }),
        }
    }
}
