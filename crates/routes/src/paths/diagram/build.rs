//! Building a diagram, level by level, within a budget.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use backtrail::{Reason, Reservation};
use backtrail_circuit::diagram::Diagram;
use backtrail_circuit::levels::Arcs;
use backtrail_graph::breadth_first::NONE;
use backtrail_solver::{Budget, nanoseconds};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::RouteDiagram;
use super::state::State;
use super::steps::{Step, steps};
use crate::paths::problem::PathProblem;
use crate::paths::sweep::EFFORT_TIME;

const STATE_WORK: u64 = 30;
/// The least work of finding an order, for each vertex and arc.
const ORDER_WORK: u64 = 50;
/// A better order is sought each time that turns have grown by this factor, up to this work.
const REORDER: (u64, u64) = (8, 1 << 31);
/// A state's share of two levels, of the table and of the arcs between them.
const STATE_BYTES: usize = 160;
/// Beyond this, the arcs could not be numbered.
const MOST_BYTES: u64 = u32::MAX as u64 * 4;
/// What a level takes besides its arcs.
const LEVEL_BYTES: usize = 256;
/// What ordering and the steps take, for each vertex and arc.
const STEP_BYTES: usize = 64;

/// What one turn has given.
pub(crate) enum Built {
    Nothing,
    /// A route that is long enough, though there may be a longer.
    Route(Vec<u32>),
    /// All the longest routes, or the proof that none is long enough.
    Exact(Option<RouteDiagram>),
}

/// Builds ever wider diagrams of one problem, whose start is no goal.
#[derive(Debug, Default)]
pub(crate) struct Builder {
    steps: Option<(Vec<Step>, Reservation)>,
    /// The work of the turn in which the order was found.
    ordered_at: u64,
    is_out_of_memory: bool,
}

/// A state with its least loss.
type Level = Vec<(State, u32)>;

impl Builder {
    /// Whether no turn will bring a diagram.
    pub(crate) fn is_hopeless(&self) -> bool {
        self.is_out_of_memory || self.steps.is_none() && self.ordered_at >= REORDER.1 / 256
    }

    /// Tries for the longest routes, if they have at `least` so many moves.
    pub(crate) fn turn(
        &mut self,
        problem: &PathProblem,
        least: u32,
        work: u64,
        budget: &mut Budget,
    ) -> Result<Built, Reason> {
        let size = problem.graph.size();
        if self.is_hopeless() || work < ORDER_WORK * size as u64 {
            return Ok(Built::Nothing);
        }
        if work / REORDER.0 >= self.ordered_at && self.ordered_at < REORDER.1 {
            let mut memory = Reservation::empty(budget.run());
            self.steps = None;
            self.is_out_of_memory = !memory.try_resize(size * STEP_BYTES);
            if !self.is_out_of_memory {
                let steps =
                    steps(problem, nanoseconds(work) / 4.0 / EFFORT_TIME, &mut budget.stop)?;
                (self.steps, self.ordered_at) = (steps.map(|steps| (steps, memory)), work);
                budget.spend(ORDER_WORK * size as u64)?;
            }
        }
        let Some((steps, _)) = &self.steps else { return Ok(Built::Nothing) };
        let built = build(problem, steps, least.max(1), work, budget)?;
        self.is_out_of_memory = built.is_none();
        Ok(built.unwrap_or(Built::Nothing))
    }
}

