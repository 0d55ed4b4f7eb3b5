//! Routes, lazily, with each state's successors asked for once.
//!
//! The search is depth first. A state from which it has failed stays *blocked* until a route is found through
//! one of the states that were in its way, as in Tarjan's listing of cycles, so no route is long in coming.
//!
//! An endless space may swallow a depth-first search, so a *scout* goes breadth first beside it. If that meets a
//! goal while the search is very deep, the listing goes on in rounds, each within twice as many of the scout's
//! states as the last.

use super::Space;
use super::expansion::{Spread, batch_after};
use super::known::{Known, Mark, NEW, Node};
use super::table::NONE;
use crate::{Count, Outcome, Reason, Reservation, Run, Serial, Stopped};

/// A listing is depth first down to here, whatever the scout would find.
const DEEP: usize = 1 << 10;
/// The search for one route is likely to be lost below this depth, and after a cycle at any.
const SHALLOW: usize = 64;
/// The scout has so many states for each move of depth, and one for so many of the search's.
const SHARE: usize = 8;
/// A state that has grown by so many bytes counts as a move deeper, and room is kept for so many times its growth.
const BYTES_FOR_MOVE: usize = 16;
const GROWTH: usize = 16;

struct Frame {
    state: u32,
    tried: u32,
    has_found: bool,
    is_hindered: bool,
    /// Where those start that were blocked below it.
    blocked: usize,
}

/// A listing in rounds.
struct Rounds {
    /// The states of lower ranks are within this round, and were within the last.
    within: usize,
    before: usize,
    /// The numbers of the successors at which the search stood before the first. What precedes that is listed.
    cut: Vec<u32>,
}

struct Lister<P: Space> {
    known: Known<P>,
    route: Vec<Frame>,
    blocked: Vec<u32>,
    /// The depth at which the scout is next sent out.
    deep: usize,
    /// The depth at which a state's size is next looked at, and room for states of the largest.
    measured: usize,
    growth: Reservation,
    rounds: Option<Rounds>,
    /// How many states were kept when the others were last forgotten.
    kept: usize,
    entered: usize,
    has_cycle: bool,
}

impl<P: Space> Lister<P> {
    fn new(space: &P, run: &Run) -> Result<Self, Reason> {
        let (known, route, blocked) = (Known::new(space, run)?, Vec::new(), Vec::new());
        Ok(Self {
            known,
            route,
            blocked,
            deep: DEEP,
            measured: 8,
            growth: run.reserve(0)?,
            rounds: None,
            kept: 0,
            entered: 0,
            has_cycle: false,
        })
    }

    #[inline]
    fn enter(&mut self, setting: (&P, &dyn Spread<P>), state: u32) -> Result<(), Reason> {
        if self.known.nodes[state as usize].start == NONE {
            self.known.expand(setting, &[state])?;
            self.entered += 1;
        }
        self.known.nodes[state as usize].mark = Mark::OnRoute;
        let blocked = self.blocked.len();
        self.route.push(Frame { state, tried: 0, has_found: false, is_hindered: false, blocked });
        Ok(())
    }

    #[inline]
    fn leave(&mut self) {
        let Some(Frame { state, has_found, is_hindered, blocked, .. }) = self.route.pop() else {
            return;
        };
        let nodes = &mut self.known.nodes;
        nodes[state as usize].mark = if has_found {
            self.blocked.drain(blocked..).for_each(|it| nodes[it as usize].mark = Mark::Free);
            Mark::Free
        } else if is_hindered {
            self.blocked.push(state);
            Mark::Blocked
        } else {
            Mark::Dead
        };
        if let Some(parent) = self.route.last_mut() {
            parent.has_found |= has_found;
            parent.is_hindered |= is_hindered;
        }
    }

