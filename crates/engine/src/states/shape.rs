//! The moves of a space that has been explored, between numbered states. State 0 is the start.

use std::ops::Range;
use std::sync::Arc;

use super::expansion::Move;
use super::space::{hashed, sum};
use super::table::NONE;
use super::{Cost, Space};
use crate::{InputError, Reason, Reservation, Run, StopCheck};

pub struct Shape<C> {
    /// Where each state's moves start. No two of them have one end.
    starts: Vec<u32>,
    pub(super) ends: Vec<u32>,
    /// `None` if each is 1.
    costs: Option<Vec<C>>,
    pub(super) goals: Vec<bool>,
    /// All the states, so that every move leads on; `None` if there is a cycle.
    pub(super) order: Option<Vec<u32>>,
    memory: Reservation,
}

impl<C: Cost> Shape<C> {
    pub(super) fn new(has_costs: bool, run: &Run) -> Self {
        let (starts, ends, goals) = Default::default();
        let (costs, memory) = (has_costs.then(Vec::new), Reservation::empty(run));
        Self { starts, ends, costs, goals, order: None, memory }
    }

    /// Adds a move, which is from no earlier state than the last.
    #[inline]
    pub(super) fn add(&mut self, m: Move<C>) -> Result<(), Reason> {
        self.starts.resize(m.from as usize + 1, self.ends.len() as u32);
        self.ends.push(m.to);
        if let Some(costs) = &mut self.costs {
            costs.push(m.cost);
        }
        if self.ends.len().is_multiple_of(1024) { self.book() } else { Ok(()) }
    }

    #[cold]
    fn book(&mut self) -> Result<(), Reason> {
        if self.ends.len() >= 1 << 31 {
            return Err(Reason::failed(InputError::new("the space has over two billion moves")));
        }
        let each = 4 + self.costs.as_ref().map_or(0, |_| size_of::<C>());
        self.memory.resize(self.ends.len() * each + self.starts.len() * 13)
    }

    /// With its goals, once every move is in. A cycle that no route can enter or leave is dropped.
    pub(super) fn finished(mut self, goals: Vec<bool>) -> Result<Self, Reason> {
        self.close(goals)?;
        if self.order.is_some() {
            return Ok(self);
        }
        let run = self.memory.run();
        let _memory = run.reserve(4 * self.ends.len() + 16 * self.len())?;
        let is_reached = spread(vec![0], self.len(), |it| &self.ends[self.moves(it)], run)?;
        let (mut ends, mut stop) = (vec![0; self.len() + 1], StopCheck::new(run));
        self.ends.iter().for_each(|&to| ends[to as usize] += 1);
        (1..ends.len()).for_each(|at| ends[at] += ends[at - 1]);
        let mut sources = vec![0; self.ends.len()];
        for (from, at) in self.all_moves() {
            stop.tick(4)?;
            ends[self.ends[at] as usize] -= 1;
            sources[ends[self.ends[at] as usize]] = from;
        }
        let goals = (0..).zip(&self.goals).filter(|it| *it.1).map(|it| it.0).collect();
        let back = |to: u32| &sources[ends[to as usize]..ends[to as usize + 1]];
        let leads_on = spread(goals, self.len(), back, run)?;
        let is_useful = |from: u32, at: usize| {
            let to = self.ends[at];
            is_reached[from as usize] && leads_on[to as usize] && to != 0
        };
        let mut kept = self.filtered(is_useful, run)?;
        kept.close(self.goals.clone())?;
        Ok(kept)
    }

    /// Drops repeated moves and loops, and looks for an order by Kahn's method.
    fn close(&mut self, goals: Vec<bool>) -> Result<(), Reason> {
        self.starts.resize(goals.len() + 1, self.ends.len() as u32);
        self.goals = goals;
        self.book()?;
        let mut stop = StopCheck::new(self.memory.run());
        // For each state, the last that has a move to it, and how many have.
        let (mut entries, mut kept) = (vec![(NONE, 0u32); self.len()], 0);
        for from in 0..self.len() as u32 {
            let moves = self.moves(from);
            stop.tick(4 * moves.len())?;
            self.starts[from as usize] = kept as u32;
            for at in moves {
                let (last, number) = &mut entries[self.ends[at] as usize];
                if *last != from && self.ends[at] != from {
                    (*last, *number, self.ends[kept]) = (from, *number + 1, self.ends[at]);
                    self.costs.iter_mut().for_each(|costs| costs.swap(kept, at));
                    kept += 1;
                }
            }
        }
        self.starts[self.goals.len()] = kept as u32;
        self.ends.truncate(kept);
        let mut order = Vec::from_iter((0..).zip(&entries).filter(|it| it.1.1 == 0).map(|it| it.0));
        let mut done = 0;
        while let Some(&from) = order.get(done) {
            done += 1;
            stop.tick(4 * self.moves(from).len())?;
            for &to in &self.ends[self.moves(from)] {
                entries[to as usize].1 -= 1;
                if entries[to as usize].1 == 0 {
                    order.push(to);
                }
            }
        }
        self.order = Some(order).filter(|order| order.len() == self.len());
        Ok(())
    }

