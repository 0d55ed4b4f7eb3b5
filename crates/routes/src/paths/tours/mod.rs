//! Finding routes through every vertex, or proving that there are none.
//!
//! No one method is best, so several take turns in doubling rounds: the plain search, rotations
//! (`patching`), a search over edges (`branching`), the diagram, and the counters. A counter gives no
//! tour, but it can say that there is none, or no other. If it says that there is one, the plain
//! search is [guided](super::guided) to it.

pub(super) mod branching;
pub(super) mod forcing;
pub(super) mod patching;

use std::sync::Arc;
use std::time::Duration;

use backtrail::{Count, Meter, Reason, Reservation};
use backtrail_solver::guided::Guided;
use backtrail_solver::walk::{Pause, Walk};
use backtrail_solver::{Budget, Resources, Solution};

use self::forcing::Forcing;
use self::patching::Patching;
use super::components::ComponentsInTurns;
use super::diagram::{Builder, Built};
use super::guided::{Guides, Mistakes};
use super::pace::Pace;
use super::problem::PathProblem;
use super::search::{Stepping, Touring, solution, walk};
use super::sweep::SweepInTurns;

/// What the forced edges and the rotations take: bytes for each vertex and each arc, and work for either.
const FORCING_BYTES: (usize, usize) = (320, 64);
const FORCING_WORK: u64 = 20;
/// The work of a node of the search in bit sets.
const PACKED_WORK: u64 = 4;
/// Past this work for each vertex and arc, rotations are unlikely to succeed and get less.
const RIPE_ROUND: u64 = 1 << 15;

/// The tours found so far.
pub struct Found<'a> {
    problem: &'a PathProblem,
    pub(super) tours: Vec<Vec<u32>>,
    /// How many are wanted, and at most how many there are.
    wanted: usize,
}

impl<'a> Found<'a> {
    pub(super) fn new(problem: &'a PathProblem, wanted: usize) -> Self {
        Self { problem, tours: Vec::new(), wanted }
    }

    fn offer(&mut self, tour: Vec<u32>) {
        if !self.is_enough() && !self.tours.contains(&tour) {
            self.tours.push(tour);
        }
    }

    fn is_enough(&self) -> bool {
        self.tours.len() >= self.wanted
    }

    /// There is no other.
    fn close(&mut self) {
        self.wanted = self.tours.len();
    }
}

/// The methods for one problem, which asks for routes through every vertex.
pub(super) struct Tours<'a> {
    pub(super) found: Found<'a>,
    /// Their number, once a counter has finished.
    pub(super) count: Option<Count>,
    resources: Resources<'a>,
    pace: Pace,
    walk: Walk<Guided<Touring<'a>, Mistakes<'a>>>,
    edges: Option<(Forcing, Patching, Reservation)>,
    sweep: SweepInTurns,
    /// Absent if the caller has them take their turns.
    shared: Option<(ComponentsInTurns, Builder)>,
}

type Method<'a> = fn(&mut Tours<'a>, u64, &mut Budget) -> Result<(), Reason>;

/// So many tours, or fewer if there are no more.
pub fn find(
    problem: &PathProblem,
    wanted: usize,
    resources: Resources,
    pace: Pace,
) -> Result<Vec<Solution>, Reason> {
    let (mut tours, mut budget) =
        (Tours::new(problem, wanted, resources, pace)?, Budget::new(resources.run));
    for work in pace.rounds(problem) {
        if tours.found.is_enough() {
            break;
        }
        tours.turn(work, &mut budget)?;
    }
    Ok(tours.found.tours.iter().map(|tour| solution(tour)).collect())
}

/// Whether there is a tour, if that is settled before the work reaches `until`.
pub fn exists(
    problem: &PathProblem,
    (resources, pace): (Resources, Pace),
    until: u64,
    budget: &mut Budget,
) -> Result<Option<bool>, Reason> {
    let mut tours = Tours::new(problem, 1, resources, pace)?;
    for work in pace.rounds(problem) {
        tours.turn(work, budget)?;
        if tours.exists().is_some() || budget.work >= until {
            break;
        }
    }
    Ok(tours.exists())
}

impl<'a> Tours<'a> {
    pub(super) fn new(
        problem: &'a PathProblem,
        wanted: usize,
        resources: Resources<'a>,
        pace: Pace,
    ) -> Result<Self, Reason> {
        let (run, goals) = (resources.run, problem.goals());
        let touring =
            Touring::new(problem, true).within(run, 1).map_err(|stopped| stopped.reason)?;
        let mut guided = Guides::default().guide(touring, problem, resources, pace);
        guided.guide.is_sought = false;
        // A route ends at its first goal, so it can visit no other and cannot start at one.
        let is_blocked = |&goal: &u32| goal != goals[0] || Some(goal) == problem.start();
        let is_hopeless = problem.query.max_length.is_some()
            || problem.graph.vertices() > 1 && goals.iter().any(is_blocked);
        Ok(Self {
            found: Found::new(problem, if is_hopeless { 0 } else { wanted }),
            count: None,
            resources,
            pace,
            walk: walk(guided, problem, run),
            edges: None,
            sweep: SweepInTurns::new(run),
            shared: Some(Default::default()),
        })
    }

