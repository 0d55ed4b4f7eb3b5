//! The values that each variable has left, as a reader would pencil them in.
//!
//! A value that is written in strikes out at once all that it clashes with in a link or an all-different,
//! and nothing follows from that. So a variable may be left with one value, or with none.

use foldhash::HashMap;

use super::facts::Domain;
use super::network::Network;
use super::store::Var;
use crate::propagators::Propagator;

pub struct Pencil<'a> {
    network: &'a Network,
    first: Box<dyn Fn(Var) -> Domain + 'a>,
    /// The domains that have changed from those.
    domains: HashMap<Var, Option<Domain>>,
    /// Each change, with the domain before it.
    trail: Vec<(Var, Domain)>,
}

impl<'a> Pencil<'a> {
    /// The domains at the network's root.
    pub fn declared(network: &'a Network) -> Self {
        Self::new(network, |var| Domain::of(var, &network.root))
    }

    pub fn new(network: &'a Network, first: impl Fn(Var) -> Domain + 'a) -> Self {
        Self { network, first: Box::new(first), domains: HashMap::default(), trail: Vec::new() }
    }

    /// `None` if it has no value left.
    pub fn domain(&self, var: Var) -> Option<Domain> {
        self.domains.get(&var).copied().unwrap_or_else(|| Some((self.first)(var)))
    }

    /// Keeps a variable to the values of `domain`.
    pub fn narrow(&mut self, var: Var, domain: Domain) {
        self.change(var, |own| own.meet(domain));
    }

    /// Strikes out what clashes with this value of a variable.
    pub fn write(&mut self, var: Var, value: i128) {
        let Network { watches, masks, constraints, root, .. } = self.network;
        let watches = &watches[var as usize];
        for link in watches.links.iter().filter(|_| root.contains(var, value)) {
            let support = masks[link.masks as usize + (value - root.base(var)) as usize];
            let domain = Domain::of_word(root.base(link.to), support);
            self.change(link.to, |own| own.meet(domain?));
        }
        for &(number, item) in &watches.exclusions {
            let Propagator::Distinct(all) = &constraints[number as usize].propagator else {
                continue;
            };
            let taken = value + all.items[item as usize].1;
            for (at, &(other, offset)) in (0..).zip(&all.items) {
                if at != item && (taken != 0 || !all.spares_zero) {
                    self.change(other, |own| own.without(taken - offset));
                }
            }
        }
    }

    /// A point to [`undo`](Self::undo) to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// The variables that have changed since a mark, ascending.
    pub fn changed_since(&self, mark: usize) -> Vec<Var> {
        let mut changed: Vec<_> = self.trail[mark..].iter().map(|change| change.0).collect();
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    pub fn undo(&mut self, mark: usize) {
        for (var, domain) in self.trail.drain(mark..).rev() {
            self.domains.insert(var, Some(domain));
        }
    }

    fn change(&mut self, var: Var, narrowed: impl FnOnce(Domain) -> Option<Domain>) {
        let Some(old) = self.domain(var) else { return };
        let new = narrowed(old);
        if new != Some(old) {
            self.domains.insert(var, new);
            self.trail.push((var, old));
        }
    }
}
