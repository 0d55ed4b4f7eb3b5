//! The part of a space that a listing has looked at, and the *scout* that adds to it breadth first.

use std::ops::ControlFlow;

use super::Space;
use super::expansion::{Expander, Spread, Wanted, batch_after};
use super::table::{NONE, Table};
use crate::{Reason, Reservation, Run};

/// While no state has recurred, no more than so many are remembered.
const TREE: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Free,
    OnRoute,
    Blocked,
    /// It leads to no goal by any way.
    Dead,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Its successors in the list of all, if the start is not `NONE`.
    pub(super) start: u32,
    pub(super) end: u32,
    /// Its place in the scout's queue.
    pub(super) rank: u32,
    /// The last state that was found to have it as a successor.
    from: u32,
    pub(super) mark: Mark,
}

pub(super) const NEW: Node = Node { start: NONE, end: 0, rank: NONE, from: NONE, mark: Mark::Free };

pub(super) struct Known<P: Space> {
    pub(super) table: Table<P>,
    pub(super) nodes: Vec<Node>,
    pub(super) successors: Vec<u32>,
    pub(super) expander: Expander<P>,
    pub(super) memory: Reservation,
    pub(super) has_recurred: bool,
    /// The scout's states, how many of them it has expanded, and whether one is a goal.
    pub(super) queue: Vec<u32>,
    pub(super) scouted: usize,
    pub(super) has_goal: bool,
}

impl<P: Space> Known<P> {
    pub(super) fn new(space: &P, run: &Run) -> Result<Self, Reason> {
        Ok(Self {
            table: Table::new(space, false, size_of::<Node>() + 8, run)?,
            nodes: vec![Node { rank: 0, ..NEW }],
            successors: Vec::new(),
            expander: Expander::new(Wanted { costs: false, repeats: true }, run),
            memory: run.reserve(0)?,
            has_recurred: false,
            queue: vec![0],
            scouted: 0,
            has_goal: false,
        })
    }

    pub(super) fn of(&self, state: u32) -> &[u32] {
        let Node { start, end, .. } = self.nodes[state as usize];
        self.successors.get(start as usize..end as usize).unwrap_or_default()
    }

    #[inline]
    pub(super) fn expand(
        &mut self,
        setting: (&P, &dyn Spread<P>),
        batch: &[u32],
    ) -> Result<(), Reason> {
        let Self { table, nodes, successors, has_recurred, .. } = self;
        batch.iter().for_each(|&it| nodes[it as usize].start = 0);
        let _: ControlFlow<()> = self.expander.expand(setting, table, batch, |_, m| {
            if m.is_new {
                nodes.push(NEW);
            }
            *has_recurred |= !m.is_new;
            if std::mem::replace(&mut nodes[m.to as usize].from, m.from) != m.from {
                let own = &mut nodes[m.from as usize];
                if own.end == 0 {
                    own.start = successors.len() as u32;
                }
                successors.push(m.to);
                own.end = successors.len() as u32;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        if 4 * self.successors.len() > self.memory.bytes() {
            // Places past 32 bits would take more memory than any machine has.
            self.memory.resize(if self.successors.len() < 1 << 31 {
                5 * self.successors.len()
            } else {
                usize::MAX / 2
            })?;
        }
        Ok(())
    }

    /// Has the scout go on until it has expanded so many states, or to the first goal if it `stops` there.
    pub(super) fn scout(
        &mut self,
        setting: (&P, &dyn Spread<P>),
        until: usize,
        stops: bool,
    ) -> Result<(), Reason> {
        while self.scouted < until.min(self.queue.len()) && !(stops && self.has_goal) {
            let end = self.queue.len().min(self.scouted + batch_after(self.scouted));
            let some = self.queue[self.scouted..end].iter().copied();
            let batch = Vec::from_iter(some.filter(|&it| self.nodes[it as usize].start == NONE));
            self.expand(setting, &batch)?;
            for at in self.scouted..end {
                for place in 0..self.of(self.queue[at]).len() {
                    let next = self.of(self.queue[at])[place];
                    if self.table.goals[next as usize] {
                        self.has_goal = true;
                    } else if self.nodes[next as usize].rank == NONE {
                        self.nodes[next as usize].rank = self.queue.len() as u32;
                        self.queue.push(next);
                    }
                }
            }
            self.scouted = end;
        }
        Ok(())
    }

    /// The shortest route by the moves that are known.
    pub(super) fn shortest(&self) -> Option<Vec<P::State>> {
        let (mut parents, mut queue, mut done) = (vec![NONE; self.nodes.len()], vec![0], 0);
        while !self.table.goals[*queue.get(done)? as usize] {
            for &next in self.of(queue[done]) {
                if parents[next as usize] == NONE && next != 0 {
                    parents[next as usize] = queue[done];
                    queue.push(next);
                }
            }
            done += 1;
        }
        Some(self.table.route(&parents, queue[done]))
    }

    pub(super) fn is_full(&self) -> bool {
        !self.has_recurred && self.table.len() > TREE || self.table.is_full(self.memory.bytes())
    }
}
