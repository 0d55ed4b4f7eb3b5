//! All the routes at once: from a record of the sweep, or of a search whose states are few.

use std::cell::OnceCell;

use backtrail::{Count, Decision, Run};
use backtrail_circuit::dag::{Dag, FIXED};
use backtrail_circuit::trellis::Trellis;
use backtrail_circuit::{Draws, Histogram, big, counted, gathered, tree, trellis};
use backtrail_routes::paths::problem::PathProblem;
use backtrail_routes::paths::query::Ends;
use backtrail_routes::paths::sweep::{APEX, Counted, Recorded};
use backtrail_routes::paths::walks::Walks;
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;
use foldhash::HashMap;

use super::methods::Routes;
use crate::family::{Offered, Restriction, Scope, Survey, Tally};

impl Routes {
    /// What the arc at this place of the graph's list adds to a route's value.
    fn weight(&self, arc: usize) -> i128 {
        self.weights.as_ref().map_or(1, |weights| weights.units[arc])
    }

    fn weight_between(&self, from: u32, to: u32) -> i128 {
        let graph = &self.problem.graph;
        let place = graph.neighbours(from).iter().position(|&next| next == to);
        place.map_or(0, |place| self.weight(graph.places(from).start + place))
    }

    /// Its total weight, or else its moves.
    pub(super) fn total(&self, route: &[i64]) -> i128 {
        let closing =
            route.last().zip(route.first()).filter(|_| self.problem.query.ends == Ends::Closed);
        let moves = route.iter().zip(route.iter().skip(1)).chain(closing);
        moves.map(|(&from, &to)| self.weight_between(from as u32, to as u32)).sum()
    }

    /// `optimum` is a restriction that comes before those of the scope.
    pub(super) fn surveyed<'a>(
        &'a self,
        optimum: Option<Restriction>,
        scope: Scope,
        run: &Run,
    ) -> Offered<Box<dyn Survey + 'a>> {
        let problem = &self.problem;
        let longest = Restriction::Optimum { value: problem.min_length.into(), maximize: true };
        let own = optimum.or((problem.min_length > 0).then_some(longest));
        let within: Vec<_> = own.into_iter().chain(scope.within.iter().copied()).collect();
        let decisions = Restriction::decisions(scope.within).filter(|_| optimum.is_none());
        let walks =
            decisions.as_ref().map(|it| Walks::new(problem, it, run)).transpose()?.flatten();
        let (is_acyclic, has_walks) =
            (walks.as_ref().is_some_and(Walks::is_acyclic), walks.is_some());
        if !scope.are_many && !is_acyclic {
            return Ok(None);
        }
        let walked = decisions.filter(|_| has_walks).map(|within| Walked {
            routes: self,
            within,
            dag: OnceCell::new(),
        });
        let is_positional =
            |it: &Restriction| matches!(it, Restriction::Decision(it, _) if it.variable >= 0);
        let is_small_tour = problem.query.visit_all && walked.is_some();
        let can_sweep = !problem.is_directed()
            && !within.iter().any(is_positional)
            && !is_acyclic
            && !is_small_tour;
        let recorded =
            can_sweep.then(|| Recorded::new(&problem.graph, Counted::Routes(&problem.query), run));
        Ok(match recorded.transpose()?.flatten() {
            Some(recorded) => Some(Box::new(Swept::new(self, recorded, &within))),
            None => walked.map(|walked| Box::new(walked) as _),
        })
    }
}

/// Its labels are edges.
struct Swept<'a> {
    problem: &'a PathProblem,
    trellis: Trellis,
    edges: Vec<[u32; 2]>,
    weights: Vec<i128>,
    /// How many routes each solution of the trellis stands for.
    directions: u64,
}

impl<'a> Swept<'a> {
    fn new(
        routes: &'a Routes,
        Recorded { trellis, edges }: Recorded,
        within: &[Restriction],
    ) -> Self {
        let weight = |&[a, b]: &[u32; 2]| if b == APEX { 0 } else { routes.weight_between(a, b) };
        let problem = &routes.problem;
        let directions = 1 + u64::from(problem.query.ends == Ends::Anywhere { both_ways: true });
        let mut swept = Self {
            problem,
            trellis,
            weights: edges.iter().map(weight).collect(),
            edges,
            directions,
        };
        for &restriction in within {
            let (costs, least) = match restriction {
                Restriction::Optimum { value, maximize } => {
                    let sign = if maximize { -1 } else { 1 };
                    (swept.weights.iter().map(|weight| sign * weight).collect(), sign * value)
                }
                // A vertex is used if it has all its edges, and unused if it has none.
                Restriction::Decision(decision, holds) => {
                    let (vertex, sign) = (!decision.variable as u32, if holds { -1 } else { 1 });
                    let costs =
                        swept.edges.iter().map(|ends| sign * i128::from(ends.contains(&vertex)));
                    (costs.collect(), -i128::from(holds) * i128::from(swept.degree(vertex)))
                }
            };
            swept.trellis = trellis::cheapest(swept.trellis, costs, least);
        }
        swept
    }

