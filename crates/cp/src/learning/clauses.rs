//! Clauses, with two watched literals each, and the forgetting of learnt ones.
//!
//! A clause lies in one arena as two words of header and then its literals. No two of them are on one
//! side, and the first is the one that it implies. A clause of two lives in its watches alone.

use std::ops::Range;

use super::literal::{Literal, Side};
use super::trail::{Implied, NONE, Reason, Trail};

const HEADER: usize = 2;
/// A side with this many watches has them sorted by their bounds, into this many buckets at most.
const CROWDED: usize = 16;
const BUCKETS: i64 = 64;
/// A learnt clause over so few levels is kept for good, or for as long as it is used now and then.
const CORE_GLUE: u32 = 2;
const USEFUL_GLUE: u32 = 6;

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// The clause is looked at when this comes to hold, unless `blocker` holds.
    trigger: Literal,
    blocker: Literal,
    /// `NONE` if it has only those two literals.
    clause: u32,
}

/// The watches of one side, so that a small step of a wide variable looks at few of them.
#[derive(Clone, Debug, Default)]
struct Watches {
    few: Vec<Watch>,
    many: Option<Box<Buckets>>,
}

#[derive(Clone, Debug)]
struct Buckets {
    base: Literal,
    shift: u32,
    lists: Vec<Vec<Watch>>,
}

impl Buckets {
    #[inline]
    fn place(&self, literal: u64) -> usize {
        (literal.saturating_sub(self.base.0) >> self.shift).min(self.lists.len() as u64 - 1)
            as usize
    }
}

impl Watches {
    #[inline(always)]
    fn push(&mut self, watch: Watch, trail: &Trail) {
        if let Some(buckets) = &mut self.many {
            let place = buckets.place(watch.trigger.0);
            return buckets.lists[place].push(watch);
        }
        self.few.push(watch);
        if self.few.len() == CROWDED {
            self.spread(watch.trigger.side(), trail);
        }
    }

    #[cold]
    fn spread(&mut self, side: Side, trail: &Trail) {
        let low = trail.root_lower(side);
        let steps = -trail.root_lower(-side) - low;
        if steps > 1 {
            let shift = (0..).find(|shift| (steps - 1) >> shift < BUCKETS).unwrap_or(0);
            let lists = vec![Vec::new(); ((steps - 1) >> shift) as usize + 1];
            self.many = Some(Box::new(Buckets { base: side.at_least(low + 1), shift, lists }));
            std::mem::take(&mut self.few).into_iter().for_each(|watch| self.push(watch, trail));
        }
    }

    #[inline(always)]
    fn list(&mut self, place: usize) -> &mut Vec<Watch> {
        self.many.as_mut().map_or(&mut self.few, |buckets| &mut buckets.lists[place])
    }

    /// The lists that hold the triggers after `old`, up to `new`.
    #[inline(always)]
    fn places(&self, old: u64, new: u64) -> Range<usize> {
        self.many.as_ref().map_or(0..1, |buckets| buckets.place(old + 1)..buckets.place(new) + 1)
    }
}

/// The second word of a header. The first has the length, and where the last look for a watch ended.
#[derive(Clone, Copy)]
struct Standing {
    /// The number of levels among its literals; 0 for a clause of the model.
    glue: u32,
    /// The count of conflicts when it was last used.
    used: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clauses {
    arena: Vec<Literal>,
    watches: Vec<Watches>,
    /// How many have been added.
    count: usize,
}

fn pair(high: u32, low: u32) -> Literal {
    Literal(u64::from(high) << 32 | u64::from(low))
}

impl Clauses {
    pub(super) fn grow(&mut self, variables: usize) {
        self.watches.resize_with(2 * variables, Watches::default);
    }

    /// About the work of one pass over them.
    pub(super) fn size(&self) -> usize {
        self.arena.len() + 2 * self.count + self.watches.len()
    }

    pub(super) fn bytes(&self) -> usize {
        8 * self.arena.capacity()
            + 3 * size_of::<Watch>() * self.count
            + size_of::<Watches>() * self.watches.len()
    }

    pub(super) fn literals(&self, clause: u32) -> &[Literal] {
        let length = self.arena[clause as usize].0 as u32 as usize;
        &self.arena[clause as usize + HEADER..][..length]
    }

    fn standing(&self, clause: u32) -> Standing {
        let word = self.arena[clause as usize + 1].0;
        Standing { glue: (word >> 32) as u32, used: word as u32 }
    }

    /// Adds a clause of two literals or more, and returns the reason that it gives for the first.
    pub(super) fn add(&mut self, all: &[Literal], glue: u32, now: u32, trail: &Trail) -> Reason {
        let clause = if all.len() == 2 { NONE } else { self.arena.len() as u32 };
        self.count += 1;
        for (own, blocker) in [(all[0], all[1]), (all[1], all[0])] {
            let watch = Watch { trigger: !own, blocker, clause };
            self.watches[watch.trigger.side().index()].push(watch, trail);
        }
        if clause == NONE {
            return Reason::Literal(!all[1]);
        }
        self.arena.extend([pair(2, all.len() as u32), pair(glue, now)]);
        self.arena.extend(all);
        Reason::Clause(clause)
    }

