//! The longest routes, found leg by leg.
//!
//! Every route between two vertices of an undirected graph passes the same cut vertices. So it is a
//! longest route exactly if each leg between two of them is: lengths add and counts multiply.

use std::cmp::Reverse;
use std::time::Duration;

use backtrail::{Count, Meter, Outcome, Search};
use num_bigint::BigUint;

use super::course::Course;
use super::graph::Graph;
use super::query::{Ends, Query};
use super::search::{Blocks, Ceiling, Walking, Watch};
use super::sweep;
use crate::Job;
use crate::family::{Listing, Reader};

/// The name of the method.
pub(super) const LEGS: &str = "legs";
/// How many vertices a search may look at, over all its nodes, before the sweep is asked.
const PATIENCE: usize = 2_000_000;

/// The length of the longest route, by branch and bound over the whole course.
pub(super) fn by_search(course: &Course, job: &Job) -> Outcome<Option<u32>> {
    let walking = Walking::new(course, true).with_ceiling().within(&job.run, job.threads)?;
    let best = job.search(walking).best().map_err(|stopped| stopped.with(()))?;
    Ok(best.map(|best| best.cost).map(|Reverse(length)| length))
}

/// The longest routes of a course that has some.
#[derive(Debug)]
pub(super) struct Legs {
    /// One slot for each vertex of a route. Those inside a leg are still to be filled.
    outline: Vec<i64>,
    legs: Vec<Leg>,
}

/// A block with more than one way through.
#[derive(Debug)]
struct Leg {
    /// The block alone, kept to its longest routes.
    course: Course,
    /// What its vertices are in the whole graph.
    vertices: Vec<u32>,
    /// Where it starts in the outline.
    offset: usize,
}

impl Legs {
    /// The start and the goal, if `course` can be taken leg by leg.
    pub(super) fn ends(course: &Course) -> Option<(u32, u32)> {
        let is_free = !course.is_directed() && course.query.max_length.is_none();
        match course.goals() {
            &[goal] if is_free && course.shortest().is_some() => Some((course.start()?, goal)),
            _ => None,
        }
    }

    pub(super) fn find(graph: &Graph, ends: (u32, u32), job: &Job) -> Outcome<Self> {
        let _memory = job.run.reserve(graph.vertices() * 64)?;
        let (mut vertices, mut blocks) = (Vec::new(), Vec::new());
        let keep = |entry, exit, block: &[u32]| {
            blocks.push((entry, exit, vertices.len()..vertices.len() + block.len() + 1));
            vertices.extend(block.iter().chain([&exit]));
        };
        let (none, mut watch) = (vec![false; graph.vertices()], Watch::new(job.run.stop_handle()));
        Blocks::new(graph.vertices()).chain(graph, &none, ends, &mut watch, keep);
        job.run.check()?;

        let mut found = Self { outline: vec![ends.0.into()], legs: Vec::new() };
        for (entry, exit, range) in blocks {
            if range.len() > 2 {
                let mut vertices = vertices[range].to_vec();
                vertices.sort_unstable();
                let block = block(graph, &vertices, entry, exit);
                let course = block.at_least(longest(&block, job)?);
                let offset = found.outline.len() - 1;
                found.outline.resize(offset + course.min_length as usize, 0);
                found.legs.push(Leg { course, vertices, offset });
            }
            found.outline.push(exit.into());
        }
        Ok(found)
    }

    pub(super) fn length(&self) -> u32 {
        self.outline.len() as u32 - 1
    }

    pub(super) fn count(&self, job: &Job) -> Outcome<Count> {
        self.legs.iter().map(|leg| count(&leg.course, job)).product()
    }
}

