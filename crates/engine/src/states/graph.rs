//! A space that has been explored, and the questions on all its routes.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::acyclic::Acyclic;
use super::cheapest::{self, Halt};
use super::cyclic::{Demands, Walking};
use super::expansion::{Expander, Move, Spread, Wanted, batch_after};
use super::routes::Routes;
use super::shape::Shape;
use super::table::Table;
use super::unrolled::unrolled;
use super::{Cost, Space};
use crate::{Best, Count, Outcome, Reason, Reservation, Run, Search, Serial, Threads};

/// Every state and move of a space, or those of some of its routes. Clones are cheap.
///
/// Without cycles, or with small ones, each question takes a pass or two over the moves. Otherwise it takes a search
/// through every route; `backtrail_problems::paths::through_states` has faster methods for that.
///
/// ```
/// // Climb ten stairs by one or two at a time.
/// let climb = backtrail::States::new(0, |&n| (n + 1..=n + 2).filter(|&n| n <= 10), |&n| n == 10);
/// let graph = climb.explore()?;
/// assert_eq!(graph.count()?, 89);
/// assert_eq!(graph.histogram()?[&6], 15);
/// assert_eq!(graph.given(&5, true)?.count()?, 64);
/// assert_eq!(graph.all_longest()?.solve()?, Some((0..=10).collect()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Graph<S, C> {
    states: Arc<(Vec<S>, Reservation)>,
    shape: Arc<Shape<C>>,
    /// If it has been unrolled: the state that each of the shape's is a copy of.
    originals: Option<Arc<Vec<u32>>>,
    demands: Demands<C>,
    optimum: Option<C>,
    threads: usize,
    run: Run,
}

impl<S, C: Clone> Clone for Graph<S, C> {
    fn clone(&self) -> Self {
        Self {
            states: self.states.clone(),
            shape: self.shape.clone(),
            originals: self.originals.clone(),
            demands: self.demands.clone(),
            optimum: self.optimum.clone(),
            threads: self.threads,
            run: self.run.clone(),
        }
    }
}

pub(super) type GraphOf<P> = Graph<<P as Space>::State, <P as Space>::Cost>;

/// The whole of a space. For a count, costs are left out, and it is `None` if no state recurs before the table is full.
pub(super) fn explore<P: Space>(
    setting: (&P, &dyn Spread<P>),
    is_for_count: bool,
    run: &Run,
) -> Result<Option<GraphOf<P>>, Reason> {
    let costs = !is_for_count && setting.0.has_costs();
    let (mut table, mut shape) = (Table::new(setting.0, false, 0, run)?, Shape::new(costs, run));
    let mut expander = Expander::new(Wanted { costs, repeats: true }, run);
    let (mut batch, mut done) = (Vec::new(), 0);
    while done < table.len() {
        if is_for_count && shape.ends.len() < table.len() && table.is_full(17 * table.len()) {
            return Ok(None);
        }
        let end = table.len().min(done + batch_after(done));
        batch.clear();
        batch.extend((done as u32..end as u32).filter(|&it| !table.goals[it as usize]));
        done = end;
        let _: ControlFlow<()> = expander
            .expand(setting, &mut table, &batch, |_, m| shape.add(m).map(ControlFlow::Continue))?;
    }
    let (states, goals, memory) = table.into_states();
    Graph::new((states, memory), shape.finished(goals)?, setting.1.threads(), run).map(Some)
}

impl<S: Clone, C: Cost> Graph<S, C> {
    pub(super) fn new(
        states: (Vec<S>, Reservation),
        shape: Shape<C>,
        threads: usize,
        run: &Run,
    ) -> Result<Self, Reason> {
        let (states, shape, demands) = (states.into(), shape.into(), Demands::none());
        run.confirm().map(|()| Self {
            states,
            shape,
            originals: None,
            demands,
            optimum: None,
            threads,
            run: run.clone(),
        })
    }

    pub(super) fn with_optimum(self, optimum: Option<C>) -> Self {
        Self { optimum, ..self }
    }

    fn with_shape(&self, shape: Shape<C>) -> Self {
        Self { shape: shape.into(), ..self.clone() }
    }

    /// The same under other limits.
    #[must_use]
    pub fn within(self, run: &Run) -> Self {
        Self { run: run.clone(), ..self }
    }

    /// The states that were met, from the start on. Some may be on no route.
    pub fn states(&self) -> &[S] {
        &self.states.0
    }

    /// Each move, as the places of its two [states](Self::states) and its cost.
    pub fn moves(&self) -> impl Iterator<Item = (usize, usize, C)> {
        let each = |(from, at)| {
            (self.place(from), self.place(self.shape.ends[at]), self.shape.cost_at(at))
        };
        self.shape.all_moves().map(each)
    }

