//! The one propagator of all global constraints.
//!
//! It runs a constraint's filter once that is known to hold, and evaluates its definition once at most
//! one variable is open.

use backtrail_solver::word::positions;

use super::item::{Item, fixed_values};
use super::{Propagated, Scratch, Status};
use crate::constraints::cumulative::Task;
use crate::constraints::global::Global;
use crate::constraints::subgraph::filter::Search;
use crate::propagation::store::{Store, Var};

/// The working space of the filters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Space {
    pub words: Vec<u64>,
    pub numbers: Vec<u32>,
    pub search: Search,
    pub tasks: Vec<Task>,
    pub times: Vec<(i128, i128)>,
}

/// `truth` is 1 if the constraint holds of the items, and 0 if not. It is no item's variable unless it
/// is a constant.
#[derive(Clone, Debug)]
pub struct Posted {
    pub global: Global,
    pub items: Box<[Item]>,
    pub truth: Var,
    /// The first of its own cells, which start at 0.
    pub cell: u32,
}

/// How a constraint looks to an order that settles one variable after another.
pub(crate) struct Locality {
    /// The pairs of items that are best settled close together.
    pub pairs: Vec<(usize, usize)>,
    /// The factors of the number of states that it has besides, while it is partly settled.
    pub states: Vec<u128>,
}

/// What an order asks of a [`Locality`].
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// Up to so many items, a constraint that only tallies them has none.
    pub(crate) longest_local: usize,
    pub(crate) most_pairs: usize,
}

impl Posted {
    /// How many cells it needs.
    pub(crate) fn cells(&self) -> usize {
        self.global.definition.cells(self.items.len())
    }

    pub(super) fn work(&self) -> usize {
        32 + self.global.definition.work(self.items.len())
    }

    fn is_required(&self, store: &Store) -> bool {
        store.min(self.truth) == 1
    }

    #[inline(never)]
    pub(super) fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        if self.is_required(store) {
            let before = store.events();
            if self.global.definition.filter(self, store, scratch)? == Status::Entailed {
                return Ok(Status::Entailed);
            } else if store.events() != before {
                return Ok(Status::Unsettled);
            }
        }
        self.check(store, scratch)
    }

    /// Evaluates the constraint if at most one variable is open, and that one is small.
    fn check(&self, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        let mut open = self.items.iter().map(|item| item.var).filter(|&var| !store.is_fixed(var));
        let last = open.next();
        if let Some(last) = last
            && (open.any(|var| var != last) || !store.is_small(last) || !store.is_fixed(self.truth))
        {
            return Ok(Status::Stable);
        }
        scratch.values.clear();
        scratch.values.extend(self.items.iter().map(|item| item.min(store)));
        let Some(last) = last else {
            store.assign(self.truth, self.global.definition.holds(&scratch.values).into())?;
            return Ok(Status::Entailed);
        };
        let mut kept = 0;
        for position in positions(store.word(last)) {
            scratch.tick(16 * self.items.len())?;
            let places = self.items.iter().zip(&mut scratch.values);
            for (item, value) in places.filter(|(item, _)| item.var == last) {
                *value = store.base(last) + position as i128 + item.offset;
            }
            let fits = self.global.definition.holds(&scratch.values) == self.is_required(store);
            kept |= u64::from(fits) << position;
        }
        store.keep(last, kept)?;
        Ok(Status::Entailed)
    }

    /// Appends words that, with the domains of its open variables, fix what it says of them. The store
    /// is at a fixed point.
    pub(super) fn residue(&self, store: &Store, key: &mut Vec<u64>) {
        let start = key.len();
        key.push(0);
        match self.is_required(store) {
            true => self.global.definition.residue(self, store, key),
            false => fixed_values(&self.items, store, key),
        }
        key[start] = ((key.len() - start) as u64) << 1 | u64::from(self.is_required(store));
    }

    /// `None` if every item bears on every other, or if there would be over `most_pairs` pairs.
    pub(crate) fn locality(
        &self,
        store: &Store,
        longest_local: usize,
        most_pairs: usize,
    ) -> Option<Locality> {
        let limits = Limits { longest_local, most_pairs };
        self.is_required(store).then(|| self.global.definition.locality(self, store, limits))?
    }
}