/// Like an odometer: the last leg turns fastest, which is the plain search's order.
impl Listing for &Legs {
    fn name(&self) -> &'static str {
        LEGS
    }

    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()> {
        let begin = |at: usize| {
            Search::within(Walking::new(&self.legs[at].course, true), &job.run).solutions()
        };
        let (mut route, mut wheels) = (self.outline.clone(), Vec::new());
        loop {
            if wheels.len() < self.legs.len() {
                wheels.push(begin(wheels.len()));
            } else if reader(&route).is_break() {
                return Ok(());
            }
            loop {
                let Some(wheel) = wheels.last_mut() else { return Ok(()) };
                if let Some(part) = wheel.next().transpose()? {
                    let leg = &self.legs[wheels.len() - 1];
                    for (slot, vertex) in route[leg.offset..].iter_mut().zip(part) {
                        *slot = leg.vertices[vertex as usize].into();
                    }
                    break;
                }
                wheels.pop();
            }
        }
    }
}

/// The course through the sorted `vertices` alone.
fn block(graph: &Graph, vertices: &[u32], entry: u32, exit: u32) -> Course {
    let local = |vertex: &u32| vertices.binary_search(vertex).ok().map(|at| at as u32);
    let graph =
        Graph::new(vertices.iter().map(|&from| graph.neighbours(from).iter().filter_map(local)));
    let [start, goal] = [entry, exit].map(|end| vertices.partition_point(|&v| v < end) as u32);
    let ends = Ends::Between { start, goals: vec![goal] };
    Course::new(graph, false, Query { ends, visit_all: false, max_length: None })
}

/// Tries each length from the ceiling down, since the search prunes best when it must waste nothing.
fn longest(block: &Course, job: &Job) -> Outcome<u32> {
    let (vertices, start) = (block.graph.vertices(), block.starts().start);
    let ceiling =
        Ceiling::new(vertices).above(block, &vec![false; vertices], start, &mut Watch::default());
    let stride = if block.colours().is_some() { 2 } else { 1 };
    let shortest = block.distance(start);
    // A search that finds its route at once takes a node for each vertex.
    let mut patience = (PATIENCE / vertices + 4 * vertices) as u64;
    for length in (shortest + 1..=ceiling.unwrap_or(0)).rev().step_by(stride) {
        let course = block.at_least(length);
        let exists = match attempt(&course, &mut patience, job, |mut search| search.first().ok())? {
            Some(route) => route.is_some(),
            None => match by_sweeps(&course, job)? {
                Some(count) => !count.is_zero(),
                None => job.search(Walking::new(&course, true)).first()?.is_some(),
            },
        };
        if exists {
            return Ok(length);
        }
    }
    Ok(shortest)
}

fn count(course: &Course, job: &Job) -> Outcome<Count> {
    let mut patience = (PATIENCE / course.graph.vertices()) as u64;
    if let Some(count) = attempt(course, &mut patience, job, |mut search| search.count().ok())? {
        return Ok(count);
    }
    match by_sweeps(course, job)? {
        Some(count) => Ok(count),
        None => job.search(Walking::new(course, true)).count().map_err(|stopped| stopped.with(())),
    }
}

/// Asks a search that may use up `nodes`. `None` if they are too few.
fn attempt<T>(
    course: &Course,
    nodes: &mut u64,
    job: &Job,
    ask: impl FnOnce(Search<Walking>) -> Option<T>,
) -> Outcome<Option<T>> {
    let trial = job.run.trial(Duration::MAX).max_nodes(*nodes);
    let answer = ask(Search::within(Walking::new(course, true), &trial));
    let used = trial.stats().nodes;
    *nodes -= used;
    if !Meter::new(&job.run).tick(used as u32) {
        job.run.check()?;
    }
    Ok(answer)
}

/// The routes of at least the course's length, as all routes less the shorter ones, if the sweep pays.
fn by_sweeps(course: &Course, job: &Job) -> Outcome<Option<Count>> {
    let all = course.at_least(0);
    let mut counts = Vec::new();
    for part in [&all.at_most(course.min_length - 1), &all] {
        let search = || Walking::new(part, true);
        let Some(sweep) = sweep::counting(&part.graph, &part.query, search, job, None)? else {
            return Ok(None);
        };
        let count = sweep.count(job, None).map_err(|stopped| stopped.with(()))?;
        counts.push(
            count.to_words().iter().rev().fold(BigUint::ZERO, |high, &word| (high << 64) + word),
        );
    }
    Ok(Some(Count::from_words(&(&counts[1] - &counts[0]).to_u64_digits())))
}