    /// The places of the [states](Self::states) at which routes end.
    pub fn goals(&self) -> impl Iterator<Item = usize> {
        (0..).zip(&self.shape.goals).filter(|it| *it.1).map(|it| self.place(it.0))
    }

    /// Whether some states that lie between the start and a goal form a cycle.
    pub fn has_cycles(&self) -> bool {
        self.shape.order.is_none()
    }

    /// Whether [`moves`](Self::moves) and [`goals`](Self::goals) say all that a route must do.
    #[doc(hidden)]
    pub fn is_unfiltered(&self) -> bool {
        self.demands.is_empty() && self.originals.is_none()
    }

    /// The cost of all its routes, if it was kept to the best or the longest, and there were any.
    pub fn optimum(&self) -> Option<&C> {
        self.optimum.as_ref()
    }

    /// The same routes without cycles, if there are some and they are small.
    #[doc(hidden)]
    pub fn unrolled(&self) -> Result<Option<Self>, Reason> {
        if !self.has_cycles() || !self.demands.is_empty() {
            return Ok(None);
        }
        let graph = |(shape, originals)| Self {
            originals: Some(Arc::new(originals)),
            ..self.with_shape(shape)
        };
        Ok(unrolled(&self.shape, &self.run)?.map(graph))
    }

    /// Where one of the shape's states is among the [states](Self::states).
    fn place(&self, state: u32) -> usize {
        self.originals.as_ref().map_or(state, |all| all[state as usize]) as usize
    }

