//! The edges as a sequence of steps.
//!
//! Each vertex in turn is the *hub*, whose edges to later vertices are decided. The frontier is the
//! vertices with some edges decided and some not. Each keeps one *slot* while it is there: the lowest
//! that was free.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use backtrail::Reason;
use backtrail_graph::breadth_first::NONE;
use backtrail_graph::order::cost::positions;
use backtrail_solver::StopCheck;

use super::plan::Subject;

/// So many edges of one hub are decided in one pass over a level.
const FUSED: usize = 2;
/// The ways to decide the edges of a pass. Bit `k` of an outcome says that its edge `k` is taken.
pub(super) const OUTCOMES: usize = 1 << FUSED;

#[derive(Clone, Copy, Debug)]
pub struct End {
    pub vertex: u32,
    pub slot: usize,
    /// Its edges after this one. With none, it leaves the frontier.
    pub(crate) edges_left: u32,
    /// Whether this is its first edge.
    pub is_new: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub number: usize,
    pub edge: u32,
    pub ends: [End; 2],
    /// Whether the edge must be taken, or must not.
    pub fixed: Option<bool>,
    /// The vertices on the frontier after it, and those yet to reach it.
    pub width: u32,
    pub unseen: u32,
    /// Whether it is the last of its hub.
    pub is_last: bool,
}

#[derive(Debug)]
pub struct Schedule {
    /// The vertices, as they become the hub.
    pub(super) order: Vec<u32>,
    pub steps: Vec<Step>,
    pub slots: usize,
}

impl Schedule {
    pub(super) fn new(
        subject: &dyn Subject,
        order: Vec<u32>,
        stop: &mut StopCheck,
    ) -> Result<Self, Reason> {
        let sequence = sequence(subject, &order, stop)?;
        let mut edges_left = vec![0u32; order.len()];
        sequence.iter().flat_map(|edge| edge.1).for_each(|end| edges_left[end as usize] += 1);
        let mut unseen = edges_left.iter().filter(|&&edges| edges > 0).count() as u32;
        let (mut slot_of, mut free) = (vec![NONE; order.len()], BinaryHeap::new());
        let (mut slots, mut steps) = (0, Vec::with_capacity(sequence.len()));
        for (number, &(edge, ends)) in sequence.iter().enumerate() {
            stop.tick(8)?;
            let is_last = sequence.get(number + 1).is_none_or(|next| next.1[0] != ends[0]);
            let ends = ends.map(|vertex| {
                let (slot, left) =
                    (&mut slot_of[vertex as usize], &mut edges_left[vertex as usize]);
                let is_new = *slot == NONE;
                if is_new {
                    *slot = free.pop().map_or(slots, |Reverse(slot)| slot);
                    (slots, unseen) = (slots.max(*slot + 1), unseen - 1);
                }
                *left -= 1;
                End { vertex, slot: *slot as usize, edges_left: *left, is_new }
            });
            let leaving = ends.iter().filter(|end| end.edges_left == 0);
            free.extend(leaving.map(|end| Reverse(end.slot as u32)));
            let (fixed, width) = (subject.fixed(edge), slots - free.len() as u32);
            steps.push(Step { number, edge, ends, fixed, width, unseen, is_last });
        }
        Ok(Self { order, steps, slots: slots as usize })
    }

    /// The most vertices on the frontier between two steps.
    pub fn width(&self) -> usize {
        self.steps.iter().map(|step| step.width as usize).max().unwrap_or(0)
    }

    /// The steps that are made together when so many are `done`.
    pub(super) fn pass(&self, done: usize) -> &[Step] {
        let rest = &self.steps[done..];
        let last = rest.iter().take(FUSED).position(|step| step.is_last);
        &rest[..last.map_or(FUSED.min(rest.len()), |last| last + 1)]
    }

    pub(super) fn passes(&self, mut done: usize) -> impl Iterator<Item = &[Step]> {
        std::iter::from_fn(move || {
            let pass = self.pass(done);
            done += pass.len();
            (!pass.is_empty()).then_some(pass)
        })
    }

    /// The number of the step at which the last of some vertices reaches the frontier.
    pub(crate) fn last_entry(&self, is_wanted: impl Fn(u32) -> bool) -> usize {
        let enters = |end: &End| end.is_new && is_wanted(end.vertex);
        self.steps.iter().rposition(|step| step.ends.iter().any(enters)).unwrap_or(0)
    }
}

/// Each edge with its hub and its other end. A hub's edges to the frontier come first, so that it
/// leaves as soon as its new neighbours enter.
fn sequence(
    subject: &dyn Subject,
    order: &[u32],
    stop: &mut StopCheck,
) -> Result<Vec<(u32, [u32; 2])>, Reason> {
    let (positions, mut by_hub) = (positions(order), vec![Vec::new(); order.len()]);
    for (edge, [a, b]) in subject.edges() {
        stop.tick(4)?;
        let [first, second] = [a, b].map(|end| positions[end as usize]);
        by_hub[first.min(second) as usize]
            .push((edge, if first < second { [a, b] } else { [b, a] }));
    }
    let (mut is_seen, mut sequence) = (vec![false; order.len()], Vec::new());
    for mut edges in by_hub {
        stop.tick(4 * edges.len())?;
        edges.sort_by_key(|&(_, [_, to])| (!is_seen[to as usize], positions[to as usize]));
        edges.iter().for_each(|&(_, [_, to])| is_seen[to as usize] = true);
        sequence.extend(edges);
    }
    if subject.is_reversed() {
        sequence.reverse();
    }
    Ok(sequence)
}