    fn filtered(&self, keeps: impl Fn(u32, usize) -> bool, run: &Run) -> Result<Self, Reason> {
        let (mut kept, mut stop) = (Self::new(self.costs.is_some(), run), StopCheck::new(run));
        for (from, at) in self.all_moves() {
            stop.tick(4)?;
            if keeps(from, at) {
                kept.add(Move { from, to: self.ends[at], is_new: false, cost: self.cost_at(at) })?;
            }
        }
        Ok(kept)
    }

    /// With only the moves that it `keeps`, given their state and their place, and only the goals that `stay`.
    pub(super) fn kept(
        &self,
        keeps: impl Fn(u32, usize) -> bool,
        stay: impl Fn(u32) -> bool,
        run: &Run,
    ) -> Result<Self, Reason> {
        let goals = (0..).zip(&self.goals).map(|(it, &is_goal)| is_goal && stay(it));
        self.filtered(keeps, run)?.finished(goals.collect())
    }

    pub(super) fn len(&self) -> usize {
        self.goals.len()
    }

    /// The places of a state's moves.
    #[inline]
    pub(super) fn moves(&self, from: u32) -> Range<usize> {
        self.starts[from as usize] as usize..self.starts[from as usize + 1] as usize
    }

    /// Each move's state and place.
    pub(super) fn all_moves(&self) -> impl Iterator<Item = (u32, usize)> {
        (0..self.len() as u32).flat_map(|from| self.moves(from).map(move |at| (from, at)))
    }

    #[inline]
    pub(super) fn cost_at(&self, at: usize) -> C {
        self.costs.as_ref().map_or_else(C::one, |costs| costs[at].clone())
    }

    /// The cost of the moves at these places.
    pub(super) fn total(&self, moves: impl IntoIterator<Item = usize>) -> Result<C, Reason> {
        moves.into_iter().try_fold(C::zero(), |total, at| sum(&total, &self.cost_at(at)))
    }

    pub(super) fn has_costs(&self) -> bool {
        self.costs.is_some()
    }

    pub(super) fn has_negative_cost(&self) -> bool {
        self.costs.iter().flatten().any(|cost| *cost < C::zero())
    }
}

/// Which of so many states can be reached from the `open` ones.
fn spread<'a>(
    mut open: Vec<u32>,
    states: usize,
    next: impl Fn(u32) -> &'a [u32],
    run: &Run,
) -> Result<Vec<bool>, Reason> {
    let (mut is_met, mut stop) = (vec![false; states], StopCheck::new(run));
    open.iter().for_each(|&it| is_met[it as usize] = true);
    while let Some(state) = open.pop() {
        stop.tick(4 * next(state).len())?;
        let is_new = |&&it: &&u32| !std::mem::replace(&mut is_met[it as usize], true);
        open.extend(next(state).iter().filter(is_new));
    }
    Ok(is_met)
}

/// A state, with the place of a move to it, which gives that move's cost.
impl<C: Cost> Space for Arc<Shape<C>> {
    type State = (u32, u32);
    type Cost = C;

    fn start(&self) -> (u32, u32) {
        (0, NONE)
    }

    fn successors(&self, state: &(u32, u32)) -> impl Iterator<Item = (u32, u32)> {
        self.moves(state.0).map(|at| (self.ends[at], at as u32))
    }

    fn is_goal(&self, state: &(u32, u32)) -> bool {
        self.goals[state.0 as usize]
    }

    fn hash(&self, state: &(u32, u32)) -> u32 {
        hashed(&state.0)
    }

    fn same(&self, a: &(u32, u32), b: &(u32, u32)) -> bool {
        a.0 == b.0
    }

    fn has_costs(&self) -> bool {
        Shape::has_costs(self)
    }

    fn cost(&self, _: &(u32, u32), to: &(u32, u32)) -> C {
        self.cost_at(to.1 as usize)
    }
}
