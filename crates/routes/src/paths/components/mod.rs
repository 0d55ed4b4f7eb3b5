//! Routes by strong components.
//!
//! A route that leaves a strong component never returns, so the ways on from a vertex at which it
//! enters one do not depend on its past. They are added up from the last component to the first. An
//! acyclic graph takes one pass; a larger component is crossed by subsets or by search (`crossing`).
//!
//! No route enters its start or leaves a goal, and none returns to a block that it has left. Without
//! those arcs an undirected graph falls into components too.

mod crossing;
mod subsets;
mod tally;

use std::ops::Range;
use std::time::Duration;

use backtrail::{Count, Reason, Reservation, Run, StrongComponents};
use backtrail_graph::blocks::Blocks;
use backtrail_graph::breadth_first::{BreadthFirst, NONE};
use backtrail_graph::{Graph, UNREACHABLE};
use backtrail_solver::{Budget, StopCheck, nanoseconds};

use self::crossing::Crossing;
use self::tally::{Lengths, Tally};
use super::problem::PathProblem;

/// The work of planning, and of adding up, for each vertex and arc.
const PASS_WORK: u64 = 10;
/// What planning takes for each vertex and arc.
const PLAN_BYTES: usize = 32;

/// The components of a problem, and the way to cross each.
pub struct Components {
    problem: PathProblem,
    /// The arcs that a route may take.
    arcs: Graph,
    strong: StrongComponents,
    /// How many arcs lead to each vertex from other components.
    entrances: Vec<u32>,
    /// Each vertex's place among the members of its component.
    places: Vec<u32>,
    /// For each component of two vertices or more.
    by_subsets: Vec<bool>,
    /// The predicted nanoseconds.
    pub time: f64,
    _memory: Reservation,
}

/// What adding up has found.
pub(super) struct Sum {
    /// The length and the number of the longest routes, or 0 and all routes if lengths are ignored.
    pub(super) longest: Option<(u32, Count)>,
    pub(super) onward: Onward,
}

/// How many moves a route can still make after it enters a component.
#[derive(Debug)]
pub(crate) struct Onward {
    component: Vec<u32>,
    /// Where each vertex's lengths are.
    spans: Vec<Range<u32>>,
    lengths: Vec<u32>,
    /// Whether every component is so small that a search inside needs no pruning.
    pub(super) is_tight: bool,
    memory: Reservation,
}

impl Onward {
    /// Whether a longest route may go from `route` to `vertex`, if it has `length` moves in all.
    pub(super) fn allows(&self, route: &[u32], vertex: u32, length: u32) -> bool {
        let (component, span) = (self.component[vertex as usize], &self.spans[vertex as usize]);
        let Some(left) = length.checked_sub(route.len() as u32) else { return false };
        left == 0
            || route.last().is_some_and(|&last| self.component[last as usize] == component)
            || self.lengths[span.start as usize..span.end as usize].binary_search(&left).is_ok()
    }
}

impl Components {
    /// The plan, unless the graph is undirected and some part of it is too large for subsets.
    pub fn new(problem: &PathProblem, budget: &mut Budget) -> Result<Option<Self>, Reason> {
        let (size, mut memory) = (problem.graph.size(), Reservation::empty(budget.run()));
        if !memory.try_resize(size * PLAN_BYTES) {
            return Ok(None);
        }
        budget.spend(PASS_WORK * size as u64)?;
        let arcs = usable_arcs(problem, &mut budget.stop)?;
        let strong = arcs.strong_components(problem.starts(), &mut budget.stop)?;
        if !problem.is_directed() && strong.largest() > subsets::MOST_VERTICES {
            return Ok(None);
        }
        let (mut entrances, mut places) = (vec![0; arcs.vertices()], vec![0; arcs.vertices()]);
        for (place, &from) in strong.iter().flat_map(|members| (0..).zip(members)) {
            budget.stop.tick(arcs.neighbours(from).len())?;
            places[from as usize] = place;
            for &to in arcs.neighbours(from) {
                let is_apart = strong.component[to as usize] != strong.component[from as usize];
                entrances[to as usize] += u32::from(is_apart);
            }
        }
        let (problem, time) = (problem.clone(), nanoseconds(PASS_WORK * size as u64));
        let mut plan = Self {
            problem,
            arcs,
            strong,
            entrances,
            places,
            by_subsets: Vec::new(),
            time,
            _memory: memory,
        };
        for members in plan.strong.iter().filter(|members| members.len() > 1) {
            let crossing = plan.crossing(members);
            let kind = |&exit: &u32| {
                let exit = members[exit as usize];
                (plan.problem.is_end(exit), plan.outside(exit).collect::<Vec<_>>())
            };
            let mut kinds: Vec<_> =
                crossing.exits.iter().take(subsets::MOST_VERTICES).map(kind).collect();
            kinds.sort_unstable();
            kinds.dedup();
            let (by_subsets, time) = crossing.plan(kinds.len(), budget)?;
            budget.spend(4 * PASS_WORK * crossing.graph.size() as u64)?;
            plan.by_subsets.push(by_subsets);
            plan.time += time;
        }
        Ok(Some(plan))
    }

