//! Counting the longest routes, once their length is known.
//!
//! A search takes turns with the components and the diagram for as long as either has hope. After that
//! it is the sweep or the search, whichever is predicted to be faster.

use std::time::Duration;

use backtrail::{Count, Outcome, Search, Stopped};
use backtrail_solver::walk::Pause;
use backtrail_solver::{Budget, Resources};
use num_bigint::BigUint;

use crate::paths::components::ComponentsInTurns;
use crate::paths::diagram::{Builder, Built};
use crate::paths::pace::Pace;
use crate::paths::problem::PathProblem;
use crate::paths::search::{Touring, Walking, walk};
use crate::paths::sweep::Sweep;

/// From a round of this work on, routes through everything are put to the sweep as tours.
const TOUR_ROUND: u64 = 1 << 19;

/// The routes of a problem that has none longer than its least length. A stop carries a lower bound.
pub(crate) fn count(
    problem: &PathProblem,
    resources: Resources,
    pace: Pace,
) -> Outcome<Count, Count> {
    let (run, tours) = (resources.run, problem.through_everything());
    let (mut budget, mut found) = (Budget::new(run), 0u64);
    let mut search =
        walk(Walking::new(problem, true).within(run, 1).map_err(nothing)?, problem, run);
    let (mut components, mut builder) = (ComponentsInTurns::default(), Builder::default());
    let mut are_tours = tours.least() == problem.least() && !problem.is_directed();
    for work in pace.rounds(problem) {
        let until = budget.after(work / pace.handicap + 1);
        loop {
            let pause = search.advance(until, &mut budget);
            match pause.map_err(|reason| Stopped::<()>::from(reason).with(found.into()))? {
                Pause::Solution => found += 1,
                Pause::Exhausted => return Ok(found.into()),
                Pause::OutOfBudget => break,
            }
        }
        if let Some(sum) = components.turn(problem, 2 * work, &mut budget)? {
            return Ok(sum.longest.map_or(Count::ZERO, |(_, count)| count));
        }
        if let Built::Exact(diagram) =
            builder.turn(problem, problem.least(), 2 * work, &mut budget)?
        {
            return Ok(
                diagram.map_or(Ok(Count::ZERO), |diagram| diagram.count(problem, budget.run()))?
            );
        }
        if work >= TOUR_ROUND && components.is_hopeless() && std::mem::take(&mut are_tours) {
            let trial = run.trial(Duration::MAX);
            let count = count_tours(&tours, Resources { run: &trial, ..resources });
            run.charge(&trial)?;
            if let Ok(Some(count)) = count {
                return Ok(count);
            }
        }
        if components.is_hopeless() && builder.is_hopeless() {
            break;
        }
    }
    drop((search, builder, components));
    match by_sweeps(problem, resources).map_err(nothing)? {
        Some(count) => Ok(count),
        None => {
            let walking =
                Walking::new(problem, true).within(run, resources.threads).map_err(nothing)?;
            Search::within(walking, run).threads(resources.threads).count()
        }
    }
}

fn nothing(stopped: Stopped) -> Stopped<Count> {
    stopped.with(Count::ZERO)
}

/// The tours of an undirected graph, if the sweep pays.
fn count_tours(tours: &PathProblem, resources: Resources) -> Outcome<Option<Count>> {
    let sweep =
        Sweep::if_faster(&tours.graph, &tours.query, || Touring::new(tours, true), resources.run)?;
    sweep
        .map(|sweep| sweep.count(resources, None, drop).map_err(|stopped| stopped.with(())))
        .transpose()
}

/// The routes of at least the problem's length, as all routes less the shorter ones, if the sweep pays.
/// That is tried between two vertices of an undirected graph.
pub(crate) fn by_sweeps(problem: &PathProblem, resources: Resources) -> Outcome<Option<Count>> {
    if !super::can_split(problem) {
        return Ok(None);
    }
    let all = problem.at_least(0);
    let mut counts = Vec::new();
    for part in [&all.at_most(problem.min_length.saturating_sub(1)), &all] {
        let search = || Walking::new(part, true);
        let Some(sweep) = Sweep::if_faster(&part.graph, &part.query, search, resources.run)? else {
            return Ok(None);
        };
        let count = sweep.count(resources, None, drop).map_err(|stopped| stopped.with(()))?;
        counts.push(
            count.to_words().iter().rev().fold(BigUint::ZERO, |high, &word| (high << 64) + word),
        );
    }
    Ok(Some(Count::from_words(&(&counts[1] - &counts[0]).to_u64_digits())))
}
