//! Witnesses and optima by components and cached states.
//!
//! It is the count with other values summed: a component's value is its best score, and the number of
//! ways to that, up to a cap. Without an objective every score is 0, and the search of a component ends
//! at the cap. A branch is dropped if its bound cannot match the component's best, so each value is
//! exact and serves wherever the state recurs. The cache also keeps the best branch, to be followed for
//! a witness.

use std::ops::Range;

use backtrail::{Count, Memo, Outcome};
use backtrail_solver::Solution;
use backtrail_solver::cache_policy::{CachePolicy, Size};

use super::components::Components;
use super::definitions::Gains;
use super::order::CountOrder;
use super::{components, definitions};
use crate::propagation::halls::HallSets;
use crate::propagation::solver::Solver;
use crate::propagation::store::{Mark, Var, is_single};
use crate::search::branching::{Branch, Branches, ValueChoice, fixed_prefix};
use crate::search::depth_first;

/// The work of a look at a component, for each of its variables and besides.
const LOOK_PER_VARIABLE: u64 = 4;
const LOOK: u64 = 32;
/// Scores stay below this, so that none overflows.
const LARGEST_SCORE: i128 = 1 << 61;
const NO_BRANCH: u16 = u16::MAX;

/// The best score of some solutions, and how many have it. It means nothing if there are none.
#[derive(Clone, Debug, Default)]
pub struct Value {
    score: i64,
    pub ways: Count,
    /// The numbers of the first two branches that lead to it.
    branches: [u16; 2],
}

impl Value {
    fn of(score: i64, ways: Count) -> Self {
        Self { score, ways, branches: [NO_BRANCH; 2] }
    }

    /// As a count for the memo, in which 0 means no solution. Only a capped one keeps its branches.
    fn packed(&self, is_capped: bool) -> Count {
        let [first, second] = self.branches.map(u64::from);
        match self.ways.to_u64() {
            Some(0) => Count::ZERO,
            Some(ways) if is_capped => {
                Count::from_words(&[self.score as u64, ways << 32 | second << 16 | first])
            }
            Some(ways) => Count::from_words(&[self.score as u64, ways]),
            None => Count::from_words(&[&[self.score as u64], &self.ways.to_words()[..]].concat()),
        }
    }

    fn unpacked(packed: &Count, is_capped: bool) -> Self {
        match packed.to_u128().map(|both| (both as i64, (both >> 64) as u64)) {
            Some((score, rest)) if is_capped => Self {
                score,
                ways: (rest >> 32).into(),
                branches: [rest as u16, (rest >> 16) as u16],
            },
            Some((score, ways)) => Self::of(score, ways.into()),
            None => {
                let words = packed.to_words();
                Self::of(words[0] as i64, Count::from_words(&words[1..]))
            }
        }
    }
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "nearly every frame is the large one")]
enum Frame {
    Best(Branching),
    /// The sum of the scores of some of [`Components::spans`], of which those from `next` are to come.
    Product {
        spans: Range<usize>,
        next: usize,
        total: Value,
    },
}

/// The best over the branches on one variable of a component.
#[derive(Clone)]
struct Branching {
    component: Range<usize>,
    branches: Branches,
    mark: Mark,
    best: Value,
    /// The most that it could score, and the ways that are enough.
    bound: i64,
    cap: Option<u64>,
    /// How many branches were tried, and what the last gained by the variables that it fixed.
    tried: u16,
    gain: i64,
    /// Where its key starts, if it was looked up.
    key: Option<usize>,
    size: Size,
    since: u64,
}

impl Branching {
    /// Whether a branch that scores at most `bound` could add anything.
    fn can_use(&self, bound: i64) -> bool {
        let is_full = self.cap.is_some_and(|cap| self.best.ways == cap);
        self.best.ways.is_zero()
            || bound > self.best.score
            || (bound == self.best.score && !is_full)
    }

    fn add(&mut self, below: Value) {
        let (score, branch) = (self.gain + below.score, self.tried - 1);
        if below.ways.is_zero() {
            return;
        } else if self.best.ways.is_zero() || score > self.best.score {
            self.best = Value { score, ways: below.ways, branches: [branch, NO_BRANCH] };
        } else if score == self.best.score && self.cap != Some(1) {
            self.best.ways += below.ways;
            self.best.branches[1] = self.best.branches[1].min(branch);
        }
        self.best.ways = capped(std::mem::take(&mut self.best.ways), self.cap);
    }
}

