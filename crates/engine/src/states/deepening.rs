//! The optimum once the table is full: iterative deepening from each open state, after Korf, and Sen and Bagchi.
//!
//! A round searches depth first below a bound on the promise. It leaves out what the table reaches as cheaply,
//! and what a cache says that the round has. The bound grows so that the work about doubles.

use hashbrown::HashTable;
use num_traits::{CheckedSub, Zero};

use super::Space;
use super::cheapest::{Found, Halt, Reached, priced};
use super::space::sum;
use crate::{Meter, Reason, Reservation, Run};

/// A state with its hash, and the cost of the way to it.
type Visit<P> = (u32, <P as Space>::State, <P as Space>::Cost);

struct Round<'a, P: Space> {
    space: &'a P,
    reached: &'a Reached<P>,
    best: &'a mut Option<Found<P>>,
    /// No route costs less than the first, and the round looks for none that costs more than the second.
    least: P::Cost,
    bound: P::Cost,
    /// The least promise that was over the bound.
    beyond: Option<P::Cost>,
    cache: Vec<Option<Visit<P>>>,
    meter: Meter,
    memory: Reservation,
}

/// Improves `best` until it is optimal. Every better route leaves the table at one of the `open` states.
pub(super) fn optimum<P: Space>(
    space: &P,
    reached: &Reached<P>,
    open: Vec<u32>,
    best: &mut Option<Found<P>>,
    run: &Run,
) -> Result<(), Halt> {
    let promises = open.iter().map(|&it| reached.promise(it));
    let least = promises
        .filter_map(Result::transpose)
        .try_fold(None, |least, it| it.map(|it| Some(least.into_iter().fold(it, Ord::min))))?;
    let Some(least) = least else { return Ok(()) };
    // What the cache leaves is for the stack.
    let room = (run.memory_limit() / 8 * 7).saturating_sub(run.memory_in_use()) / 4 * 3;
    let each = size_of::<Option<Visit<P>>>() + reached.table.bytes_each();
    let _memory = run.reserve(room)?;
    let (meter, memory, bound) = (Meter::new(run), Reservation::empty(run), least.clone());
    let mut round = Round {
        space,
        reached,
        best,
        least,
        bound,
        beyond: None,
        cache: Vec::new(),
        meter,
        memory,
    };
    let (mut step, mut spent, mut last) = (P::Cost::zero(), 0, 0);
    loop {
        round.cache.clear();
        round.cache.resize((room / each).clamp(1, 1024 + 8 * last as usize), None);
        for &root in &open {
            if round.is_settled() {
                return Ok(());
            }
            round.search(root)?;
        }
        let Some(beyond) = round.beyond.take() else { return Ok(()) };
        let nodes = round.meter.book() - spent;
        if nodes < 2 * last {
            let gap = beyond.checked_sub(&round.bound).unwrap_or_else(Zero::zero);
            step = sum(&step, &step)?.max(gap);
        }
        (spent, last) = (spent + nodes, nodes);
        (round.bound, round.least) = (sum(&round.bound, &step)?.max(beyond.clone()), beyond);
    }
}

impl<P: Space> Round<'_, P> {
    fn is_settled(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.cost <= self.least)
    }

    /// Whether a state of this promise is for this round.
    fn admits(&mut self, promise: Option<P::Cost>) -> bool {
        let Some(promise) = promise else { return false };
        if self.best.as_ref().is_some_and(|best| best.cost <= promise) {
            false
        } else if promise > self.bound {
            self.beyond = Some(self.beyond.take().into_iter().fold(promise, Ord::min));
            false
        } else {
            true
        }
    }

    /// Whether the state has been reached as cheaply, in the table or in this round.
    fn is_beaten(&self, (hash, state, distance): &Visit<P>) -> bool {
        let known = self.reached.table.find(self.space, *hash, state);
        known.is_ok_and(|it| self.reached.distances[it as usize] <= *distance)
            || self.cache[*hash as usize % self.cache.len()].as_ref().is_some_and(|it| {
                it.0 == *hash && it.2 <= *distance && self.space.same(&it.1, state)
            })
    }

    fn search(&mut self, root: u32) -> Result<(), Halt> {
        let (space, Reached { table, parents, distances }) = (self.space, self.reached);
        self.tick(0)?;
        if !self.admits(self.reached.promise(root)?) {
            return Ok(());
        }
        let first = table.states[root as usize].clone();
        // Each state that waits has its depth.
        let mut waiting = vec![((space.hash(&first), first, distances[root as usize].clone()), 0)];
        let (mut route, mut places) = (Vec::<Visit<P>>::new(), HashTable::<usize>::new());
        let wide = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        while let Some((visit, depth)) = waiting.pop() {
            for (at, (hash, ..)) in (depth..).zip(route.drain(depth..)) {
                if let Ok(place) = places.find_entry(wide(hash), |&it| it == at) {
                    place.remove();
                }
            }
            let (hash, state, distance) = &visit;
            if depth > 0 && self.is_beaten(&visit)
                || places.find(wide(*hash), |&at| space.same(&route[at].1, state)).is_some()
            {
                continue;
            }
            let (slot, before) = (*hash as usize % self.cache.len(), waiting.len());
            self.cache[slot] = Some(visit.clone());
            for next in space.successors(state) {
                let (cost, is_goal) = (space.cost(state, &next), space.is_goal(&next));
                self.tick((waiting.len() + route.len()) * (32 + table.bytes_each()))?;
                if cost < P::Cost::zero() {
                    return Err(Halt::Negative);
                }
                let distance = sum(distance, &cost)?;
                if !is_goal {
                    let promise = space.heuristic(&next).map(|left| sum(&distance, &left));
                    if self.admits(promise.transpose()?) {
                        waiting.push(((space.hash(&next), next, distance), depth + 1));
                    }
                } else if self.best.as_ref().is_none_or(|best| distance < best.cost) {
                    let mut whole = table.route(parents, root);
                    whole.extend(route.iter().chain([&visit]).skip(1).map(|it| it.1.clone()));
                    whole.push(next);
                    *self.best = Some(priced(space, whole)?);
                    if self.is_settled() {
                        return Ok(());
                    }
                }
            }
            waiting[before..].reverse();
            places.insert_unique(wide(*hash), depth, |&at| wide(route[at].0));
            route.push(visit);
        }
        Ok(())
    }

    /// Books a node, with a stack of so many bytes.
    fn tick(&mut self, bytes: usize) -> Result<(), Reason> {
        self.memory.hold(bytes)?;
        if self.meter.tick(1) { Ok(()) } else { self.meter.run().check() }
    }
}
