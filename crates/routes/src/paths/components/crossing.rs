//! The paths inside one strong component, from its entries to its exits: by subsets, or by search.

use std::collections::HashMap;

use backtrail::{Problem, Reason, Reservation};
use backtrail_graph::Graph;
use backtrail_solver::walk::Pause;
use backtrail_solver::{Budget, work_in};
use fastrand::Rng;
use foldhash::fast::FixedState;

use super::subsets;
use super::tally::{Lengths, Tally};
use crate::paths::problem::PathProblem;
use crate::paths::query::{Ends, Query};
use crate::paths::search::{Stepping, Walking, walk};
use crate::paths::search_time::{LONGEST_SEARCH, MOVE_TIME};

/// Up to so many nanoseconds, subsets are not worth comparing with a search.
const LITTLE_TIME: f64 = 50_000.0;
const PROBES: u32 = 16;

/// A strong component of two vertices or more, numbered from 0.
pub(super) struct Crossing {
    pub(super) graph: Graph,
    pub(super) entries: Vec<u32>,
    /// The vertices at which a route can stop or leave.
    pub(super) exits: Vec<u32>,
    /// The most moves.
    pub(super) most: usize,
}

impl Crossing {
    /// Whether it goes by subsets, and the predicted time. The exits are of so many `kinds`.
    pub(super) fn plan(&self, kinds: usize, budget: &mut Budget) -> Result<(bool, f64), Reason> {
        let by_subsets = Some(self.graph.vertices())
            .filter(|&vertices| vertices <= subsets::MOST_VERTICES)
            .map(|vertices| subsets::cost(vertices, self.most))
            .filter(|&(_, bytes)| bytes <= budget.run().memory_limit() / 4 * 3)
            .map_or(f64::INFINITY, |(time, _)| time * kinds.min(self.entries.len()) as f64);
        if by_subsets <= LITTLE_TIME {
            return Ok((true, by_subsets));
        }
        let by_search = self.search_time(budget)?;
        // Probes tend to miss the largest subtrees, so a near tie goes to the subsets.
        Ok(if by_subsets <= 4.0 * by_search { (true, by_subsets) } else { (false, by_search) })
    }

    /// Knuth's estimate, from probes that go as far as they can before they take an exit.
    fn search_time(&self, budget: &mut Budget) -> Result<f64, Reason> {
        let (problem, mut rng, mut time) = (self.problem(), Rng::with_seed(0), 0.0);
        let mut search = Walking::new(&problem, true);
        search.attach(budget.run().stop_handle());
        for _ in 0..PROBES {
            let (mut made, mut weight) = (Vec::new(), MOVE_TIME / f64::from(PROBES));
            while time < LONGEST_SEARCH {
                let (moves, mut onward) = (search.moves(), Vec::new());
                time += weight * moves.len() as f64;
                budget.spend(work_in(moves.len() as f64 * MOVE_TIME))?;
                for m in moves {
                    if !problem.is_goal(search.target(m)) && search.make(m) {
                        search.undo(m);
                        onward.push(m);
                    }
                }
                weight *= onward.len() as f64;
                let Some(m) = rng.choice(onward).filter(|&m| search.make(m)) else { break };
                made.push(m);
            }
            made.into_iter().rev().for_each(|m| search.undo(m));
        }
        budget.run().check().map(|()| time)
    }

    /// Adds to each entry's `onward` the routes that begin with a move inside the component. `beyond`
    /// has each vertex's routes that make no such move.
    pub(super) fn by_subsets(
        &self,
        (onward, beyond): (&mut [Tally], &[Tally]),
        lengths: Lengths,
        budget: &mut Budget,
    ) -> Result<(), Reason> {
        let (mut after, mut before) = (vec![0; beyond.len()], vec![0; beyond.len()]);
        for (from, to) in self.graph.arcs() {
            after[from as usize] |= 1 << to;
            before[to as usize] |= 1 << from;
        }
        let mut kinds: Vec<(&Tally, u32)> = Vec::new();
        for &exit in &self.exits {
            match kinds.iter_mut().find(|kind| *kind.0 == beyond[exit as usize]) {
                Some((_, exits)) => *exits |= 1 << exit,
                None => kinds.push((&beyond[exit as usize], 1 << exit)),
            }
        }
        // One pass forwards from each entry, or one backwards from all the exits of each kind.
        if self.entries.len() < kinds.len() {
            self.entries.iter().try_for_each(|&entry| {
                subsets::paths(&before, 1 << entry, self.most, budget, |exit, moves, ways| {
                    onward[entry as usize].add(&beyond[exit], (moves, ways), lengths);
                })
            })
        } else {
            kinds.into_iter().try_for_each(|(beyond, exits)| {
                subsets::paths(&after, exits, self.most, budget, |entry, moves, ways| {
                    onward[entry].add(beyond, (moves, ways), lengths);
                })
            })
        }
    }

    /// The same by search. Says whether it was done before the effort reached `until`.
    pub(super) fn by_search(
        &self,
        (onward, beyond): (&mut [Tally], &[Tally]),
        lengths: Lengths,
        until: u64,
        budget: &mut Budget,
    ) -> Result<bool, Reason> {
        let (problem, mut memory) = (self.problem(), Reservation::empty(budget.run()));
        let mut search = walk(Walking::new(&problem, true), &problem, budget.run());
        // The paths from one entry, by their exit and their moves.
        let (mut paths, mut entry) = (HashMap::<_, u64, FixedState>::default(), 0);
        loop {
            let pause = search.advance(until, budget)?;
            let route = if pause == Pause::Solution { search.search.route() } else { &[] };
            if route.get(1) != Some(&entry) {
                let mut sorted: Vec<((u32, u32), u64)> = paths.drain().collect();
                sorted.sort_unstable();
                for ((moves, exit), ways) in sorted {
                    let beyond = &beyond[exit as usize];
                    budget.spend(10 * beyond.0.len() as u64)?;
                    onward[entry as usize].add(beyond, (moves, ways.into()), lengths);
                }
            }
            let [_, first, .., _] = *route else { return Ok(pause == Pause::Exhausted) };
            entry = first;
            if let [_, _, ref between @ .., exit, _] = *route {
                let moves = if lengths == Lengths::Ignored { 0 } else { between.len() as u32 + 1 };
                *paths.entry((moves, exit)).or_default() += 1;
                if 64 * paths.len() > memory.bytes() {
                    memory.resize(128 * paths.len())?;
                }
            }
        }
    }

    /// The routes from an extra vertex before the entries to another after the exits.
    fn problem(&self) -> PathProblem {
        let source = self.graph.vertices() as u32;
        let inward = self.entries.iter().map(|&entry| (source, entry));
        let outward = self.exits.iter().map(|&exit| (exit, source + 1));
        let graph =
            Graph::from_arcs(source as usize + 2, self.graph.arcs().chain(inward).chain(outward));
        let ends = Ends::Between { start: source, goals: vec![source + 1] };
        let max_length = Some(self.most as u32 + 2);
        PathProblem::new(graph, true, Query { ends, visit_all: false, max_length })
    }
}
