//! Constraints between two small variables, as support masks.
//!
//! All the constraints on one pair are merged into one relation, and equal relations are stored once.

use backtrail_solver::word::positions;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use crate::propagation::network::{Link, WatchLists};
use crate::propagation::sources::Sources;
use crate::propagation::store::Var;

/// The number of a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pairing(usize);

#[derive(Default)]
pub(crate) struct Links {
    /// For each bit of the first variable, the bits of the second; and how many the second spans.
    relations: IndexSet<(Box<[u64]>, usize), RandomState>,
    converses: HashMap<Pairing, Pairing>,
    /// The lower variable first.
    pairs: IndexMap<(Var, Var), Pairing, RandomState>,
}

/// One relation, ready for use.
#[derive(Clone, Copy)]
struct Laid {
    masks: u32,
    /// The bits of the first variable that go with anything.
    supported: u64,
    /// The most of those that one bit of the second variable does not go with.
    conflicts: u32,
}

impl Links {
    pub(crate) fn relation(&mut self, rows: Box<[u64]>, columns: usize) -> Pairing {
        Pairing(self.relations.insert_full((rows, columns)).0)
    }

    fn rows(&self, pairing: Pairing) -> &[u64] {
        &self.relations[pairing.0].0
    }

    fn converse(&mut self, pairing: Pairing) -> Pairing {
        if let Some(&known) = self.converses.get(&pairing) {
            return known;
        }
        let (rows, columns) = &self.relations[pairing.0];
        let mut turned = vec![0; *columns];
        for (row, &bits) in rows.iter().enumerate() {
            positions(bits).for_each(|column| turned[column] |= 1 << row);
        }
        let converse = self.relation(turned.into(), rows.len());
        self.converses.extend([(pairing, converse), (converse, pairing)]);
        converse
    }

    /// Ties two different variables.
    pub(super) fn add(&mut self, x: Var, y: Var, pairing: Pairing) {
        let mut pairing = if x < y { pairing } else { self.converse(pairing) };
        let pair = (x.min(y), x.max(y));
        if let Some(&earlier) = self.pairs.get(&pair).filter(|&&earlier| earlier != pairing) {
            let both = self.rows(earlier).iter().zip(self.rows(pairing)).map(|(a, b)| a & b);
            pairing = self.relation(both.collect(), self.relations[pairing.0].1);
        }
        self.pairs.insert(pair, pairing);
    }

    /// Notes that a constraint ties two variables, and which of their values go with nothing in it.
    pub(super) fn note(
        &mut self,
        [x, y]: [Var; 2],
        pairing: Pairing,
        origin: u32,
        sources: &mut Sources,
    ) {
        let converse = self.converse(pairing);
        for (var, seen_from_other) in [(y, pairing), (x, converse)] {
            let supported = self.rows(seen_from_other).iter().fold(0, |all, bits| all | bits);
            if (supported.count_ones() as usize) < self.relations[seen_from_other.0].1 {
                sources.unary.push((var, supported, origin));
            }
        }
        let number = if x < y { pairing.0 } else { converse.0 };
        sources.pairs.entry((x.min(y), x.max(y))).or_default().push((origin, number));
        let new = self.relations[sources.relations.len()..].iter();
        sources.relations.extend(new.map(|relation| relation.0.clone()));
    }

    /// Roughly what the links take now, and will take once laid out.
    pub(super) fn bytes(&self) -> usize {
        self.pairs.len() * 80 + self.relations.len() * 1024
    }

    /// Hangs the links on their variables, takes values that go with nothing out of `allowed`, and
    /// returns the masks.
    pub(super) fn lay_out(mut self, watches: &mut [WatchLists], allowed: &mut [u64]) -> Vec<u64> {
        let (mut masks, mut laid) = (Vec::new(), HashMap::default());
        for ((x, y), forward) in std::mem::take(&mut self.pairs) {
            let backward = self.converse(forward);
            for (from, to, pairing, converse) in
                [(x, y, forward, backward), (y, x, backward, forward)]
            {
                let Laid { masks, supported, conflicts } =
                    *laid.entry(pairing).or_insert_with(|| {
                        let start = masks.len() as u32;
                        masks.extend(self.rows(pairing));
                        let columns = || self.rows(converse).iter().filter(|&&bits| bits != 0);
                        let supported = columns().fold(0, |all, bits| all | bits);
                        let conflicts =
                            columns().map(|bits| (supported & !bits).count_ones()).max();
                        Laid { masks: start, supported, conflicts: conflicts.unwrap_or(0) }
                    });
                allowed[from as usize] &= supported;
                let watches = &mut watches[from as usize];
                if conflicts > 0 {
                    watches.links.push(Link { to, masks });
                }
                // A looser link removes nothing until its variable is nearly fixed.
                if conflicts > 3 || (conflicts > 1 && 2 * conflicts >= supported.count_ones()) {
                    watches.tight_links.push(Link { to, masks });
                }
            }
        }
        // The solver slices the masks at a bit's position, even for a variable with no links.
        masks.extend([0; 64]);
        masks
    }
}
