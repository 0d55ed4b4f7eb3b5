//! The family itself: which method answers which question about a course.

use std::sync::{Arc, OnceLock};

use backtrail::{Outcome, Search};
use backtrail_view::{Picture, Scene, Tracer};
use serde_json::Value;

use super::course::Course;
use super::front::Front;
use super::graph::UNREACHABLE;
use super::longest::{self, LEGS, Legs};
use super::query::Ends;
use super::search::{Touring, Walking};
use super::story::Story;
use super::{shortest, sweep};
use crate::family::{Counting, Family, Finding, Listing, Optimising, Solution, Tree};
use crate::methods::{Formula, Tuned, Walked};
use crate::{Goal, Instance, Job, Style};

const BIT_SETS: &str = "bit sets";
const BREADTH_FIRST: &str = "breadth-first";

#[derive(Clone)]
pub(super) struct Routes {
    course: Course,
    front: Arc<dyn Front>,
    obstacle: Option<String>,
    /// Found with the longest length, and used again to list or count the routes that have it.
    legs: Arc<OnceLock<Legs>>,
}

impl Routes {
    pub(super) fn instance(course: Course, front: impl Front + 'static) -> Instance {
        let obstacle = front.obstacle().or_else(|| obstacle(&course, &front));
        Instance::new(Self { course, front: Arc::new(front), obstacle, legs: Arc::default() })
    }

    fn legs(&self, ends: (u32, u32), job: &Job) -> Outcome<&Legs> {
        if let Some(legs) = self.legs.get() {
            return Ok(legs);
        }
        let legs = Legs::find(&self.course.graph, ends, job)?;
        Ok(self.legs.get_or_init(|| legs))
    }

    /// The ends, if only the longest routes are wanted and they can be taken leg by leg.
    fn longest_between(&self) -> Option<(u32, u32)> {
        Legs::ends(&self.course).filter(|_| self.course.min_length > 0)
    }

    fn counting_tours(
        &self,
        job: &Job,
        wanted: Option<&str>,
    ) -> Outcome<Option<Box<dyn Counting + '_>>> {
        let (course, search) = (&self.course, || Touring::new(&self.course, true));
        if wanted != Some(BIT_SETS)
            && let Some(sweep) = sweep::counting(&course.graph, &course.query, search, job, wanted)?
        {
            return Ok(Some(sweep));
        }
        Ok(Touring::can_pack(course).then(|| Tuned::named(BIT_SETS, 1, search()) as _))
    }
}

/// Why there is no route, where one pass over the graph shows it.
fn obstacle(course: &Course, front: &dyn Front) -> Option<String> {
    let (query, noun) = (&course.query, front.noun());
    if let Ends::Between { start, ref goals } = query.ends {
        let goal = if let [goal] = goals[..] { front.name(goal) } else { "a goal".into() };
        match course.shortest() {
            None => return Some(format!("{goal} cannot be reached from {}", front.name(start))),
            Some(least) if !course.allows_length(least) => {
                return Some(format!("the shortest route has length {least}"));
            }
            Some(0) if query.visit_all && course.graph.vertices() > 1 => {
                return Some(format!("a route that starts at its goal visits no other {noun}"));
            }
            Some(_) => {}
        }
    }
    if !query.visit_all {
        return None;
    }
    if query.max_length.is_some() {
        let length = course.graph.vertices() - 1;
        return Some(format!("a route through every {noun} has length {length}"));
    }
    let (graph, from) =
        course.start().map_or((course.undirected(), 0), |start| (&course.graph, start));
    let apart = graph.distances(&[from]).iter().position(|&distance| distance == UNREACHABLE)?;
    Some(format!("{} cannot be reached from {}", front.name(apart as u32), front.name(from)))
}

impl Family for Routes {
    fn title(&self) -> String {
        self.front.title()
    }

    fn identity(&self) -> Vec<i64> {
        self.course.identity()
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        Ok(if self.course.query.visit_all {
            Walked::plain(1, Touring::new(&self.course, true).within(&job.run, job.threads)?)
        } else {
            Walked::plain(1, Walking::new(&self.course, true).within(&job.run, job.threads)?)
        })
    }

    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()> {
        let (course, front) = (&self.course, &*self.front);
        if course.query.visit_all {
            tracer.follow(Story { search: Touring::new(course, prune), course, front })
        } else {
            tracer.follow(Story { search: Walking::new(course, prune), course, front })
        }
    }

    fn has_pruning(&self) -> bool {
        true
    }

    fn obstacle(&self) -> Option<String> {
        self.obstacle.clone()
    }

