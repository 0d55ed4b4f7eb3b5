//! The longest routes, found leg by leg.
//!
//! Every route between two vertices of an undirected graph passes the same cut vertices. So it is a
//! longest route exactly if each leg between two of them is: lengths add and counts multiply. Any
//! other problem is one leg.

pub(super) mod count;
pub(super) mod detours;
mod optimiser;
mod plain;

use std::ops::ControlFlow;

use backtrail::{Count, Outcome, Problem, Reason, Reservation, Search};
use backtrail_graph::blocks::Blocks;
use backtrail_graph::breadth_first::NONE;
use backtrail_solver::guided::Guided;
use backtrail_solver::walk::Pause;
use backtrail_solver::{Budget, Resources, Solution, StopCheck};

use self::detours::Detours;
use self::optimiser::{Longest, Optimiser};
pub use self::plain::by_search;
use super::diagram::{Builder, Built};
use super::guided::{Guides, Mistakes};
use super::pace::Pace;
use super::part::Part;
use super::problem::PathProblem;
use super::search::{Walking, solution, walk};
use super::tours;

/// What the legs hold, for each vertex and arc.
const LEG_BYTES: usize = 16;
/// A better route is reported once so much work for each vertex has been done since the last.
const REPORT_WORK: u64 = 8;

/// Who hears of better routes, and of lengths that no route exceeds.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    pub route: &'a (dyn Fn(&[i64]) + Sync),
    pub bound: &'a (dyn Fn(u32) + Sync),
}

/// The longest routes of a problem that has some.
#[derive(Debug)]
pub struct Legs {
    outline: Outline,
    legs: Vec<Leg>,
    pace: Pace,
    _memory: Reservation,
}

/// The vertices that every route has outside its legs, and how many of them come before each leg.
#[derive(Debug, Default)]
struct Outline {
    vertices: Vec<i64>,
    places: Vec<usize>,
}

/// A part with more than one way through.
#[derive(Debug)]
struct Leg {
    part: Part,
    /// The part, kept to its longest routes.
    problem: PathProblem,
    known: Longest,
}

/// Whether the routes of `problem` all pass the same cut vertices, and may take any way between.
pub fn can_split(problem: &PathProblem) -> bool {
    problem.goals().len() == 1 && !problem.is_directed() && problem.query.max_length.is_none()
}

/// Whether a problem has a route of its least length, which is not 0, if that is settled before the
/// effort reaches `until`. It has some route.
pub(super) fn exists(
    problem: &PathProblem,
    (resources, pace): (Resources, Pace),
    until: u64,
    budget: &mut Budget,
) -> Result<Option<bool>, Reason> {
    let part = Part::trimmed(problem, &mut budget.stop)?;
    let mut optimiser = Optimiser::new(&part, problem.min_length, resources, pace)?;
    for work in pace.rounds(&part.problem) {
        optimiser.turn(work, budget)?;
        if optimiser.is_done() || budget.work >= until {
            break;
        }
    }
    Ok(optimiser.is_done().then_some(optimiser.known.lower >= problem.min_length))
}

impl Outline {
    /// The outline of a problem that has a route, and the parts of its legs.
    fn new(problem: &PathProblem, stop: &mut StopCheck) -> Result<(Self, Vec<Part>), Reason> {
        let (graph, mut outline, mut parts) = (&*problem.graph, Self::default(), Vec::new());
        let ends = match (problem.start(), problem.goals()) {
            (Some(start), _) if problem.is_goal(start) => (start, start),
            (Some(start), &[goal]) if can_split(problem) => (start, goal),
            _ => {
                return Ok((
                    Self { places: vec![0], ..outline },
                    vec![Part::trimmed(problem, stop)?],
                ));
            }
        };
        let _memory = stop.run.reserve(graph.vertices() * 40)?;
        let (mut vertices, mut blocks) = (Vec::new(), Vec::new());
        let keep = |entry, exit, block: &[u32]| {
            blocks.push((entry, exit, vertices.len()..vertices.len() + block.len() + 1));
            vertices.extend(block.iter().chain([&exit]));
        };
        Blocks::new(graph.vertices()).chain(
            graph,
            &vec![false; graph.vertices()],
            ends,
            stop,
            keep,
        );
        stop.run.check()?;

        let mut numbers = vec![NONE; graph.vertices()];
        outline.vertices.push(ends.0.into());
        for (entry, exit, range) in blocks {
            if range.len() > 2 {
                parts.push(Part::block(
                    graph,
                    &vertices[range],
                    (entry, exit),
                    &mut numbers,
                    stop,
                )?);
                outline.places.push(outline.vertices.len());
            } else {
                outline.vertices.push(exit.into());
            }
        }
        Ok((outline, parts))
    }

