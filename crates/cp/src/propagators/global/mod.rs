//! Global constraints, each as one propagator.
//!
//! A kind's filter runs once the constraint is known to hold. It need only be sound, also where a
//! variable occurs twice: it runs again after any change, and [`Global::holds`] has the last word.
//! A kind's *residue* says what its fixed items mean for its open ones, as briefly as it can, so that a
//! count merges states.

mod cardinality;
mod circuit;
mod cumulative;
mod disjunctive;
mod inverse;
mod item;
mod lexicographic;
mod precedence;
mod regular;
mod subgraph;

use backtrail_solver::word::positions;

use self::cardinality::Cardinality;
pub use self::item::Item;
use self::precedence::Precedence;
use self::regular::Regular;
use self::subgraph::{Form, Subgraph};
use super::{Propagated, Scratch, Status};
use crate::expressions::global::Global;
use crate::propagation::store::{Store, Var};

/// The working space of the filters.
#[derive(Clone, Debug, Default)]
pub(super) struct Space {
    words: Vec<u64>,
    numbers: Vec<u32>,
    search: subgraph::Search,
    tasks: Vec<cumulative::Task>,
    times: Vec<(i128, i128)>,
}

#[derive(Clone, Debug)]
enum Kind {
    /// It is only checked.
    Unfiltered,
    Cardinality(Cardinality),
    Inverse,
    Circuit {
        is_partial: bool,
    },
    Subgraph(Subgraph),
    Regular(Regular),
    Cumulative,
    Disjunctive {
        is_strict: bool,
    },
    Lexicographic {
        is_strict: bool,
    },
    Precedence(Precedence),
}

/// `truth` is 1 if the constraint holds of the items, and 0 if not. It is no item's variable unless it
/// is a constant.
#[derive(Clone, Debug)]
pub struct Whole {
    global: Global,
    kind: Kind,
    pub items: Box<[Item]>,
    pub truth: Var,
    /// The first of its own cells, which start at 0.
    pub cell: u32,
}

/// How a constraint looks to an order that settles one variable after another.
pub struct Locality {
    /// The pairs of items that are best settled close together.
    pub pairs: Vec<(usize, usize)>,
    /// The factors of the number of states that it has besides, while it is partly settled.
    pub states: Vec<u128>,
}

impl Whole {
    pub fn new(global: &Global, items: Box<[Item]>, truth: Var) -> Self {
        let kind = match *global {
            Global::DistinctExceptZero => Kind::Unfiltered,
            Global::Cardinality(ref values) => Kind::Cardinality(Cardinality::new(values)),
            Global::Inverse => Kind::Inverse,
            Global::Circuit => Kind::Circuit { is_partial: false },
            Global::Subcircuit => Kind::Circuit { is_partial: true },
            Global::Connected(ref edges) => Kind::Subgraph(Subgraph::new(edges, Form::Connected)),
            Global::Tree(ref edges) => Kind::Subgraph(Subgraph::new(edges, Form::Tree)),
            Global::Path(ref edges, from, to) => {
                Kind::Subgraph(Subgraph::new(edges, Form::Path(from, to)))
            }
            Global::Regular(ref automaton) => Kind::Regular(Regular::new(automaton)),
            Global::Cumulative => Kind::Cumulative,
            Global::Disjunctive { is_strict } => Kind::Disjunctive { is_strict },
            Global::Lexicographic { is_strict } => Kind::Lexicographic { is_strict },
            Global::Precedence(ref values) => Kind::Precedence(Precedence::new(values)),
        };
        Self { global: global.clone(), kind, items, truth, cell: 0 }
    }

    /// How many cells it needs.
    pub fn cells(&self) -> usize {
        match &self.kind {
            Kind::Inverse => inverse::cells(self.items.len()),
            Kind::Regular(regular) => regular.cells(self.items.len()),
            _ => 0,
        }
    }

    pub(super) fn work(&self) -> usize {
        let items = self.items.len();
        32 + match self.kind {
            Kind::Disjunctive { .. } => items * items,
            Kind::Circuit { .. } => 24 * items,
            Kind::Cumulative | Kind::Cardinality(_) => 12 * items,
            _ => 4 * items,
        }
    }

    fn is_required(&self, store: &Store) -> bool {
        store.min(self.truth) == 1
    }

