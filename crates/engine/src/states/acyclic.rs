//! The dynamic programs for a space without cycles: each is a pass or two over its states in order.

use std::collections::BTreeMap;

use super::Cost;
use super::shape::Shape;
use super::space::sum;
use crate::{Count, Draws, Reason, Reservation, Run, StopCheck};

pub(super) struct Acyclic<'a, C> {
    shape: &'a Shape<C>,
    order: &'a [u32],
    stop: StopCheck,
    memory: Reservation,
}

impl<'a, C: Cost> Acyclic<'a, C> {
    pub(super) fn of(shape: &'a Shape<C>, run: &Run) -> Option<Self> {
        let (stop, memory) = (StopCheck::new(run), Reservation::empty(run));
        Some(Self { shape, order: shape.order.as_ref()?, stop, memory })
    }

    /// Carries what is known of the ways to each state along its moves, and then hands that to `passed`.
    fn forward<V: Clone + Default>(
        &mut self,
        (first, bytes): (V, impl Fn(&V) -> usize),
        mut carry: impl FnMut(&V, usize, &mut V) -> Result<(), Reason>,
        mut passed: impl FnMut(u32, V),
    ) -> Result<(), Reason> {
        self.memory.grow(self.shape.len() * size_of::<V>())?;
        let (mut all, mut live) = (vec![V::default(); self.shape.len()], self.memory.bytes());
        live += bytes(&first);
        all[0] = first;
        for &from in self.order {
            let own = std::mem::take(&mut all[from as usize]);
            for at in self.shape.moves(from) {
                let next = &mut all[self.shape.ends[at] as usize];
                live -= bytes(next);
                carry(&own, at, next)?;
                live += bytes(next);
            }
            self.stop.tick(self.shape.moves(from).len() * (2 + bytes(&own) / 8))?;
            if live > self.memory.bytes() {
                self.memory.resize(live + live / 16)?;
            }
            live -= bytes(&own);
            passed(from, own);
        }
        Ok(())
    }

    fn count_ways(&mut self, passed: impl FnMut(u32, Count)) -> Result<(), Reason> {
        let add = |ways: &Count, _, next: &mut Count| {
            *next += ways;
            Ok(())
        };
        self.forward((Count::ONE, Count::heap_bytes), add, passed)
    }

    pub(super) fn count(mut self) -> Result<Count, Reason> {
        let (goals, mut total) = (&self.shape.goals, Count::ZERO);
        self.count_ways(|state, ways| {
            if goals[state as usize] {
                total += ways;
            }
        })?;
        Ok(total)
    }

    pub(super) fn histogram(mut self) -> Result<BTreeMap<C, Count>, Reason> {
        let shape = self.shape;
        if shape.has_costs() {
            return self.totals(|at| shape.cost_at(at));
        }
        // Lengths are quicker to add as machine words.
        let (mut length, mut cost, mut bars) = (0u32, C::zero(), BTreeMap::new());
        for (next, routes) in self.totals(|_| 1)? {
            cost = (length..next).try_fold(cost, |cost, _| sum(&cost, &C::one()))?;
            length = next;
            bars.insert(cost.clone(), routes);
        }
        Ok(bars)
    }

    fn totals<T: Cost>(&mut self, cost: impl Fn(usize) -> T) -> Result<BTreeMap<T, Count>, Reason> {
        let (shape, mut bars) = (self.shape, BTreeMap::<T, Count>::new());
        let bytes = |bars: &Vec<(T, Count)>| {
            let digits = bars.get(bars.len() / 2).map_or(0, |it| it.1.heap_bytes());
            bars.capacity() * size_of::<(T, Count)>() + bars.len() * digits
        };
        // Bars ascend, so one pass finds those that are there. The others are merged in.
        let carry = |own: &Vec<(T, Count)>, at, next: &mut Vec<(T, Count)>| {
            let (cost, known, mut place) = (cost(at), next.len(), 0);
            next.reserve_exact(own.len().saturating_sub(known));
            for (total, ways) in own {
                let total = sum(total, &cost)?;
                place += next[place..known].iter().take_while(|it| it.0 < total).count();
                match next[..known].get_mut(place).filter(|it| it.0 == total) {
                    Some(same) => same.1 += ways,
                    None => next.push((total, ways.clone())),
                }
            }
            if known > 0 && next.get(known).is_some_and(|it| it.0 < next[known - 1].0) {
                next.sort_by(|a, b| a.0.cmp(&b.0));
            }
            Ok(())
        };
        self.forward((vec![(T::zero(), Count::ONE)], bytes), carry, |state, own| {
            let own = own.into_iter().filter(|_| shape.goals[state as usize]);
            own.for_each(|(total, ways)| *bars.entry(total).or_default() += ways);
        })?;
        Ok(bars)
    }

