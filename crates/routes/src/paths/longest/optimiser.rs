//! Closing the gap between the longest route known and an upper bound, by methods that take turns.
//!
//! Routes come from local search, from branch and bound and from narrow diagrams. The bound falls
//! when a search for just that length is exhausted, or when no route visits everything. Components
//! and a whole diagram settle the matter at once.

use std::cmp::Reverse;
use std::sync::Arc;

use backtrail::{Count, Objective, Reason, Reservation};
use backtrail_solver::walk::{Pause, Walk};
use backtrail_solver::{Budget, Resources, StopCheck};

use super::detours::Detours;
use crate::paths::components::ComponentsInTurns;
use crate::paths::diagram::{Builder, Built};
use crate::paths::guided::Guides;
use crate::paths::pace::Pace;
use crate::paths::part::Part;
use crate::paths::problem::PathProblem;
use crate::paths::search::{Stepping, UpperBound, Walking, walk};
use crate::paths::tours::Tours;

/// What two searches and the local search take.
const BYTES_PER_VERTEX: usize = 120;
/// Past this work for each vertex and arc, local search has done what it can and gets less.
const RIPE_ROUND: u64 = 1 << 14;

/// What is known of the longest routes.
#[derive(Debug, Default)]
pub(crate) struct Longest {
    /// Some route has this length, and none is longer than `upper`.
    pub lower: u32,
    pub upper: u32,
    /// The longest route in hand. It may be shorter than `lower`.
    pub route: Vec<u32>,
    /// The number of the longest routes, if a method gave that too.
    pub count: Option<Count>,
    pub(in crate::paths) guides: Guides,
}

pub(super) struct Optimiser<'a> {
    pub(super) known: Longest,
    part: &'a Part,
    /// If it is not 0, the only question is whether a route is this long.
    goal: u32,
    resources: Resources<'a>,
    pace: Pace,
    /// The search for a route as long as the bound, with the bound that it began with.
    descending: Option<(u32, Walk<Walking<'a>>)>,
    ascending: Option<Walk<Walking<'a>>>,
    detours: Option<Detours<'a>>,
    tours: Option<Box<Tours<'a>>>,
    components: ComponentsInTurns,
    builder: Builder,
    _memory: Reservation,
}

impl<'a> Optimiser<'a> {
    /// The part has a route of a move or more.
    pub(super) fn new(
        part: &'a Part,
        goal: u32,
        resources: Resources<'a>,
        pace: Pace,
    ) -> Result<Self, Reason> {
        let problem = &part.problem;
        let memory = resources.run.reserve(problem.graph.vertices() * BYTES_PER_VERTEX)?;
        let route = problem.short_route().unwrap_or_default();
        let upper = upper_bound(problem, &mut StopCheck::new(resources.run))?;
        let mut optimiser = Self {
            known: Longest {
                lower: route.len().saturating_sub(1) as u32,
                upper,
                route,
                ..Longest::default()
            },
            part,
            goal,
            resources,
            pace,
            descending: None,
            ascending: None,
            detours: None,
            tours: None,
            components: ComponentsInTurns::default(),
            builder: Builder::default(),
            _memory: memory,
        };
        optimiser.bound(upper);
        Ok(optimiser)
    }

    pub(super) fn is_done(&self) -> bool {
        let Longest { lower, upper, .. } = self.known;
        lower >= upper || self.goal > 0 && (lower >= self.goal || upper < self.goal)
    }

    /// Gives each method its share of a round.
    pub(super) fn turn(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        for method in [
            Self::components,
            Self::descend,
            Self::tours,
            Self::detours,
            Self::diagram,
            Self::ascend,
        ] {
            if self.is_done() {
                break;
            }
            method(self, work, budget)?;
        }
        Ok(())
    }

    fn offer(&mut self, route: &[u32]) {
        if route.len() > self.known.route.len() {
            self.known.route = self.part.problem.oriented(route.to_vec());
            self.known.lower = self.known.lower.max(route.len() as u32 - 1);
        }
    }

    /// Notes that no route is longer than `upper` and than the best known.
    fn bound(&mut self, upper: u32) {
        let (problem, Longest { lower, upper: known, .. }) = (&self.part.problem, &mut self.known);
        *known = upper.min(*known).max(*lower);
        if problem.goals().len() == 1 && problem.colours().is_some() {
            *known -= (*known - *lower) % 2;
        }
    }

    /// Whether the search's own bound is good, so that aiming at the top prunes best.
    fn has_blocks(&self) -> bool {
        let problem = &self.part.problem;
        problem.goals().len() == 1 && !problem.is_directed() && problem.query.max_length.is_none()
    }