    #[inline(never)]
    pub(super) fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        if self.is_required(store) {
            let before = store.events();
            if self.filter(store, scratch)? == Status::Entailed {
                return Ok(Status::Entailed);
            } else if store.events() != before {
                return Ok(Status::Unsettled);
            }
        }
        self.check(store, scratch)
    }

    /// A kind's own status counts only if it is `Entailed`.
    fn filter(&self, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        let items = &self.items[..];
        match &self.kind {
            Kind::Unfiltered => {}
            Kind::Cardinality(it) => it.filter(items, store, scratch)?,
            Kind::Inverse => inverse::filter(items, self.cell, store, scratch)?,
            Kind::Circuit { is_partial } => circuit::filter(items, *is_partial, store, scratch)?,
            Kind::Subgraph(it) => it.filter(items, store, &mut scratch.space.search)?,
            Kind::Regular(it) => it.filter(items, self.cell, store, scratch)?,
            Kind::Cumulative => cumulative::filter(items, store, scratch)?,
            Kind::Disjunctive { is_strict } => {
                disjunctive::filter(items, *is_strict, store, scratch)?;
            }
            Kind::Lexicographic { is_strict } => {
                return lexicographic::filter(items, *is_strict, store);
            }
            Kind::Precedence(it) => return it.filter(items, store, scratch),
        }
        Ok(Status::Stable)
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
            store.assign(self.truth, self.global.holds(&scratch.values).into())?;
            return Ok(Status::Entailed);
        };
        let mut kept = 0;
        for position in positions(store.word(last)) {
            scratch.tick(16 * self.items.len())?;
            let places = self.items.iter().zip(&mut scratch.values);
            for (item, value) in places.filter(|(item, _)| item.var == last) {
                *value = store.base(last) + position as i128 + item.offset;
            }
            let fits = self.global.holds(&scratch.values) == self.is_required(store);
            kept |= u64::from(fits) << position;
        }
        store.keep(last, kept)?;
        Ok(Status::Entailed)
    }

    /// Appends words that, with the domains of its open variables, fix what it says of them. The store
    /// is at a fixed point.
    pub(super) fn residue(&self, store: &Store, key: &mut Vec<u64>) {
        let (items, start) = (&self.items[..], key.len());
        key.push(0);
        match &self.kind {
            _ if !self.is_required(store) => item::fixed_values(items, store, key),
            Kind::Unfiltered => item::fixed_values(items, store, key),
            Kind::Cardinality(it) => it.residue(items, store, key),
            Kind::Inverse if items.iter().all(|item| store.has_mask(item.var)) => {}
            Kind::Inverse => item::fixed_values(items, store, key),
            Kind::Circuit { .. } => circuit::residue(items, store, key),
            Kind::Subgraph(it) => it.residue(items, store, key),
            Kind::Regular(it) => it.residue(items, self.cell, store, key),
            Kind::Cumulative => cumulative::residue(items, store, key),
            Kind::Disjunctive { .. } => disjunctive::residue(items, store, key),
            Kind::Lexicographic { .. } => lexicographic::residue(items, store, key),
            Kind::Precedence(it) => it.residue(items, store, key),
        }
        key[start] = ((key.len() - start) as u64) << 1 | u64::from(self.is_required(store));
    }

    /// `None` if every item bears on every other, or if there would be over `most_pairs` pairs. A
    /// cardinality of up to `longest_local` items is taken to be of the first sort.
    pub fn locality(
        &self,
        store: &Store,
        longest_local: usize,
        most_pairs: usize,
    ) -> Option<Locality> {
        let items = &self.items[..];
        let open: Vec<_> = (0..items.len()).filter(|&at| !items[at].is_fixed(store)).collect();
        let chain = |open: &[usize]| open.windows(2).map(|pair| (pair[0], pair[1])).collect();
        let (pairs, states) = match &self.kind {
            _ if !self.is_required(store) => return None,
            Kind::Cardinality(it) => (Vec::new(), it.tallies(items, store, longest_local)?),
            Kind::Circuit { .. } => (circuit::arcs(items, store, most_pairs)?, Vec::new()),
            Kind::Subgraph(it) => (it.incidences(most_pairs)?, Vec::new()),
            Kind::Regular(it) => (chain(&open), vec![it.widest(items.len(), self.cell, store)]),
            Kind::Precedence(it) => (chain(&open), vec![it.levels()]),
            Kind::Lexicographic { .. } => {
                let half = items.len() / 2;
                let mut pairs: Vec<_> = chain(&open[..open.partition_point(|&at| at < half)]);
                pairs.extend((0..half).map(|at| (at, half + at)));
                (pairs, Vec::new())
            }
            _ => return None,
        };
        Some(Locality { pairs, states })
    }
}