fn capped(ways: Count, cap: Option<u64>) -> Count {
    cap.map(Count::from).into_iter().fold(ways, Count::min)
}

/// Clones share the memo.
#[derive(Clone)]
pub struct Optimiser<'a> {
    solver: Solver<'a>,
    order: &'a CountOrder,
    /// Empty if there is no objective.
    gains: Vec<i64>,
    constant: i64,
    cap: Option<u64>,
    /// The root as it was given, and with the definitions set aside.
    given: Mark,
    root: Mark,
    memo: Memo,
    components: Components,
    policy: CachePolicy,
    frames: Vec<Frame>,
    keys: Vec<u64>,
    /// The question: its assumptions, its open variables, and the score of the others.
    assumed: Vec<Branch>,
    all: Range<usize>,
    fixed_score: i64,
    /// The value of the last frame that ended, or of the question once none is left.
    returned: Option<Value>,
}

impl<'a> Optimiser<'a> {
    /// `cap` is how many optimal solutions are enough: 1, 2, or `None` to count all. The result is
    /// `None` if the scores are too large.
    pub fn new(mut solver: Solver<'a>, order: &'a CountOrder, cap: Option<u64>) -> Option<Self> {
        solver.use_hall_sets(HallSets::Checked, true);
        let given = solver.store.mark();
        let Gains { constant, weights } = definitions::set_aside(
            solver.network,
            &mut solver.store,
            &order.defined,
            order.objective,
        );
        let reach = (0..).zip(&weights).fold(constant.abs(), |reach, (var, weight)| {
            let (low, high) = solver.store.bounds(var);
            reach.saturating_add(weight.abs().saturating_mul(low.abs().max(high.abs()).max(1)))
        });
        (reach < LARGEST_SCORE).then(|| Self {
            order,
            gains: weights.into_iter().map(|weight| weight as i64).collect(),
            constant: constant as i64,
            cap,
            given,
            root: solver.store.mark(),
            memo: Memo::new(solver.allowance.meter.run()),
            components: Components::new(solver.network),
            policy: CachePolicy::new(),
            frames: Vec::new(),
            keys: Vec::new(),
            assumed: Vec::new(),
            all: 0..0,
            fixed_score: 0,
            returned: None,
            solver,
        })
    }

    /// Whether the objective is a sum over several variables, and not one that it must branch on.
    pub fn has_summed_objective(&self) -> bool {
        self.solver
            .network
            .objective
            .is_some_and(|(var, _)| self.gains.get(var as usize) == Some(&0))
    }

    pub fn is_linear(&self) -> bool {
        self.order.is_linear
    }

    pub fn is_merging(&self) -> bool {
        self.order.is_linear || self.policy.pays()
    }

    pub fn work(&self) -> u64 {
        self.solver.work
    }

    /// The objective of a value of the whole question.
    pub fn objective(&self, value: &Value) -> i64 {
        let maximize = self.solver.network.objective.is_some_and(|(_, maximize)| maximize);
        (self.fixed_score + value.score) * if maximize { 1 } else { -1 }
    }

    /// Starts on the solutions within `assumed`. What is assumed of a variable that was set aside is
    /// ignored, so there may be more than were asked for.
    pub fn ask(&mut self, assumed: impl IntoIterator<Item = Branch>) {
        self.solver.store.undo(self.root);
        self.frames.clear();
        self.keys.clear();
        let is_defined = |var| self.solver.store.is_fixed(var) && self.order.defined.contains(&var);
        self.assumed = assumed.into_iter().filter(|branch| !is_defined(branch.var())).collect();
        if !self.assumed.iter().all(|&branch| self.solver.take(branch).is_ok()) {
            self.returned = Some(Value::default());
            return;
        }
        let store = &self.solver.store;
        let fixed = (0..).zip(&self.gains).filter(|&(var, _)| store.is_fixed(var));
        self.fixed_score =
            self.constant + fixed.map(|(var, gain)| gain * store.min(var) as i64).sum::<i64>();
        self.all = self.components.begin(store, &self.order.order);
        self.solver.work += LOOK + store.variables() as u64;
        self.returned = self.enter(self.all.clone(), false);
    }

    /// The value of the question, unless that takes over `work` more.
    pub fn resume(&mut self, work: u64) -> Outcome<Option<Value>> {
        let until = self.solver.work.saturating_add(work);
        while !self.frames.is_empty() && self.solver.work < until && !self.solver.scratch.stopped {
            self.step();
        }
        self.solver.confirm()?;
        Ok(self.returned.clone().filter(|_| self.frames.is_empty()))
    }