/// `None` if the memory is too little.
fn build(
    problem: &PathProblem,
    steps: &[Step],
    least: u32,
    work: u64,
    budget: &mut Budget,
) -> Result<Option<Built>, Reason> {
    let source = problem.graph.vertices() as u32;
    let Some(slack) = (source - 1).checked_sub(least) else { return Ok(Some(Built::Exact(None))) };
    let mut seen = vec![false; source as usize + 2];
    steps.iter().flat_map(|step| step.ends).for_each(|end| seen[end as usize] = true);
    if seen[source as usize..].contains(&false) {
        return Ok(Some(Built::Exact(None)));
    }

    let (until, mut memory) = (budget.after(work), Reservation::empty(budget.run()));
    let most_bytes = (budget.run().memory_limit() as u64 / 2).min(MOST_BYTES) as usize;
    let (mut kept, mut kept_bytes, mut is_exact) = (Vec::new(), 0, true);
    let mut level = vec![(State::first(problem.is_directed()), 0)];
    for (done, step) in steps.iter().enumerate() {
        let bytes = kept_bytes + level.len() * STATE_BYTES;
        if bytes > memory.bytes() && (bytes > most_bytes || !memory.try_resize(bytes)) {
            return Ok(None);
        }
        let (mut next, children) = expand(&level, step, slack, problem.query.max_length, budget)?;
        // The widest levels are seldom the first, so one may take more than its share.
        let share = until.saturating_sub(budget.work) / (steps.len() - done + 2) as u64;
        let width = (3 * share / STATE_WORK).max(2) as usize;
        is_exact &= next.len() <= width;
        let places = (next.len() > width).then(|| restrict(&mut next, width));
        let child = |(at, loss): (u32, u32)| {
            let at = places.as_ref().map_or(Some(&at), |places| places.get(at as usize));
            at.copied().filter(|&at| next.get(at as usize).is_some_and(|it| it.1 == loss))
        };
        let choices = vec![Vec::new(), vec![done as u32]];
        let pairs = Vec::with_capacity(2 * children.len());
        let mut arcs = Arcs { choices, pairs, states: next.len(), ..Arcs::default() };
        for choice in [1, 0] {
            budget.stop.tick(2 * children.len())?;
            let all = (0..).zip(&children).map(|(from, both)| Some([from, child(both[choice])?]));
            arcs.add(choice as u32, all.flatten());
        }
        arcs.pairs.shrink_to_fit();
        kept_bytes += arcs.bytes() + LEVEL_BYTES;
        kept.push(Arc::new(arcs));
        level = next;
        if level.is_empty() {
            return Ok(Some(if is_exact { Built::Exact(None) } else { Built::Nothing }));
        }
    }

    // No fragment outlasts the last step, so only the closed state is left.
    let length = source - 1 - level[0].1;
    let trial = budget.run().trial(Duration::MAX);
    let Ok(diagram) = Diagram::trimmed(kept, &trial) else {
        return budget.run().check().map(|()| None);
    };
    let edges = steps.iter().map(|step| step.ends).collect();
    let diagram = RouteDiagram { length, edges, source, diagram: diagram.into() };
    Ok(Some(if is_exact {
        Built::Exact(Some(diagram))
    } else {
        Built::Route(diagram.route(problem))
    }))
}

/// For a state, the place of each child in the next level, and its loss by this way.
type Children = [(u32, u32); 2];

/// The level after `step`, without the states that lose more than `slack`.
fn expand(
    level: &Level,
    step: &Step,
    slack: u32,
    most: Option<u32>,
    budget: &mut Budget,
) -> Result<(Level, Vec<Children>), Reason> {
    let hash = |state: &State| FixedState::default().hash_one(state);
    let (mut next, mut arcs) = (Level::with_capacity(level.len()), Vec::with_capacity(level.len()));
    let mut table = HashTable::<u32>::with_capacity(2 * level.len());
    for &(state, before) in level {
        budget.node(STATE_WORK)?;
        arcs.push([state.skip(step), state.take(step, most)].map(|child| {
            let child = child.map(|(child, loss)| (child, before + loss));
            let Some((child, loss)) = child.filter(|&(_, loss)| loss <= slack) else {
                return (NONE, 0);
            };
            let of = |&at: &u32| &next[at as usize].0;
            let (own, new) = (hash(&child), next.len() as u32);
            let at = table.find(own, |at| *of(at) == child).copied().unwrap_or(new);
            if at == new {
                table.insert_unique(own, new, |at| hash(of(at)));
                next.push((child, loss));
            }
            next[at as usize].1 = next[at as usize].1.min(loss);
            (at, loss)
        }));
    }
    Ok((next, arcs))
}

/// Keeps the `width` states with the least loss and the fewest fragments. Returns their new places.
fn restrict(level: &mut Level, width: usize) -> Vec<u32> {
    let rank = |(at, &(state, loss)): (u64, &(State, u32))| {
        let cost = if state == State::CLOSED { 0 } else { 4 * loss + state.ends() };
        u64::from(cost) << 32 | at
    };
    let mut ranks: Vec<_> = (0..).zip(level.iter()).map(rank).collect();
    ranks.select_nth_unstable(width);
    let mut places = vec![NONE; level.len()];
    ranks[..width].iter().for_each(|&rank| places[rank as u32 as usize] = 0);
    let staying = places.iter_mut().enumerate().filter(|(_, place)| **place != NONE);
    for (kept, (at, place)) in staying.enumerate() {
        (level[kept], *place) = (level[at], kept as u32);
    }
    level.truncate(width);
    places
}