    /// The goal of the next route. If it `wants_one`, that may be `NONE` for a goal that the scout has met.
    fn next_goal(
        &mut self,
        setting: (&P, &dyn Spread<P>),
        wants_one: bool,
    ) -> Result<Option<u32>, Reason> {
        loop {
            let Some(top) = self.route.last_mut() else {
                if self.next_round(setting)? {
                    continue;
                }
                return Ok(None);
            };
            let Some(&next) = self.known.of(top.state).get(top.tried as usize) else {
                self.leave();
                continue;
            };
            top.tried += 1;
            let Node { mark, rank, start, .. } = self.known.nodes[next as usize];
            if self.known.table.goals[next as usize] {
                top.has_found = true;
                if !self.is_listed() {
                    return Ok(Some(next));
                }
            } else if mark != Mark::Free
                || self.rounds.as_ref().is_some_and(|it| rank as usize >= it.within)
            {
                top.is_hindered |= mark != Mark::Dead;
                self.has_cycle |= mark == Mark::OnRoute;
            } else {
                self.enter(setting, next)?;
                if start == NONE {
                    if self.look_around(setting, wants_one)? {
                        return Ok(Some(NONE));
                    }
                    continue;
                }
            }
            // A state's first expansion has been booked by its successors.
            if start != NONE && !self.known.expander.meter.refuse() {
                self.known.memory.run().check()?;
            }
        }
    }

    /// After a new state: forgets if need be, and gives the scout its share. Returns whether that ends the search.
    #[inline]
    fn look_around(
        &mut self,
        setting: (&P, &dyn Spread<P>),
        wants_one: bool,
    ) -> Result<bool, Reason> {
        let depth = self.route.len();
        if depth >= self.measured {
            self.measured = depth + 1 + depth / 16;
            let growth = self.known.table.growth(setting.0, self.route[depth - 1].state);
            self.growth.resize(self.growth.bytes().max(GROWTH * growth))?;
        }
        let depth = depth.max(self.growth.bytes() / GROWTH / BYTES_FOR_MOVE);
        if self.known.table.len() > 2 * self.kept && self.known.is_full() {
            self.forget(setting.0)?;
        } else if wants_one {
            let lost = depth.saturating_sub(if self.has_cycle { 0 } else { SHALLOW });
            let until = self.entered / SHARE + lost * SHARE;
            if until >= self.known.scouted + batch_after(self.known.scouted) && self.kept == 0 {
                self.known.scout(setting, until, true)?;
                return Ok(self.known.has_goal);
            }
        } else if depth >= self.deep {
            self.deep = 2 * depth;
            self.known.scout(setting, depth * SHARE, true)?;
            if self.known.has_goal {
                let cut = self.route.drain(..).map(|it| it.tried).collect();
                self.rounds = Some(Rounds { within: 0, before: 0, cut });
            }
        }
        Ok(false)
    }

    /// Whether an earlier round, or the search before the first, has listed the route to the last successor.
    fn is_listed(&self) -> bool {
        self.rounds.as_ref().is_some_and(|Rounds { before, cut, .. }| {
            self.route
                .iter()
                .all(|it| (self.known.nodes[it.state as usize].rank as usize) < *before)
                || self.route.iter().map(|it| &it.tried).lt(cut)
        })
    }

    fn next_round(&mut self, setting: (&P, &dyn Spread<P>)) -> Result<bool, Reason> {
        let known = &mut self.known;
        let Some(rounds) = self.rounds.as_mut().filter(|it| it.within < known.queue.len()) else {
            return Ok(false);
        };
        known.scout(setting, 2 * rounds.within, false)?;
        (rounds.before, rounds.within) = (rounds.within, known.scouted);
        known
            .nodes
            .iter_mut()
            .filter(|it| it.mark != Mark::Dead)
            .for_each(|it| it.mark = Mark::Free);
        self.blocked.clear();
        self.enter(setting, 0).map(|()| true)
    }

