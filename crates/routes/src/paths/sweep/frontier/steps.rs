//! A part as a sequence of steps.
//!
//! A step takes the next vertex, the *hub*, and decides all its edges to later vertices. The
//! frontier is the vertices with some edges decided and some not, and the tied ones from the start.
//! Each keeps one *slot*, a bit of a word, while it is there: the lowest that was free.

use backtrail_solver::word::positions as slots;
use smallvec::SmallVec;

use crate::paths::sweep::plan::Part;

pub(crate) const SLOTS: usize = 64;
const UNSEEN: u8 = u8::MAX;

/// What the decided edges have made of the frontier's vertices. One in neither set is untouched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    /// Those that end a fragment, and need one more edge.
    pub ends: u64,
    /// Those that can take no more edges.
    pub full: u64,
    /// The length of all fragments.
    pub length: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub bit: u64,
    /// The slots of the vertices with earlier seats.
    pub before: u64,
}

/// An edge from the hub.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm {
    pub to: Place,
    pub length: u32,
    pub ways: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    pub hub: Place,
    pub(crate) arms: SmallVec<[Arm; 4]>,
    /// The hub and the vertices that its arms reach.
    pub touched: u64,
    /// The touched vertices with at most one edge left after this step, too few to pass through.
    pub(crate) scarce: u64,
    /// Those with none.
    pub leaving: u64,
    /// The frontier during the step: with the vertices that enter, and those that leave.
    pub live: u64,
    pub required: u64,
    pub(crate) apexes: u64,
    /// Whether every required vertex has reached the frontier.
    pub(crate) may_close: bool,
}

/// The frontier needs more than [`SLOTS`] vertices.
#[derive(Debug)]
pub(crate) struct TooWide;

pub(crate) struct Steps<'a> {
    part: &'a Part,
    next_edge: usize,
    edges_left: Vec<u32>,
    slots: Vec<u8>,
    seats: [u32; SLOTS],
    live: u64,
    required: u64,
    apexes: u64,
    required_unseen: u32,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(part: &'a Part) -> Self {
        let multigraph = &part.multigraph;
        let mut edges_left = vec![0; multigraph.vertices as usize];
        multigraph
            .edges
            .iter()
            .flat_map(|edge| edge.ends)
            .for_each(|end| edges_left[end as usize] += 1);
        let mut steps = Self {
            part,
            next_edge: 0,
            slots: vec![UNSEEN; edges_left.len()],
            edges_left,
            seats: [0; SLOTS],
            live: 0,
            required: 0,
            apexes: 0,
            required_unseen: multigraph.vertices - multigraph.required_from,
        };
        for (slot, end) in multigraph.tied.into_iter().flatten().enumerate() {
            steps.enter(end, slot);
        }
        steps
    }

    /// The slots in use between two steps. Before the first, these are the tied vertices.
    pub(crate) fn live(&self) -> u64 {
        self.live
    }

    fn enter(&mut self, vertex: u32, slot: usize) {
        let multigraph = &self.part.multigraph;
        let is_required = vertex >= multigraph.required_from;
        self.slots[vertex as usize] = slot as u8;
        self.seats[slot] = self.part.seats[vertex as usize];
        self.live |= 1 << slot;
        self.required |= u64::from(is_required) << slot;
        self.apexes |= u64::from(vertex >= multigraph.vertices - multigraph.apexes) << slot;
        self.required_unseen -= u32::from(is_required);
    }

    fn place(&self, vertex: u32) -> Place {
        let own = usize::from(self.slots[vertex as usize]);
        let earlier = slots(self.live).filter(|&slot| self.seats[slot] < self.seats[own]);
        Place { bit: 1 << own, before: earlier.fold(0, |set, slot| set | 1 << slot) }
    }
}

impl Iterator for Steps<'_> {
    type Item = Result<Step, TooWide>;

    fn next(&mut self) -> Option<Self::Item> {
        let rest = &self.part.multigraph.edges[self.next_edge..];
        let hub = rest.first()?.ends[0];
        let edges = &rest[..rest.iter().take_while(|edge| edge.ends[0] == hub).count()];
        let touched = || edges.iter().flat_map(|edge| edge.ends);
        for vertex in touched() {
            if self.slots[vertex as usize] == UNSEEN {
                if self.live == u64::MAX {
                    return Some(Err(TooWide));
                }
                self.enter(vertex, self.live.trailing_ones() as usize);
            }
        }
        self.next_edge += edges.len();
        touched().for_each(|vertex| self.edges_left[vertex as usize] -= 1);
        let with_at_most = |edges: u32| {
            let few = touched().filter(|&vertex| self.edges_left[vertex as usize] <= edges);
            few.fold(0, |set, vertex| set | 1 << self.slots[vertex as usize])
        };
        let step = Step {
            hub: self.place(hub),
            arms: (edges.iter())
                .map(|edge| Arm {
                    to: self.place(edge.ends[1]),
                    length: edge.length,
                    ways: edge.ways,
                })
                .collect(),
            touched: with_at_most(u32::MAX),
            scarce: with_at_most(1),
            leaving: with_at_most(0),
            live: self.live,
            required: self.required,
            apexes: self.apexes,
            may_close: self.required_unseen == 0,
        };
        self.live &= !step.leaving;
        self.required &= self.live;
        self.apexes &= self.live;
        Some(Ok(step))
    }
}