    fn search(&self, budget: &mut Budget) -> Result<Walk<Walking<'a>>, Reason> {
        let problem = &self.part.problem;
        budget.spend(100 + problem.graph.vertices() as u64 / 2)?;
        Ok(walk(Walking::new(problem, true).with_upper_bound(), problem, budget.run()))
    }

    /// Gives a search its turn to find a route of at `least` so many moves, and takes in the result.
    fn seek(
        &mut self,
        search: &mut Walk<Walking>,
        least: u32,
        until: u64,
        budget: &mut Budget,
    ) -> Result<Pause, Reason> {
        let may_reach = |it: &mut Walking| it.bound().is_none_or(|Reverse(most)| most >= least);
        let pause = search.advance_through(may_reach, until, budget)?;
        match pause {
            Pause::Solution => self.offer(search.search.route()),
            Pause::Exhausted => self.bound(least - 1),
            Pause::OutOfBudget => {}
        }
        Ok(pause)
    }

    fn descend(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let share = if self.has_blocks() || self.goal > 0 { 1 } else { 8 };
        let until = budget.after(work / share / self.pace.handicap + 1);
        while budget.work < until && !self.is_done() {
            let least = if self.goal > 0 { self.goal } else { self.known.upper };
            let mut search = match self.descending.take() {
                Some((own, search)) if own == least => search,
                _ => self.search(budget)?,
            };
            self.seek(&mut search, least, until, budget)?;
            self.descending = Some((least, search));
        }
        Ok(())
    }

    fn ascend(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        if self.goal > 0 {
            return Ok(());
        }
        let share = if self.has_blocks() { 2 } else { 1 };
        let until = budget.after(work / share / self.pace.handicap + 1);
        let mut search = self.ascending.take().map_or_else(|| self.search(budget), Ok)?;
        while !self.is_done()
            && self.seek(&mut search, self.known.lower + 1, until, budget)? == Pause::Solution
        {
        }
        self.ascending = Some(search);
        Ok(())
    }

    fn tours(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let whole = self.part.tours.least();
        let mut tours = match self.tours.take() {
            _ if self.known.upper < whole => return Ok(()),
            Some(tours) => tours,
            None => Box::new(
                Tours::new(&self.part.tours, 1, self.resources, self.pace)?.without_shared(),
            ),
        };
        tours.turn(work / 2, budget)?;
        match tours.exists() {
            Some(true) => {
                tours.found.tours.iter().for_each(|tour| self.offer(tour));
                (self.known.lower, self.known.count) = (whole, tours.count);
            }
            Some(false) => self.bound(whole - 1),
            None => self.tours = Some(tours),
        }
        Ok(())
    }

    fn detours(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let (problem, best) = (&self.part.problem, &self.known.route);
        let own = self.detours.take().filter(|detours| detours.route.len() >= best.len());
        let mut detours = own.unwrap_or_else(|| Detours::new(problem, best.clone()));
        let share = if work / problem.graph.size() as u64 > RIPE_ROUND { 16 } else { 2 };
        let enough = if self.goal > 0 { self.goal } else { self.known.upper };
        // A stop leaves the route whole.
        let ended = detours.turn(enough, work / share, budget);
        self.offer(&detours.route);
        self.detours = Some(detours);
        ended
    }

    fn components(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        if let Some(sum) = self.components.turn(&self.part.problem, 2 * work, budget)?
            && let Some((length, count)) = sum.longest
        {
            (self.known.lower, self.known.upper, self.known.count) = (length, length, Some(count));
            self.known.guides.onward = Some(Arc::new(sum.onward));
        }
        Ok(())
    }

    fn diagram(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let (problem, least) = (&self.part.problem, self.goal.max(self.known.lower));
        match self.builder.turn(problem, least, work, budget)? {
            Built::Nothing => {}
            Built::Route(route) => self.offer(&route),
            Built::Exact(None) => self.bound(least - 1),
            Built::Exact(Some(diagram)) => {
                self.offer(&diagram.route(problem));
                self.bound(diagram.length);
                self.known.guides.diagram = Some(Arc::new(diagram));
            }
        }
        Ok(())
    }
}

/// A length that no route exceeds: by the blocks, or else by connected components, dead ends and colours.
fn upper_bound(problem: &PathProblem, stop: &mut StopCheck) -> Result<u32, Reason> {
    let (graph, start) = (problem.undirected(), problem.start());
    let mut most = 0;
    for members in graph.strong_components(problem.starts(), stop)?.iter() {
        stop.tick(members.len())?;
        let number =
            |test: &dyn Fn(u32) -> bool| members.iter().filter(|&&vertex| test(vertex)).count();
        // A route can only start or stop at these.
        let last = number(&|at| {
            Some(at) != start && (graph.neighbours(at).len() == 1 || problem.is_goal(at))
        });
        let mut vertices = members.len() - last.saturating_sub(if start.is_some() { 1 } else { 2 });
        if let Some(colours) = problem.colours() {
            let first = colours[start.unwrap_or(members[0]) as usize];
            let like = number(&|at| colours[at as usize] == first);
            vertices = vertices
                .min(2 * like + usize::from(start.is_none()))
                .min(2 * (members.len() - like) + 1);
        }
        most = most.max(vertices as u32 - 1);
    }
    let by_blocks = start.and_then(|start| {
        UpperBound::new(graph.vertices()).above(
            problem,
            &vec![false; graph.vertices()],
            start,
            stop,
        )
    });
    stop.run.check()?;
    Ok([by_blocks, problem.query.max_length].into_iter().flatten().fold(most, u32::min))
}
