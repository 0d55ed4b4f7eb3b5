//! What is left of a query after reduction: cycles to be counted in small weighted multigraphs.
//!
//! Every kind of route is a cycle in disguise. Fixed ends are *tied* by an edge that is taken
//! beforehand. A free end is an edge to an *apex*, an extra vertex that every cycle must visit.

use std::collections::BTreeMap;

use backtrail::{Count, Reservation, Run};

/// A number of routes for each length. Without a bound, every length is taken to be 0.
pub(super) type Tally = BTreeMap<u32, Count>;

/// An edge that stands for `ways` corridors of the same length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Edge {
    pub(super) ends: [u32; 2],
    pub(super) length: u32,
    pub(super) ways: u32,
}

/// A multigraph without loops. Two parallel edges make no cycle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Multigraph {
    pub(super) vertices: u32,
    pub(super) edges: Vec<Edge>,
    pub(super) tied: Option<[u32; 2]>,
    /// How many of the last vertices are apexes.
    pub(super) apexes: u32,
    /// A cycle must visit this vertex and all after it.
    pub(super) required_from: u32,
    /// No cycle is shorter than this.
    pub(super) shortest: u32,
}

/// A multigraph whose vertices are numbered in the order of the sweep. Each edge has its lower end
/// first, and the edges are sorted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub(super) multigraph: Multigraph,
    /// Where each vertex stands along the frontier. Any permutation gives the right count.
    pub(super) seats: Vec<u32>,
}

/// The count is `aside` plus the routes made of one of `counted` and one cycle of each part.
#[derive(Debug)]
pub(super) struct Plan<P = Part> {
    /// The last is swept first.
    pub(super) parts: Vec<P>,
    /// By how much a route may be longer than the shortest of all its parts.
    pub(super) slack: u32,
    /// The product of the finished parts, by the slack that it uses.
    pub(super) counted: Tally,
    pub(super) aside: Count,
    pub(super) memory: Reservation,
}

impl<P> Plan<P> {
    /// A plan with nothing to sweep yet.
    pub(super) fn new(counted: u64, run: &Run) -> Self {
        Self {
            parts: Vec::new(),
            slack: 0,
            counted: Tally::from([(0, counted.into())]),
            aside: Count::ZERO,
            memory: Reservation::empty(run),
        }
    }

    /// The same plan with its parts in another form.
    pub(super) fn with<Q>(self, parts: Vec<Q>) -> Plan<Q> {
        let Self { slack, counted, aside, memory, .. } = self;
        Plan { parts, slack, counted, aside, memory }
    }
}

impl Plan {
    /// The same work, to be done in another run.
    pub(super) fn copy(&self, run: &Run) -> Self {
        let (parts, counted, aside) =
            (self.parts.clone(), self.counted.clone(), self.aside.clone());
        Self { parts, slack: self.slack, counted, aside, memory: Reservation::empty(run) }
    }
}