    /// Leaves out the components and the diagram.
    pub(super) fn without_shared(self) -> Self {
        Self { shared: None, ..self }
    }

    pub(super) fn exists(&self) -> Option<bool> {
        let is_known = !self.found.tours.is_empty() || self.count.is_some();
        if self.found.wanted == 0 { Some(false) } else { is_known.then_some(true) }
    }

    /// Gives each method its share of a round, until one settles something.
    pub(super) fn turn(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        // The search and the sweep go on from where they were, so short slices cost them nothing.
        let slice = [(Self::search as Method, 4), (Self::sweep, 3)];
        let others = if self.sweep.is_promising() && self.count.is_none() { 2 } else { 1 };
        let mut methods = slice.repeat(4);
        methods.splice(1..1, [(Self::components as Method, 1), (Self::edges, others)]);
        methods.extend([(Self::bit_sets as Method, others), (Self::diagram, others)]);
        // The other methods need three vertices to close a cycle.
        let usable = if self.found.problem.graph.vertices() < 3 { 1 } else { methods.len() };
        let was_counted = self.count.is_some();
        for &(method, parts) in &methods[..usable] {
            if self.found.is_enough() || self.count.is_some() != was_counted {
                break;
            }
            method(self, work / parts, budget)?;
        }
        Ok(())
    }

    fn counted(&mut self, count: Count) {
        let most = count.to_u64().and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX);
        self.found.wanted = self.found.wanted.min(most);
        self.count = Some(count);
        self.walk.search.guide.is_sought = true;
    }

    fn search(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let until = budget.after(work / self.pace.handicap + 1);
        while !self.found.is_enough() {
            match self.walk.advance(until, budget)? {
                Pause::Solution => self.found.offer(self.walk.search.search.route().to_vec()),
                Pause::Exhausted => self.found.close(),
                Pause::OutOfBudget => break,
            }
        }
        Ok(())
    }

    fn components(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let (problem, None, Some((components, _))) =
            (self.found.problem, &self.count, &mut self.shared)
        else {
            return Ok(());
        };
        if let Some(sum) = components.turn(problem, 3 * work, budget)? {
            let whole = sum.longest.filter(|&(length, _)| length == problem.least());
            self.counted(whole.map_or(Count::ZERO, |(_, count)| count));
        }
        Ok(())
    }

    fn edges(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let (problem, graph) = (self.found.problem, &self.found.problem.graph);
        if self.edges.is_none() && work >= FORCING_WORK * graph.size() as u64 {
            let mut memory = Reservation::empty(budget.run());
            if memory
                .try_resize(FORCING_BYTES.0 * graph.vertices() + FORCING_BYTES.1 * graph.size())
            {
                let Some(forcing) = Forcing::new(problem, budget)? else {
                    self.found.close();
                    return Ok(());
                };
                let patching = Patching::new(&forcing, budget)?;
                self.edges = Some((forcing, patching, memory));
            }
        }
        let Some((forcing, patching, _)) = &mut self.edges else { return Ok(()) };
        let share = if work / graph.size() as u64 > RIPE_ROUND { 8 } else { 2 };
        if !patching.turn(&mut self.found, work / share, budget)?
            || branching::search(forcing, &mut self.found, work / 2, budget)?
        {
            self.found.close();
        }
        Ok(())
    }

    fn sweep(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let problem = self.found.problem;
        if self.count.is_none()
            && !problem.is_directed()
            && let Some(count) = self.sweep.turn(problem, work, self.resources, budget)?
        {
            self.counted(count);
        }
        Ok(())
    }

    fn bit_sets(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let (problem, run) = (self.found.problem, self.resources.run);
        if self.count.is_some() || !Touring::can_pack(problem) || work < RIPE_ROUND * 64 {
            return Ok(());
        }
        let trial = run.trial(Duration::MAX).max_nodes(work / 2 / PACKED_WORK);
        let count = Touring::new(problem, true).count_packed(&mut Meter::new(&trial));
        budget.work += trial.stats().nodes * PACKED_WORK;
        run.charge(&trial)?;
        if trial.check().is_ok() {
            self.counted(count);
        }
        Ok(())
    }

    fn diagram(&mut self, work: u64, budget: &mut Budget) -> Result<(), Reason> {
        let (problem, Some((_, builder))) = (self.found.problem, &mut self.shared) else {
            return Ok(());
        };
        // Once tours are known to exist, it is the surest way to one.
        let share = if self.count.is_some() { 2 * work } else { work / 4 };
        match builder.turn(problem, problem.least(), share, budget)? {
            Built::Nothing => {}
            Built::Route(tour) => self.found.offer(tour),
            Built::Exact(None) => self.found.close(),
            Built::Exact(Some(diagram)) => {
                self.found.offer(diagram.route(problem));
                self.counted(diagram.count(problem, budget.run())?);
                let guides = Guides { diagram: Some(Arc::new(diagram)), onward: None };
                let guided =
                    guides.guide(Touring::new(problem, true), problem, self.resources, self.pace);
                (self.walk, self.shared) = (walk(guided, problem, budget.run()), None);
            }
        }
        Ok(())
    }
}