    fn counting(&self, job: &Job, wanted: Option<&str>) -> Outcome<Option<Box<dyn Counting + '_>>> {
        let course = &self.course;
        let is_computed = |name| job.shard.is_none() && wanted.is_none_or(|wanted| wanted == name);
        if let Ends::Between { start, .. } = course.query.ends
            && course.query.max_length == Some(course.distance(start))
            && is_computed(BREADTH_FIRST)
        {
            return Ok(Some(Formula::named(BREADTH_FIRST, move |run| {
                shortest::count(course, start, run)
            })));
        }
        if let Some(ends) = self.longest_between().filter(|_| is_computed(LEGS)) {
            let (legs, threads) = (self.legs(ends, job)?, job.threads);
            return Ok(Some(Formula::named(LEGS, move |run| {
                let mut job = Job::new(run);
                job.threads = threads;
                legs.count(&job)
            })));
        }
        if course.is_directed() || course.graph.vertices() == 1 || course.min_length > 0 {
            Ok(None)
        } else if course.query.visit_all {
            self.counting_tours(job, wanted)
        } else {
            sweep::counting(
                &course.graph,
                &course.query,
                || Walking::new(course, true),
                job,
                wanted,
            )
        }
    }

    fn listing(&self, job: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        let Some(ends) = self.longest_between() else { return Ok(None) };
        Ok(Some(Box::new(self.legs(ends, job)?)))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        let is_direct = !self.course.query.visit_all && self.course.min_length == 0;
        self.front.finding().or(is_direct.then_some(&self.course))
    }

    fn optimising(&self, goal: Goal) -> Option<Box<dyn Optimising + '_>> {
        (!self.course.query.visit_all).then(|| Box::new(Length { routes: self, goal }) as _)
    }

    fn styles(&self) -> &'static [Style] {
        self.front.styles()
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        self.front.line(solution, out);
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        let mut scene = self.front.scene(&self.course);
        let mut before = solution.last().filter(|_| self.course.query.ends == Ends::Closed);
        for (step, vertex) in solution.iter().enumerate() {
            let mut mark = self.front.mark(&self.course, *vertex as u32, step);
            mark.from = before.replace(vertex).map(|&before| before as usize);
            scene.set(*vertex as usize, mark);
        }
        scene
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        self.front.picture(solution).unwrap_or_else(|| Picture::framed(&self.scene(solution)))
    }

    fn data(&self, solution: &[i64]) -> Value {
        self.front.data(solution)
    }
}

/// The first route. The search never has to turn back for it, so more threads would only be in the way.
impl Finding for Course {
    fn name(&self) -> &'static str {
        "depth-first"
    }

    fn find(&self, job: &Job) -> Outcome<Option<Solution>> {
        Search::within(Walking::new(self, true).within(&job.run, 1)?, &job.run).first()
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.is_route(solution)
    }
}

struct Length<'a> {
    routes: &'a Routes,
    goal: Goal,
}

impl Length<'_> {
    /// Halves the range between a length that has a route and one that has none.
    fn shortest_by_search(&self, job: &Job) -> Outcome<Option<u32>> {
        let course = &self.routes.course;
        let mut shortest = None;
        let mut open =
            0..course.query.max_length.map_or(course.graph.vertices() as u32, |most| most + 1);
        while !open.is_empty() {
            let most = open.start.midpoint(open.end - 1);
            match course.at_most(most).find(job)? {
                Some(route) => {
                    (open.end, shortest) = (route.len() as u32 - 1, Some(route.len() as u32 - 1))
                }
                None => open.start = most + 1,
            }
        }
        Ok(shortest)
    }
}

impl Optimising for Length<'_> {
    fn name(&self) -> &'static str {
        match self.goal {
            Goal::Best => "shortest length",
            Goal::Longest => "longest length",
        }
    }

    fn optimum(&self, job: &Job, plain: bool) -> Outcome<Option<i64>> {
        let course = &self.routes.course;
        let length = match (self.goal, Legs::ends(course)) {
            (Goal::Best, _) if plain => self.shortest_by_search(job)?,
            (Goal::Best, _) => course.shortest().filter(|&length| course.allows_length(length)),
            (Goal::Longest, Some(ends)) if !plain => Some(self.routes.legs(ends, job)?.length()),
            (Goal::Longest, _) => longest::by_search(course, job)?,
        };
        Ok(length.map(i64::from))
    }

    fn keep_to(&self, optimum: i64) -> Arc<dyn Family> {
        let course = match self.goal {
            Goal::Best => self.routes.course.at_most(optimum as u32),
            Goal::Longest => self.routes.course.at_least(optimum as u32),
        };
        Arc::new(Routes { course, ..self.routes.clone() })
    }
}