    /// The edges that a vertex has if it is used, with any to the apex.
    fn degree(&self, vertex: u32) -> u8 {
        let is_start =
            self.problem.start() == Some(vertex) && self.problem.query.ends != Ends::Closed;
        2 - u8::from(is_start || self.problem.is_goal(vertex))
    }

    fn route(&self, labels: &[u32], draws: &mut Draws) -> Solution {
        let mut around = HashMap::<u32, smallvec::SmallVec<[u32; 2]>>::default();
        for [a, b] in labels.iter().map(|&label| self.edges[label as usize]) {
            around.entry(a).or_default().push(b);
            around.entry(b).or_default().push(a);
        }
        around.values_mut().for_each(|next| next.sort_unstable());
        let (mut before, mut at) = match self.problem.start() {
            Some(start) => (APEX, start),
            None => (APEX, around[&APEX][draws.index(self.directions as usize)]),
        };
        let mut route = vec![i64::from(at)];
        while let Some(&next) =
            around[&at].iter().find(|&&it| it != before && it != APEX && i64::from(it) != route[0])
        {
            route.push(next.into());
            (before, at) = (at, next);
        }
        route
    }
}

impl Survey for Swept<'_> {
    fn name(&self) -> &'static str {
        "recorded sweep"
    }

    fn count(&self, run: &Run) -> Offered<Count> {
        Ok(Some(trellis::count(&self.trellis, run)? * Count::from(self.directions)))
    }

    /// Edges do not tell at which step a tour comes to a vertex.
    fn marginals(&self, run: &Run) -> Offered<Tally> {
        if self.problem.query.visit_all {
            return Ok(None);
        }
        let (total, taken) = trellis::marginals(&self.trellis, self.edges.len(), run)?;
        let mut ends = vec![Count::ZERO; self.problem.graph.vertices()];
        for (edge, count) in self.edges.iter().zip(taken) {
            edge.iter().filter(|&&end| end != APEX).for_each(|&end| ends[end as usize] += &count);
        }
        let used = |(vertex, ends): (usize, &Count)| {
            (
                Variable::Copies(vertex).is(1),
                counted(&(big(ends) * self.directions / self.degree(vertex as u32))),
            )
        };
        Ok(Some((
            total * Count::from(self.directions),
            ends.iter().enumerate().map(used).collect(),
        )))
    }

    fn histogram(&self, run: &Run) -> Offered<Histogram> {
        let bars = trellis::histogram(&self.trellis, &self.weights, run)?.0.into_iter();
        Ok(Some(bars.map(|(value, count)| (value, count * Count::from(self.directions))).collect()))
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        let all = trellis::sample(&self.trellis, samples, draws, run)?;
        gathered(all.into_iter().map(|labels| Ok(self.route(&labels, draws))), run).map(Some)
    }
}

/// Each label's step, vertex and arc.
type Labels = Vec<(usize, u32, Option<usize>)>;

struct Walked<'a> {
    routes: &'a Routes,
    within: Vec<(Decision, bool)>,
    dag: OnceCell<Option<(Dag, Labels)>>,
}

impl Walked<'_> {
    fn with<T>(&self, run: &Run, answer: impl FnOnce(&Dag, &Labels) -> Offered<T>) -> Offered<T> {
        if self.dag.get().is_none() {
            let Some(mut walks) = Walks::new(&self.routes.problem, &self.within, run)? else {
                return Ok(None);
            };
            let dag = tree::record(&mut walks, run)?;
            self.dag.get_or_init(|| dag.map(|dag| (dag, walks.labels())));
        }
        self.dag
            .get()
            .and_then(Option::as_ref)
            .map_or(Ok(None), |(dag, labels)| answer(dag, labels))
    }
}

impl Survey for Walked<'_> {
    fn name(&self) -> &'static str {
        "recorded walks"
    }

    fn count(&self, run: &Run) -> Offered<Count> {
        self.with(run, |dag, _| Ok(Some(dag.count())))
    }

    fn marginals(&self, run: &Run) -> Offered<Tally> {
        let decision =
            |&(step, vertex, _): &(usize, u32, _)| match self.routes.problem.query.visit_all {
                true => Variable::Entry(step).is(vertex.into()),
                false => Variable::Copies(vertex as usize).is(1),
            };
        self.with(run, |dag, labels| {
            let counts = dag.marginals(&vec![FIXED; labels.len()], run)?;
            Ok(Some((dag.count(), labels.iter().map(decision).zip(counts).collect())))
        })
    }

    fn histogram(&self, run: &Run) -> Offered<Histogram> {
        // Only a knight's tours are closed, and they have no weights.
        let closing = i128::from(self.routes.problem.query.ends == Ends::Closed);
        self.with(run, |dag, labels| {
            let weight = |label: u32| {
                labels[label as usize].2.map_or(closing, |arc| self.routes.weight(arc))
            };
            Ok(Some(dag.histogram(weight, run)?))
        })
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        self.with(run, |dag, labels| {
            let route = |own: Vec<u32>| {
                own.into_iter().map(|label| labels[label as usize].1.into()).collect()
            };
            dag.samples(samples, draws, run, route).map(Some)
        })
    }
}
