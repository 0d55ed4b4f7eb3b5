//! A search for the covers that cost no more than a ceiling. It refuses a move after which the
//! [prices](super::prices) show that none does.

use std::sync::Arc;

use backtrail::{Decision, Keyed, Problem, Stop};
use backtrail_circuit::tree::Recorded;
use backtrail_solver::Solution;

use super::decisions;
use super::prices::Prices;
use super::search::{Covering, Move};
use super::sparse::Sparse;

/// A search whose moves take options, or leave them out.
pub trait Choosing: Problem {
    fn option(&mut self, m: Self::Move) -> Option<(u32, bool)>;

    fn chosen(&self) -> impl Iterator<Item = u32>;

    /// Makes a move, and may leave out those of the options that are barred. Returns how often to undo it.
    fn make_without(&mut self, m: Self::Move, _: &[u32], _: impl Fn(u32) -> bool) -> Option<usize> {
        self.make(m).then_some(1)
    }
}

impl Choosing for Covering<'_> {
    fn option(&mut self, m: Move) -> Option<(u32, bool)> {
        Some((m.option, m.take))
    }

    fn chosen(&self) -> impl Iterator<Item = u32> {
        self.taken()
    }
}

impl Choosing for Sparse {
    #[inline]
    fn option(&mut self, child: u32) -> Option<(u32, bool)> {
        self.option_of(child)
    }

    fn chosen(&self) -> impl Iterator<Item = u32> {
        self.taken.iter().copied()
    }

    fn make_without(
        &mut self,
        child: u32,
        all: &[u32],
        is_barred: impl Fn(u32) -> bool,
    ) -> Option<usize> {
        Sparse::make_without(self, child, all, is_barred)
    }
}

/// What the moves so far cost, and how far they have raised the bound.
#[derive(Clone, Copy, Debug, Default)]
struct Spent {
    cost: i128,
    rise: i128,
}

#[derive(Clone, Debug)]
pub struct Priced<'a, S> {
    pub search: S,
    prices: &'a Prices,
    pub(crate) ceiling: i128,
    /// For each option, whether some solution lacks it and whether some has it, if that is known.
    pub useful: Option<Arc<[[bool; 2]]>>,
    /// The options that are left out as soon as they cost too much, which changes the tree's order.
    pub(super) watched: Arc<[u32]>,
    /// Whether the last move that was refused was refused for its cost.
    pub is_too_costly: bool,
    /// Whether it refuses a move that ends a cover above the ceiling, which a trace would show as a dead end.
    pub is_explained: bool,
    covered: Vec<u32>,
    now: Spent,
    /// For each move: what was spent before it, its choice, and how often to undo it.
    before: Vec<(Spent, (u32, bool), usize)>,
}

impl<'a, S: Choosing> Priced<'a, S> {
    pub fn new(search: S, (prices, items): (&'a Prices, usize), ceiling: i128) -> Self {
        let (covered, now, before) = (vec![0; items], Spent::default(), Vec::new());
        let mut priced = Self {
            search,
            prices,
            ceiling,
            useful: None,
            watched: Arc::default(),
            is_too_costly: false,
            is_explained: false,
            covered,
            now,
            before,
        };
        priced.restart();
        priced
    }

    /// At the root, which may have taken options already.
    fn restart(&mut self) {
        self.covered.fill(0);
        self.now = Spent::default();
        for option in Vec::from_iter(self.search.chosen()) {
            self.spend((option, true), self.rise((option, true)));
        }
        self.before.clear();
    }

    #[inline]
    pub(super) fn rise(&self, choice: (u32, bool)) -> i128 {
        self.prices.rise(choice, &self.covered)
    }

    /// How far the bound may still rise.
    #[inline]
    pub(super) fn slack(&self) -> i128 {
        self.prices.slack(self.ceiling) - self.now.rise
    }

    pub(super) fn cost(&self) -> i128 {
        self.now.cost
    }

    /// For a choice that is too costly: the cost with it, and the least that a cover would then cost.
    pub fn costs_after(&self, choice @ (option, takes): (u32, bool)) -> [i128; 2] {
        let cost = self.now.cost + if takes { self.prices.costs[option as usize] } else { 0 };
        let bound = self.prices.bound_after(self.now.rise + self.rise(choice));
        // If the prices allow it, it ends a cover.
        [cost, if bound > self.ceiling { bound } else { cost }]
    }

    #[inline]
    fn spend(&mut self, choice @ (option, takes): (u32, bool), rise: i128) {
        self.before.push((self.now, choice, 0));
        self.now.rise += rise;
        if takes {
            self.now.cost += self.prices.costs[option as usize];
            self.prices.loose(option).iter().for_each(|&item| self.covered[item as usize] += 1);
        }
    }
}

impl<S: Choosing> Problem for Priced<'_, S> {
    type Move = S::Move;
    type Moves = S::Moves;
    type Solution = Solution;

    fn moves(&mut self) -> S::Moves {
        self.search.moves()
    }

    #[inline]
    fn make(&mut self, m: S::Move) -> bool {
        let Some(choice @ (option, takes)) = self.search.option(m) else { return false };
        let rise = self.rise(choice);
        let is_useless = |all: &Arc<[[bool; 2]]>| !all[option as usize][usize::from(takes)];
        self.is_too_costly = rise > self.slack() || self.useful.as_ref().is_some_and(is_useless);
        if self.is_too_costly {
            return false;
        }
        self.spend(choice, rise);
        let (slack, Self { search, prices, covered, watched, .. }) = (self.slack(), &mut *self);
        let has_risen = rise > 0 || takes && !prices.loose(option).is_empty();
        let is_barred = |other| prices.rise((other, true), covered) > slack;
        let steps = search.make_without(m, if has_risen { watched } else { &[] }, is_barred);
        match (steps, self.before.last_mut()) {
            (Some(steps), Some(last)) => last.2 = steps,
            _ => self.undo(m),
        }
        if self.is_explained && steps.is_some() && self.search.is_solution() && !self.is_solution()
        {
            self.undo(m);
            self.is_too_costly = true;
        }
        steps.is_some() && !self.is_too_costly
    }

    #[inline]
    fn undo(&mut self, m: S::Move) {
        let Some((before, (option, takes), steps)) = self.before.pop() else { return };
        (0..steps).for_each(|_| self.search.undo(m));
        self.now = before;
        let items = if takes { self.prices.loose(option) } else { &[] };
        items.iter().for_each(|&item| self.covered[item as usize] -= 1);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution() && self.now.cost <= self.ceiling
    }

    fn solution(&self) -> Solution {
        let mut options: Solution = self.search.chosen().map(i64::from).collect();
        options.sort_unstable();
        options
    }

    fn attach(&mut self, stop: Stop) {
        self.search.attach(stop);
    }

    fn decision_of(&mut self, m: S::Move) -> Option<Decision> {
        self.search.decision_of(m).or_else(|| self.search.option(m).map(decisions::of))
    }

    fn assume(&mut self, assumed: &[Decision]) -> bool {
        let can_assume = self.search.assume(assumed);
        self.restart();
        can_assume
    }
}

impl Keyed for Priced<'_, Sparse> {
    fn key(&self, key: &mut Vec<u64>) {
        let start = key.len();
        Recorded::key(&self.search, key);
        if key.len() > start {
            key.extend([self.now.cost as u64, (self.now.cost >> 64) as u64]);
        }
    }
}

impl Recorded for Priced<'_, Sparse> {
    fn key(&self, key: &mut Vec<u64>) {
        Keyed::key(self, key);
    }

    fn label(&mut self, child: u32) -> Option<u32> {
        self.search.label(child)
    }
}