    /// Writes the whole route that takes these ways through the parts.
    fn fill<'a>(&self, ways: impl Iterator<Item = (&'a Part, &'a [i64])>, route: &mut Solution) {
        let mut done = 0;
        route.clear();
        for (&place, (part, way)) in self.places.iter().zip(ways) {
            route.extend(&self.vertices[std::mem::replace(&mut done, place)..place]);
            // A leg starts where the route so far ends.
            route.pop();
            route.extend(way.iter().map(|&vertex| i64::from(part.vertices[vertex as usize])));
        }
        route.extend(&self.vertices[done..]);
    }

    /// The length of a route whose legs have these lengths.
    fn length(&self, legs: impl Iterator<Item = u32>) -> u32 {
        self.vertices.len().saturating_sub(1) as u32 + legs.sum::<u32>()
    }
}

impl Legs {
    /// All the legs take turns, so that a hard one does not keep the others short. `problem` has a route.
    pub fn find(
        problem: &PathProblem,
        resources: Resources,
        pace: Pace,
        progress: Progress,
    ) -> Outcome<Self> {
        let (problem, mut budget) = (&problem.at_least(0), Budget::new(resources.run));
        problem.short_route().iter().for_each(|route| (progress.route)(&solution(route)));
        let memory = resources.run.reserve(problem.graph.size() * LEG_BYTES)?;
        let (outline, parts) = Outline::new(problem, &mut budget.stop)?;
        let report = |known: &mut dyn Iterator<Item = &Longest>| {
            let (ways, uppers): (Vec<_>, Vec<_>) =
                known.map(|known| (solution(&known.route), known.upper)).unzip();
            let mut route = Vec::new();
            outline.fill(parts.iter().zip(ways.iter().map(Vec::as_slice)), &mut route);
            (progress.bound)(outline.length(uppers.into_iter()));
            (progress.route)(&route);
        };

        // Each leg's result, or its optimiser. Most legs are settled in their first turn.
        let mut legs: Vec<Result<Longest, Box<Optimiser>>> = Vec::new();
        for part in &parts {
            let mut optimiser = Optimiser::new(part, 0, resources, pace)?;
            if parts.len() > 1 {
                optimiser.turn(pace.first_round(&part.problem), &mut budget)?;
            }
            legs.push(if optimiser.is_done() {
                Ok(optimiser.known)
            } else {
                Err(Box::new(optimiser))
            });
        }
        let mut due = 0;
        for round in 0.. {
            let mut ended = Ok(());
            for (leg, part) in legs.iter_mut().zip(&parts) {
                let (Err(optimiser), Ok(())) = (&mut *leg, &ended) else { continue };
                ended =
                    optimiser.turn(pace.rounds(&part.problem).nth(round).unwrap_or(0), &mut budget);
                if optimiser.is_done() {
                    *leg = Ok(std::mem::take(&mut optimiser.known));
                }
            }
            let is_done = legs.iter().all(Result::is_ok);
            if is_done || ended.is_err() || budget.work >= due {
                report(&mut legs.iter().map(|leg| leg.as_ref().unwrap_or_else(|open| &open.known)));
                due = budget.after(REPORT_WORK * problem.graph.vertices() as u64);
            }
            ended?;
            if is_done {
                break;
            }
        }

        let known: Vec<_> = legs.into_iter().flatten().collect();
        let leg = |(part, known): (Part, Longest)| Leg {
            problem: part.problem.at_least(known.lower),
            part,
            known,
        };
        Ok(Self {
            outline,
            legs: parts.into_iter().zip(known).map(leg).collect(),
            pace,
            _memory: memory,
        })
    }

    pub fn length(&self) -> u32 {
        self.outline.length(self.legs.iter().map(|leg| leg.known.lower))
    }

    /// Whether the way to the length has left little to do for the count.
    pub fn is_counted(&self) -> bool {
        self.legs.iter().all(|leg| leg.known.count.is_some() || leg.known.guides.diagram.is_some())
    }

    /// A stop carries a lower bound.
    pub fn count(&self, resources: Resources) -> Outcome<Count, Count> {
        let count = |Leg { problem, known, .. }: &Leg| match (&known.count, &known.guides.diagram) {
            (Some(count), _) => Ok(count.clone()),
            (_, Some(diagram)) => Ok(diagram.count(problem, resources.run)?),
            _ => count::count(problem, resources, self.pace),
        };
        self.legs.iter().map(count).product()
    }

    /// One route or two, as `wanted` and as far as there are any: the first ones, if `in_order`.
    pub fn some(
        &self,
        wanted: usize,
        in_order: bool,
        resources: Resources,
    ) -> Outcome<Vec<Solution>> {
        let (mut ways, mut other) = (vec![Vec::new(); self.legs.len()], None);
        for (at, leg) in self.legs.iter().enumerate().rev() {
            let is_only = leg.known.count.as_ref().is_some_and(|count| *count == 1);
            let wanted = if other.is_some() || is_only { 1 } else { wanted };
            let mut own = leg.some(wanted, in_order && !is_only, resources, self.pace)?.into_iter();
            ways[at] = own.next().unwrap_or_default();
            other = other.or(own.next().map(|way| (at, way)));
        }
        let mut routes = vec![Vec::new(); 1 + usize::from(other.is_some())];
        self.fill(&ways, &mut routes[0]);
        if let Some((at, way)) = other {
            ways[at] = way;
            self.fill(&ways, &mut routes[1]);
        }
        Ok(routes)
    }