    /// An optimal solution of a capped question that has one; or a `second`, if it has two.
    pub fn witness(&mut self, mut second: bool) -> Outcome<Solution> {
        let (mark, mut made) = (self.solver.store.mark(), self.assumed.clone());
        let mut waiting = vec![self.components.begin(&self.solver.store, &self.order.order)];
        while let Some(span) = waiting.pop() {
            let Some((component, size)) = self.open(span) else { continue };
            self.keys.clear();
            self.components.key(
                &self.solver,
                (&self.order.order, None),
                component.clone(),
                &mut self.keys,
            );
            let value = match self.memo.get(&self.keys) {
                Some(known) => Value::unpacked(&known, true),
                None => {
                    if let Some(spans) =
                        self.components.split(&self.solver, component.clone(), size)
                    {
                        waiting.extend_from_slice(&self.components.spans[spans]);
                        continue;
                    }
                    self.push(component.clone(), Size::of(size as u32), None);
                    self.returned = None;
                    self.resume(u64::MAX)?.unwrap_or_default()
                }
            };
            let deviates = second && value.branches[1] != NO_BRANCH;
            second &= !deviates;
            let branch =
                self.branches(&component).nth(value.branches[usize::from(deviates)].into());
            made.extend(branch);
            self.follow(branch)?;
            waiting.push(component);
        }

        // The same moves once more, with the definitions awake, fix what was set aside.
        self.solver.store.undo(mark);
        let sliced = self.solver.store.clone();
        self.solver.store.undo(self.given);
        made.into_iter().try_for_each(|branch| self.follow(Some(branch)))?;
        let solution = depth_first::outputs(&self.solver);
        self.solver.store = sliced;
        Ok(solution)
    }

    fn follow(&mut self, branch: Option<Branch>) -> Outcome<()> {
        let fits = branch.is_some_and(|branch| self.solver.take(branch).is_ok());
        self.solver.confirm()?;
        assert!(fits, "a branch that leads to a solution is accepted");
        Ok(())
    }

    /// A span from its first open variable on, and how many are open.
    #[inline]
    fn open(&self, span: Range<usize>) -> Option<(Range<usize>, usize)> {
        let (store, variables) = (&self.solver.store, &self.components.lists[span.clone()]);
        let fixed = fixed_prefix(store, variables);
        let size = variables[fixed..].iter().filter(|&&var| !store.is_fixed(var)).count();
        (size > 0).then_some((span.start + fixed..span.end, size))
    }

    /// The most that the open variables of a span can score.
    fn bound(&self, span: &Range<usize>) -> i64 {
        let (store, all) = (&self.solver.store, &self.components.lists[span.clone()]);
        let most = |&var: &Var| match self.gains[var as usize] {
            gain if gain == 0 || store.is_fixed(var) => 0,
            gain @ 1.. => gain * store.bounds(var).1 as i64,
            gain => gain * store.min(var) as i64,
        };
        if self.gains.is_empty() { 0 } else { all.iter().map(most).sum() }
    }

    /// The better values come first.
    fn branches(&self, component: &Range<usize>) -> Branches {
        let (store, order) = (&self.solver.store, &self.order.order);
        let candidates = &self.components.lists[component.clone()];
        let rule = order.rule(candidates[0]);
        let var = order.choose(store, candidates, rule.variable);
        let choice = match self.gains.get(var as usize).unwrap_or(&0) {
            0 => rule.value,
            1.. => ValueChoice::Descending,
            _ => ValueChoice::Ascending,
        };
        Branches::new(store, var, choice)
    }

    /// One way to fill in variables that are no outputs is enough. Outputs come first in the order.
    fn cap_of(&self, component: &Range<usize>) -> Option<u64> {
        if self.solver.network.is_output(self.components.lists[component.start]) {
            self.cap
        } else {
            Some(1)
        }
    }

