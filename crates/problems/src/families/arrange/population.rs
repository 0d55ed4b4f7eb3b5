//! All the arrangements at once, by formulas on the items that restrictions leave.

use backtrail::{Count, Decision, Outcome, Reservation, Run};
use backtrail_circuit::{Draws, Histogram, Tally, gathered};
use backtrail_solver::variables::Variable;
use backtrail_solver::{Solution, StopCheck};

use super::{Arrangements, Shape, formula};
use crate::family::{Offered, Population};

#[derive(Clone)]
pub(super) struct Rest<'a> {
    family: &'a Arrangements,
    /// For each kind: the copies that are taken, and how many more may be.
    taken: Vec<usize>,
    left: Vec<usize>,
    /// For each position of a permutation, its kind if that is fixed.
    placed: Vec<Option<usize>>,
    is_impossible: bool,
}

impl<'a> Rest<'a> {
    /// `None` if an item is barred from a position, for which there is no formula.
    pub(super) fn new(family: &'a Arrangements, within: &[(Decision, bool)]) -> Option<Self> {
        let (left, items) = (family.items.copies().to_vec(), family.items.len());
        let positions = if let Shape::Permutations(k) = family.shape { k.min(items) } else { 0 };
        let (taken, placed) = (vec![0; left.len()], vec![None; positions]);
        let mut rest = Self { family, taken, left, placed, is_impossible: false };
        for &(decision, holds) in within {
            let low = decision.low as usize;
            match (Variable::of(decision), holds) {
                (Variable::Entry(at), true) => rest.place(at, low),
                (Variable::Entry(_), false) => return None,
                (Variable::Copies(kind), true) => {
                    rest.take(kind, low.saturating_sub(rest.taken[kind]))
                }
                (Variable::Copies(kind), false) => {
                    rest.is_impossible |= rest.taken[kind] >= low;
                    rest.left[kind] =
                        rest.left[kind].min((low - 1).saturating_sub(rest.taken[kind]));
                }
            }
        }
        Some(rest)
    }

    fn take(&mut self, kind: usize, copies: usize) {
        self.is_impossible |= copies > self.left[kind];
        self.left[kind] = self.left[kind].saturating_sub(copies);
        self.taken[kind] += copies;
    }

    fn place(&mut self, at: usize, kind: usize) {
        match self.placed[at].replace(kind) {
            Some(earlier) => self.is_impossible |= earlier != kind,
            None => self.take(kind, 1),
        }
    }

    fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut changed = self.clone();
        change(&mut changed);
        changed
    }

    /// The ways to have this shape in all.
    fn ways_of(&self, shape: Shape, run: &Run) -> Outcome<Count> {
        let left: Vec<_> = self.left.iter().copied().filter(|&copies| copies > 0).collect();
        let more =
            |k: usize| k.checked_sub(self.taken.iter().sum()).filter(|&k| k <= left.iter().sum());
        let rest = match shape {
            Shape::Permutations(k) => more(k).map(Shape::Permutations),
            Shape::Combinations(k) => more(k).map(Shape::Combinations),
            Shape::Subsets => Some(Shape::Subsets),
        };
        run.check()?;
        rest.filter(|_| !self.is_impossible)
            .map_or(Ok(Count::ZERO), |rest| formula::count(&left, rest, run))
    }

    fn ways(&self, run: &Run) -> Outcome<Count> {
        self.ways_of(self.family.shape, run)
    }

    /// Some arrangement, of which there must be one. It is uniform unless it has only some of items that repeat.
    pub(super) fn shuffled(&self, draws: &mut Draws) -> Solution {
        let each = |copies: &[usize]| -> Solution {
            (0..)
                .zip(copies)
                .flat_map(|(kind, &copies)| std::iter::repeat_n(kind, copies))
                .collect()
        };
        let (mut more, mut taken) = (each(&self.left), each(&self.taken));
        draws.shuffle(&mut more);
        match self.family.shape {
            Shape::Permutations(_) => {
                return self
                    .placed
                    .iter()
                    .filter_map(|at| at.map(|it| it as i64).or_else(|| more.pop()))
                    .collect();
            }
            Shape::Combinations(k) => more.truncate(k - taken.len()),
            Shape::Subsets => {
                more = each(&Vec::from_iter(self.left.iter().map(|&it| draws.index(it + 1))))
            }
        }
        taken.extend(more);
        taken.sort_unstable();
        taken
    }

    /// Of several ways on, one with a chance in proportion to its arrangements.
    fn choose(
        &self,
        all: impl Iterator<Item = Self>,
        draws: &mut Draws,
        run: &Run,
    ) -> Outcome<Self> {
        let mut rank = draws.below(&self.ways(run)?);
        for own in all {
            let ways = own.ways(run)?;
            if rank < ways {
                return Ok(own);
            }
            rank = rank.minus(&ways);
        }
        unreachable!("the ways add up")
    }

    fn uniform(&self, draws: &mut Draws, run: &Run) -> Outcome<Solution> {
        let (kinds, mut rest) = (0..self.left.len(), self.clone());
        match self.family.shape {
            Shape::Subsets => {}
            _ if self.left.iter().all(|&copies| copies <= 1) => {}
            Shape::Permutations(k) if k == self.family.items.len() => {}
            Shape::Permutations(_) => {
                for at in (0..self.placed.len()).filter(|&at| self.placed[at].is_none()) {
                    rest = rest.choose(
                        kinds.clone().map(|kind| rest.with(|it| it.place(at, kind))),
                        draws,
                        run,
                    )?;
                }
            }
            Shape::Combinations(_) => {
                for kind in kinds {
                    let exactly = |copies| {
                        rest.with(|it| {
                            it.take(kind, copies);
                            it.left[kind] = 0;
                        })
                    };
                    rest = rest.choose((0..=rest.left[kind]).map(exactly), draws, run)?;
                }
            }
        }
        run.check()?;
        Ok(rest.shuffled(draws))
    }
}

impl Population for Rest<'_> {
    fn name(&self) -> &'static str {
        "formula"
    }

    fn count(&self, run: &Run) -> Offered<Count> {
        self.ways(run).map(Some)
    }

    /// Kinds with as many copies left are alike, and so are open positions.
    fn marginals(&self, run: &Run) -> Offered<Tally> {
        let (total, mut known, mut counts) =
            (self.ways(run)?, std::collections::HashMap::new(), Vec::new());
        let (mut memory, mut stop) = (Reservation::empty(run), StopCheck::new(run));
        for decision in crate::family::Presentation::decisions(self.family) {
            stop.tick(4)?;
            let (kind, more) = match Variable::of(decision) {
                Variable::Entry(at) => match self.placed[at] {
                    Some(own) if own != decision.low as usize => continue,
                    placed => (decision.low as usize, usize::from(placed.is_none())),
                },
                Variable::Copies(kind) => {
                    (kind, (decision.low as usize).saturating_sub(self.taken[kind]))
                }
            };
            let count = match known.get(&(self.left[kind], more)) {
                Some(count) => Count::clone(count),
                None => self.with(|it| it.take(kind, more)).ways(run)?,
            };
            let words = count.to_words().len();
            stop.add(16 + 2 * words);
            memory.grow(2 * size_of::<(Decision, Count)>() + 8 * words)?;
            known.insert((self.left[kind], more), count.clone());
            counts.push((decision, count));
        }
        Ok(Some((total, counts)))
    }

    fn histogram(&self, run: &Run) -> Offered<Histogram> {
        if let Some(k) = self.family.shape.length() {
            return Ok(Some(Histogram::of(k as i128, self.ways(run)?)));
        }
        let mut memory = Reservation::empty(run);
        let bar = |k| {
            let ways = self.ways_of(Shape::Combinations(k), run)?;
            memory.grow(64 + 8 * ways.to_words().len())?;
            Ok((k as i128, ways))
        };
        (0..=self.family.items.len()).map(bar).collect::<Outcome<_>>().map(Some)
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        let samples = if self.ways(run)?.is_zero() { 0 } else { samples };
        gathered((0..samples).map(|_| self.uniform(draws, run)), run).map(Some)
    }
}