    /// Like an odometer: the last leg turns fastest, which is the plain search's order.
    pub fn list(
        &self,
        resources: Resources,
        mut reader: impl FnMut(&[i64]) -> ControlFlow<()>,
    ) -> Outcome<()> {
        let (mut route, mut ways, mut wheels) =
            (Vec::new(), vec![Vec::new(); self.legs.len()], Vec::new());
        if let [leg] = &self.legs[..] {
            return resources
                .search(leg.search(leg.known.guides.clone(), resources, self.pace)?)
                .for_each(|way| {
                    self.fill(&[way], &mut route);
                    reader(&route)
                });
        }
        let alone = Resources { threads: 1, ..resources };
        loop {
            if let Some(leg) = self.legs.get(wheels.len()) {
                wheels.push(
                    Search::within(
                        leg.search(leg.known.guides.clone(), alone, self.pace)?,
                        resources.run,
                    )
                    .solutions(),
                );
            } else {
                self.fill(&ways, &mut route);
                if reader(&route).is_break() {
                    return Ok(());
                }
            }
            loop {
                let Some(wheel) = wheels.last_mut() else { return Ok(()) };
                if let Some(way) = wheel.next().transpose()? {
                    ways[wheels.len() - 1] = way;
                    break;
                }
                wheels.pop();
            }
        }
    }

    fn fill(&self, ways: &[Solution], route: &mut Solution) {
        let parts = self.legs.iter().map(|leg| &leg.part);
        self.outline.fill(parts.zip(ways.iter().map(Vec::as_slice)), route);
    }
}

impl Leg {
    /// The search for its longest routes. Its own pruning, a pass over the graph for each move, is
    /// left out where a guide does better.
    fn search<'a>(
        &'a self,
        guides: Guides,
        resources: Resources<'a>,
        pace: Pace,
    ) -> Outcome<Guided<Walking<'a>, Mistakes<'a>>> {
        let walking = Walking::new(&self.problem, !self.is_led(&guides));
        let walking = walking.within(resources.run, resources.threads)?;
        Ok(guides.guide(walking, &self.problem, resources, pace))
    }

    fn is_led(&self, Guides { diagram, onward }: &Guides) -> bool {
        diagram.is_some()
            || self.problem.is_directed() && onward.as_ref().is_some_and(|onward| onward.is_tight)
    }

    fn some(
        &self,
        wanted: usize,
        in_order: bool,
        resources: Resources,
        pace: Pace,
    ) -> Outcome<Vec<Solution>> {
        let (problem, Longest { lower, route, guides, .. }) = (&self.problem, &self.known);
        let has_route = !in_order && route.len() > *lower as usize;
        if has_route && wanted == 1 {
            return Ok(vec![solution(route)]);
        }
        if !in_order && !self.is_led(guides) && *lower == self.part.tours.least() {
            return Ok(tours::find(&self.part.tours, wanted, resources, pace)?);
        }
        let (resources, mut budget) =
            (Resources { threads: 1, ..resources }, Budget::new(resources.run));
        let begin = |guides| {
            self.search(guides, resources, pace).map(|search| walk(search, problem, resources.run))
        };
        let (mut search, mut found) = (begin(guides.clone())?, Vec::new());
        let mut detours = has_route.then(|| Detours::new(problem, route.clone()));
        let mut builder = (!self.is_led(guides)).then(Builder::default);
        for work in pace.rounds(problem) {
            let until = budget.after(work / pace.handicap + 1);
            loop {
                match search.advance(until, &mut budget)? {
                    Pause::Solution => found.push(search.search.solution()),
                    Pause::Exhausted => return Ok(found),
                    Pause::OutOfBudget => break,
                }
                if found.len() == wanted {
                    return Ok(found);
                }
            }
            // Local search moves among routes of equal length, so it soon has a second if one is near.
            if let Some(detours) = &mut detours {
                detours.turn(u32::MAX, work / 8, &mut budget)?;
                let other = problem.oriented(detours.route.clone());
                if other != *route {
                    return Ok(vec![solution(route), solution(&other)]);
                }
            }
            if let Some(own) = &mut builder
                && let Built::Exact(Some(diagram)) = own.turn(problem, *lower, work, &mut budget)?
            {
                let guides = Guides { diagram: Some(diagram.into()), onward: None };
                (search, found, builder) = (begin(guides)?, Vec::new(), None);
            }
        }
        Ok(found)
    }
}