    /// Gives the value of the variables in a span at once, or pushes a frame that will.
    fn enter(&mut self, span: Range<usize>, is_connected: bool) -> Option<Value> {
        self.solver.work += span.len() as u64 / 2;
        let Some((component, size)) = self.open(span) else {
            return Some(Value::of(0, Count::ONE));
        };
        let first = self.components.lists[component.start];
        if size == 1 && components::is_unconstrained(&self.solver, first) {
            let is_tied = self.gains.get(first as usize).is_none_or(|&gain| gain == 0);
            let ways = Count::from_u128(if is_tied { self.solver.store.size(first) } else { 1 });
            return Some(Value::of(self.bound(&component), capped(ways, self.cap_of(&component))));
        }

        let (class, mut key) = (Size::of(size as u32), None);
        let is_scored = !self.gains.is_empty();
        if is_scored || is_connected || self.order.is_linear || self.policy.consults(class) {
            self.solver.work += LOOK + LOOK_PER_VARIABLE * size as u64;
            if !is_connected
                && let Some(spans) = self.components.split(&self.solver, component.clone(), size)
            {
                self.policy.charge(class, super::PRICE, true);
                let total = Value::of(0, Count::ONE);
                self.frames.push(Frame::Product { next: spans.start, spans, total });
                return None;
            }
            // A renaming of values keeps that there is no solution, but not which branch is best.
            let (start, symmetry) =
                (self.keys.len(), self.order.symmetry.as_ref().filter(|_| !is_scored));
            self.components.key(
                &self.solver,
                (&self.order.order, symmetry),
                component.clone(),
                &mut self.keys,
            );
            let known = self.memo.get(&self.keys[start..]);
            self.policy.looked(class, super::PRICE, known.is_some());
            if let Some(known) = known {
                self.keys.truncate(start);
                return Some(Value::unpacked(&known, self.cap.is_some()));
            }
            key = Some(start);
        }
        self.push(component, class, key);
        None
    }

    fn push(&mut self, component: Range<usize>, size: Size, key: Option<usize>) {
        let frame = Branching {
            branches: self.branches(&component),
            bound: self.bound(&component),
            cap: self.cap_of(&component),
            component,
            mark: self.solver.store.mark(),
            best: Value::default(),
            tried: 0,
            gain: 0,
            key,
            size,
            since: self.policy.nodes,
        };
        self.frames.push(Frame::Best(frame));
        let frames = self.frames.capacity() * size_of::<Frame>();
        self.solver.other_bytes = frames + self.components.bytes() + 8 * self.keys.capacity();
    }

    /// Takes the last frame's next branch or component, or ends it.
    fn step(&mut self) {
        let returned = self.returned.take();
        match self.frames.pop() {
            None => {}
            Some(Frame::Product { spans, next, mut total }) => {
                if let Some(part) = returned {
                    total = Value::of(
                        total.score + part.score,
                        capped(total.ways * part.ways, self.cap),
                    );
                }
                if next < spans.end && !total.ways.is_zero() {
                    self.frames.push(Frame::Product { spans, next: next + 1, total });
                    self.returned = self.enter(self.components.spans[next].clone(), true);
                } else {
                    self.components.release(spans);
                    self.returned = Some(total);
                }
            }
            Some(Frame::Best(mut frame)) => {
                returned.into_iter().for_each(|below| frame.add(below));
                self.solver.store.undo(frame.mark);
                let Some(branch) = frame.branches.next().filter(|_| frame.can_use(frame.bound))
                else {
                    return self.close(frame);
                };
                (frame.tried, self.policy.nodes) = (frame.tried + 1, self.policy.nodes + 1);
                let mut is_accepted = self.solver.take(branch).is_ok();
                if is_accepted && !self.gains.is_empty() {
                    let store = &self.solver.store;
                    let changes = store.changes()[frame.mark.changes..].iter();
                    let fixed =
                        changes.filter(|change| is_single(change.new)).map(|change| change.var);
                    frame.gain =
                        fixed.map(|var| self.gains[var as usize] * store.min(var) as i64).sum();
                    is_accepted = frame.can_use(frame.gain + self.bound(&frame.component));
                }
                let component = frame.component.clone();
                self.frames.push(Frame::Best(frame));
                if self.solver.book(is_accepted) && is_accepted {
                    self.returned = self.enter(component, false);
                }
            }
        }
    }

    fn close(&mut self, frame: Branching) {
        let start = frame.key.unwrap_or(self.keys.len());
        if self.gains.is_empty() && !frame.best.ways.is_zero() {
            self.keys.truncate(start);
            self.solver.work += LOOK_PER_VARIABLE * frame.component.len() as u64;
            self.components.key(
                &self.solver,
                (&self.order.order, None),
                frame.component,
                &mut self.keys,
            );
        }
        if self.keys.len() > start {
            self.memo.insert(&self.keys[start..], &frame.best.packed(self.cap.is_some()));
            self.keys.truncate(start);
        }
        self.policy.searched(frame.size, frame.since);
        self.returned = Some(frame.best);
    }
}