    /// For each state, the number of ways from it to a goal.
    fn ways_on(&mut self) -> Result<Vec<Count>, Reason> {
        self.memory.grow(self.shape.len() * size_of::<Count>())?;
        let mut ways = vec![Count::ZERO; self.shape.len()];
        for &from in self.order.iter().rev() {
            let ends = &self.shape.ends[self.shape.moves(from)];
            let own = ends.iter().map(|&to| &ways[to as usize]).sum::<Count>()
                + u64::from(self.shape.goals[from as usize]);
            self.stop.tick(ends.len() * (2 + own.heap_bytes() / 8))?;
            if own.heap_bytes() > 0 {
                self.memory.grow(own.heap_bytes())?;
            }
            ways[from as usize] = own;
        }
        Ok(ways)
    }

    /// For each state, the routes that visit it.
    pub(super) fn marginals(mut self) -> Result<Vec<Count>, Reason> {
        let (mut routes, run) = (self.ways_on()?, self.stop.run.clone());
        self.memory.grow(routes[0].heap_bytes() * routes.len() / 2)?;
        self.count_ways(|state, ways| {
            // A product of large numbers may take longer than all the sums between two checks.
            if ways.heap_bytes() < 1 << 10 || run.check().is_ok() {
                routes[state as usize] *= ways;
            }
        })?;
        run.check().map(|()| routes)
    }

    pub(super) fn sample(mut self, samples: usize, seed: u64) -> Result<Vec<Vec<u32>>, Reason> {
        let (ways, mut draws, mut all) = (self.ways_on()?, Draws::new(seed), Vec::new());
        while all.len() < samples && !ways[0].is_zero() {
            let (mut rank, mut route, mut at) = (draws.below(&ways[0]), vec![0], 0);
            while !self.shape.goals[at as usize] {
                for &to in &self.shape.ends[self.shape.moves(at)] {
                    self.stop.tick(4 + rank.heap_bytes() / 4)?;
                    if rank < ways[to as usize] {
                        at = to;
                        break;
                    }
                    rank = rank.minus(&ways[to as usize]);
                }
                route.push(at);
            }
            self.stop.tick(16)?;
            self.memory.grow(48 + 4 * route.len())?;
            all.push(route);
        }
        Ok(all)
    }

    /// With only the moves of the cheapest routes, or of the most costly, and their cost.
    pub(super) fn optimal(mut self, is_longest: bool) -> Result<(Shape<C>, Option<C>), Reason> {
        let shape = self.shape;
        self.memory.grow(shape.len() * size_of::<Option<C>>())?;
        let mut left = Vec::from_iter(shape.goals.iter().map(|it| it.then(C::zero)));
        let by = |left: &[Option<C>], at: usize| {
            left[shape.ends[at] as usize].as_ref().map(|it| sum(it, &shape.cost_at(at))).transpose()
        };
        for &from in self.order.iter().rev() {
            for at in shape.moves(from) {
                self.stop.tick(4)?;
                let both = by(&left, at)?.into_iter().chain(left[from as usize].take());
                left[from as usize] = if is_longest { both.max() } else { both.min() };
            }
        }
        let is_tight =
            |from: u32, at| by(&left, at).is_ok_and(|it| it.is_some() && it == left[from as usize]);
        Ok((shape.kept(is_tight, |_| true, &self.stop.run)?, left.swap_remove(0)))
    }

    /// With only the routes that visit a state that `is_wanted`. No route may have two.
    pub(super) fn through(mut self, is_wanted: impl Fn(u32) -> bool) -> Result<Shape<C>, Reason> {
        let (shape, wanted) =
            (self.shape, Vec::from_iter((0..self.shape.len() as u32).map(is_wanted)));
        // Whether a state is wanted or else leads to one that is, and whether it is wanted or follows one.
        let (mut leads, mut follows) = (wanted.clone(), wanted);
        for (&early, &late) in self.order.iter().zip(self.order.iter().rev()) {
            self.stop.tick(8 + 4 * shape.moves(early).len())?;
            for &to in &shape.ends[shape.moves(early)] {
                follows[to as usize] |= follows[early as usize];
            }
            leads[late as usize] |=
                shape.ends[shape.moves(late)].iter().any(|&to| leads[to as usize]);
        }
        let keeps = |from: u32, at: usize| follows[from as usize] || leads[shape.ends[at] as usize];
        shape.kept(keeps, |goal| follows[goal as usize] && leads[0], &self.stop.run)
    }
}