    /// How many components have more than one vertex.
    pub fn crossings(&self) -> usize {
        self.by_subsets.len()
    }

    /// Whether a component is searched, which makes the prediction rough.
    pub fn has_search(&self) -> bool {
        self.by_subsets.contains(&false)
    }

    /// The number of routes. If only long ones are wanted, none may be longer than the least length.
    pub fn count(&self, run: &Run) -> Result<Count, Reason> {
        let least = self.problem.least();
        let wanted = self.by_length(run)?.into_iter().filter(|&(length, _)| length >= least);
        Ok(wanted.map(|(_, count)| count).sum())
    }

    /// Under a bound, how many routes have each length, ascending.
    pub fn by_length(&self, run: &Run) -> Result<Vec<(u32, Count)>, Reason> {
        let (for_longest, budget) = (self.problem.least() > 0, &mut Budget::new(run));
        let Tally(all) = self.add_up(for_longest, u64::MAX, budget)?.unwrap_or_default().0;
        Ok(all.into_iter().map(|(length, count)| (length, self.problem.undoubled(count))).collect())
    }

    /// The longest routes, if the work and the memory are enough.
    fn longest(&self, work: u64, budget: &mut Budget) -> Result<Option<Sum>, Reason> {
        let trial = budget.run().trial(Duration::MAX).memory(budget.run().memory_limit() / 4 * 3);
        let mut own = Budget::new(&trial);
        let sum = self.add_up(true, work, &mut own);
        budget.work += own.work;
        drop(own);
        budget.run().charge(&trial)?;
        let Ok(Some((mut total, Some(onward)))) = sum else { return Ok(None) };
        let longest = total.0.pop().map(|(length, count)| (length, self.problem.undoubled(count)));
        Ok(Some(Sum { longest, onward }))
    }

    fn outside(&self, from: u32) -> impl Iterator<Item = u32> {
        let own = self.strong.component[from as usize];
        let targets = self.arcs.neighbours(from).iter().copied();
        targets.filter(move |&to| self.strong.component[to as usize] != own)
    }

    fn is_entry(&self, vertex: u32) -> bool {
        self.entrances[vertex as usize] > 0 || self.problem.starts().contains(&vertex)
    }

    fn crossing(&self, members: &[u32]) -> Crossing {
        let own = self.strong.component[members[0] as usize];
        let inside = |&from: &u32| {
            let targets = self.arcs.neighbours(from).iter().map(|&to| to as usize);
            targets.filter(|&to| self.strong.component[to] == own).map(|to| self.places[to])
        };
        let those = |test: &dyn Fn(u32) -> bool| {
            (0..).zip(members).filter(|(_, vertex)| test(**vertex)).map(|(at, _)| at).collect()
        };
        Crossing {
            graph: Graph::new(members.iter().map(inside)),
            entries: those(&|vertex| self.is_entry(vertex)),
            exits: those(&|vertex| {
                self.problem.is_end(vertex) || self.outside(vertex).next().is_some()
            }),
            most: (members.len() - 1).min(self.problem.query.max_length.unwrap_or(NONE) as usize),
        }
    }