    fn acyclic(&self) -> Option<Acyclic<'_, C>> {
        Acyclic::of(&self.shape, &self.run).filter(|_| self.demands.is_empty())
    }

    fn search(&self, is_longest: bool) -> Search<Walking<'_, C>, Threads> {
        let mut walking = Walking::new(&self.shape, &self.demands);
        walking.is_longest = is_longest;
        Search::within(walking, &self.run).threads(self.threads)
    }

    fn named(&self, route: impl IntoIterator<Item = u32>) -> Vec<S> {
        route.into_iter().map(|it| self.states.0[self.place(it)].clone()).collect()
    }

    /// The states of the route that makes the moves at these places.
    fn visited(&self, moves: Vec<usize>) -> impl Iterator<Item = u32> {
        [0].into_iter().chain(moves.into_iter().map(|at| self.shape.ends[at]))
    }

    fn totals(&self) -> Outcome<BTreeMap<C, Count>> {
        let total =
            |moves: Vec<usize>| self.shape.total(moves).map_err(|it| self.run.halt(it)).ok();
        let bars = self.search(false).marginals(total)?;
        Ok(self.run.check().map(|()| bars)?)
    }

    /// The number of routes. A stop carries a lower bound.
    pub fn count(&self) -> Outcome<Count, Count> {
        if let Some(unrolled) = self.unrolled()? {
            return unrolled.count();
        }
        self.acyclic().map_or_else(|| self.search(false).count(), |it| Ok(it.count()?))
    }

    /// How many routes have each cost.
    pub fn histogram(&self) -> Outcome<BTreeMap<C, Count>> {
        if let Some(unrolled) = self.unrolled()? {
            return unrolled.histogram();
        }
        let searched = || self.totals();
        self.acyclic().map_or_else(searched, |it| Ok(it.histogram()?))
    }

    /// Each state that is on a route, with how many routes visit it. The start comes first, with them all.
    pub fn marginals(&self) -> Outcome<Vec<(S, Count)>> {
        if let Some(unrolled) = self.unrolled()? {
            return unrolled.marginals();
        }
        let counts: Vec<_> = match self.acyclic() {
            Some(acyclic) => (0..).zip(acyclic.marginals()?).collect(),
            None => {
                self.search(false).marginals(|moves| self.visited(moves))?.into_iter().collect()
            }
        };
        let _memory = self.run.reserve(self.states().len() * size_of::<(S, Count, Count)>())?;
        let mut totals = vec![Count::ZERO; self.states().len()];
        counts.into_iter().for_each(|(it, count)| totals[self.place(it)] += count);
        let visited = self.states().iter().zip(totals).filter(|it| !it.1.is_zero());
        Ok(visited.map(|(state, count)| (state.clone(), count)).collect())
    }

    /// So many routes, each drawn from all with exactly equal chance; none if there is none.
    pub fn sample(&self, samples: usize, seed: u64) -> Outcome<Vec<Vec<S>>> {
        if let Some(unrolled) = self.unrolled()? {
            return unrolled.sample(samples, seed);
        }
        let routes = match self.acyclic() {
            Some(acyclic) => acyclic.sample(samples, seed)?,
            None => {
                let all = self.search(false).sample(samples, seed)?;
                all.into_iter().map(|moves| self.visited(moves).collect()).collect()
            }
        };
        let _memory = self.run.reserve(routes.iter().map(|it| it.len() * size_of::<S>()).sum())?;
        Ok(routes.into_iter().map(|route| self.named(route)).collect())
    }

    /// Every route, lazily. If the run stops, the last item is the error.
    pub fn solutions(&self) -> impl Iterator<Item = Outcome<Vec<S>>> + use<S, C> {
        let graph = self.clone();
        Routes::new(self.shape.clone(), &self.run).filter_map(move |route| {
            route.and_then(|route| Ok(graph.if_demanded(route)?)).transpose()
        })
    }

    fn if_demanded(&self, route: Vec<(u32, u32)>) -> Result<Option<Vec<S>>, Reason> {
        let mut allowed = self.demands.visited.iter().all(|&it| route.iter().any(|on| on.0 == it));
        if let Some(cost) = &self.demands.cost {
            let place =
                |from: u32, to| self.shape.moves(from).find(|&at| self.shape.ends[at] == to);
            allowed &= *cost
                == self.shape.total(route.windows(2).filter_map(|it| place(it[0].0, it[1].0)))?;
        }
        Ok(allowed.then(|| self.named(route.into_iter().map(|it| it.0))))
    }

    /// One route. `None` proves that there is none.
    pub fn solve(&self) -> Outcome<Option<Vec<S>>> {
        self.solutions().next().transpose()
    }

    /// With only the routes that visit `state`, or only those that do not.
    pub fn given(&self, state: &S, is_visited: bool) -> Outcome<Self>
    where
        S: PartialEq,
    {
        self.given_at(self.states().iter().position(|it| it == state), is_visited)
    }

    /// The same by the state's place, if it has one.
    #[doc(hidden)]
    pub fn given_at(&self, place: Option<usize>, is_visited: bool) -> Outcome<Self> {
        let place = place.filter(|&it| self.originals.is_some() || it < self.shape.len());
        let (shape, run, is_it) = (&self.shape, &self.run, |it| Some(self.place(it)) == place);
        Ok(match (place, is_visited) {
            (None, false) | (Some(0), true) => self.clone(),
            (None, true) | (Some(0), false) => {
                self.with_shape(shape.kept(|_, _| false, |_| false, run)?)
            }
            (Some(_), false) => {
                self.with_shape(shape.kept(|_, at| !is_it(shape.ends[at]), |_| true, run)?)
            }
            (Some(state), true) => match (Acyclic::of(shape, run), self.unrolled()?) {
                (Some(acyclic), _) => self.with_shape(acyclic.through(is_it)?),
                (None, Some(unrolled)) => unrolled.given_at(place, true)?,
                (None, None) => {
                    let mut kept = self.clone();
                    kept.demands.visited.push(state as u32);
                    kept
                }
            },
        })
    }

    /// With only the cheapest routes. Costs may be negative.
    pub fn all_best(&self) -> Outcome<Self> {
        if !self.has_cycles() || !self.demands.is_empty() || self.shape.has_negative_cost() {
            return self.optimal(false);
        }
        let (table, tight, optimum) =
            match cheapest::all_optimal((&self.shape, &Serial(())), &self.run) {
                Ok(found) => found,
                Err(Halt::Negative) => return self.optimal(false),
                Err(Halt::Stopped(reason)) => return Err(reason.into()),
            };
        // Its states have other numbers.
        let own = |it: u32| table.states[it as usize].0;
        let each = |(from, at)| Move {
            from: own(from),
            to: own(tight.ends[at]),
            is_new: false,
            cost: tight.cost_at(at),
        };
        let (mut moves, mut shape) =
            (Vec::from_iter(tight.all_moves().map(each)), Shape::new(true, &self.run));
        moves.sort_by_key(|m| m.from);
        moves.into_iter().try_for_each(|m| shape.add(m))?;
        Ok(self.with_shape(shape.finished(self.shape.goals.clone())?).with_optimum(optimum))
    }

    /// With only the routes of the greatest cost.
    pub fn all_longest(&self) -> Outcome<Self> {
        self.optimal(true)
    }

    fn optimal(&self, is_longest: bool) -> Outcome<Self> {
        if let Some(unrolled) = self.unrolled()? {
            return unrolled.optimal(is_longest);
        }
        if let Some(acyclic) = self.acyclic() {
            let (shape, optimum) = acyclic.optimal(is_longest)?;
            return Ok(self.with_shape(shape).with_optimum(optimum));
        }
        let best = self.search(is_longest).best().map_err(|stopped| stopped.with(()))?;
        let mut kept = self.clone().with_optimum(best.map(|it| it.cost.unwrap_or_else(|it| it.0)));
        kept.demands.cost = kept.optimum.clone().or(kept.demands.cost);
        Ok(kept)
    }

    /// One of its routes with the [optimum](Self::optimum).
    pub(super) fn best(&self) -> Outcome<Option<Best<Vec<S>, C>>> {
        Ok(self.solve()?.zip(self.optimum.clone()).map(|(solution, cost)| Best { solution, cost }))
    }
}
