//! The longest routes, found leg by leg.
//!
//! Every route between two vertices of an undirected graph passes the same cut vertices. So it is a
//! longest route exactly if each leg between two of them is: lengths add and counts multiply.

mod guided;
mod measure;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use backtrail::{Count, Outcome, Search};

use self::guided::Guided;
use self::measure::{count, longest, patience};
use super::course::Course;
use super::graph::Graph;

use super::search::{Blocks, Walking, Watch};
use crate::Job;
use crate::family::{Listing, Reader};

/// The name of the method.
pub(super) const LEGS: &str = "legs";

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
            let course = &self.legs[at].course;
            Search::within(Guided::new(course, job, patience(course)), &job.run).solutions()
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
    Course::between(graph, start, goal)
}