    /// All routes by their length and, `for_longest`, the lengths on from each entry. `None` if the
    /// effort reaches `until` in a search.
    fn add_up(
        &self,
        for_longest: bool,
        until: u64,
        budget: &mut Budget,
    ) -> Result<Option<(Tally, Option<Onward>)>, Reason> {
        let Self { problem, arcs, .. } = self;
        let (vertices, bound) = (arcs.vertices(), problem.query.max_length);
        let mut memory = budget.run().reserve(vertices * (size_of::<Tally>() + 12))?;
        let depths = bound
            .and(problem.start())
            .map(|start| BreadthFirst::new(arcs, start, &mut budget.stop));
        let depths = depths.transpose()?.map(|walk| walk.distances);
        let lengths_from = |depth: u32| match bound {
            Some(most) => Lengths::UpTo(most.saturating_sub(depth)),
            None if for_longest => Lengths::Longest,
            None => Lengths::Ignored,
        };
        let mut kept = for_longest.then(|| Onward {
            component: self.strong.component.clone(),
            spans: vec![0..0; vertices],
            lengths: Vec::new(),
            is_tight: self.strong.largest() <= subsets::MOST_VERTICES,
            memory: Reservation::empty(budget.run()),
        });

        // The routes on from each entry, and their bytes, for as long as an arc to it is still to come.
        let mut from_entry: Vec<Option<Box<(Tally, usize)>>> = vec![None; vertices];
        let (mut unused, mut ways) = (self.entrances.clone(), self.by_subsets.iter());
        let (mut total, unit, mut held) = (Tally::default(), Tally::unit(), memory.bytes());
        if problem.start().is_some_and(|start| problem.is_goal(start)) {
            total = Tally::unit();
        }
        let mut onward = Vec::new();
        for members in self.strong.iter() {
            let depth = |&at: &u32| depths.as_ref().map_or(0, |depths| depths[at as usize]);
            let lengths = lengths_from(members.iter().map(depth).min().unwrap_or(0));
            for &from in members {
                let mut leaving = Tally::default();
                for to in self.outside(from).map(|to| to as usize) {
                    let Some((tally, bytes)) = from_entry[to].as_deref() else { continue };
                    leaving.add(tally, (1, 1), lengths);
                    budget.spend(PASS_WORK + *bytes as u64 / 2)?;
                    unused[to] -= 1;
                    if unused[to] == 0 {
                        held -= bytes;
                        from_entry[to] = None;
                    }
                }
                budget.node(PASS_WORK)?;
                onward.push(leaving);
            }
            let may_stop = |tally: &mut Tally, vertex| {
                tally.add(&unit, (0, problem.is_end(vertex).into()), lengths);
            };
            if members.len() > 1 {
                let bytes: usize =
                    onward.iter().map(|tally| size_of::<Tally>() + tally.bytes()).sum();
                let _memory = budget.run().reserve(2 * bytes + 64 * members.len())?;
                let (crossing, mut beyond) = (self.crossing(members), onward.clone());
                beyond.iter_mut().zip(members).for_each(|(tally, &vertex)| may_stop(tally, vertex));
                if ways.next() == Some(&true) {
                    crossing.by_subsets((&mut onward, &beyond), lengths, budget)?;
                } else if !crossing.by_search((&mut onward, &beyond), lengths, until, budget)? {
                    return Ok(None);
                }
            }
            for (mut tally, &vertex) in onward.drain(..).zip(members) {
                if problem.starts().contains(&vertex) {
                    total.add(&tally, (0, 1), lengths_from(0));
                }
                if let Some(kept) = kept.as_mut().filter(|_| self.is_entry(vertex)) {
                    let start = kept.lengths.len() as u32;
                    let bytes = 12 * vertices + 8 * (kept.lengths.len() + tally.0.len());
                    if bytes > kept.memory.bytes() {
                        kept.memory.resize(if bytes as u64 >> 34 == 0 {
                            bytes + bytes / 8
                        } else {
                            usize::MAX
                        })?;
                    }
                    kept.lengths.extend(tally.0.iter().map(|&(length, _)| length));
                    kept.spans[vertex as usize] = start..kept.lengths.len() as u32;
                }
                if self.entrances[vertex as usize] > 0 {
                    may_stop(&mut tally, vertex);
                    let bytes = tally.bytes();
                    held += bytes;
                    if held > memory.bytes() {
                        memory.resize(held + held / 16)?;
                    }
                    from_entry[vertex as usize] = Some(Box::new((tally, bytes)));
                }
            }
        }
        Ok(Some((total, kept)))
    }
}

/// Components that take turns with other methods. They wait for a turn that meets their prediction.
#[derive(Default)]
pub(super) struct ComponentsInTurns {
    plan: Option<Option<Components>>,
}

impl ComponentsInTurns {
    pub(super) fn is_hopeless(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.as_ref().is_none_or(|plan| plan.time > 1e12))
    }

    pub(super) fn turn(
        &mut self,
        problem: &PathProblem,
        work: u64,
        budget: &mut Budget,
    ) -> Result<Option<Sum>, Reason> {
        if self.plan.is_none() {
            self.plan = Some(Components::new(problem, budget)?);
        }
        let plan = self
            .plan
            .iter()
            .flatten()
            .find(|plan| plan.crossings() == 0 || plan.time <= nanoseconds(work));
        plan.map_or(Ok(None), |plan| plan.longest(work, budget))
    }
}

/// The graph less the arcs that are plainly on no route.
fn usable_arcs(problem: &PathProblem, stop: &mut StopCheck) -> Result<Graph, Reason> {
    let graph = &*problem.graph;
    // Along the chain of blocks, the rank rises at each cut vertex and again just after it.
    let mut ranks = Vec::new();
    if let (Some(start), &[goal], false) = (problem.start(), problem.goals(), problem.is_directed())
    {
        ranks = vec![NONE; graph.vertices()];
        ranks[start as usize] = 0;
        let rank = |entry: u32, exit: u32, block: &[u32]| {
            let own = ranks[entry as usize];
            block.iter().for_each(|&vertex| ranks[vertex as usize] = own + 1);
            (ranks[entry as usize], ranks[exit as usize]) = (own, own + 2);
        };
        Blocks::new(graph.vertices()).chain(
            graph,
            &vec![false; graph.vertices()],
            (start, goal),
            stop,
            rank,
        );
    }
    let is_usable = |from: u32, to: u32| {
        let rank = |vertex: u32| ranks.get(vertex as usize).copied().unwrap_or(0);
        problem.may_step(from, to)
            && (problem.goals().is_empty() || problem.distance(to) != UNREACHABLE)
            && (rank(from)..NONE).contains(&rank(to))
    };
    let arcs = Graph::new((0..graph.vertices() as u32).map_while(|from| {
        stop.tick(graph.neighbours(from).len()).ok()?;
        Some(graph.neighbours(from).iter().copied().filter(move |&to| is_usable(from, to)))
    }));
    stop.run.check().map(|()| arcs)
}