    /// Notes that a clause took part in a conflict. `glue` counts its levels anew, if that may matter.
    #[inline]
    pub(super) fn touch(&mut self, clause: u32, now: u32, glue: impl FnOnce(&[Literal]) -> u32) {
        let old = self.standing(clause).glue;
        if old > CORE_GLUE {
            let new = if old <= 30 { glue(self.literals(clause)).clamp(1, old) } else { old };
            self.arena[clause as usize + 1] = pair(new, now);
        }
    }

    /// Visits the clauses that watch a literal which this change has made fail.
    #[inline(always)]
    pub(super) fn propagate(&mut self, old: Literal, new: Literal, trail: &mut Trail) -> Implied {
        let side = new.side().index();
        for place in self.watches[side].places(old.0, new.0) {
            let list = self.watches[side].list(place);
            if !list.is_empty() {
                let mut list = std::mem::take(list);
                let visited = self.visit(&mut list, old, new, trail);
                *self.watches[side].list(place) = list;
                visited?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn visit(
        &mut self,
        list: &mut Vec<Watch>,
        old: Literal,
        new: Literal,
        trail: &mut Trail,
    ) -> Implied {
        let (mut kept, mut read, mut outcome) = (0, 0, Ok(()));
        trail.work += 2 + list.len() as u64;
        while let Some(&(mut watch)) = list.get(read) {
            read += 1;
            if watch.trigger <= old || watch.trigger > new || trail.holds(watch.blocker) {
            } else if watch.clause == NONE {
                outcome = trail.set(watch.blocker, Reason::Literal(watch.trigger));
            } else {
                let (header, rest) = self.arena[watch.clause as usize..].split_at_mut(HEADER);
                let (start, length) = ((header[0].0 >> 32) as usize, header[0].0 as u32);
                let (literals, failed) = (&mut rest[..length as usize], !watch.trigger);
                let other = Literal(literals[0].0 ^ literals[1].0 ^ failed.0);
                watch.blocker = other;
                trail.work += 4;
                if !trail.holds(other) {
                    let is_left = |literal: &Literal| !trail.fails(*literal);
                    let found = literals[start..].iter().position(is_left).map(|at| start + at);
                    let found =
                        found.or_else(|| Some(2 + literals[2..start].iter().position(is_left)?));
                    literals[0] = other;
                    if let Some(at) = found {
                        header[0] = pair(at as u32, length);
                        (literals[1], literals[at]) = (literals[at], failed);
                        watch.trigger = !literals[1];
                        self.watches[watch.trigger.side().index()].push(watch, trail);
                        trail.work += 3;
                        continue;
                    }
                    literals[1] = failed;
                    trail.work += u64::from(length / 2);
                    outcome = trail.set(other, Reason::Clause(watch.clause));
                }
            }
            list[kept] = watch;
            kept += 1;
            if outcome.is_err() {
                break;
            }
        }
        list.drain(kept..read);
        outcome
    }

    /// At the root's fixed point, forgets what holds there, and the less useful half of the learnt
    /// clauses. One is recent if it was used in the last `span` conflicts.
    pub(super) fn reduce(&mut self, now: u32, span: u32, trail: &mut Trail) {
        trail.work += 2 * self.size() as u64;
        let next = |&at: &usize| Some(at + HEADER + self.arena.get(at)?.0 as u32 as usize);
        let all = std::iter::successors(Some(0), next).take_while(|&at| at < self.arena.len());
        let all = all.map(|at| at as u32);
        let is_kept = |&clause: &u32| {
            let Standing { glue, used } = self.standing(clause);
            glue <= CORE_GLUE || (glue <= USEFUL_GLUE && now.wrapping_sub(used) < 3 * span)
        };
        let (mut kept, mut others): (Vec<_>, Vec<_>) = all.partition(is_kept);
        others.sort_by_key(|&clause| now.wrapping_sub(self.standing(clause).used));
        kept.extend(&others[..others.len() / 2]);
        kept.sort_unstable();

        self.count = 0;
        for watches in &mut self.watches {
            for place in watches.places(0, u64::MAX) {
                let list = watches.list(place);
                list.retain(|it| it.clause == NONE && trail.is_open(it.trigger));
                self.count += list.len();
            }
        }
        self.count /= 2;
        let old = Self { arena: std::mem::take(&mut self.arena), ..Self::default() };
        self.arena.reserve(old.arena.len());
        let mut open = Vec::new();
        for clause in kept {
            let literals = old.literals(clause);
            if !literals.iter().any(|&literal| trail.holds(literal)) {
                open.clear();
                open.extend(literals.iter().filter(|&&literal| !trail.fails(literal)));
                let Standing { glue, used } = old.standing(clause);
                self.add(&open, glue, used, trail);
            }
        }
    }
}
