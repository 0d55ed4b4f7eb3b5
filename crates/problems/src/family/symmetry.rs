//! A family's symmetries, as permutations of its decisions, and what they do to a solution.

use std::sync::Arc;

use backtrail::{Count, Decision, InputError};
use backtrail_solver::Solution;
use backtrail_solver::symmetry::{Element, Group};
use backtrail_solver::variables::Variable;
use indexmap::{IndexMap, IndexSet};

use super::{Counting, Family, Offered, Solver};
use crate::{Error, Job};

/// What a solver knows of its symmetries.
pub(crate) trait Symmetric {
    /// The rotations and reflections that map it to itself, if it lies on a board.
    fn symmetries(&self, _job: &Job) -> Offered<Symmetries> {
        Ok(None)
    }

    /// The same with one solution of each class, if it has its own methods for that. A class is kept if
    /// one of its solutions agrees with all the `decisions`, each of which holds or fails.
    fn folded(&self, _decisions: &[(Decision, bool)]) -> Option<Arc<dyn Family>> {
        None
    }

    /// Refuses a permutation that a user has declared, unless it is a symmetry.
    fn check_symmetry(
        &self,
        _points: &Points,
        _element: &Element,
        _job: &Job,
    ) -> Result<(), Error> {
        Err(undeclarable())
    }

    /// How many of its solutions, which are `total`, a symmetry maps to themselves. `None` leaves that
    /// to a listing.
    fn count_fixed(
        &self,
        _symmetry: (&Points, &Element),
        _total: &Count,
        _job: &Job,
    ) -> Offered<Count> {
        Ok(None)
    }

    /// A count that `symmetries` shorten: if the job names it, or else if it pays.
    fn counting_orbits(
        &self,
        _symmetries: &dyn Fn() -> Offered<Symmetries>,
        _job: &Job,
    ) -> Offered<Box<dyn Counting + '_>> {
        Ok(None)
    }

    /// An [anchor](backtrail_solver::symmetry::anchor) that the whole group maps to itself, and the solver
    /// with only the least member of each of its orbits.
    fn confined(&self, _group: &Group) -> Option<(Vec<u32>, Arc<dyn Solver>)> {
        None
    }
}

pub(crate) fn undeclarable() -> Error {
    InputError::new("a symmetry can be declared for a model or a cover").into()
}

/// What the points are that a group permutes.
#[derive(Clone, Debug)]
pub(crate) enum Points {
    /// The members of a solution that is an ascending set.
    Members,
    /// The entries of a solution, which take their values with them.
    Entries,
    /// The vertices of a route.
    Route,
    /// The vertices of a cycle that is written from this one, towards its lower neighbour.
    Cycle(u32),
    /// Each value of each entry, numbered as here.
    Values(Arc<IndexSet<(usize, i64)>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Symmetries {
    pub(crate) points: Points,
    pub(crate) group: Group,
}

impl Symmetries {
    pub(crate) fn new(points: Points, elements: impl IntoIterator<Item = Element>) -> Self {
        Self { points, group: Group::new(elements) }
    }

    /// Writes what an element makes of a solution.
    pub(crate) fn image(&self, element: &Element, solution: &[i64], image: &mut Solution) {
        image.clear();
        let mapped = solution.iter().map(|&point| i64::from(element.of(point as u32)));
        match &self.points {
            Points::Route => image.extend(mapped),
            Points::Members => {
                image.extend(mapped);
                image.sort_unstable();
            }
            Points::Cycle(first) => {
                image.extend(mapped);
                write_from(*first, image);
            }
            Points::Entries => {
                image.resize(solution.len(), 0);
                solution.iter().zip(&*element.to).for_each(|(&it, &to)| image[to as usize] = it);
            }
            Points::Values(values) => {
                image.resize(solution.len(), 0);
                for own in solution.iter().copied().enumerate() {
                    let point = values.get_index_of(&own);
                    let (entry, value) = point.map_or(own, |at| values[element.to[at] as usize]);
                    image[entry] = value;
                }
            }
        }
    }

    /// The decision that the image of a solution makes exactly if the solution makes this one.
    pub(crate) fn decision(&self, element: &Element, decision: Decision) -> Option<Decision> {
        let (Decision { low, high, .. }, moved) = (decision, |at: usize| element.to[at] as usize);
        Some(match (&self.points, Variable::of(decision)) {
            (Points::Members, Variable::Copies(at)) => {
                Variable::Copies(moved(at)).within(low, high)
            }
            (Points::Entries, Variable::Entry(at)) => Variable::Entry(moved(at)).within(low, high),
            (Points::Route, step @ Variable::Entry(_)) => step.is(moved(low as usize) as i64),
            (Points::Values(values), Variable::Entry(at)) => {
                let (entry, value) = values[moved(values.get_index_of(&(at, low))?)];
                Variable::Entry(entry).is(value)
            }
            _ => return None,
        })
    }

    /// Those that map some decisions, each of which holds or fails, to themselves.
    pub(crate) fn keeping(&self, decisions: &[(Decision, bool)]) -> Self {
        let group = self.group.subgroup(|element| {
            decisions.iter().all(|&(decision, holds)| {
                self.decision(element, decision).is_some_and(|it| decisions.contains(&(it, holds)))
            })
        });
        Self { points: self.points.clone(), group }
    }

    /// Their number and their names.
    pub(crate) fn description(&self) -> String {
        let mut names = IndexMap::<&str, usize>::from([("identity", 1)]);
        self.group.elements().iter().for_each(|it| *names.entry(&it.name).or_default() += 1);
        let named = |(name, times)| {
            if times > 1 { format!("{times} x {name}") } else { String::from(name) }
        };
        format!(
            "{} ({})",
            self.group.order(),
            Vec::from_iter(names.into_iter().map(named)).join(", ")
        )
    }
}

/// Turns a cycle to start at `first`, and to go on to the lower of its neighbours.
pub(crate) fn write_from(first: u32, cycle: &mut [i64]) {
    let at = cycle.iter().position(|&vertex| vertex == i64::from(first));
    cycle.rotate_left(at.unwrap_or(0));
    if cycle.get(1) > cycle.last() {
        cycle[1..].reverse();
    }
}