    /// Keeps only the states of the route, and their successors.
    #[cold]
    fn forget(&mut self, space: &P) -> Result<(), Reason> {
        let fresh = Known::new(space, self.known.memory.run())?;
        let mut old = std::mem::replace(&mut self.known, fresh);
        old.table.memory.resize(0)?;
        let new = &mut self.known;
        for frame in &mut self.route {
            let mut number = |state: u32| {
                let state = old.table.states[state as usize].clone();
                let number = new.table.number(space, (space.hash(&state), state), None)?.0;
                new.nodes.resize(new.table.len(), NEW);
                Ok::<_, Reason>(number)
            };
            let (own, start) = (number(frame.state)?, new.successors.len() as u32);
            for &next in old.of(frame.state) {
                new.successors.push(number(next)?);
            }
            let node = &mut new.nodes[own as usize];
            (node.start, node.end, node.mark) = (start, new.successors.len() as u32, Mark::OnRoute);
            (frame.state, frame.blocked) = (own, 0);
        }
        self.blocked.clear();
        (new.has_recurred, self.kept) = (old.has_recurred, new.table.len());
        Ok(())
    }

    fn route_to(&self, goal: u32) -> Vec<P::State> {
        let all = self.route.iter().map(|it| it.state).chain([goal]);
        all.map(|it| self.known.table.states[it as usize].clone()).collect()
    }
}

/// Some route, and a short one where the search has seen that.
pub(super) fn first<P: Space>(
    setting: (&P, &dyn Spread<P>),
    run: &Run,
) -> Result<Option<Vec<P::State>>, Reason> {
    let mut lister = Lister::new(setting.0, run)?;
    if !lister.known.table.goals[0] {
        lister.enter(setting, 0)?;
        match lister.next_goal(setting, true)? {
            Some(goal) if goal != NONE && !lister.known.has_recurred => {
                return Ok(Some(lister.route_to(goal)));
            }
            Some(_) => {}
            None => return Ok(None),
        }
    }
    Ok(lister.known.shortest())
}

/// The routes of a space, found as they are asked for. If the run stops, the last item is the error.
/// See [`States::solutions`](super::States::solutions).
pub struct Routes<P: Space> {
    space: P,
    run: Run,
    lister: Option<Lister<P>>,
    has_ended: bool,
}

impl<P: Space> Routes<P> {
    pub(super) fn new(space: P, run: &Run) -> Self {
        Self { space, run: run.clone(), lister: None, has_ended: false }
    }

    fn advance(&mut self) -> Result<Option<Vec<P::State>>, Reason> {
        let setting = (&self.space, &Serial(()) as _);
        let lister = match &mut self.lister {
            Some(lister) => lister,
            None => {
                let lister = self.lister.insert(Lister::new(&self.space, &self.run)?);
                if lister.known.table.goals[0] {
                    return Ok(Some(lister.route_to(0)));
                }
                lister.enter(setting, 0)?;
                lister
            }
        };
        if !lister.known.expander.meter.tick(1) {
            self.run.check()?;
        }
        Ok(lister.next_goal(setting, false)?.map(|goal| lister.route_to(goal)))
    }
}

impl<P: Space> Iterator for Routes<P> {
    type Item = Outcome<Vec<P::State>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let next = self.advance().and_then(|next| self.run.confirm().map(|()| next));
        if !matches!(next, Ok(Some(_))) {
            (self.has_ended, self.lister) = (true, None);
        }
        next.map_err(Into::into).transpose()
    }
}

/// The number of routes, one by one.
pub(super) fn count<P: Space>(setting: (&P, &dyn Spread<P>), run: &Run) -> Outcome<Count, Count> {
    let (mut lister, mut count) = (Lister::new(setting.0, run)?, 0);
    let mut all = || {
        lister.enter(setting, 0)?;
        while lister.next_goal(setting, false)?.is_some() {
            count += 1;
        }
        run.confirm()
    };
    all().map(|()| count.into()).map_err(|reason| Stopped { reason, partial: count.into() })
}
